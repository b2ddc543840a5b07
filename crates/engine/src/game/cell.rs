use std::fmt;

/// A cell, named by column letter and row number, with `a1` at the bottom left.
///
/// [`Rules::cell`](crate::Rules::cell) and [`Rules::row_col`](crate::Rules::row_col) convert to and
/// from rows counted from the top.
///
/// ```
/// use noughts_engine::{Cell, Rules};
///
/// let corner: Cell = "c3".parse()?;
/// assert_eq!(Rules::TIC_TAC_TOE.row_col(corner), Some((0, 2)));
/// # Ok::<(), noughts_engine::Error>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Cell {
    pub(crate) col: u8,
    /// The 0-based row index, counted from the bottom.
    pub(crate) row_from_bottom: u8,
}

impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", char::from(b'a' + self.col), self.row_from_bottom + 1)
    }
}

impl fmt::Debug for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
