//! Parsing and formatting of rules, positions and moves: canonical forms, typed boards and game
//! records.

mod board;
mod canonical;
mod layout;
mod marks;
mod names;
mod normalize;
mod number;
mod options;
mod psq;
mod reader;
mod record;
#[cfg(feature = "serde")]
mod serde;
mod sgf;
mod turn;
mod variant;

pub(crate) use normalize::truncate_input;
pub use reader::Notation;
pub use record::Record;
