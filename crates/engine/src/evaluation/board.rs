//! The evaluation board. It updates each empty cell's patterns, and the accumulators,
//! incrementally.

use super::accumulator::Accumulator;
use super::bitboards::LineBitboards;
use super::network;
use super::pattern_scores::{PATTERN_SCORES, PatternCode, PatternScore, PatternScoreTable};
use super::threat::Threat;
use crate::game::{CellSet, Position, Rules, Side};

/// The state that a move changes, other than `Board::codes`. `undo` restores a saved copy.
#[derive(Clone, Copy, Default)]
struct IncrementalState {
    accumulators: [Accumulator; 2],
    /// For each side, the empty cells where it has a four or better.
    fours: [CellSet; 2],
    /// The cells in the neighbourhood of any stone: the candidate moves.
    nearby_cells: CellSet,
    key: u64,
}

/// A cell's packed pattern codes before and after a move.
#[derive(Clone, Copy, Default)]
struct CodeChange {
    cell: u32,
    old_code: u32,
    new_code: u32,
}

/// An upper bound on the number of cells in the row, column and diagonals through a cell.
const MAX_CHANGE_COUNT: usize = (4 * Rules::MAX_SIDE).next_power_of_two();

pub struct Board {
    pub rules: Rules,
    pub mover: usize,
    pub empty: CellSet,
    /// A search that needs no evaluation may modify these directly, provided that it restores them.
    pub bitboards: LineBitboards,
    /// For each cell, the cells that share a winning line with it.
    pub line_neighbours: Vec<CellSet>,
    score_table: &'static PatternScoreTable,
    neighbours: Vec<CellSet>,
    /// For each cell, X's `PatternCode` in the low 16 bits and O's in the high 16 bits.
    codes: Vec<u32>,
    state: IncrementalState,
    changes: Box<[CodeChange; MAX_CHANGE_COUNT]>,
    code_stack: Vec<u32>,
    state_stack: Vec<IncrementalState>,
}

impl Board {
    pub fn new(position: &Position) -> Self {
        let rules = position.rules();
        let mut bitboards = LineBitboards::new(rules);
        let mut board = Self {
            rules,
            mover: position.turn() as usize,
            empty: position.get_empty_cells(),
            line_neighbours: (0..rules.cell_count())
                .map(|cell| bitboards.collect_line_neighbours(cell))
                .collect(),
            bitboards,
            score_table: &PATTERN_SCORES,
            neighbours: (0..rules.cell_count())
                .map(|cell| compute_neighbours(rules, cell))
                .collect(),
            codes: vec![0; rules.cell_count()],
            state: IncrementalState::default(),
            changes: Box::new([CodeChange::default(); MAX_CHANGE_COUNT]),
            code_stack: Vec::new(),
            state_stack: Vec::new(),
        };
        for side in [Side::X, Side::O] {
            for cell in position.stones(side) {
                board.add_stone(side as usize, cell);
            }
        }
        for cell in board.empty {
            for side in [0, 1] {
                let code = board.bitboards.get_code(side, cell);
                board.codes[cell] |= u32::from(code) << (PatternCode::BITS * side as u32);
                board.state.accumulators[side] +=
                    board.score_table.get_accumulator(board.score_table.get_class(code));
                if board.get_threat(side, cell) >= Threat::Four {
                    board.state.fours[side] |= CellSet::from_index(cell);
                }
            }
        }
        board
    }

    pub fn make(&mut self, cell: usize) {
        make_move(self, cell);
    }

    pub fn undo(&mut self, cell: usize) {
        self.mover ^= 1;
        self.bitboards.toggle(self.mover, cell);
        self.empty.insert(cell);
        self.state = self.state_stack.pop().expect("a move was made");
        let stack_length = self.code_stack.len() - self.codes.len();
        self.codes.copy_from_slice(&self.code_stack[stack_length..]);
        self.code_stack.truncate(stack_length);
    }

    pub fn compute_key(&self) -> u64 {
        self.state.key ^ self.mover as u64
    }

