//! The test oracle: every tic-tac-toe position, with the game-theoretic value of each move.

mod grid;
mod positions;

pub use grid::{Grid, LINES, iter_symmetries, to_engine_cell, transpose_cell};
pub use positions::{ORACLE, TestPosition};
