//! Traces the search of a game that has been played. Nothing here changes its verdict.
//!
//! All durations are stopwatch times.

use crate::calls::{Pool, Program};
use crate::games::PreparedGame;
use crate::limits::Limits;
use noughts_checker::gameplay::GameCheckResult;
use noughts_checker::gameplay::protocol::MemoizationMode;
use noughts_checker::protocol::Trace;
use noughts_checker::report::Verdict;
use noughts_checker::{self as checker, Cause};
use std::path::PathBuf;
use std::time::Duration;

/// The total time for calling a perfect game's function with endgames.
const ADVICE_TIME_BUDGET: Duration = Duration::from_secs(4);
/// The timeout of one replay, which tracing slows down.
const REPLAY_TIMEOUT: Duration = Duration::from_secs(60);
/// No further replay starts once the replays have taken this long in total.
const REPLAY_TIME_BUDGET: Duration = Duration::from_secs(8);

/// Adds to the report in `played` the cause of its flaw, or for a perfect `game`, advice about a
/// fault that play never reaches. `paths` are the game's source files.
pub fn add_diagnosis(
    played: &mut GameCheckResult,
    game: &PreparedGame,
    paths: &[PathBuf],
    limits: &Limits,
) {
    let GameCheckResult { report, faulty_turns: wrong_turns, .. } = played;
    if limits.is_cancelled() {
        return;
    }
    let limits = Limits { process_count: 1, timeout: None, ..limits.clone() };
    // This fails for a compiled game, which has no adapter that can trace it.
    let Ok(program) = Program::from_files(paths) else { return };
    let Ok((mut pool, description)) = Pool::start(&program, limits) else { return };
    if report.verdict == Verdict::Perfect {
        pool.set_time_budget(ADVICE_TIME_BUDGET);
        report.advice.extend(checker::describe_unreachable_fault(&mut pool, &description));
        return;
    }
    let search_names = checker::list_search_functions(&description);
    let mut instance = game.open(MemoizationMode::Enabled, &search_names);
    let (mut traced_turns, mut elapsed) = (Vec::new(), Duration::ZERO);
    for (turn, steps) in wrong_turns.iter() {
        if elapsed >= REPLAY_TIME_BUDGET {
            break;
        }
        let screen = (!search_names.is_empty()).then(|| instance.run(steps, REPLAY_TIMEOUT));
        elapsed += screen.as_ref().map_or(Duration::ZERO, |screen| screen.elapsed);
        let trace = screen.and_then(|screen| screen.trace);
        let trace: Option<Trace> = trace.and_then(|trace| serde_json::from_value(trace).ok());
        traced_turns.push((turn.clone(), trace.unwrap_or_default()));
    }
    Cause { fault: report.fault, diagnoses: report.diagnoses } =
        checker::diagnose_game(&description, &traced_turns, &report.cell_names);
}
