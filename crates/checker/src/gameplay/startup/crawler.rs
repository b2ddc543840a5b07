//! The crawler that searches a game's menus for start states.

use super::board_sizes::is_other_size;
use super::literals::SourceLiterals;
use super::results::{CoverageGap, CrawlResults, PromptDetection, UnplayedStart};
use super::start_state::{InputPath, StartState, UserAction};
use crate::gameplay::board::features::parse_letter;
use crate::gameplay::protocol::{Game, Screen, State, Step};
use crate::protocol::{Failure, FailureKind};
use std::collections::HashMap;
use std::time::Duration;

/// Crawling stops after this many timeouts.
const MAX_TIMEOUT_COUNT: usize = 3;
/// Crawling stops if this many runs have found no start state.
const MAX_RUNS_WITHOUT_START: usize = 3_000;

pub struct MenuCrawler<'a> {
    pub(super) game: CachedGame<'a>,
    pub(super) literals: &'a SourceLiterals,
    pub(super) timeout: Duration,
    /// The number of screens crawled.
    pub(super) visited_count: usize,
    /// The prompts that accepted a move.
    pub(super) move_prompts: Vec<String>,
    /// The prompts at which every key map failed, each with the step count of its path.
    pub(super) non_move_prompts: Vec<(String, usize)>,
    /// Whether to search for a click that triggers the computer's move.
    pub(super) tries_follow_up_clicks: bool,
    /// Whether to locate a canvas's board by clicking, because its shapes do not reveal it.
    pub(super) probes_canvas: bool,
    /// The maximum number of clicks on controls once a board is playable.
    pub(super) max_optional_clicks: usize,
    /// The paths that end in an option that its prompt listed.
    pub(super) offered_paths: Vec<InputPath>,
    /// The paths to screens that were examined and are not start states.
    pub(super) rejected_paths: Vec<(InputPath, PromptDetection)>,
}

/// Caches the screen of each run of `game`, and records failures in `crawl_results`.
pub(super) struct CachedGame<'a> {
    game: &'a mut dyn Game,
    screens: HashMap<Vec<Step>, Screen>,
    timeout_count: usize,
    /// The sum of [`Screen::duration_seconds`] over all runs.
    pub total_seconds: f64,
    pub crawl_results: CrawlResults,
}

impl Game for CachedGame<'_> {
    fn run(&mut self, steps: &[Step], timeout: Duration) -> Screen {
        if let Some(screen) = self.screens.get(steps) {
            return screen.clone();
        }
        if self.is_exhausted() {
            return Screen::from_state(State::Stopped);
        }
        let screen = self.game.run(steps, timeout);
        self.crawl_results.is_stopped |= screen.state == State::Stopped;
        self.total_seconds += screen.duration_seconds;
        if screen.is_waiting() {
            self.crawl_results.max_run_duration =
                self.crawl_results.max_run_duration.max(screen.elapsed);
        }
        self.timeout_count += usize::from(screen.has_failure(FailureKind::Timeout));
        if screen.has_failure(FailureKind::Module) || self.timeout_count >= MAX_TIMEOUT_COUNT {
            self.crawl_results.gap = screen.failure.clone().map(CoverageGap::Failed);
        }
        if let Some(failure) =
            screen.failure.as_ref().filter(|failure| !is_invalid_input_error(failure, steps))
        {
            self.crawl_results.first_crash.get_or_insert_with(|| (steps.to_vec(), failure.clone()));
        }
        self.screens.insert(steps.to_vec(), screen.clone());
        screen
    }
}

impl CachedGame<'_> {
    /// Whether `steps` lead to a waiting screen with the same text as `screen`.
    pub fn produces_same_text(
        &mut self,
        steps: &[Step],
        screen: &Screen,
        timeout: Duration,
    ) -> bool {
        let repeated_screen = self.run(steps, timeout);
        repeated_screen.is_waiting() && repeated_screen.text == screen.text
    }

    /// The earliest crash in a run that extends `prefix`, unless an invalid input explains it.
    pub fn find_crash_below(&self, prefix: &[Step]) -> Option<Failure> {
        let runs = self.screens.iter().filter(|(steps, _)| steps.starts_with(prefix));
        let failures = runs.filter_map(|(steps, screen)| Some((steps, screen.failure.as_ref()?)));
        (failures.filter(|(steps, failure)| !is_invalid_input_error(failure, steps)))
            .min_by_key(|(steps, failure)| (steps.len(), &failure.message))
            .map(|(_, failure)| failure.clone())
    }

    fn has_canvas(&self) -> bool {
        self.screens.values().flat_map(|screen| &screen.frames).any(|frame| frame.size.is_some())
    }

    pub fn is_exhausted(&self) -> bool {
        let is_over_run_limit = self.crawl_results.start_states.is_empty()
            && self.screens.len() >= MAX_RUNS_WITHOUT_START;
        self.crawl_results.is_stopped
            || self.timeout_count >= MAX_TIMEOUT_COUNT
            || is_over_run_limit
    }
}

