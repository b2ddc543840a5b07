//! The accumulated results of a set of played games.

use super::board::win_detection::{MissedWin, WonGames};
use super::playthrough::{Playthrough, TurnError, TurnResult, find_position};
use crate::oracle::Grid;
use crate::protocol::{Failure, FailureKind};
use std::collections::HashSet;
use std::time::Duration;

#[derive(Clone, Debug, PartialEq)]
pub enum TurnFaultKind {
    /// A legal move to this cell that forfeits a win or a draw.
    Mistake(usize),
    Error(TurnError),
}

#[derive(Clone, Debug)]
pub struct Fault<'a> {
    /// The game up to and including the faulty turn.
    pub playthrough: Playthrough<'a>,
    /// The position before the faulty turn.
    pub grid: Grid,
    pub kind: TurnFaultKind,
}

impl<'a> Fault<'a> {
    /// Returns the fault in the last turn of `playthrough`, if there is one.
    pub fn from_turn(playthrough: &Playthrough<'a>, turn_result: &TurnResult) -> Option<Self> {
        let mut grid = playthrough.grid;
        let kind = match turn_result {
            TurnResult::Moved { cell } => {
                grid.0[*cell] = None;
                (!find_position(&grid)?.is_optimal(*cell))
                    .then_some(TurnFaultKind::Mistake(*cell))?
            }
            TurnResult::Error(error) => TurnFaultKind::Error(error.clone()),
            _ => return None,
        };
        Some(Self { playthrough: playthrough.clone(), grid, kind })
    }

    pub fn is_mistake(&self) -> bool {
        matches!(self.kind, TurnFaultKind::Mistake(_))
    }

    pub fn is_hang(&self) -> bool {
        let TurnFaultKind::Error(TurnError::Failed(failure)) = &self.kind else { return false };
        failure.kind == FailureKind::Timeout
    }

    /// Whether the human can now force a win.
    pub fn is_losing(&self) -> bool {
        self.is_mistake()
            && find_position(&self.playthrough.grid).is_some_and(|position| position.score > 0)
    }
}

#[derive(Default)]
pub struct ExplorationResults<'a> {
    pub game_count: usize,
    /// The CPU time and blocked time of those games.
    pub elapsed: Duration,
    /// The positions in which the computer was to move.
    pub positions: HashSet<Grid>,
    /// At most one mistake and one error per position.
    pub faults: Vec<Fault<'a>>,
    /// The first game whose output was inconclusive.
    pub first_inconclusive: Option<(Playthrough<'a>, Option<Failure>)>,
    /// The first game that reached its end and then crashed.
    pub final_crash: Option<Playthrough<'a>>,
    /// The first turn in which a window threw an exception but still displayed its move.
    pub nonfatal_error: Option<Playthrough<'a>>,
    pub won_games: WonGames<'a>,
    pub missed_win: Option<MissedWin>,
    pub is_random: bool,
    /// Whether exploration stopped with games left to play.
    pub is_partial: bool,
    pub is_stopped: bool,
}

impl<'a> ExplorationResults<'a> {
    pub fn record(&mut self, playthrough: &Playthrough<'a>, turn_result: &TurnResult) {
        self.is_random |= playthrough.is_random;
        self.won_games.record(playthrough);
        if self.final_crash.is_none() && playthrough.get_final_crash().is_some() {
            self.final_crash = Some(playthrough.clone());
        }
        if matches!(turn_result, TurnResult::Moved { .. })
            && playthrough.get_nonfatal_error().is_some()
        {
            self.nonfatal_error.get_or_insert_with(|| playthrough.clone());
        }
        let mut grid = playthrough.grid;
        match turn_result {
            TurnResult::Moved { cell } => grid.0[*cell] = None,
            TurnResult::Inconclusive { failure } => {
                self.first_inconclusive
                    .get_or_insert_with(|| (playthrough.clone(), failure.clone()));
                return;
            }
            TurnResult::Stopped => {
                self.is_stopped = true;
                return;
            }
            TurnResult::GameOver | TurnResult::Error(_) => {}
        }
        if !grid.is_terminal() {
            self.positions.insert(grid);
        }
        if let Some(fault) = Fault::from_turn(playthrough, turn_result) {
            self.add_fault(fault);
        }
    }

    pub fn add_fault(&mut self, fault: Fault<'a>) {
        self.positions.insert(fault.grid);
        if !self.faults.iter().any(|existing| {
            existing.grid == fault.grid && existing.is_mistake() == fault.is_mistake()
        }) {
            self.faults.push(fault);
        }
    }

    pub fn merge(&mut self, other: Self) {
        self.game_count += other.game_count;
        self.elapsed += other.elapsed;
        self.positions.extend(other.positions);
        other.faults.into_iter().for_each(|fault| self.add_fault(fault));
        self.first_inconclusive = self.first_inconclusive.take().or(other.first_inconclusive);
        self.final_crash = self.final_crash.take().or(other.final_crash);
        self.nonfatal_error = self.nonfatal_error.take().or(other.nonfatal_error);
        self.missed_win = self.missed_win.take().or(other.missed_win);
        self.is_random |= other.is_random;
        self.is_partial |= other.is_partial;
        self.is_stopped |= other.is_stopped;
    }
}
