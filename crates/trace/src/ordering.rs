//! Computes exact values for best-first and worst-first move ordering.

use super::expectiminimax::Observer;
use super::symmetry::Key;
use noughts_engine::Stop;
use noughts_engine::textbook::{Event, Game};
use std::collections::HashMap;
use std::ops::ControlFlow;

/// The total node limit of the ordering searches, which are not part of the trace.
const MAX_NODE_COUNT: u64 = 5_000_000;

#[derive(Default)]
pub struct ValueCache {
    values: HashMap<Key, f64>,
    node_count: u64,
    /// Set when the node limit is exceeded or the search is cancelled. Later values are invalid.
    pub abort_flag: Stop,
}

impl ValueCache {
    /// Returns the value of the current node of `game`, cached under `key`. `search` computes it.
    pub fn compute_value<G: Game>(
        &mut self,
        game: &mut G,
        search: fn(&mut G, Observer) -> Option<f64>,
        key: Key,
        stop: &Stop,
    ) -> f64 {
        if let Some(cached_value) = game.score().or_else(|| self.values.get(&key).copied()) {
            return cached_value;
        }
        let result = search(game, &mut |event| {
            self.node_count += u64::from(matches!(event, Event::Enter { .. }));
            if self.node_count > MAX_NODE_COUNT || stop.is_stopped() {
                return ControlFlow::Break(());
            }
            ControlFlow::Continue(())
        });
        let Some(value) = result else {
            self.abort_flag.stop();
            return 0.0;
        };
        self.values.insert(key, value);
        value
    }
}
