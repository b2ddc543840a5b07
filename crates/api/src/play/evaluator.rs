//! Evaluates positions with the solver and the alpha-beta search, under the small budgets of a move
//! explanation or a game review.

use crate::book::{self, BookLookup};
use noughts_engine::{Analysis, Estimate, Limits, Opponent, Position, Solution, Solver, Stop};
use std::collections::HashMap;
use std::time::Duration;

pub const TABLE_BYTES: usize = 128 << 20;
/// Searches are limited by node count, so that explanations are deterministic. `SEARCH_TIMEOUT`
/// applies only on a slow machine.
const SOLVER_NODE_BUDGET: u64 = 100_000;
const ALPHA_BETA_NODE_BUDGET: u64 = 60_000;
const SEARCH_TIMEOUT: Duration = Duration::from_millis(700);
/// A position past a leaf of the book is probably a win, so its proof gets a larger budget.
const OUT_OF_BOOK_NODE_BUDGET: u64 = 1_000_000;
const OUT_OF_BOOK_TIMEOUT: Duration = Duration::from_secs(3);

pub struct PositionEvaluator {
    solver: Solver,
    estimator: Opponent,
    limits: Limits,
    book_cache: HashMap<Position, BookLookup>,
}

impl PositionEvaluator {
    pub fn new(stop: &Stop) -> Self {
        Self {
            solver: Solver::new().memory(TABLE_BYTES),
            estimator: crate::analysis::create_estimator(),
            limits: Limits::none().time(SEARCH_TIMEOUT).stop(stop.clone()),
            book_cache: HashMap::new(),
        }
    }

    /// Looks up `position` in the book. The result is cached, since a lookup tries every move order.
    fn probe_book(&mut self, position: &Position) -> BookLookup {
        *self.book_cache.entry(position.clone()).or_insert_with_key(book::look_up_position)
    }

    /// Solves `position`, and adds the book's result if it has one.
    pub fn solve_position(&mut self, position: &Position) -> Solution {
        let mut solution =
            self.solver.solve(position, &self.limits.clone().nodes(SOLVER_NODE_BUDGET));
        if let Some(known_win) = self.probe_book(position).known_win {
            known_win.add_to_solution(&mut solution);
        }
        solution
    }

    /// Like [`PositionEvaluator::solve_position`], but retries with a larger budget if one of
    /// `recent_positions` may be past a leaf of the book.
    pub fn solve_with_history(
        &mut self,
        position: &Position,
        recent_positions: &[Position],
    ) -> Solution {
        let solution = self.solve_position(position);
        let is_past_book_leaf = |position| self.probe_book(position).is_past_leaf;
        if solution.outcome.is_some() || !recent_positions.iter().any(is_past_book_leaf) {
            return solution;
        }
        let limits = self.limits.clone().nodes(OUT_OF_BOOK_NODE_BUDGET).time(OUT_OF_BOOK_TIMEOUT);
        self.solver.solve(position, &limits)
    }

    pub fn analyse_position(&mut self, position: &Position) -> Analysis {
        let mut analysis =
            self.solver.analyse(position, &self.limits.clone().nodes(SOLVER_NODE_BUDGET));
        if let Some(known_win) = self.probe_book(position).known_win {
            known_win.add_to_analysis(&mut analysis);
        }
        analysis
    }

    pub fn estimate_position(&mut self, position: &Position) -> Option<Estimate> {
        self.estimator.estimate(position, &self.limits.clone().nodes(ALPHA_BETA_NODE_BUDGET))
    }
}
