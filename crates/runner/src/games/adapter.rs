//! One instance of a game, run by an adapter process that starts on first use.

use crate::limits::Limits;
use crate::process::{ADAPTER_PREFIX, OutputLine, POLL_INTERVAL, Process};
use crate::sandbox::Sandbox;
use noughts_checker::gameplay::protocol::{Game, Screen, State, Step};
use noughts_checker::protocol::{Failure, FailureKind};
use std::ffi::OsString;
use std::path::PathBuf;
use std::process::Command;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

/// Added to the timeout of a new process's first step, for its interpreter to load.
pub const STARTUP_TIMEOUT: Duration = Duration::from_secs(10);

/// The command that starts a game, and its sandbox.
pub struct LaunchConfig {
    pub sandbox: Sandbox,
    pub program: OsString,
    pub arguments: Vec<OsString>,
    pub working_directory: PathBuf,
}

impl LaunchConfig {
    pub fn build_command(&self) -> Command {
        let mut command = Command::new(&self.program);
        // Python sets must iterate in the same order in the process that reproduces a fault.
        command
            .args(&self.arguments)
            .current_dir(&self.working_directory)
            .env("PYTHONHASHSEED", "0");
        command
    }
}

pub fn create_timeout_screen(timeout: Duration) -> Screen {
    let message = format!("{} s", (timeout.as_secs_f64() * 10.0).round() / 10.0);
    Screen { elapsed: timeout, ..Failure::new(FailureKind::Timeout, message).into() }
}

pub struct Adapter {
    launch_config: Arc<LaunchConfig>,
    /// The game's command-line arguments.
    arguments: Vec<String>,
    setup_line: String,
    limits: Limits,
    connection: Option<(Process, Receiver<OutputLine>)>,
}

impl Adapter {
    pub fn new(
        launch_config: Arc<LaunchConfig>,
        arguments: &[String],
        setup_line: String,
        limits: Limits,
    ) -> Self {
        Self { launch_config, arguments: arguments.to_vec(), setup_line, limits, connection: None }
    }

    fn spawn_process(&self) -> std::io::Result<(Process, Receiver<OutputLine>)> {
        let (sender, receiver) = mpsc::sync_channel(4);
        let mut command = self.launch_config.build_command();
        command.args(&self.arguments);
        let process =
            Process::spawn(command, &self.launch_config.sandbox, 0, ADAPTER_PREFIX, sender)?;
        process.send(format!("{}\n", self.setup_line));
        Ok((process, receiver))
    }

    /// Sends `request` and waits up to `timeout` for the next screen. The process is reused only if
    /// it replies.
    fn send_request(&mut self, request: &str, timeout: Duration) -> Screen {
        let create_crash_screen =
            |message: String| Screen::from(Failure::new(FailureKind::Crash, message));
        let effective_timeout =
            timeout + if self.connection.is_none() { STARTUP_TIMEOUT } else { Duration::ZERO };
        let (mut process, receiver) =
            match self.connection.take().map_or_else(|| self.spawn_process(), Ok) {
                Ok(connection) => connection,
                Err(error) => {
                    return create_crash_screen(format!(
                        "cannot run {}: {error}",
                        self.launch_config.program.display()
                    ));
                }
            };
        process.send(request.into());
        process.stopwatch.restart();
        loop {
            if self.limits.is_cancelled() || process.stopwatch.is_starved() {
                return Screen::from_state(State::Stopped);
            }
            match receiver.recv_timeout(POLL_INTERVAL) {
                Ok((_, Some(line))) => {
                    let mut screen = serde_json::from_str(&line)
                        .unwrap_or_else(|_| Screen::from_state(State::Ended));
                    screen.elapsed = process.measure_elapsed(false);
                    self.connection =
                        (screen.state != State::NeedsRestart).then_some((process, receiver));
                    return screen;
                }
                Ok((_, None)) => return create_crash_screen(process.describe_exit()),
                Err(_) if process.measure_elapsed(true) > effective_timeout => {
                    return create_timeout_screen(timeout);
                }
                Err(_) => {}
            }
        }
    }
}

impl Game for Adapter {
    fn run(&mut self, steps: &[Step], timeout: Duration) -> Screen {
        let steps: Vec<String> =
            steps.iter().map(|step| format!("{} {}", step.seed, step.input)).collect();
        let request = steps.join("\t") + "\n";
        let screen = self.send_request(&request, timeout);
        if screen.state == State::NeedsRestart {
            self.send_request(&request, timeout)
        } else {
            screen
        }
    }
}
