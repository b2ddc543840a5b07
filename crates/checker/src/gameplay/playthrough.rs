//! A game in progress: sends the human's moves, and parses the computer's replies.

use super::board::interface::{GameInterface, send_move};
use super::protocol::{Game, Screen, State, Step};
use super::startup::start_state::{StartState, UserAction};
use crate::oracle::{Grid, ORACLE, TestPosition};
use crate::protocol::{Failure, FailureKind};
use noughts_engine::Side;
use std::time::Duration;

/// The computer's response to a human move.
#[derive(Clone, Debug, PartialEq)]
pub enum TurnResult {
    Moved {
        cell: usize,
    },
    /// The game is over, or the computer had no choice that affects the outcome.
    GameOver,
    Error(TurnError),
    /// The output could not be interpreted with certainty.
    Inconclusive {
        failure: Option<Failure>,
    },
    Stopped,
}

#[derive(Clone, Debug, PartialEq)]
pub enum TurnError {
    /// The computer placed its mark on this cell of the human's.
    Overwrote(usize),
    /// The computer let the human move twice in a row.
    SkippedTurn,
    Failed(Failure),
}

#[derive(Clone, Debug)]
pub struct Playthrough<'a> {
    pub start_state: &'a StartState,
    pub steps: Vec<Step>,
    pub grid: Grid,
    /// The human's cells, each with the random seed for the reply.
    pub human_moves: Vec<(usize, u32)>,
    /// The cells of both players, in order.
    pub move_history: Vec<usize>,
    /// Whether the last reply used the random number generator.
    pub is_random: bool,
    /// Whether the computer's previous move is missing from every board in the last reply.
    pub is_contradicted: bool,
    /// `Some` once the program has exited, with its failure if it had one.
    exit_status: Option<Option<Failure>>,
    /// An exception in the program's own code during the last turn, after which its window stayed
    /// open.
    nonfatal_error: Option<Failure>,
}

pub fn find_position(grid: &Grid) -> Option<&'static TestPosition> {
    ORACLE.find_index(grid).map(|position_index| &ORACLE.positions[position_index])
}

impl<'a> Playthrough<'a> {
    pub fn new(start_state: &'a StartState) -> Self {
        Self::from_grid(start_state, start_state.grid)
    }

    fn from_grid(start_state: &'a StartState, grid: Grid) -> Self {
        let move_history = (0..9).filter(|&cell| grid.0[cell].is_some()).collect();
        Self {
            start_state,
            steps: start_state.path.steps.clone(),
            grid,
            human_moves: Vec::new(),
            move_history,
            is_random: false,
            is_contradicted: false,
            exit_status: None,
            nonfatal_error: None,
        }
    }

    /// Runs `game` up to `start_state`. The initial board is parsed again, because the game may use
    /// randomness that the seeds do not control.
    pub fn launch(
        game: &mut dyn Game,
        start_state: &'a StartState,
        timeout: Duration,
    ) -> Result<Self, TurnResult> {
        let screen = game.run(&start_state.path.steps, timeout);
        match screen.state {
            State::Stopped => Err(TurnResult::Stopped),
            _ if !screen.is_waiting() => Err(TurnResult::Inconclusive { failure: screen.failure }),
            _ => Ok(Self::from_grid(
                start_state,
                start_state.interface.parse_initial_grid(&screen).unwrap_or(start_state.grid),
            )),
        }
    }

    /// The human's optimal move, preferring the fastest win.
    pub fn find_best_move(&self) -> usize {
        let get_rank = |&cell: &usize| {
            let get_rank =
                find_position(&self.grid).and_then(|position| position.move_values[cell]);
            get_rank.map(|get_rank| (get_rank.score, -get_rank.score * get_rank.plies as i32))
        };
        self.grid.iter_empty_cells().max_by_key(get_rank).unwrap_or_default()
    }

    /// The program's crash after the end of this game, if there was one.
    pub fn get_final_crash(&self) -> Option<&Failure> {
        let failure = self
            .exit_status
            .as_ref()
            .map_or(&self.nonfatal_error, |exit_status| exit_status)
            .as_ref()?;
        (self.grid.is_terminal() && failure.kind == FailureKind::Crash).then_some(failure)
    }

