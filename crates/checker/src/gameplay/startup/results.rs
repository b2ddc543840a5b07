//! The results of crawling a game's menus.

use super::start_state::{InputPath, StartState};
use crate::gameplay::protocol::{Screen, Step};
use crate::protocol::Failure;
use std::time::Duration;

#[derive(Default)]
pub struct CrawlResults {
    pub start_states: Vec<StartState>,
    /// Why some option could not be followed. It may lead to a stronger level.
    pub gap: Option<CoverageGap>,
    /// The first start state that was offered but cannot be played. It rules out a perfect verdict.
    pub unplayed_start: Option<UnplayedStart>,
    /// The number of boards that accepted moves with no computer reply.
    pub two_player_board_count: usize,
    /// Whether a board accepted some moves, but its interface could not be inferred.
    pub has_unparsable_board: bool,
    /// The screen at program startup.
    pub first_screen: Screen,
    /// The first crash that invalid input does not explain, with the steps that led to it.
    pub first_crash: Option<(Vec<Step>, Failure)>,
    pub is_stopped: bool,
    /// The maximum [`Screen::elapsed`] of a run.
    pub max_run_duration: Duration,
}

#[derive(Clone, Debug)]
pub enum CoverageGap {
    TooManyChoices,
    Failed(Failure),
}

pub struct UnplayedStart {
    pub path: InputPath,
    pub failure: Option<Failure>,
    /// Whether it could be a stronger level of a side assignment that was played.
    pub may_be_stronger: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum PromptDetection {
    Playable,
    NotMovePrompt,
    /// The board is for two human players.
    TwoPlayer,
    /// The board accepts moves, but its output cannot be parsed.
    Unparsable,
    Undecided,
}
