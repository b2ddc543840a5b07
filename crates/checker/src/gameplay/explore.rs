//! Plays every game from a set of start states: each human move in each position that arises.
//!
//! A *job* is a prefix of human moves. Running it continues to the end of a game, and queues a job
//! for each alternative move. Each game instance takes one first move at a time and explores its
//! subtree depth first, which minimizes the steps that its adapter must replay. A job resumes at
//! its last move. It requests and parses the earlier turns again only if that reply is unexpected.

use super::playthrough::{Playthrough, TurnResult};
use super::protocol::{Game, Screen, Step};
use super::results::{ExplorationResults, Fault};
use super::startup::start_state::StartState;
use crate::oracle::Grid;
use std::collections::{HashMap, HashSet, VecDeque};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::Duration;

/// The number of games in which the human also plays the last empty cell.
const COMPLETE_GAME_COUNT: usize = 100;
/// A random reply is resampled until this many consecutive samples reach no new position.
const MAX_STALE_COUNT: u32 = 4;
/// Resampling stops at this count or after `RESAMPLE_TIME_BUDGET`. Both start once every move has
/// been tried.
const MAX_RESAMPLE_COUNT: usize = 1_500;
const RESAMPLE_TIME_BUDGET: Duration = Duration::from_secs(8);
/// The other instances join the first after this time. Each repeats its startup and its JIT warm-up.
const PARALLEL_THRESHOLD: Duration = Duration::from_secs(2);

#[derive(Clone, Copy)]
pub enum StopCondition {
    FirstFault,
    /// Continue after faults, to count them, until `ExplorationResults::elapsed` reaches this
    /// value.
    Elapsed(Duration),
    /// As `Elapsed`, but a quarter of this value suffices once a fault lets the human win.
    ElapsedOrLost(Duration),
}

#[derive(Clone, Copy)]
pub struct Timeouts {
    /// The timeout for reaching a start state, and for the reply to the first move.
    pub startup: Duration,
    /// The timeout for each later reply.
    pub turn: Duration,
}

impl Timeouts {
    pub fn get_turn_timeout(self, playthrough: &Playthrough) -> Duration {
        if playthrough.human_moves.is_empty() { self.startup } else { self.turn }
    }
}

struct Job<'a> {
    start_state: &'a StartState,
    /// Each move as the expected board before it, its cell, and a random seed.
    moves: Vec<(Grid, usize, u32)>,
    /// The number of consecutive resamples of the last move that reached no new position.
    stale_count: u32,
    /// The game before the last of `moves`, if it has been played.
    branch_point: Option<Arc<Playthrough<'a>>>,
}

/// A turn that has just been played.
struct Turn<'a, 'b> {
    /// The game's moves, as in [`Job::moves`]. The last is this turn's.
    moves: &'b [(Grid, usize, u32)],
    branch_point: Option<Arc<Playthrough<'a>>>,
    has_diverged: bool,
}

#[derive(Default)]
struct SharedState<'a> {
    results: ExplorationResults<'a>,
    first_move_jobs: VecDeque<Job<'a>>,
    resample_jobs: VecDeque<Job<'a>>,
    resample_count: usize,
    is_first_worker_finished: bool,
    /// Whether the same steps have led to different positions.
    has_diverged: bool,
    resample_start_time: Option<Duration>,
    /// The move histories for whose continuations jobs have been queued.
    expanded_histories: HashSet<Vec<usize>>,
    expanded_grids: HashSet<Grid>,
    attempt_counts: HashMap<(Grid, usize), usize>,
}

/// Sums [`Screen::elapsed`] over the runs of `game`.
struct MeteredGame<'a> {
    game: &'a mut dyn Game,
    elapsed: Duration,
}

impl Game for MeteredGame<'_> {
    fn run(&mut self, steps: &[Step], timeout: Duration) -> Screen {
        let screen = self.game.run(steps, timeout);
        self.elapsed += screen.elapsed;
        screen
    }
}

struct Explorer<'a> {
    shared: Mutex<SharedState<'a>>,
    /// Wakes the threads in [`Explorer::wait_until_needed`].
    helpers_needed: Condvar,
    stop_condition: StopCondition,
    timeouts: Timeouts,
}

/// Sets `is_first_worker_finished` when dropped.
struct FinishGuard<'a, 'b>(&'b Explorer<'a>);

impl Drop for FinishGuard<'_, '_> {
    fn drop(&mut self) {
        self.0.lock_shared().is_first_worker_finished = true;
        self.0.helpers_needed.notify_all();
    }
}

