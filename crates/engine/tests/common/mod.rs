//! A helper shared by the integration tests and the solver's unit tests.

use crate::{Position, Side};

/// Returns the position of `game` after the space-separated `moves`, with X moving first.
pub fn create_position(game: &str, moves: &str) -> Position {
    let mut position = Position::new(game.parse().unwrap(), Side::X);
    for cell in moves.split_whitespace() {
        position.play(cell.parse().unwrap()).unwrap();
    }
    position
}
