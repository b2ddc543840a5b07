//! A function call that the checker requests, and the adapter's reply.

use super::failure::Failure;
use super::trace::Trace;
use crate::source::Hunk;
use noughts_messages::Message;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use std::ops::Not;
use ts_rs::TS;

#[derive(Clone, Debug, Default, Serialize, TS)]
pub struct Call {
    /// The run-time path of the function to call.
    pub function: String,
    #[ts(type = "unknown[]")]
    pub args: Vec<Value>,
    /// The value of the argument `{"is": "board"}`, and of each board variable.
    #[ts(type = "unknown")]
    pub board: Value,
    /// The paths of the variables that hold the board.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[ts(optional, as = "Option<_>")]
    pub board_paths: Vec<String>,
    /// Other variables to assign before the call, as pairs of path and value.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[ts(optional, type = "[string, unknown][]")]
    pub assignments: Vec<(String, Value)>,
    /// The paths of the variables to report after the call.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[ts(optional, as = "Option<_>")]
    pub output_paths: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub trace_request: Option<CallTraceRequest>,
    /// The program's caches are kept only between consecutive calls with the same value here.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub cache_id: Option<usize>,
    pub seed: usize,
    /// The number of empty cells, which determines the call's timeout.
    pub empty_count: usize,
    /// Whether the call probes a calling convention that may be wrong, and so has a short timeout.
    #[serde(skip_serializing_if = "Not::not")]
    #[ts(optional, as = "Option<_>")]
    pub is_probe: bool,
    /// Whether the call must be the first in a new process.
    #[serde(skip_serializing_if = "Not::not")]
    #[ts(optional, as = "Option<_>")]
    pub is_isolated: bool,
    /// A candidate fix, which the adapter applies to the code for this call.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[ts(optional, as = "Option<_>")]
    pub patch: Vec<Hunk>,
    /// Replaces the setup's timeout for this call.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub timeout_seconds: Option<f64>,
}

/// The names of the functions to trace, and the maximum number of calls to record.
#[derive(Clone, Debug, Serialize, TS)]
pub struct CallTraceRequest {
    pub function_names: Vec<String>,
    pub max_visit_count: usize,
}

#[derive(Clone, Debug, Default, Deserialize, TS)]
#[serde(default)]
pub struct Reply {
    #[ts(optional, type = "unknown")]
    pub value: Value,
    /// The board after the call, if the call modified it.
    #[ts(optional, type = "unknown")]
    pub board: Option<Value>,
    #[ts(optional, type = "Record<string, unknown>")]
    pub variables: Map<String, Value>,
    #[ts(optional)]
    pub failure: Option<Failure>,
    /// Whether the call used the random number generator.
    #[ts(optional, as = "Option<_>")]
    pub used_randomness: bool,
    #[ts(optional, as = "Option<_>")]
    pub duration_seconds: f64,
    #[ts(optional, as = "Option<_>")]
    pub trace: Trace,
}

impl From<Failure> for Reply {
    fn from(failure: Failure) -> Self {
        Self { failure: Some(failure), ..Self::default() }
    }
}

/// The reason that a check returned no report.
#[derive(Debug)]
pub enum CallError {
    /// The program could not be loaded, or its calling convention could not be established.
    NoVerdict(Message),
    /// The page must execute these calls, then repeat the request with their replies.
    PendingCalls(Vec<Call>),
}

/// Executes function calls in a learner's program.
pub trait Bot {
    /// Executes `calls`, and passes each reply to `on_reply` with the index of its call. Calls may
    /// remain unanswered after a timeout or an interruption.
    fn execute_calls(
        &mut self,
        calls: &[Call],
        on_reply: &mut dyn FnMut(usize, &Reply),
    ) -> Result<(), CallError>;

    /// Whether the report should include the program's search, which takes additional calls.
    fn is_search_observed(&self) -> bool {
        true
    }

    /// Executes `calls` and returns their replies in order, with `None` for each unanswered call.
    fn collect_replies(&mut self, calls: &[Call]) -> Result<Vec<Option<Reply>>, CallError> {
        let mut replies = vec![None; calls.len()];
        self.execute_calls(calls, &mut |index, reply| replies[index] = Some(reply.clone()))?;
        Ok(replies)
    }
}

/// A [`Bot`] that replays recorded replies, one list per batch of calls. It returns
/// [`CallError::PendingCalls`] for the first batch that has no recording.
pub struct ReplayBot<'a>(pub &'a [Vec<Reply>]);

impl Bot for ReplayBot<'_> {
    /// Each additional batch would rerun the whole check.
    fn is_search_observed(&self) -> bool {
        false
    }

    fn execute_calls(
        &mut self,
        calls: &[Call],
        on_reply: &mut dyn FnMut(usize, &Reply),
    ) -> Result<(), CallError> {
        if calls.is_empty() {
            return Ok(());
        }
        let (batch, remaining_batches) =
            self.0.split_first().ok_or_else(|| CallError::PendingCalls(calls.to_vec()))?;
        self.0 = remaining_batches;
        batch
            .iter()
            .take(calls.len())
            .enumerate()
            .for_each(|(index, reply)| on_reply(index, reply));
        Ok(())
    }
}
