//! The entry point of a game check: crawls the menus, then judges each side assignment.

use super::assessment::assess_games;
use super::explore::{StopCondition, Timeouts, explore_games};
use super::faulty_turn::FaultyTurn;
use super::observation::ObservationPlan;
use super::playthrough::TurnError;
use super::protocol::{Game, MemoizationMode, State, Step};
use super::report_builder::{self, GameSummary};
use super::results::{ExplorationResults, Fault, TurnFaultKind};
use super::startup::crawler::MenuCrawler;
use super::startup::literals::SourceLiterals;
use super::startup::results::{CoverageGap, CrawlResults};
use super::startup::start_state::UserAction;
use super::verdict::{AssignmentVerdict, Level, check_assignment, group_by_assignment};
use super::witness::{ConfirmedFault, reproduce_fault};
use crate::protocol::{Failure, FailureKind};
use crate::report::{Example, Report};
use noughts_messages::Message;
use std::time::Duration;

/// How long exploration continues after the first confirmed fault, to find the simplest ones.
const FAULT_COUNTING_BUDGET: Duration = Duration::from_secs(8);
/// The corresponding budget if `GameSettings::counts_all_faults` is set.
const EXTENDED_FAULT_COUNTING_BUDGET: Duration = Duration::from_secs(60);
/// The timeout for a later turn is the greater of this and ten times the slowest startup step.
const MIN_TURN_TIMEOUT: Duration = Duration::from_secs(15);
/// The maximum number of clicks on controls once a board is playable: enough for a level and "New
/// game". A click that reveals a new control, as in a settings dialog or on a button that cycles
/// through levels, is not counted. Neither is the answer to a confirmation dialog.
const MAX_OPTIONAL_CLICKS: usize = 2;
/// The limit for a second crawl, if the first left a side assignment behind such clicks undecided.
const EXTENDED_MAX_OPTIONAL_CLICKS: usize = 4;
const MAX_FAULTY_TURN_COUNT: usize = 10;
/// The search trees of late moves are too small to show a pattern, so larger ones are traced too.
const MAX_TURNS_PER_EMPTY_COUNT: usize = 4;

pub struct GameSettings {
    /// The number of game instances to run in parallel.
    pub instance_count: usize,
    /// The user's timeout for every step.
    pub timeout: Option<Duration>,
    /// The timeout for each step up to the computer's first reply, if `timeout` is `None`.
    pub startup_timeout: Duration,
    /// The program's source code, if available, which is searched for the answers that it expects.
    pub source: String,
    /// Whether a level may be selected somewhere that the checker cannot reach, such as another
    /// page.
    pub has_external_options: bool,
    /// Whether a flawed game is explored completely, which partial credit requires.
    pub counts_all_faults: bool,
}

/// A progress event of a game check.
pub enum GameProgress {
    GamesPlayed { game_count: usize },
    FirstMistake(Box<Example>),
}

pub struct GameCheckResult {
    pub report: Report,
    /// Faulty turns with the steps that lead to them, by ascending number of empty cells.
    pub faulty_turns: Vec<(FaultyTurn, Vec<Step>)>,
    pub observation_plan: Option<ObservationPlan>,
}

/// The reason that a game has no verdict.
pub struct PlayError {
    pub reason: Message,
    pub stage: PlayStage,
}

/// The furthest stage that an attempt to play reached.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum PlayStage {
    /// The program exited without requesting input, so it is not a game.
    Ended,
    Crashed,
    /// The game has two human players.
    NoOpponent,
    /// The program requested input, or lacks a package that it needs to do so.
    Waited,
    /// Moves were exchanged, so a verdict on one function might not hold for the game.
    MovesExchanged,
}

struct GameChecker<'a, 'b> {
    launch_game: &'b dyn Fn(MemoizationMode) -> Box<dyn Game>,
    games: Vec<Box<dyn Game>>,
    timeouts: Timeouts,
    fault_counting_budget: Duration,
    on_progress: &'b mut dyn FnMut(GameProgress),
    summary: GameSummary<'a>,
    /// Whether a longer click sequence might decide an inconclusive side assignment.
    needs_more_clicks: bool,
}

