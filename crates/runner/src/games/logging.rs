//! Logs every input sequence and its screen to stderr, to debug a game that cannot be played.

use noughts_checker::gameplay::protocol::{Game, Screen, Step};
use noughts_io::console::print_to_stderr;
use std::time::Duration;

/// The environment variable that enables the log.
pub const SHOW_PLAY_VARIABLE: &str = "NOUGHTS_SHOW_PLAY";

pub struct LoggingGame(pub Box<dyn Game>);

impl Game for LoggingGame {
    fn run(&mut self, steps: &[Step], timeout: Duration) -> Screen {
        let screen = self.0.run(steps, timeout);
        let inputs: Vec<&str> = steps[1..].iter().map(|step| step.input.as_str()).collect();
        let Screen { state, duration_seconds, failure, controls, text, frames, .. } = &screen;
        let failure = failure.as_ref().map(ToString::to_string).unwrap_or_default();
        print_to_stderr(format_args!(
            "{inputs:?} {state:?} {duration_seconds:.2} s {failure} {controls:?} {text:?} {:?}",
            frames.last()
        ));
        screen
    }
}
