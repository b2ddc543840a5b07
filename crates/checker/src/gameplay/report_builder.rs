//! Builds a game's report in the program's own notation, and the messages for a game with no
//! verdict.

use super::board::terminal;
use super::playthrough::{Playthrough, TurnError, find_position};
use super::protocol::State;
use super::results::{ExplorationResults, Fault, TurnFaultKind};
use super::startup::results::{CoverageGap, CrawlResults};
use super::startup::start_state::{InputPath, StartState, UserAction};
use super::witness::ConfirmedFault;
use crate::cell_names::CellNames;
use crate::oracle::to_engine_cell;
use crate::protocol::{Failure, FailureKind};
use crate::regression::{GameTests, RegressionTests};
use crate::report::{Example, Judged, LosingGame, Report, Verdict, Witness};
use noughts_engine::Side;
use noughts_messages::{Message, quote_excerpt};

#[derive(Default)]
pub struct GameSummary<'a> {
    pub results: ExplorationResults<'a>,
    pub confirmed_fault: Option<ConfirmedFault<'a>>,
    /// One start state for each side assignment that was judged.
    pub start_states: Vec<&'a StartState>,
    pub has_weaker_levels: bool,
    pub has_only_flawed_levels: bool,
}

impl GameSummary<'_> {
    pub fn build_report(&self) -> Report {
        let ExplorationResults {
            game_count,
            positions,
            faults,
            is_random,
            is_partial,
            is_stopped,
            ..
        } = &self.results;
        let (verdict, summary) = match &self.confirmed_fault {
            Some(_) if *is_partial || *is_stopped => (Verdict::Flawed, "played.flawed-partial"),
            Some(_) => (Verdict::Flawed, "played.flawed"),
            None if *is_stopped && *game_count == 0 => {
                (Verdict::Incomplete, "played.incomplete-startup")
            }
            None if *is_stopped => (Verdict::Incomplete, "played.incomplete"),
            None if *is_random => (Verdict::Perfect, "played.sampled"),
            None => (Verdict::Perfect, "played.perfect"),
        };
        let mistake_count = faults.iter().filter(|fault| fault.is_mistake()).count();
        let error_count = faults.len() - mistake_count;
        // Prefer the confirmed fault, which is known to be reproducible.
        let find_simplest_example = |is_mistake: bool| {
            let confirmed_faults =
                self.confirmed_fault.iter().map(|confirmed_fault| &confirmed_fault.fault);
            confirmed_faults
                .chain(faults)
                .find(|fault| fault.is_mistake() == is_mistake)
                .map(build_example)
        };
        let mut reading = Vec::from_iter(
            self.start_states.first().map(|start_state| describe_key_map(start_state)),
        );
        reading
            .extend(self.start_states.iter().map(|start_state| describe_assignment(start_state)));
        reading.extend(self.has_weaker_levels.then(|| Message::new("played.weaker-levels")));
        reading.extend(self.has_only_flawed_levels.then(|| Message::new("played.all-levels")));
        Report {
            verdict,
            judged: Judged::Game,
            files: Vec::new(),
            positions: positions.len(),
            checked: positions.len(),
            mistakes: mistake_count,
            errors: error_count,
            sampled: *is_random,
            summary: Message::new(summary)
                .with("games", game_count)
                .with("positions", positions.len())
                .with("mistakes", mistake_count)
                .with("errors", error_count),
            witness: self.confirmed_fault.as_ref().map(build_witness),
            losing_games: self
                .confirmed_fault
                .iter()
                .filter_map(|confirmed_fault| confirmed_fault.lost_game.as_ref())
                .map(build_losing_game)
                .collect(),
            fix: None,
            fault: None,
            diagnoses: Vec::new(),
            simplest_mistake: find_simplest_example(true),
            simplest_error: find_simplest_example(false),
            helpers: Vec::new(),
            search: None,
            criteria: Default::default(),
            advice: describe_nonfatal_errors(&self.results),
            reading,
            protection: Vec::new(),
            cell_names: self
                .start_states
                .first()
                .map(|start_state| name_cells(start_state))
                .unwrap_or_default(),
            tests: RegressionTests::Game(GameTests::new(
                &self.start_states,
                self.confirmed_fault.iter().map(|confirmed| &confirmed.fault).chain(faults),
            )),
        }
    }
}

fn describe_nonfatal_errors(results: &ExplorationResults) -> Vec<Message> {
    let build_advice = |message: Message, playthrough: &Playthrough, failure: &Failure| {
        message
            .with("reason", failure)
            .with_message("actions", describe_actions(&playthrough.list_actions()))
    };
    let nonfatal_errors =
        results.nonfatal_error.iter().filter(|_| results.faults.iter().all(Fault::is_mistake));
    let errors_during_game = nonfatal_errors.filter_map(|playthrough| {
        Some(build_advice(
            Message::new("played.nonfatal-error"),
            playthrough,
            playthrough.get_nonfatal_error()?,
        ))
    });
    let errors_after_game = results.final_crash.iter().filter_map(|playthrough| {
        Some(build_advice(
            Message::new("played.final-crash"),
            playthrough,
            playthrough.get_final_crash()?,
        ))
    });
    let missed_wins = results.missed_win.iter().map(|missed_win| {
        missed_win.to_message().with_message("actions", describe_actions(&missed_win.actions))
    });
    missed_wins.chain(errors_during_game).chain(errors_after_game).collect()
}

