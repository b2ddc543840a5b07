//! Diagnoses a flawed program: describes the faulty call of its search, and names a bug that a
//! direct test establishes.

pub mod bugs;
pub mod cause;
mod cs50_tests;
mod diagnose;
mod fault_formatter;
pub mod helper_failure;
pub mod helper_tests;
mod terminal_test;
mod tracing;

pub use diagnose::{diagnose_function, diagnose_game};
