//! A game between the user and the computer, independent of the user interface.

use crate::assets::BOOK;
use crate::terminal::format;
use noughts_api::book::PROOF_TIMEOUT;
use noughts_engine::{
    Analysis, Basis, Cell, Choice, Error, Level, Limits, Opponent, Position, Side, Solver, Stop,
};
use std::time::Duration;

/// A search speed, in nodes times board cells per second, that any machine reaches. A seeded game
/// has a node limit, so that its moves do not depend on timing.
const SEEDED_CELL_NODES_PER_SECOND: f64 = 8e6;
const MAX_SOLVABLE_CELL_COUNT: usize = 64;

#[derive(Clone, Copy, PartialEq)]
pub enum UserCommand {
    Move(Cell),
    Hint,
    Undo,
    Values,
    New,
    Quit,
}

pub const COMMAND_NAMES: [(&str, UserCommand); 5] = [
    ("hint", UserCommand::Hint),
    ("undo", UserCommand::Undo),
    ("values", UserCommand::Values),
    ("new", UserCommand::New),
    ("quit", UserCommand::Quit),
];

pub struct GameSession {
    pub side: Side,
    pub level: Level,
    /// Each position so far, with the move that led to it.
    history: Vec<(Position, Option<Cell>)>,
    seed: u64,
    limits: Limits,
}

impl GameSession {
    pub fn new(
        start: Position,
        side: Side,
        level: Level,
        seed: Option<u64>,
        time: Duration,
    ) -> Self {
        let mut limits = Limits::none().time(time);
        if seed.is_some() {
            let cell_count = start.rules().cells().len() as f64;
            limits = limits
                .nodes((time.as_secs_f64() * SEEDED_CELL_NODES_PER_SECOND / cell_count) as u64);
        }
        Self {
            side,
            level,
            history: vec![(start, None)],
            seed: seed.unwrap_or_else(noughts_api::generate_seed),
            limits,
        }
    }

    pub fn position(&self) -> &Position {
        &self.history[self.history.len() - 1].0
    }

    pub fn last_move(&self) -> Option<Cell> {
        self.history[self.history.len() - 1].1
    }

    pub fn is_computer_turn(&self) -> bool {
        self.position().outcome().is_none() && self.position().turn() != self.side
    }

    pub fn parse_command(&self, text: &str) -> Result<UserCommand, Error> {
        let word = text
            .trim()
            .trim_start_matches('\u{feff}')
            .to_lowercase()
            .replace('?', "hint")
            .replace("exit", "quit");
        match COMMAND_NAMES.into_iter().find(|(name, _)| word == *name || word == name[..1]) {
            Some((_, command)) => Ok(command),
            None => self.position().rules().parse_cell(text).map(UserCommand::Move),
        }
    }

    pub fn play(&mut self, cell: Cell) -> Result<(), Error> {
        self.history.push((self.position().after(cell)?, Some(cell)));
        Ok(())
    }

    /// Reverts to the position before the user's last move. Returns `false` if there is none.
    pub fn undo(&mut self) -> bool {
        let previous_index = self.history[..self.history.len() - 1]
            .iter()
            .rposition(|(position, _)| position.turn() == self.side);
        if let Some(index) = previous_index {
            self.history.truncate(index + 1);
        }
        previous_index.is_some()
    }

    pub fn restart(&mut self) {
        self.history.truncate(1);
        self.seed = self.seed.wrapping_add(1_000);
    }

    /// Returns a closure that chooses a move at `level` until `stop` is set. It can run on any
    /// thread.
    pub fn create_move_search(
        &self,
        level: Level,
        stop: Stop,
    ) -> impl FnOnce() -> Option<Choice> + use<> {
        let (position, limits) = (self.position().clone(), self.limits.clone().stop(stop));
        // A game has at most 400 moves, so no two moves of any two games share a seed.
        let seed = self.seed.wrapping_mul(401).wrapping_add(self.history.len() as u64);
        let overtime = self.is_computer_turn().then_some(PROOF_TIMEOUT);
        move || Opponent::new(level, seed).with_book(&BOOK, overtime).choose(&position, &limits)
    }

    pub fn create_analysis_search(&self, stop: Stop) -> impl FnOnce() -> Analysis + use<> {
        let (position, limits) = (self.position().clone(), self.limits.clone().stop(stop));
        move || {
            let mut analysis = Solver::new().analyse(&position, &limits);
            if let Some(known_win) = BOOK.find_known_win(&position) {
                known_win.add_to_analysis(&mut analysis);
            }
            analysis
        }
    }

    pub fn format_introduction(&self) -> String {
        let rules = self.position().rules();
        format!(
            "{} in a row on {}×{}. You are {}; the computer's level is {}.",
            rules.k(),
            rules.cols(),
            rules.rows(),
            self.side,
            self.level
        )
    }

    pub fn format_outcome(&self) -> Option<String> {
        self.position().outcome().map(format::format_outcome)
    }
}

/// Formats the move of `choice`, and notes if it is an estimate. On a large board, where estimates
/// are usual, it also notes a proved win.
pub fn format_choice(choice: &Choice, position: &Position) -> String {
    let is_large = position.rules().cells().len() > MAX_SOLVABLE_CELL_COUNT;
    let annotation = match choice.basis {
        Basis::Estimated(_) => " (an estimate: too large to solve in time)",
        Basis::Proved { outcome, .. } if is_large && outcome.winner() == Some(position.turn()) => {
            " (proved to win)"
        }
        _ => "",
    };
    format!("{}{annotation}", choice.cell)
}
