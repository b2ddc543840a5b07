//! The two canonical text forms: the board alone, and the complete position.

use crate::game::{Position, Rules, Side};
use std::fmt;

impl Position {
    /// The game, the board and the side to move. Unlike `to_string`, which gives the board alone,
    /// this always parses back to an equal position.
    ///
    /// ```
    /// use noughts_engine::{Position, Rules, Side};
    ///
    /// let position = Position::new(Rules::new(4, 2, 3)?, Side::O);
    /// assert_eq!(position.complete_text(), "4,2,3 ..../.... o");
    /// assert_eq!(position.complete_text().parse(), Ok(position));
    /// # Ok::<(), noughts_engine::Error>(())
    /// ```
    pub fn complete_text(&self) -> String {
        format!("{} {self} {}", self.rules(), self.turn().as_str())
    }
}

/// The board alone: rows from the top, joined by `/`, of `x`, `o` and `.`.
impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let rules = self.rules();
        let mut text = String::with_capacity(rules.cell_count() + rules.rows());
        for index in 0..rules.cell_count() {
            if index > 0 && index % rules.cols() == 0 {
                text.push('/');
            }
            text.push_str(self.get_mark_at(index).map_or(".", Side::as_str));
        }
        f.pad(&text)
    }
}

impl fmt::Debug for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.complete_text())
    }
}

pub(super) struct Board {
    /// Columns and rows.
    pub size: (usize, usize),
    pub marks: Vec<Option<Side>>,
}

/// Parses a board in exactly the format of `Display`. Returns `None` for any other `text`.
pub(super) fn parse_canonical_board(text: &str) -> Option<Board> {
    let cols = text.find('/').filter(|&cols| cols > 0)?;
    let mut marks = Vec::with_capacity(text.len());
    for row in text.split('/') {
        if row.len() != cols {
            return None;
        }
        for byte in row.bytes() {
            marks.push(match byte {
                b'x' => Some(Side::X),
                b'o' => Some(Side::O),
                b'.' => None,
                _ => return None,
            });
        }
    }
    Some(Board { size: (cols, marks.len() / cols), marks })
}

/// Splits a complete position into its rules prefix and the remaining text.
pub(super) fn split_rules_prefix(text: &str) -> Option<(&str, &str)> {
    let (rules_text, remainder) =
        text.trim_start_matches('\u{feff}').trim().split_once([' ', '\t', '\n'])?;
    let is_named = rules_text.starts_with(char::is_alphabetic) && Rules::read(rules_text).is_ok();
    let is_three_numbers =
        rules_text.split(',').map(|number| number.parse::<u8>().is_ok()).eq([true; 3]);
    // The first row of a numeric board can also be three numbers, but more comma-separated rows
    // then follow.
    let is_first_row = remainder.contains(',') && !remainder.contains('[');
    (is_named || is_three_numbers && !is_first_row).then(|| (rules_text, remainder.trim_start()))
}
