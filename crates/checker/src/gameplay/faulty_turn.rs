//! A faulty turn, as it is passed to the diagnosis.

use crate::oracle::Grid;
use crate::protocol::Failure;
use noughts_engine::Side;

/// A turn in which the computer made a mistake or an error.
#[derive(Clone, Debug)]
pub struct FaultyTurn {
    /// The board as displayed, which may be a rotation or reflection of the program's internal
    /// board. X is the first player.
    pub grid: Grid,
    pub mover: Side,
    pub played_cell: Option<usize>,
    pub failure: Option<Failure>,
}
