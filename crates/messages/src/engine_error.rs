//! Converts the engine's parse errors to messages.

use crate::message::Message;
use noughts_engine::{Dimension, Error, ErrorKind, Rules, Variant};

/// Creates a complete sentence that names the kind of input and the cause of the error.
impl From<Error> for Message {
    fn from(error: Error) -> Self {
        let key = match error.kind() {
            ErrorKind::AmbiguousMarks => return Self::new("error.ambiguous"),
            ErrorKind::InvalidRules => "error.rules",
            ErrorKind::IllegalMove => "error.move",
            _ => "error.position",
        };
        Self::new(key).with_message("reason", describe_cause(&error))
    }
}

/// Returns the cause of `error` as a clause, for use as an argument of another message.
pub fn describe_cause(error: &Error) -> Message {
    let create_message = |name: &str| Message::new(format!("cause.{name}"));
    let create_quoting_message =
        |name: &str, text: &str| create_message(name).with("text", format!("{text:?}"));
    let format_size = |&(cols, rows): &(usize, usize)| format!("{cols}×{rows}");
    match error {
        Error::DimensionOutOfRange { dimension, number } => {
            let name = match dimension {
                Dimension::Cols => "range.cols",
                Dimension::Rows => "range.rows",
                Dimension::K => "range.k",
            };
            create_message(name).with("number", number).with("max", Rules::MAX_SIDE)
        }
        Error::InvalidRules { text } => {
            create_quoting_message("invalid-rules", text).with("max", Rules::MAX_SIDE)
        }
        Error::InvalidSide { text } => create_quoting_message("invalid-side", text),
        Error::InvalidCell { text } => create_quoting_message("invalid-cell", text),

        Error::InputTooLong { byte_count: bytes, max_byte_count: limit } => {
            create_message("too-long").with("size", bytes).with("max", limit)
        }
        Error::EmptyInput => create_message("empty-input"),
        Error::MissingBoard => create_message("missing-board"),
        Error::InvalidMark { text } => create_quoting_message("invalid-mark", text),
        Error::AmbiguousNumericMarks => create_message("ambiguous-numeric-marks"),
        Error::InconsistentRowLength { expected: first, row, actual: cells } => {
            create_message("inconsistent-row-length")
                .with("first", first)
                .with("row", row)
                .with("cells", cells)
        }
        Error::NonSquareCellCount { cell_count: cells } => {
            create_message("not-square").with("cells", cells)
        }
        Error::SizeMismatch { actual, expected } => create_message("size-mismatch")
            .with("actual", format_size(actual))
            .with("expected", format_size(expected)),
        Error::LineLengthMismatch { actual, expected } => {
            create_message("line-length-mismatch").with("actual", actual).with("expected", expected)
        }
        Error::AmbiguousBoard { first, second } => {
            create_message("ambiguous").with("first", first).with("second", second)
        }

        Error::CellCountMismatch { actual, expected } => {
            create_message("cell-count").with("actual", actual).with("expected", expected)
        }
        Error::UnbalancedMarkCounts { x_count: x, o_count: o } => {
            create_message("mark-counts").with("x", x).with("o", o)
        }
        Error::WrongTurn { side } => {
            create_message("wrong-turn").with("side", side).with("other", side.other())
        }
        Error::MoveAfterWin { winner } => {
            create_message("move-after-win").with("winner", winner).with("loser", winner.other())
        }
        Error::TwoWinners => create_message("two-winners"),
        Error::SeparateLines { winner } => create_message("separate-lines").with("side", winner),

        Error::CellOffBoard { cell, last_cell: last } => {
            create_message("out-of-bounds").with("cell", cell).with("last", last)
        }
        Error::GameOver { cell } => create_message("game-over").with("cell", cell),
        Error::CellOccupied { cell } => create_message("cell-occupied").with("cell", cell),
        Error::OutOfTurn { side } => create_message("out-of-turn").with("side", side),

        Error::MissingBoardSize => create_message("missing-board-size"),
        Error::UnsupportedVariant { variant } => {
            create_message("unsupported-variant").with_message("rule", describe_variant(variant))
        }
        Error::UnsupportedSgfGame { text } => create_quoting_message("unsupported-game", text),
        Error::InvalidPsqHeader => {
            create_message("invalid-header").with("example", "\"Piskvorky 20x20, 11:11, 0\"")
        }
        Error::InvalidPsqMove { text } => create_quoting_message("invalid-record-move", text),
        Error::RecordMoveOffBoard { text, size: board_size } => {
            create_message("invalid-record-cell")
                .with("cell", text)
                .with("size", format_size(board_size))
        }
        Error::InvalidSgf { text } => create_quoting_message("invalid-sgf", text),
        Error::UnterminatedSgf => create_message("unterminated-sgf"),
        Error::MultipleGames => create_message("multiple-games"),

        Error::AtLine { line, cause: inner_cause } => create_message("line")
            .with("line", line)
            .with_message("reason", describe_cause(inner_cause)),
        Error::AtMove { number, cause: inner_cause } => create_message("move")
            .with("number", number)
            .with_message("reason", describe_cause(inner_cause)),
        _ => create_message("unknown"),
    }
}

fn describe_variant(variant: &Variant) -> Message {
    match variant {
        Variant::ExactlyFive => Message::new("rule.exactly-five"),
        Variant::Renju => Message::new("rule.renju"),
        Variant::Caro => Message::new("rule.caro"),
        Variant::Named(name) => Message::new("rule.named").with("name", format!("{name:?}")),
        _ => Message::new("rule.other"),
    }
}
