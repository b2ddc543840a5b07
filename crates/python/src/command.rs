use pyo3::prelude::*;
use std::ffi::OsString;
use std::io::{self, Write};

/// Runs the `noughts` command line, which installs its own signal handlers. Returns the exit code.
#[pyfunction]
pub fn run_command(py: Python, arguments: Vec<OsString>) -> u8 {
    py.detach(|| {
        let exit_code = noughts::run_command_line(arguments);
        // Python does not flush Rust's stdout buffer at exit.
        io::stdout().flush().ok();
        exit_code
    })
}
