//! Observes the search of a game, by playing a few openings while its calls are recorded.

use super::playthrough::{Playthrough, TurnResult, find_position};
use super::protocol::{Game, Screen, Step};
use super::startup::start_state::StartState;
use crate::oracle::Grid;
use crate::protocol::{CallTree, Trace};
use crate::search_observation::{Search, SearchObserver};
use noughts_engine::Side;
use std::time::Duration;

/// The timeout of each recorded step. A search that exceeds it is reported as not observed.
const STEP_TIMEOUT: Duration = Duration::from_secs(30);
/// The number of games, each with another first move by the human.
const MAX_GAME_COUNT: usize = 4;
/// A position with fewer empty cells has too small a tree to classify.
const MIN_EMPTY_COUNT: usize = 4;

/// The start state from which a game's search can be observed.
pub struct ObservationPlan(StartState);

/// Collects the call tree of each run of `game`.
struct RecordedGame<'a> {
    game: &'a mut dyn Game,
    trees: Vec<CallTree>,
}

impl Game for RecordedGame<'_> {
    fn run(&mut self, steps: &[Step], timeout: Duration) -> Screen {
        let mut screen = self.game.run(steps, timeout);
        let trace = screen.trace.take().and_then(|trace| serde_json::from_value(trace).ok());
        self.trees.extend(trace.and_then(|trace: Trace| trace.call_tree));
        screen
    }
}

impl ObservationPlan {
    /// Prefers one of the judged `start_states` in which the human moves first. Its search is a
    /// ninth of the size, and is separate from the program's startup.
    pub(super) fn new(start_states: &[&StartState]) -> Option<Self> {
        let start_state = start_states.iter().min_by_key(|state| state.grid.count_marks())?;
        Some(Self((*start_state).clone()))
    }

    /// Whether the first step chooses the game's command-line arguments.
    pub fn selects_arguments(&self) -> bool {
        self.0.selects_arguments()
    }

    /// Plays `game`, which must trace `ALL_FUNCTIONS`, and describes its search. Returns `None` if
    /// it cannot be observed.
    pub fn observe_search(&self, game: &mut dyn Game) -> Option<Search> {
        let mut game = RecordedGame { game, trees: Vec::new() };
        let mut observer = SearchObserver::default();
        let Self(start_state) = self;
        if start_state.grid.count_marks() > 0 {
            let steps = &start_state.path.steps;
            for step_count in 1..=steps.len() {
                game.run(&steps[..step_count], STEP_TIMEOUT).is_waiting().then_some(())?;
            }
            observer.add_turn(Grid([None; 9]), Side::X, &game.trees);
        }
        for game_index in 0..MAX_GAME_COUNT {
            if observer.is_finished() {
                break;
            }
            let playthrough = Playthrough::launch(&mut game, start_state, STEP_TIMEOUT).ok()?;
            observe_game(&mut game, playthrough, game_index, &mut observer)?;
        }
        observer.describe_search()
    }
}

/// Plays until the computer's first search, since later ones may use its cached results. Returns
/// `None` if a turn timed out or the adapter records no calls.
fn observe_game(
    game: &mut RecordedGame,
    mut playthrough: Playthrough,
    game_index: usize,
    observer: &mut SearchObserver,
) -> Option<()> {
    let human_side = playthrough.start_state.interface.human_side;
    while !playthrough.grid.is_terminal() && playthrough.grid.count_empty_cells() > MIN_EMPTY_COUNT
    {
        let cell = choose_quiet_move(playthrough.grid, game_index)?;
        let root = playthrough.grid.with_mark(cell, human_side);
        if root.is_terminal() {
            break;
        }
        game.trees.clear();
        let turn_result = playthrough.play_turn(game, cell, 0, STEP_TIMEOUT);
        if game.trees.is_empty() {
            return None;
        }
        let has_moved = matches!(turn_result, TurnResult::Moved { .. } | TurnResult::GameOver);
        let trees = if has_moved { &game.trees[..] } else { &[] };
        if !observer.add_turn(root, human_side.other(), trees)
            || turn_result == TurnResult::GameOver
        {
            break;
        }
    }
    Some(())
}

/// Chooses a move in `grid` after which neither side can win at once, if there is one, because a
/// program may win or block without a search. `game_index` selects among equal moves.
fn choose_quiet_move(grid: Grid, game_index: usize) -> Option<usize> {
    let turn = find_position(&grid)?.turn;
    let rank_move = |cell: usize| {
        let child = grid.with_mark(cell, turn);
        let can_win = |side| {
            child.iter_empty_cells().any(|cell| child.with_mark(cell, side).find_winner().is_some())
        };
        (can_win(turn.other()), can_win(turn))
    };
    let best_rank = grid.iter_empty_cells().map(rank_move).min()?;
    grid.iter_empty_cells().filter(|&cell| rank_move(cell) == best_rank).cycle().nth(game_index)
}
