//! Displays the progress of a check on stderr.

use crate::assets::format_in_english;
use crate::terminal::progress::ProgressDisplay;
use noughts_io::console::print_to_stderr;
use noughts_runner::check::ProgressEvent;
use std::time::{Duration, Instant};

/// The position count is redrawn at most this often, except for the last positions, which are the
/// slowest.
const REDRAW_INTERVAL: Duration = Duration::from_millis(100);
const UNTHROTTLED_POSITION_COUNT: usize = 100;

/// Returns a callback that displays each event. It prints the first mistake only if
/// `prints_first_mistake`, and clears the display when dropped.
pub fn create_progress_callback(prints_first_mistake: bool) -> impl FnMut(ProgressEvent) {
    let (mut display, mut last_redraw_time) = (ProgressDisplay::new(), Instant::now());
    move |event| {
        let (name, activity) = match event {
            ProgressEvent::Exploring { name } => (name, "finding out how it is played".into()),
            ProgressEvent::Diagnosing { name } => (name, "looking inside its search".into()),
            ProgressEvent::Repairing { name } => (name, "looking for a fix".into()),
            ProgressEvent::GamesPlayed { name, game_count } => {
                (name, format!("{game_count} games played"))
            }
            ProgressEvent::PositionsChecked { name, checked_count, total_count }
                if last_redraw_time.elapsed() > REDRAW_INTERVAL
                    || total_count - checked_count < UNTHROTTLED_POSITION_COUNT =>
            {
                (name, format!("{checked_count} of {total_count} positions"))
            }
            ProgressEvent::FirstMistake(example) if prints_first_mistake => {
                display.clear();
                let (position, explanation) = (example.position, format_in_english(&example.text));
                return print_to_stderr(format_args!(
                    "First mistake found, in {position}: {explanation}"
                ));
            }
            ProgressEvent::PhaseFinished => return display.clear(),
            ProgressEvent::PositionsChecked { .. } | ProgressEvent::FirstMistake(_) => return,
        };
        display.show(|| vec![format!("Checking {name}: {activity}")]);
        last_redraw_time = Instant::now();
    }
}
