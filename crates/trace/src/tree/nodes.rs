//! A parsed tree, its node names, and its builder.

use super::error::ParseErrorKind;
use super::limits::MAX_CHILD_COUNT;
use crate::expectiminimax::compute_expected_value;
use crate::number::Number;
use noughts_engine::textbook::Player;
use std::collections::{HashMap, HashSet, VecDeque};

/// The smallest leaf count of a complete tree with two levels.
const MIN_FLAT_LEAF_COUNT: usize = 4;
/// Allows for three probabilities of 0.3333333, but not of 0.33.
const PROBABILITY_SUM_TOLERANCE: f64 = 1e-6;

/// A node is packed into 24 bytes, since the largest input has half a million of them.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Node {
    value: f64,
    /// The index of the first node after this node's subtree.
    subtree_end: u32,
    label_start: u32,
    label_length: u16,
    /// The node's index among its siblings.
    sibling_index: u16,
    /// For an unlabelled node, its 1-based index in the names A, B, C and so on. For a labelled
    /// node, the 1-based occurrence of that label.
    name_index: u32,
}

/// A tree stored in pre-order. A node is identified by its index, and the root is 0.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Tree {
    nodes: Vec<Node>,
    /// All labels, concatenated.
    labels: String,
    /// Each node whose player the input declares, and whether that player is MAX.
    declared_players: HashSet<(u32, bool)>,
    chance_nodes: HashSet<u32>,
    /// The probability of each node for which the input gives one.
    probabilities: HashMap<u32, f64>,
}

impl Tree {
    pub fn node_count(&self) -> usize {
        self.nodes.len()
    }

    fn get_node(&self, node: u32) -> &Node {
        &self.nodes[node as usize]
    }

    /// Returns the value of `node` if it is a leaf.
    pub fn get_value(&self, node: u32) -> Option<f64> {
        (self.get_node(node).subtree_end == node + 1).then_some(self.get_node(node).value)
    }

    pub fn iter_children(&self, node: u32) -> impl Iterator<Item = u32> {
        let keep_in_subtree =
            move |child: u32| (child < self.get_node(node).subtree_end).then_some(child);
        std::iter::successors(keep_in_subtree(node + 1), move |&child| {
            keep_in_subtree(self.get_node(child).subtree_end)
        })
    }

    /// Iterates over all leaves, from left to right.
    pub fn iter_leaves(&self) -> impl Iterator<Item = u32> {
        self.iter_subtree_leaves(0)
    }

    /// Iterates over the leaves in the subtree of `node`, from left to right. That includes `node`
    /// if it is a leaf.
    pub fn iter_subtree_leaves(&self, node: u32) -> impl Iterator<Item = u32> {
        (node..self.get_node(node).subtree_end)
            .filter(|&descendant| self.get_value(descendant).is_some())
    }

    /// Returns the 0-based index of `node` among its siblings.
    pub fn sibling_index(&self, node: u32) -> usize {
        self.get_node(node).sibling_index.into()
    }

    pub fn get_label(&self, node: u32) -> Option<&str> {
        let start = self.get_node(node).label_start as usize;
        let label = &self.labels[start..start + usize::from(self.get_node(node).label_length)];
        (!label.is_empty()).then_some(label)
    }

    /// Returns the display name of `node`: its label, with a number if the label repeats, or else
    /// letters assigned in breadth-first order.
    pub fn get_name(&self, node: u32) -> String {
        match (self.get_label(node), self.get_node(node).name_index) {
            (None, name_index) => format_letters(name_index),
            (Some(label), 1) => label.into(),
            (Some(label), name_index) => format!("{label} ({name_index})"),
        }
    }

    /// Formats `leaf` as in `I = 4`. Returns `None` for an inner node.
    pub fn format_leaf(&self, leaf: u32) -> Option<String> {
        Some(format!("{} = {}", self.get_name(leaf), Number(self.get_value(leaf)?)))
    }

    pub fn has_chance_nodes(&self) -> bool {
        !self.chance_nodes.is_empty()
    }

    pub fn is_chance_node(&self, node: u32) -> bool {
        self.chance_nodes.contains(&node)
    }

    /// Returns the probability that the input gives to `node`, among its siblings.
    pub fn get_probability(&self, node: u32) -> Option<f64> {
        self.probabilities.get(&node).copied()
    }

    /// Whether the input declares that `player` moves at `node`.
    pub(super) fn is_declared(&self, node: u32, player: Player) -> bool {
        self.declared_players.contains(&(node, player == Player::Max))
    }

    pub(super) fn has_declared_player(&self, node: u32) -> bool {
        self.is_declared(node, Player::Max) || self.is_declared(node, Player::Min)
    }

