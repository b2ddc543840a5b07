//! The shape of all calls that a program made to its own functions.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

/// The traced function name that requests a [`CallTree`] instead of a list of visits.
pub const ALL_FUNCTIONS: &str = "*";

/// A call tree in which identical subtrees are stored once.
#[derive(Clone, Debug, Default, Deserialize, Serialize, TS)]
pub struct CallTree {
    /// Each distinct subtree, as a function's ID followed by the indices of its calls' subtrees.
    /// Those indices are lower than its own.
    pub subtrees: Vec<Vec<usize>>,
    /// The indices of the outermost calls, in order.
    pub roots: Vec<usize>,
    /// The number of calls and loop iterations, or of lines in Python. An adapter may stop counting
    /// at 100,000, and reports at least that if it could not record everything.
    #[ts(as = "f64")]
    pub operation_count: u64,
}
