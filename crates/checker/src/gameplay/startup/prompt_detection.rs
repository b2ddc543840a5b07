//! Detects whether a screen requests the first move, and if so infers the game's interface.

use super::crawler::MenuCrawler;
use super::option_parser;
use super::results::{CoverageGap, PromptDetection};
use super::start_state::{InputPath, StartState};
use crate::gameplay::board::extractor::BoardExtractor;
use crate::gameplay::board::infer::{InferenceResult, infer_interface};
use crate::gameplay::board::interface::{GameInterface, send_move};
use crate::gameplay::board::key_map::KeyMap;
use crate::gameplay::board::mark_layout::locate_board;
use crate::gameplay::board::{canvas, terminal};
use crate::gameplay::playthrough::{Playthrough, TurnResult};
use crate::gameplay::protocol::{Game, Screen, State, Step};
use crate::oracle::Grid;
use noughts_engine::Side;

/// A step that takes longer than this has started the computer's search.
const SLOW_STEP_SECONDS: f64 = 0.4;
/// The number of key maps with one or two numbers per cell, which `KeyMap::list_candidates` lists
/// first.
const COMMON_KEY_MAP_COUNT: usize = 8;
const MAX_INTERFACE_COUNT: usize = 12;
/// This many seeds produce all of nine equally likely openings with probability 0.95.
const MAX_SEED_COUNT: u32 = 45;
/// This many seeds are tried regardless of `SEED_BUDGET_SECONDS`, so that both results of a coin
/// toss occur.
const MIN_SEED_COUNT: u32 = 6;
const SEED_BUDGET_SECONDS: f64 = 3.0;

#[derive(Clone, Copy, PartialEq)]
pub enum DetectionMode {
    /// Stop if a failed attempt is slow, or if the prompt appears to accept any input.
    Fast,
    Exhaustive,
}

