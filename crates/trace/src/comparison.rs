//! Compares a search with the same search under different options.

use super::options::{Algorithm, Evaluation, Options, Order};
use super::problem::SearchProblem;
use super::search::{MAX_COUNTED_NODE_COUNT, Summary, summarise_search};
use super::tree::Tree;

/// Returns the options to compare, by name. Each varies one setting of `problem`.
fn list_variants(problem: &SearchProblem) -> Vec<(&'static str, Options)> {
    let base_options = problem.options;
    let with_order = |order| Options { algorithm: Algorithm::AlphaBeta, order, ..base_options };
    let is_stochastic_tree = problem.tree().is_some_and(Tree::has_chance_nodes);
    let mut variants = vec![
        (
            if is_stochastic_tree { "expectiminimax" } else { "minimax" },
            Options { algorithm: Algorithm::Minimax, order: Order::Natural, ..base_options },
        ),
        ("natural", with_order(Order::Natural)),
        ("right-to-left", with_order(Order::RightToLeft)),
        ("worst-first", with_order(Order::WorstFirst)),
        ("best-first", with_order(Order::BestFirst)),
    ];
    if base_options.has_random_opponent() {
        variants.insert(0, ("expectimax", base_options));
    }
    let mut add_variant_pair = |disabled_name, enabled_name, set_option: fn(&mut Options, bool)| {
        for (name, is_enabled) in [(disabled_name, false), (enabled_name, true)] {
            let mut options = base_options;
            set_option(&mut options, is_enabled);
            variants.push((name, options));
        }
    };
    let Some(position) = problem.position() else { return variants };
    add_variant_pair("no-symmetry", "symmetry", |options, is_enabled| {
        options.symmetry = is_enabled
    });
    add_variant_pair("no-remember", "remember", |options, is_enabled| {
        options.remember = is_enabled
    });
    if base_options.depth.is_some() && position.rules().k() == 3 {
        add_variant_pair("open-lines", "textbook", |options, is_enabled| {
            options.evaluation =
                if is_enabled { Evaluation::Textbook } else { Evaluation::OpenLines };
        });
    }
    variants
}

/// Lazily searches each variant of `problem`, and yields its name and node count. The count is
/// `None` if it exceeds `node_limit`.
pub fn count_nodes_by_variant(
    problem: &SearchProblem,
    node_limit: u64,
) -> impl Iterator<Item = (&'static str, Option<u64>)> {
    let mut cache: Vec<(Options, Option<u64>)> = Vec::new();
    list_variants(problem).into_iter().map(move |(name, options)| {
        let cached_entry = cache.iter().find(|(cached_options, _)| *cached_options == options);
        if let Some(&(_, node_count)) = cached_entry {
            return (name, node_count);
        }
        let node_count = summarise_search(&mut problem.clone_with_options(options), node_limit)
            .ok()
            .map(|summary| summary.node_count);
        cache.push((options, node_count));
        (name, node_count)
    })
}

/// How minimax's choice at the root compares with that of expectimax.
#[derive(Clone, Copy, Debug)]
pub struct MinimaxContrast {
    /// Minimax's move, its minimax value, and its expected value against a random opponent.
    pub minimax_move: u32,
    pub minimax_value: f64,
    pub expected_value: f64,
    /// Expectimax's move, and its minimax value.
    pub expectimax_move: u32,
    pub worst_case_value: f64,
}

/// Searches `problem` against a perfect opponent, if `summary` is its result against a random one.
/// Returns `None` for any other search, and for a tree with chance nodes of its own.
pub fn compare_with_minimax(problem: &SearchProblem, summary: &Summary) -> Option<MinimaxContrast> {
    if !problem.options.has_random_opponent() || problem.tree().is_some_and(Tree::has_chance_nodes)
    {
        return None;
    }
    // A fresh window makes the value of every root move exact.
    let options =
        Options { algorithm: Algorithm::AlphaBeta, fresh_window: true, ..problem.options };
    let minimax =
        summarise_search(&mut problem.clone_with_options(options), MAX_COUNTED_NODE_COUNT).ok()?;
    let (minimax_move, expectimax_move) = (minimax.best_move?, summary.best_move?);
    Some(MinimaxContrast {
        minimax_move,
        minimax_value: minimax.value,
        expected_value: summary.get_move_value(minimax_move)?,
        expectimax_move,
        worst_case_value: minimax.get_move_value(expectimax_move)?,
    })
}
