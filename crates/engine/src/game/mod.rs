//! The rules of m,n,k games, and validated positions. The `notation` module parses them.

mod cell;
mod error;
mod position;
mod rules;
mod side;

pub use cell::Cell;
pub use error::{Dimension, Error, ErrorKind, Variant};
pub(crate) use position::CellSet;
pub use position::Position;
pub use rules::Rules;
pub use side::{Outcome, Side};
