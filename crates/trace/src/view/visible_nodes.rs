//! Collects the nodes that are visible at one step.

use super::node::{Node, Phase};
use crate::arithmetic::format_box_lines;
use crate::expectiminimax::StochasticGame;
use crate::layout::{self, LayoutNode};
use crate::number::{Bound, Number};
use crate::recording::Recording;
use crate::search::is_better;
use crate::steps::Step;
use noughts_engine::textbook::{Game, Player};
use std::collections::HashMap;

/// Above this number of nodes, only the current search path is expanded.
pub const MAX_VISIBLE_NODE_COUNT: usize = 2_000;
/// The width of a tree's inner node in leaf widths. It also displays α and β.
const INNER_NODE_WIDTH: f64 = 1.8;
/// The width of a tree's chance node in leaf widths. It also displays its arithmetic.
const CHANCE_NODE_WIDTH: f64 = 2.4;

/// Determines which nodes are expanded.
pub struct Expansion<'a> {
    pub is_expanded_by_default: bool,
    /// By node ID, whether the user has expanded or collapsed the node.
    pub overrides: &'a HashMap<String, bool>,
}

/// The state that a node inherits from its parent during the traversal.
struct NodeContext {
    id: String,
    parent: Option<usize>,
    /// The index of the search's visit to the node, at any step.
    visit: Option<usize>,
    probability: Option<f64>,
    is_pruned: bool,
    is_chosen: bool,
}

pub(super) struct VisibleNodeCollector<'a> {
    recording: &'a mut Recording,
    step: u32,
    expansion: Expansion<'a>,
    nodes: Vec<Node>,
    current: Option<(usize, Step)>,
}

impl<'a> VisibleNodeCollector<'a> {
    /// Returns the visible nodes in pre-order, the index of the node at which `step` happens, and
    /// the description of `step`.
    pub fn collect_nodes(
        recording: &'a mut Recording,
        step: u32,
        expansion: Expansion<'a>,
    ) -> (Vec<Node>, usize, Step) {
        let mut collector = Self { recording, step, expansion, nodes: Vec::new(), current: None };
        let id = "r".into();
        collector.add_subtree(NodeContext {
            id,
            parent: None,
            visit: Some(0),
            probability: None,
            is_pruned: false,
            is_chosen: true,
        });
        let Self { mut nodes, current, .. } = collector;
        let layout_nodes: Vec<LayoutNode> = nodes
            .iter()
            .map(|node| LayoutNode { parent: node.parent, width: node.width })
            .collect();
        for (node, column) in nodes.iter_mut().zip(layout::compute_columns(&layout_nodes)) {
            node.column = column;
        }
        mark_mixed_levels(&mut nodes);
        let (current, step) = current.expect("the current search path is always expanded");
        (nodes, current, step)
    }

    /// Adds the current node of the problem, and its visible descendants.
    fn add_subtree(&mut self, context: NodeContext) {
        let (index, step, recording) = (self.nodes.len(), self.step, &*self.recording);
        let contains_current_step = |visit: usize| recording.visits[visit].contains_step(step);
        let active_visit = context.visit.filter(|&visit| contains_current_step(visit));
        if let Some(visit) = active_visit
            && !recording.iter_children(visit).any(contains_current_step)
        {
            self.current = Some((index, recording.describe_step(visit, step)));
        }
        let mut node = self.create_node(&context);
        let is_expanded = active_visit.is_some() || self.should_expand(&context, &node);
        node.is_collapsed = !node.is_leaf && !is_expanded;
        let shows_children = !node.is_leaf && is_expanded;
        self.nodes.push(node);
        if shows_children {
            self.add_children(index, &context);
        }
    }

    fn should_expand(&self, context: &NodeContext, node: &Node) -> bool {
        let problem = &self.recording.problem;
        let is_last_step = self.step == self.recording.get_last_step();
        // The subtree of an unvisited board may be arbitrarily large.
        let is_bounded = context.visit.is_some() || problem.tree().is_some();
        let is_highlighted =
            if problem.played_move().is_some() { node.is_played_move } else { node.is_principal };
        let is_default_expanded =
            self.expansion.is_expanded_by_default && is_bounded || is_last_step && is_highlighted;
        let is_requested =
            self.expansion.overrides.get(&context.id).copied().unwrap_or(is_default_expanded);
        is_requested && self.nodes.len() < MAX_VISIBLE_NODE_COUNT
    }

