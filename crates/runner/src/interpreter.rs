//! Locates the user's Python interpreter.

use anyhow::{Context, Result};
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::sync::OnceLock;

const EXECUTABLE_NAMES: &[&str] =
    if cfg!(windows) { &["python", "py", "python3"] } else { &["python3", "python"] };
/// Prints the interpreter's path in UTF-8, and fails in Python 2.
const PROBE_SCRIPT: &str = "import sys; sys.stdout.buffer.write(sys.executable.encode())";

/// Returns a command for the Python 3 executable, bypassing any shim. Fails if none is installed.
/// Each name is tested by running it, since Windows and macOS put a stub on the PATH that only
/// offers to install Python.
pub fn create_python_command() -> Result<Command> {
    static PYTHON_PATH: OnceLock<Option<PathBuf>> = OnceLock::new();
    let python_path =
        PYTHON_PATH.get_or_init(|| EXECUTABLE_NAMES.iter().copied().find_map(probe_interpreter));
    python_path.as_ref().map(Command::new).context(
        "Python is needed to run this program, and python3 is not installed or not on the PATH; \
         get it from https://www.python.org/downloads/",
    )
}

fn probe_interpreter(name: &str) -> Option<PathBuf> {
    let output =
        Command::new(name).args(["-c", PROBE_SCRIPT]).stdin(Stdio::null()).output().ok()?;
    let path = PathBuf::from(String::from_utf8(output.stdout).ok()?);
    (output.status.success() && path.is_file()).then_some(path)
}
