//! Table formats, one per module, with `delimited` in `noughts-rows`.
//! Each splits lines into rows of fields, and none interprets the
//! columns. The crate's documentation lists the steps to add a format.

pub mod arff;
pub mod drawings;
pub mod header;
pub mod json;
mod python;
pub mod records;