/// Checks the game that `launch_game` starts, and reports progress to `on_progress`. Each call of
/// `launch_game` must return a new instance.
///
/// Returns an error if the game cannot be played, or if its output is inconclusive.
pub fn check_game(
    launch_game: &dyn Fn(MemoizationMode) -> Box<dyn Game>,
    settings: GameSettings,
    on_progress: &mut dyn FnMut(GameProgress),
) -> Result<GameCheckResult, PlayError> {
    let mut needs_more_clicks = false;
    let result = check_with_clicks(
        launch_game,
        &settings,
        on_progress,
        MAX_OPTIONAL_CLICKS,
        &mut needs_more_clicks,
    );
    if result.is_ok() || !needs_more_clicks {
        return result;
    }
    check_with_clicks(
        launch_game,
        &settings,
        on_progress,
        EXTENDED_MAX_OPTIONAL_CLICKS,
        &mut needs_more_clicks,
    )
}

/// Whether `game` has a two-player board, and no option that leads to a computer opponent.
pub fn is_two_player_only(game: &mut dyn Game, settings: &GameSettings) -> bool {
    let timeout = settings.timeout.unwrap_or(settings.startup_timeout);
    let crawl_results = MenuCrawler::crawl(
        game,
        &SourceLiterals::from_source(settings.source.clone()),
        timeout,
        MAX_OPTIONAL_CLICKS,
    );
    crawl_results.start_states.is_empty()
        && crawl_results.two_player_board_count > 0
        && !crawl_results.is_stopped
}

fn check_with_clicks(
    launch_game: &dyn Fn(MemoizationMode) -> Box<dyn Game>,
    settings: &GameSettings,
    on_progress: &mut dyn FnMut(GameProgress),
    max_optional_clicks: usize,
    needs_more_clicks: &mut bool,
) -> Result<GameCheckResult, PlayError> {
    let mut games: Vec<Box<dyn Game>> =
        (0..settings.instance_count).map(|_| launch_game(MemoizationMode::Enabled)).collect();
    let startup_timeout = settings.timeout.unwrap_or(settings.startup_timeout);
    let mut crawl_results = MenuCrawler::crawl(
        games[0].as_mut(),
        &SourceLiterals::from_source(settings.source.clone()),
        startup_timeout,
        max_optional_clicks,
    );
    if settings.has_external_options {
        crawl_results.gap.get_or_insert(CoverageGap::TooManyChoices);
    }
    let turn_timeout = MIN_TURN_TIMEOUT.max(crawl_results.max_run_duration * 10);
    let timeouts =
        Timeouts { startup: startup_timeout, turn: settings.timeout.unwrap_or(turn_timeout) };
    if crawl_results.start_states.is_empty() && !crawl_results.is_stopped {
        let first_screen = &crawl_results.first_screen;
        let progress = match first_screen.state {
            State::Failed if !first_screen.has_failure(FailureKind::Module) => PlayStage::Crashed,
            State::Ended => PlayStage::Ended,
            _ if crawl_results.has_unparsable_board => PlayStage::MovesExchanged,
            _ if crawl_results.two_player_board_count > 0
                && crawl_results.gap.is_none()
                && crawl_results.first_crash.is_none() =>
            {
                PlayStage::NoOpponent
            }
            _ => PlayStage::Waited,
        };
        return Err(PlayError {
            reason: report_builder::describe_missing_start(&crawl_results),
            stage: progress,
        });
    }
    let mut checker = GameChecker {
        launch_game,
        games,
        timeouts,
        fault_counting_budget: if settings.counts_all_faults {
            EXTENDED_FAULT_COUNTING_BUDGET
        } else {
            FAULT_COUNTING_BUDGET
        },
        on_progress,
        summary: GameSummary::default(),
        needs_more_clicks: false,
    };
    checker.summary.results.is_stopped = crawl_results.is_stopped;
    if !crawl_results.is_stopped {
        let result = checker.check_assignments(&crawl_results);
        *needs_more_clicks = checker.needs_more_clicks;
        result.map_err(|reason| PlayError { reason, stage: PlayStage::MovesExchanged })?;
    }
    let faulty_turns = select_faulty_turns(&checker.summary.results.faults);
    let criteria = assess_games(&checker.summary.results);
    let report = Report { criteria, ..checker.summary.build_report() };
    let observation_plan = ObservationPlan::new(&checker.summary.start_states);
    Ok(GameCheckResult { report, faulty_turns, observation_plan })
}

