//! Search limits and cancellation.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::time::Duration;
use web_time::Instant;

/// A cancellation token that stops a search from another thread. Clones share one flag.
#[derive(Clone, Debug, Default)]
pub struct Stop(Arc<AtomicBool>);

impl Stop {
    /// Creates a token that is not cancelled.
    pub fn new() -> Self {
        Self::default()
    }

    /// Cancels every search whose [`Limits`] contain this token. Each stops at its next limit
    /// check.
    pub fn stop(&self) {
        self.0.store(true, Relaxed);
    }

    /// Whether [`Stop::stop`] has been called.
    pub fn is_stopped(&self) -> bool {
        self.0.load(Relaxed)
    }
}

/// The time and node limits of one search. An interrupted search reports only proven results.
#[derive(Clone, Debug, Default)]
pub struct Limits {
    time: Option<Duration>,
    nodes: Option<u64>,
    stop: Option<Stop>,
}

impl Limits {
    /// Creates limits with no timeout, node limit or cancellation token.
    pub fn none() -> Self {
        Self::default()
    }

    /// Sets the timeout to `time`.
    #[must_use]
    pub fn time(self, time: Duration) -> Self {
        Self { time: Some(time), ..self }
    }

    /// Sets an approximate limit of `nodes` nodes. On one thread, the result is deterministic.
    #[must_use]
    pub fn nodes(self, nodes: u64) -> Self {
        Self { nodes: Some(nodes), ..self }
    }

    /// Sets the cancellation token to `stop`.
    #[must_use]
    pub fn stop(self, stop: Stop) -> Self {
        Self { stop: Some(stop), ..self }
    }

    /// Returns the limits with the time and node limits multiplied by `fraction`.
    pub(crate) fn scale_by(&self, fraction: f64) -> Self {
        Self {
            time: self.time.map(|time| {
                Duration::try_from_secs_f64(time.as_secs_f64() * fraction).unwrap_or(time)
            }),
            nodes: self.nodes.map(|nodes| (nodes as f64 * fraction) as u64),
            stop: self.stop.clone(),
        }
    }

    /// Removes the time and node limits, and keeps the cancellation token.
    pub(crate) fn without_time_and_nodes(self) -> Self {
        Self { time: None, nodes: None, ..self }
    }

    pub(crate) fn with_max_nodes(self, max_nodes: u64) -> Self {
        Self { nodes: Some(self.nodes.map_or(max_nodes, |nodes| nodes.min(max_nodes))), ..self }
    }
}

/// Tracks the elapsed time and node count against `Limits`. It is shared by all threads of a
/// search.
pub struct SearchMonitor {
    limits: Limits,
    start_time: Instant,
    node_count: AtomicU64,
    is_expired: AtomicBool,
}

impl SearchMonitor {
    pub fn start(limits: &Limits) -> Self {
        Self {
            limits: limits.clone(),
            start_time: Instant::now(),
            node_count: AtomicU64::new(0),
            is_expired: AtomicBool::new(false),
        }
    }

    pub fn get_node_count(&self) -> u64 {
        self.node_count.load(Relaxed)
    }

    pub fn elapsed(&self) -> Duration {
        self.start_time.elapsed()
    }

    /// Returns the limits minus the elapsed time and the counted nodes.
    pub fn get_remaining_limits(&self) -> Limits {
        Limits {
            time: self.limits.time.map(|time| time.saturating_sub(self.elapsed())),
            nodes: self.limits.nodes.map(|nodes| nodes.saturating_sub(self.get_node_count())),
            stop: self.limits.stop.clone(),
        }
    }

    pub fn add_nodes(&self, nodes: u64) {
        self.node_count.fetch_add(nodes, Relaxed);
    }

    /// Checks the node limit, cancellation token and timeout, and returns whether any has been
    /// reached.
    pub fn check_limits(&self) -> bool {
        let Limits { time, nodes, stop } = &self.limits;
        if nodes.is_some_and(|nodes| self.get_node_count() >= nodes)
            || stop.as_ref().is_some_and(Stop::is_stopped)
            || time.is_some_and(|time| self.elapsed() >= time)
        {
            self.is_expired.store(true, Relaxed);
        }
        self.is_expired()
    }

    /// Returns whether an earlier [`SearchMonitor::check_limits`] found that a limit was reached.
    pub fn is_expired(&self) -> bool {
        self.is_expired.load(Relaxed)
    }
}
