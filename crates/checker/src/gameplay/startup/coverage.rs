//! Finds the start states that a program offers but the crawler could not play.
//!
//! Many options harmlessly lead to no start state: help, quit, two players, a larger board. An
//! option is reported if it crashes, or if it reaches a board that cannot be played.

use super::board_sizes::shows_larger_board;
use super::crawler::{MenuCrawler, is_invalid_input_error};
use super::results::{PromptDetection, UnplayedStart};
use super::start_state::{InputPath, StartState, UserAction};
use crate::gameplay::board::features::parse_letter;
use crate::gameplay::board::interface::send_move;
use crate::gameplay::board::terminal;
use crate::gameplay::protocol::{Game, Screen, State, Step};
use crate::oracle::Grid;
use crate::protocol::Failure;

/// Substrings of the errors that a toolkit raises after a "Quit" button has closed its window.
const CLOSED_WINDOW_ERRORS: [&str; 3] = ["not initialized", "Surface quit", "destroyed"];

/// The results of two consecutive moves through the interface of a known start state.
struct MoveProbe {
    /// The screen before the moves, with the reply to the first appended.
    screen: Screen,
    /// The number of marks before the moves, if the board is shown.
    initial_mark_count: Option<usize>,
    /// Whether both moves placed the same mark. `None` unless they added exactly their own two
    /// marks.
    repeats_mark: Option<bool>,
}

