//! A job on a sparse board, where proof numbers cannot distinguish a strong quiet move from a weak
//! one. The alpha-beta search selects the attacker's moves one at a time, and the solver gets a
//! small node budget after each reply. This restricts only the attacker's moves, so it can delay
//! finding a win, but cannot produce a false one.

use super::job::RelativeNode;
use super::job_context::{Cancelled, JobContext};
use crate::alpha_beta::{self, SearchTables};
use crate::game::{CellSet, Position};
use crate::limits::SearchMonitor;
use crate::solver::dfpn::numbers::ProofNumbers;

/// The solver's node budget for the position after each reply.
const REPLY_NODE_BUDGET: u64 = 1_000;
/// The solver's node budget after a pass, whose zone may refute most of the replies.
const PASS_NODE_BUDGET: u64 = 10_000;
/// The range of the alpha-beta node budget, from an easy position to a hard one.
const MIN_NODE_BUDGET: u64 = 3_000;
const MAX_NODE_BUDGET: u64 = 190_000;
/// The factor by which each repeated alpha-beta search increases its budget.
const BUDGET_GROWTH_FACTOR: u64 = 4;
/// After each alpha-beta search, the solver gets its budget divided by this.
const NODES_PER_SOLVER_NODE: u64 = 12;
/// A position up to this absolute score gets the maximum budget, and each further
/// `SCORE_PER_HALVING` halves it.
const MAX_HARD_SCORE: i32 = 400;
const SCORE_PER_HALVING: i32 = 100;
/// The score difference that changes a proof number by a factor of e.
const SCORE_SCALE: f32 = 200.0;
/// Scores are clamped to this absolute value.
const MAX_SCORE: i32 = 4_000;
/// The unexpanded moves are assumed to score this much below the last move selected.
const RUNNER_UP_MARGIN: i32 = 30;
/// The same margin on an empty board, so that a move off the centre is tried only if the centre
/// appears to fail.
const CENTRE_MARGIN: i32 = 1_000;
/// The score of a won position rises with each move, so a line is penalized by this much per ply.
const EXPECTED_GAIN_PER_PLY: i32 = 15;

/// The alpha-beta search of one position with the attacker to move, and its latest result.
struct MoveSearch {
    /// The reply that leads here from the job's node, or `None` for that node itself.
    reply: Option<usize>,
    position: Position,
    allowed_moves: CellSet,
    best_move: Option<usize>,
    score: i32,
    /// The budget of the latest search, or 0 before the first.
    node_budget: u64,
}

/// Reports the alpha-beta score of the job's node as proof numbers.
pub fn evaluate_node(context: &mut JobContext, tables: &mut SearchTables) {
    let position = &context.job.position;
    let mut search = MoveSearch::new(None, position.clone(), position.get_empty_cells());
    while !search.is_complete() {
        search.deepen_search(tables, &context.monitor);
    }
    context.record_estimate(&[], to_proof_numbers(search.score), 1.0);
}

/// Solves the job's node if that is cheap, and otherwise reports estimates for its moves.
pub fn run_guided_search(
    context: &mut JobContext,
    tables: &mut SearchTables,
) -> Result<(), Cancelled> {
    if let Some(query_result) = context.solve_query(RelativeNode::Current, REPLY_NODE_BUDGET) {
        return context.prove_result(RelativeNode::Current, query_result).map(drop);
    }
    let position = &context.job.position;
    if context.job.to_query().is_attacker_to_move() {
        let search = MoveSearch::new(
            None,
            position.clone(),
            select_candidates(position, context.find_unexpanded_moves()),
        );
        return search_hardest_position(context, tables, vec![search]);
    }
    if prove_easy_replies(context)? {
        return Ok(());
    }
    let create_search = |reply: usize| {
        let mut next_position = position.clone();
        next_position.play_unchecked(reply);
        MoveSearch::new(Some(reply), next_position, position.get_empty_cells().without(reply))
    };
    search_hardest_position(
        context,
        tables,
        context.find_unexpanded_moves().into_iter().map(create_search).collect(),
    )
}

/// Returns the most central of `moves` on an empty board, where the alpha-beta search is too
/// shallow to be affected by the edges. Otherwise returns all `moves`.
fn select_candidates(position: &Position, moves: CellSet) -> CellSet {
    if !position.is_empty_board() {
        return moves;
    }
    let (rows, cols) = (position.rules().rows(), position.rules().cols());
    let compute_centre_distance = |cell: &usize| {
        (2 * (cell / cols) + 1).abs_diff(rows).pow(2)
            + (2 * (cell % cols) + 1).abs_diff(cols).pow(2)
    };
    moves.into_iter().min_by_key(compute_centre_distance).into_iter().collect()
}

