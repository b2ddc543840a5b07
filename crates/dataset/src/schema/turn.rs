//! Columns that specify the side to move.
//!
//! If one side has fewer marks, the board forces the turn. Such rows validate a column and
//! determine the encoding of its values. The column then gives the turn of the other rows.

use super::roles::{SideKind, split_words};
use super::sides::{infer_boolean_encoding, infer_zero_as_o_encoding, parse_side};
use anyhow::{Result, anyhow, bail, ensure};
use noughts_engine::{Position, Side};
use noughts_messages::quote_excerpt;
use noughts_rows::options::{InputOptions, count_marks, is_equal_field, parse_integer};
use noughts_rows::table::{Row, Table, count_frequencies};

/// The number of forced-turn rows that must agree with an unnamed column before it is used as the
/// turn.
pub const MIN_AGREEMENT_COUNT: usize = 8;

/// The sampled rows that parse, with their positions before any turn column is applied.
pub type PositionSamples<'a> = [(&'a Row, &'a Position)];

#[derive(Clone)]
pub struct TurnColumn {
    pub column: usize,
    label: String,
    side_kind: SideKind,
    /// The side for each value, or `None` if `parse_side` reads the values directly.
    encoding: Option<Vec<(String, Side)>>,
    /// Whether the column is unnamed and could be a label. It can then reject a row, but never sets
    /// its turn.
    is_unconfirmed: bool,
}

impl TurnColumn {
    /// Validates a `column` whose name refers to a side. Returns `None` if it holds move counts or
    /// players' names, and fails if it contradicts the boards in `samples`.
    pub fn from_named_column(
        column: usize,
        side_kind: SideKind,
        table: &Table,
        samples: &PositionSamples,
        options: &InputOptions,
    ) -> Result<Option<Self>> {
        let unfinished: Vec<(&str, &Position)> = (samples.iter())
            .map(|&(row, position)| (row.get_field(column), position))
            .filter(|(value, position)| !value.is_empty() && position.outcome().is_none())
            .collect();
        if is_move_counter(&unfinished) {
            return Ok(None);
        }
        let mut turn_column = Self {
            column,
            label: table.format_label(column),
            side_kind,
            encoding: None,
            is_unconfirmed: false,
        };
        let values = count_frequencies(unfinished.iter().map(|(value, _)| *value));
        let parsed_count =
            unfinished.iter().filter(|(value, _)| parse_side(value, options).is_some()).count();
        let is_numeric = values.iter().all(|(value, _)| parse_integer(value).is_some());
        let has_side_names = if is_numeric {
            10 * parsed_count >= 9 * unfinished.len()
        } else {
            2 * parsed_count >= unfinished.len()
        };
        if let Some(encoding) = infer_boolean_encoding(&table.names[column], &values)
            .or_else(|| infer_zero_as_o_encoding(&values))
        {
            turn_column.encoding = Some(encoding);
        } else if !has_side_names && values.len() <= 2 {
            turn_column.encoding = Some(turn_column.infer_encoding(&unfinished, &values));
        } else if !has_side_names
            && split_words(&table.names[column]).iter().any(|word| word == "player")
            && !is_numeric
        {
            return Ok(None);
        } else if !has_side_names {
            bail!(
                "{} has more than two values, so it names no side: leave it out with --columns turn=none",
                turn_column.label
            );
        }
        turn_column.check_forced_turns(&unfinished, options)?;
        Ok(Some(turn_column))
    }

    /// Returns an unnamed `column` whose values could be the side to move. Fails if that is
    /// unconfirmed and would change a row's turn.
    pub fn from_unnamed_column(
        column: usize,
        table: &Table,
        samples: &PositionSamples,
        options: &InputOptions,
    ) -> Result<Option<Self>> {
        let Some(agreement_count) = count_turn_agreements(column, samples, options) else {
            return Ok(None);
        };
        let is_unconfirmed = agreement_count < MIN_AGREEMENT_COUNT;
        let turn_column = Self {
            column,
            label: table.format_label(column),
            side_kind: SideKind::Next,
            encoding: None,
            is_unconfirmed,
        };
        for (row, position) in samples {
            turn_column.read_turn(row, position, options)?;
        }
        Ok(Some(turn_column))
    }

    /// Returns the side to move in `row`, or `None` if this column does not determine it. Fails if
    /// the value is unknown or ambiguous.
    pub fn read_turn(
        &self,
        row: &Row,
        position: &Position,
        options: &InputOptions,
    ) -> Result<Option<Side>> {
        let value = row.get_field(self.column);
        if value.is_empty() || position.outcome().is_some() {
            return Ok(None);
        }
        let side = self.decode_side(value, options).map(|side| self.convert_side(side, position));
        if self.is_unconfirmed {
            let has_equal_marks = count_marks(position).is_multiple_of(2);
            ensure!(
                !has_equal_marks || side.is_none_or(|side| side == position.turn()),
                "{} could be the side to move, or a label such as the winner: say which with --columns turn={} or --columns turn=none",
                self.label,
                self.column + 1
            );
            return Ok(None);
        }
        let create_unknown_side_error = || {
            anyhow!(
                "cannot infer which side {} in {} is: write x or o",
                quote_excerpt(value),
                self.label
            )
        };
        side.map(Some).ok_or_else(create_unknown_side_error)
    }

    pub fn get_label(&self) -> &str {
        &self.label
    }

