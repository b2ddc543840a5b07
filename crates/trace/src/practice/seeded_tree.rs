//! Generates the tree of an exercise from a seed. Shared links require that a seed gives the same
//! tree in every release.

use crate::options::{Algorithm, Options};
use crate::problem::SearchProblem;
use crate::search::{MAX_RECORDED_NODE_COUNT, summarise_search};
use crate::seed::hash_seed;
use crate::tree::{self, shuffle_portably};
use fastrand::Rng;
use noughts_messages::Message;
use std::ops::RangeInclusive;

pub const DEPTH_RANGE: RangeInclusive<usize> = 2..=4;
pub const DEFAULT_DEPTH: usize = 3;
/// The maximum leaf count of a complete tree.
const MAX_LEAF_COUNT: usize = 256;
const MIN_LEAF_VALUE: i32 = -9;
/// The number of random trees whose median is the difficulty of their shape.
const REFERENCE_TREE_COUNT: usize = 15;
/// The number of swaps after which the local search restarts from a new permutation.
const MAX_SWAP_COUNT: usize = 1_000;

/// The parameters of a generated tree.
#[derive(Clone, Debug)]
pub struct TreeSeed {
    pub text: String,
    /// It is clamped to `DEPTH_RANGE`.
    pub depth: usize,
    /// If set, the tree is complete, and equally difficult for every `text`.
    pub branching_factor: Option<usize>,
}

impl TreeSeed {
    /// Returns the text of the tree for a search with `options`. Fails if `branching_factor` is
    /// below 2, or gives more than `MAX_LEAF_COUNT` leaves.
    pub fn generate_tree(&self, options: &Options) -> Result<String, Message> {
        let depth = self.depth.clamp(*DEPTH_RANGE.start(), *DEPTH_RANGE.end());
        let fits = |factor: &usize| factor.pow(depth as u32) <= MAX_LEAF_COUNT;
        let max_factor = (2..).take_while(fits).last().unwrap_or(2);
        if self.branching_factor.is_some_and(|factor| !(2..=max_factor).contains(&factor)) {
            return Err(Message::new("error.seed-branching")
                .with("depth", depth)
                .with("max", max_factor));
        }
        let rng = &mut Rng::with_seed(hash_seed(&self.text));
        Ok(match self.branching_factor {
            factor if options.generates_chance_nodes() => {
                tree::generate_chance_tree(rng, depth, factor.unwrap_or(2))
            }
            Some(branching_factor) => {
                let options = Options { algorithm: Algorithm::AlphaBeta, ..*options };
                CompleteTrees { depth, branching_factor, options }.generate_tree(rng)
            }
            None => generate_irregular_tree(rng, depth),
        })
    }
}

/// Returns a tree with two or three children per node, in which even strict cutoffs prune at least
/// `depth` leaves.
fn generate_irregular_tree(rng: &mut Rng, depth: usize) -> String {
    loop {
        let text = tree::generate_random_tree(rng, depth, false);
        let strict_options = Options { strict: true, ..Options::default() };
        if measure_difficulty(&text, strict_options).pruned_leaf_count >= depth {
            return text;
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Difficulty {
    pruned_leaf_count: usize,
    visited_node_count: usize,
}

fn measure_difficulty(text: &str, options: Options) -> Difficulty {
    let tree = tree::parse_tree(text, None).expect("a generated tree is valid");
    let mut problem = SearchProblem::from_tree(tree, options).expect("it declares no players");
    let summary = summarise_search(&mut problem, MAX_RECORDED_NODE_COUNT).expect("it is small");
    Difficulty {
        pruned_leaf_count: summary.find_pruned_leaves(&problem).unwrap_or_default().len(),
        visited_node_count: summary.node_count as usize,
    }
}

/// The complete trees of one shape, under one search.
struct CompleteTrees {
    depth: usize,
    branching_factor: usize,
    options: Options,
}

impl CompleteTrees {
    /// Returns a random tree with the target difficulty, by a local search that swaps two leaves.
    /// The target is the difficulty of an existing tree, so the restarts eventually reach it.
    fn generate_tree(&self, rng: &mut Rng) -> String {
        let target = self.find_target_difficulty();
        let measure_distance = |leaves: &[i32]| {
            let actual = measure_difficulty(&self.format_tree(leaves), self.options);
            actual.pruned_leaf_count.abs_diff(target.pruned_leaf_count)
                + actual.visited_node_count.abs_diff(target.visited_node_count)
        };
        loop {
            let mut leaves = self.generate_leaves(rng);
            let mut distance = measure_distance(&leaves);
            for _ in 0..MAX_SWAP_COUNT {
                if distance == 0 {
                    return self.format_tree(&leaves);
                }
                let [first, second] = [(); 2].map(|()| rng.u32(..leaves.len() as u32) as usize);
                leaves.swap(first, second);
                match measure_distance(&leaves) {
                    new_distance if new_distance <= distance => distance = new_distance,
                    _ => leaves.swap(first, second),
                }
            }
        }
    }

    /// Returns the median difficulty of a fixed sample, among its trees with pruning if it has any.
    fn find_target_difficulty(&self) -> Difficulty {
        let rng = &mut Rng::with_seed(0);
        let mut sample: Vec<Difficulty> = (0..REFERENCE_TREE_COUNT)
            .map(|_| {
                measure_difficulty(&self.format_tree(&self.generate_leaves(rng)), self.options)
            })
            .collect();
        sample.sort_unstable();
        let unpruned_count = sample.partition_point(|tree| tree.pruned_leaf_count == 0);
        sample[unpruned_count.midpoint(sample.len()).min(sample.len() - 1)]
    }

    /// Returns distinct values, so that no tie makes the pruning depend on a convention.
    fn generate_leaves(&self, rng: &mut Rng) -> Vec<i32> {
        let leaf_count = self.branching_factor.pow(self.depth as u32);
        let mut leaves: Vec<i32> = (MIN_LEAF_VALUE..).take(30.max(leaf_count * 4 / 3)).collect();
        shuffle_portably(rng, &mut leaves);
        leaves.truncate(leaf_count);
        leaves
    }

    fn format_tree(&self, leaves: &[i32]) -> String {
        if let [leaf] = leaves {
            return leaf.to_string();
        }
        let subtrees = leaves.chunks(leaves.len() / self.branching_factor);
        let children: Vec<String> = subtrees.map(|subtree| self.format_tree(subtree)).collect();
        format!("[{}]", children.join(","))
    }
}
