use crate::errors::{self, InputError};
use crate::position::Position;
use noughts_engine::{Notation, Rules, Side};
use pyo3::prelude::*;

/// Parses positions in every notation that the command line accepts.
#[pyclass(frozen, module = "noughts._native")]
pub struct PositionParser(Notation);

#[pymethods]
impl PositionParser {
    /// `marks` is empty, or holds the marks of X, O and optionally the empty cell.
    #[new]
    fn new(
        game: Option<&str>,
        k: Option<usize>,
        first: Option<&str>,
        marks: Vec<String>,
    ) -> PyResult<Self> {
        let mut notation = Notation::new();
        if let Some(game) = game {
            notation = notation.rules(Rules::read(game).map_err(errors::from_engine_error)?);
        }
        if let Some(k) = k {
            notation = notation.k(k);
        }
        if let Some(first) = first {
            notation = notation.first(Side::read(first).map_err(errors::from_engine_error)?);
        }
        if let [x, o, ..] = &marks[..] {
            notation = notation.marks(x, o);
        }
        if let Some(blank) = marks.get(2) {
            notation = notation.blank(blank);
        }
        Ok(Self(notation))
    }

    fn parse_position(&self, text: &str) -> PyResult<Position> {
        let record = self.0.read_record(text).map_err(errors::from_engine_error)?;
        // Each named cell has a letter, so any further move was written as a number.
        let letter_count = text.chars().filter(|character| character.is_alphabetic()).count();
        if letter_count < record.moves().len() && !Notation::is_record(text) {
            return Err(InputError::new_err(
                "a cell number in a board's moves is ambiguous, since it may count from 0 or 1: \
                 write names, as in \"b2 a1\", or pass indices from 0, as in moves=[4, 6]",
            ));
        }
        Ok(Position(record.position().clone()))
    }
}
