//! Rate limiting for progress callbacks.

use crate::limits::SearchMonitor;
use std::time::Duration;

/// The minimum time between callbacks.
const INTERVAL: Duration = Duration::from_millis(100);
/// No progress is reported for a search of at most this many nodes.
pub const MIN_NODES_FOR_PROGRESS: u64 = 2_000;

#[derive(Default)]
pub struct ProgressThrottle {
    last_update: Duration,
}

impl ProgressThrottle {
    pub fn is_due(&mut self, monitor: &SearchMonitor) -> bool {
        let now = monitor.elapsed();
        let is_due = now >= self.last_update + INTERVAL;
        if is_due {
            self.last_update = now;
        }
        is_due
    }
}
