use super::cell::Cell;
use super::error::{Dimension, Error, MAX_SIDE};
use std::fmt;

/// An m,n,k game: `k` or more in a row wins on a board of `cols` × `rows`.
///
/// ```
/// use noughts_engine::Rules;
///
/// assert_eq!("gomoku".parse(), Rules::new(15, 15, 5));
/// assert!(Rules::new(21, 3, 3).is_err());
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Rules {
    cols: u8,
    rows: u8,
    k: u8,
}

/// The four line directions, as `(row, column)` offsets.
const DIRECTIONS: [(isize, isize); 4] = [(0, 1), (1, 0), (1, 1), (1, -1)];

impl Rules {
    /// Three in a row on 3×3.
    pub const TIC_TAC_TOE: Self = Self { cols: 3, rows: 3, k: 3 };
    /// Five or more in a row on 15×15.
    pub const GOMOKU: Self = Self { cols: 15, rows: 15, k: 5 };
    /// The maximum of `cols`, `rows` and `k`.
    pub const MAX_SIDE: usize = MAX_SIDE;
    pub(crate) const DIRECTIONS: [(isize, isize); 4] = DIRECTIONS;

    /// Creates the game in which `k` in a row win on `cols` × `rows` cells. If no line of length
    /// `k` fits, every game is a draw.
    ///
    /// # Errors
    ///
    /// [`Error::DimensionOutOfRange`] if `cols`, `rows` or `k` is outside 1 to [`Rules::MAX_SIDE`].
    pub fn new(cols: usize, rows: usize, k: usize) -> Result<Self, Error> {
        let validate_dimension = |dimension, number: usize| match number {
            1..=MAX_SIDE => Ok(number as u8),
            _ => Err(Error::DimensionOutOfRange { dimension, number }),
        };
        Ok(Self {
            cols: validate_dimension(Dimension::Cols, cols)?,
            rows: validate_dimension(Dimension::Rows, rows)?,
            k: validate_dimension(Dimension::K, k)?,
        })
    }

    /// The width of the board.
    pub fn cols(self) -> usize {
        self.cols.into()
    }

    /// The height of the board.
    pub fn rows(self) -> usize {
        self.rows.into()
    }

    /// The length of a winning line.
    pub fn k(self) -> usize {
        self.k.into()
    }

    /// Iterates over all cells in row-major order from the top left.
    pub fn cells(self) -> impl ExactSizeIterator<Item = Cell> + Clone {
        (0..self.cell_count()).map(move |index| self.get_cell_at(index))
    }

    /// Returns the cell at `row` and `col`, both 0-based from the top left, or `None` if it is off
    /// the board.
    pub fn cell(self, row: usize, col: usize) -> Option<Cell> {
        (row < self.rows() && col < self.cols())
            .then(|| Cell { col: col as u8, row_from_bottom: self.rows - 1 - row as u8 })
    }

    /// Returns the 0-based `(row, column)` of `cell` from the top left, or `None` if it is off the
    /// board.
    pub fn row_col(self, cell: Cell) -> Option<(usize, usize)> {
        (cell.col < self.cols && cell.row_from_bottom < self.rows)
            .then(|| (usize::from(self.rows - 1 - cell.row_from_bottom), usize::from(cell.col)))
    }

    /// Iterates over all winning lines of `k` cells.
    pub fn lines(self) -> impl Iterator<Item = Vec<Cell>> {
        self.iter_line_indices()
            .map(move |line| line.map(|index| self.get_cell_at(index)).collect())
    }

    pub(crate) fn size(self) -> (usize, usize) {
        (self.cols(), self.rows())
    }

    pub(crate) fn cell_count(self) -> usize {
        self.cols() * self.rows()
    }

    pub(crate) fn get_cell_at(self, index: usize) -> Cell {
        Cell {
            col: (index % self.cols()) as u8,
            row_from_bottom: self.rows - 1 - (index / self.cols()) as u8,
        }
    }

    pub(crate) fn get_index(self, cell: Cell) -> Option<usize> {
        self.row_col(cell).map(|(row, col)| row * self.cols() + col)
    }

    pub(crate) fn try_get_index(self, cell: Cell) -> Result<usize, Error> {
        let get_top_right = || self.get_cell_at(self.cols() - 1);
        self.get_index(cell).ok_or_else(|| Error::CellOffBoard { cell, last_cell: get_top_right() })
    }

    /// Returns the index `step_count` cells from `index` along `direction`, or `None` if it is off
    /// the board.
    pub(crate) fn offset_index(
        self,
        index: usize,
        direction: (isize, isize),
        step_count: isize,
    ) -> Option<usize> {
        let row = (index / self.cols()).checked_add_signed(direction.0 * step_count)?;
        let col = (index % self.cols()).checked_add_signed(direction.1 * step_count)?;
        (row < self.rows() && col < self.cols()).then(|| row * self.cols() + col)
    }

    pub(crate) fn iter_line_indices(self) -> impl Iterator<Item = impl Iterator<Item = usize>> {
        // With k = 1 all four directions give the same line.
        let directions = &DIRECTIONS[..if self.k == 1 { 1 } else { 4 }];
        let k = self.k as isize;
        directions.iter().flat_map(move |&direction| {
            let is_line_start =
                move |&start: &usize| self.offset_index(start, direction, k - 1).is_some();
            let iter_line = move |start| {
                (0..k).filter_map(move |step_count| self.offset_index(start, direction, step_count))
            };
            (0..self.cell_count()).filter(is_line_start).map(iter_line)
        })
    }

    /// Returns the permutation of cell indices for each board symmetry. Bit 0 of a symmetry's index
    /// mirrors the columns, bit 1 mirrors the rows, and bit 2 then transposes.
    pub(crate) fn compute_symmetries(self) -> Vec<Vec<u16>> {
        let transform_index = |symmetry: usize, index: usize| {
            let (row, col) = (index / self.cols(), index % self.cols());
            let col = if symmetry & 1 == 0 { col } else { self.cols() - 1 - col };
            let row = if symmetry & 2 == 0 { row } else { self.rows() - 1 - row };
            let (row, col) = if symmetry & 4 == 0 { (row, col) } else { (col, row) };
            (row * self.cols() + col) as u16
        };
        let symmetry_count = if self.cols == self.rows { 8 } else { 4 };
        (0..symmetry_count)
            .map(|symmetry| {
                (0..self.cell_count()).map(|index| transform_index(symmetry, index)).collect()
            })
            .collect()
    }
}

impl Default for Rules {
    fn default() -> Self {
        Self::TIC_TAC_TOE
    }
}

/// `COLS,ROWS,K`.
impl fmt::Display for Rules {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{},{},{}", self.cols, self.rows, self.k))
    }
}
