//! The root cause of a program's faults, as it appears in the report.

use crate::diagnosis::bugs::Bug;
use noughts_messages::Message;
use serde::Serialize;
use ts_rs::TS;

#[derive(Debug, Default)]
pub struct Cause {
    pub fault: Option<SearchFault>,
    pub diagnoses: Vec<Diagnosis>,
}

/// The deepest call of the program's search that returned an incorrect result.
#[derive(Debug, Serialize, TS)]
#[ts(rename = "SearchFault")]
pub struct SearchFault {
    /// `function`, `file` and `line` are absent if the search is correct and its caller is faulty.
    pub function: Option<String>,
    pub file: Option<String>,
    pub line: Option<u32>,
    /// The text of that line. Set by the caller that has the source.
    #[serde(skip)]
    pub source_line: Option<String>,
    #[serde(skip)]
    pub(crate) faulty_call: FaultyCall,
    pub position: String,
    pub turn: &'static str,
    /// The first sentence introduces `position`, and the others describe the fault.
    pub text: Vec<Message>,
}

/// Which part of the program a `SearchFault` implicates.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum FaultyCall {
    /// Every call of the search was correct.
    Caller,
    /// A call misjudged whether the game is over, or its result.
    Terminal,
    /// A call that searched some moves returned an incorrect result.
    Interior,
    Unknown,
}

#[derive(Debug, Serialize, TS)]
pub struct Diagnosis {
    pub id: &'static str,
    pub title: Message,
    /// The evidence on which the diagnosis is based.
    pub evidence: Message,
    pub explanation: Message,
}

pub(crate) enum Evidence<'a> {
    /// A unit test of the helper function with this name.
    Helper(&'a str),
    /// A verified fix.
    Fix,
    /// The function's answers alone.
    Answers,
    /// The exception or error message itself.
    Failure,
}

impl Diagnosis {
    /// Lists the evidence, the title and the explanation, in display order.
    pub fn list_paragraphs(&self) -> Vec<Message> {
        vec![self.evidence.clone(), self.title.clone(), self.explanation.clone()]
    }

    pub(crate) fn new(bug: &Bug, evidence: Evidence) -> Self {
        Self {
            id: bug.id,
            title: Message::new(format!("bug.{}", bug.id)).with("detail", &bug.detail),
            evidence: match evidence {
                Evidence::Helper(name) => Message::new("evidence.helper").with("function", name),
                Evidence::Fix => Message::new("evidence.fix"),
                Evidence::Answers => Message::new("evidence.behaviour"),
                Evidence::Failure => Message::new("evidence.failure"),
            },
            explanation: Message::new(format!("bug.{}.why", bug.id)).with("detail", &bug.detail),
        }
    }
}
