//! Merges a win that the book proves into a search result.

use crate::game::{Cell, Outcome, Side};
use crate::solver::{Analysis, Solution};

/// The winner of a position, and its move if it is to move.
#[derive(Clone, Copy)]
pub struct KnownWin {
    pub(super) winner: Side,
    pub(super) cell: Option<Cell>,
}

impl KnownWin {
    /// Sets the outcome and best move of `solution`, unless it already has an outcome.
    pub fn add_to_solution(self, solution: &mut Solution) {
        if solution.outcome.is_none() {
            (solution.outcome, solution.best) = (Some(Outcome::Win(self.winner)), self.cell);
        }
    }

    /// Updates `analysis`: the book move wins if the winner is to move; otherwise every move loses.
    pub fn add_to_analysis(self, analysis: &mut Analysis) {
        self.add_to_solution(&mut analysis.solution);
        for value in &mut analysis.moves {
            if self.cell.is_none_or(|cell| cell == value.cell) {
                value.outcome = Some(Outcome::Win(self.winner));
            }
        }
    }
}
