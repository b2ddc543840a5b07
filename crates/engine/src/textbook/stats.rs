//! The result of a search, and the observer that computes it.

use super::event::Event;
use super::game::{Game, Player};
use std::ops::ControlFlow;

/// The result of a search.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Searched<M> {
    /// The root's minimax value.
    pub value: f64,
    /// The first move that reaches it; `None` if the root is a leaf.
    pub best: Option<M>,
    /// Nodes visited, the root included.
    pub nodes: u64,
}

/// An observer wrapper that counts nodes and records the best root move.
pub(super) struct SearchStats<M, F> {
    observe: F,
    root_player: Player,
    path: Vec<M>,
    best: Option<(M, f64)>,
    node_count: u64,
}

impl<M: Copy, F: FnMut(Event<M>) -> ControlFlow<()>> SearchStats<M, F> {
    pub(super) fn new(root_player: Player, observe: F) -> Self {
        Self { observe, root_player, path: Vec::new(), best: None, node_count: 0 }
    }

    pub(super) fn record_event(&mut self, event: Event<M>) -> ControlFlow<()> {
        match event {
            Event::Enter { .. } => self.node_count += 1,
            Event::Try(choice) => self.path.push(choice),
            Event::Undo { choice, value, .. } => {
                self.path.pop();
                let improves = |&(_, best): &(M, f64)| match self.root_player {
                    Player::Max => value > best,
                    Player::Min => value < best,
                };
                if self.path.is_empty() && self.best.as_ref().is_none_or(improves) {
                    self.best = Some((choice, value));
                }
            }
            _ => {}
        }
        (self.observe)(event)
    }

    pub(super) fn finish(
        self,
        game: &mut impl Game<Move = M>,
        value: ControlFlow<(), f64>,
    ) -> Option<Searched<M>> {
        for &choice in self.path.iter().rev() {
            game.undo(choice);
        }
        let best = self.best.map(|(choice, _)| choice);
        Some(Searched { value: value.continue_value()?, best, nodes: self.node_count })
    }
}
