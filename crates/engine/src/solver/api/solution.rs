//! The result types of the solver.

use crate::game::{Cell, Outcome, Side};
use crate::limits::SearchMonitor;
use crate::solver::portfolio::context::SolverContext;
use crate::solver::portfolio::value_search::ValueSearch;
use std::time::Duration;

/// The proven results for a position. It contains no estimates.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Solution {
    /// The outcome under perfect play, or `None` if a limit was reached first.
    pub outcome: Option<Outcome>,
    /// A move that preserves `outcome`, and that achieves `plies` if that is known.
    pub best: Option<Cell>,
    /// The number of plies to the end when the winner minimizes it and the loser maximizes it.
    /// `None` for a draw, or if it is not proven.
    pub plies: Option<u32>,
    /// Positions visited.
    pub nodes: u64,
    /// Time taken.
    pub elapsed: Duration,
    pub(super) is_win_disproven: [bool; 2],
}

impl Solution {
    /// Returns the results that `search` has proven so far, with an `elapsed` time of zero.
    pub(super) fn from_search(search: &ValueSearch, context: SolverContext) -> Self {
        Self {
            outcome: search.get_outcome(),
            best: search
                .find_best_move(context)
                .map(|index| search.position.rules().get_cell_at(index)),
            plies: search.plies,
            nodes: context.monitor.get_node_count(),
            elapsed: Duration::ZERO,
            is_win_disproven: [Side::X, Side::O]
                .map(|side| search.get_win_status(side) == Some(false)),
        }
    }

    /// Whether `side` is proved unable to force a win. This can be known before the outcome is.
    pub fn cannot_win(&self, side: Side) -> bool {
        self.is_win_disproven[side as usize]
            || self.outcome.is_some_and(|outcome| outcome != Outcome::Win(side))
    }

    pub(super) fn record_statistics(&mut self, monitor: &SearchMonitor) {
        (self.nodes, self.elapsed) = (monitor.get_node_count(), monitor.elapsed());
    }
}

/// The game-theoretic value of one move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct MoveValue {
    /// The move.
    pub cell: Cell,
    /// How the game ends after it under perfect play; `None` if that is not established.
    pub outcome: Option<Outcome>,
    /// The moves to the end, this one included; `None` for a draw, or if not established.
    pub plies: Option<u32>,
}

impl MoveValue {
    /// Returns a key that is maximal for the best move of `side`: short wins, long wins, draws,
    /// unknown values, long losses, short losses.
    pub(crate) fn compute_sort_key(&self, side: Side) -> (i32, i64) {
        let plies = i64::from(self.plies.unwrap_or(u32::MAX));
        match self.outcome.map(|outcome| outcome.score_for(side)) {
            Some(1) => (3, -plies),
            Some(0) => (2, 0),
            None => (1, 0),
            Some(_) => (0, plies),
        }
    }
}

/// The values of a position and of all its moves.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Analysis {
    /// The value of the position itself.
    pub solution: Solution,
    /// Every legal move, in row-major order.
    pub moves: Vec<MoveValue>,
    /// If a side wins, a principal variation in which each of its moves is proven to preserve the
    /// win. It starts with the best move, and is truncated if a limit is reached.
    pub line: Vec<Cell>,
}
