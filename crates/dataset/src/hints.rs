//! Error context for the command line: suggested flags and line numbers.

use anyhow::anyhow;
use noughts_engine::Error;

pub const FORFEIT_NOTE: &str = "the record ends with an illegal move, which is left out";

/// Converts `error` to an error that suggests the flag that resolves it, if there is one.
pub fn add_flag_hint(error: Error) -> anyhow::Error {
    let hint = match error.cause() {
        Error::AmbiguousNumericMarks => {
            "; say which are X and O, as in --marks 1,2 or --marks 1,-1"
        }
        Error::InvalidMark { .. } => ", or name other marks with --marks",
        Error::NonSquareCellCount { .. } => " with --game",
        Error::MissingBoardSize => ", as in --game gomoku",
        Error::UnsupportedVariant { .. } | Error::UnsupportedSgfGame { .. } => {
            "; with --game of its size, such as --game 15,15,5, it is read all the same"
        }
        _ => "",
    };
    anyhow!("{error}{hint}")
}

/// Quotes `text` for a suggested command line.
pub fn quote_argument(text: &str) -> String {
    if text.contains(['"', '$', '`', '\\', '!']) {
        format!("'{}'", text.replace('\'', r"'\''"))
    } else {
        format!("\"{text}\"")
    }
}

/// Error context: the line number of a parse error inside a multi-line record.
#[derive(Debug)]
pub struct ErrorLine(pub usize);

impl std::fmt::Display for ErrorLine {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "line {}", self.0)
    }
}
