//! Finds learners' programs, runs them in a sandbox through the adapters, and grades a class.
//! `noughts-checker` decides what to try and what the replies mean; this crate does the I/O.
//!
//! Each module uses only those below it:
//!
//! | Module | Responsibility |
//! |---|---|
//! | [`grading`] | Splits a class's directory or archive into submissions, and checks each |
//! | [`check`] | Checks one program: plays it as a game, or else calls its function |
//! | `repair` | Loads, compiles and plays the candidate fixes of a flawed program |
//! | `games`, `calls` | Run a complete game, or one function, through its adapter |
//! | `process`, `stopwatch`, `sandbox` | Spawn, time and confine processes |
//! | [`discovery`] | Chooses which of a learner's files to check |
//!
//! # Adding a language
//!
//! 1. Write an adapter that speaks the game protocol in `adapters/LANGUAGE/`, and embed it in
//!    `adapters/lib.rs`.
//! 2. Add a `FileKind` with its extensions in `discovery/file_kind.rs`. Add its import syntax to
//!    `SourceFile::depends_on`, and its entry points to `find_entry_points` in
//!    `discovery/game_entry.rs`.
//! 3. Add a module that builds the game and returns its command line, as `games/java.rs` does, and
//!    call it from `PreparedGame::build`.
//! 4. To check single functions too, write an adapter for the call protocol, map the `FileKind` to
//!    a `Language` in `get_call_language`, and start the adapter in `calls/program.rs`.
//!
//! This crate is a part of the program, and changes with it.

#![doc(hidden)]

mod adapter_files;
mod calls;
pub mod check;
pub mod discovery;
mod games;
pub mod grading;
mod interpreter;
mod limits;
mod process;
mod repair;
mod sandbox;
mod stopwatch;
