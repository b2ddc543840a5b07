//! Exit statuses, and cancellation by a signal.

use crate::signals;
use noughts_engine::Stop;
use noughts_io::console::print_to_stderr;
pub use noughts_output::Status;
use std::io;
use std::time::Duration;

/// The time between a termination signal and a forced exit, which only a blocked read reaches. It
/// must exceed the 1 s after which a blocked batch reports where its output stopped.
const SHUTDOWN_GRACE_PERIOD: Duration = Duration::from_secs(2);

/// Converts a command's `result` to its exit code, and prints any error. A broken pipe is success.
pub fn to_exit_code(result: anyhow::Result<Status>) -> u8 {
    let is_broken_pipe = |error: &anyhow::Error| {
        error
            .downcast_ref::<io::Error>()
            .is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
    };
    match result {
        Ok(Status::Done) => 0,
        Ok(Status::Flawed) => 1,
        Ok(Status::BadInput) => 2,
        Ok(Status::Incomplete) => 3,
        Err(error) if is_broken_pipe(&error) => 0,
        Err(error) => {
            print_to_stderr(format_args!("error: {error:#}"));
            2
        }
    }
}

/// Returns a cancellation token that is set on SIGINT, SIGTERM or SIGHUP.
pub fn create_interrupt_token() -> Stop {
    let stop = Stop::new();
    let handler_stop = stop.clone();
    // If the handler cannot be installed, the signal's default action terminates the process.
    signals::set_termination_handler(move || {
        handler_stop.stop();
        std::thread::sleep(SHUTDOWN_GRACE_PERIOD);
        std::process::exit(3);
    })
    .ok();
    stop
}
