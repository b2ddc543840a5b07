//! Book lookup. A position has no move history, so the lookup tries every move order.

use super::format::{self, Reader, Target};
use super::known_win::KnownWin;
use crate::game::{CellSet, Position, Rules};
use std::borrow::Cow;

/// An opening book: the first player's winning moves, down to positions that a short search solves.
pub struct Book {
    rules: Rules,
    bytes: Cow<'static, [u8]>,
    symmetries: Vec<Vec<u16>>,
}

/// The result of a book lookup.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BookEntry {
    /// The side to move has a proven win by playing the cell with this row-major index.
    WinningMove(usize),
    /// The position may descend from a leaf of the book. This suggests a win, but does not prove
    /// one.
    PastLeaf,
    /// The position is not reachable by book moves.
    NotFound,
}

impl Book {
    /// Returns `None` unless `bytes` is a complete book for `rules`. The moves are not verified.
    pub fn new(rules: Rules, bytes: impl Into<Cow<'static, [u8]>>) -> Option<Self> {
        let book = Self { rules, bytes: bytes.into(), symmetries: rules.compute_symmetries() };
        let header = format::format_header(rules);
        let mut reader = book.create_reader(header.len());
        let is_valid = book.bytes.starts_with(header.as_bytes())
            && reader.skip_entry().is_some()
            && reader.offset == book.bytes.len();
        is_valid.then_some(book)
    }

    /// Looks up `position` for the side to move, which must be the side that moved first.
    pub fn probe(&self, position: &Position) -> BookEntry {
        let stones = [position.turn(), position.turn().other()].map(|side| position.stones(side));
        self.look_up(position.rules(), stones, position.get_empty_cells())
    }

    /// Returns the win if the book has a move for the side to move, or if the last move was a book
    /// move.
    pub fn find_known_win(&self, position: &Position) -> Option<KnownWin> {
        let (mover, rules, empty) = (position.turn(), position.rules(), position.get_empty_cells());
        if let BookEntry::WinningMove(index) = self.probe(position) {
            return Some(KnownWin { winner: mover, cell: Some(rules.get_cell_at(index)) });
        }
        let (mover_stones, opponent_stones) =
            (position.stones(mover), position.stones(mover.other()));
        let is_book_move = |last_move: usize| {
            let previous_stones = [opponent_stones.without(last_move), mover_stones];
            self.look_up(rules, previous_stones, empty.with(last_move))
                == BookEntry::WinningMove(last_move)
        };
        let known_win = KnownWin { winner: mover.other(), cell: None };
        opponent_stones.into_iter().any(is_book_move).then_some(known_win)
    }

    fn look_up(&self, rules: Rules, stones: [CellSet; 2], empty: CellSet) -> BookEntry {
        if rules != self.rules || stones[0].len() != stones[1].len() {
            return BookEntry::NotFound;
        }
        let root = Target { start: format::format_header(rules).len(), symmetry: 0 };
        self.search_entry(root, stones, empty).unwrap_or(BookEntry::NotFound)
    }

    /// Searches the entry at `target`. `stones` holds the unmatched stones of the side to move and
    /// of its opponent. Returns `None` if the book data is malformed.
    fn search_entry(
        &self,
        target: Target,
        stones: [CellSet; 2],
        empty: CellSet,
    ) -> Option<BookEntry> {
        let images = self.symmetries.get(target.symmetry)?;
        let to_entry_orientation = |cells: CellSet| -> CellSet {
            (0..images.len()).filter(|&cell| cells.contains(images[cell].into())).collect()
        };
        let ([own_stones, opponent_stones], empty) =
            (stones.map(to_entry_orientation), to_entry_orientation(empty));
        let mut reader = self.create_reader(target.start);
        let (cell, branch_count) = reader.read_entry()?;
        if own_stones.is_empty() && empty.contains(cell) {
            return Some(BookEntry::WinningMove(images[cell].into()));
        }
        if !own_stones.contains(cell) {
            return Some(BookEntry::NotFound);
        }
        let (mut unmatched_replies, mut is_past_leaf) = (opponent_stones, false);
        for _ in 0..branch_count {
            let (replies, child_target) = reader.read_branch()?;
            unmatched_replies -= replies;
            for reply in replies & opponent_stones {
                match self.search_entry(
                    child_target,
                    [own_stones.without(cell), opponent_stones.without(reply)],
                    empty,
                )? {
                    BookEntry::WinningMove(next_move) => {
                        return Some(BookEntry::WinningMove(images[next_move].into()));
                    }
                    BookEntry::PastLeaf => is_past_leaf = true,
                    BookEntry::NotFound => {}
                }
            }
        }
        Some(if is_past_leaf || !unmatched_replies.is_empty() {
            BookEntry::PastLeaf
        } else {
            BookEntry::NotFound
        })
    }

    fn create_reader(&self, offset: usize) -> Reader<'_> {
        Reader { bytes: &self.bytes, area: self.rules.cell_count(), offset }
    }
}
