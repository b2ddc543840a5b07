//! Batched node counting for the alpha-beta search.

use crate::limits::SearchMonitor;

/// The number of nodes between checks of the limits.
const NODES_PER_LIMIT_CHECK: u64 = 128;

/// Counts one search's nodes against its limits.
pub struct NodeCounter<'a> {
    monitor: &'a SearchMonitor,
    unreported_node_count: u64,
}

impl<'a> NodeCounter<'a> {
    pub fn new(monitor: &'a SearchMonitor) -> Self {
        Self { monitor, unreported_node_count: 0 }
    }

    /// Counts one node. Returns `false` if a limit has been reached.
    pub fn try_count_node(&mut self) -> bool {
        self.add_nodes(1);
        if self.unreported_node_count >= NODES_PER_LIMIT_CHECK {
            self.monitor.add_nodes(std::mem::take(&mut self.unreported_node_count));
            self.monitor.check_limits();
        }
        !self.is_limit_reached()
    }

    pub fn add_nodes(&mut self, node_count: u64) {
        self.unreported_node_count += node_count;
    }

    pub fn is_limit_reached(&self) -> bool {
        self.monitor.is_expired()
    }
}
