//! The results of `solve` and `analyse` as text, JSON and CSV, for one position or for a batch.
//!
//! This is the part of the command line that runs for each row of a table. It is optimised and the
//! command-line crate is not, so no function that it exports for a row may be generic.

#![forbid(unsafe_code)]
#![doc(hidden)]

mod analysis_result;
pub mod board;
mod job_queue;
mod output_format;
mod output_progress;
mod palette;
pub mod progress_display;
mod search;
pub mod sentences;
mod solve_result;
mod status;
mod worker;
mod worker_pool;

pub use analysis_result::{AnalysisResult, format_analysis};
pub use output_format::OutputFormat;
pub use output_progress::OutputProgress;
pub use palette::{Palette, TextStyle, can_redraw};
pub use search::{Search, SearchResult};
pub use solve_result::{SolveResult, describe_stop_cause};
pub use status::Status;
pub use worker_pool::WorkerPool;