/// Describes `actions` as a phrase such as "type 5, then 1, then 8".
fn describe_actions(actions: &[UserAction]) -> Message {
    let mut parts =
        actions.iter().enumerate().map(|(index, action)| match (&actions[..index], action) {
            ([.., UserAction::Type(previous_text)], UserAction::Type(text))
                if !previous_text.is_empty() && !text.is_empty() =>
            {
                Message::new("action.type-more").with("text", text)
            }
            _ => action.to_message(),
        });
    let first_message = parts.next().unwrap_or(Message::new("action.start"));
    parts.fold(first_message, |earlier_messages, next_message| {
        Message::new("action.sequence")
            .with_message("previous", earlier_messages)
            .with_message("next", next_message)
    })
}

fn describe_key_map(start_state: &StartState) -> Message {
    let key_map = &start_state.interface.key_map;
    let format_row = |row: &[Vec<String>]| {
        row.iter().map(|inputs| inputs.join("⏎")).collect::<Vec<_>>().join(" | ")
    };
    match key_map.extractor {
        Some(_) => Message::new("played.clicks"),
        None => Message::new("played.keys")
            .with("top", format_row(&key_map.inputs[..3]))
            .with("bottom", format_row(&key_map.inputs[6..])),
    }
}

/// Names each cell by what is typed for it, or in a window by its 1-based row and column.
fn name_cells(start_state: &StartState) -> CellNames {
    let key_map = &start_state.interface.key_map;
    CellNames(std::array::from_fn(|cell| match &key_map.inputs[cell][..] {
        _ if key_map.extractor.is_some() => format!("({}, {})", cell / 3 + 1, cell % 3 + 1),
        [input] if !input.contains([' ', ',']) => input.clone(),
        inputs => format!("({})", inputs.join(", ")),
    }))
}

fn describe_assignment(start_state: &StartState) -> Message {
    let key = if start_state.interface.human_side == Side::X {
        "played.human-starts"
    } else {
        "played.computer-starts"
    };
    Message::new(key)
        .with("side", get_human_mark(start_state))
        .with_message("actions", describe_actions(&start_state.path.actions))
}

/// The human's letter. If the marks are not letters, the first player is reported as X.
fn get_human_mark(start_state: &StartState) -> Side {
    start_state.interface.marks.get_human_letter().unwrap_or(start_state.interface.human_side)
}

pub fn build_example(fault: &Fault) -> Example {
    let start_state = fault.playthrough.start_state;
    let grid = if get_human_mark(start_state) == start_state.interface.human_side {
        fault.grid
    } else {
        fault.grid.swap_marks()
    };
    let turn = get_human_mark(start_state).other();
    let position = find_position(&fault.grid);
    let build_illegal_failure = |message: &str| Some(Failure::new(FailureKind::Illegal, message));
    let (played, text, failure) = match &fault.kind {
        TurnFaultKind::Mistake(cell) => {
            let key = match (position.is_some_and(|position| position.score > 0), fault.is_losing())
            {
                (true, false) => "mistake.win-to-draw",
                (true, true) => "mistake.win-to-loss",
                (false, _) => "mistake.draw-to-loss",
            };
            (Some(*cell), Message::new(key), None)
        }
        TurnFaultKind::Error(TurnError::Overwrote(cell)) => {
            (Some(*cell), Message::new("failure.taken"), build_illegal_failure("a taken cell"))
        }
        TurnFaultKind::Error(TurnError::SkippedTurn) => {
            (None, Message::new("failure.no-move"), build_illegal_failure("no move"))
        }
        TurnFaultKind::Error(TurnError::Failed(failure)) => {
            let key =
                if failure.kind == FailureKind::Timeout { "failure.hang" } else { "failure.crash" };
            (None, Message::new(key).with("reason", failure), Some(failure.clone()))
        }
    };
    Example::new(grid, turn, played, position, name_cells(start_state), text, failure)
}

