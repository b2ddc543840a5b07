//! Depth-first search over the answers to a console game's startup prompts.

use super::board_sizes::asks_for_size;
use super::crawler::MenuCrawler;
use super::option_parser;
use super::prompt_detection::DetectionMode;
use super::results::{CoverageGap, PromptDetection};
use super::start_state::{InputPath, UserAction};
use crate::gameplay::board::terminal;
use crate::gameplay::protocol::{Game, Screen, State};

const MAX_PROMPT_DEPTH: usize = 8;
const MAX_SCREEN_COUNT: usize = 300;
/// An empty line and a name, for a prompt that lists no options. The first that works is used.
const FREE_TEXT_ANSWERS: [&str; 2] = ["", "Ada"];
/// Guesses for a size, a depth or a mark. All are tried, because one may select a stronger level.
const FALLBACK_ANSWERS: [&str; 7] = ["3", "9", "1", "X", "O", "y", "n"];

impl MenuCrawler<'_> {
    /// Crawls the prompt on `screen` at the end of `path`, and returns whether it leads to a start
    /// state. `previous_texts` are the screen texts of the earlier prompts.
    pub(super) fn crawl_prompt(
        &mut self,
        path: &InputPath,
        screen: &Screen,
        previous_texts: &[String],
    ) -> bool {
        if self.visited_count >= MAX_SCREEN_COUNT {
            self.game.crawl_results.gap = Some(CoverageGap::TooManyChoices);
            self.record_unplayed(path, None);
            return false;
        }
        self.visited_count += 1;
        // Answer a size prompt before probing moves, because a move would be parsed as a larger
        // size.
        let offers_list =
            option_parser::parse_options(&screen.text, self.literals).contains(&"1".into());
        let is_size = asks_for_size(&terminal::extract_prompt(&screen.text)) && !offers_list;
        let screen_texts = [previous_texts, std::slice::from_ref(&screen.text)].concat();
        if is_size
            && previous_texts.len() < MAX_PROMPT_DEPTH
            && self.try_answer(path, "3", &screen_texts)
        {
            return true;
        }
        // A wrong guess is cheap, unless it starts the computer's search.
        let is_known_move_prompt =
            self.move_prompts.contains(&terminal::extract_prompt(&screen.text));
        let mut detection = PromptDetection::Undecided;
        if is_known_move_prompt
            || !option_parser::is_choice(&screen.text, self.literals)
            || self.waits_for_second_number(path, screen)
        {
            detection = self.detect_move_prompt(path, screen, DetectionMode::Fast);
        }
        let two_player_board_count = self.game.crawl_results.two_player_board_count;
        if matches!(detection, PromptDetection::Undecided | PromptDetection::NotMovePrompt)
            && self.try_answers(path, screen, previous_texts)
        {
            return true;
        }
        if detection == PromptDetection::Undecided
            && self.game.crawl_results.two_player_board_count == two_player_board_count
        {
            detection = self.detect_move_prompt(path, screen, DetectionMode::Exhaustive);
        }
        detection == PromptDetection::Playable
    }

    /// Whether the prompt on `screen`, at the end of `path`, prints nothing after one number, as when
    /// it reads a row and a column.
    fn waits_for_second_number(&mut self, path: &InputPath, screen: &Screen) -> bool {
        // An answer that the prompt does not offer could crash the game, or select a slow level.
        let options = option_parser::parse_options(&screen.text, self.literals);
        options.iter().find(|option| ["0", "1"].contains(&option.as_str())).is_some_and(|number| {
            let steps = path.with_step(number, UserAction::Type(number.clone())).steps;
            let reply = self.game.run(&steps, self.timeout);
            reply.state == State::Typing && reply.text.is_empty()
        })
    }

    fn try_answers(
        &mut self,
        path: &InputPath,
        screen: &Screen,
        previous_texts: &[String],
    ) -> bool {
        let prompt = terminal::extract_prompt(&screen.text);
        let repeat_count =
            previous_texts.iter().filter(|text| terminal::extract_prompt(text) == prompt).count();
        // Moves on a board that cannot be read would pass for ever more questions.
        if previous_texts.len() >= MAX_PROMPT_DEPTH || repeat_count >= 3 {
            return false;
        }
        let previous_texts = [previous_texts, std::slice::from_ref(&screen.text)].concat();
        let options = option_parser::parse_options(&screen.text, self.literals);
        if repeat_count > 0 && self.is_repeated_pause(path, &prompt, &options) {
            return self.try_answer(path, "", &previous_texts);
        }
        let is_choice = options.len() >= 2;
        let two_player_board_count = self.game.crawl_results.two_player_board_count;
        // After "Type y to go first", any other answer selects the second option.
        let is_yes_or_no =
            matches!(&options[..], [only_option] if only_option.eq_ignore_ascii_case("y"));
        if is_choice || is_yes_or_no {
            let default_answer = is_yes_or_no.then(String::new);
            self.record_offered(path, &[options.clone(), Vec::from_iter(default_answer)].concat());
        }
        let mut has_start_state = self.try_each_answer(path, &options, &previous_texts);
        // The options were accepted, and this path leads to a two-player game.
        if is_choice && self.game.crawl_results.two_player_board_count > two_player_board_count {
            return has_start_state;
        }
        // `easy/hard` may expect a letter, and `(default 3)` any depth. Either may lead to a
        // stronger level.
        let is_unknown = |word: &String| {
            self.literals.find_spelling(word).is_none() && word.parse::<u32>().is_err()
        };
        let is_only_number =
            matches!(&options[..], [only_option] if only_option.parse::<u32>().is_ok());
        let are_all_unknown = options.iter().all(is_unknown);
        if is_only_number && !asks_for_size(&prompt) {
            has_start_state |= self.try_answer(path, "9", &previous_texts);
        }
        if !has_start_state || !is_choice || are_all_unknown {
            let expected = self.literals.find_expected_answers(&prompt);
            let expected: Vec<String> =
                expected.into_iter().filter(|word| !options.contains(word)).take(4).collect();
            self.record_offered(path, &expected);
            has_start_state |= self.try_each_answer(path, &expected, &previous_texts);
            // An unexpected answer may still be accepted as "no".
            has_start_state |= FREE_TEXT_ANSWERS
                .iter()
                .any(|answer| self.try_answer(path, answer, &previous_texts));
        }
        if self.game.crawl_results.two_player_board_count > two_player_board_count {
            return has_start_state;
        }
        has_start_state
            || !is_choice
                && self.try_each_answer(path, &FALLBACK_ANSWERS.map(String::from), &previous_texts)
            || previous_texts.len() == 1 && self.try_commands(path, &prompt, &previous_texts)
    }

    /// Whether every answer leads to the same screen, which ends in `prompt` again, as in a
    /// demonstration game. Trying every guess at each such pause would exhaust `MAX_SCREEN_COUNT`.
    fn is_repeated_pause(&mut self, path: &InputPath, prompt: &str, options: &[String]) -> bool {
        let mut get_reply = |answer: &str| {
            self.game
                .run(&path.with_step(answer, UserAction::Type(answer.into())).steps, self.timeout)
                .text
        };
        let expected = get_reply("");
        let mut answers = FALLBACK_ANSWERS.into_iter().chain(options.iter().map(String::as_str));
        terminal::extract_prompt(&expected) == prompt
            && answers.all(|answer| get_reply(answer) == expected)
    }

    /// Tries the generated commands that lead to a new prompt. Nearly all others are rejected, or
    /// play a computer-only game, and return to `prompt`.
    fn try_commands(&mut self, path: &InputPath, prompt: &str, previous_texts: &[String]) -> bool {
        let mut leads_to_new_prompt = |command: &String| {
            let screen = self.game.run(
                &path.with_step(command, UserAction::Type(command.clone())).steps,
                self.timeout,
            );
            screen.is_waiting() && terminal::extract_prompt(&screen.text) != prompt
        };
        let mut commands = self.literals.generate_commands();
        commands.retain(&mut leads_to_new_prompt);
        // The name of the strongest level may be any literal in the source.
        let mut variants = self.literals.generate_variants(&commands);
        variants.retain(leads_to_new_prompt);
        self.try_each_answer(path, &[commands, variants].concat(), previous_texts)
    }

    fn record_offered(&mut self, path: &InputPath, answers: &[String]) {
        let extend_path =
            |answer: &String| path.with_step(answer, UserAction::Type(answer.clone()));
        self.offered_paths.extend(answers.iter().map(extend_path));
    }

    fn try_each_answer(
        &mut self,
        path: &InputPath,
        answers: &[String],
        previous_texts: &[String],
    ) -> bool {
        answers.iter().filter(|answer| self.try_answer(path, answer, previous_texts)).count() > 0
    }

    fn try_answer(&mut self, path: &InputPath, answer: &str, previous_texts: &[String]) -> bool {
        let extend_path =
            |path: &InputPath| path.with_step(answer, UserAction::Type(answer.into()));
        let mut next_path = extend_path(path);
        let screen = self.run_path(&mut next_path);
        let prompt = terminal::extract_prompt(&screen.text);
        let is_revisited = !prompt.is_empty() && previous_texts.contains(&screen.text);
        // A rejected answer produces the same text when repeated. A different menu with the same
        // prompt does not.
        let may_be_rejected =
            previous_texts.last().is_some_and(|text| terminal::extract_prompt(text) == prompt);
        // `scanf` and similar functions skip a blank line and keep waiting.
        let is_skipped = answer.is_empty() && screen.text.is_empty();
        if is_revisited || is_skipped || !screen.is_waiting() {
            return false;
        }
        if may_be_rejected
            && self.game.produces_same_text(&extend_path(&next_path).steps, &screen, self.timeout)
        {
            return false;
        }
        self.crawl_from(next_path, previous_texts)
    }
}