/// Proves the replies that the solver refutes cheaply, and returns whether that solves the job's
/// node.
fn prove_easy_replies(context: &mut JobContext) -> Result<bool, Cancelled> {
    if context.find_unexpanded_moves().len() > 1
        && let Some(query_result) = context.solve_query(RelativeNode::AfterPass, PASS_NODE_BUDGET)
        && query_result.attacker_wins
        && context.prove_pass(query_result, PASS_NODE_BUDGET)
    {
        return Ok(true);
    }
    let mut untried_replies = context.find_unexpanded_moves();
    while let Some(reply) = untried_replies.first() {
        let node = RelativeNode::AfterMove(reply as u16);
        untried_replies = untried_replies.without(reply);
        if let Some(query_result) = context.solve_query(node, REPLY_NODE_BUDGET) {
            if context.prove_result(node, query_result)? {
                return Ok(true);
            }
            untried_replies &= context.find_unexpanded_moves();
        }
    }
    Ok(false)
}

/// Searches each position once, then deepens the one with the lowest score until it is complete,
/// and reports estimates for all. The others may never be needed.
fn search_hardest_position(
    context: &mut JobContext,
    tables: &mut SearchTables,
    mut searches: Vec<MoveSearch>,
) -> Result<(), Cancelled> {
    let get_priority = |search: &&mut MoveSearch| (search.node_budget > 0, search.score);
    while let Some(search) = searches.iter_mut().min_by_key(get_priority)
        && !search.is_complete()
        && (search.node_budget == 0 || search.reply.is_none() || !context.monitor.check_limits())
    {
        search.deepen_search(tables, &context.monitor);
        let node = search
            .reply
            .map_or(RelativeNode::Current, |reply| RelativeNode::AfterMove(reply as u16));
        let node_budget = search.node_budget / NODES_PER_SOLVER_NODE;
        if node_budget >= REPLY_NODE_BUDGET
            && let Some(query_result) = context.solve_query(node, node_budget)
        {
            if context.prove_result(node, query_result)? {
                return Ok(());
            }
            let unexpanded_moves = context.find_unexpanded_moves();
            searches.retain(|search| {
                search.reply.is_some_and(|reply| unexpanded_moves.contains(reply))
            });
        }
    }
    searches.iter().for_each(|search| search.report_estimates(context));
    Ok(())
}

impl MoveSearch {
    fn new(reply: Option<usize>, position: Position, allowed_moves: CellSet) -> Self {
        Self { reply, position, allowed_moves, best_move: None, score: 0, node_budget: 0 }
    }

    fn deepen_search(&mut self, tables: &mut SearchTables, monitor: &SearchMonitor) {
        self.node_budget = (self.node_budget * BUDGET_GROWTH_FACTOR).max(MIN_NODE_BUDGET);
        let search_monitor = SearchMonitor::start(
            &monitor.get_remaining_limits().without_time_and_nodes().nodes(self.node_budget),
        );
        let result = alpha_beta::search_position(
            &self.position,
            self.allowed_moves,
            tables,
            &search_monitor,
        );
        monitor.add_nodes(search_monitor.get_node_count());
        // The search returns a move outside `allowed_moves` only if all of those lose immediately.
        (self.best_move, self.score) = match result.principal_variation[0] {
            cell if self.allowed_moves.contains(cell) => (Some(cell), result.score),
            _ => (self.allowed_moves.first(), -MAX_SCORE),
        };
        self.score = self.score.clamp(-MAX_SCORE, MAX_SCORE);
    }

    /// Returns whether the budget suffices for the score. A wrong move costs most where the win is
    /// hardest, so a score closer to 0 requires a larger budget.
    fn is_complete(&self) -> bool {
        let halving_count = (self.score.abs() - MAX_HARD_SCORE).max(0) / SCORE_PER_HALVING;
        self.node_budget > MAX_NODE_BUDGET >> halving_count
    }

    fn report_estimates(&self, context: &mut JobContext) {
        let mut moves = Vec::from_iter(self.reply);
        let ply_count = context.job.path.moves.len() + moves.len();
        let score = self.score - EXPECTED_GAIN_PER_PLY * ply_count as i32;
        let Some(best_move) = self.best_move.filter(|_| self.is_complete()) else {
            return context.record_estimate(&moves, to_proof_numbers(score), 1.0);
        };
        let margin = if self.position.is_empty_board() { CENTRE_MARGIN } else { RUNNER_UP_MARGIN };
        context.record_estimate(&moves, to_proof_numbers(score - margin), 1.0);
        moves.push(best_move);
        // A first move off the centre, which an idle worker may try, keeps a rank penalty.
        let is_candidate =
            select_candidates(&self.position, self.position.get_empty_cells()).contains(best_move);
        let rank_penalty =
            if is_candidate { 1.0 } else { to_proof_numbers(CENTRE_MARGIN).disproof };
        context.record_estimate(&moves, to_proof_numbers(-score), rank_penalty);
    }
}

/// Converts `score` to the proof numbers of the side that it is for.
fn to_proof_numbers(score: i32) -> ProofNumbers {
    let disproof = (score as f32 / SCORE_SCALE).exp();
    ProofNumbers { proof: 1.0 / disproof, disproof }
}
