//! Runs the selected search algorithm under a node limit.

use super::expectiminimax::search_expectiminimax;
use super::problem::SearchProblem;
use noughts_engine::textbook::{self, Event, Player};
use noughts_messages::Message;
use std::ops::ControlFlow;

/// The node limit of a recorded search. It allows minimax on the empty 3×3 board.
pub const MAX_RECORDED_NODE_COUNT: u64 = 600_000;
/// The node limit of a search that is only counted.
pub const MAX_COUNTED_NODE_COUNT: u64 = 5_000_000;
/// The node limit of a search with a transposition table, which bounds its memory.
const MAX_MEMOIZED_NODE_COUNT: u64 = 1_000_000;

/// The search exceeded this node limit.
#[derive(Debug, PartialEq)]
pub struct NodeLimitExceeded(pub u64);

impl From<NodeLimitExceeded> for Message {
    fn from(NodeLimitExceeded(node_limit): NodeLimitExceeded) -> Self {
        Self::new("error.too-large").with("max", node_limit)
    }
}

/// Returns the value of `problem`, and passes each event to `observe`. Fails if the search exceeds
/// `node_limit` or is cancelled.
pub(super) fn run_search(
    problem: &mut SearchProblem,
    node_limit: u64,
    observe: &mut dyn FnMut(Event<u32>),
) -> Result<f64, NodeLimitExceeded> {
    let options = problem.options;
    let node_limit =
        if options.remember { node_limit.min(MAX_MEMOIZED_NODE_COUNT) } else { node_limit };
    if problem
        .board()
        .is_some_and(|board| board.compute_min_node_count(&options) > node_limit as f64)
    {
        return Err(NodeLimitExceeded(node_limit));
    }
    let (mut node_count, should_abort) = (0, problem.create_abort_check());
    let mut observe = |event| {
        node_count += u64::from(matches!(event, Event::Enter { .. }));
        observe(event);
        if node_count > node_limit || should_abort() {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        }
    };
    let (pruning, key) = (options.to_pruning(), SearchProblem::compute_key);
    if problem.has_chance_nodes() {
        return search_expectiminimax(
            problem,
            options.is_pruning().then_some(pruning),
            &mut observe,
        )
        .ok_or(NodeLimitExceeded(node_limit));
    }
    let result = match (options.is_pruning(), options.remember) {
        (false, false) => textbook::minimax_observed(problem, observe),
        (false, true) => textbook::minimax_remembering(problem, key, observe),
        (true, false) => textbook::alpha_beta_observed(problem, pruning, observe),
        (true, true) => textbook::alpha_beta_remembering(problem, pruning, key, observe),
    };
    result.map(|result| result.value).ok_or(NodeLimitExceeded(node_limit))
}

/// Whether `value` is strictly better than `other` for `player`.
pub(super) fn is_better(player: Player, value: f64, other: f64) -> bool {
    if player == Player::Max { value > other } else { value < other }
}

/// The result and statistics of a search.
#[derive(Debug)]
pub struct Summary {
    pub value: f64,
    /// Whether any node was scored by the heuristic at the depth limit.
    pub is_estimated: bool,
    /// The first root move that achieves `value`. A leaf or a chance node has none.
    pub best_move: Option<u32>,
    /// Each searched root move, and the value that it returned.
    move_values: Vec<(u32, f64)>,
    pub node_count: u64,
    /// The number of visited nodes that were scored as leaves.
    pub leaf_count: u64,
    /// The number of visited nodes that were transposition table hits.
    pub table_hit_count: u64,
    /// On a tree, whether each node was visited.
    visited: Vec<bool>,
}

impl Summary {
    /// Returns the value that the root move `move_id` returned, if it was searched.
    pub fn get_move_value(&self, move_id: u32) -> Option<f64> {
        self.move_values.iter().find(|(other, _)| *other == move_id).map(|&(_, value)| value)
    }

    /// Returns the unvisited leaves, each as its 1-based number from the left and its node index.
    /// Returns `None` for a board.
    pub fn find_pruned_leaves(&self, problem: &SearchProblem) -> Option<Vec<(usize, u32)>> {
        let numbered_leaves = (1..).zip(problem.tree()?.iter_leaves());
        Some(numbered_leaves.filter(|&(_, leaf)| !self.visited[leaf as usize]).collect())
    }
}

/// Searches `problem` without recording it. Fails if the search exceeds `node_limit` or is
/// cancelled.
pub fn summarise_search(
    problem: &mut SearchProblem,
    node_limit: u64,
) -> Result<Summary, NodeLimitExceeded> {
    let tree_size = problem.tree().map_or(0, |tree| tree.node_count());
    let mut visited: Vec<bool> = (0..tree_size).map(|node| node == 0).collect();
    let (mut node_count, mut leaf_count, mut table_hit_count) = (0, 0, 0);
    let (mut depth, mut move_values) = (0, Vec::new());
    let value = run_search(problem, node_limit, &mut |event| match event {
        Event::Enter { .. } => node_count += 1,
        Event::Try(move_id) => {
            depth += 1;
            if tree_size > 0 {
                visited[move_id as usize] = true;
            }
        }
        Event::Undo { choice, value, .. } => {
            depth -= 1;
            if depth == 0 {
                move_values.push((choice, value));
            }
        }
        Event::Leaf(_) => leaf_count += 1,
        Event::Recall { .. } => table_hit_count += 1,
        _ => {}
    })?;
    let first_best = move_values.iter().find(|&&(_, move_value)| move_value == value);
    let best_move = first_best.filter(|_| !problem.is_chance_node()).map(|&(move_id, _)| move_id);
    Ok(Summary {
        value,
        is_estimated: problem.has_estimated(),
        best_move,
        move_values,
        node_count,
        leaf_count,
        table_hit_count,
        visited,
    })
}
