//! The resources of one solver call.

use super::dispatch::Prover;
use super::query::{Budget, Query, QueryResult};
use crate::limits::SearchMonitor;

/// The prover, limits and thread count of one solver call.
#[derive(Clone, Copy)]
pub struct SolverContext<'a> {
    pub prover: &'a Prover,
    pub monitor: &'a SearchMonitor,
    pub thread_count: usize,
}

impl SolverContext<'_> {
    pub fn solve_query(
        &self,
        query: &Query,
        node_budget: u64,
        on_progress: &mut dyn FnMut(),
    ) -> Option<QueryResult> {
        let budget = Budget {
            monitor: self.monitor,
            node_budget,
            thread_count: self.thread_count,
            on_progress,
        };
        self.prover.solve_query(query, budget)
    }
}
