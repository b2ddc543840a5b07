//! Records minimax, alpha-beta and expectiminimax searches step by step, on a board or an
//! abstract tree.
//!
//! A [`SearchProblem`] is a board, or a tree parsed by `tree`, with its [`Options`]. `search` runs
//! it, and a [`Recording`] stores the run. `steps`, `view` and `practice` read a recording, and
//! `drawing` renders the nodes of a view.
//!
//! This crate is internal to the program, and its API is not stable.

#![forbid(unsafe_code)]
#![doc(hidden)]

mod arithmetic;
mod board;
pub mod comparison;
mod conclusion;
pub mod drawing;
mod expectiminimax;
mod layout;
mod legend;
mod named_tree;
mod number;
mod options;
mod ordering;
pub mod practice;
mod problem;
mod pseudocode;
mod recording;
mod search;
pub mod seed;
pub mod steps;
mod symmetry;
pub mod tree;
pub mod view;

pub use conclusion::describe_minimax_contrast;
pub use legend::{describe_assumed_turns, describe_rules};
pub use named_tree::format_named_tree;
pub use number::{Bound, Number};
pub use options::{Algorithm, Evaluation, Options, Order};
pub use problem::SearchProblem;
pub use recording::Recording;
pub use search::{
    MAX_COUNTED_NODE_COUNT, MAX_RECORDED_NODE_COUNT, NodeLimitExceeded, Summary, summarise_search,
};