    /// Returns the empty cells near a stone, or all empty cells if there are none.
    pub fn get_candidate_moves(&self) -> CellSet {
        let nearby_cells = self.state.nearby_cells & self.empty;
        if nearby_cells.is_empty() { self.empty } else { nearby_cells }
    }

    /// Counts the cells where `side` has exactly `threat`, which must not be `Threat::None`.
    #[inline(always)]
    pub fn count_threats(&self, side: usize, threat: Threat) -> u16 {
        self.state.accumulators[side].count_threats(threat as usize)
    }

    #[inline(always)]
    pub fn get_code(&self, side: usize, cell: usize) -> PatternCode {
        extract_code(self.codes[cell], side)
    }

    #[inline(always)]
    pub fn get_pattern_score(&self, side: usize, cell: usize) -> &'static PatternScore {
        self.score_table.get(self.get_code(side, cell))
    }

    #[inline(always)]
    pub fn get_threat(&self, side: usize, cell: usize) -> Threat {
        self.get_pattern_score(side, cell).threat
    }

    /// Returns the cells where `side` has a four or a stronger threat.
    pub fn get_four_cells(&self, side: usize) -> CellSet {
        self.state.fours[side]
    }

    /// Returns the cells where `side` has `min_threat` or stronger. `min_threat` must be at least
    /// `Threat::Four`.
    pub fn find_threat_cells(
        &self,
        side: usize,
        min_threat: Threat,
    ) -> impl Iterator<Item = usize> {
        self.get_four_cells(side)
            .into_iter()
            .filter(move |&cell| self.get_threat(side, cell) >= min_threat)
    }

    /// Returns the attack score and the defence score of `cell` for the side to move.
    #[inline(always)]
    pub fn get_policy_scores(&self, cell: usize) -> [i32; 2] {
        [0, 1]
            .map(|role| self.get_pattern_score(self.mover ^ role, cell).policy_scores[role].into())
    }

    /// Returns the static evaluation for the side to move.
    pub fn evaluate(&self) -> i32 {
        network::evaluate(
            &self.state.accumulators[self.mover],
            &self.state.accumulators[self.mover ^ 1],
        )
    }

    /// Returns the defences to the threat of `side` at `cell`: `cell` itself, and the cells where
    /// `side` could win after playing it.
    pub fn find_defences(&self, side: usize, cell: usize) -> CellSet {
        let mut defences = CellSet::from_index(cell);
        self.bitboards
            .for_each_gap(side, (cell, self.get_code(side, cell)), 1, |gap| defences.insert(gap));
        defences
    }

    #[inline(always)]
    fn add_stone(&mut self, side: usize, cell: usize) {
        self.state.nearby_cells |= self.neighbours[cell];
        self.state.key ^= fastrand::Rng::with_seed((cell * 2 + side) as u64).u64(..);
        self.bitboards.toggle(side, cell);
    }
}

/// Returns the cells within Chebyshev distance 2 of `cell`, or 3 along a row, column or diagonal.
fn compute_neighbours(rules: Rules, cell: usize) -> CellSet {
    let (row, col) = (cell / rules.cols(), cell % rules.cols());
    let mut cells = CellSet::EMPTY;
    for other_row in row.saturating_sub(3)..rules.rows().min(row + 4) {
        for other_col in col.saturating_sub(3)..rules.cols().min(col + 4) {
            let (row_distance, col_distance) = (row.abs_diff(other_row), col.abs_diff(other_col));
            if row_distance.max(col_distance) <= 2
                || row_distance.min(col_distance) == 0
                || row_distance == col_distance
            {
                cells.insert(other_row * rules.cols() + other_col);
            }
        }
    }
    cells
}

#[inline(always)]
fn extract_code(codes: u32, side: usize) -> PatternCode {
    (codes >> (PatternCode::BITS * side as u32)) as PatternCode
}

