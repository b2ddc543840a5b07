//! The move policy: the logit, in units of 1/200, that a move is the best one.
//!
//! A weight table has five sections: the pattern pairs of the side to move at the cell; the
//! opponent's pattern pairs; the combination of both sides' best patterns; and, for each side, its
//! best pattern combined with the offset class of the cell relative to its last stone.

use super::board::Board;
use super::pattern_scores::{PAIR_COUNT, WEIGHTED_PATTERN_COUNT};
use super::weights::{QUIET_POLICY_WEIGHTS, THREATENED_POLICY_WEIGHTS};
use crate::game::Rules;

/// The offset class of a cell relative to a stone, indexed by the larger and then the smaller axis
/// distance. Larger distances, and a missing stone, have class 0.
const NEAR_OFFSET_CLASSES: [&[u8]; 5] =
    [&[0], &[1, 2], &[3, 4, 5], &[6, 7, 8, 9], &[10, 8, 0, 0, 11]];
const OFFSET_CLASS_COUNT: usize = 12;
const BEST_PATTERNS_START: usize = 2 * PAIR_COUNT;
const OFFSET_CLASSES_START: usize =
    BEST_PATTERNS_START + WEIGHTED_PATTERN_COUNT * WEIGHTED_PATTERN_COUNT;
const POLICY_WEIGHT_COUNT: usize =
    OFFSET_CLASSES_START + 2 * OFFSET_CLASS_COUNT * WEIGHTED_PATTERN_COUNT;

/// The grid is wide enough that the difference of two grid indices determines the offset class.
const GRID_WIDTH: usize = 32;
const GRID_SIZE: usize = 2_048;
/// The grid index of an unknown stone or a null move. Its offset class is 0 for every cell.
const NO_GRID_INDEX: u16 = GRID_SIZE as u16 / 2;

static OFFSET_CLASS_TABLE: [u8; GRID_SIZE] = {
    let (mut table, mut index) = ([0; GRID_SIZE], 0);
    while index < 9 * 9 {
        let (row_offset, col_offset): (isize, isize) = (index / 9 - 4, index % 9 - 4);
        let (row_distance, col_distance) = (row_offset.unsigned_abs(), col_offset.unsigned_abs());
        table[(row_offset * GRID_WIDTH as isize + col_offset) as usize % GRID_SIZE] =
            if row_distance > col_distance {
                NEAR_OFFSET_CLASSES[row_distance][col_distance]
            } else {
                NEAR_OFFSET_CLASSES[col_distance][row_distance]
            };
        index += 1;
    }
    table
};

pub struct Policy {
    grid_indices: Vec<u16>,
}

/// The grid indices of the last stones of the side to move and of its opponent.
#[derive(Clone, Copy)]
pub struct LastStones([u16; 2]);

impl Policy {
    pub fn new(rules: Rules) -> Self {
        let to_grid_index = |cell| (cell / rules.cols() * GRID_WIDTH + cell % rules.cols()) as u16;
        Self { grid_indices: (0..rules.cell_count()).map(to_grid_index).collect() }
    }

    /// Converts the last two `moves`, in playing order. An out-of-range value denotes no move.
    #[inline(always)]
    pub fn locate_last_stones(&self, moves: [u16; 2]) -> LastStones {
        LastStones(
            moves.map(|cell| {
                self.grid_indices.get(usize::from(cell)).copied().unwrap_or(NO_GRID_INDEX)
            }),
        )
    }

    #[inline(always)]
    pub fn compute_logit(
        &self,
        board: &Board,
        cell: usize,
        last_stones: LastStones,
        is_threatened: bool,
    ) -> i32 {
        let (own_score, opponent_score) = (
            board.get_pattern_score(board.mover, cell),
            board.get_pattern_score(board.mover ^ 1, cell),
        );
        let (weights, attack_score, defence_score): (&[i16; POLICY_WEIGHT_COUNT], _, _) =
            if is_threatened {
                (
                    &THREATENED_POLICY_WEIGHTS,
                    own_score.threatened_policy_scores[0],
                    opponent_score.threatened_policy_scores[1],
                )
            } else {
                (&QUIET_POLICY_WEIGHTS, own_score.policy_scores[0], opponent_score.policy_scores[1])
            };
        let [best_patterns_index, own_offset_index, opponent_offset_index] =
            self.compute_context_indices(board, cell, last_stones);
        i32::from(
            attack_score
                + defence_score
                + weights[best_patterns_index]
                + weights[own_offset_index]
                + weights[opponent_offset_index],
        )
    }

    /// Returns the weight indices of `cell`, excluding those of its pattern pairs.
    #[inline(always)]
    pub fn compute_context_indices(
        &self,
        board: &Board,
        cell: usize,
        last_stones: LastStones,
    ) -> [usize; 3] {
        let get_best_pattern = |role: usize| {
            usize::from(board.get_pattern_score(board.mover ^ role, cell).best_pattern)
        };
        let compute_offset_index = |role: usize| {
            let difference =
                usize::from(self.grid_indices[cell].wrapping_sub(last_stones.0[role])) % GRID_SIZE;
            let offset_class = usize::from(OFFSET_CLASS_TABLE[difference]);
            OFFSET_CLASSES_START
                + (role * OFFSET_CLASS_COUNT + offset_class) * WEIGHTED_PATTERN_COUNT
                + get_best_pattern(role)
        };
        [
            BEST_PATTERNS_START
                + get_best_pattern(0) * WEIGHTED_PATTERN_COUNT
                + get_best_pattern(1),
            compute_offset_index(0),
            compute_offset_index(1),
        ]
    }
}
