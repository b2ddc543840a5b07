//! A resumable search for one position's value: first its outcome, and then the distance of a win.

use super::context::SolverContext;
use super::query::{QueryResult, create_query};
use crate::game::{Outcome, Position, Side};
use crate::solver::dfpn::node::UNLIMITED;

/// The node budget of the first round, which suffices for tic-tac-toe.
const FIRST_NODE_BUDGET: u64 = 64;
/// The query whether the side to move wins gets this multiple of the other query's budget. That
/// side wins far more often than it loses, and a draw needs both results anyway.
pub const MOVER_BUDGET_FACTOR: u64 = 6;

/// Returns the node budgets of successive rounds. They grow geometrically, so repeated work is a
/// small fraction of the total.
pub fn iter_round_budgets() -> impl Iterator<Item = u64> {
    std::iter::successors(Some(FIRST_NODE_BUDGET), |budget| Some(budget.saturating_mul(3)))
}

/// The proven results for one position so far.
pub struct ValueSearch {
    pub position: Position,
    /// Whether X, and whether O, can force a win.
    wins: [Option<bool>; 2],
    /// The best known move of the side to move.
    best_move: Option<usize>,
    /// The winner is proven to need more than this many moves.
    max_refuted_horizon: u8,
    pub plies: Option<u32>,
}

impl ValueSearch {
    pub fn new(position: Position) -> Self {
        let winner = position.outcome().and_then(Outcome::winner);
        let wins = [Side::X, Side::O].map(|side| position.outcome().map(|_| winner == Some(side)));
        let mut value_search = Self {
            position,
            wins,
            best_move: None,
            max_refuted_horizon: 0,
            plies: winner.map(|_| 0),
        };
        // Strategy stealing: if the second player could force a win, the first player could make an
        // arbitrary move and then follow the same strategy.
        if value_search.position.is_empty_board() {
            value_search.record_win_status(value_search.position.turn().other(), false);
        }
        value_search
    }

    /// Returns whether `side` can force a win, or `None` if that is not proven yet.
    pub fn get_win_status(&self, side: Side) -> Option<bool> {
        self.wins[side as usize]
    }

    pub fn record_win_status(&mut self, side: Side, wins: bool) {
        self.wins[side as usize] = Some(wins);
        if wins {
            self.wins[side.other() as usize] = Some(false);
        }
    }

    /// Records whether `side` can force a win, and the `cell` by which the side to move succeeds,
    /// if it does.
    pub fn record_result(&mut self, side: Side, wins: bool, cell: Option<usize>) {
        self.record_win_status(side, wins);
        self.best_move = cell.or(self.best_move);
    }

    pub fn get_outcome(&self) -> Option<Outcome> {
        match self.wins {
            [Some(true), _] => Some(Outcome::Win(Side::X)),
            [_, Some(true)] => Some(Outcome::Win(Side::O)),
            [Some(false), Some(false)] => Some(Outcome::Draw),
            _ => None,
        }
    }

    pub fn is_complete(&self) -> bool {
        self.plies.is_some() || self.get_outcome() == Some(Outcome::Draw)
    }

    /// Searches each unsolved query with a budget derived from `node_budget`. Returns the new
    /// results, each with its attacker.
    pub fn search_outcome(
        &mut self,
        context: SolverContext,
        node_budget: u64,
        on_progress: &mut dyn FnMut(),
    ) -> [Option<(Side, QueryResult)>; 2] {
        let mover = self.position.turn();
        let budgets = [
            (mover, node_budget.saturating_mul(MOVER_BUDGET_FACTOR)),
            (mover.other(), node_budget),
        ];
        budgets.map(|(side, node_budget)| {
            if self.get_win_status(side).is_some() {
                return None;
            }
            let query_result = context.solve_query(
                &create_query(&self.position, side, UNLIMITED),
                node_budget,
                on_progress,
            )?;
            self.record_result(side, query_result.attacker_wins, query_result.cell);
            Some((side, query_result))
        })
    }

    /// Searches about `node_budget` nodes for the minimum number of moves in which the winner can
    /// force the win.
    pub fn search_distance(
        &mut self,
        context: SolverContext,
        node_budget: u64,
        on_progress: &mut dyn FnMut(),
    ) {
        let Some(Outcome::Win(winner)) = self.get_outcome() else { return };
        let max_node_count = context.monitor.get_node_count().saturating_add(node_budget);
        while self.plies.is_none() {
            let (horizon, node_budget) = (
                self.max_refuted_horizon + 1,
                max_node_count.saturating_sub(context.monitor.get_node_count()),
            );
            let Some(query_result) = context.solve_query(
                &create_query(&self.position, winner, horizon),
                node_budget,
                on_progress,
            ) else {
                return;
            };
            // If the side to move loses, this move survives the longest horizon tested so far.
            self.best_move = query_result.cell.or(self.best_move);
            if query_result.attacker_wins {
                let reply_count =
                    if self.position.turn() == winner { horizon - 1 } else { horizon };
                self.plies = Some(u32::from(horizon) + u32::from(reply_count));
            } else {
                self.max_refuted_horizon = horizon;
            }
        }
    }

    /// Returns a move that preserves the outcome, or `None` if that is unknown or the position is
    /// terminal.
    pub fn find_best_move(&self, context: SolverContext) -> Option<usize> {
        if self.get_outcome().is_none() || self.position.outcome().is_some() {
            return None;
        }
        if self.best_move.is_some() {
            return self.best_move;
        }
        // A lost position or a drawn empty board is solved without a move, and all its moves are
        // equivalent.
        context.prover.find_best_heuristic_move(&create_query(
            &self.position,
            self.position.turn(),
            UNLIMITED,
        ))
    }
}
