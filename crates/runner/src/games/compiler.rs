//! Runs the system's compiler in the sandbox.

use crate::limits::Limits;
use crate::sandbox::Sandbox;
use crate::stopwatch::Stopwatch;
use anyhow::{Result, anyhow, bail};
use std::fs;
use std::io::ErrorKind;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

pub const BUILD_TIMEOUT: Duration = Duration::from_secs(120);
const MAX_QUOTED_LINE_COUNT: usize = 4;

pub struct Compiler<'a> {
    pub sandbox: &'a Sandbox,
    /// Receives the copied sources and all build outputs.
    pub build_directory: &'a Path,
    pub limits: &'a Limits,
}

impl Compiler<'_> {
    /// Runs `command`, and returns its error message if compilation fails. Returns `Err` if the
    /// compiler cannot start, exceeds `BUILD_TIMEOUT` or is cancelled.
    pub fn run(&self, mut command: Command) -> Result<Option<String>> {
        let name = command.get_program().display().to_string();
        let log_path = self.build_directory.join("log");
        let log = fs::File::create(&log_path)?;
        command.stdin(Stdio::null()).stdout(log.try_clone()?).stderr(log);
        let mut process = self.sandbox.spawn(command).map_err(|error| match error.kind() {
            ErrorKind::NotFound => anyhow!(
                "{name} is needed to build this game, and is not installed or not on the PATH"
            ),
            _ => anyhow!("cannot run {name}: {error}"),
        })?;
        let start_time = Instant::now();
        let mut stopwatch = Stopwatch::start();
        let status = loop {
            stopwatch.update(&mut process, true);
            let is_timed_out = stopwatch.get_elapsed() > BUILD_TIMEOUT || stopwatch.is_starved();
            match process.try_wait()? {
                Some(status) => break status,
                None if self.limits.is_cancelled() || is_timed_out => {
                    bail!(
                        "{name} was stopped after {:.0} s, before it had built the game",
                        start_time.elapsed().as_secs_f64()
                    )
                }
                None => std::thread::sleep(Duration::from_millis(10)),
            }
        };
        Ok((!status.success()).then(|| {
            format!(
                "{name} cannot build it:\n{}",
                self.extract_errors(&fs::read(log_path).unwrap_or_default())
            )
        }))
    }

    /// Returns the first error lines of `log`, with paths relative to the learner's directory.
    fn extract_errors(&self, log: &[u8]) -> String {
        let source_prefix = format!("{}/", self.build_directory.join("src").display());
        let log = String::from_utf8_lossy(log).replace(&source_prefix, "");
        let is_error = |line: &&str| {
            line.contains("error") || line.contains("undefined") || line.contains("multiple def")
        };
        let mut lines: Vec<&str> =
            log.lines().filter(is_error).take(MAX_QUOTED_LINE_COUNT).collect();
        if lines.is_empty() {
            lines = log.lines().take(MAX_QUOTED_LINE_COUNT).collect();
        }
        let format_line = |line: &&str| {
            format!(
                "  {}",
                noughts_io::console::replace_control_characters(
                    &line.chars().take(200).collect::<String>()
                )
            )
        };
        lines.iter().map(format_line).collect::<Vec<_>>().join("\n")
    }

    /// Writes `text` to `path`, which is relative to `build_directory`. Creates its parent
    /// directories.
    pub fn write_file(&self, path: &Path, text: &str) -> Result<()> {
        let path = self.build_directory.join(path);
        fs::create_dir_all(path.parent().unwrap_or(self.build_directory))?;
        Ok(fs::write(path, text)?)
    }
}