/// Explores `start_states` with one thread per instance in `games`. Passes the number of finished
/// games to `on_progress`, on the calling thread.
pub fn explore_games<'a>(
    games: &mut [Box<dyn Game>],
    start_states: &[&'a StartState],
    stop_condition: StopCondition,
    timeouts: Timeouts,
    on_progress: &mut dyn FnMut(usize),
) -> ExplorationResults<'a> {
    let mut shared = SharedState::default();
    for &start_state in start_states {
        shared.results.is_random |= start_state.path.is_random;
        shared.expanded_grids.insert(start_state.grid);
        let build_job = |cell| Job {
            start_state,
            moves: vec![(start_state.grid, cell, 0)],
            stale_count: 0,
            branch_point: None,
        };
        shared.first_move_jobs.extend(start_state.grid.iter_empty_cells().map(build_job));
    }
    let explorer = Explorer {
        shared: Mutex::new(shared),
        helpers_needed: Condvar::new(),
        stop_condition,
        timeouts,
    };
    match games {
        [] => {}
        // WebAssembly has no threads, so a single instance must not start any.
        [game] => explorer.run_worker(game.as_mut(), on_progress),
        [first_game, other_games @ ..] => thread::scope(|scope| {
            for game in other_games {
                scope.spawn(|| {
                    if explorer.wait_until_needed() {
                        explorer.run_worker(game.as_mut(), &mut |_| {});
                    }
                });
            }
            // This also releases the other threads if the worker panics.
            let _guard = FinishGuard(&explorer);
            explorer.run_worker(first_game.as_mut(), on_progress);
        }),
    }
    explorer.shared.into_inner().unwrap_or_else(PoisonError::into_inner).results
}

