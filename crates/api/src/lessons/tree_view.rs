//! Operations of the tree view.

use super::concurrency_limit;
use crate::game::GameRequest;
use crate::operation::RequestContext;
use noughts_engine::Stop;
use noughts_messages::Message;
use noughts_trace::view::{Expansion, View};
use noughts_trace::{Options, Recording, SearchProblem, comparison, tree};
use serde::{Deserialize, Serialize};
use std::collections::HashMap;
use std::sync::{Mutex, PoisonError};
use ts_rs::TS;

/// A board search or a tree with at most this many nodes is expanded by default.
const MAX_EXPANDED_SEARCH_NODE_COUNT: u64 = 60;
const MAX_EXPANDED_TREE_NODE_COUNT: usize = 1_100;
/// The node limit of each search in a comparison, which runs up to 11 searches.
const COMPARISON_NODE_LIMIT: u64 = 1_000_000;

/// A board or a tree, and the search options.
#[derive(Deserialize, TS)]
#[ts(optional_fields)]
struct ProblemRequest {
    game: Option<GameRequest>,
    /// The next move of the game, if the search is to explain it.
    played: Option<String>,
    tree: Option<String>,
    branching: Option<usize>,
    #[serde(default)]
    options: Options,
}

impl ProblemRequest {
    fn create_problem(&self, stop: &Stop) -> Result<SearchProblem, Message> {
        let mut problem = if let Some(game) = &self.game {
            let position = game.restore_position()?;
            match &self.played {
                Some(cell) => SearchProblem::from_move(position, cell.parse()?, self.options)?,
                None => SearchProblem::from_board(position, self.options)?,
            }
        } else {
            let text = self.tree.as_deref().unwrap_or_default();
            SearchProblem::from_tree(tree::parse_tree(text, self.branching)?, self.options)?
        };
        problem.stop = stop.clone();
        Ok(problem)
    }
}

#[derive(Deserialize, TS)]
#[ts(optional_fields)]
pub struct TraceRequest {
    problem: ProblemRequest,
    step: u32,
    /// Whether to expand all nodes, up to the node limit. By default, only a small search is
    /// expanded.
    unfolded: Option<bool>,
    /// By node ID, whether the user has expanded or collapsed the node.
    #[serde(default)]
    open: HashMap<String, bool>,
}

/// Caches the most recent recording, so that stepping through a trace does not repeat the search.
#[derive(Default)]
pub struct RecordingCache(Mutex<Option<Recording>>);

impl RecordingCache {
    /// Returns the view of `request.step`. Fails if the input is invalid or the search is too
    /// large.
    pub fn get_view(&self, request: &TraceRequest, stop: &Stop) -> Result<View, Message> {
        let _guard = concurrency_limit::acquire_tree_lock(request.problem.tree.as_deref());
        let problem = request.problem.create_problem(stop)?;
        let lock_cache = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        // The cache is unlocked during the search, so that a large trace does not block other
        // requests.
        let cached = lock_cache().take().filter(|cached| cached.problem.is_same_search(&problem));
        let mut recording = cached.map_or_else(|| Recording::new(problem), Ok)?;
        let is_small = match recording.problem.tree() {
            Some(tree) => tree.node_count() <= MAX_EXPANDED_TREE_NODE_COUNT,
            None => {
                recording.summary.node_count <= MAX_EXPANDED_SEARCH_NODE_COUNT
                    && request.problem.played.is_none()
            }
        };
        let is_expanded_by_default = request.unfolded.unwrap_or(is_small);
        let view = recording.create_view(
            request.step,
            Expansion { is_expanded_by_default, overrides: &request.open },
        );
        *lock_cache() = Some(recording);
        Ok(view)
    }
}

#[derive(Deserialize, TS)]
pub struct CompareRequest {
    problem: ProblemRequest,
}

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Comparison {
    /// The number of nodes that each search visits, or `null` if it exceeds the limit.
    node_counts: Vec<(&'static str, Option<u64>)>,
}

pub fn compare_searches(
    request: CompareRequest,
    context: RequestContext<Comparison>,
) -> Result<Comparison, Message> {
    let _guard = concurrency_limit::acquire_tree_lock(request.problem.tree.as_deref());
    let problem = request.problem.create_problem(context.stop)?;
    Ok(Comparison {
        node_counts: comparison::count_nodes_by_variant(&problem, COMPARISON_NODE_LIMIT).collect(),
    })
}

#[derive(Deserialize, TS)]
pub struct RandomTreeRequest {
    seed: String,
    #[serde(default)]
    options: Options,
}

#[derive(Deserialize, Serialize, TS)]
pub struct TreeText {
    tree: String,
}

pub fn generate_random_tree(
    request: RandomTreeRequest,
    _: RequestContext<TreeText>,
) -> Result<TreeText, Message> {
    let mut rng = fastrand::Rng::with_seed(noughts_trace::seed::hash_seed(&request.seed));
    let depth = rng.u32(2..=4) as usize;
    let tree = if request.options.generates_chance_nodes() {
        let branching_factor = if depth == 2 { 3 } else { 2 };
        tree::generate_chance_tree(&mut rng, depth, branching_factor)
    } else {
        tree::generate_random_tree(&mut rng, depth, true)
    };
    Ok(TreeText { tree })
}

/// Returns `request` unchanged. Fails if its tree is invalid, or is a flat list of leaves that
/// needs a branching factor.
pub fn check_tree_is_nested(
    request: TreeText,
    _: RequestContext<TreeText>,
) -> Result<TreeText, Message> {
    let _guard = concurrency_limit::acquire_tree_lock(Some(&request.tree));
    tree::parse_tree(&request.tree, None)?.check_not_flat()?;
    Ok(request)
}
