//! Move ordering by policy logit, plus the history, killer and countermove heuristics.

use super::history::MAX_HISTORY_SCORE;
use super::score::MAX_PLY;
use super::search_tables::SearchTables;
use super::table::NO_MOVE;
use crate::evaluation::board::Board;
use crate::evaluation::policy::Policy;
use crate::game::{CellSet, Rules};

/// A move packed into one sortable integer: the logit in the high bits, and the cell in the low
/// bits.
#[derive(Clone, Copy)]
pub struct ScoredMove(i32);

impl ScoredMove {
    const CELL_BITS: u32 = 9;
    pub const MAX: Self = Self(i32::MAX);

    pub fn cell(self) -> usize {
        self.0 as usize % (1 << Self::CELL_BITS)
    }

    pub fn logit(self) -> i32 {
        self.0 >> Self::CELL_BITS
    }
}

pub struct MoveOrder {
    policy: Policy,
    /// The moves of the node at each ply.
    move_lists: Vec<Vec<i32>>,
    /// The move made at each ply, offset by two placeholders for the moves before the root.
    path: [u16; MAX_PLY + 3],
    killers: [u16; MAX_PLY + 1],
}

impl MoveOrder {
    pub fn new(rules: Rules) -> Self {
        Self {
            policy: Policy::new(rules),
            move_lists: vec![Vec::new(); MAX_PLY + 1],
            path: [NO_MOVE; MAX_PLY + 3],
            killers: [NO_MOVE; MAX_PLY + 1],
        }
    }

    /// Records `cell` as the move being searched at `ply`. `NO_MOVE` denotes a null move.
    pub fn set_current_move(&mut self, ply: usize, cell: u16) {
        self.path[ply + 2] = cell;
    }

    /// Returns the move that led to the node at `ply`.
    pub fn get_last_move(&self, ply: usize) -> u16 {
        self.path[ply + 1]
    }

    /// Updates the killer, history and countermove tables after a cutoff at `ply`.
    pub fn record_cutoff(
        &mut self,
        tables: &mut SearchTables,
        side: usize,
        ply: usize,
        depth: i32,
    ) {
        let (cell, history) = (self.path[ply + 2], &mut tables.history);
        self.killers[ply] = cell;
        history.update_score(side, cell.into(), depth, true);
        if let Some(countermove) =
            history.countermoves[side].get_mut(usize::from(self.get_last_move(ply)))
        {
            *countermove = cell;
        }
    }
}

/// Scores `cells`, and stores them as the move list of `ply`.
#[multiversion::multiversion(targets("x86_64+avx2+bmi1+bmi2+popcnt"))]
pub fn score_moves(
    ordering: &mut MoveOrder,
    board: &Board,
    tables: &SearchTables,
    cells: &CellSet,
    ply: usize,
    is_threatened: bool,
) {
    let (SearchTables { history, parameters, .. }, last_move) =
        (tables, ordering.get_last_move(ply));
    let last_stones = ordering.policy.locate_last_stones([ordering.path[ply], last_move]);
    let countermove = history.countermoves[board.mover].get(usize::from(last_move));
    let (countermove, killer) = (countermove.copied().unwrap_or(NO_MOVE), ordering.killers[ply]);
    let (scores, move_list) = (&history.scores[board.mover][..], &mut ordering.move_lists[ply]);
    move_list.resize(cells.len(), 0);
    for (scored_move, cell) in move_list.iter_mut().zip(*cells) {
        let logit = ordering.policy.compute_logit(board, cell, last_stones, is_threatened)
            + ((scores[cell] * parameters.history_bonus) >> MAX_HISTORY_SCORE.ilog2());
        *scored_move = logit << ScoredMove::CELL_BITS | cell as i32;
    }
    for scored_move in move_list {
        let cell = ScoredMove(*scored_move).cell() as i32;
        let bonus = if cell == i32::from(killer) { parameters.killer_bonus } else { 0 }
            + if cell == i32::from(countermove) { parameters.countermove_bonus } else { 0 };
        *scored_move += bonus << ScoredMove::CELL_BITS;
    }
}

/// Returns the highest-scoring move at `ply` that ranks below `previous_move`. Few moves are
/// searched, so selection is faster than sorting.
#[multiversion::multiversion(targets("x86_64+avx2+bmi1+bmi2+popcnt"))]
pub fn select_next_move(
    ordering: &MoveOrder,
    ply: usize,
    previous_move: ScoredMove,
) -> Option<ScoredMove> {
    let mut best_encoding = i32::MIN;
    for &scored_move in &ordering.move_lists[ply] {
        best_encoding =
            best_encoding.max(if scored_move < previous_move.0 { scored_move } else { i32::MIN });
    }
    (best_encoding > i32::MIN).then_some(ScoredMove(best_encoding))
}
