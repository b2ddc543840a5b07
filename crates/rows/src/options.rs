//! The flags that affect how positions are parsed, and helpers for parsing fields.

use anyhow::Result;
use noughts_engine::{Notation, Position, Record, Rules, Side};

#[derive(Clone)]
pub struct Marks {
    pub x: String,
    pub o: String,
    pub blank: Option<String>,
}

#[derive(Clone)]
pub struct InputOptions {
    pub game: Option<Rules>,
    pub turn: Option<Side>,
    pub first: Option<Side>,
    pub marks: Option<Marks>,
}

impl InputOptions {
    pub fn to_notation(&self) -> Notation {
        let mut notation = Notation::new();
        if let Some(game) = self.game {
            notation = notation.rules(game);
        }
        if let Some(first) = self.first {
            notation = notation.first(first);
        }
        if let Some(Marks { x, o, blank }) = &self.marks {
            notation = notation.marks(x, o);
            if let Some(blank) = blank {
                notation = notation.blank(blank);
            }
        }
        notation
    }

    /// Returns the side whose mark is `text`: by `--marks`, or else as `x` or `o`.
    pub fn parse_mark(&self, text: &str) -> Option<Side> {
        let text = text.trim();
        if let Some(Marks { x, o, .. }) = &self.marks {
            let names = [(x, Side::X), (o, Side::O)];
            let exact_match = names.iter().find(|(name, _)| *name == text);
            if let Some(&(_, side)) =
                exact_match.or(names.iter().find(|(name, _)| is_equal_field(name, text)))
            {
                return Some(side);
            }
        }
        Side::read(text).ok().filter(|_| text != "0")
    }
}

/// Whether two fields are equal ignoring case, or as integers: `1` is often saved as `1.0`.
pub fn is_equal_field(left: &str, right: &str) -> bool {
    left.eq_ignore_ascii_case(right)
        || parse_integer(left).is_some_and(|left| parse_integer(right) == Some(left))
}

/// Parses an integer, including one written as a float, such as `1.0`.
pub fn parse_integer(text: &str) -> Option<i64> {
    let number: f64 = text.trim().parse().ok()?;
    (number.fract() == 0.0).then_some(number as i64)
}

pub fn count_marks(position: &Position) -> usize {
    position.rules().cells().filter(|&cell| position.mark(cell).is_some()).count()
}

/// Returns `record` if `turn` is to move. Otherwise parses it again, by calling `read_with_first`
/// with the other side as the first player.
pub fn apply_turn(
    record: Record,
    turn: Side,
    read_with_first: impl FnOnce(Side) -> Result<Record>,
) -> Result<Record> {
    if record.position().turn() == turn {
        return Ok(record);
    }
    read_with_first(record.start().turn().other())
}
