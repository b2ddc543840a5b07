//! A position with incremental mark counts per line, so that neither a move nor an evaluation scans
//! the board. A cell is its row-major index.

use super::options::{Evaluation, Options};
use super::symmetry::SymmetricImages;
use noughts_engine::{Cell, Outcome, Position, Rules, Side};
use std::sync::Arc;

#[derive(Clone)]
pub struct Board {
    rules: Rules,
    cells: Arc<[Cell]>,
    /// For each cell, the indices of the lines that contain it.
    lines_by_cell: Arc<[Vec<usize>]>,
    marks: Vec<Option<Side>>,
    empty_count: usize,
    /// For each line, the number of X marks and of O marks on it.
    line_mark_counts: Vec<[u8; 2]>,
    /// `open_line_counts[side][n]` is the number of lines with `n` marks of `side` and none of its
    /// opponent.
    open_line_counts: [[i32; Rules::MAX_SIDE + 1]; 2],
    pub turn: Side,
    pub images: SymmetricImages,
}

impl Board {
    pub fn new(position: &Position) -> Self {
        let rules = position.rules();
        let cells: Arc<[Cell]> = rules.cells().collect();
        let lines: Vec<Vec<Cell>> = rules.lines().collect();
        let mut lines_by_cell = vec![Vec::new(); cells.len()];
        for (line, line_cells) in lines.iter().enumerate() {
            for (row, col) in line_cells.iter().filter_map(|&cell| rules.row_col(cell)) {
                lines_by_cell[row * rules.cols() + col].push(line);
            }
        }
        let mut initial_counts = [0; Rules::MAX_SIDE + 1];
        initial_counts[0] = lines.len() as i32;
        let mut board = Self {
            rules,
            lines_by_cell: lines_by_cell.into(),
            marks: vec![None; cells.len()],
            empty_count: cells.len(),
            line_mark_counts: vec![[0; 2]; lines.len()],
            open_line_counts: [initial_counts; 2],
            turn: position.turn(),
            images: SymmetricImages::for_empty_board(rules),
            cells,
        };
        for (index, cell) in rules.cells().enumerate() {
            if let Some(side) = position.mark(cell) {
                board.toggle_mark(index, side);
            }
        }
        board
    }

    pub fn get_cell(&self, index: u32) -> Cell {
        self.cells[index as usize]
    }

    pub fn collect_empty_cells(&self) -> Vec<u32> {
        let mut cells = Vec::with_capacity(self.empty_count);
        for (index, mark) in (0..).zip(&self.marks) {
            if mark.is_none() {
                cells.push(index);
            }
        }
        cells
    }

    pub fn make_move(&mut self, cell: u32) {
        self.toggle_mark(cell as usize, self.turn);
        self.turn = self.turn.other();
    }

    pub fn undo_move(&mut self, cell: u32) {
        self.turn = self.turn.other();
        self.toggle_mark(cell as usize, self.turn);
    }

    /// Places a mark of `side` on `cell` if the cell is empty, and removes it otherwise.
    fn toggle_mark(&mut self, cell: usize, side: Side) {
        let is_placing = self.marks[cell].is_none();
        self.marks[cell] = is_placing.then_some(side);
        self.empty_count = if is_placing { self.empty_count - 1 } else { self.empty_count + 1 };
        self.images.toggle_mark(cell, side);
        let (own, opponent) = (side as usize, side.other() as usize);
        let delta = if is_placing { 1 } else { -1 };
        for &line in &self.lines_by_cell[cell] {
            let counts = &mut self.line_mark_counts[line];
            // The number of marks of `side` on this line, excluding `cell`.
            let other_mark_count = counts[own] - u8::from(!is_placing);
            counts[own] = other_mark_count + u8::from(is_placing);
            if counts[opponent] == 0 {
                self.open_line_counts[own][usize::from(other_mark_count)] -= delta;
                self.open_line_counts[own][usize::from(other_mark_count) + 1] += delta;
            }
            if other_mark_count == 0 {
                self.open_line_counts[opponent][usize::from(counts[opponent])] -= delta;
            }
        }
    }

