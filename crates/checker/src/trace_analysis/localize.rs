//! Fault localization by algorithmic debugging: finds the deepest call that received a legal
//! position and returned an incorrect result.
//!
//! Starting at the root, it descends into the first child with an incorrect result, until it
//! reaches a call whose children are all correct. A result is correct if it has the sign of the
//! true outcome. It is also correct if it is a valid bound outside the alpha-beta window implied by
//! the earlier results of its ancestors. Such a result cannot change the choice of a sound search,
//! whether or not the program maintains that window itself.

use super::score_scale::ScoreScale;
use super::search_tree::{Node, SearchTree};
use crate::value::get_name;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum FaultKind {
    /// The call searched a move for the side that is not to move.
    OutOfTurn,
    /// The call passed a child a board with more than one new mark.
    MoveNotUndone,
    /// The call did not return.
    Crash,
    NotANumber,
    /// The call scored a terminal position incorrectly.
    TerminalScore,
    /// The call searched no move in a non-terminal position.
    Unexpanded,
    /// The call returned the best of its children's scores, but did not search a better move.
    SkippedMove,
    /// The call returned the score of a child other than the best.
    WrongSelection,
    /// The call returned a score that none of its children returned.
    UnrelatedScore,
    /// The program chose its move without calling the search.
    SearchNotCalled,
    /// Every search call was correct, but the caller selected a suboptimal move.
    Caller,
}

#[derive(Clone, Copy)]
pub struct FaultLocation<'a> {
    pub tree: &'a SearchTree,
    pub node: &'a Node,
    pub kind: FaultKind,
    /// The child that received an incorrect board, for `OutOfTurn` and `MoveNotUndone`.
    pub child: Option<&'a Node>,
}

/// An alpha-beta window, from the perspective of the side to move at the root.
#[derive(Clone, Copy)]
struct Window {
    alpha: f64,
    beta: f64,
}

impl Window {
    const FULL: Self = Self { alpha: f64::NEG_INFINITY, beta: f64::INFINITY };
}

impl<'a> FaultLocation<'a> {
    /// Locates the fault in `tree`, or returns `None` if the tree shows none. Without `scale`, only
    /// the moves are checked, not the scores.
    pub fn localize(tree: &'a SearchTree, scale: Option<&ScoreScale>) -> Option<Self> {
        let score_fault = scale.and_then(|scale| {
            ScoreFaultFinder { tree, scale }.find_in_subtree(&tree.root, Window::FULL)
        });
        // A move that is not undone corrupts all later calls, so it outranks a score fault.
        let move_fault = Self::find_move_fault(tree, &tree.root);
        let takes_precedence =
            |location: &Self| location.kind == FaultKind::MoveNotUndone || location.node.depth < 2;
        move_fault.filter(takes_precedence).or(score_fault).or(move_fault)
    }

    fn find_move_fault(tree: &'a SearchTree, node: &'a Node) -> Option<Self> {
        let children = node.children.iter().filter(|_| node.grid.find_winner().is_none());
        children.into_iter().find_map(|child| {
            Self::check_move(tree, node, child).or_else(|| Self::find_move_fault(tree, child))
        })
    }

    fn check_move(tree: &'a SearchTree, node: &'a Node, child: &'a Node) -> Option<Self> {
        let kind = match child.last_move {
            Some((_, side)) if side == tree.get_turn_at(node) => return None,
            Some(_) => FaultKind::OutOfTurn,
            // If the first child also has several new marks, an untraced function made the
            // intermediate move, which is not a fault.
            None if node.get_mover().is_some()
                && child.grid.count_empty_cells() + 1 < node.grid.count_empty_cells() =>
            {
                FaultKind::MoveNotUndone
            }
            None => return None,
        };
        Some(Self { tree, node, kind, child: Some(child) })
    }
}

struct ScoreFaultFinder<'a, 's> {
    tree: &'a SearchTree,
    scale: &'s ScoreScale,
}

impl<'a> ScoreFaultFinder<'a, '_> {
    fn get_root_score(&self, node: &Node) -> Option<f64> {
        self.scale.get_root_score(self.tree, node)
    }

    fn is_correct(&self, node: &Node, window: Window) -> Option<bool> {
        let Some(score) = self.get_root_score(node) else { return Some(false) };
        let (claimed_outcome, true_outcome) =
            (self.scale.to_outcome(score), self.tree.get_true_outcome(node)?);
        let is_bound = !node.children.is_empty()
            && (claimed_outcome > true_outcome && score <= window.alpha
                || claimed_outcome < true_outcome && score >= window.beta);
        Some(claimed_outcome == true_outcome || is_bound)
    }

    /// Locates the fault in the subtree of `node`, whose result is known to be incorrect.
    fn find_in_subtree(&self, node: &'a Node, mut window: Window) -> Option<FaultLocation<'a>> {
        let tree = self.tree;
        let blame_node = |kind| Some(FaultLocation { tree, node, kind, child: None });
        if node.grid.is_terminal() && node.depth > 0 {
            return blame_node(FaultKind::TerminalScore);
        }
        let is_maximising = tree.get_turn_at(node) == tree.turn;
        for child in &node.children {
            if let Some(location) = FaultLocation::check_move(tree, node, child) {
                return Some(location);
            } else if child.last_move.is_none() {
                return None;
            } else if !self.is_correct(child, window)? {
                return self.find_in_subtree(child, window);
            } else if is_maximising {
                window.alpha = window.alpha.max(self.get_root_score(child)?);
            } else {
                window.beta = window.beta.min(self.get_root_score(child)?);
            }
        }
        if node.is_partial() {
            None
        } else if node.depth == 0 && !tree.returns_value {
            match (&tree.failure, node.children.is_empty()) {
                (Some(_), true) => None,
                (Some(_), false) => blame_node(FaultKind::Crash),
                (None, true) => blame_node(FaultKind::SearchNotCalled),
                (None, false) => blame_node(FaultKind::Caller),
            }
        } else if node.value.is_none() {
            blame_node(FaultKind::Crash).filter(|_| tree.failure.is_some())
        } else if node.depth == 0 && self.is_correct(node, Window::FULL)? {
            None
        } else {
            blame_node(self.classify_result(node))
        }
    }

    fn classify_result(&self, node: &Node) -> FaultKind {
        let iter_child_scores =
            || node.children.iter().filter_map(|child| self.get_root_score(child));
        let is_maximising = self.tree.get_turn_at(node) == self.tree.turn;
        let best_score =
            iter_child_scores().reduce(if is_maximising { f64::max } else { f64::min });
        match self.get_root_score(node) {
            _ if self.scale.get_raw_score(node).and_then(get_name) == Some("NaN") => {
                FaultKind::NotANumber
            }
            _ if node.children.is_empty() => FaultKind::Unexpanded,
            node_score if node_score == best_score => FaultKind::SkippedMove,
            Some(node_score) if iter_child_scores().any(|score| score == node_score) => {
                FaultKind::WrongSelection
            }
            _ => FaultKind::UnrelatedScore,
        }
    }
}
