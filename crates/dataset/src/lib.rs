//! Tables of positions: their file formats and the inference of their schemas.
//!
//! An input passes through these modules in order. `line_buffer`, `table` and the reader of
//! delimited text are in `noughts-rows`.
//!
//! 1. `open` reads a text file or a workbook into a `line_buffer`.
//! 2. `sniff` detects the file format from a sample of the first lines.
//! 3. `formats` splits lines into rows of fields, with one module for each format.
//! 4. `schema` infers from the sampled rows what each column holds.
//! 5. `batch` parses every row with that schema.
//!
//! # Adding a table format
//!
//! 1. Add a module to `formats`, with a `read_row` that returns the next `table::Row`.
//! 2. Add a variant to `Format` in `sniff/format.rs`, and dispatch to that `read_row`.
//! 3. Detect the format in `FormatSniffer::sniff`, in `sniff/detect.rs`. `sniff_arff` is a short
//! model.
//! 4. List it in `docs/guide/datasets.md`, and add a case to `tests/data/inputs.jsonl`.
//!
//! A binary format is instead converted to CSV lines in `open`, as `worksheet_padding` does for `.xlsx`.

#![forbid(unsafe_code)]
#![doc(hidden)]

pub mod batch;
mod formats;
mod hints;
mod layout;
mod open;
mod position_args;
mod schema;
mod sniff;
mod worksheet_padding;

pub use layout::LayoutArgs;
pub use noughts_rows::source_bytes::SourceBytes;
pub use position_args::PositionArgs;
