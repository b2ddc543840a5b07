//! Tests the candidate fixes of a game that runs in the page.

use super::recording::{Recording, RunMode};
use crate::gameplay::protocol::Game;
use crate::gameplay::{self, GameSettings};
use crate::protocol::CallError;
use crate::regression::{GameTests, PatchedGame, RegressionTests, Score, encode_patch};
use crate::repair::{Candidate, ProgramFile, Validator};
use crate::report::Verdict;
use std::time::Duration;

const BATCH_SIZE: usize = 32;
const MAX_CANDIDATE_COUNT: usize = 400;
const SCREENING_TIMEOUT: Duration = Duration::from_secs(6);
const VERIFICATION_TIMEOUT: Duration = Duration::from_secs(30);

/// Its methods fail with an empty [`CallError::PendingCalls`] if `recording` lacks a run.
pub struct GameValidator<'a> {
    pub recording: &'a Recording,
    pub tests: GameTests,
    pub create_settings: &'a dyn Fn() -> GameSettings,
    pub tested_count: usize,
}

impl GameValidator<'_> {
    fn open_patched_game(&self, candidate: &Candidate, mode: RunMode) -> Box<dyn Game> {
        let selector = encode_patch(&candidate.hunks, 0.0);
        Box::new(PatchedGame { game: self.recording.open_game(mode), step_index: 0, selector })
    }

    fn stop_if_incomplete(&self) -> Result<(), CallError> {
        if self.recording.is_complete() { Ok(()) } else { Err(CallError::PendingCalls(Vec::new())) }
    }
}

impl Validator for GameValidator<'_> {
    fn get_batch_size(&self, _: usize) -> usize {
        BATCH_SIZE
    }

    fn screen(
        &mut self,
        candidates: &[Candidate],
        is_exhaustive: bool,
    ) -> Result<Vec<Score>, CallError> {
        let score_candidate = |candidate| {
            let mut game = self.open_patched_game(candidate, RunMode::Memoized);
            self.tests.score_game(game.as_mut(), is_exhaustive, SCREENING_TIMEOUT)
        };
        let scores = candidates.iter().map(score_candidate).collect();
        self.tested_count += candidates.len();
        self.stop_if_incomplete().map(|()| scores)
    }

    fn verify(&mut self, candidate: &Candidate, _: &[ProgramFile]) -> Result<bool, CallError> {
        // Playing from the known start states ensures that the candidate removes no choice of side.
        let mut games = [self.open_patched_game(candidate, RunMode::Memoized)];
        let has_passed = self.tests.play_all_games(&mut games, VERIFICATION_TIMEOUT);
        self.stop_if_incomplete()?;
        if !has_passed {
            return Ok(false);
        }
        let result = gameplay::check_game(
            &|mode| self.open_patched_game(candidate, mode.into()),
            (self.create_settings)(),
            &mut |_| (),
        );
        self.stop_if_incomplete()?;
        let Ok(played) = result else { return Ok(false) };
        if let RegressionTests::Game(tests) = played.report.tests {
            self.tests.merge(tests);
        }
        Ok(played.report.verdict == Verdict::Perfect)
    }

    fn get_spent_fraction(&self) -> f64 {
        self.tested_count as f64 / MAX_CANDIDATE_COUNT as f64
    }
}
