//! Progress statistics of a job-level search.

use super::tree::{Branch, OpenNode};
use crate::game::{Cell, Rules};

/// The maximum number of AND nodes reported, from the root down.
const MAX_AND_NODE_COUNT: usize = 3;

/// The totals of all accepted reports, including those of earlier runs.
#[derive(Clone, Debug, Default)]
pub struct Progress {
    pub job_count: u64,
    pub node_count: u64,
    /// The number of positions that jobs have proven.
    pub proven_count: u64,
    /// The number of leaves that the current best proof tree still needs.
    pub pending_leaf_count: u64,
    /// The total run time of the jobs.
    pub seconds: f64,
    /// The AND nodes, all of whose moves must be refuted, on the line being searched.
    pub and_nodes: Vec<NodeProgress>,
}

/// The progress at one AND node.
#[derive(Clone, Debug)]
pub struct NodeProgress {
    /// The moves to the node from the root position.
    pub line: Vec<Cell>,
    pub refuted_count: usize,
    pub move_count: usize,
}

/// Counts the open leaves of the current best proof tree below `node`.
pub(super) fn count_pending_leaves(node: &OpenNode, is_and_node: bool) -> u64 {
    if is_and_node && !node.branches.is_empty() {
        return node.branches.iter().map(|branch| count_pending_leaves(&branch.child, false)).sum();
    }
    find_best_branch(node).map_or(1, |branch| count_pending_leaves(&branch.child, true))
}

fn find_best_branch(node: &OpenNode) -> Option<&Branch> {
    let compute_weighted_proof =
        |branch: &Branch| branch.child.numbers.disproof * branch.rank_penalty;
    node.branches.iter().min_by(|left, right| {
        compute_weighted_proof(left).total_cmp(&compute_weighted_proof(right))
    })
}

/// Returns the AND nodes along the best move at each OR node and the most-searched move at each AND
/// node.
pub(super) fn collect_and_nodes(
    rules: Rules,
    mut node: &OpenNode,
    mut is_and_node: bool,
) -> Vec<NodeProgress> {
    let (mut line, mut and_nodes) = (Vec::new(), Vec::new());
    while let Some(expansion) = &node.expansion
        && and_nodes.len() < MAX_AND_NODE_COUNT
    {
        if is_and_node {
            let moves = expansion.moves.len();
            let refuted_count = moves - expansion.unrefuted.cells.len();
            and_nodes.push(NodeProgress { line: line.clone(), refuted_count, move_count: moves });
        }
        let next_branch = match is_and_node {
            true => node.branches.iter().max_by_key(|branch| branch.child.node_count),
            false => find_best_branch(node),
        };
        let Some(branch) = next_branch else { break };
        line.push(rules.get_cell_at(branch.cell.into()));
        (node, is_and_node) = (&branch.child, !is_and_node);
    }
    and_nodes
}