    /// The exception that a window threw in the last turn, if the game is not over.
    pub fn get_nonfatal_error(&self) -> Option<&Failure> {
        self.nonfatal_error.as_ref().filter(|_| !self.grid.is_terminal())
    }

    /// Lists the user actions from program startup to this position.
    pub fn list_actions(&self) -> Vec<UserAction> {
        let GameInterface { key_map, follow_ups, follow_up_label, .. } =
            &self.start_state.interface;
        let mut actions = self.start_state.path.actions.clone();
        for &(cell, _) in &self.human_moves {
            match key_map.extractor {
                Some(_) => {
                    actions.push(UserAction::Click { cell });
                    actions.extend(follow_up_label.clone().map(UserAction::Choose));
                }
                None => actions.extend(
                    key_map.inputs[cell].iter().chain(follow_ups).cloned().map(UserAction::Type),
                ),
            }
        }
        actions
    }

    /// Plays the human's move to `cell`, and parses the reply, which is generated with `seed`
    /// within `timeout`. Applies the computer's move to `grid` only if it is legal.
    pub fn play_turn(
        &mut self,
        game: &mut dyn Game,
        cell: usize,
        seed: u32,
        timeout: Duration,
    ) -> TurnResult {
        let interface = &self.start_state.interface;
        let computer_side = interface.human_side.other();
        self.grid = self.grid.with_mark(cell, interface.human_side);
        self.human_moves.push((cell, seed));
        self.move_history.push(cell);
        if let Some(failure) = self.exit_status.clone() {
            let is_over = self.grid.is_terminal() || is_dead_draw(self.grid, computer_side);
            return if is_over {
                TurnResult::GameOver
            } else {
                TurnResult::Inconclusive { failure }
            };
        }
        let inputs = [&interface.key_map.inputs[cell][..], &interface.follow_ups];
        let screen = send_move(game, &mut self.steps, inputs, seed, timeout);
        self.is_random = screen.used_randomness;
        self.exit_status = (!screen.is_waiting()).then(|| screen.failure.clone());
        let is_in_program_code =
            |failure: &Failure| screen.state == State::Clicking && failure.line.is_some();
        let previous_error = std::mem::replace(
            &mut self.nonfatal_error,
            screen.failure.clone().filter(is_in_program_code),
        );
        if screen.state == State::Stopped {
            return TurnResult::Stopped;
        }
        let grids = interface.parse_grids(&screen);
        if let [.., previous_cell, _] = self.move_history[..] {
            let mut updated_grids = grids
                .iter()
                .filter(|grid| {
                    grid.0[cell] == Some(interface.human_side)
                        && grid.count_empty_cells() <= self.grid.count_empty_cells()
                })
                .peekable();
            self.is_contradicted = updated_grids.peek().is_some()
                && updated_grids.all(|grid| grid.0[previous_cell].is_none());
        }
        if self.grid.is_terminal() {
            return TurnResult::GameOver;
        }
        let matches_move = |displayed_grid: &Grid, cell: usize| {
            self.grid.with_mark(cell, computer_side) == *displayed_grid
        };
        let find_last_move = |candidate_cells: &[usize]| {
            grids.iter().rev().find_map(|displayed_grid| {
                candidate_cells.iter().copied().find(|&cell| matches_move(displayed_grid, cell))
            })
        };
        if let Some(cell) = find_last_move(&self.grid.iter_empty_cells().collect::<Vec<_>>()) {
            self.grid = self.grid.with_mark(cell, computer_side);
            self.move_history.push(cell);
            return TurnResult::Moved { cell };
        }
        let human_cells: Vec<usize> =
            (0..9).filter(|&cell| self.grid.0[cell] == Some(interface.human_side)).collect();
        match find_last_move(&human_cells) {
            Some(cell) => TurnResult::Error(TurnError::Overwrote(cell)),
            None if self.is_move_ignored(&screen, grids.last()) => {
                match previous_error.or(self.nonfatal_error.clone()) {
                    Some(failure) => TurnResult::Error(TurnError::Failed(failure)),
                    None => TurnResult::Inconclusive { failure: screen.failure },
                }
            }
            None => {
                self.classify_missing_reply(game, &screen, grids.last(), previous_error, timeout)
            }
        }
    }

