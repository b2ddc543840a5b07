//! Plays any console game through a pseudo-terminal. Each game runs in a new process.

use super::adapter::{LaunchConfig, STARTUP_TIMEOUT, create_timeout_screen};
use super::input_wait::is_waiting_for_input;
use crate::limits::Limits;
use crate::sandbox::SandboxedProcess;
use crate::stopwatch::Stopwatch;
use noughts_checker::gameplay::protocol::{Game, Screen, State, Step};
use noughts_checker::protocol::{Failure, FailureKind};
use std::fs::File;
use std::io::{self, Read, Write};
use std::os::fd::{AsRawFd, FromRawFd};
use std::sync::Arc;
use std::time::{Duration, Instant};

const MAX_SCREEN_BYTES: usize = 16_000;
/// More output than this in one step is treated as an infinite loop.
const MAX_STEP_OUTPUT_BYTES: usize = 50 << 20;

pub struct TerminalGame {
    launch_config: Arc<LaunchConfig>,
    limits: Limits,
    session: Option<Session>,
}

struct Session {
    process: SandboxedProcess,
    stopwatch: Stopwatch,
    /// The checker's end of the pseudo-terminal. `slave` is the program's end.
    master: File,
    slave: File,
    executed_steps: Vec<Step>,
}

impl TerminalGame {
    pub fn new(launch_config: Arc<LaunchConfig>, limits: Limits) -> Self {
        Self { launch_config, limits, session: None }
    }

    fn start_session(&self) -> io::Result<Session> {
        let (master, slave) = open_pseudo_terminal()?;
        let mut command = self.launch_config.build_command();
        command.stdin(slave.try_clone()?).stdout(slave.try_clone()?).stderr(slave.try_clone()?);
        command.env("TERM", "dumb");
        let process = self.launch_config.sandbox.spawn(command)?;
        Ok(Session {
            process,
            stopwatch: Stopwatch::start(),
            master,
            slave,
            executed_steps: Vec::new(),
        })
    }

    fn run_steps(&mut self, steps: &[Step], timeout: Duration) -> io::Result<Screen> {
        let resumable_session = self.session.take().filter(|session| {
            steps.len() > session.executed_steps.len() && steps.starts_with(&session.executed_steps)
        });
        let mut session = resumable_session.map_or_else(|| self.start_session(), Ok)?;
        let mut screen = Screen::from_state(State::Typing);
        let mut elapsed = Duration::ZERO;
        for step in &steps[session.executed_steps.len()..] {
            match screen.state {
                State::Typing => {}
                State::Stopped => return Ok(screen),
                _ => return Ok(Screen::from_state(State::Ended)),
            }
            let is_first = session.executed_steps.is_empty();
            if !is_first {
                session.master.write_all(format!("{}\n", step.input).as_bytes())?;
            }
            session.executed_steps.push(step.clone());
            screen = session.read_screen(
                timeout,
                if is_first { STARTUP_TIMEOUT } else { Duration::ZERO },
                &self.limits,
            )?;
            elapsed += screen.elapsed;
        }
        screen.elapsed = elapsed;
        self.session = screen.is_waiting().then_some(session);
        Ok(screen)
    }
}

impl Game for TerminalGame {
    fn run(&mut self, steps: &[Step], timeout: Duration) -> Screen {
        self.run_steps(steps, timeout).unwrap_or_else(|error| {
            Failure::new(
                FailureKind::Crash,
                format!("cannot run {}: {error}", self.launch_config.program.display()),
            )
            .into()
        })
    }
}

