//! Checks a whole game by playing it through its user interface.
//!
//! `startup` crawls the menus for each start state, and `board` infers how to enter moves and parse
//! the board. `explore` plays every game, `witness` reproduces a fault, and `check` decides the
//! verdict.

mod assessment;
mod board;
mod check;
mod explore;
mod faulty_turn;
mod observation;
mod playthrough;
pub mod protocol;
pub mod regression;
mod report_builder;
mod results;
mod startup;
mod unplayable;
mod verdict;
mod witness;

pub use check::{
    GameCheckResult, GameProgress, GameSettings, PlayError, PlayStage, check_game,
    is_two_player_only,
};
pub use faulty_turn::FaultyTurn;
pub use unplayable::{RecordedRuns, judge_unplayable};