/// The body of `Board::make`. It is a free function so that `multiversion` can compile it for AVX2.
#[multiversion::multiversion(targets("x86_64+avx2+bmi1+bmi2+popcnt"))]
fn make_move(board: &mut Board, cell: usize) {
    board.state_stack.push(board.state);
    board.code_stack.extend_from_slice(&board.codes);
    board.add_stone(board.mover, cell);
    board.empty.remove(cell);
    board.mover ^= 1;
    let (score_table, codes, changes) =
        (board.score_table, &mut board.codes[..], &mut *board.changes);
    let mut change_count = 0;
    for direction in 0..4 {
        let (shift, pattern_mask) = (4 * direction, 15 | 15 << PatternCode::BITS);
        // Most patterns change, so an unconditional update is faster than a comparison.
        board.bitboards.for_each_affected_cell(cell, direction, |other_cell, patterns| {
            let (old_code, patterns) = (codes[other_cell], u32::from(patterns));
            let new_code = old_code & !(pattern_mask << shift)
                | ((patterns | patterns << 12) & pattern_mask) << shift;
            codes[other_cell] = new_code;
            changes[change_count % MAX_CHANGE_COUNT] =
                CodeChange { cell: other_cell as u32, old_code, new_code };
            change_count += 1;
        });
    }
    let IncrementalState { accumulators, fours, .. } = &mut board.state;
    for side in [0, 1] {
        accumulators[side] -=
            score_table.get_accumulator(score_table.get_class(extract_code(codes[cell], side)));
        fours[side].remove(cell);
    }
    apply_changes(&changes[..change_count], score_table, accumulators, fours);
}

/// Applies `changes` to `accumulators` and `fours`. As a separate loop, its table lookups overlap
/// their memory latency, and the sums stay in vector registers.
#[multiversion::multiversion(targets("x86_64+avx2+bmi1+bmi2+popcnt"))]
#[inline(never)]
fn apply_changes(
    changes: &[CodeChange],
    score_table: &PatternScoreTable,
    accumulators: &mut [Accumulator; 2],
    fours: &mut [CellSet; 2],
) {
    for &CodeChange { cell, old_code, new_code } in changes {
        for (side, accumulator) in accumulators.iter_mut().enumerate() {
            let (old_code, new_code) = (
                score_table.get_class(extract_code(old_code, side)),
                score_table.get_class(extract_code(new_code, side)),
            );
            *accumulator += score_table.get_accumulator(new_code);
            *accumulator -= score_table.get_accumulator(old_code);
            if old_code.has_different_four_flag(new_code) {
                fours[side].toggle(cell as usize);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn assert_matches_rebuilt_board(board: &Board, position: &Position) {
        let rebuilt_board = Board::new(position);
        let summarize = |board: &Board| {
            let IncrementalState { accumulators, fours, nearby_cells, key } = board.state;
            let codes: Vec<u32> = board.empty.into_iter().map(|cell| board.codes[cell]).collect();
            (accumulators, fours, nearby_cells, key, codes, board.mover)
        };
        assert_eq!(summarize(board), summarize(&rebuilt_board), "{position:?}");
        for side in [Side::X, Side::O] {
            let empty = position.get_empty_cells().into_iter();
            let winning_cells = empty.filter(|&cell| position.completes_line(side, cell));
            assert!(
                winning_cells.eq(board.find_threat_cells(side as usize, Threat::Win)),
                "{position:?}"
            );
        }
    }

    #[test]
    fn make_and_undo_match_rebuilt_board() {
        let mut rng = fastrand::Rng::with_seed(1);
        for game in ["15,15,5", "3,3,3", "20,20,4", "9,12,6", "1,20,3", "20,3,20", "4,4,1"] {
            let mut position = Position::new(game.parse().unwrap(), Side::X);
            let (mut board, mut history) = (Board::new(&position), Vec::new());
            while position.outcome().is_none() {
                assert_matches_rebuilt_board(&board, &position);
                let cell = rng.choice(Vec::from_iter(position.get_empty_cells())).unwrap();
                history.push((position.clone(), cell));
                position.play_unchecked(cell);
                board.make(cell);
            }
            for (position, cell) in history.into_iter().rev() {
                board.undo(cell);
                assert_matches_rebuilt_board(&board, &position);
            }
        }
    }
}
