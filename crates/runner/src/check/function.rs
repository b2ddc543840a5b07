//! Checks a bot by calling it with every position.

use super::outcome::CheckError;
use super::progress::{ProgressCallback, ProgressEvent};
use crate::calls::{Pool, Program};
use crate::limits::Limits;
use noughts_checker::protocol::CallError;
use noughts_checker::report::Report;
use noughts_checker::{FunctionProgress, Overrides};

/// Checks `program`, with the calling convention in `overrides`. Fails if it cannot be started, or
/// if no calling convention fits.
pub fn check_function(
    program: &Program,
    overrides: &Overrides,
    limits: Limits,
    on_progress: &mut ProgressCallback,
) -> Result<Report, CheckError> {
    let (mut pool, description) = Pool::start(program, limits)?;
    let name = &program.get_name();
    let mut forward_progress = |progress| {
        on_progress(match progress {
            FunctionProgress::FirstMistake(example) => ProgressEvent::FirstMistake(example),
            FunctionProgress::Answered { checked_count, position_count: total_count } => {
                ProgressEvent::PositionsChecked { name, checked_count, total_count }
            }
        })
    };
    let result =
        noughts_checker::check_function(&mut pool, &description, overrides, &mut forward_progress);
    on_progress(ProgressEvent::PhaseFinished);
    match result {
        Ok(report) => Ok(Report { protection: pool.describe_protection(), ..report }),
        Err(CallError::NoVerdict(reason)) => Err(CheckError::Unsupported(reason)),
        Err(CallError::PendingCalls(_)) => unreachable!("a pool never leaves calls pending"),
    }
}
