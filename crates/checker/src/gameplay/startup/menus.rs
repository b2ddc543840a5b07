//! Breadth-first search over short click sequences on a window's controls.

use super::crawler::MenuCrawler;
use super::prompt_detection::DetectionMode;
use super::results::{CoverageGap, PromptDetection};
use super::start_state::{InputPath, UserAction};
use crate::gameplay::board::canvas;
use crate::gameplay::board::extractor::BoardExtractor;
use crate::gameplay::protocol::{Frame, Screen, Shape, State};
use std::collections::{BTreeSet, HashSet, VecDeque};

/// Enough clicks to select a mode, a level and a mark, and to press "Start".
const MAX_CLICK_COUNT: usize = 5;
const MAX_SCREEN_COUNT: usize = 150;
const MIN_SCREEN_COUNT: usize = 25;
/// The game's own run time after which paths much longer than the shortest successful one are
/// skipped.
const TIME_BUDGET_SECONDS: f64 = 10.0;

#[derive(PartialEq, Eq, Hash)]
enum ScreenKey {
    Fingerprint {
        fingerprint: String,
        is_random: bool,
    },
    Appearance {
        appearance: String,
        actions: BTreeSet<UserAction>,
        last_action: Option<UserAction>,
    },
}

/// The deduplication key of `screen`. The selected level may be invisible, so without a fingerprint
/// the key includes the actions of `path`.
fn compute_screen_key(path: &InputPath, screen: &Screen) -> ScreenKey {
    match screen.fingerprint.clone() {
        Some(fingerprint) => ScreenKey::Fingerprint { fingerprint, is_random: path.is_random },
        None => ScreenKey::Appearance {
            appearance: screen.build_appearance_key(),
            actions: path.actions.iter().cloned().collect(),
            last_action: path.actions.last().filter(|_| path.is_optional).cloned(),
        },
    }
}

