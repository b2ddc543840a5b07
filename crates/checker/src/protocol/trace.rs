//! The recorded calls of a recursive search.

use super::call_tree::CallTree;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use ts_rs::TS;

#[derive(Clone, Debug, Default, Deserialize, Serialize, TS)]
#[serde(default)]
pub struct Trace {
    pub functions: Vec<TracedFunction>,
    /// The distinct cell values. In `Visit::boards`, the character `0` denotes the first, `1` the
    /// second, and so on.
    #[ts(type = "unknown[]")]
    pub cell_values: Vec<Value>,
    /// The recorded calls, in order of entry.
    pub visits: Vec<Visit>,
    /// The total number of calls, including unrecorded ones, if the adapter counts them.
    #[ts(as = "f64")]
    pub call_count: u64,
    /// The only content if the traced function name is `ALL_FUNCTIONS`.
    #[ts(optional)]
    pub call_tree: Option<CallTree>,
}

#[derive(Clone, Debug, Default, Deserialize, Serialize, TS)]
pub struct TracedFunction {
    pub name: String,
    pub file: String,
}

/// One call of a traced function.
#[derive(Clone, Debug, Default, Deserialize, Serialize, TS)]
#[serde(default)]
pub struct Visit {
    /// An index into `Trace::functions`.
    pub function: usize,
    /// The line at which the call returned, or the function's first line if it did not return.
    pub line: u32,
    /// The number of enclosing traced calls.
    pub depth: usize,
    /// The argument values. A non-scalar argument is replaced by its parameter's name.
    #[ts(type = "unknown[]")]
    pub arguments: Vec<Value>,
    /// Every board-shaped value in scope on entry, innermost first, as nine characters each.
    pub boards: Vec<String>,
    #[ts(optional, as = "Option<_>")]
    pub has_returned: bool,
    #[ts(optional, type = "unknown")]
    pub value: Value,
    /// Whether some nested calls were not recorded.
    #[ts(optional, as = "Option<_>")]
    pub is_partial: bool,
}
