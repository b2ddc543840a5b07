//! The transposition table of the textbook searches.
//!
//! Soundness: alpha-beta returns an exact value only inside the window, so the table stores bounds.
//! An entry replaces a search only if its bounds are equal, or if both lie beyond the same end of
//! the current window. A search would then return a bound on that same side, and the parent treats
//! all such bounds identically.

use super::pruning::Pruning;
use std::collections::HashMap;
use std::hash::Hash;

/// Bounds on a position's minimax value.
#[derive(Clone, Copy)]
pub(super) struct ValueBounds {
    pub lower_bound: f64,
    pub upper_bound: f64,
}

impl ValueBounds {
    pub fn from_exact(value: f64) -> Self {
        Self { lower_bound: value, upper_bound: value }
    }

    /// Returns the bounds implied by the result `value` of a search with window `alpha` to `beta`.
    pub fn from_search(value: f64, alpha: f64, beta: f64) -> Self {
        Self {
            lower_bound: if value > alpha { value } else { f64::NEG_INFINITY },
            upper_bound: if value < beta { value } else { f64::INFINITY },
        }
    }

    /// Returns the result for the window `alpha` to `beta`, if the bounds determine it.
    pub fn find_cutoff_value(self, alpha: f64, beta: f64, pruning: Pruning) -> Option<f64> {
        let value =
            if self.lower_bound == self.upper_bound || pruning.closes(self.lower_bound, beta) {
                self.lower_bound
            } else if pruning.closes(alpha, self.upper_bound) {
                self.upper_bound
            } else {
                return None;
            };
        Some(if pruning.fail_hard { value.max(alpha).min(beta) } else { value })
    }
}

pub(super) trait TranspositionTable<G> {
    fn probe(&self, game: &G) -> Option<ValueBounds>;
    fn store(&mut self, game: &G, new_bounds: ValueBounds);
}

/// A table that stores nothing, for the algorithms without memoization.
pub(super) struct NoTable;

impl<G> TranspositionTable<G> for NoTable {
    fn probe(&self, _: &G) -> Option<ValueBounds> {
        None
    }

    fn store(&mut self, _: &G, _: ValueBounds) {}
}

pub(super) struct HashTable<Key, KeyFunction> {
    key_function: KeyFunction,
    entries: HashMap<Key, ValueBounds>,
}

impl<Key, KeyFunction> HashTable<Key, KeyFunction> {
    pub fn new(key_function: KeyFunction) -> Self {
        Self { key_function, entries: HashMap::new() }
    }
}

impl<G, Key: Hash + Eq, KeyFunction: Fn(&G) -> Key> TranspositionTable<G>
    for HashTable<Key, KeyFunction>
{
    fn probe(&self, game: &G) -> Option<ValueBounds> {
        self.entries.get(&(self.key_function)(game)).copied()
    }

    /// Both the old and the new bounds are valid, so their intersection is stored.
    fn store(&mut self, game: &G, new_bounds: ValueBounds) {
        let bounds = self.entries.entry((self.key_function)(game)).or_insert(new_bounds);
        bounds.lower_bound = bounds.lower_bound.max(new_bounds.lower_bound);
        bounds.upper_bound = bounds.upper_bound.min(new_bounds.upper_bound);
    }
}
