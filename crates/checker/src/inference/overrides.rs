//! User-specified constraints on the calling convention.

use noughts_engine::Side;
use serde_json::Value;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum BoardLayout {
    Rows,
    /// `board[column][row]`.
    Columns,
    Flat,
}

/// The sides that the function can play.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum PlayableSides {
    /// The function plays whichever side is to move.
    Both,
    Only(Side),
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Numbering {
    pub is_one_based: bool,
    /// Whether rows and columns are transposed relative to the board's layout.
    pub is_transposed: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ReturnKind {
    Move,
    /// The position's value: positive if O wins, negative if X wins.
    Value,
}

/// The parts of the calling convention that the user specified. Each `None` is inferred.
#[derive(Clone, Debug, Default)]
pub struct Overrides {
    pub function: Option<String>,
    pub marks: Option<[Value; 2]>,
    /// The value of an empty cell. `"index"` means each cell's own index.
    pub blank: Option<Value>,
    pub sides: Option<PlayableSides>,
    pub layout: Option<BoardLayout>,
    pub numbering: Option<Numbering>,
    pub returns: Option<ReturnKind>,
    /// Whether the code belongs to a game that could not be played. Only positions reachable in
    /// play then count.
    pub is_game: bool,
    /// Whether the caller verifies that the game plays a returned cell. If so, a function that only
    /// returns a cell can be judged perfect.
    pub is_usage_verified: bool,
}
