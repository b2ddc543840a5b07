//! Checks one program: plays it if it is a game, and otherwise calls its function.

mod diagnosis;
mod fix;
mod function;
mod game;
mod instrumentation;
mod observation;
mod options;
mod outcome;
mod progress;

pub use options::CheckOptions;
pub use outcome::{CheckError, CheckOutcome};
pub use progress::{ProgressCallback, ProgressEvent};

use crate::calls::Program;
use crate::discovery::{GameEntry, UnplayableGame};
use crate::limits::Limits;
use crate::repair::Subject;
use fix::{Repairer, may_be_repairable};
use function::check_function;
use noughts_checker::gameplay::PlayStage;
use noughts_checker::repair::quote_source_lines;
use noughts_checker::report::Verdict;
use noughts_checker::{Overrides, qualify_function_report};
use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Instant;

/// Checks the program at `paths`, which are its files or one directory.
///
/// An error that follows an interrupt or the expiry of `options.check_timeout` may have been caused
/// by it, so it is replaced with [`CheckError::Interrupted`] or [`CheckError::Timeout`].
pub(crate) fn check_files(
    paths: &[PathBuf],
    options: &CheckOptions,
    on_progress: &mut ProgressCallback,
) -> CheckOutcome {
    let start_time = Instant::now();
    let limits = options.create_limits();
    let FirstPass { mut outcome, subject, unplayable_files } =
        check_game_or_function(paths, options, &limits, true, on_progress);
    if let (Ok(report), Some(subject)) = (&mut outcome.report, &subject) {
        quote_source_lines(report, &subject.files);
    }
    let is_perfect = outcome.report.as_ref().is_ok_and(|report| report.verdict == Verdict::Perfect);
    if !is_perfect && !options.fix_time_budget.is_zero() && !limits.is_cancelled() {
        on_progress(ProgressEvent::Repairing { name: &outcome.files.join(" ") });
        let check_paths = |paths: &[PathBuf]| {
            check_game_or_function(paths, options, &limits, false, &mut |_| ()).outcome
        };
        let repairer = Repairer { paths, options, limits: &limits, check_paths: &check_paths };
        repairer.repair(&mut outcome, subject.as_ref(), unplayable_files.as_deref());
        on_progress(ProgressEvent::PhaseFinished);
    }
    if outcome.report.is_err() && !outcome.files.is_empty() {
        if options.stop.is_stopped() {
            outcome.report = Err(CheckError::Interrupted);
        } else if let Some(timeout) = options.check_timeout
            && start_time.elapsed() >= timeout
        {
            outcome.report = Err(CheckError::Timeout(timeout));
        }
    }
    outcome
}

/// Checks the user's `command_line`, which must not be empty: as a console game if `is_game`, and
/// otherwise through the line protocol.
pub fn check_command(
    command_line: &[OsString],
    is_game: bool,
    options: &CheckOptions,
    on_progress: &mut ProgressCallback,
) -> CheckOutcome {
    let (program, limits) = (Program::Command(command_line.to_vec()), options.create_limits());
    let report = if is_game {
        game::check_console_command(command_line, &program.get_name(), &limits, on_progress)
    } else {
        check_function(&program, &options.overrides, limits, on_progress)
    };
    CheckOutcome::new(program.list_names(), report)
}

/// The result of a check, before the search for a fix.
struct FirstPass {
    outcome: CheckOutcome,
    /// The program that `outcome` is about, if it has a source.
    subject: Option<Subject>,
    /// The files of a game that a bug in its computer player may have made unplayable.
    unplayable_files: Option<Vec<String>>,
}

fn check_game_or_function(
    paths: &[PathBuf],
    options: &CheckOptions,
    limits: &Limits,
    needs_diagnosis: bool,
    on_progress: &mut ProgressCallback,
) -> FirstPass {
    let entries = if options.specifies_calling_convention() {
        Vec::new()
    } else {
        GameEntry::find_all(paths)
    };
    let has_callable_functions = entries.is_empty() || !entries.iter().all(GameEntry::is_compiled);
    let result = game::check_games(entries, limits, needs_diagnosis, on_progress);
    let unplayable_files = match &result {
        Err(Some(game)) if may_be_repairable(&game.reason) => Some(game.files.clone()),
        _ => None,
    };
    let (outcome, subject) = match result {
        Ok((report, subject)) => {
            (CheckOutcome { files: report.files.clone(), report: Ok(report) }, Some(subject))
        }
        Err(Some(game)) if game.stage == PlayStage::MovesExchanged || !has_callable_functions => {
            (game.into(), None)
        }
        Err(game) => fall_back_to_function(paths, game, options, limits.clone(), on_progress),
    };
    FirstPass { outcome, subject, unplayable_files }
}

impl From<UnplayableGame> for CheckOutcome {
    fn from(game: UnplayableGame) -> Self {
        Self::new(game.files, Err(CheckError::Unsupported(game.reason)))
    }
}

/// Checks the function at `paths`, and adds to the result why `unplayable_game` was not played.
fn fall_back_to_function(
    paths: &[PathBuf],
    unplayable_game: Option<UnplayableGame>,
    options: &CheckOptions,
    limits: Limits,
    on_progress: &mut ProgressCallback,
) -> (CheckOutcome, Option<Subject>) {
    let program = match Program::from_files(paths) {
        Ok(program) => program,
        Err(error) => {
            let outcome = unplayable_game
                .map_or_else(|| CheckOutcome::from_error(error.into()), CheckOutcome::from);
            return (outcome, None);
        }
    };
    let is_game = unplayable_game.as_ref().is_some_and(|game| game.stage > PlayStage::Crashed);
    let overrides = Overrides { is_game, ..options.overrides.clone() };
    let result = match (check_function(&program, &overrides, limits, on_progress), unplayable_game)
    {
        (Ok(report), Some(game)) => {
            Ok(qualify_function_report(report, game.reason, game.stage, game.is_game_at_fault))
        }
        (Err(error), Some(game)) if game.stage > PlayStage::Ended => {
            let function_error = Box::new(error);
            Err(CheckError::FallbackFailed { game_reason: game.reason, function_error })
        }
        (result, _) => result,
    };
    (CheckOutcome::new(program.list_names(), result), Subject::from_function(program))
}