impl MenuCrawler<'_> {
    pub(super) fn detect_move_prompt(
        &mut self,
        path: &InputPath,
        screen: &Screen,
        mode: DetectionMode,
    ) -> PromptDetection {
        let reused = self.reuse_last_interface(path, screen);
        let (interface, grid) =
            match reused.map_or_else(|| self.detect_interface(path, screen, mode), Ok) {
                Ok(detected) => detected,
                Err(detection) => {
                    self.game.crawl_results.has_unparsable_board |=
                        detection == PromptDetection::Unparsable;
                    let recorded_detection = if detection == PromptDetection::Undecided {
                        PromptDetection::NotMovePrompt
                    } else {
                        detection
                    };
                    self.rejected_paths.push((path.clone(), recorded_detection));
                    return detection;
                }
            };
        self.move_prompts.push(terminal::extract_prompt(&screen.text));
        self.game.crawl_results.start_states.push(StartState {
            path: path.clone(),
            interface,
            grid,
        });
        if path.is_random {
            self.sample_random_starts(path, screen);
        }
        PromptDetection::Playable
    }

    /// Repeats `path` with other seeds, because randomness may decide the first player, the marks
    /// and the opening move.
    fn sample_random_starts(&mut self, path: &InputPath, first_screen: &Screen) {
        let (mut seen_appearances, start_seconds) =
            (vec![first_screen.build_appearance_key()], self.game.total_seconds);
        for seed in 1..MAX_SEED_COUNT {
            let steps = path.steps.iter().map(|step| Step::new(seed, &step.input)).collect();
            let path = InputPath { steps, ..path.clone() };
            // Run each prefix, so that the time of an opening move is counted at whichever step it
            // occurs.
            let mut screen = Screen::default();
            for step_count in 1..=path.steps.len() {
                screen = self.game.run(&path.steps[..step_count], self.timeout);
            }
            // A start that fails only for some seeds is neither another side assignment nor a
            // weaker level.
            if let (Some(failure), None) | (None, Some(failure)) =
                (&screen.failure, &first_screen.failure)
                && failure.line.is_some()
            {
                self.game.crawl_results.gap = Some(CoverageGap::Failed(failure.clone()));
                return;
            }
            if screen.state == State::Failed {
                self.record_unplayed(&path, screen.failure.clone());
            }
            // A randomly assigned mark may not be displayed before the first move.
            if screen.is_waiting()
                && (seed < MIN_SEED_COUNT
                    || !seen_appearances.contains(&screen.build_appearance_key()))
            {
                seen_appearances.push(screen.build_appearance_key());
                let reused = self.reuse_last_interface(&path, &screen);
                match reused.map_or_else(
                    || self.detect_interface(&path, &screen, DetectionMode::Exhaustive),
                    Ok,
                ) {
                    Ok((interface, grid)) => {
                        let start_states = &mut self.game.crawl_results.start_states;
                        let is_same = |existing: &StartState| {
                            existing.path.actions == path.actions
                                && existing.grid == grid
                                && existing.interface == interface
                        };
                        if !start_states.iter().any(is_same) {
                            start_states.push(StartState { path, interface, grid });
                        }
                    }
                    // Once a board is playable, a click may start a random demonstration or hint.
                    Err(_) if path.is_optional => {}
                    Err(_) => return self.record_unplayed(&path, None),
                }
            }
            if seed >= MIN_SEED_COUNT
                && self.game.total_seconds - start_seconds > SEED_BUDGET_SECONDS
            {
                break;
            }
        }
    }

    /// Tests the interface of the last start state with one move, for each move order and each
    /// mark.
    fn reuse_last_interface(
        &mut self,
        path: &InputPath,
        screen: &Screen,
    ) -> Option<(GameInterface, Grid)> {
        let last_interface = self.game.crawl_results.start_states.last()?.interface.clone();
        if last_interface.key_map.extractor.is_some() != (screen.state == State::Clicking) {
            return None;
        }
        for human_side in [Side::O, Side::X] {
            for marks in [last_interface.marks.clone(), last_interface.marks.swap_players()] {
                let interface = GameInterface { marks, human_side, ..last_interface.clone() };
                let Some(grid) = interface.parse_initial_grid(screen) else { continue };
                let cell = if grid.0[4].is_none() { 4 } else { 8 };
                let mut steps = path.steps.clone();
                let inputs = [&interface.key_map.inputs[cell][..], &interface.follow_ups];
                let reply = send_move(&mut self.game, &mut steps, inputs, 0, self.timeout);
                let grid_after_move = grid.with_mark(cell, human_side);
                let is_answered = |displayed_grid: &Grid| {
                    grid_after_move.iter_empty_cells().any(|cell| {
                        grid_after_move.with_mark(cell, human_side.other()) == *displayed_grid
                    })
                };
                if interface.parse_grids(&reply).last().is_some_and(is_answered) {
                    return Some((interface, grid));
                }
            }
        }
        None
    }

    fn detect_interface(
        &mut self,
        path: &InputPath,
        screen: &Screen,
        mode: DetectionMode,
    ) -> Result<(GameInterface, Grid), PromptDetection> {
        let mut key_maps = if self.probes_canvas && screen.state == State::Clicking {
            Vec::from_iter(self.probe_canvas(path, screen))
        } else {
            KeyMap::list_candidates(screen, &self.literals.values)
        };
        if let Some(start_state) = self.game.crawl_results.start_states.last() {
            // A program uses the same key map in all its modes.
            let known_key_map = &start_state.interface.key_map;
            key_maps.retain(|key_map| {
                key_map.inputs.iter().all(|input| known_key_map.inputs.contains(input))
            });
        }
        let (mut detection, prompt) =
            (PromptDetection::NotMovePrompt, terminal::extract_prompt(&screen.text));
        // A move prompt also fails if it is first reached mid-game on a longer path, so compare
        // depths.
        let depth = path.steps.len();
        let is_known_non_move_prompt = screen.state == State::Typing
            && self.non_move_prompts.iter().any(|(known_prompt, known_depth)| {
                *known_prompt == prompt && *known_depth <= depth
            });
        for (attempt_index, key_map) in key_maps.into_iter().enumerate() {
            let may_stop_early =
                mode == DetectionMode::Fast && detection == PromptDetection::NotMovePrompt;
            if may_stop_early
                && attempt_index == COMMON_KEY_MAP_COUNT
                && self.advances_on_digit(path)
            {
                return Err(PromptDetection::Undecided);
            }
            if detection == PromptDetection::NotMovePrompt
                && attempt_index == COMMON_KEY_MAP_COUNT
                && (is_known_non_move_prompt || self.exits_after_digit(path))
            {
                break;
            }
            let start_seconds = self.game.total_seconds;
            match self.try_key_map(path, screen, &key_map) {
                Ok(detected) => return Ok(detected),
                Err(PromptDetection::TwoPlayer) if screen.state == State::Typing => {
                    return Err(PromptDetection::TwoPlayer);
                }
                Err(detected @ (PromptDetection::TwoPlayer | PromptDetection::Unparsable)) => {
                    detection = detected
                }
                Err(_) if detection != PromptDetection::NotMovePrompt => {}
                Err(_)
                    if mode == DetectionMode::Fast
                        && self.game.total_seconds - start_seconds > SLOW_STEP_SECONDS =>
                {
                    return Err(PromptDetection::Undecided);
                }
                Err(_) => {}
            }
        }
        self.non_move_prompts.extend(
            (detection == PromptDetection::NotMovePrompt && !prompt.is_empty())
                .then_some((prompt, depth)),
        );
        Err(detection)
    }

    /// Returns the key map of the last start state, or else the one that clicks on `screen` reveal.
    fn probe_canvas(&mut self, path: &InputPath, screen: &Screen) -> Option<KeyMap> {
        if let Some(start_state) = self.game.crawl_results.start_states.last() {
            return Some(start_state.interface.key_map.clone());
        }
        let mut probe_click =
            |point| self.probe_move(path, [&[canvas::format_click(point)], &[]])?.frames.pop();
        locate_board(screen.frames.last()?, &mut probe_click).map(KeyMap::from_canvas_grid)
    }

    /// Whether the prompt accepts a digit and advances to another prompt, as a name prompt or
    /// "Press Enter" does. A rejection would repeat the same text.
    fn advances_on_digit(&mut self, path: &InputPath) -> bool {
        let mut steps = path.steps.clone();
        steps.push(Step::new(0, "5"));
        let reply = self.game.run(&steps, self.timeout);
        steps.push(Step::new(0, "5"));
        reply.state == State::Typing
            && !reply.text.is_empty()
            && !self.game.produces_same_text(&steps, &reply, self.timeout)
    }

    /// Whether a digit makes the program compute and then exit. A rejection would exit immediately.
    fn exits_after_digit(&mut self, path: &InputPath) -> bool {
        let steps = [&path.steps[..], &[Step::new(0, "5")]].concat();
        let reply = self.game.run(&steps, self.timeout);
        reply.state == State::Ended && reply.duration_seconds > SLOW_STEP_SECONDS / 10.0
    }

    /// Tests `key_map` with each candidate follow-up. Some games wait for Enter before the
    /// computer's move, after it, or both. Others repeat their last menu before each move.
    fn try_key_map(
        &mut self,
        path: &InputPath,
        screen: &Screen,
        key_map: &KeyMap,
    ) -> Result<(GameInterface, Grid), PromptDetection> {
        let (mut best_candidate, mut detection) = (None, PromptDetection::NotMovePrompt);
        let mut follow_up_candidates = vec![Vec::new()];
        if screen.state == State::Typing {
            follow_up_candidates.extend([vec![String::new()], vec![String::new(); 2]]);
            follow_up_candidates
                .extend(path.steps[1..].last().map(|step| vec![step.input.clone()]));
        }
        for follow_ups in follow_up_candidates {
            // An answer that is also a valid move would play for the second of two human players.
            if best_candidate.is_none() && follow_ups.iter().any(|follow_up| !follow_up.is_empty())
            {
                break;
            }
            let mut probe_move = |inputs: &[String]| self.probe_move(path, [inputs, &follow_ups]);
            match infer_interface(key_map, &follow_ups, screen, &mut probe_move) {
                InferenceResult::Interfaces(candidates) => {
                    for (interface, grid) in candidates.into_iter().take(MAX_INTERFACE_COUNT) {
                        let turn_count = self.count_parsed_turns(&StartState {
                            path: path.clone(),
                            interface: interface.clone(),
                            grid,
                        });
                        if best_candidate
                            .as_ref()
                            .is_none_or(|(best_turn_count, _)| turn_count > *best_turn_count)
                        {
                            best_candidate = Some((turn_count, (interface, grid)));
                        }
                        if turn_count == usize::MAX {
                            return best_candidate
                                .map(|(_, detected)| detected)
                                .ok_or(PromptDetection::NotMovePrompt);
                        }
                    }
                }
                InferenceResult::NoOpponent => detection = PromptDetection::TwoPlayer,
                InferenceResult::PartialMatch
                    if detection == PromptDetection::NotMovePrompt && best_candidate.is_none() =>
                {
                    return Err(PromptDetection::Unparsable);
                }
                InferenceResult::NoMatch
                    if follow_ups.is_empty() && !self.may_pause(path, screen, key_map) =>
                {
                    break;
                }
                InferenceResult::PartialMatch | InferenceResult::NoMatch => {}
            }
        }
        if best_candidate.is_none() && detection == PromptDetection::TwoPlayer {
            if let Some(detected) = self.try_follow_up_clicks(path, screen, key_map) {
                return Ok(detected);
            }
            self.game.crawl_results.two_player_board_count += 1;
        }
        best_candidate.map(|(_, detected)| detected).ok_or(detection)
    }

    /// Searches for a click that triggers the computer's move, on a button or anywhere on the
    /// canvas.
    fn try_follow_up_clicks(
        &mut self,
        path: &InputPath,
        screen: &Screen,
        key_map: &KeyMap,
    ) -> Option<(GameInterface, Grid)> {
        if !self.tries_follow_up_clicks || screen.state != State::Clicking {
            return None;
        }
        let mut clicks = self.list_click_targets(screen, PromptDetection::TwoPlayer);
        if matches!(key_map.extractor, Some(BoardExtractor::Canvas(_))) {
            clicks.push((canvas::format_click([1.0, 1.0]), String::new()));
        }
        for (input, label) in clicks {
            let follow_ups = [input];
            let mut probe_move = |inputs: &[String]| self.probe_move(path, [inputs, &follow_ups]);
            let InferenceResult::Interfaces(candidates) =
                infer_interface(key_map, &follow_ups, screen, &mut probe_move)
            else {
                continue;
            };
            for (interface, grid) in candidates.into_iter().take(MAX_INTERFACE_COUNT) {
                let interface = GameInterface { follow_up_label: Some(label.clone()), ..interface };
                let start_state = StartState { path: path.clone(), interface, grid };
                if self.count_parsed_turns(&start_state) == usize::MAX {
                    return Some((start_state.interface, grid));
                }
            }
        }
        None
    }

    fn probe_move(&mut self, path: &InputPath, inputs: [&[String]; 2]) -> Option<Screen> {
        let reply = send_move(&mut self.game, &mut path.steps.clone(), inputs, 0, self.timeout);
        (reply.state != State::Stopped).then_some(reply)
    }

    /// Whether a move leads to a pause with no options, after which Enter produces more output.
    fn may_pause(&mut self, path: &InputPath, screen: &Screen, key_map: &KeyMap) -> bool {
        let mut steps = path.steps.clone();
        let reply =
            send_move(&mut self.game, &mut steps, [&key_map.inputs[4], &[]], 0, self.timeout);
        let prompt = terminal::extract_prompt(&reply.text);
        steps.push(Step::new(0, ""));
        reply.state == State::Typing
            && prompt != terminal::extract_prompt(&screen.text)
            && option_parser::parse_options(&prompt, self.literals).is_empty()
            && !self.game.run(&steps, self.timeout).text.is_empty()
    }

    /// Counts the turns of one game that the interface of `start_state` parses. Returns
    /// `usize::MAX` if it parses the whole game.
    fn count_parsed_turns(&mut self, start_state: &StartState) -> usize {
        let mut playthrough = Playthrough::new(start_state);
        for turn_count in 0.. {
            let cell =
                if playthrough.grid.0[4].is_none() { 4 } else { playthrough.find_best_move() };
            match playthrough.play_turn(&mut self.game, cell, 0, self.timeout) {
                TurnResult::Moved { .. } if !playthrough.grid.is_terminal() => {}
                TurnResult::Moved { .. } | TurnResult::GameOver => break,
                _ => return turn_count,
            }
        }
        usize::MAX
    }
}
