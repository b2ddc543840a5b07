//! The parser options that the caller supplies.

use super::marks::Alphabet;
use crate::game::{Error, Position, Rules, Side};

/// The default `k`, which is reduced to the board's shorter side if that is smaller.
const DEFAULT_K: usize = 5;

#[derive(Clone, Debug, Default)]
pub(super) struct ParseOptions {
    pub rules: Option<Rules>,
    pub k: Option<usize>,
    pub turn_when_level: Option<Side>,
    pub first: Option<Side>,
    pub alphabet: Alphabet,
}

impl ParseOptions {
    /// Returns the rules for a board of `actual_size`, or an error if `self.rules` has another
    /// size.
    pub fn resolve_rules(&self, actual_size: (usize, usize)) -> Result<Rules, Error> {
        let (cols, rows) = actual_size;
        match self.rules {
            Some(rules) if rules.size() == actual_size => Ok(rules),
            Some(rules) => Err(Error::SizeMismatch { actual: actual_size, expected: rules.size() }),
            None => Rules::new(cols, rows, self.k.unwrap_or(cols.min(rows).min(DEFAULT_K))),
        }
    }

    /// Returns the rules for a gomoku record of `size`, where `k` defaults to 5 on any board.
    pub fn resolve_record_rules(&self, size: (usize, usize)) -> Result<Rules, Error> {
        Self { k: self.k.or(Some(DEFAULT_K)), ..self.clone() }.resolve_rules(size)
    }

    /// Whether the caller specified the rules, so that a record's rule variant is ignored.
    pub fn overrides_rule(&self) -> bool {
        self.rules.is_some()
    }

    /// Returns these options with `parsed_rules`, or an error if they conflict with `self.rules` or
    /// `self.k`.
    pub fn with_parsed_rules(&self, parsed_rules: Rules) -> Result<Self, Error> {
        let expected_rules = self.resolve_rules(parsed_rules.size())?;
        if expected_rules.k() != parsed_rules.k() && (self.rules.is_some() || self.k.is_some()) {
            return Err(Error::LineLengthMismatch {
                actual: parsed_rules.k(),
                expected: expected_rules.k(),
            });
        }
        Ok(Self { rules: Some(parsed_rules), ..self.clone() })
    }

    /// Returns the side that made the first of `move_count` moves, if the options determine it.
    pub fn infer_first_side(&self, move_count: usize) -> Option<Side> {
        self.first.or(self.turn_when_level.filter(|_| move_count.is_multiple_of(2)))
    }

    /// Builds the position with `marks`. `explicit_turn`, from the text, overrides the options.
    pub fn build_position(
        &self,
        rules: Rules,
        marks: &[Option<Side>],
        explicit_turn: Option<Side>,
    ) -> Result<Position, Error> {
        let count_marks = |side| marks.iter().filter(|&&mark| mark == Some(side)).count();
        if explicit_turn.is_some() || count_marks(Side::X) != count_marks(Side::O) {
            return Position::from_marks(rules, marks, explicit_turn);
        }
        let position = Position::from_marks(rules, marks, self.turn_when_level)?;
        // A completed line determines the last mover, regardless of `self.first`.
        let is_won = position.outcome().is_some_and(|outcome| outcome.winner().is_some());
        match self.first {
            Some(first) if self.turn_when_level.is_none() && !is_won => {
                Position::from_marks(rules, marks, Some(first))
            }
            _ => Ok(position),
        }
    }
}
