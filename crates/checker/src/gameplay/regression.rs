//! The games that a flawed program failed, as tests of a candidate fix.

use super::explore::{StopCondition, Timeouts, explore_games};
use super::playthrough::{Playthrough, TurnError, TurnResult, find_position};
use super::protocol::{Game, Screen, Step};
use super::results::Fault;
use super::startup::start_state::StartState;
use crate::source::Hunk;
use noughts_engine::sorting::sort_by_key;
use serde_json::json;
use std::time::Duration;

/// The number of failed games that a candidate replays, and of other games.
const FAILING_GAME_COUNT: usize = 8;
const RANDOM_GAME_COUNT: usize = 6;
/// The number of games from which single turns are taken as tests.
const TURN_GAME_COUNT: usize = 14;
/// With more empty cells than this, a search is too slow to run for every candidate.
const MAX_FAST_EMPTY_COUNT: usize = 6;
/// The timeout of a hot-patched turn in Python, by the number of empty cells.
const TIMEOUT_SECONDS_BY_EMPTY_COUNT: [f64; 9] = [0.1, 0.1, 0.1, 0.1, 0.15, 0.25, 0.6, 2.0, 6.0];
/// The failure with which an adapter refuses a hot patch.
const NEEDS_RELOAD: &str = "NeedsReloadError";

#[derive(Clone, Debug, Default)]
pub struct GameTests {
    pub(crate) start_states: Vec<StartState>,
    /// The games in which the program made a mistake or an error.
    failing_games: Vec<GameTest>,
    /// The failed runs of a game whose start states are unknown. Each has the appearance key of its
    /// screen, unless it crashed.
    failed_runs: Vec<(Vec<Step>, Option<String>)>,
}

#[derive(Clone, Debug, PartialEq)]
struct GameTest {
    /// An index into `GameTests::start_states`.
    pub start_index: usize,
    /// The human's cells, each with the random seed for the reply.
    pub human_moves: Vec<(usize, u32)>,
}

/// A candidate's result on a few tests.
#[derive(Clone, Copy, Debug, Default)]
pub struct Score {
    pub pass_count: usize,
    pub has_failed: bool,
}

impl Score {
    /// The score of a candidate that could not be run.
    pub const INVALID: Self = Self { pass_count: 0, has_failed: true };

    pub(crate) fn add_result(&mut self, has_passed: bool) {
        self.pass_count += usize::from(has_passed);
        self.has_failed |= !has_passed;
    }
}

/// One turn of a game that the unpatched program has played up to then.
pub struct TurnTest<'a> {
    playthrough: Playthrough<'a>,
    /// The human's move, and the seed for the reply.
    human_move: (usize, u32),
}

/// A game in which the input of the step at `step_index` starts with `selector`, which tells the
/// adapter which candidate to run.
pub struct PatchedGame<G> {
    pub game: G,
    pub step_index: usize,
    pub selector: String,
}

impl<G: AsMut<dyn Game> + Send> Game for PatchedGame<G> {
    fn run(&mut self, steps: &[Step], timeout: Duration) -> Screen {
        let mut steps = steps.to_vec();
        if let Some(step) = steps.get_mut(self.step_index) {
            step.input.insert_str(0, &self.selector);
        }
        self.game.as_mut().run(&steps, timeout)
    }
}

/// The selector of `hunks` for the Python and JavaScript adapters. A `timeout_seconds` of 0 leaves
/// the timeout of each step to the runner.
pub fn encode_patch(hunks: &[Hunk], timeout_seconds: f64) -> String {
    format!("\u{1}{}\u{1}", json!({ "hunks": hunks, "timeout_seconds": timeout_seconds }))
}

fn is_correct(playthrough: &Playthrough, turn_result: &TurnResult) -> bool {
    matches!(turn_result, TurnResult::Moved { .. } | TurnResult::GameOver)
        && Fault::from_turn(playthrough, turn_result).is_none()
}

impl GameTests {
    /// Collects `faults`, the first of which is the most certain, and the judged `start_states`.
    pub(super) fn new<'a>(
        start_states: &[&'a StartState],
        faults: impl Iterator<Item = &'a Fault<'a>>,
    ) -> Self {
        let mut tests = Self::default();
        for fault in faults {
            let test = tests.build_test(fault);
            if !tests.failing_games.contains(&test) {
                tests.failing_games.push(test);
            }
        }
        for start_state in start_states {
            tests.add_start_state(start_state);
        }
        tests
    }