    /// Describes the column, or returns `None` if it never sets the turn.
    pub fn describe(&self) -> Option<String> {
        let subject = match self.side_kind {
            SideKind::Next => "the side to move",
            SideKind::First => "the side that began",
            SideKind::Last => "the side that moved last",
        };
        let encoding = self
            .encoding
            .iter()
            .flatten()
            .map(|(value, side)| format!(", {} for {side}", quote_excerpt(value)));
        (!self.is_unconfirmed)
            .then(|| format!("{subject} in {}{}", self.label, encoding.collect::<String>()))
    }

    fn decode_side(&self, value: &str, options: &InputOptions) -> Option<Side> {
        match &self.encoding {
            Some(encoding) => encoding
                .iter()
                .find(|(token, _)| is_equal_field(token, value))
                .map(|&(_, side)| side),
            None => parse_side(value, options),
        }
    }

    /// Converts the side that the column specifies to the side to move. It is its own inverse.
    fn convert_side(&self, side: Side, position: &Position) -> Side {
        match self.side_kind {
            SideKind::Next => side,
            SideKind::First if count_marks(position).is_multiple_of(2) => side,
            SideKind::First | SideKind::Last => side.other(),
        }
    }

    /// Infers the encoding of two `values`, such as 0 and 1, from the first position with a forced
    /// turn.
    fn infer_encoding(
        &self,
        unfinished: &[(&str, &Position)],
        values: &[(&str, usize)],
    ) -> Vec<(String, Side)> {
        let Some(&(reference_value, position)) =
            unfinished.iter().find(|(_, position)| is_turn_forced(position))
        else {
            return Vec::new();
        };
        let side = self.convert_side(position.turn(), position);
        let decode_value = |value: &str| if value == reference_value { side } else { side.other() };
        values.iter().map(|(value, _)| ((*value).to_owned(), decode_value(value))).collect()
    }

    /// Fails if more than a fifth of the forced turns contradict the column. A single contradiction
    /// is left as a row error, unless the column has an inferred encoding.
    fn check_forced_turns(
        &self,
        unfinished: &[(&str, &Position)],
        options: &InputOptions,
    ) -> Result<()> {
        let (mut forced_count, mut mismatch_count) = (0, 0);
        for (value, position) in unfinished.iter().filter(|(_, position)| is_turn_forced(position))
        {
            let side =
                self.decode_side(value, options).map(|side| self.convert_side(side, position));
            forced_count += 1;
            mismatch_count += usize::from(side.is_some_and(|side| side != position.turn()));
        }
        let has_encoding = self.encoding.is_some();
        if mismatch_count > usize::from(!has_encoding) && 5 * mismatch_count > forced_count {
            let last_side_hint =
                match mismatch_count == forced_count && self.side_kind == SideKind::Next {
                    true => format!(
                        "if it is the side that moved last, say --columns last={}; or ",
                        self.column + 1
                    ),
                    false => String::new(),
                };
            bail!(
                "{} disagrees with the marks on who is to move, in {mismatch_count} of the {forced_count} first rows that show it: {last_side_hint}leave it out with --columns turn=none",
                self.label
            );
        }
        Ok(())
    }
}

fn is_turn_forced(position: &Position) -> bool {
    !count_marks(position).is_multiple_of(2)
}

/// Counts the unfinished positions whose forced turn matches `column`. Returns `None` if any row
/// contradicts it, or if it holds no side.
pub fn count_turn_agreements(
    column: usize,
    samples: &PositionSamples,
    options: &InputOptions,
) -> Option<usize> {
    let (mut agreement_count, mut sides) = (0, Vec::new());
    for (row, position) in samples {
        let (value, is_unfinished) = (row.get_field(column), position.outcome().is_none());
        match parse_side(value, options) {
            Some(side) if is_turn_forced(position) && side != position.turn() => return None,
            Some(side) => {
                agreement_count += usize::from(is_unfinished && is_turn_forced(position));
                sides.push(side);
            }
            None if is_unfinished && !value.is_empty() => return None,
            None => {}
        }
    }
    // A constant column may only identify whose games these are, so it counts as one agreement at
    // most.
    let has_both_sides = sides.iter().any(|side| *side != sides[0]);
    (!sides.is_empty()).then_some(if has_both_sides {
        agreement_count
    } else {
        agreement_count.min(1)
    })
}

/// Whether the values count plies or full moves, and exceed the range that could encode a side.
fn is_move_counter(unfinished: &[(&str, &Position)]) -> bool {
    let pairs: Option<Vec<(i64, i64)>> = unfinished
        .iter()
        .map(|(value, position)| Some((parse_integer(value)?, count_marks(position) as i64)))
        .collect();
    let Some(pairs) = pairs else { return false };
    let matches_counter = |to_counter: fn(i64) -> i64| {
        [0, 1].iter().any(|offset| {
            pairs.iter().all(|&(value, mark_count)| value == offset + to_counter(mark_count))
        })
    };
    let exceeds_side_range = pairs.iter().any(|&(value, _)| value > 2)
        || count_frequencies(pairs.iter().map(|pair| pair.0)).len() > 2;
    exceeds_side_range
        && (matches_counter(|mark_count| mark_count)
            || matches_counter(|mark_count| mark_count / 2)
            || matches_counter(|mark_count| (mark_count + 1) / 2))
}
