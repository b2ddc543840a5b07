//! The report on a function that was checked because its game could not be played.

use crate::gameplay::PlayStage;
use crate::report::{Report, Verdict};
use noughts_messages::Message;

/// States in a function's `report` that it does not cover the game around it, whose play ended at
/// `stage` for `reason`.
pub fn qualify_function_report(
    mut report: Report,
    reason: Message,
    stage: PlayStage,
    is_game_at_fault: bool,
) -> Report {
    if stage == PlayStage::Ended {
        report.summary = Message::new("played.no-game").with_message("summary", report.summary);
    } else if is_game_at_fault && report.verdict == Verdict::Perfect {
        // A correct function is not enough if the game crashes or never calls it.
        report.verdict = Verdict::Incomplete;
        report.summary = Message::new("played.function-incomplete")
            .with("positions", report.checked)
            .with_message("reason", reason);
    } else {
        report.summary =
            Message::new("played.function-only").with_message("summary", report.summary);
        let explanation = Message::new("played.function-fallback").with_message("reason", reason);
        report.reading.insert(0, explanation);
    }
    report
}
