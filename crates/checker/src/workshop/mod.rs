//! The check of a program that runs in the page. The page calls its functions, and plays it if it
//! is a Python game.

mod game;
mod game_validator;
mod recording;

pub use game::{GameCheckReply, GameCheckRequest, UnplayedGame, check_recorded_game};

use crate::gameplay::PlayStage;
use crate::inference::Overrides;
use crate::protocol::{Bot, CallError, Description};
use crate::report::Report;
use crate::source::Source;
use game::{UnplayedStage, to_program_files};
use noughts_messages::{Argument, Message};

/// The page's budget for the fix of a function.
const MAX_CANDIDATE_COUNT: usize = 600;

/// Searches the unprocessed `files` for a fix of the function that `report` found flawed. Returns
/// [`CallError::PendingCalls`] if `bot` needs more replies.
pub fn add_fix(
    bot: &mut dyn Bot,
    mut report: Report,
    files: &[Source],
) -> Result<Report, CallError> {
    crate::repair_function(bot, &mut report, &to_program_files(files), MAX_CANDIDATE_COUNT)?;
    Ok(report)
}

/// Checks the move function of the program in `description`. If `is_game`, only faults reachable in
/// play count, and the page must verify that the game plays the function's moves before it shows a
/// pass.
///
/// Returns [`CallError::PendingCalls`] if `bot` needs more replies, and an error message if no
/// calling convention is established.
pub fn check_pasted_program(
    bot: &mut dyn Bot,
    description: &Description,
    is_game: bool,
) -> Result<Report, CallError> {
    let overrides = Overrides { is_game, is_usage_verified: true, ..Overrides::default() };
    let mut report =
        crate::function_check::check_function(bot, description, &overrides, &mut |_| ())
            .map_err(remove_remedy)?;
    if is_game {
        report.summary =
            Message::new("played.function-in-page").with_message("summary", report.summary);
    }
    Ok(report)
}

/// Checks the move function of `game`, which could not be played. Fails as
/// [`check_pasted_program`] does, with the reason why it could not be played too.
pub fn check_unplayed_game(
    bot: &mut dyn Bot,
    description: &Description,
    game: UnplayedGame,
) -> Result<Report, CallError> {
    let (stage, is_game_at_fault) = match game.stage {
        UnplayedStage::Ended => (PlayStage::Ended, false),
        UnplayedStage::Crashed => (PlayStage::Crashed, true),
        UnplayedStage::NoOpponent => (PlayStage::NoOpponent, true),
        UnplayedStage::Waited => (PlayStage::Waited, false),
    };
    let overrides = Overrides { is_game: stage > PlayStage::Crashed, ..Overrides::default() };
    match crate::check_function(bot, description, &overrides, &mut |_| ()).map_err(remove_remedy) {
        Ok(report) => {
            Ok(crate::qualify_function_report(report, game.reason, stage, is_game_at_fault))
        }
        Err(CallError::NoVerdict(reason)) if stage > PlayStage::Ended => {
            let message = Message::new("any-bot.fallback-failed").with_message("game", game.reason);
            Err(CallError::NoVerdict(message.with_message("function", reason)))
        }
        Err(error) => Err(error),
    }
}

/// Removes the remedy from the message of `error`, because it names command-line flags that the
/// page does not have.
pub fn remove_remedy(error: CallError) -> CallError {
    match &error {
        CallError::NoVerdict(message) => match message.args.get("problem") {
            Some(Argument::Message(problem)) => CallError::NoVerdict(problem.clone()),
            _ => error,
        },
        CallError::PendingCalls(_) => error,
    }
}
