//! An approximate parser for Python and for the languages with C's syntax. It never fails: code
//! that it misreads only yields candidates that the tests reject.

mod code;
mod statement;
mod token;

pub use code::Code;
pub use statement::Function;
pub use token::{Dialect, TokenKind, tokenize};