    /// Returns the error that asks for a branching factor, if the tree is a flat list of leaves
    /// that may stand for a deeper tree.
    pub fn check_not_flat(&self) -> Result<(), ParseErrorKind> {
        let leaf_count = self.iter_leaves().count();
        let is_labelled_level = self.get_label(0).is_some()
            && self.iter_leaves().all(|leaf| self.get_label(leaf).is_some());
        if leaf_count < MIN_FLAT_LEAF_COUNT
            || self.node_count() > leaf_count + 1
            || self.has_chance_nodes()
            || is_labelled_level
        {
            return Ok(());
        }
        let is_valid = |&factor: &usize| factor.pow(leaf_count.ilog(factor)) == leaf_count;
        let branching_factors = (2..leaf_count).filter(is_valid).collect();
        Err(ParseErrorKind::FlatList { leaf_count, branching_factors })
    }

    fn iter_breadth_first(&self) -> impl Iterator<Item = u32> {
        let mut queue = VecDeque::from([0]);
        std::iter::from_fn(move || {
            let node = queue.pop_front()?;
            queue.extend(self.iter_children(node));
            Some(node)
        })
    }

    fn assign_name_indices(&self) -> Vec<u32> {
        let used_labels: HashSet<&str> =
            (0..self.node_count() as u32).filter_map(|node| self.get_label(node)).collect();
        let (mut name_indices, mut occurrences, mut letter_index) =
            (vec![0; self.node_count()], HashMap::new(), 0);
        for node in self.iter_breadth_first() {
            name_indices[node as usize] = if let Some(label) = self.get_label(node) {
                *occurrences
                    .entry(label)
                    .and_modify(|occurrence_count| *occurrence_count += 1)
                    .or_insert(1)
            } else {
                letter_index += 1;
                while !used_labels.is_empty()
                    && used_labels.contains(&*format_letters(letter_index))
                {
                    letter_index += 1;
                }
                letter_index
            };
        }
        name_indices
    }
}

/// Formats the 1-based `name_index` like a spreadsheet column: A to Z, then AA, AB and so on.
fn format_letters(mut name_index: u32) -> String {
    let mut name = String::new();
    while name_index > 0 {
        name.insert(0, char::from(b'A' + ((name_index - 1) % 26) as u8));
        name_index = (name_index - 1) / 26;
    }
    name
}

/// Builds a tree in pre-order.
#[derive(Default)]
pub(super) struct TreeBuilder(Tree);

impl TreeBuilder {
    pub fn node_count(&self) -> usize {
        self.0.node_count()
    }

    /// Adds a node and returns its index. It is a leaf, unless more nodes are added before
    /// `close_node` is called for it.
    pub fn add_node(&mut self, label: Option<&str>, value: f64) -> u32 {
        let Tree { nodes, labels, .. } = &mut self.0;
        let (node, label_start) = (nodes.len() as u32, labels.len());
        for character in label.unwrap_or_default().chars() {
            let is_unprintable =
                character.is_control() || character == '\u{fffe}' || character == '\u{ffff}';
            labels.push(if is_unprintable { ' ' } else { character });
        }
        nodes.push(Node {
            value,
            subtree_end: node + 1,
            label_start: label_start as u32,
            label_length: (labels.len() - label_start) as u16,
            sibling_index: 0,
            name_index: 0,
        });
        node
    }

    /// Declares that `player` moves at the next node to be added.
    pub fn declare_player(&mut self, player: Player) {
        self.0.declared_players.insert((self.node_count() as u32, player == Player::Max));
    }

    /// Declares that the next node to be added is a chance node, unless it is a leaf.
    pub fn declare_chance_node(&mut self) {
        self.0.chance_nodes.insert(self.node_count() as u32);
    }

    /// Whether the next node to be added is declared a chance node.
    pub fn is_chance_node_declared(&self) -> bool {
        self.0.is_chance_node(self.node_count() as u32)
    }

    /// Whether `node` is known to be a MAX, MIN or chance node.
    pub fn has_role(&self, node: u32) -> bool {
        self.0.is_chance_node(node) || self.0.has_declared_player(node)
    }

    /// Sets the probability of the next node to be added. Fails if it already has one.
    pub fn declare_probability(&mut self, probability: f64) -> Result<(), ParseErrorKind> {
        match self.0.probabilities.insert(self.node_count() as u32, probability) {
            Some(_) => Err(ParseErrorKind::AmbiguousProbabilities),
            None => Ok(()),
        }
    }