impl<'a> GameChecker<'a, '_> {
    fn check_assignments(&mut self, crawl_results: &'a CrawlResults) -> Result<(), Message> {
        let mut inconclusive_reason = None;
        // The actions that turned a flawed side assignment into a perfect one.
        let mut strong_level_actions: Vec<&UserAction> = Vec::new();
        let assignments = group_by_assignment(&crawl_results.start_states);
        for (assignment_index, levels) in assignments.iter().enumerate() {
            let is_optional = levels.iter().all(|level| level[0].path.is_optional);
            let is_strong = |level: &Level| {
                strong_level_actions.iter().all(|action| level[0].path.actions.contains(action))
            };
            // Click sequences are bounded, so they may not reach this side assignment at the strong
            // level.
            let lacks_strong_level = is_optional && !levels.iter().any(is_strong);
            let (on_progress, previous_game_count) =
                (&mut self.on_progress, self.summary.results.game_count);
            let mut report_game_count = |games| {
                on_progress(GameProgress::GamesPlayed { game_count: previous_game_count + games })
            };
            match check_assignment(&mut self.games, levels, self.timeouts, &mut report_game_count) {
                AssignmentVerdict::Perfect { level, mut results, weaker_level_count } => {
                    results.missed_win = results
                        .won_games
                        .find_missed_win(self.games[0].as_mut(), self.timeouts.turn);
                    self.summary.results.merge(results);
                    self.summary.start_states.push(level[0]);
                    if weaker_level_count > 0 && !self.summary.has_weaker_levels {
                        self.summary.has_weaker_levels = true;
                        let (weak_actions, strong_actions) =
                            (&levels[0][0].path.actions, &level[0].path.actions);
                        strong_level_actions.extend(
                            strong_actions.iter().find(|action| !weak_actions.contains(action)),
                        );
                    }
                }
                // Clicks after the board is playable can put a game into states that its author
                // never intended.
                AssignmentVerdict::Flawed { level, fault, .. }
                    if lacks_strong_level || is_optional && !fault.is_mistake() =>
                {
                    self.needs_more_clicks = true;
                    inconclusive_reason =
                        Some(report_builder::describe_unplayed_start(&level[0].path, None));
                }
                AssignmentVerdict::Flawed { level, fault, is_random } => {
                    if let Some(gap) = &crawl_results.gap {
                        return Err(report_builder::describe_coverage_gap(gap));
                    }
                    if crawl_results
                        .unplayed_start
                        .as_ref()
                        .is_some_and(|start_state| start_state.may_be_stronger)
                    {
                        return Err(report_builder::describe_coverage_gap(
                            &CoverageGap::TooManyChoices,
                        ));
                    }
                    let Some(confirmed) = self.confirm_fault(&fault, is_random) else {
                        if self.games[0].run(&[Step::default()], self.timeouts.startup).state
                            == State::Stopped
                        {
                            self.summary.results.is_stopped = true;
                            return Ok(());
                        }
                        inconclusive_reason =
                            Some(report_builder::describe_unreproduced_fault(&fault));
                        continue;
                    };
                    (self.on_progress)(GameProgress::FirstMistake(Box::new(
                        report_builder::build_example(&confirmed.fault),
                    )));
                    self.summary.has_only_flawed_levels = levels.len() > 1;
                    self.count_faults(confirmed, &level, &assignments[assignment_index + 1..]);
                    return Ok(());
                }
                AssignmentVerdict::Inconclusive(results) => {
                    self.needs_more_clicks |= is_optional;
                    inconclusive_reason =
                        Some(report_builder::describe_inconclusive_game(&results));
                }
                AssignmentVerdict::Stopped(results) => {
                    self.summary.results.merge(results);
                    return Ok(());
                }
            }
        }
        // An option that timed out, or lacks a package, may lead to another side assignment.
        let gap = crawl_results.gap.as_ref().filter(|gap| matches!(gap, CoverageGap::Failed(_)));
        let unplayed_reason = (crawl_results.unplayed_start.as_ref()).map(|start_state| {
            report_builder::describe_unplayed_start(&start_state.path, start_state.failure.as_ref())
        });
        inconclusive_reason
            .or(gap.map(report_builder::describe_coverage_gap))
            .or(unplayed_reason)
            .map_or(Ok(()), Err)
    }

    fn confirm_fault(&self, fault: &Fault<'a>, is_random: bool) -> Option<ConfirmedFault<'a>> {
        reproduce_fault(
            (self.launch_game)(MemoizationMode::Disabled).as_mut(),
            fault,
            is_random,
            self.timeouts,
        )
    }

    /// Continues exploring for up to `fault_counting_budget`, to count the faults and find the
    /// simplest.
    fn count_faults(
        &mut self,
        first_fault: ConfirmedFault<'a>,
        level: &Level<'a>,
        later_assignments: &[Vec<Level<'a>>],
    ) {
        // Each further game that hangs would use its whole timeout.
        let is_hang = first_fault.fault.is_hang();
        let time_budget = if is_hang { Duration::ZERO } else { self.fault_counting_budget };
        let has_same_actions =
            |other_level: &&Level| other_level[0].path.actions == level[0].path.actions;
        let other_levels = later_assignments.iter().filter_map(|levels| {
            levels.iter().find(has_same_actions).or(levels.first().filter(|_| levels.len() == 1))
        });
        let mut results = ExplorationResults::default();
        results.add_fault(first_fault.fault.clone());
        for level in std::iter::once(level)
            .chain(other_levels.filter(|other_level| !other_level[0].path.is_optional))
        {
            let remaining_time = time_budget.saturating_sub(results.elapsed);
            let stop_condition = if self.fault_counting_budget == FAULT_COUNTING_BUDGET {
                StopCondition::ElapsedOrLost(remaining_time)
            } else {
                StopCondition::Elapsed(remaining_time)
            };
            let level_results =
                explore_games(&mut self.games, level, stop_condition, self.timeouts, &mut |_| {});
            if level_results.game_count > 0 || results.game_count == 0 {
                self.summary.start_states.push(level[0]);
            }
            results.merge(level_results);
        }
        let rank_fault = |fault: &Fault| {
            (!fault.is_losing(), !fault.is_mistake(), fault.playthrough.human_moves.len())
        };
        let simplest_fault = results.faults.iter().min_by_key(|fault| rank_fault(fault));
        let simpler_fault =
            simplest_fault.filter(|fault| rank_fault(fault) < rank_fault(&first_fault.fault));
        self.summary.confirmed_fault = simpler_fault
            .and_then(|fault| self.confirm_fault(fault, results.is_random))
            .or(Some(first_fault));
        self.summary.results.merge(results);
    }
}

fn select_faulty_turns(faults: &[Fault]) -> Vec<(FaultyTurn, Vec<Step>)> {
    // A turn that times out produces no trace.
    let mut faults: Vec<&Fault> = faults.iter().filter(|fault| !fault.is_hang()).collect();
    let get_empty_count = |fault: &Fault| fault.grid.count_empty_cells();
    faults.sort_by_key(|fault| get_empty_count(fault));
    let build_faulty_turn = |fault: &Fault| {
        let (played_cell, failure) = match &fault.kind {
            TurnFaultKind::Mistake(cell) => (Some(*cell), None),
            TurnFaultKind::Error(TurnError::Overwrote(cell)) => {
                (Some(*cell), Some(Failure::new(FailureKind::Illegal, "a taken cell")))
            }
            TurnFaultKind::Error(TurnError::SkippedTurn) => {
                (None, Some(Failure::new(FailureKind::Illegal, "no move")))
            }
            TurnFaultKind::Error(TurnError::Failed(failure)) => (None, Some(failure.clone())),
        };
        let mover = fault.playthrough.start_state.interface.human_side.other();
        (
            FaultyTurn { grid: fault.grid, mover, played_cell, failure },
            fault.playthrough.steps.clone(),
        )
    };
    let groups = faults.chunk_by(|left, right| get_empty_count(left) == get_empty_count(right));
    let selected_faults =
        groups.flat_map(|group| group.iter().copied().take(MAX_TURNS_PER_EMPTY_COUNT));
    selected_faults.take(MAX_FAULTY_TURN_COUNT).map(build_faulty_turn).collect()
}
