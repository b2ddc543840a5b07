//! A small thread-safe FIFO cache of per-query results.

use crate::solver::dfpn::node::Key;
use std::collections::VecDeque;
use std::sync::{Mutex, MutexGuard, PoisonError};

/// Bounds the cache to about 0.5 MB. An evicted value is recomputed on demand.
const CAPACITY: usize = 200;

pub struct FifoCache<const C: usize, V>(Mutex<VecDeque<(Key<C>, V)>>);

impl<const C: usize, V: Clone> FifoCache<C, V> {
    pub fn new() -> Self {
        Self(Mutex::default())
    }

    pub fn insert(&self, key: Key<C>, value: V) {
        let mut entries = self.lock_entries();
        entries.truncate(CAPACITY - 1);
        entries.push_front((key, value));
    }

    /// Returns the most recently inserted value for `key`.
    pub fn get(&self, key: &Key<C>) -> Option<V> {
        self.lock_entries()
            .iter()
            .find(|(entry_key, _)| entry_key == key)
            .map(|(_, value)| value.clone())
    }

    fn lock_entries(&self) -> MutexGuard<'_, VecDeque<(Key<C>, V)>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
