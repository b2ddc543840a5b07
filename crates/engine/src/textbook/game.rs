//! The game interface of the textbook searches.

use crate::{Cell, Position, Side};

/// Whether the side to move maximizes or minimizes the score.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Player {
    /// The maximizing player.
    Max,
    /// The minimizing player.
    Min,
}

/// A two-player game that the textbook searches can play.
pub trait Game {
    /// One move.
    type Move: Copy;

    /// Returns the player to move.
    fn player(&self) -> Player;

    /// Returns the score for [`Player::Max`] at a leaf, or `None` at an interior node.
    fn score(&self) -> Option<f64>;

    /// Returns the legal moves in search order. It must be non-empty if [`Game::score`] is `None`.
    fn moves(&self) -> Vec<Self::Move>;

    /// Plays `choice`, which is one of [`Game::moves`].
    fn make(&mut self, choice: Self::Move);

    /// Undoes `choice`, which is the last move made.
    fn undo(&mut self, choice: Self::Move);
}

/// X is MAX; a win for X scores +1, a win for O −1 and a draw 0.
///
/// `make` ignores an illegal move, and `undo` a cell that the last mover does not hold.
impl Game for Position {
    type Move = Cell;

    fn player(&self) -> Player {
        if self.turn() == Side::X { Player::Max } else { Player::Min }
    }

    fn score(&self) -> Option<f64> {
        self.outcome().map(|outcome| outcome.score_for(Side::X).into())
    }

    fn moves(&self) -> Vec<Cell> {
        self.legal_moves().collect()
    }

    fn make(&mut self, cell: Cell) {
        self.play(cell).ok();
    }

    fn undo(&mut self, cell: Cell) {
        self.undo_move(cell);
    }
}
