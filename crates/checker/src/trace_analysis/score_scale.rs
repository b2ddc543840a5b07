//! Infers the meaning of a search's scores from its results in terminal and near-terminal
//! positions.

use super::search_tree::{Node, SearchTree};
use crate::value::{deduplicate, list_pointers, to_number};
use noughts_engine::Side;
use serde_json::Value;

/// The side for which a high score is good, if `ScoreScale::sign` is positive.
#[derive(Clone, Copy, PartialEq)]
enum Perspective {
    /// The side to move at the root.
    Root,
    X,
    /// The side to move at each node, as in negamax.
    Mover,
}

pub struct ScoreScale {
    /// The JSON pointer to the score within a return value.
    pointer: String,
    perspective: Perspective,
    sign: f64,
    /// The minimum and maximum score of a draw.
    draw_range: [f64; 2],
}

impl ScoreScale {
    /// Infers the scale under which most terminal nodes are scored correctly, and most interior
    /// nodes return a child's score. Returns `None` if no scale scores any win correctly.
    pub fn infer(trees: &[SearchTree]) -> Option<Self> {
        let iter_descendants =
            |tree| SearchTree::list_descendants(tree).into_iter().map(move |node| (tree, node));
        let nodes: Vec<(&SearchTree, &Node)> = trees.iter().flat_map(iter_descendants).collect();
        let values = nodes.iter().filter_map(|(_, node)| node.value.as_ref());
        let mut best_candidate: Option<(usize, Self)> = None;
        let mut pointers = deduplicate(values.take(200).flat_map(list_pointers));
        // A sole component that is independent of the outcome is a buggy score. One of several may
        // be a move instead.
        if pointers.len() > 2 {
            pointers.retain(|pointer| !is_independent_of_outcome(&nodes, pointer));
        }
        for pointer in pointers {
            let draw_range = find_draw_range(&nodes, &pointer);
            for perspective in [Perspective::Root, Perspective::X, Perspective::Mover] {
                for sign in [1.0, -1.0] {
                    let scale = Self { pointer: pointer.clone(), perspective, sign, draw_range };
                    let iter_consistent_nodes =
                        || nodes.iter().filter(|(tree, node)| scale.is_consistent(tree, node));
                    let scores_win_correctly = iter_consistent_nodes().any(|(tree, node)| {
                        node.children.is_empty() && tree.get_true_outcome(node) != Some(0)
                    });
                    let get_weight = |(_, node): &(&SearchTree, &Node)| {
                        if node.grid.is_terminal() { 4 } else { 1 }
                    };
                    let fit_score = iter_consistent_nodes().map(get_weight).sum();
                    if scores_win_correctly
                        && best_candidate
                            .as_ref()
                            .is_none_or(|(best_fit_score, _)| fit_score > *best_fit_score)
                    {
                        best_candidate = Some((fit_score, scale));
                    }
                }
            }
        }
        best_candidate.map(|(_, scale)| scale)
    }

    fn is_consistent(&self, tree: &SearchTree, node: &Node) -> bool {
        let Some(node_score) = self.get_root_score(tree, node) else { return false };
        match &node.children[..] {
            // The result of any other leaf may be a heuristic value at a depth limit, or a cached
            // value.
            [] => {
                let is_winning_move = |cell: usize| {
                    node.grid.with_mark(cell, tree.get_turn_at(node)).find_winner().is_some()
                };
                let is_decided =
                    node.grid.is_terminal() || node.grid.iter_empty_cells().any(is_winning_move);
                is_decided && tree.get_true_outcome(node) == Some(self.to_outcome(node_score))
            }
            children => {
                children.iter().any(|child| self.get_root_score(tree, child) == Some(node_score))
            }
        }
    }

    /// The score component of the return value of `node`, or the whole value if it has none.
    pub fn get_raw_score<'a>(&self, node: &'a Node) -> Option<&'a Value> {
        node.value.as_ref().map(|value| value.pointer(&self.pointer).unwrap_or(value))
    }

    /// +1 if a high score at `node` is good for the side to move at the root, otherwise −1.
    pub fn get_sign(&self, tree: &SearchTree, node: &Node) -> f64 {
        let maximizing_side = match self.perspective {
            Perspective::Root => tree.turn,
            Perspective::X => Side::X,
            Perspective::Mover => tree.get_turn_at(node),
        };
        if maximizing_side == tree.turn { self.sign } else { -self.sign }
    }

    /// The score of `node` for the side to move at the root, shifted so that a draw is about 0.
    pub fn get_root_score(&self, tree: &SearchTree, node: &Node) -> Option<f64> {
        let draw_score = self.draw_range[0].midpoint(self.draw_range[1]);
        Some((to_number(self.get_raw_score(node)?)? - draw_score) * self.get_sign(tree, node))
    }

    /// The inverse of `get_root_score`: the value that `node` would return for `score`.
    pub fn to_raw_score(&self, tree: &SearchTree, node: &Node, score: f64) -> f64 {
        score * self.get_sign(tree, node) + self.draw_range[0].midpoint(self.draw_range[1]) + 0.0
    }

    /// Converts a root `score` to +1 (win), 0 (draw) or −1 (loss).
    pub fn to_outcome(&self, score: f64) -> i32 {
        let margin = (self.draw_range[1] - self.draw_range[0]) / 2.0;
        i32::from(score > margin) - i32::from(score < -margin)
    }
}

/// Whether terminal nodes with different outcomes all have the same value at `pointer`, like the -1
/// in `[-1, score]`.
fn is_independent_of_outcome(nodes: &[(&SearchTree, &Node)], pointer: &str) -> bool {
    let mut terminal_values =
        nodes.iter().filter(|(_, node)| node.grid.is_terminal()).filter_map(|(_, node)| {
            Some((node.grid.find_winner(), node.value.as_ref()?.pointer(pointer)))
        });
    let Some((first_winner, first_component)) = terminal_values.next() else { return false };
    terminal_values.clone().any(|(winner, _)| winner != first_winner)
        && terminal_values.all(|(_, component)| component == first_component)
}

/// The range of the draw scores at `pointer` if it lies strictly between the two sides' win scores,
/// otherwise `[0, 0]`.
fn find_draw_range(nodes: &[(&SearchTree, &Node)], pointer: &str) -> [f64; 2] {
    let iter_scores = |is_won: bool| {
        let terminal_values = nodes.iter().filter(move |(_, node)| {
            node.grid.is_terminal() && node.grid.find_winner().is_some() == is_won
        });
        terminal_values.filter_map(|(_, node)| to_number(node.value.as_ref()?.pointer(pointer)?))
    };
    let min_draw_score = iter_scores(false).fold(f64::INFINITY, f64::min);
    let max_draw_score = iter_scores(false).fold(f64::NEG_INFINITY, f64::max);
    let is_between_wins = min_draw_score <= max_draw_score
        && iter_scores(true).any(|win_score| win_score < min_draw_score)
        && iter_scores(true).any(|win_score| win_score > max_draw_score)
        && iter_scores(true)
            .all(|win_score| win_score < min_draw_score || win_score > max_draw_score);
    if is_between_wins { [min_draw_score, max_draw_score] } else { [0.0; 2] }
}
