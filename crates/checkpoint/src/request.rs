//! The goal and the limits of one solve.

use noughts_engine::{Limits, Outcome, Position, Solution, Solver, Stop};
use std::time::Duration;

#[derive(Clone, Default)]
pub struct Request {
    pub timeout: Option<Duration>,
    pub max_nodes: Option<u64>,
    pub stop: Stop,
    /// Whether the distance of a win is required.
    pub needs_plies: bool,
}

impl Request {
    /// Searches `position` without a checkpoint, and calls `on_progress` with each partial
    /// solution.
    pub fn search(
        &self,
        solver: &mut Solver,
        position: &Position,
        on_progress: impl FnMut(&Solution),
    ) -> Solution {
        let limits = self.get_remaining_limits(Duration::ZERO, 0);
        if self.needs_plies {
            solver.solve_with_distance_watched(position, &limits, on_progress)
        } else {
            solver.solve_watched(position, &limits, on_progress)
        }
    }

    /// Whether `solution` is a win without the distance that is required.
    pub fn lacks_plies(&self, solution: &Solution) -> bool {
        self.needs_plies
            && matches!(solution.outcome, Some(Outcome::Win(_)))
            && solution.plies.is_none()
    }

    pub(crate) fn is_satisfied_by(&self, solution: &Solution) -> bool {
        solution.outcome.is_some() && !self.lacks_plies(solution)
    }

    pub(crate) fn get_remaining_limits(&self, elapsed: Duration, node_count: u64) -> Limits {
        let mut limits = Limits::none().stop(self.stop.clone());
        if let Some(timeout) = self.timeout {
            limits = limits.time(timeout.saturating_sub(elapsed));
        }
        if let Some(max_nodes) = self.max_nodes {
            limits = limits.nodes(max_nodes.saturating_sub(node_count));
        }
        limits
    }
}
