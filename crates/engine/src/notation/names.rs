//! Parses rules, sides, cells and move lists.

use super::normalize::{normalize, truncate_input};
use crate::game::{Cell, Error, Rules, Side};
use std::str::FromStr;

impl Rules {
    /// Parses `text` as `COLS,ROWS,K`, `tictactoe` or `gomoku`, like `parse` but with a structured
    /// error.
    ///
    /// # Errors
    ///
    /// If `text` has none of these forms, or a number is outside 1 to [`Rules::MAX_SIDE`].
    pub fn read(text: &str) -> Result<Self, Error> {
        let normalized = normalize(text);
        match normalized.replace(['-', '_', ' '], "").trim() {
            "tictactoe" => return Ok(Self::TIC_TAC_TOE),
            "gomoku" => return Ok(Self::GOMOKU),
            _ => {}
        }
        let numbers: Result<Vec<usize>, _> = normalized
            .split(|c: char| c.is_whitespace() || ",x*;()[]".contains(c))
            .filter(|number| !number.is_empty())
            .map(str::parse)
            .collect();
        match numbers.as_deref() {
            Ok(&[cols, rows, k]) => Self::new(cols, rows, k),
            _ => Err(Error::InvalidRules { text: truncate_input(text) }),
        }
    }

    /// Parses `text` as a cell of this board: `b2`, or on 3×3 a digit from 1 to 9 in row-major
    /// order.
    ///
    /// # Errors
    ///
    /// [`Error::InvalidCell`] if `text` is not a cell, and [`Error::CellOffBoard`] if the cell is off
    /// the board.
    pub fn parse_cell(self, text: &str) -> Result<Cell, Error> {
        if self.has_digit_names()
            && let &[digit @ b'1'..=b'9'] = normalize(text).trim().as_bytes()
        {
            return Ok(self.get_cell_at(usize::from(digit - b'1')));
        }
        let cell = read_cell(text)?;
        self.try_get_index(cell)?;
        Ok(cell)
    }

    /// Parses `text` as a list of cells with any separator or none, such as `b2 a1` or `b2a1`, or a
    /// numbered move list such as `1. b2 a1`.
    ///
    /// # Errors
    ///
    /// The same as [`Rules::parse_cell`], for the first invalid cell.
    pub fn parse_cells(self, text: &str) -> Result<Vec<Cell>, Error> {
        let text = normalize(text);
        let mut cells = Vec::new();
        for name in split_move_tokens(&text) {
            if self.has_digit_names() && name.bytes().all(|byte| byte.is_ascii_digit()) {
                for digit in name.split_inclusive(|_| true) {
                    cells.push(self.parse_cell(digit)?);
                }
            } else {
                cells.push(self.parse_cell(name)?);
            }
        }
        Ok(cells)
    }

    fn has_digit_names(self) -> bool {
        self.size() == (3, 3)
    }
}

/// Returns the number of leading tokens in normalized `text` that are cell names, and the total
/// number of tokens. No board consists only of cell names, as `h8i9j7` does: `x` is not a column,
/// and a row of marks has adjacent letters.
pub(super) fn count_moves(text: &str) -> (usize, usize) {
    let is_within_max_size =
        |cell: Cell| usize::from(cell.col.max(cell.row_from_bottom)) < Rules::MAX_SIDE;
    let tokens = split_move_tokens(text);
    let leading_cells =
        tokens.iter().take_while(|name| read_cell(name).is_ok_and(is_within_max_size));
    (leading_cells.count(), tokens.len())
}

/// Strips a trailing game result, such as `1-0`, from a move list.
pub(super) fn strip_result(text: &str) -> &str {
    let result_suffixes = [" 1-0", " 0-1", " 1/2-1/2", " ½-½", " 0.5-0.5"];
    result_suffixes.iter().find_map(|result| text.trim_end().strip_suffix(result)).unwrap_or(text)
}

/// Splits a move list after each number, and drops the separators and move numbers.
fn split_move_tokens(text: &str) -> Vec<&str> {
    // A question mark denotes an unknown move, so it must not be treated as a separator.
    let is_separator = |c: char| !c.is_alphanumeric() && c != '?';
    let allows_move_numbers = text.contains(|c: char| c.is_ascii_alphabetic());
    let mut tokens = Vec::new();
    let mut remainder = text.trim_start_matches(is_separator);
    while !remainder.is_empty() {
        let after_letters = remainder.trim_start_matches(char::is_alphabetic);
        let after_digits = after_letters.trim_start_matches(|c: char| c.is_ascii_digit());
        if after_digits.len() == remainder.len() {
            tokens.push(remainder);
            break;
        }
        let is_bare_number = after_letters.len() == remainder.len();
        if !(allows_move_numbers && is_bare_number && after_digits.starts_with(['.', ')', ':'])) {
            tokens.push(&remainder[..remainder.len() - after_digits.len()]);
        }
        remainder = after_digits.trim_start_matches(is_separator);
    }
    tokens
}

fn read_cell(text: &str) -> Result<Cell, Error> {
    let name: String = normalize(text).split_whitespace().collect();
    if let [letter @ b'a'..=b'z', b'0'..=b'9', ..] = name.as_bytes()
        && let Ok(number @ 1..) = name[1..].parse::<u8>()
    {
        return Ok(Cell { col: letter - b'a', row_from_bottom: number - 1 });
    }
    Err(Error::InvalidCell { text: truncate_input(text.trim()) })
}

impl Side {
    /// Parses `text` as `x` or `o`, like `parse` but with a structured error.
    ///
    /// # Errors
    ///
    /// If `text` is not `x`, `o` or `0`, in either case.
    pub fn read(text: &str) -> Result<Self, Error> {
        match normalize(text).trim() {
            "x" => Ok(Self::X),
            "o" | "0" => Ok(Self::O),
            _ => Err(Error::InvalidSide { text: truncate_input(text) }),
        }
    }
}

/// Parses `COLS,ROWS,K`, `tictactoe` or `gomoku`.
impl FromStr for Rules {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        Self::read(text)
    }
}

impl FromStr for Cell {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        read_cell(text)
    }
}

impl FromStr for Side {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        Self::read(text)
    }
}
