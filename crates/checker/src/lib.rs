//! Checks a tic-tac-toe program against perfect play, and finds its bug.
//!
//! The program runs elsewhere, behind [`protocol::Bot`] or [`gameplay::protocol::Game`]: in child
//! processes for the command line, and in a worker for the page. This crate performs no I/O. It
//! decides which calls or inputs to send, and interprets the replies.
//!
//! - `oracle` holds every position with the game-theoretic value of each move.
//! - `gameplay` checks a whole game through its user interface.
//! - `function_check` checks one function on every position, with the calling convention that
//!   `inference` derives from `static_analysis` and from probe calls.
//! - `diagnosis` finds the faulty call, in the search trees that `trace_analysis` reconstructs.
//! - `repair` searches for a fix, with the tests that a check leaves in `regression`.
//! - `search_observation` classifies the search, and `criteria` counts what partial credit needs.
//!
//! This crate is internal to the noughts program, and has no stable API.

#![forbid(unsafe_code)]
#![doc(hidden)]

pub mod cell_names;
mod criteria;
mod diagnosis;
mod fallback;
mod function_check;
pub mod gameplay;
mod inference;
mod oracle;
pub mod protocol;
pub mod regression;
pub mod repair;
pub mod report;
mod search_observation;
pub mod source;
mod static_analysis;
mod trace_analysis;
mod value;
pub mod workshop;

pub use diagnosis::cause::Cause;
pub use diagnosis::diagnose_game;
pub use fallback::qualify_function_report;
pub use function_check::test_run::FunctionProgress;
pub use function_check::{
    check_function, describe_unreachable_fault, judge_unreadable, request_move,
};
pub use inference::{BoardLayout, Numbering, Overrides, PlayableSides, ReturnKind};
pub use repair::repair_function;
pub use static_analysis::list_search_functions;
