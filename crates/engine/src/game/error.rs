use super::cell::Cell;
use super::side::Side;
use std::fmt;

/// The maximum number of columns or rows, and the maximum `k`.
pub(super) const MAX_SIDE: usize = 20;

/// Why a game, position, move or record was rejected. Each variant names a defect and carries its
/// data, and [`Error::kind`] groups them. `Display` gives one line in English for the user.
///
/// A `text` field is at most the first 16 characters of the input. A size is `(columns, rows)`.
///
/// ```
/// use noughts_engine::{Error, ErrorKind, Notation};
///
/// let error = Notation::new().read("xxx/.../...").unwrap_err();
/// assert_eq!(error, Error::UnbalancedMarkCounts { x_count: 3, o_count: 0 });
/// assert_eq!(error.kind(), ErrorKind::ImpossiblePosition);
/// ```
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant's message describes it and its fields")]
pub enum Error {
    // Games, sides, cells and levels.
    #[error("{dimension} must be from 1 to {MAX_SIDE}, not {number}")]
    DimensionOutOfRange { dimension: Dimension, number: usize },
    #[error(
        "{text:?} is not a game: use COLS,ROWS,K (each from 1 to {MAX_SIDE}), tictactoe or gomoku"
    )]
    InvalidRules { text: String },
    #[error("{text:?} is not a side: use x or o")]
    InvalidSide { text: String },
    #[error("{text:?} is not a cell: write a letter and a number, as in b2")]
    InvalidCell { text: String },
    #[error("{text:?} is not a level: use easy, medium, hard or perfect")]
    InvalidLevel { text: String },

    // Board syntax errors.
    #[error("{byte_count} bytes is too long for a position: the limit is {max_byte_count}")]
    InputTooLong { byte_count: usize, max_byte_count: usize },
    #[error("the position is empty: write it like x../.o./...")]
    EmptyInput,
    #[error("there is no board here")]
    MissingBoard,
    #[error("{text:?} is not a mark: use x, o, and . for an empty cell")]
    InvalidMark { text: String },
    #[error(
        "this board of numbers is ambiguous: programs differ on which number is X, O and empty"
    )]
    AmbiguousNumericMarks,
    #[error("rows differ in length: row 1 has {expected} cells and row {row} has {actual}")]
    InconsistentRowLength { expected: usize, row: usize, actual: usize },
    #[error("{cell_count} cells make no square board: separate the rows with /, or name the game")]
    NonSquareCellCount { cell_count: usize },
    #[error("the board is {}×{}, but the game is {}×{}", .actual.0, .actual.1, .expected.0, .expected.1)]
    SizeMismatch { actual: (usize, usize), expected: (usize, usize) },
    #[error("the position is for {actual} in a row, but the game is for {expected}")]
    LineLengthMismatch { actual: usize, expected: usize },
    #[error("this could be {first} or {second}: write it in that way")]
    AmbiguousBoard { first: String, second: String },

    // Unreachable positions.
    #[error("impossible position: the game has {expected} cells, not {actual}")]
    CellCountMismatch { actual: usize, expected: usize },
    #[error(
        "impossible position: X has {x_count} marks and O has {o_count}, but the sides take turns"
    )]
    UnbalancedMarkCounts { x_count: usize, o_count: usize },
    #[error("impossible position: {} has fewer marks, so it cannot be {side}'s turn", .side.other())]
    WrongTurn { side: Side },
    #[error("impossible position: {} has moved after {winner} won", .winner.other())]
    MoveAfterWin { winner: Side },
    #[error("impossible position: both sides have a line")]
    TwoWinners,
    #[error("impossible position: {winner} has lines that no single last move completes")]
    SeparateLines { winner: Side },

    // Moves.
    #[error("{cell} is off the board, which runs from a1 to {last_cell}")]
    CellOffBoard { cell: Cell, last_cell: Cell },
    #[error("{cell} cannot be played: the game is over")]
    GameOver { cell: Cell },
    #[error("{cell} is already taken")]
    CellOccupied { cell: Cell },
    #[error("{side} moves out of turn")]
    OutOfTurn { side: Side },

    // Records.
    #[error("nothing says how large the board is: name the game")]
    MissingBoardSize,
    #[error("the record was played under {variant}, and here any line that is long enough wins")]
    UnsupportedVariant { variant: Variant },
    #[error("the record is marked as game {text:?}, and SGF's number for gomoku is 4")]
    UnsupportedSgfGame { text: String },
    #[error("expected a header such as \"Piskvorky 20x20, 11:11, 0\"")]
    InvalidPsqHeader,
    #[error("{text:?} is not a move: expected x,y,milliseconds")]
    InvalidPsqMove { text: String },
    #[error("{text} is off the {}×{} board", .size.0, .size.1)]
    RecordMoveOffBoard { text: String, size: (usize, usize) },
    #[error("the SGF record cannot be read at {text:?}")]
    InvalidSgf { text: String },
    #[error("the SGF record ends before its closing bracket")]
    UnterminatedSgf,
    #[error("there is more than one game here")]
    MultipleGames,

    // Wrappers that add the error's location in the input.
    #[error("line {line}: {cause}")]
    AtLine { line: usize, cause: Box<Error> },
    #[error("move {number}: {cause}")]
    AtMove { number: usize, cause: Box<Error> },
}

