//! The opening book of the perfect level: the upper part of a proof tree of a first-player win.
//! `docs/internals/book.md` specifies the format, and explains why book moves preserve the win.

mod builder;
mod format;
mod known_win;
mod lookup;

pub use builder::BookBuilder;
pub use known_win::KnownWin;
pub use lookup::{Book, BookEntry};