impl<'a> Explorer<'a> {
    fn lock_shared(&self) -> MutexGuard<'_, SharedState<'a>> {
        self.shared.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Blocks until the games have taken `PARALLEL_THRESHOLD`. Returns `false` if they end first.
    fn wait_until_needed(&self) -> bool {
        let is_idle = |shared: &mut SharedState| {
            !shared.is_first_worker_finished && shared.results.elapsed < PARALLEL_THRESHOLD
        };
        let shared = self.helpers_needed.wait_while(self.lock_shared(), is_idle);
        shared.is_ok_and(|shared| !shared.is_first_worker_finished)
    }

    fn run_worker(&self, game: &mut dyn Game, on_progress: &mut dyn FnMut(usize)) {
        let (mut jobs, mut is_first_game) = (Vec::new(), true);
        let mut game = MeteredGame { game, elapsed: Duration::ZERO };
        while let Some(job) = self.take_next_job(&mut jobs) {
            self.run_job(&mut game, &job, &mut jobs);
            let elapsed = std::mem::take(&mut game.elapsed);
            let mut shared = self.lock_shared();
            // An instance's first game includes its startup time, which would make the total depend
            // on the instance count.
            shared.results.elapsed +=
                if std::mem::take(&mut is_first_game) { Duration::ZERO } else { elapsed };
            shared.results.game_count += 1;
            let game_count = shared.results.game_count;
            if shared.results.elapsed >= PARALLEL_THRESHOLD {
                self.helpers_needed.notify_all();
            }
            drop(shared);
            on_progress(game_count);
        }
    }

    fn take_next_job(&self, local_jobs: &mut Vec<Job<'a>>) -> Option<Job<'a>> {
        let shared = &mut *self.lock_shared();
        let should_stop = match self.stop_condition {
            StopCondition::FirstFault => !shared.results.faults.is_empty(),
            StopCondition::Elapsed(limit) => shared.results.elapsed >= limit,
            StopCondition::ElapsedOrLost(limit) => {
                let (elapsed, faults) = (shared.results.elapsed, &shared.results.faults);
                elapsed >= limit || elapsed >= limit / 4 && faults.iter().any(Fault::is_losing)
            }
        };
        if should_stop || shared.results.is_stopped {
            shared.results.is_partial |=
                !local_jobs.is_empty() || !shared.first_move_jobs.is_empty();
            return None;
        }
        if let Some(job) = local_jobs.pop().or_else(|| shared.first_move_jobs.pop_front()) {
            return Some(job);
        }
        let resample_start_time = *shared.resample_start_time.get_or_insert(shared.results.elapsed);
        shared.resample_count += 1;
        let may_resample = shared.resample_count <= MAX_RESAMPLE_COUNT
            && shared.results.elapsed - resample_start_time < RESAMPLE_TIME_BUDGET;
        shared
            .resample_jobs
            .pop_front()
            .filter(|_| may_resample && shared.results.faults.is_empty())
    }

    /// Plays the last move of `job` from its branch point. Returns `None` unless the reply shows
    /// that the earlier turns went as before, or that the check has stopped.
    fn resume_job(
        &self,
        game: &mut dyn Game,
        job: &Job<'a>,
    ) -> Option<(Playthrough<'a>, TurnResult)> {
        let branch_point =
            job.branch_point.as_ref().filter(|_| !self.lock_shared().has_diverged)?;
        let (mut playthrough, &(_, cell, seed)) =
            (Playthrough::clone(branch_point), job.moves.last()?);
        let timeout = self.timeouts.get_turn_timeout(&playthrough);
        let turn_result = playthrough.play_turn(game, cell, seed, timeout);
        let is_expected = match turn_result {
            TurnResult::Moved { .. } | TurnResult::Stopped => true,
            TurnResult::GameOver => playthrough.grid.is_terminal(),
            TurnResult::Error(_) | TurnResult::Inconclusive { .. } => false,
        };
        is_expected.then_some((playthrough, turn_result))
    }

    fn run_job(&self, game: &mut dyn Game, job: &Job<'a>, jobs: &mut Vec<Job<'a>>) {
        let (mut playthrough, mut moves) = match self.resume_job(game, job) {
            Some((playthrough, turn_result)) => {
                let turn = Turn {
                    moves: &job.moves,
                    branch_point: job.branch_point.clone(),
                    has_diverged: false,
                };
                if !self.record_turn(job, turn, &playthrough, &turn_result) {
                    return;
                }
                (playthrough, job.moves.clone())
            }
            None => match Playthrough::launch(game, job.start_state, self.timeouts.startup) {
                Ok(playthrough) => (playthrough, Vec::new()),
                Err(turn_result) => {
                    let playthrough = Playthrough::new(job.start_state);
                    return self.lock_shared().results.record(&playthrough, &turn_result);
                }
            },
        };
        let mut has_diverged = false;
        // The human's move to the last cell needs no reply, but may crash the game.
        let min_empty_count =
            usize::from(self.lock_shared().results.game_count >= COMPLETE_GAME_COUNT);
        while !playthrough.grid.is_terminal()
            && playthrough.grid.count_empty_cells() > min_empty_count
        {
            let branch_point = Arc::new(playthrough.clone());
            let planned_move = job.moves.get(moves.len()).filter(|_| !has_diverged);
            let (cell, seed) = match planned_move {
                Some(&(grid, cell, seed)) if grid == playthrough.grid => (cell, seed),
                _ => {
                    has_diverged |= planned_move.is_some();
                    let Some(cell) =
                        self.expand_position(&branch_point, &moves, has_diverged, jobs)
                    else {
                        return;
                    };
                    (cell, 0)
                }
            };
            moves.push((playthrough.grid, cell, seed));
            let timeout = self.timeouts.get_turn_timeout(&playthrough);
            let turn_result = playthrough.play_turn(game, cell, seed, timeout);
            let turn = Turn { moves: &moves, branch_point: Some(branch_point), has_diverged };
            if !self.record_turn(job, turn, &playthrough, &turn_result) {
                return;
            }
        }
    }

    /// Records `turn_result`, and queues a resample if it was random. Returns whether to continue
    /// the game.
    fn record_turn(
        &self,
        job: &Job<'a>,
        Turn { moves, branch_point, has_diverged }: Turn<'a, '_>,
        playthrough: &Playthrough<'a>,
        turn_result: &TurnResult,
    ) -> bool {
        let shared = &mut *self.lock_shared();
        shared.results.record(playthrough, turn_result);
        let (grid, cell, _) = moves[moves.len() - 1];
        *shared.attempt_counts.entry((grid, cell)).or_default() += 1;
        if (playthrough.is_random || has_diverged) && moves.len() >= job.moves.len() {
            let is_new = !playthrough.grid.is_terminal()
                && !shared.expanded_grids.contains(&playthrough.grid);
            let stale_count =
                if is_new || moves.len() > job.moves.len() { 0 } else { job.stale_count + 1 };
            if stale_count < MAX_STALE_COUNT && playthrough.grid.count_empty_cells() > 0 {
                let mut moves = moves.to_vec();
                if let Some((_, _, seed)) = moves.last_mut() {
                    *seed += 1;
                }
                let start_state = job.start_state;
                shared.resample_jobs.push_back(Job {
                    start_state,
                    moves,
                    stale_count,
                    branch_point,
                });
            }
        }
        let should_stop = matches!(self.stop_condition, StopCondition::FirstFault)
            && !shared.results.faults.is_empty();
        !should_stop && matches!(turn_result, TurnResult::Moved { .. })
    }

    /// Returns the next move and queues `jobs` for the alternatives, if the position is not yet
    /// expanded. Otherwise returns the least tried move if `has_diverged`, or else `None`.
    fn expand_position(
        &self,
        playthrough: &Arc<Playthrough<'a>>,
        moves: &[(Grid, usize, u32)],
        has_diverged: bool,
        jobs: &mut Vec<Job<'a>>,
    ) -> Option<usize> {
        let shared = &mut *self.lock_shared();
        // The same steps led to a different position, so the game uses unseeded randomness.
        shared.results.is_random |= has_diverged;
        shared.has_diverged |= has_diverged;
        let is_new_grid = shared.expanded_grids.insert(playthrough.grid);
        // A program's move may depend on the move history. For a random game there are too many
        // histories, so positions are deduplicated by board.
        let is_new = if shared.results.is_random {
            is_new_grid
        } else {
            shared.expanded_histories.insert(playthrough.move_history.clone())
        };
        let mut cells = playthrough.grid.iter_empty_cells();
        if !is_new {
            let get_attempt_count =
                |&cell: &usize| shared.attempt_counts.get(&(playthrough.grid, cell)).copied();
            return cells.min_by_key(get_attempt_count).filter(|_| has_diverged);
        }
        let first_cell = cells.next();
        let build_job = |cell| Job {
            start_state: playthrough.start_state,
            moves: [moves, &[(playthrough.grid, cell, 0)]].concat(),
            stale_count: 0,
            branch_point: Some(Arc::clone(playthrough)),
        };
        jobs.extend(cells.map(build_job));
        first_cell
    }
}
