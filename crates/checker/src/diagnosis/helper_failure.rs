//! The failed unit test of a helper function.

use super::bugs::Bug;
use crate::protocol::{Function, Language, Reply};
use crate::value::format_literal;
use noughts_messages::Message;
use serde::Serialize;
use serde_json::Value;
use ts_rs::TS;

/// A helper function that returned incorrect results.
#[derive(Clone, Debug, Serialize, TS)]
pub struct HelperFailure {
    pub function: String,
    /// The number of failed test cases.
    pub failures: usize,
    /// The board of the simplest failed case.
    pub position: String,
    pub problem: Message,
    #[serde(skip)]
    pub bug: Option<Bug>,
}

pub fn describe_mismatch(
    function: &Function,
    actual: &Reply,
    expected: &Value,
    language: Language,
) -> Message {
    let format_actual = || format_literal(&actual.value, language).chars().take(70).collect();
    Message::new("helper.wrong")
        .with("function", &function.name)
        .with("got", actual.failure.as_ref().map_or_else(format_actual, ToString::to_string))
        .with("wanted", format_literal(expected, language))
}
