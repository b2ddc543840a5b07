//! A game that answers from the runs that the page has recorded.
//!
//! The check is repeated until it needs no run that the recording lacks, and only that last pass
//! counts. To need few passes, a missing run gets a placeholder screen, with which the check goes on
//! to its other branches, and so requests many runs at once.

use crate::gameplay::protocol::{Game, MemoizationMode, Screen, State, Step};
use crate::protocol::{Failure, FailureKind};
use serde::{Deserialize, Serialize};
use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;
use ts_rs::TS;

/// A pass requests at most half as many runs as are recorded, which bounds the work that
/// placeholders can waste, and at least and at most these numbers.
const MIN_BATCH_SIZE: usize = 4;
const MAX_BATCH_SIZE: usize = 600;
/// Encloses a candidate fix in a request.
const PATCH_DELIMITER: char = '\u{1}';

/// The adapter instance that a run is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Deserialize, Serialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum RunMode {
    Memoized,
    /// The game runs unmodified, to confirm a fault.
    Plain,
    /// The search functions are traced.
    Traced,
}

impl From<MemoizationMode> for RunMode {
    fn from(mode: MemoizationMode) -> Self {
        if mode == MemoizationMode::Enabled { Self::Memoized } else { Self::Plain }
    }
}

/// A run that the page must execute.
#[derive(Serialize, TS)]
pub struct PendingRun {
    pub mode: RunMode,
    /// The game protocol's request, without its newline.
    pub request: String,
    pub timeout_seconds: f64,
}

/// The runs so far.
#[derive(Deserialize, TS)]
pub struct RecordedRuns {
    /// The distinct screens.
    #[ts(type = "unknown[]")]
    screens: Vec<Screen>,
    /// Each run's mode, request, index in `screens`, and CPU seconds.
    runs: Vec<(RunMode, String, usize, f64)>,
}

struct SharedState {
    screens: HashMap<(RunMode, String), Screen>,
    pending_runs: Vec<PendingRun>,
    /// The mean duration of a run, which a placeholder takes too, so that time budgets expire.
    mean_elapsed: Duration,
}

#[derive(Clone)]
pub struct Recording(Arc<Mutex<SharedState>>);

impl Recording {
    pub fn new(RecordedRuns { screens, runs }: RecordedRuns) -> Self {
        let restore_run = |(mode, request, screen_index, seconds): (_, _, usize, f64)| {
            let elapsed = Duration::try_from_secs_f64(seconds).ok()?;
            let screen = screens.get(screen_index)?.clone();
            Some(((mode, request), Screen { elapsed, duration_seconds: seconds, ..screen }))
        };
        let screens: HashMap<_, _> = runs.into_iter().filter_map(restore_run).collect();
        let total_elapsed = (screens.values())
            .fold(Duration::ZERO, |total, screen| total.saturating_add(screen.elapsed));
        let mean_elapsed = total_elapsed / screens.len().max(1) as u32;
        Self(Arc::new(Mutex::new(SharedState { screens, pending_runs: Vec::new(), mean_elapsed })))
    }

    fn lock_state(&self) -> MutexGuard<'_, SharedState> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn open_game(&self, mode: RunMode) -> Box<dyn Game> {
        Box::new(RecordedGame { recording: self.clone(), mode })
    }

    /// Whether every run that was requested so far is recorded.
    pub fn is_complete(&self) -> bool {
        self.lock_state().pending_runs.is_empty()
    }

    /// Fails with the runs that were requested and are not recorded, if there are any. A result
    /// that was computed from the recording is then invalid.
    pub fn require_complete(&self) -> Result<(), Vec<PendingRun>> {
        let pending_runs = std::mem::take(&mut self.lock_state().pending_runs);
        if pending_runs.is_empty() { Ok(()) } else { Err(pending_runs) }
    }
}

struct RecordedGame {
    recording: Recording,
    mode: RunMode,
}

impl Game for RecordedGame {
    fn run(&mut self, steps: &[Step], timeout: Duration) -> Screen {
        let steps: Vec<String> =
            steps.iter().map(|step| format!("{} {}", step.seed, step.input)).collect();
        let key = (self.mode, steps.join("\t"));
        let state = &mut *self.recording.lock_state();
        if let Some(screen) = state.screens.get(&key) {
            return screen.clone();
        }
        let batch_size = (state.screens.len() / 2).clamp(MIN_BATCH_SIZE, MAX_BATCH_SIZE);
        if state.pending_runs.len() >= batch_size {
            return Screen::from_state(State::Stopped);
        }
        // The memoized, unpatched game predicts the others. Otherwise, a failure of this kind makes
        // the turn inconclusive, and never a fault, which would end the exploration.
        let unpatched_request = key.1.split(PATCH_DELIMITER).step_by(2).collect();
        let placeholder = match state.screens.get(&(RunMode::Memoized, unpatched_request)) {
            Some(screen) => screen.clone(),
            None => Screen {
                elapsed: state.mean_elapsed,
                ..Failure::new(FailureKind::Module, "").into()
            },
        };
        let (request, timeout_seconds) = (key.1.clone(), timeout.as_secs_f64());
        state.pending_runs.push(PendingRun { mode: self.mode, request, timeout_seconds });
        state.screens.insert(key, placeholder.clone());
        placeholder
    }
}