    /// Whether a window still shows the board before the human's move, although the outcome is not
    /// forced.
    fn is_move_ignored(&self, screen: &Screen, displayed_grid: Option<&Grid>) -> bool {
        let mut previous_grid = self.grid;
        if let Some(&cell) = self.move_history.last() {
            previous_grid.0[cell] = None;
        }
        screen.state == State::Clicking
            && displayed_grid == Some(&previous_grid)
            && !self.is_outcome_forced()
    }

    /// Whether no move by the computer can change the outcome.
    fn is_outcome_forced(&self) -> bool {
        self.grid.count_empty_cells() == 1
            || is_dead_draw(self.grid, self.start_state.interface.human_side.other())
    }

    /// Classifies a turn with no visible computer move. Only a further human move distinguishes an
    /// undisplayed win from a skipped turn. `previous_error` is the previous turn's exception.
    fn classify_missing_reply(
        &self,
        game: &mut dyn Game,
        screen: &Screen,
        displayed_grid: Option<&Grid>,
        previous_error: Option<Failure>,
        timeout: Duration,
    ) -> TurnResult {
        let interface = &self.start_state.interface;
        let computer_side = interface.human_side.other();
        let mut empty_cells = self.grid.iter_empty_cells();
        let can_win = empty_cells
            .clone()
            .any(|cell| self.grid.with_mark(cell, computer_side).find_winner().is_some());
        if self.is_outcome_forced() {
            return TurnResult::GameOver;
        }
        let is_unanswered = displayed_grid == Some(&self.grid);
        let is_window_unanswered = is_unanswered && screen.state == State::Clicking;
        if let Some(failure) = &screen.failure {
            // A crash may come from the code that announces a win, or from the adapter's emulation
            // of the window. A timeout on the first reply may only indicate a slow search.
            let is_slow = failure.kind == FailureKind::Timeout && self.human_moves.len() == 1;
            let is_in_program_code = failure.kind != FailureKind::Module
                && !is_slow
                && (!can_win || is_window_unanswered)
                && (screen.state == State::Failed || failure.line.is_some());
            return if is_in_program_code {
                TurnResult::Error(TurnError::Failed(failure.clone()))
            } else {
                TurnResult::Inconclusive { failure: Some(failure.clone()) }
            };
        }
        let next_cell = empty_cells.next().unwrap_or_default();
        let mut later_grids = Vec::new();
        if screen.is_waiting() {
            let inputs = [&interface.key_map.inputs[next_cell][..], &interface.follow_ups];
            let screen = send_move(game, &mut self.steps.clone(), inputs, 0, timeout);
            if screen.state == State::Stopped {
                return TurnResult::Stopped;
            }
            later_grids = interface.parse_grids(&screen);
        }
        let grid_after_two_moves = self.grid.with_mark(next_cell, interface.human_side);
        let continues_game = later_grids.iter().any(|grid| {
            (0..9).all(|cell| {
                grid_after_two_moves.0[cell].is_none_or(|side| grid.0[cell] == Some(side))
            })
        });
        // The computer may have made both moves, and displayed the first one late.
        let has_hidden_move = later_grids
            .iter()
            .any(|grid| grid.count_empty_cells() + 2 <= grid_after_two_moves.count_empty_cells());
        if continues_game && is_unanswered && screen.is_waiting() && !has_hidden_move {
            TurnResult::Error(TurnError::SkippedTurn)
        } else if let Some(failure) =
            previous_error.filter(|_| is_window_unanswered && !continues_game)
        {
            TurnResult::Error(TurnError::Failed(failure))
        } else if can_win && !continues_game && !is_window_unanswered {
            TurnResult::GameOver
        } else {
            TurnResult::Inconclusive { failure: None }
        }
    }
}

/// Whether every continuation of `grid` is a draw. Some games end there.
fn is_dead_draw(grid: Grid, mover: Side) -> bool {
    grid.find_winner().is_none()
        && grid
            .iter_empty_cells()
            .all(|cell| is_dead_draw(grid.with_mark(cell, mover), mover.other()))
}
