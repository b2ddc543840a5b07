//! The settings of a check.

use crate::limits::Limits;
use noughts_checker::Overrides;
use noughts_engine::Stop;
use std::time::{Duration, Instant};

#[derive(Clone)]
pub struct CheckOptions {
    /// The parts of the calling convention that the user specified.
    pub overrides: Overrides,
    /// The maximum number of a program's processes that run at once.
    pub process_count: usize,
    /// The timeout of one move, or `None` for the defaults.
    pub move_timeout: Option<Duration>,
    /// The timeout of one program's whole check, in wall time.
    pub check_timeout: Option<Duration>,
    /// The time for the search for a fix of a flawed program. Zero disables the search.
    pub fix_time_budget: Duration,
    /// Whether a flawed game is explored completely, as partial credit needs.
    pub counts_all_faults: bool,
    /// The cancellation token, which an interrupt sets.
    pub stop: Stop,
}

impl CheckOptions {
    /// Whether the user specified how to call a function, in which case no game is played.
    pub(super) fn specifies_calling_convention(&self) -> bool {
        let overrides = &self.overrides;
        overrides.function.is_some()
            || overrides.marks.is_some()
            || overrides.sides.is_some()
            || overrides.layout.is_some()
            || overrides.numbering.is_some()
            || overrides.returns.is_some()
    }

    /// Returns the limits of a check that starts now.
    pub(super) fn create_limits(&self) -> Limits {
        Limits {
            process_count: self.process_count,
            timeout: self.move_timeout,
            deadline: self.check_timeout.map(|timeout| Instant::now() + timeout),
            counts_all_faults: self.counts_all_faults,
            stop: self.stop.clone(),
        }
    }
}