    pub fn get_outcome(&self) -> Option<Outcome> {
        let has_line = |&side: &Side| self.open_line_counts[side as usize][self.rules.k()] > 0;
        let winner = [Side::X, Side::O].into_iter().find(has_line);
        winner.map(Outcome::Win).or((self.empty_count == 0).then_some(Outcome::Draw))
    }

    /// Returns the score of a win at `depth` plies below the root. It exceeds every heuristic
    /// evaluation.
    pub fn compute_win_score(&self, options: &Options, depth: usize) -> f64 {
        let depth_factor = if options.fast_wins { self.cells.len() + 1 - depth } else { 1 };
        let unit = match options.get_active_evaluation() {
            Some(Evaluation::Textbook) => {
                compute_next_power_of_ten(3 * self.line_mark_counts.len())
            }
            _ => 1.0,
        };
        depth_factor as f64 * unit
    }

    /// Returns the divisor of the open-lines evaluation. It is a power of ten, so that the line
    /// count can be read from the score.
    pub fn get_open_lines_scale(&self) -> f64 {
        compute_next_power_of_ten(self.line_mark_counts.len())
    }

    /// Returns the heuristic `evaluation` from the perspective of `maximiser`.
    pub fn evaluate_position(&self, evaluation: Evaluation, maximiser: Side) -> f64 {
        let compute_difference = |score_lines: fn(&[i32]) -> i32| {
            let score_side = |side: Side| score_lines(&self.open_line_counts[side as usize]);
            f64::from(score_side(maximiser) - score_side(maximiser.other()))
        };
        match evaluation {
            Evaluation::OpenLines => {
                compute_difference(|open_line_counts| open_line_counts.iter().sum())
                    / self.get_open_lines_scale()
            }
            Evaluation::Textbook => {
                compute_difference(|open_line_counts| 3 * open_line_counts[2] + open_line_counts[1])
            }
        }
    }

    /// Returns a lower bound on the number of nodes that a search with `options` visits.
    ///
    /// Soundness: no game ends before one side has had enough moves to complete its fullest open
    /// line. Down to that depth, any search must prove that the side to move can do no better, so
    /// it tries each move of that side against at least one reply. If positions are merged, each
    /// one represents at most eight symmetric images, in every order of that side's moves.
    pub fn compute_min_node_count(&self, options: &Options) -> f64 {
        let k = self.rules.k();
        let count_missing_marks = |side: Side| {
            let max_mark_count =
                self.open_line_counts[side as usize].iter().rposition(|&line_count| line_count > 0);
            max_mark_count.map_or(self.empty_count, |mark_count| k - mark_count)
        };
        let min_win_plies = (2 * count_missing_marks(self.turn))
            .saturating_sub(1)
            .min(2 * count_missing_marks(self.turn.other()));
        let min_depth =
            min_win_plies.min(self.empty_count).min(options.depth.unwrap_or(usize::MAX));
        let merges_positions = options.symmetry || options.remember;
        let mut node_count = if merges_positions { 1.0 / 8.0 } else { 1.0 };
        for (own_move_count, ply) in (1..).zip((0..min_depth).step_by(2)) {
            node_count *= (self.empty_count - ply) as f64;
            if merges_positions {
                node_count /= f64::from(own_move_count);
            }
        }
        node_count
    }

    /// Formats the board from the top row down, as in `x../.o./...`.
    pub fn format_rows(&self) -> String {
        let format_row = |marks: &[Option<Side>]| -> String {
            marks.iter().map(|mark| mark.map_or(".", Side::as_str)).collect()
        };
        self.marks.chunks(self.rules.cols()).map(format_row).collect::<Vec<_>>().join("/")
    }
}

fn compute_next_power_of_ten(count: usize) -> f64 {
    10_f64.powi(count.max(1).ilog10() as i32 + 1)
}
