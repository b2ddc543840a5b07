//! The public `Solver` and its result types.

mod analysis;
mod progress_throttle;
pub mod solution;
pub mod solver;
