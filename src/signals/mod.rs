//! A platform-independent interface to the signals that terminate or suspend the process.

#[cfg(not(unix))]
mod other;
#[cfg(unix)]
mod unix;

#[cfg(not(unix))]
pub use other::{JobControl, catch_file_size_signal, set_termination_handler};
#[cfg(unix)]
pub use unix::{JobControl, catch_file_size_signal, set_termination_handler};
