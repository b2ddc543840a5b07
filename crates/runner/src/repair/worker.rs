//! The interface of the per-language code that plays a game's candidates on one thread.

use crate::discovery::GameEntry;
use crate::games::PreparedGame;
use crate::limits::Limits;
use noughts_checker::gameplay::protocol::Game;
use noughts_checker::regression::{GameTests, Score};
use noughts_checker::repair::{Candidate, ProgramFile};
use std::path::PathBuf;
use std::time::Duration;

/// The timeout of a candidate's turn while it is screened, except in Python.
pub const SCREENING_TIMEOUT: Duration = Duration::from_secs(3);

#[derive(Clone, Copy)]
pub struct Context<'a> {
    pub entry: &'a GameEntry,
    /// The unpatched game.
    pub game: &'a PreparedGame,
    pub files: &'a [ProgramFile],
    pub limits: &'a Limits,
    /// Returns the spent fraction of the search's budget.
    pub measure_budget: &'a (dyn Fn() -> f64 + Sync),
}

impl Context<'_> {
    pub fn is_out_of_time(&self) -> bool {
        (self.measure_budget)() >= 1.0
    }
}

/// The directory of the adapter and the build outputs of `game`.
pub fn get_build_directory(game: &PreparedGame) -> PathBuf {
    game.get_sandbox().working_directory().with_file_name(".noughts")
}

pub trait Worker: Send {
    /// The number of candidates that `screen` should get at once, after `tested_count` in all.
    fn get_batch_size(&self, tested_count: usize) -> usize;

    /// Scores each of `candidates` on `tests`. Unless `is_exhaustive`, stops at its first failure.
    fn screen(
        &mut self,
        tests: &GameTests,
        candidates: &[Candidate],
        is_exhaustive: bool,
    ) -> Vec<Score>;

    /// Opens `instance_count` instances of the game with `candidate` applied. Returns `None` if it
    /// does not compile.
    fn open_instances(
        &mut self,
        candidate: &Candidate,
        instance_count: usize,
    ) -> Option<Vec<Box<dyn Game>>>;
}
