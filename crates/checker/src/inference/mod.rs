//! Infers a function's calling convention: how to pass it a position, and how to decode its move.
//!
//! `candidates` lists the conventions that the code allows, from the `board_encodings` and the
//! `roles` of the inputs. `probe` tests them on a few endgames, and `selection` accepts one only if
//! the results are unambiguous.

mod answer;
mod board_encodings;
mod board_shape;
mod candidates;
mod convention;
pub mod error_messages;
mod move_notation;
mod overrides;
mod probe;
mod response_table;
mod roles;
mod selection;
mod specifications;

pub use answer::Answer;
pub use convention::{CallingConvention, Confidence};
pub use move_notation::MoveNotation;
pub use overrides::{BoardLayout, Numbering, Overrides, PlayableSides, ReturnKind};
pub use probe::is_transposed;
pub use response_table::{Response, ResponseTable};
pub use selection::{InferredConvention, infer_convention};
pub use specifications::is_cs50;
