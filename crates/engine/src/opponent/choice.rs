//! The result types of the computer player.

use crate::game::{Cell, Outcome, Side};

/// A heuristic evaluation of an unsolved position.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Estimate {
    /// The evaluation, strictly between −1 (O is winning) and +1 (X is winning).
    pub lean: f64,
    /// The last completed search depth, in plies. Forcing lines are searched deeper.
    pub depth: u32,
    /// The principal variation, starting with the chosen move.
    pub line: Vec<Cell>,
}

impl Estimate {
    /// Returns `lean` from the perspective of `side`: positive if `side` is ahead.
    pub fn get_evaluation_for(&self, side: Side) -> f64 {
        if side == Side::X { self.lean } else { -self.lean }
    }
}

/// The evidence for a chosen move.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Basis {
    /// The position is solved, and the move preserves its outcome.
    #[non_exhaustive]
    Proved {
        /// How the game ends under perfect play.
        outcome: Outcome,
        /// The number of plies to the end of the game, including this move, if proven.
        plies: Option<u32>,
    },
    /// The position was not solved within the limits.
    Estimated(Estimate),
    /// A level below [`Level::Perfect`](crate::Level::Perfect) chose the move, with no evaluation.
    Casual,
}

/// A chosen move and the evidence for it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Choice {
    /// The move.
    pub cell: Cell,
    /// The evidence for the move.
    pub basis: Basis,
}
