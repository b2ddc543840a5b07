//! Reproduces a fault in a new process. Only a reproduced fault counts.

use super::explore::Timeouts;
use super::playthrough::{Playthrough, TurnError, TurnResult};
use super::protocol::{Game, ImplicitAction, Screen, Step};
use super::results::{Fault, TurnFaultKind};
use super::startup::start_state::{StartState, UserAction};
use std::collections::HashMap;
use std::time::Duration;

/// The maximum number of attempts to reproduce a fault in a game with unseeded randomness.
const MAX_RUN_COUNT: usize = 200;
/// The maximum number of characters that a witness quotes from a dialog or a label.
const MAX_LABEL_LENGTH: usize = 40;

#[derive(Clone, Debug)]
pub struct ConfirmedFault<'a> {
    pub fault: Fault<'a>,
    /// The complete game, if the human went on to win it.
    pub lost_game: Option<Playthrough<'a>>,
    /// Whether the fault depends on randomness.
    pub is_random: bool,
    pub(super) implicit_actions: ImplicitActions,
}

/// What the adapter did for the person in the last step of each run.
pub(super) type ImplicitActions = HashMap<Vec<Step>, Vec<ImplicitAction>>;

impl ConfirmedFault<'_> {
    /// Lists all that a person must do to play `playthrough`, which is that of `fault` or
    /// `lost_game`. Unlike [`Playthrough::list_actions`], it includes fields and dialogs.
    pub fn list_actions(&self, playthrough: &Playthrough) -> Vec<UserAction> {
        // The first step starts the program, and has no input.
        let inputs = [None].into_iter().chain(playthrough.list_actions().into_iter().map(Some));
        let mut actions = Vec::new();
        for (step_count, input) in (1..).zip(inputs) {
            let steps = playthrough.steps.get(..step_count);
            let implicit_actions = steps.and_then(|steps| self.implicit_actions.get(steps));
            let select_actions = |precedes_input: bool| {
                (implicit_actions.into_iter().flatten())
                    .filter(move |action| action.precedes_input == precedes_input)
                    .map(to_user_action)
            };
            actions.extend(select_actions(true).chain(input));
            // The dialog that announces the result is no step towards it.
            let is_over = step_count == playthrough.steps.len() && playthrough.grid.is_terminal();
            actions.extend(select_actions(false).filter(|_| !is_over));
        }
        actions
    }
}

fn to_user_action(action: &ImplicitAction) -> UserAction {
    let words: Vec<&str> = action.label.split_whitespace().collect();
    let mut label = words.join(" ");
    if let Some((end, _)) = label.char_indices().nth(MAX_LABEL_LENGTH) {
        label.replace_range(end.., "…");
    }
    match action.text.clone() {
        Some(text) => UserAction::Fill { label, text },
        None => UserAction::CloseDialog(label),
    }
}

/// Records the implicit actions of every step that `game` runs.
struct ActionRecorder<'a> {
    game: &'a mut dyn Game,
    pub(super) implicit_actions: ImplicitActions,
}

impl Game for ActionRecorder<'_> {
    fn run(&mut self, steps: &[Step], timeout: Duration) -> Screen {
        // A screen describes only the last step, so each new prefix needs a run of its own.
        if let [prefix @ .., _] = steps
            && !prefix.is_empty()
            && !self.implicit_actions.contains_key(prefix)
        {
            let screen = self.run(prefix, timeout);
            if !screen.is_waiting() {
                return screen;
            }
        }
        let screen = self.game.run(steps, timeout);
        self.implicit_actions.insert(steps.to_vec(), screen.implicit_actions.clone());
        screen
    }
}

/// Replays the human moves of `original` from `start_state` while they are legal. Returns the first
/// fault, and whether randomness was involved.
pub fn replay_until_fault<'a>(
    game: &mut dyn Game,
    start_state: &'a StartState,
    original: &Playthrough,
    timeouts: Timeouts,
) -> Result<(Fault<'a>, bool), TurnResult> {
    let mut playthrough = Playthrough::launch(game, start_state, timeouts.startup)?;
    let mut is_random = start_state.path.is_random;
    for &(cell, seed) in &original.human_moves {
        if playthrough.grid.is_terminal() || playthrough.grid.0[cell].is_some() {
            break;
        }
        let turn_result =
            playthrough.play_turn(game, cell, seed, timeouts.get_turn_timeout(&playthrough));
        is_random |= playthrough.is_random;
        match Fault::from_turn(&playthrough, &turn_result) {
            Some(fault) => return Ok((fault, is_random)),
            None if matches!(turn_result, TurnResult::Moved { .. }) => {}
            None => return Err(turn_result),
        }
    }
    Err(TurnResult::GameOver)
}

/// Reproduces `original_fault` in `new_game`, then plays to the end, which would expose a misparsed
/// board.
pub fn reproduce_fault<'a>(
    new_game: &mut dyn Game,
    original_fault: &Fault<'a>,
    is_random: bool,
    timeouts: Timeouts,
) -> Option<ConfirmedFault<'a>> {
    let new_game = &mut ActionRecorder { game: new_game, implicit_actions: HashMap::new() };
    for attempt in 0..if is_random { MAX_RUN_COUNT } else { 3 } {
        let (fault, used_randomness) = match replay_until_fault(
            new_game,
            original_fault.playthrough.start_state,
            &original_fault.playthrough,
            timeouts,
        ) {
            Ok(replay) => replay,
            Err(TurnResult::Stopped) => return None,
            Err(_) => continue,
        };
        let is_random = used_randomness || attempt > 0 || fault.grid != original_fault.grid;
        if let TurnFaultKind::Error(error) = &fault.kind {
            let is_same = match (error, &original_fault.kind) {
                (TurnError::Failed(actual), TurnFaultKind::Error(TurnError::Failed(expected))) => {
                    actual.kind == expected.kind
                }
                _ => fault.kind == original_fault.kind,
            };
            return is_same.then_some(ConfirmedFault {
                fault,
                lost_game: None,
                is_random,
                implicit_actions: std::mem::take(&mut new_game.implicit_actions),
            });
        }
        let mut playthrough = fault.playthrough.clone();
        while !playthrough.grid.is_terminal() {
            match playthrough.play_turn(new_game, playthrough.find_best_move(), 0, timeouts.turn) {
                TurnResult::Moved { .. } => {}
                TurnResult::GameOver | TurnResult::Error(_) | TurnResult::Inconclusive { .. }
                    if !playthrough.is_contradicted =>
                {
                    break;
                }
                _ => return None,
            }
        }
        let is_lost =
            playthrough.grid.find_winner() == Some(playthrough.start_state.interface.human_side);
        return Some(ConfirmedFault {
            fault,
            lost_game: is_lost.then_some(playthrough),
            is_random,
            implicit_actions: std::mem::take(&mut new_game.implicit_actions),
        });
    }
    None
}
