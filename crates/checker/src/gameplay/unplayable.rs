//! A game that crashes, or does not reply, before its first move can be read. It has no verdict by
//! itself, since the inputs may have been wrong. A fix shows which inputs are right, and so that the
//! game is flawed.

use super::check::{GameSettings, check_game};
use super::explore::{StopCondition, Timeouts, explore_games};
use super::playthrough::{Playthrough, TurnError, TurnResult};
use super::protocol::{Game, MemoizationMode, Screen, Step};
use super::regression::GameTests;
use super::report_builder::GameSummary;
use super::results::{Fault, TurnFaultKind};
use super::witness::{ConfirmedFault, reproduce_fault};
use crate::oracle::Grid;
use crate::protocol::{Failure, FailureKind};
use crate::report::Report;
use crate::value::deduplicate;
use noughts_engine::sorting::sort_by_key;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

/// A failure that mentions one of these was caused by a move in the wrong format.
const INPUT_ERRORS: [&str; 5] =
    ["ValueError", "InputMismatch", "NumberFormat", "EOFError", "same text without end"];
const MAX_TESTED_RUN_COUNT: usize = 3;

type Runs = Vec<(Vec<Step>, Screen)>;

struct RecordingGame {
    game: Box<dyn Game>,
    runs: Arc<Mutex<Runs>>,
}

impl Game for RecordingGame {
    fn run(&mut self, steps: &[Step], timeout: Duration) -> Screen {
        let screen = self.game.run(steps, timeout);
        self.runs
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .push((steps.to_vec(), screen.clone()));
        screen
    }
}

/// The runs of a failed attempt to play a game.
pub struct RecordedRuns(Runs);

impl RecordedRuns {
    /// Tries to play the game that `launch_game` starts. Returns `None` if that succeeds.
    pub fn record(
        launch_game: &dyn Fn(MemoizationMode) -> Box<dyn Game>,
        settings: GameSettings,
    ) -> Option<Self> {
        let runs = Arc::new(Mutex::new(Runs::new()));
        let launch_recorder = |mode| -> Box<dyn Game> {
            Box::new(RecordingGame { game: launch_game(mode), runs: Arc::clone(&runs) })
        };
        check_game(&launch_recorder, settings, &mut |_| ()).err()?;
        Some(Self(std::mem::take(&mut runs.lock().unwrap_or_else(PoisonError::into_inner))))
    }

    /// Lists the distinct crashes, except those that a move in the wrong format causes.
    pub fn list_crashes(&self) -> Vec<&Failure> {
        let failures = self.0.iter().filter_map(|(_, screen)| screen.failure.as_ref());
        deduplicate(failures.filter(|failure| {
            failure.kind == FailureKind::Crash
                && !INPUT_ERRORS.iter().any(|text| failure.message.contains(text))
        }))
    }

    /// Builds tests that a candidate passes if it avoids `crash`, or without one, if it changes
    /// what the game shows after the longest input sequences.
    pub fn build_tests(&self, crash: Option<&Failure>) -> GameTests {
        let mut runs: Vec<_> = self
            .0
            .iter()
            .filter(|(_, screen)| {
                screen.failure.as_ref() == crash && (crash.is_some() || screen.is_waiting())
            })
            .collect();
        if crash.is_none() {
            sort_by_key(&mut runs, |(steps, _)| std::cmp::Reverse(steps.len()));
        }
        let runs = runs.iter().take(MAX_TESTED_RUN_COUNT).map(|(steps, screen)| {
            (steps.clone(), crash.is_none().then(|| screen.build_appearance_key()))
        });
        GameTests::from_runs(runs.collect())
    }
}

/// Plays the unpatched game, which `launch_game` starts, from the start states that `tests` of its
/// fixed version have. Returns the report on a fault that recurs in a new process. `timeout` is for
/// each turn.
pub fn judge_unplayable(
    launch_game: &dyn Fn(MemoizationMode) -> Box<dyn Game>,
    tests: &GameTests,
    timeout: Duration,
) -> Option<Report> {
    let (start_states, timeouts) =
        (Vec::from_iter(&tests.start_states), Timeouts { startup: timeout, turn: timeout });
    let mut games = [launch_game(MemoizationMode::Disabled)];
    let mut results =
        explore_games(&mut games, &start_states, StopCondition::FirstFault, timeouts, &mut |_| ());
    let mut new_game = launch_game(MemoizationMode::Disabled);
    let confirmed_fault = match results.faults.first() {
        Some(fault) => reproduce_fault(new_game.as_mut(), fault, results.is_random, timeouts)?,
        // The computer's opening move crashes.
        None => {
            let start_state = results.first_inconclusive.as_ref()?.0.start_state;
            let Err(TurnResult::Inconclusive { failure: Some(failure) }) =
                Playthrough::launch(new_game.as_mut(), start_state, timeout)
            else {
                return None;
            };
            let kind = TurnFaultKind::Error(TurnError::Failed(failure));
            let fault =
                Fault { playthrough: Playthrough::new(start_state), grid: Grid([None; 9]), kind };
            results.add_fault(fault.clone());
            ConfirmedFault {
                fault,
                lost_game: None,
                is_random: false,
                implicit_actions: Default::default(),
            }
        }
    };
    results.is_partial = true;
    Some(
        GameSummary {
            results,
            confirmed_fault: Some(confirmed_fault),
            start_states,
            ..GameSummary::default()
        }
        .build_report(),
    )
}