impl<'a> MenuCrawler<'a> {
    pub fn crawl(
        game: &'a mut dyn Game,
        literals: &'a SourceLiterals,
        timeout: Duration,
        max_optional_clicks: usize,
    ) -> CrawlResults {
        let game = CachedGame {
            game,
            screens: HashMap::new(),
            timeout_count: 0,
            total_seconds: 0.0,
            crawl_results: CrawlResults::default(),
        };
        let mut crawler = Self {
            game,
            literals,
            timeout,
            visited_count: 0,
            move_prompts: Vec::new(),
            non_move_prompts: Vec::new(),
            tries_follow_up_clicks: false,
            probes_canvas: false,
            max_optional_clicks,
            offered_paths: Vec::new(),
            rejected_paths: Vec::new(),
        };
        crawler.crawl_from(InputPath::new(), &[]);
        // Probing costs dozens of clicks on every screen.
        let CrawlResults { start_states, two_player_board_count, .. } = &crawler.game.crawl_results;
        if start_states.is_empty() && *two_player_board_count == 0 && crawler.game.has_canvas() {
            crawler.probes_canvas = true;
            crawler.restart();
        }
        // Follow-up clicks are a last resort: in a game with a computer opponent, such a button
        // gives a hint.
        let CrawlResults { start_states, two_player_board_count, .. } = &crawler.game.crawl_results;
        if start_states.is_empty()
            && *two_player_board_count > 0
            && crawler.run_path(&mut InputPath::new()).state == State::Clicking
        {
            crawler.tries_follow_up_clicks = true;
            crawler.restart();
        }
        if crawler.game.crawl_results.unplayed_start.is_none() {
            crawler.game.crawl_results.unplayed_start = crawler.find_unplayed_start();
        }
        let first_screen = crawler.run_path(&mut InputPath::new());
        let mut crawl_results = CrawlResults { first_screen, ..crawler.game.crawl_results };
        // If a game accepts any text as the human's mark, discard the marks that came from probe
        // inputs.
        let has_letter_mark =
            |start_state: &StartState| parse_letter(&start_state.interface.marks.human).is_some();
        let has_typed_mark = |start_state: &StartState| {
            start_state
                .path
                .steps
                .iter()
                .any(|step| step.input == start_state.interface.marks.human)
        };
        if crawl_results.start_states.iter().any(has_letter_mark) {
            crawl_results
                .start_states
                .retain(|start_state| has_letter_mark(start_state) || !has_typed_mark(start_state));
        }
        crawl_results.start_states.sort_by_key(|start_state| start_state.path.steps.len());
        crawl_results
    }

    /// Crawls again from program startup. The screens of earlier runs stay cached.
    fn restart(&mut self) {
        self.visited_count = 0;
        self.rejected_paths.clear();
        self.crawl_from(InputPath::new(), &[]);
    }

    /// Crawls from the end of `path`, and returns whether it found a start state. `previous_texts`
    /// are the screen texts of the prompts on `path`.
    pub(super) fn crawl_from(&mut self, mut path: InputPath, previous_texts: &[String]) -> bool {
        let screen = self.run_path(&mut path);
        match screen.state {
            State::Typing => self.crawl_prompt(&path, &screen, previous_texts),
            State::Clicking => self.crawl_window(&path),
            _ => false,
        }
    }

    /// Records that `path` may lead to a start state that will not be played.
    pub(super) fn record_unplayed(&mut self, path: &InputPath, failure: Option<Failure>) {
        let unplayed = UnplayedStart { path: path.clone(), failure, may_be_stronger: false };
        self.game.crawl_results.unplayed_start.get_or_insert(unplayed);
    }

    pub(super) fn run_path(&mut self, path: &mut InputPath) -> Screen {
        if let Some(UserAction::Choose(option) | UserAction::Type(option)) = path.actions.last()
            && is_other_size(option)
        {
            return Screen::from_state(State::Ended);
        }
        let screen = self.game.run(&path.steps, self.timeout);
        path.is_random |= screen.used_randomness;
        if screen.has_failure(FailureKind::Timeout) {
            self.game.crawl_results.gap = screen.failure.clone().map(CoverageGap::Failed);
        }
        screen
    }
}

/// Whether `failure` may only be the game's rejection of the last of `steps`, a typed input that it
/// did not offer.
pub(super) fn is_invalid_input_error(failure: &Failure, steps: &[Step]) -> bool {
    let patterns =
        ["ValueError", "Index", "KeyError", "Mismatch", "NumberFormat", "eval", "not defined"];
    let is_typed = steps.last().is_some_and(|step| {
        !["cell ", "control ", "click "].iter().any(|prefix| step.input.starts_with(prefix))
    });
    steps.len() > 1
        && is_typed
        && (failure.kind == FailureKind::Timeout
            || failure.line.is_none()
            || patterns.iter().any(|pattern| failure.message.contains(pattern)))
}
