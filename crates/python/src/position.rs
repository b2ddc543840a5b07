use crate::errors;
use noughts_engine::{self as engine, Cell, Record, Rules, Side};
use pyo3::prelude::*;

/// The mark for each byte value of `cells`.
const MARKS: [Option<Side>; 3] = [None, Some(Side::X), Some(Side::O)];

#[pyclass(frozen, eq, hash, module = "noughts._native")]
#[derive(PartialEq, Eq, Hash)]
pub struct Position(pub engine::Position);

/// Returns the row-major index of `cell`.
pub fn to_index(rules: Rules, cell: Cell) -> usize {
    let (row, col) = rules.row_col(cell).expect("the engine names only cells of the board");
    row * rules.cols() + col
}

#[pymethods]
impl Position {
    /// `cells` has a byte for each cell: 0 if it is empty, 1 for X and 2 for O. With equal counts,
    /// O is to move if `is_o_first`, unless a completed line contradicts that.
    #[new]
    fn new(game: (usize, usize, usize), cells: &[u8], is_o_first: bool) -> PyResult<Self> {
        let rules = Rules::new(game.0, game.1, game.2).map_err(errors::from_engine_error)?;
        let marks: Vec<_> = cells.iter().map(|&byte| MARKS[usize::from(byte)]).collect();
        let create_position = |turn| engine::Position::from_marks(rules, &marks, turn);
        let o_to_move = is_o_first.then(|| create_position(Some(Side::O)).ok()).flatten();
        o_to_move
            .map_or_else(|| create_position(None), Ok)
            .map(Self)
            .map_err(errors::from_engine_error)
    }

    #[getter]
    fn get_game(&self) -> (usize, usize, usize) {
        let rules = self.0.rules();
        (rules.cols(), rules.rows(), rules.k())
    }

    #[getter]
    fn get_board(&self) -> String {
        self.0.to_string()
    }

    #[getter]
    fn get_complete_text(&self) -> String {
        self.0.complete_text()
    }

    #[getter]
    fn get_turn(&self) -> &'static str {
        self.0.turn().as_str()
    }

    #[getter]
    fn get_outcome(&self) -> Option<&'static str> {
        self.0.outcome().map(|outcome| outcome.winner().map_or("draw", Side::as_str))
    }

    fn find_winning_lines(&self) -> Vec<Vec<usize>> {
        let to_indices =
            |line: Vec<Cell>| line.into_iter().map(|cell| self.to_index(cell)).collect();
        self.0.winning_lines().into_iter().map(to_indices).collect()
    }

    fn parse_cell(&self, text: &str) -> PyResult<usize> {
        Ok(self.to_index(self.0.rules().parse_cell(text).map_err(errors::from_engine_error)?))
    }

    fn play_move(&self, text: &str) -> PyResult<Self> {
        let cell = self.0.rules().parse_cell(text);
        cell.and_then(|cell| self.0.after(cell)).map(Self).map_err(errors::from_engine_error)
    }

    fn play_moves(&self, text: &str) -> PyResult<Self> {
        let mut record = Record::new(self.0.clone());
        record.play(text).map_err(errors::from_engine_error)?;
        Ok(Self(record.position().clone()))
    }
}

impl Position {
    fn to_index(&self, cell: Cell) -> usize {
        to_index(self.0.rules(), cell)
    }
}
