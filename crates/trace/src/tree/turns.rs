//! Determines who moves at each node of a tree.
//!
//! MAX and MIN alternate. A chance node takes no turn, so in MAX, CHANCE, MIN each player moves
//! once. In a tree with chance nodes, a label below the root overrides the alternation. In
//! expectimax, every turn of the opponent is a chance node, and the root's player moves after it.

use super::error::ParseErrorKind;
use super::nodes::Tree;
use crate::options::Options;
use noughts_engine::textbook::Player;

#[derive(Clone, Copy)]
pub struct Turn {
    /// The player to move. At a chance node, the default player of its children.
    pub player: Player,
    pub is_chance: bool,
}

pub fn get_opponent(player: Player) -> Player {
    if player == Player::Max { Player::Min } else { Player::Max }
}

impl Tree {
    /// Returns the turn at `node`. `parent` is the turn at its parent, or `None` at the root.
    pub(crate) fn get_turn(&self, node: u32, parent: Option<Turn>, options: &Options) -> Turn {
        let root_player = if options.min_root { Player::Min } else { Player::Max };
        let is_chance = self.is_chance_node(node);
        let Some(parent) = parent else { return Turn { player: root_player, is_chance } };
        let mut player = if parent.is_chance { parent.player } else { get_opponent(parent.player) };
        if self.has_chance_nodes() && self.is_declared(node, get_opponent(player)) {
            player = get_opponent(player);
        }
        if options.has_random_opponent() {
            return Turn { player: root_player, is_chance: is_chance || player != root_player };
        }
        Turn { player, is_chance }
    }

    /// Fails if a node is declared MAX where MIN moves, or the reverse.
    pub fn check_turns(&self, options: &Options) -> Result<(), ParseErrorKind> {
        let mut pending_nodes = vec![(0, None)];
        while let Some((node, parent)) = pending_nodes.pop() {
            let turn = self.get_turn(node, parent, options);
            let other_player = get_opponent(turn.player);
            let is_player_node = self.get_value(node).is_none() && !turn.is_chance;
            if is_player_node && self.is_declared(node, other_player) {
                let name = if other_player == Player::Max { "MAX" } else { "MIN" };
                return Err(ParseErrorKind::WrongPlayerLevel { name: name.into() });
            }
            pending_nodes.extend(self.iter_children(node).map(|child| (child, Some(turn))));
        }
        Ok(())
    }

    /// Whether a chance node below the root has a child whose player is not declared. MAX moves
    /// there in expectimax, and MIN in expectiminimax.
    pub(crate) fn has_undeclared_outcome(&self) -> bool {
        let is_undeclared = |child| {
            self.get_value(child).is_none()
                && !self.is_chance_node(child)
                && !self.has_declared_player(child)
        };
        (1..self.node_count() as u32)
            .any(|node| self.is_chance_node(node) && self.iter_children(node).any(is_undeclared))
    }
}
