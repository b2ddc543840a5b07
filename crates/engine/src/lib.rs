#![doc = include_str!("../README.md")]
#![forbid(unsafe_code)]
// The `internals` feature exports private items, which are documented only where necessary.
#![cfg_attr(not(feature = "internals"), deny(missing_docs))]

mod alpha_beta;
mod bits;
mod evaluation;
mod game;
#[cfg(feature = "internals")]
#[doc(hidden)]
pub mod internals;
mod limits;
mod notation;
mod opponent;
mod solver;
/// Only for the `noughts` program. It may change in any release.
#[doc(hidden)]
pub mod sorting;
pub mod textbook;

pub use game::{Cell, Dimension, Error, ErrorKind, Outcome, Position, Rules, Side, Variant};
pub use limits::{Limits, Stop};
pub use notation::{Notation, Record};
/// Only for the `noughts` program. It may change in any release.
#[doc(hidden)]
pub use opponent::book;
pub use opponent::{Basis, Choice, Estimate, Level, Opponent};
/// Only for the `noughts` program. It may change in any release.
#[doc(hidden)]
pub use solver::job_level;
pub use solver::job_level::{Joiner, Lemma};
pub use solver::{Analysis, MoveValue, ProofError, Solution, Solver};
