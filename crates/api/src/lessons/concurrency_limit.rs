//! Serializes requests that contain a tree, so that concurrent large trees need no more memory than
//! one. Text length does not predict tree size, since entries of an adjacency dictionary can share
//! nodes.

use std::sync::{Mutex, MutexGuard, PoisonError};

/// Blocks until it acquires the global lock, if `tree` is set. Dropping the guard releases the
/// lock.
pub fn acquire_tree_lock(tree: Option<&str>) -> Option<MutexGuard<'static, ()>> {
    static TREE_LOCK: Mutex<()> = Mutex::new(());
    tree.map(|_| TREE_LOCK.lock().unwrap_or_else(PoisonError::into_inner))
}
