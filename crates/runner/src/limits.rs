//! The limits on one program's check.

use noughts_engine::Stop;
use std::time::{Duration, Instant};

#[derive(Clone)]
pub struct Limits {
    /// The maximum number of the program's processes that run at once.
    pub process_count: usize,
    /// The timeout of one move, or `None` for the defaults.
    pub timeout: Option<Duration>,
    /// When the whole check must end.
    pub deadline: Option<Instant>,
    /// Whether a flawed game is explored completely, which partial credit requires.
    pub counts_all_faults: bool,
    /// The cancellation token, which an interrupt sets.
    pub stop: Stop,
}

impl Limits {
    pub fn is_past_deadline(&self) -> bool {
        self.deadline.is_some_and(|deadline| Instant::now() >= deadline)
    }

    /// Whether `stop` is set or `deadline` has passed.
    pub fn is_cancelled(&self) -> bool {
        self.stop.is_stopped() || self.is_past_deadline()
    }
}