    pub fn close_node(&mut self, node: u32) {
        self.0.nodes[node as usize].subtree_end = self.node_count() as u32;
    }

    /// Makes the closed `node` a chance node if its children have probabilities. Fails unless all
    /// or none have one and they sum to 1, or if a chance node is also declared MAX or MIN.
    pub fn resolve_chance_node(&mut self, node: u32) -> Result<(), ParseErrorKind> {
        let tree = &mut self.0;
        if !tree.is_chance_node(node) && tree.probabilities.is_empty() {
            return Ok(());
        }
        let children: Vec<u32> = tree.iter_children(node).collect();
        let terms: Vec<(f64, f64)> = children
            .iter()
            .filter_map(|&child| Some((tree.get_probability(child)?, 1.0)))
            .collect();
        if !terms.is_empty() {
            let sum = compute_expected_value(&terms);
            if terms.len() < children.len() {
                return Err(ParseErrorKind::MissingProbability);
            } else if (sum - 1.0).abs() > PROBABILITY_SUM_TOLERANCE {
                return Err(ParseErrorKind::ProbabilitySum { sum });
            } else if sum != 1.0 {
                for (&child, (probability, _)) in children.iter().zip(terms) {
                    let normalized = compute_expected_value(&[(probability, sum.recip())]);
                    tree.probabilities.insert(child, normalized);
                }
            }
            tree.chance_nodes.insert(node);
        }
        if !tree.is_chance_node(node) {
            return Ok(());
        } else if tree.has_declared_player(node) {
            return Err(ParseErrorKind::PlayerAtChanceNode);
        }
        // The same player moves after each outcome, unless the labels say otherwise.
        let is_declared = |player| children.iter().any(|&child| tree.is_declared(child, player));
        let (has_max, has_min) = (is_declared(Player::Max), is_declared(Player::Min));
        if has_max != has_min {
            let player_nodes = children.iter().filter(|child| !tree.chance_nodes.contains(child));
            tree.declared_players.extend(player_nodes.map(|&child| (child, has_max)));
        }
        Ok(())
    }

    /// Groups a flat list of leaves into a complete tree with `branching_factor` children per node.
    /// Fails unless the leaf count is a power of `branching_factor`.
    pub fn group_leaves(self, branching_factor: usize) -> Result<Self, ParseErrorKind> {
        let flat_tree = self.0;
        let leaves: Vec<u32> = flat_tree.iter_leaves().collect();
        let leaf_count = leaves.len();
        if branching_factor < 2 {
            return Err(ParseErrorKind::BranchingFactorTooSmall);
        } else if flat_tree.node_count() > leaf_count + 1 || flat_tree.is_chance_node(0) {
            return Err(ParseErrorKind::AlreadyNested);
        }
        let lower_valid_count = branching_factor.pow(leaf_count.ilog(branching_factor));
        if lower_valid_count != leaf_count {
            return Err(ParseErrorKind::InvalidLeafCount {
                leaf_count,
                branching_factor,
                lower_valid_count,
                upper_valid_count: lower_valid_count.saturating_mul(branching_factor),
            });
        }
        let mut builder = Self::default();
        builder
            .0
            .declared_players
            .extend(flat_tree.declared_players.iter().filter(|(node, _)| *node == 0));
        builder.add_group(&flat_tree, &leaves, branching_factor);
        Ok(builder)
    }

    fn add_group(&mut self, flat_tree: &Tree, leaves: &[u32], branching_factor: usize) {
        if let [leaf] = *leaves {
            self.add_node(flat_tree.get_label(leaf), flat_tree.get_node(leaf).value);
            return;
        }
        let node = self.add_node(None, 0.0);
        for subtree_leaves in leaves.chunks(leaves.len() / branching_factor) {
            self.add_group(flat_tree, subtree_leaves, branching_factor);
        }
        self.close_node(node);
    }

    pub fn build_tree(self) -> Result<Tree, ParseErrorKind> {
        let mut tree = self.0;
        tree.nodes.shrink_to_fit();
        tree.chance_nodes.retain(|&node| tree.nodes[node as usize].subtree_end > node + 1);
        for parent in 0..tree.node_count() as u32 {
            let children: Vec<u32> = tree.iter_children(parent).collect();
            if children.len() > MAX_CHILD_COUNT {
                return Err(ParseErrorKind::TooManyChildren);
            }
            for (sibling_index, child) in (0..).zip(children) {
                tree.nodes[child as usize].sibling_index = sibling_index;
            }
        }
        for (node, name_index) in tree.assign_name_indices().into_iter().enumerate() {
            tree.nodes[node].name_index = name_index;
        }
        Ok(tree)
    }
}
