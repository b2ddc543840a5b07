//! The lines, rows and fields of a text table.
//!
//! This is the part of `noughts-dataset` that runs for each byte or field. It is a crate of its own
//! so that it is compiled at a higher optimisation level.

#![forbid(unsafe_code)]
#![doc(hidden)]

pub mod cell_spellings;
pub mod delimited;
pub mod delimiter;
pub mod fields;
pub mod line_buffer;
pub mod options;
pub mod source_bytes;
pub mod table;
