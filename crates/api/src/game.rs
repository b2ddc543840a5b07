//! Parses the game in a request.

use noughts_engine::{Cell, Notation, Position, Record, Rules, Side};
use noughts_messages::Message;
use serde::Deserialize;
use ts_rs::TS;

/// A game as stored in the page's URL, or as pasted by the user.
#[derive(Default, Deserialize, TS)]
#[serde(default)]
#[ts(optional_fields)]
pub struct GameRequest {
    rules: Option<String>,
    /// The position before the first move, in any notation; or a record or move string.
    start: Option<String>,
    /// The side that moves first, if the mark counts do not determine it.
    first: Option<String>,
    /// The numbers that encode X and O on a numeric board.
    #[ts(optional, type = "string[]")]
    marks: Option<[String; 2]>,
    moves: Option<String>,
}

/// A parsed game: its initial position, its moves, and the position after them.
pub struct ReplayedGame {
    pub start_position: Position,
    pub moves: Vec<Cell>,
    pub current_position: Position,
    /// Whether the record ended with an illegal move, which `moves` omits.
    pub is_forfeited: bool,
}

impl GameRequest {
    /// Parses `start` in any notation and plays `moves`. Fails on invalid rules, an invalid
    /// position or an illegal move.
    pub fn replay_game(&self) -> Result<ReplayedGame, Message> {
        let rules = self.rules.as_deref().map(Rules::read).transpose()?;
        let first_side = self.first.as_deref().map(Side::read).transpose()?;
        let mut record = match &self.start {
            Some(text) => self.create_notation(rules, first_side).read_record(text)?,
            None => {
                Record::new(Position::new(rules.unwrap_or_default(), first_side.unwrap_or(Side::X)))
            }
        };
        record.play(self.moves.as_deref().unwrap_or_default())?;
        Ok(ReplayedGame {
            start_position: record.start().clone(),
            moves: record.moves().to_vec(),
            current_position: record.position().clone(),
            is_forfeited: record.is_forfeited(),
        })
    }

    /// Returns the current position, where `start` must be in the engine's output format.
    /// Supporting only that format keeps the other parsers out of the lessons' WebAssembly module.
    pub fn restore_position(&self) -> Result<Position, Message> {
        let rules = self.rules.as_deref().map(Rules::read).transpose()?.unwrap_or_default();
        let first_side = self.first.as_deref().map(Side::read).transpose()?.unwrap_or(Side::X);
        let mut record = Record::new(match &self.start {
            Some(board) => parse_canonical_position(board, rules, first_side)?,
            None => Position::new(rules, first_side),
        });
        record.play(self.moves.as_deref().unwrap_or_default())?;
        Ok(record.position().clone())
    }

    fn create_notation(&self, rules: Option<Rules>, first_side: Option<Side>) -> Notation {
        let mut notation = Notation::new();
        if let Some(rules) = rules {
            notation = notation.rules(rules);
        }
        if let Some(first_side) = first_side {
            notation = notation.first(first_side);
        }
        if let Some([x_mark, o_mark]) = &self.marks {
            notation = notation.marks(x_mark, o_mark);
        }
        notation
    }
}

fn parse_canonical_position(
    board: &str,
    rules: Rules,
    first_side: Side,
) -> Result<Position, Message> {
    let mut marks = Vec::new();
    for mark in board.chars() {
        match mark {
            'x' => marks.push(Some(Side::X)),
            'o' => marks.push(Some(Side::O)),
            '.' => marks.push(None),
            '/' => {}
            _ => return Err(Message::new("error.request")),
        }
    }
    let is_turn_ambiguous = board.matches('x').count() == board.matches('o').count();
    Ok(Position::from_marks(rules, &marks, is_turn_ambiguous.then_some(first_side))?)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn restore_and_replay_agree_on_canonical_positions() {
        let mut rng = fastrand::Rng::with_seed(1);
        for rules in ["3,3,3", "5,1,3", "1,5,3", "4,2,2", "7,6,4"].repeat(40) {
            let first_side = if rng.bool() { Side::X } else { Side::O };
            let mut position = Position::new(rules.parse().unwrap(), first_side);
            while position.outcome().is_none() {
                let cells: Vec<Cell> = position.legal_moves().collect();
                let cell = cells[rng.usize(..cells.len())];
                let request = GameRequest {
                    rules: Some(rules.into()),
                    start: Some(position.to_string()),
                    first: Some(first_side.as_str().into()),
                    moves: Some(cell.to_string()),
                    marks: None,
                };
                position.play(cell).unwrap();
                assert_eq!(request.restore_position().unwrap(), position);
                assert_eq!(request.replay_game().unwrap().current_position, position);
            }
        }
    }
}