impl Session {
    /// Collects the program's output until it waits for input, exits, or exceeds `timeout` plus
    /// `startup_timeout`.
    fn read_screen(
        &mut self,
        timeout: Duration,
        startup_timeout: Duration,
        limits: &Limits,
    ) -> io::Result<Screen> {
        self.stopwatch.restart();
        let (mut last_output_time, mut elapsed_at_output) = (Instant::now(), Duration::ZERO);
        let (mut output, mut total_bytes, mut buffer) = (Vec::new(), 0, [0; 1 << 14]);
        let mut screen = loop {
            self.stopwatch.update(&mut self.process, true);
            let elapsed = self.stopwatch.get_elapsed();
            if limits.is_cancelled() || self.stopwatch.is_starved() {
                return Ok(Screen::from_state(State::Stopped));
            }
            if elapsed > timeout + startup_timeout || total_bytes > MAX_STEP_OUTPUT_BYTES {
                return Ok(create_timeout_screen(elapsed.min(timeout)));
            }
            // The status is sampled before the output is read, so that no output is missed between
            // the two.
            let status = self.process.try_wait()?;
            let is_waiting = !has_input(&self.slave, 0)
                && is_waiting_for_input(
                    self.process.id(),
                    last_output_time.elapsed(),
                    elapsed - elapsed_at_output,
                );
            let poll_timeout_ms = if status.is_some() || is_waiting {
                0
            } else {
                1 + last_output_time.elapsed().as_millis().min(400) as i32 / 20
            };
            if has_input(&self.master, poll_timeout_ms) {
                let byte_count = self.master.read(&mut buffer)?;
                output.extend(&buffer[..byte_count]);
                output.drain(..output.len().saturating_sub(MAX_SCREEN_BYTES));
                (total_bytes, last_output_time, elapsed_at_output) =
                    (total_bytes + byte_count, Instant::now(), elapsed);
                continue;
            }
            match status {
                Some(status) if status.success() => break Screen::from_state(State::Ended),
                Some(status) => {
                    break Failure::new(
                        FailureKind::Crash,
                        format!("the process ended with {status}"),
                    )
                    .into();
                }
                None if is_waiting => break Screen::from_state(State::Typing),
                None => {}
            }
        };
        screen.text = String::from_utf8_lossy(&output).into_owned();
        screen.elapsed = self.stopwatch.get_elapsed();
        screen.duration_seconds = screen.elapsed.as_secs_f64();
        if let Some(failure) = &mut screen.failure
            && let Some(last_line) = screen.text.lines().rfind(|line| !line.trim().is_empty())
        {
            failure.message +=
                &format!(": {}", last_line.trim().chars().take(200).collect::<String>());
        }
        Ok(screen)
    }
}

fn has_input(descriptor: &File, timeout_ms: i32) -> bool {
    let mut poll_request =
        libc::pollfd { fd: descriptor.as_raw_fd(), events: libc::POLLIN, revents: 0 };
    // SAFETY: one valid descriptor is polled.
    unsafe {
        libc::poll(&mut poll_request, 1, timeout_ms) > 0 && poll_request.revents & libc::POLLIN != 0
    }
}

/// Returns the master and slave ends of a new pseudo-terminal, with echo disabled.
fn open_pseudo_terminal() -> io::Result<(File, File)> {
    let (mut master, mut slave) = (0, 0);
    let mut size = libc::winsize { ws_row: 100, ws_col: 200, ws_xpixel: 0, ws_ypixel: 0 };
    // SAFETY: every pointer is to a live local, or null where that is allowed, and each new
    // descriptor gets one owner.
    unsafe {
        if libc::openpty(
            &mut master,
            &mut slave,
            std::ptr::null_mut(),
            std::ptr::null_mut(),
            &raw mut size,
        ) != 0
        {
            return Err(io::Error::last_os_error());
        }
        let mut attributes: libc::termios = std::mem::zeroed();
        libc::tcgetattr(slave, &mut attributes);
        attributes.c_lflag &= !libc::ECHO;
        libc::tcsetattr(slave, libc::TCSANOW, &attributes);
        for descriptor in [master, slave] {
            libc::fcntl(descriptor, libc::F_SETFD, libc::FD_CLOEXEC);
        }
        Ok((File::from_raw_fd(master), File::from_raw_fd(slave)))
    }
}
