//! The check of a Python game that runs in the page.

use super::game_validator::GameValidator;
use super::recording::{PendingRun, RecordedRuns, Recording, RunMode};
use crate::gameplay::{self, GameCheckResult, GameSettings, PlayError, PlayStage};
use crate::protocol::{Description, Trace};
use crate::regression::RegressionTests;
use crate::repair::{Evidence, ProgramFile, search_fix};
use crate::report::{Report, Verdict};
use crate::source::Source;
use crate::{Cause, diagnose_game, list_search_functions};
use noughts_messages::Message;
use serde::{Deserialize, Serialize};
use std::time::Duration;
use ts_rs::TS;

/// The timeout of each step up to the computer's first reply, and of a traced replay.
const STARTUP_TIMEOUT: Duration = Duration::from_secs(120);

#[derive(Deserialize, TS)]
pub struct GameCheckRequest {
    /// The game's unprocessed files, with its entry point first.
    files: Vec<Source>,
    /// The call adapter's description of those files.
    description: Description,
    recording: RecordedRuns,
    is_fix_requested: bool,
}

/// A game that could not be played, and whose function is checked instead.
#[derive(Deserialize, Serialize, TS)]
pub struct UnplayedGame {
    pub(super) reason: Message,
    /// The furthest stage that was reached.
    pub(super) stage: UnplayedStage,
}

#[derive(Clone, Copy, Deserialize, Serialize, TS)]
#[serde(rename_all = "kebab-case")]
pub(super) enum UnplayedStage {
    Ended,
    Crashed,
    NoOpponent,
    Waited,
}

#[derive(Serialize, TS)]
#[serde(untagged)]
pub enum GameCheckReply {
    /// The page must add `runs` to its recording, and repeat the request.
    Pending {
        runs: Vec<PendingRun>,
        traced_functions: Vec<String>,
    },
    Played {
        report: Box<Report>,
    },
    Unplayed {
        unplayed_game: UnplayedGame,
    },
}

/// Checks the game in `request`. Fails if moves were exchanged and there is still no verdict.
pub fn check_recorded_game(request: GameCheckRequest) -> Result<GameCheckReply, Message> {
    let GameCheckRequest { files, description, recording, is_fix_requested } = request;
    let traced_functions = list_search_functions(&description);
    let (reason, stage) =
        match play_game(&Recording::new(recording), &files, &description, is_fix_requested) {
            Err(runs) => return Ok(GameCheckReply::Pending { runs, traced_functions }),
            Ok(Ok(report)) => return Ok(GameCheckReply::Played { report: Box::new(report) }),
            Ok(Err(PlayError { reason, stage })) => (reason, stage),
        };
    let stage = match stage {
        PlayStage::Ended => UnplayedStage::Ended,
        PlayStage::Crashed => UnplayedStage::Crashed,
        PlayStage::NoOpponent => UnplayedStage::NoOpponent,
        PlayStage::Waited => UnplayedStage::Waited,
        PlayStage::MovesExchanged => return Err(reason),
    };
    Ok(GameCheckReply::Unplayed { unplayed_game: UnplayedGame { reason, stage } })
}

fn play_game(
    recording: &Recording,
    files: &[Source],
    description: &Description,
    is_fix_requested: bool,
) -> Result<Result<Report, PlayError>, Vec<PendingRun>> {
    let texts: Vec<String> =
        files.iter().map(|file| Source::new(&file.name, &file.text).text).collect();
    let create_settings = || GameSettings {
        instance_count: 1,
        timeout: None,
        startup_timeout: STARTUP_TIMEOUT,
        source: texts.join("\n"),
        has_external_options: false,
        counts_all_faults: false,
    };
    let result = gameplay::check_game(
        &|mode| recording.open_game(mode.into()),
        create_settings(),
        &mut |_| (),
    );
    recording.require_complete()?;
    let mut played = match result {
        Ok(played) => played,
        Err(error) => return Ok(Err(error)),
    };
    if played.report.verdict == Verdict::Flawed {
        add_diagnosis(&mut played, recording, description);
        recording.require_complete()?;
    }
    let mut report = played.report;
    if is_fix_requested && let RegressionTests::Game(tests) = report.tests.clone() {
        let validator = &mut GameValidator {
            recording,
            tests,
            create_settings: &create_settings,
            tested_count: 0,
        };
        let fix = search_fix(&to_program_files(files), &Evidence::from_report(&report), validator);
        recording.require_complete()?;
        report.set_fix(fix.ok().flatten());
    }
    Ok(Ok(report))
}

/// Traces the faulty turns of `played`, and adds their cause to its report.
fn add_diagnosis(played: &mut GameCheckResult, recording: &Recording, description: &Description) {
    let has_search = !list_search_functions(description).is_empty();
    let mut game = recording.open_game(RunMode::Traced);
    let mut traced_turns = Vec::new();
    for (turn, steps) in &played.faulty_turns {
        let trace = has_search.then(|| game.run(steps, STARTUP_TIMEOUT).trace).flatten();
        let trace: Option<Trace> = trace.and_then(|trace| serde_json::from_value(trace).ok());
        traced_turns.push((turn.clone(), trace.unwrap_or_default()));
    }
    Cause { fault: played.report.fault, diagnoses: played.report.diagnoses } =
        diagnose_game(description, &traced_turns, &played.report.cell_names);
}

pub(super) fn to_program_files(files: &[Source]) -> Vec<ProgramFile> {
    let convert = |file: &Source| ProgramFile { name: file.name.clone(), text: file.text.clone() };
    files.iter().map(convert).collect()
}