    pub(super) fn from_runs(failed_runs: Vec<(Vec<Step>, Option<String>)>) -> Self {
        Self { failed_runs, ..Self::default() }
    }

    /// Whether it is known how to play the game. Otherwise a candidate need only change
    /// the outcome of a failed run.
    pub fn is_playable(&self) -> bool {
        !self.start_states.is_empty()
    }

    /// Whether the games start with a choice of command-line arguments.
    pub fn selects_arguments(&self) -> bool {
        self.start_states.first().is_some_and(StartState::selects_arguments)
    }

    /// Whether these tests have every side assignment that `other` has. A fix must not remove one.
    pub fn offers_sides_of(&self, other: &Self) -> bool {
        let has_assignment = |state: &StartState| {
            self.start_states
                .iter()
                .any(|own| own.get_side_assignment() == state.get_side_assignment())
        };
        other.start_states.iter().all(has_assignment)
    }

    /// Adds the start states of `other`, and puts its failed games first.
    pub fn merge(&mut self, other: Self) {
        let indices: Vec<usize> =
            other.start_states.iter().map(|state| self.add_start_state(state)).collect();
        let failing_games = other
            .failing_games
            .into_iter()
            .map(|test| GameTest { start_index: indices[test.start_index], ..test });
        self.failing_games.splice(..0, failing_games);
    }

    fn add_start_state(&mut self, start_state: &StartState) -> usize {
        let index =
            self.start_states.iter().position(|other| other.path.steps == start_state.path.steps);
        index.unwrap_or_else(|| {
            self.start_states.push(start_state.clone());
            self.start_states.len() - 1
        })
    }

    fn build_test(&mut self, fault: &Fault) -> GameTest {
        GameTest {
            start_index: self.add_start_state(fault.playthrough.start_state),
            human_moves: fault.playthrough.human_moves.clone(),
        }
    }

    /// Lists up to `failing_count` failed games, and then games with no planned moves.
    fn select_games(&self, failing_count: usize) -> Vec<GameTest> {
        let failing_games = self
            .failing_games
            .iter()
            .step_by(self.failing_games.len() / failing_count + 1)
            .cloned();
        let random_games = (0..RANDOM_GAME_COUNT).filter(|_| self.is_playable()).map(|index| {
            GameTest { start_index: index % self.start_states.len(), human_moves: Vec::new() }
        });
        failing_games.chain(random_games).collect()
    }

    /// Plays `test` up to its first fault, and returns whether there was none. Where the planned
    /// move is not possible, `seed` selects another. `on_turn` gets each turn with its correctness.
    fn play_game<'a>(
        &'a self,
        game: &mut dyn Game,
        test: &GameTest,
        seed: usize,
        timeout: Duration,
        on_turn: &mut dyn FnMut(TurnTest<'a>, bool),
    ) -> bool {
        let Ok(mut playthrough) =
            Playthrough::launch(game, &self.start_states[test.start_index], timeout)
        else {
            return false;
        };
        let mut random = fastrand::Rng::with_seed(seed as u64);
        while !playthrough.grid.is_terminal() && playthrough.grid.count_empty_cells() > 1 {
            let planned_move = test
                .human_moves
                .get(playthrough.human_moves.len())
                .filter(|(cell, _)| playthrough.grid.0[*cell].is_none());
            let cells: Vec<usize> = playthrough.grid.iter_empty_cells().collect();
            let (cell, seed) =
                planned_move.copied().unwrap_or((cells[random.usize(..cells.len())], 0));
            let turn = TurnTest { playthrough: playthrough.clone(), human_move: (cell, seed) };
            let turn_result = playthrough.play_turn(game, cell, seed, timeout);
            let is_correct = is_correct(&playthrough, &turn_result);
            on_turn(turn, is_correct);
            if !is_correct || turn_result == TurnResult::GameOver {
                return is_correct;
            }
        }
        true
    }

