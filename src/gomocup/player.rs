//! The engine, which persists between moves and is limited by `Settings`.

use super::board::{Board, ENGINE_SIDE, Point};
use super::settings::Settings;
use crate::assets::BOOK;
use noughts_engine::{Basis, Level, Limits, Opponent, Solver, Stop};
use std::time::{Duration, Instant};

/// A longer search would not change the move on an empty board.
const EMPTY_BOARD_TIME_LIMIT: Duration = Duration::from_millis(100);

/// A move, and its score for the engine: from −1 for a loss to +1 for a win.
#[derive(Clone, Copy)]
pub struct SearchResult {
    pub point: Point,
    pub score: f64,
}

/// The start time and the cancellation flag of one command.
#[derive(Clone, Copy)]
pub struct Request<'a> {
    pub started_at: Instant,
    pub stop: &'a Stop,
}

#[derive(Default)]
pub struct Player {
    /// The engine, keyed by its table size in bytes and its thread count.
    opponent: Option<((usize, usize), Opponent)>,
}

impl Player {
    /// Searches for the engine's best move, using `budget_fraction` of the remaining time and of
    /// the node limit. Fails if the game is over or the position is invalid.
    pub fn search(
        &mut self,
        board: &Board,
        settings: &Settings,
        request: Request,
        budget_fraction: f64,
    ) -> Result<SearchResult, String> {
        let mut time_limit =
            settings.compute_time_limit().saturating_sub(request.started_at.elapsed());
        if board.count_stones() == 0 {
            time_limit = time_limit.min(EMPTY_BOARD_TIME_LIMIT);
        }
        let mut limits =
            Limits::none().time(time_limit.mul_f64(budget_fraction)).stop(request.stop.clone());
        if let Some(node_limit) = settings.get_node_limit() {
            limits = limits.nodes((node_limit as f64 * budget_fraction) as u64);
        }
        let choice = self
            .get_opponent(settings)
            .choose_in_setup(board.rules, &board.marks, ENGINE_SIDE, &limits)
            .map_err(|error| error.to_string())?
            .ok_or("the game is over")?;
        let score = match choice.basis {
            Basis::Proved { outcome, .. } => outcome.score_for(ENGINE_SIDE).into(),
            Basis::Estimated(estimate) => estimate.lean,
            _ => 0.0,
        };
        let point = board.get_point(choice.cell).expect("the move is on the board");
        Ok(SearchResult { point, score })
    }

    fn get_opponent(&mut self, settings: &Settings) -> &mut Opponent {
        let (table_bytes, thread_count) =
            (settings.compute_table_bytes(), settings.get_thread_count());
        self.opponent.take_if(|(configuration, _)| *configuration != (table_bytes, thread_count));
        let create_opponent = || {
            let solver = Solver::new().memory(table_bytes).threads(thread_count);
            let opponent = Opponent::new(Level::Perfect, noughts_api::generate_seed());
            ((table_bytes, thread_count), opponent.solver(solver).with_book(&BOOK, None))
        };
        &mut self.opponent.get_or_insert_with(create_opponent).1
    }
}
