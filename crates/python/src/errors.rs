//! Converts Rust errors to the exceptions of `noughts/_errors.py`.

use noughts_engine::{Error, ErrorKind};
use pyo3::exceptions::PyOSError;
use pyo3::{PyErr, import_exception};
use std::io;
use std::path::Path;

import_exception!(noughts._errors, InputError);
import_exception!(noughts._errors, AmbiguousBoardError);
import_exception!(noughts._errors, ImpossiblePositionError);
import_exception!(noughts._errors, IllegalMoveError);
import_exception!(noughts._errors, InvalidProofError);
import_exception!(noughts._errors, CheckpointError);

/// Converts an engine error, and appends a hint that names the Python argument that resolves it.
pub fn from_engine_error(error: Error) -> PyErr {
    let hint = match error.cause() {
        Error::AmbiguousNumericMarks => {
            "; say which are X and O, as in marks=(1, -1) or marks=(1, 2)"
        }
        Error::InvalidMark { .. } => ", or name other marks with marks=",
        Error::NonSquareCellCount { .. } => " with game=",
        Error::MissingBoardSize => ", as in game=\"gomoku\"",
        Error::UnsupportedVariant { .. } | Error::UnsupportedSgfGame { .. } => {
            "; with a game, such as game=\"15,15,5\", it is read all the same"
        }
        _ => "",
    };
    let message = format!("{error}{hint}");
    match error.kind() {
        ErrorKind::AmbiguousMarks => AmbiguousBoardError::new_err(message),
        ErrorKind::ImpossiblePosition => ImpossiblePositionError::new_err(message),
        ErrorKind::IllegalMove => IllegalMoveError::new_err(message),
        _ => InputError::new_err(message),
    }
}

/// Returns a function that converts an error, with its chain of causes, using `create_error`.
pub fn map_to_exception(create_error: fn(String) -> PyErr) -> impl Fn(anyhow::Error) -> PyErr {
    move |error| create_error(format!("{error:#}"))
}

/// Converts `error` to an `OSError` whose `filename` is `path`, as Python's `open` does.
pub fn from_io_error(error: io::Error, path: &Path) -> PyErr {
    let Some(error_code) = error.raw_os_error() else { return error.into() };
    let description = error.to_string().replace(&format!(" (os error {error_code})"), "");
    // Python picks the subclass by the first argument, and on Windows by the fourth.
    PyOSError::new_err((error_code, description, path.as_os_str().to_owned(), error_code))
}