impl MenuCrawler<'_> {
    pub(super) fn crawl_window(&mut self, root_path: &InputPath) -> bool {
        let mut queue = VecDeque::from([(root_path.clone(), 0_usize)]);
        let (mut visited_keys, mut has_start_state, mut min_start_depth) =
            (HashSet::new(), false, None);
        let (mut offered_labels, mut hidden_levels) = (HashSet::new(), HashSet::new());
        let mut tried_actions = HashSet::new();
        while let Some((mut path, mut optional_click_count)) = queue.pop_front() {
            let depth = path.actions.len();
            let is_over_budget = self.visited_count >= MAX_SCREEN_COUNT
                || self.visited_count >= MIN_SCREEN_COUNT
                    && self.game.total_seconds > TIME_BUDGET_SECONDS;
            if is_over_budget
                && min_start_depth.is_some_and(|min_start_depth| depth > min_start_depth + 1)
                || self.visited_count >= 3 * MAX_SCREEN_COUNT
            {
                self.game.crawl_results.gap.get_or_insert(CoverageGap::TooManyChoices);
                let mut remaining_paths = queue.iter().map(|(path, _)| path).chain([&path]);
                let is_untried = |path: &&InputPath| {
                    path.actions.last().is_some_and(|action| !tried_actions.contains(action))
                };
                if let Some(path) = remaining_paths.find(is_untried) {
                    self.record_unplayed(path, None);
                }
                break;
            }
            let screen = self.run_path(&mut path);
            tried_actions.extend(path.actions.last().cloned());
            if screen.state == State::Failed {
                self.rejected_paths.push((path.clone(), PromptDetection::NotMovePrompt));
            }
            if screen.state == State::Typing {
                has_start_state |= self.crawl_prompt(&path, &screen, &[]);
            }
            // The same dialog may appear in many states that its appearance does not distinguish.
            let is_dialog_within_limit =
                screen.is_dialog && path.actions.len() - root_path.actions.len() <= MAX_CLICK_COUNT;
            if screen.state != State::Clicking
                || !visited_keys.insert(compute_screen_key(&path, &screen))
                    && !is_dialog_within_limit
            {
                continue;
            }
            self.visited_count += 1;
            let detection = if screen.is_dialog {
                PromptDetection::NotMovePrompt
            } else {
                self.detect_move_prompt(&path, &screen, DetectionMode::Exhaustive)
            };
            let is_playable = detection == PromptDetection::Playable;
            has_start_state |= is_playable;
            min_start_depth = min_start_depth.or(is_playable.then_some(depth));
            path.is_optional |= is_playable;
            hidden_levels.extend(screen.hidden_levels.iter().cloned());
            let previous_label_count = offered_labels.len();
            offered_labels.extend(screen.controls.iter().cloned());
            optional_click_count = optional_click_count
                .saturating_sub(usize::from(offered_labels.len() > previous_label_count));
            let is_too_long = path.actions.len() - root_path.actions.len() >= MAX_CLICK_COUNT
                || optional_click_count >= self.max_optional_clicks;
            if is_too_long && !screen.is_dialog {
                continue;
            }
            for (input, label) in self.list_click_targets(&screen, detection) {
                let action = UserAction::Choose(label);
                let is_repeat =
                    path.steps.iter().skip(1).zip(&path.actions).any(|(step, previous_action)| {
                        step.input == input && *previous_action == action
                    });
                // A second click on the same button may change the state, which only a fingerprint
                // would reveal.
                if !is_repeat
                    || screen.is_dialog
                    || screen.fingerprint.is_some() && path.is_optional
                {
                    queue.push_back((
                        path.with_step(&input, action),
                        optional_click_count + usize::from(path.is_optional && !screen.is_dialog),
                    ));
                }
            }
        }
        if !hidden_levels.is_subset(&offered_labels) {
            self.game.crawl_results.gap.get_or_insert(CoverageGap::TooManyChoices);
        }
        has_start_state
    }

    /// Lists the input and label of each click target outside the board.
    pub(super) fn list_click_targets(
        &self,
        screen: &Screen,
        detection: PromptDetection,
    ) -> Vec<(String, String)> {
        let controls = screen.controls.iter().enumerate();
        let mut click_targets: Vec<_> =
            controls.map(|(index, label)| (format!("control {index}"), label.clone())).collect();
        let Some(frame @ Frame { size: Some([width, height]), .. }) = screen.frames.last() else {
            return click_targets;
        };
        let board_extractor = self
            .game
            .crawl_results
            .start_states
            .last()
            .filter(|_| detection == PromptDetection::Playable)
            .map(|start_state| &start_state.interface.extractor);
        let is_outside_board = |shape: &&Shape| match board_extractor {
            Some(BoardExtractor::Canvas(canvas_grid)) => !canvas_grid.contains(shape.get_centre()),
            _ => true,
        };
        let filter_by_kind = |kind: &'static str| {
            frame.shapes.iter().filter(move |shape| shape.kind == kind).filter(is_outside_board)
        };
        // If there are buttons, a longer text is a title or an instruction. Each extra target would
        // double the number of paths.
        let has_buttons = filter_by_kind("text").any(|text| is_on_button(text, frame));
        let may_be_option = |text: &&Shape| {
            !has_buttons
                || is_on_button(text, frame)
                || text.appearance.split_whitespace().count() <= 2
        };
        for shape in
            filter_by_kind("text").filter(may_be_option).chain(filter_by_kind("image")).take(10)
        {
            click_targets
                .push((canvas::format_click(shape.get_centre()), shape.appearance.clone()));
        }
        if click_targets.is_empty() && detection == PromptDetection::NotMovePrompt {
            click_targets.push((canvas::format_click([width / 2.0, height / 2.0]), String::new()));
        }
        click_targets
    }
}

/// Whether the centre of `text` is inside a shape that is less than eight times its height.
fn is_on_button(text: &Shape, frame: &Frame) -> bool {
    frame.shapes.iter().any(|shape| {
        let contains_centre = |axis: usize| {
            (shape.get_centre()[axis] - text.get_centre()[axis]).abs()
                < shape.bounds[2 + axis] / 2.0
        };
        shape.kind != "text"
            && contains_centre(0)
            && contains_centre(1)
            && shape.bounds[3] < 8.0 * text.bounds[3]
    })
}