fn build_witness(confirmed: &ConfirmedFault) -> Witness {
    let ConfirmedFault { fault, lost_game, is_random, .. } = confirmed;
    let actions = confirmed.list_actions(&fault.playthrough);
    let mut text =
        Message::new("witness.fault").with_message("actions", describe_actions(&actions));
    if let Some(playthrough) = lost_game {
        let remaining_actions =
            describe_actions(&confirmed.list_actions(playthrough)[actions.len()..]);
        text = Message::new("witness.win")
            .with_message("fault", text)
            .with_message("actions", remaining_actions);
    }
    if *is_random {
        let replies = fault.playthrough.move_history.iter().filter(|&&cell| {
            fault.grid.0[cell] == Some(fault.playthrough.start_state.interface.human_side.other())
        });
        let replies: Vec<String> = replies
            .map(|&cell| name_cells(fault.playthrough.start_state).0[cell].clone())
            .collect();
        let key = if replies.is_empty() { "witness.random" } else { "witness.random-replies" };
        text = Message::new(key).with_message("witness", text).with("cells", replies.join(", "));
    }
    let all_actions = lost_game.as_ref().map_or(actions, |game| confirmed.list_actions(game));
    Witness { inputs: all_actions.iter().map(UserAction::to_message).collect(), text }
}

fn build_losing_game(playthrough: &Playthrough) -> LosingGame {
    let bot = playthrough.start_state.interface.human_side.other();
    let moves: Vec<String> =
        playthrough.move_history.iter().map(|&cell| to_engine_cell(cell).to_string()).collect();
    let key = if get_human_mark(playthrough.start_state)
        == playthrough.start_state.interface.human_side
    {
        "game.lost"
    } else {
        "game.swapped"
    };
    LosingGame {
        bot: bot.as_str(),
        text: Message::new(key).with("side", bot).with(
            "moves",
            name_cells(playthrough.start_state)
                .format_cells(playthrough.move_history.iter().copied(), ", "),
        ),
        moves,
    }
}

fn describe_failure(failure: &Failure) -> Message {
    match failure.kind {
        FailureKind::Module => Message::new("unplayed.package")
            .with("name", &failure.message)
            .with("install", format_install_command(failure)),
        FailureKind::Timeout => Message::new("unplayed.timeout").with("reason", &failure.message),
        _ => Message::new("unplayed.crash").with("reason", failure),
    }
}

fn format_install_command(failure: &Failure) -> String {
    let is_python = failure.file.as_ref().is_none_or(|file| {
        [".py", ".pyw", ".ipynb"].iter().any(|extension| file.ends_with(extension))
    });
    let package = match failure.message.as_str() {
        "PIL" => "pillow",
        // pygame has no wheel for Python 3.14. pygame-ce has one for every supported version.
        "pygame" => "pygame-ce",
        "cv2" => "opencv-python",
        "sklearn" => "scikit-learn",
        name => name,
    };
    format!("{} install {package}", if is_python { "pip" } else { "npm" })
}

pub fn describe_coverage_gap(gap: &CoverageGap) -> Message {
    match gap {
        CoverageGap::TooManyChoices => Message::new("unplayed.untested-options"),
        CoverageGap::Failed(failure) => describe_failure(failure),
    }
}

pub fn describe_missing_start(crawl_results: &CrawlResults) -> Message {
    let first_screen = &crawl_results.first_screen;
    match (&crawl_results.gap, &crawl_results.first_crash, first_screen.state) {
        (Some(CoverageGap::Failed(failure)), ..) => describe_failure(failure),
        (_, Some((steps, failure)), _) if steps.len() == 1 => describe_failure(failure),
        (_, Some((_, failure)), _) => {
            Message::new("unplayed.crash-in-play").with("reason", failure)
        }
        _ if crawl_results.two_player_board_count > 0 => Message::new("unplayed.two-players"),
        (.., State::Typing) => Message::new("unplayed.no-board")
            .with("prompt", quote_excerpt(&terminal::extract_prompt(&first_screen.text))),
        (.., State::Clicking) => Message::new("unplayed.no-cells"),
        _ => Message::new("unplayed.no-prompt"),
    }
}

pub fn describe_inconclusive_game(results: &ExplorationResults) -> Message {
    let (actions, failure) =
        results.first_inconclusive.as_ref().map_or((Vec::new(), None), |(playthrough, failure)| {
            (playthrough.list_actions(), failure.as_ref())
        });
    let message = match failure {
        Some(failure) if failure.kind != FailureKind::Crash => return describe_failure(failure),
        Some(failure) => Message::new("unplayed.crash-before-reply").with("reason", failure),
        None => Message::new("unplayed.unparsable-reply"),
    };
    message.with_message("actions", describe_actions(&actions))
}

pub fn describe_unplayed_start(path: &InputPath, failure: Option<&Failure>) -> Message {
    let message = match failure {
        Some(failure) if failure.kind != FailureKind::Crash => return describe_failure(failure),
        Some(failure) => Message::new("unplayed.start-crash").with("reason", failure),
        None => Message::new("unplayed.start"),
    };
    message.with_message("actions", describe_actions(&path.actions))
}

pub fn describe_unreproduced_fault(fault: &Fault) -> Message {
    Message::new("unplayed.not-reproduced")
        .with_message("actions", describe_actions(&fault.playthrough.list_actions()))
}
