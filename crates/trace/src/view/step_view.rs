//! Builds the page's view of one step.

use super::node::Node;
use super::visible_nodes::{Expansion, MAX_VISIBLE_NODE_COUNT, VisibleNodeCollector};
use crate::legend::{describe_assumed_turns, describe_scoring};
use crate::pseudocode::{Line, generate_pseudocode};
use crate::recording::Recording;
use crate::steps::Kind;
use noughts_messages::Message;
use serde::Serialize;
use std::collections::HashMap;
use ts_rs::TS;

/// The maximum number of pruned leaves that a view lists.
const MAX_LISTED_LEAF_COUNT: usize = 200;

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(rename = "TreeView")]
pub struct View {
    pub step: u32,
    pub last_step: u32,
    /// The step after the subtree that the current or next step enters.
    pub step_over: u32,
    pub next_cut_off: Option<u32>,
    pub kind: Kind,
    pub message: Message,
    pub pseudocode: Vec<Line>,
    pub has_chance_nodes: bool,
    /// The sentences that explain how a board is scored, or who moves below a chance node.
    pub legend: Vec<Message>,
    pub nodes: Vec<Node>,
    /// The index in `nodes` of the node at which the step happens.
    pub current_index: usize,
    /// The index in `nodes` of the node whose move is being made or undone.
    pub moving_index: Option<usize>,
    pub visited_count: usize,
    pub total_count: u64,
    pub pruned: PruningSummary,
}

/// What the search has pruned up to the current step.
#[derive(Default, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct PruningSummary {
    /// The number of pruned leaves of a tree, or of pruned moves on a board.
    pub count: usize,
    /// The total number of leaves of a tree.
    pub total_leaf_count: Option<usize>,
    /// The leftmost pruned leaves, each formatted as in `I = 4`.
    pub leaves: Vec<String>,
}

impl Recording {
    /// Returns the view at `step`, which is clamped to the last step.
    pub fn create_view(&mut self, step: u32, expansion: Expansion) -> View {
        let (last_step, step) = (self.get_last_step(), step.min(self.get_last_step()));
        let (nodes, current, current_step) =
            VisibleNodeCollector::collect_nodes(self, step, expansion);
        let is_undone = |node: &Node| {
            let return_step = node.visit.map(|visit| self.visits[visit].return_step);
            node.parent == Some(current)
                && return_step.is_some_and(|return_step| return_step + 1 == step)
        };
        let moving = match current_step.kind {
            Kind::Enter => Some(current).filter(|&current| current > 0),
            _ => nodes.iter().position(is_undone),
        };
        let get_cutoff_step = |&visit: &u32| self.visits[visit as usize].get_cutoff_step();
        let cutoff_count =
            self.cutoff_visits.partition_point(|visit| get_cutoff_step(visit) <= Some(step));
        let mut legend = describe_scoring(&self.problem);
        legend.extend(describe_assumed_turns(&self.problem));
        View {
            step,
            last_step,
            step_over: self.find_step_after_subtree(step).min(last_step),
            next_cut_off: self.cutoff_visits.get(cutoff_count).and_then(get_cutoff_step),
            kind: current_step.kind,
            pseudocode: generate_pseudocode(&self.problem, &current_step),
            message: current_step.sentence,
            has_chance_nodes: self.problem.has_chance_nodes(),
            legend,
            nodes,
            current_index: current,
            moving_index: moving,
            visited_count: self.visits.partition_point(|visit| visit.entry_step <= step),
            total_count: self.summary.node_count,
            pruned: self.summarise_pruning(&self.cutoff_visits[..cutoff_count]),
        }
    }

    /// Returns all nodes of the finished search, or `None` if there are more than
    /// `MAX_VISIBLE_NODE_COUNT`.
    pub fn collect_all_nodes(&mut self) -> Option<Vec<Node>> {
        let expansion = Expansion { is_expanded_by_default: true, overrides: &HashMap::new() };
        let last_step = self.get_last_step();
        let (nodes, ..) = VisibleNodeCollector::collect_nodes(self, last_step, expansion);
        (nodes.len() <= MAX_VISIBLE_NODE_COUNT).then_some(nodes)
    }

    fn find_step_after_subtree(&self, step: u32) -> u32 {
        let non_root_visits = &self.visits[1..];
        let next_visit =
            non_root_visits.get(non_root_visits.partition_point(|visit| visit.entry_step < step));
        let skipped_visit = next_visit.filter(|visit| visit.entry_step <= step + 1);
        skipped_visit.map_or(step, |visit| visit.return_step) + 1
    }

    fn summarise_pruning(&self, cutoff_visits: &[u32]) -> PruningSummary {
        let visits = cutoff_visits.iter().map(|&visit| visit as usize);
        let Some(tree) = self.problem.tree() else {
            let count =
                visits.map(|visit| usize::from(self.visits[visit].skipped_move_count)).sum();
            return PruningSummary { count, ..PruningSummary::default() };
        };
        let mut leaves = Vec::new();
        for visit in visits {
            for child in tree.iter_children(self.visits[visit].move_id) {
                if self.find_child(visit, child).is_none() {
                    leaves.extend(tree.iter_subtree_leaves(child));
                }
            }
        }
        leaves.sort_unstable();
        let format_leaf = |&leaf: &u32| tree.format_leaf(leaf);
        PruningSummary {
            count: leaves.len(),
            total_leaf_count: Some(tree.iter_leaves().count()),
            leaves: leaves.iter().take(MAX_LISTED_LEAF_COUNT).filter_map(format_leaf).collect(),
        }
    }
}
