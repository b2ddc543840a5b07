//! The process-wide opening book for the page's requests. The server installs it at startup, and
//! the static site fetches it when a game needs it.

use noughts_engine::Position;
use noughts_engine::book::{Book, BookEntry, KnownWin};
use std::sync::OnceLock;
use std::time::Duration;

/// The time limit for proving a win in a position past a leaf of the book.
pub const PROOF_TIMEOUT: Duration = Duration::from_secs(60);

static BOOK: OnceLock<&Book> = OnceLock::new();

/// Sets the book for all later requests. Only the first call has an effect.
pub fn install_book(book: &'static Book) {
    BOOK.get_or_init(|| book);
}

pub(crate) fn get_book() -> Option<&'static Book> {
    BOOK.get().copied()
}

/// What the book says about one position. The default is the result without a book.
#[derive(Clone, Copy, Default)]
pub(crate) struct BookLookup {
    pub known_win: Option<KnownWin>,
    /// Whether the position may descend from a leaf of the book, which suggests a win.
    pub is_past_leaf: bool,
}

pub(crate) fn look_up_position(position: &Position) -> BookLookup {
    get_book().map_or_else(BookLookup::default, |book| BookLookup {
        known_win: book.find_known_win(position),
        is_past_leaf: book.probe(position) == BookEntry::PastLeaf,
    })
}
