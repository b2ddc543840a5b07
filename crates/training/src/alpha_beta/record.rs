//! A self-play game with search scores, and its one-line text format.

use noughts_engine::internals;
use noughts_engine::internals::evaluation::board::Board;
use noughts_engine::{Position, Rules, Side};
use std::fmt;

/// The number of score units in one logit.
pub const UNITS_PER_LOGIT: f32 = 200.0;

#[derive(Clone)]
pub struct GameRecord {
    pub opening_seed: u64,
    /// Each move's cell, with the mover's score if a search chose it.
    pub moves: Vec<(usize, Option<i32>)>,
}

impl GameRecord {
    pub fn parse(line: &str) -> Option<Self> {
        let mut fields = line.split(' ');
        let opening_seed = fields.next()?.parse().ok()?;
        let parse_move = |field: &str| match field.split_once(':') {
            Some((cell, score)) => Some((cell.parse().ok()?, Some(score.parse().ok()?))),
            None => Some((field.parse().ok()?, None)),
        };
        Some(Self { opening_seed, moves: fields.map(parse_move).collect::<Option<_>>()? })
    }

    pub fn to_position(&self) -> Position {
        let mut position = Position::new(Rules::GOMOKU, Side::X);
        for &(cell, _) in &self.moves {
            internals::play_unchecked(&mut position, cell);
        }
        position
    }

    /// Calls `visit` with the board, move index and score before each move that a search chose.
    pub fn replay(&self, mut visit: impl FnMut(&mut Board, usize, i32)) {
        let mut board = Board::new(&Position::new(Rules::GOMOKU, Side::X));
        for (index, &(cell, score)) in self.moves.iter().enumerate() {
            if let Some(score) = score {
                visit(&mut board, index, score);
            }
            board.make(cell);
        }
    }
}

impl fmt::Display for GameRecord {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.opening_seed)?;
        self.moves.iter().try_for_each(|(cell, score)| match score {
            Some(score) => write!(f, " {cell}:{score}"),
            None => write!(f, " {cell}"),
        })
    }
}

#[test]
fn record_round_trips_through_text() {
    let record = GameRecord { opening_seed: 7, moves: vec![(112, None), (0, Some(-35))] };
    let parsed = GameRecord::parse(&record.to_string()).unwrap();
    assert_eq!((parsed.opening_seed, parsed.moves), (record.opening_seed, record.moves));
}