impl MenuCrawler<'_> {
    pub(super) fn find_unplayed_start(&mut self) -> Option<UnplayedStart> {
        let start_states = self.game.crawl_results.start_states.clone();
        start_states.first()?;
        let has_start_below = |steps: &[Step]| {
            start_states.iter().any(|start_state| start_state.path.steps.starts_with(steps))
        };
        for branch in std::mem::take(&mut self.offered_paths) {
            let parent_steps = &branch.steps[..branch.steps.len() - 1];
            let is_move = start_states
                .iter()
                .any(|start_state| parent_steps.starts_with(&start_state.path.steps));
            let sibling = start_states
                .iter()
                .find(|start_state| start_state.path.steps.starts_with(parent_steps));
            if let Some(sibling) = sibling.filter(|_| !is_move && !has_start_below(&branch.steps))
                && let Some(unplayed) = self.inspect_answer(&branch, sibling)
            {
                return Some(unplayed);
            }
        }
        let mut rejected_paths = self.rejected_paths.clone();
        rejected_paths.retain(|(path, _)| !has_start_below(&path.steps));
        rejected_paths
            .iter()
            .find_map(|(path, detection)| self.inspect_clicks(path, *detection, &start_states))
    }

    /// Inspects the paths that extend `branch`, which ends in a typed answer to a prompt that
    /// `sibling` also answers.
    fn inspect_answer(
        &mut self,
        branch: &InputPath,
        sibling: &StartState,
    ) -> Option<UnplayedStart> {
        let answer = &branch.steps.last()?.input;
        let accepted_answer = &sibling.path.steps.get(branch.steps.len() - 1)?.input;
        let build_result = |path: &InputPath, failure: Option<Failure>| {
            let may_be_stronger = failure.is_none() && parse_letter(answer).is_none();
            Some(UnplayedStart { path: path.clone(), failure, may_be_stronger })
        };
        // If the answer has the same format as an accepted one, the prompt was not misparsed.
        let get_format = |text: &str| (text.parse::<u32>().is_ok(), text.chars().count().min(2));
        if let Some(failure) = self.game.run(&branch.steps, self.timeout).failure
            && (get_format(answer) == get_format(accepted_answer)
                || !is_invalid_input_error(&failure, &branch.steps))
        {
            return build_result(branch, Some(failure));
        }
        let mut rejected_paths = self.rejected_paths.clone();
        rejected_paths.retain(|(path, _)| path.steps.starts_with(&branch.steps));
        rejected_paths.sort_by_key(|(path, detection)| {
            (*detection != PromptDetection::TwoPlayer, path.steps.len())
        });
        let reference = self.probe_moves(&sibling.path, sibling).screen;
        for (path, detection) in rejected_paths {
            let prompt = terminal::extract_prompt(&self.game.run(&path.steps, self.timeout).text);
            let probe = self.probe_moves(&path, sibling);
            let failure = probe.screen.failure.clone();
            if shows_larger_board(&probe.screen.text, &reference.text)
                || probe.repeats_mark == Some(false)
                || detection == PromptDetection::TwoPlayer
                    && probe.repeats_mark.is_none()
                    && failure.is_none()
            {
                return None;
            }
            if detection != PromptDetection::NotMovePrompt
                || self.is_only_move_prompt(&prompt, sibling)
                || probe.initial_mark_count.is_some() && failure.is_some()
            {
                return build_result(&path, failure);
            }
        }
        let failure = self.game.find_crash_below(&branch.steps)?;
        build_result(branch, Some(failure))
    }

    /// Whether `prompt` is a move prompt, and does not occur earlier on the path of `start_state`.
    fn is_only_move_prompt(&mut self, prompt: &String, start_state: &StartState) -> bool {
        let steps = &start_state.path.steps;
        self.move_prompts.contains(prompt)
            && (1..steps.len()).all(|length| {
                terminal::extract_prompt(&self.game.run(&steps[..length], self.timeout).text)
                    != *prompt
            })
    }

    /// Inspects a rejected `path` that diverges from all `start_states` at a click.
    fn inspect_clicks(
        &mut self,
        path: &InputPath,
        detection: PromptDetection,
        start_states: &[StartState],
    ) -> Option<UnplayedStart> {
        let is_new = |action: &UserAction| {
            start_states.iter().all(|start_state| !start_state.path.actions.contains(action))
        };
        let count_shared_actions = |start_state: &StartState| {
            path.actions
                .iter()
                .zip(&start_state.path.actions)
                .take_while(|(left, right)| left == right)
                .count()
        };
        let nearest_state =
            start_states.iter().max_by_key(|start_state| count_shared_actions(start_state))?;
        let UserAction::Choose(label) = path.actions.get(count_shared_actions(nearest_state))?
        else {
            return None;
        };
        // Command-line arguments other than flags are guessed from the source.
        let is_guessed =
            label.strip_prefix("arguments:").is_some_and(|arguments| !arguments.starts_with('-'));
        let is_after_board = |(other_path, detection): &(InputPath, PromptDetection)| {
            *detection == PromptDetection::TwoPlayer
                && other_path.steps.len() < path.steps.len()
                && path.steps.starts_with(&other_path.steps)
        };
        let screen = self.game.run(&path.steps, self.timeout);
        if path.is_optional && !path.actions.iter().any(is_new)
            || is_guessed && !screen.is_waiting()
            || screen.state == State::Typing && self.rejected_paths.iter().any(is_after_board)
        {
            return None;
        }
        let get_program_crash = |screen: &Screen| {
            screen.failure.clone().filter(|failure| {
                failure.line.is_some()
                    && !CLOSED_WINDOW_ERRORS.iter().any(|pattern| failure.message.contains(pattern))
            })
        };
        let build_result = |failure: Option<Failure>| {
            let may_be_stronger = failure.is_none();
            Some(UnplayedStart { path: path.clone(), failure, may_be_stronger })
        };
        if detection == PromptDetection::NotMovePrompt {
            let is_new_click =
                matches!(path.actions.last()?, action @ UserAction::Choose(_) if is_new(action));
            return build_result(Some(get_program_crash(&screen).filter(|_| is_new_click)?));
        }
        let probe = self.probe_moves(path, nearest_state);
        let failure = get_program_crash(&probe.screen);
        let reference = self.probe_moves(&nearest_state.path, nearest_state).screen;
        let is_harmless = probe.initial_mark_count.is_some_and(|count| count > 1)
            || probe.repeats_mark == Some(false)
            || detection == PromptDetection::TwoPlayer
                && probe.repeats_mark.is_none()
                && failure.is_none()
            || screen.state == State::Typing
                && shows_larger_board(&probe.screen.text, &reference.text);
        if is_harmless { None } else { build_result(failure) }
    }

    fn probe_moves(&mut self, path: &InputPath, known_state: &StartState) -> MoveProbe {
        let interface = &known_state.interface;
        let mut steps = path.steps.clone();
        let mut screen = self.game.run(&steps, self.timeout);
        let initial_grid = interface.parse_grids(&screen).pop();
        let grid = initial_grid.unwrap_or(Grid([None; 9]));
        let cells: Vec<usize> = grid.iter_empty_cells().take(2).collect();
        let mut replies = Vec::new();
        for &cell in &cells {
            let inputs = [&interface.key_map.inputs[cell][..], &interface.follow_ups];
            replies.push(send_move(&mut self.game, &mut steps, inputs, 0, self.timeout));
        }
        let repeats_mark = (replies.get(1).and_then(|reply| interface.parse_grids(reply).pop()))
            .filter(|last_grid| last_grid.count_marks() == grid.count_marks() + 2)
            .and_then(|last_grid| Some(last_grid.0[cells[0]]? == last_grid.0[cells[1]]?));
        replies.into_iter().take(1).for_each(|reply| screen.append(reply));
        MoveProbe {
            screen,
            initial_mark_count: initial_grid.as_ref().map(Grid::count_marks),
            repeats_mark,
        }
    }
}