    fn add_children(&mut self, index: usize, context: &NodeContext) {
        let (recording, step) = (&*self.recording, self.step);
        let cutoff_step = context.visit.and_then(|visit| recording.visits[visit].get_cutoff_step());
        let is_cut_off =
            context.is_pruned || cutoff_step.is_some_and(|cutoff_step| cutoff_step <= step);
        let outcomes = recording.problem.list_outcomes();
        // A chance node has no best move, so a principal variation ends there.
        let principal_visit = context.visit.filter(|_| context.is_chosen && outcomes.is_none());
        let best = principal_visit
            .and_then(|visit| recording.find_best_child(visit, recording.problem.player(), step));
        // If every root move has an exact value, all moves that tie for the best are marked.
        let marks_ties = index == 0 && recording.problem.played_move().is_some();
        for (sibling_index, move_id) in
            recording.problem.list_display_moves().into_iter().enumerate()
        {
            let visits = &self.recording.visits;
            let visit = context.visit.and_then(|visit| self.recording.find_child(visit, move_id));
            let is_chosen = visit.zip(best).is_some_and(|(visit, best)| {
                let is_tie =
                    visits[visit].return_step < step && visits[visit].value == visits[best].value;
                visit == best || marks_ties && is_tie
            });
            let (id, is_pruned) =
                (format!("{}.{sibling_index}", context.id), is_cut_off && visit.is_none());
            let probability = outcomes.as_ref().map(|outcomes| outcomes[sibling_index].1);
            self.recording.problem.make(move_id);
            self.add_subtree(NodeContext {
                id,
                parent: Some(index),
                visit,
                probability,
                is_pruned,
                is_chosen,
            });
            self.recording.problem.undo(move_id);
        }
    }

    fn create_node(&self, context: &NodeContext) -> Node {
        let (recording, step) = (&*self.recording, self.step);
        let Recording { problem, visits, .. } = recording;
        let entered_visit = context.visit.filter(|&visit| visits[visit].entry_step <= step);
        let finished_visit =
            entered_visit.map(|visit| visits[visit]).filter(|record| record.return_step <= step);
        let (score, is_chance_node) = (problem.score(), problem.is_chance_node());
        let value = match (finished_visit, entered_visit) {
            (Some(record), _) if problem.is_at_horizon() && record.bound == Bound::Exact => {
                Some(format!("≈ {}", Number(record.value)))
            }
            (Some(record), _) => Some(record.bound.format_value(record.value)),
            _ if is_chance_node => None,
            (None, Some(visit)) if score.is_none() => self.format_current_bound(visit),
            // A tree's leaf values are shown from the start, and a board's only once visited.
            _ => problem.tree().and(score).map(|score| Number(score).to_string()),
        };
        let is_leaf =
            score.is_some() || context.visit.is_some_and(|visit| visits[visit].is_table_hit);
        let window =
            entered_visit.filter(|_| problem.options.is_pruning() && !is_leaf && !is_chance_node);
        let terms = if is_leaf { Vec::new() } else { recording.list_terms(context.visit, step) };
        Node {
            id: context.id.clone(),
            parent: context.parent,
            column: 0.0,
            width: match (is_chance_node, problem.board()) {
                _ if is_leaf => 1.0,
                (false, Some(_)) => 1.0,
                (true, None) => CHANCE_NODE_WIDTH,
                _ => INNER_NODE_WIDTH,
            },
            depth: problem.depth(),
            player: problem.get_role_name(),
            title: problem.format_role(),
            is_level_mixed: false,
            name: problem.get_node_name(),
            board: problem.board().map(|board| board.format_rows()),
            cell: problem.board().and(problem.last_move()),
            is_leaf,
            is_collapsed: false,
            phase: match (finished_visit, entered_visit) {
                (Some(_), _) => Phase::Done,
                (None, Some(_)) => Phase::Searching,
                (None, None) if context.is_pruned => Phase::Pruned,
                (None, None) => Phase::Waiting,
            },
            value,
            window: window.map(|visit| {
                recording.get_window_at(visit, step).map(|bound| Number(bound).to_string())
            }),
            probability: context.probability.map(|probability| Number(probability).to_string()),
            arithmetic: format_box_lines(&terms),
            is_principal: context.is_chosen,
            is_played_move: problem.depth() == 1 && problem.last_move() == problem.played_move(),
            is_table_hit: finished_visit.is_some_and(|record| record.is_table_hit),
            visit: context.visit,
        }
    }

    /// Formats the bound on the value of `visit` that its finished children imply. A child whose
    /// own bound has the opposite direction implies none.
    fn format_current_bound(&self, visit: usize) -> Option<String> {
        let player = self.recording.problem.player();
        let bound = if player == Player::Max { Bound::AtLeast } else { Bound::AtMost };
        let mut best_value = None;
        for child in self.recording.iter_finished_children(visit, self.step) {
            let child = self.recording.visits[child];
            let improves = best_value.is_none_or(|best| is_better(player, child.value, best));
            if improves && [Bound::Exact, bound].contains(&child.bound) {
                best_value = Some(child.value);
            }
        }
        best_value.map(|value| bound.format_value(value))
    }
}

/// Sets `is_level_mixed` on every node whose level has inner nodes of different players.
fn mark_mixed_levels(nodes: &mut [Node]) {
    let mut levels: HashMap<usize, (&str, bool)> = HashMap::new();
    for node in nodes.iter().filter(|node| !node.is_leaf) {
        let (first_player, is_mixed) = levels.entry(node.depth).or_insert((node.player, false));
        *is_mixed |= *first_player != node.player;
    }
    for node in nodes {
        node.is_level_mixed = levels.get(&node.depth).is_some_and(|&(_, is_mixed)| is_mixed);
    }
}