/// The category of an [`Error`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The board size or line length is out of range, or cannot be parsed.
    InvalidRules,
    /// The text cannot be parsed as a board, record, cell, side or level.
    InvalidSyntax,
    /// The board is written in numbers, and nothing says which number is X.
    AmbiguousMarks,
    /// Legal play cannot reach the position.
    ImpossiblePosition,
    /// The move cannot be played.
    IllegalMove,
}

impl Error {
    /// Returns the category of [`Error::cause`].
    pub fn kind(&self) -> ErrorKind {
        match self.cause() {
            Self::DimensionOutOfRange { .. } | Self::InvalidRules { .. } => ErrorKind::InvalidRules,
            Self::AmbiguousNumericMarks => ErrorKind::AmbiguousMarks,
            Self::CellCountMismatch { .. }
            | Self::UnbalancedMarkCounts { .. }
            | Self::WrongTurn { .. }
            | Self::MoveAfterWin { .. }
            | Self::TwoWinners
            | Self::SeparateLines { .. } => ErrorKind::ImpossiblePosition,
            Self::CellOffBoard { .. }
            | Self::GameOver { .. }
            | Self::CellOccupied { .. }
            | Self::OutOfTurn { .. } => ErrorKind::IllegalMove,
            _ => ErrorKind::InvalidSyntax,
        }
    }

    /// Returns the innermost error, without any `AtLine` or `AtMove` wrapper.
    pub fn cause(&self) -> &Self {
        match self {
            Self::AtLine { cause, .. } | Self::AtMove { cause, .. } => cause.cause(),
            _ => self,
        }
    }

    pub(crate) fn at_line(self, line: usize) -> Self {
        Self::AtLine { line, cause: Box::new(self) }
    }

    pub(crate) fn at_move(self, number: usize) -> Self {
        Self::AtMove { number, cause: Box::new(self) }
    }
}

/// One of the three parameters of an m,n,k game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dimension {
    /// The board's width.
    Cols,
    /// The board's height.
    Rows,
    /// The length of a winning line.
    K,
}

impl fmt::Display for Dimension {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Cols => "columns",
            Self::Rows => "rows",
            Self::K => "k",
        })
    }
}

/// A rule variant under which the same position can have a different value.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Variant {
    /// Standard gomoku: six or more in a row do not win.
    ExactlyFive,
    /// Some moves are forbidden to the first player.
    Renju,
    /// A line that is blocked at both ends does not win.
    Caro,
    /// Any other rule or game, with the name that the record uses.
    Named(String),
}

impl fmt::Display for Variant {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::ExactlyFive => f.pad("the standard rule (exactly five)"),
            Self::Renju => f.pad("the renju rule"),
            Self::Caro => f.pad("the caro rule"),
            Self::Named(name) => write!(f, "the rule {name:?}"),
        }
    }
}
