//! One running process of a checked program. Dropping it kills the process and its descendants.

use super::sandbox::{Sandbox, SandboxedProcess};
use super::stopwatch::Stopwatch;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::process::{Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, Sender, SyncSender};
use std::thread::{self, JoinHandle};
use std::time::Duration;

/// Distinguishes an adapter's protocol lines from the program's own output.
pub const ADAPTER_PREFIX: &str = "noughts:";
/// How often a caller that waits for output checks its timeouts.
pub const POLL_INTERVAL: Duration = Duration::from_millis(25);
/// Longer lines of output are split after this many bytes.
const MAX_LINE_BYTES: u64 = 1 << 20;
/// The number of bytes kept from the end of stderr, to explain a crash.
const MAX_STDERR_BYTES: usize = 2_000;
/// The time that a process has to exit once its output has closed.
const EXIT_TIMEOUT: Duration = Duration::from_millis(500);

/// A worker's ID, with a line of its output or `None` once its output has closed.
pub type OutputLine = (usize, Option<String>);

pub struct Process {
    child: SandboxedProcess,
    pub stopwatch: Stopwatch,
    input_sender: Sender<String>,
    stderr: Option<JoinHandle<Vec<u8>>>,
}

impl Process {
    /// Starts `command` in `sandbox`. Each line of its stdout that starts with `prefix` is sent to
    /// `output_sender`, without the prefix and tagged with `worker_id`.
    pub fn spawn(
        mut command: Command,
        sandbox: &Sandbox,
        worker_id: usize,
        prefix: &'static str,
        output_sender: SyncSender<OutputLine>,
    ) -> io::Result<Self> {
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child = sandbox.spawn(command)?;
        let pipes = (child.stdin.take(), child.stdout.take(), child.stderr.take());
        let (Some(mut stdin), Some(stdout), Some(stderr)) = pipes else {
            unreachable!("all three are piped")
        };
        // A bot that never reads must not be able to block the checker.
        let (input_sender, input_receiver) = mpsc::channel::<String>();
        thread::spawn(move || {
            input_receiver.iter().try_for_each(|text| stdin.write_all(text.as_bytes()))
        });
        thread::spawn(move || {
            let mut reader = BufReader::new(stdout);
            while let Some(line) = read_line(&mut reader) {
                if let Some(line) = line.trim().strip_prefix(prefix).filter(|line| !line.is_empty())
                {
                    output_sender.send((worker_id, Some(line.into()))).ok()?;
                }
            }
            output_sender.send((worker_id, None)).ok()
        });
        Ok(Self {
            child,
            stopwatch: Stopwatch::start(),
            input_sender,
            stderr: Some(thread::spawn(|| read_tail(stderr))),
        })
    }

    pub fn send(&self, text: String) {
        // If the process has exited, the reader of its output reports that.
        self.input_sender.send(text).ok();
    }

    /// Updates the stopwatch, as [`Stopwatch::update`] does, and returns its reading.
    pub fn measure_elapsed(&mut self, is_reply_due: bool) -> Duration {
        self.stopwatch.update(&mut self.child, is_reply_due);
        self.stopwatch.get_elapsed()
    }

    /// Waits up to `EXIT_TIMEOUT` for a process whose output has closed, and returns its exit
    /// status.
    fn wait_for_exit(&mut self) -> Option<ExitStatus> {
        self.stopwatch.restart();
        while self.measure_elapsed(true) < EXIT_TIMEOUT && !self.stopwatch.is_starved() {
            let is_stderr_closed = self.stderr.as_ref().is_none_or(JoinHandle::is_finished);
            if let (Ok(Some(status)), true) = (self.child.try_wait(), is_stderr_closed) {
                return Some(status);
            }
            thread::sleep(Duration::from_micros(200));
        }
        self.child.try_wait().ok().flatten()
    }

    pub fn has_succeeded(&mut self) -> bool {
        self.wait_for_exit().is_some_and(|status| status.success())
    }

    /// Describes the exit of a process whose output has closed: its status and the last lines of
    /// stderr.
    pub fn describe_exit(&mut self) -> String {
        let status = self
            .wait_for_exit()
            .map_or("closed its output".into(), |status| format!("ended with {status}"));
        let stderr_output = self
            .stderr
            .take()
            .filter(JoinHandle::is_finished)
            .and_then(|thread| thread.join().ok())
            .unwrap_or_default();
        let stderr_output = String::from_utf8_lossy(&stderr_output);
        let mut last_lines: Vec<&str> = stderr_output
            .lines()
            .rev()
            .map(str::trim)
            .filter(|line| line.contains(char::is_alphanumeric))
            .take(3)
            .collect();
        last_lines.reverse();
        let last_lines: String = last_lines.join(" | ").chars().take(400).collect();
        if last_lines.is_empty() {
            format!("the process {status}")
        } else {
            format!("the process {status}: {last_lines}")
        }
    }
}

fn read_line(reader: &mut impl BufRead) -> Option<String> {
    let mut bytes = Vec::new();
    reader
        .take(MAX_LINE_BYTES)
        .read_until(b'\n', &mut bytes)
        .ok()
        .filter(|&byte_count| byte_count > 0)?;
    Some(String::from_utf8_lossy(&bytes).into_owned())
}

fn read_tail(mut stream: impl Read) -> Vec<u8> {
    let (mut tail, mut buffer) = (Vec::new(), [0; 1 << 14]);
    while let Ok(byte_count @ 1..) = stream.read(&mut buffer) {
        tail.extend(&buffer[..byte_count]);
        tail.drain(..tail.len().saturating_sub(MAX_STDERR_BYTES));
    }
    tail
}
