//! A game record: the starting position and the moves played.

use crate::game::{Cell, Error, Position};

/// A starting position and the legal moves that were played from it. A board is a record with no moves.
///
/// ```
/// use noughts_engine::{Notation, Rules};
///
/// let mut record = Notation::new().rules(Rules::GOMOKU).read_record("h8i9")?;
/// record.play("j7")?;
/// assert_eq!(record.moves().len(), 3);
/// assert_eq!(record.position().legal_moves().count(), 222);
/// # Ok::<(), noughts_engine::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Record {
    start: Position,
    moves: Vec<Cell>,
    position: Position,
    pub(super) is_forfeited: bool,
}

impl Record {
    /// Creates a record at position `start`, with no moves.
    pub fn new(start: Position) -> Self {
        Self { position: start.clone(), start, moves: Vec::new(), is_forfeited: false }
    }

    /// The position before the first move.
    pub fn start(&self) -> &Position {
        &self.start
    }

    /// The moves, in order.
    pub fn moves(&self) -> &[Cell] {
        &self.moves
    }

    /// The position after the last move.
    pub fn position(&self) -> &Position {
        &self.position
    }

    /// Whether the text ended with an illegal move, which forfeited the game and is omitted from
    /// the record.
    pub fn is_forfeited(&self) -> bool {
        self.is_forfeited
    }

    /// Plays `moves`, a list in the format of [`Rules::parse_cells`](crate::Rules::parse_cells).
    ///
    /// # Errors
    ///
    /// If a move is malformed or illegal. The record is then unchanged.
    pub fn play(&mut self, moves: &str) -> Result<(), Error> {
        let mut extended_record = self.clone();
        for (move_number, cell) in (1..).zip(self.start.rules().parse_cells(moves)?) {
            extended_record.push(cell).map_err(|error| error.at_move(move_number))?;
        }
        *self = extended_record;
        Ok(())
    }

    pub(super) fn push(&mut self, cell: Cell) -> Result<(), Error> {
        self.position.play(cell)?;
        self.moves.push(cell);
        Ok(())
    }
}
