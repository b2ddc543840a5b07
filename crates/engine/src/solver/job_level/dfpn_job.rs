//! A job that uses only the solver, with no guidance from the alpha-beta search.

use super::job::RelativeNode;
use super::job_context::{Cancelled, JobContext};
use crate::solver::dfpn::numbers::ProofNumbers;
use crate::solver::portfolio::prover::jobs::NodeStatus;

/// Searches the job's node for about `node_budget` nodes. If that neither solves it nor reaches
/// `thresholds`, expands it.
pub fn run_dfpn_search(
    context: &mut JobContext,
    thresholds: ProofNumbers,
    node_budget: u64,
) -> Result<(), Cancelled> {
    let (prover, job_query) = (context.resources.prover, context.job.to_job_query());
    // The tiling and pairing searches run only on a top-level query, and use `node_budget` as their
    // own budget.
    let is_root = context.job.path.moves.is_empty();
    let status =
        match is_root.then(|| context.solve_query(RelativeNode::Current, node_budget.max(1))) {
            Some(Some(query_result)) => NodeStatus::Solved(query_result),
            Some(None) => prover.search_until(&job_query, thresholds, 1, &context.monitor),
            None => prover.search_until(&job_query, thresholds, node_budget, &context.monitor),
        };
    match status {
        NodeStatus::Solved(query_result) => {
            context.prove_result(RelativeNode::Current, query_result).map(drop)
        }
        NodeStatus::Open(numbers)
            if !is_root && node_budget > 0 && !numbers.are_below(thresholds) =>
        {
            context.record_estimate(&[], numbers, 1.0);
            Ok(())
        }
        NodeStatus::Open(_) => expand_node(context),
    }
}

/// Proves the moves that the table has solved, and reports the numbers of the others.
fn expand_node(context: &mut JobContext) -> Result<(), Cancelled> {
    let moves = context
        .resources
        .prover
        .list_child_statuses(&context.job.to_job_query(), context.find_unexpanded_moves());
    let mut solved_moves = Vec::new();
    for &(cell, _, status) in &moves {
        if let NodeStatus::Solved(query_result) = status {
            solved_moves.push((cell, query_result));
        }
    }
    // A small zone refutes many other moves, whose proofs then need not be written.
    solved_moves.sort_by_key(|(_, query_result)| query_result.zone.len());
    for (cell, query_result) in solved_moves {
        if context.find_unexpanded_moves().contains(cell)
            && context.prove_result(RelativeNode::AfterMove(cell as u16), query_result)?
        {
            return Ok(());
        }
    }
    let unexpanded_moves = context.find_unexpanded_moves();
    for (cell, rank_penalty, status) in moves {
        if let NodeStatus::Open(numbers) = status
            && unexpanded_moves.contains(cell)
        {
            context.record_estimate(&[cell], numbers, rank_penalty);
        }
    }
    Ok(())
}