    /// Plays a few games against `game`, with `timeout` for each turn. Unless `is_exhaustive`, stops
    /// at the first that it fails. The score counts correct games.
    pub fn score_game(&self, game: &mut dyn Game, is_exhaustive: bool, timeout: Duration) -> Score {
        let mut score = Score::default();
        if !self.is_playable() {
            let is_changed = |(steps, appearance_key): &(Vec<Step>, Option<String>)| {
                let screen = game.run(steps, timeout);
                screen.is_waiting()
                    && screen.failure.is_none()
                    && Some(screen.build_appearance_key()) != *appearance_key
            };
            score.add_result(self.failed_runs.iter().any(is_changed));
        }
        let mut tests = self.select_games(FAILING_GAME_COUNT);
        if is_exhaustive {
            // The failed games may all need a second edit, so they must not decide who is dropped.
            tests.reverse();
        }
        for (seed, test) in tests.iter().enumerate() {
            score.add_result(self.play_game(game, test, seed, timeout, &mut |_, _| ()));
            // Even an exhaustive run drops a candidate that fails everything, since it may hang.
            if score.has_failed && (!is_exhaustive || seed >= 3 && score.pass_count == 0) {
                break;
            }
        }
        score
    }

    /// Plays the unpatched `game`, and lists the turns to test: the fast ones that it
    /// fails, then fast ones that it passes, then slow ones that it fails.
    pub fn list_turns(&self, game: &mut dyn Game, timeout: Duration) -> Vec<TurnTest<'_>> {
        let mut turns: Vec<((usize, usize), TurnTest)> = Vec::new();
        for (seed, test) in self.select_games(TURN_GAME_COUNT).iter().enumerate() {
            self.play_game(game, test, seed, timeout, &mut |turn, is_correct| {
                let Playthrough { grid, start_state, .. } = &turn.playthrough;
                let Some(position) = find_position(
                    &grid.with_mark(turn.human_move.0, start_state.interface.human_side),
                ) else {
                    return;
                };
                let chance = (0..9).filter(|&cell| position.is_optimal(cell)).count() * 60
                    / position.empty_count;
                let rank = match (is_correct, position.empty_count <= MAX_FAST_EMPTY_COUNT) {
                    (false, true) => (
                        0,
                        chance + if position.empty_count == MAX_FAST_EMPTY_COUNT { 20 } else { 0 },
                    ),
                    (true, true) if chance <= 30 => (1, chance),
                    (false, false) => (2, position.empty_count),
                    _ => return,
                };
                let is_new = turns.iter().all(|(_, other)| {
                    (other.playthrough.grid, other.human_move) != (*grid, turn.human_move)
                });
                turns.extend(is_new.then_some((rank, turn)));
            });
        }
        sort_by_key(&mut turns, |turn| turn.0);
        let mut counts = [0; 3];
        turns.retain(|((class, _), _)| {
            counts[*class] += 1;
            counts[*class] <= [6, 6, 1][*class]
        });
        turns.into_iter().map(|turn| turn.1).collect()
    }

    /// Plays every game against the instances in `games`, and returns whether all are correct.
    /// Otherwise the failed game becomes the first test.
    pub fn play_all_games(&mut self, games: &mut [Box<dyn Game>], timeout: Duration) -> bool {
        let start_states = self.start_states.clone();
        let timeouts = Timeouts { startup: timeout, turn: timeout };
        let results = explore_games(
            games,
            &Vec::from_iter(&start_states),
            StopCondition::FirstFault,
            timeouts,
            &mut |_| (),
        );
        if let Some(fault) = results.faults.first() {
            let test = self.build_test(fault);
            self.failing_games.insert(0, test);
        }
        results.faults.is_empty() && results.first_inconclusive.is_none() && !results.is_stopped
    }
}

impl TurnTest<'_> {
    /// Plays this turn of the unpatched Python `game` with `hunks` as a hot patch, and adds the
    /// result to `score`. Returns `false`, with no result, if the patch needs a reload.
    pub fn run_hot_patch(
        &self,
        game: &mut Box<dyn Game>,
        hunks: &[Hunk],
        timeout: Duration,
        score: &mut Score,
    ) -> bool {
        let (mut playthrough, (cell, seed)) = (self.playthrough.clone(), self.human_move);
        let selector = encode_patch(
            hunks,
            TIMEOUT_SECONDS_BY_EMPTY_COUNT[playthrough.grid.count_empty_cells() - 1],
        );
        let mut game = PatchedGame { game, step_index: playthrough.steps.len(), selector };
        let turn_result = playthrough.play_turn(&mut game, cell, seed, timeout);
        if let TurnResult::Error(TurnError::Failed(failure))
        | TurnResult::Inconclusive { failure: Some(failure) } = &turn_result
            && failure.message.starts_with(NEEDS_RELOAD)
        {
            return false;
        }
        score.add_result(is_correct(&playthrough, &turn_result));
        true
    }
}
