//! Input and output that the command line, the runner and the Python package share.
//!
//! This crate is a part of the program, and changes with it.

#![forbid(unsafe_code)]
#![doc(hidden)]

pub mod console;
pub mod format;
pub mod output;
pub mod spreadsheet;
pub mod text;
pub mod units;
