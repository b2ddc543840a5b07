//! The job store: persists a long solve in a directory, so that it can resume after a crash. The
//! command line and the Python package share it.
//!
//! This crate is a part of the program, and changes with it.

#![forbid(unsafe_code)]
#![doc(hidden)]

mod job_log;
mod manifest;
mod progress;
mod proof_output;
mod remote;
mod request;
mod session;
mod store;

pub use progress::{format_progress, format_result};
pub use proof_output::ProofOutputError;
pub use remote::{decode_job, decode_report, encode_job, encode_report, validate_report};
pub use request::Request;
pub use session::{Event, Session};
pub use store::Checkpoint;
