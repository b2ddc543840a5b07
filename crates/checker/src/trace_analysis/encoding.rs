//! The encoding of the boards in a trace: the characters of the marks, and the board's orientation.

use crate::oracle::{Grid, iter_symmetries};
use crate::protocol::{Trace, Visit};
use noughts_engine::Side;
use serde_json::Value;

/// Decodes the nine-character boards of a trace into grids.
#[derive(Clone, Copy)]
pub struct TraceEncoding {
    /// The characters for X and for O.
    mark_characters: [Option<char>; 2],
    /// The grid cell for each character index of a board.
    cell_order: [usize; 9],
}

impl TraceEncoding {
    pub fn new(trace: &Trace, marks: &[Value; 2], cell_order: [usize; 9]) -> Self {
        let find_character = |mark: &Value| {
            encode_cell_index(trace.cell_values.iter().position(|cell| cell == mark)?)
        };
        Self { mark_characters: marks.each_ref().map(find_character), cell_order }
    }

    /// Infers the encoding for a game whose marks and orientation are unknown. Selects the one
    /// under which most calls are one move deeper than their caller. `grid` is the root position.
    pub fn infer(trace: &Trace, grid: &Grid) -> Option<Self> {
        /// Enough visits for the first descent, which contains both marks.
        const SAMPLE_VISIT_COUNT: usize = 40;
        let characters: Vec<char> =
            (0..trace.cell_values.len().min(24)).filter_map(encode_cell_index).collect();
        let mut best_candidate = (0, None);
        for cell_order in iter_symmetries() {
            for (&x_character, &o_character) in characters.iter().flat_map(|x_character| {
                characters.iter().map(move |o_character| (x_character, o_character))
            }) {
                let encoding =
                    Self { mark_characters: [Some(x_character), Some(o_character)], cell_order };
                let sampled_visits = trace.visits.iter().take(SAMPLE_VISIT_COUNT);
                let fit_score = sampled_visits.map(|visit| match encoding.find_grid(visit, grid) {
                    Some(visit_grid)
                        if visit_grid.count_marks() > grid.count_marks() + visit.depth + 1 =>
                    {
                        1
                    }
                    Some(visit_grid) => 2 + visit_grid.count_marks() - grid.count_marks(),
                    None => 0,
                });
                let fit_score: usize = fit_score.sum();
                if x_character != o_character && fit_score > best_candidate.0 {
                    best_candidate = (fit_score, Some(encoding));
                }
            }
        }
        best_candidate.1
    }

    /// Whether the program uses the letter O for the mark that this encoding decodes as X.
    pub fn is_x_labelled_o(&self, trace: &Trace) -> bool {
        let is_o = |(index, cell): (usize, &Value)| {
            encode_cell_index(index) == self.mark_characters[0] && (cell == "O" || cell == "o")
        };
        trace.cell_values.iter().enumerate().any(is_o)
    }

    /// Finds the board of `visit` with the most marks among those that extend `root`. The others
    /// are stale copies.
    pub fn find_board<'a>(&self, visit: &'a Visit, root: &Grid) -> Option<(&'a str, Grid)> {
        let decode_board = |board: &'a String| {
            let mut grid = Grid([None; 9]);
            for (character, cell) in board.chars().zip(self.cell_order) {
                let is_mark = |side: &Side| self.mark_characters[*side as usize] == Some(character);
                grid.0[cell] = [Side::X, Side::O].into_iter().find(is_mark);
            }
            let preserves_mark =
                |cell: usize| root.0[cell].is_none() || root.0[cell] == grid.0[cell];
            (0..9).all(preserves_mark).then_some((board.as_str(), grid))
        };
        visit
            .boards
            .iter()
            .filter_map(decode_board)
            .min_by_key(|(_, grid)| grid.count_empty_cells())
    }

    pub fn find_grid(&self, visit: &Visit, root: &Grid) -> Option<Grid> {
        self.find_board(visit, root).map(|(_, grid)| grid)
    }
}

fn encode_cell_index(index: usize) -> Option<char> {
    char::from_u32(u32::from('0') + u32::try_from(index).ok()?)
}
