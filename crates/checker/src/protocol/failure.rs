//! The failure of a call into a learner's program.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize, Serialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum FailureKind {
    #[default]
    Crash,
    Timeout,
    /// A required module is not installed. `Failure::message` is its name.
    Module,
    /// The code blocked on user input.
    Input,
    /// The call returned something other than a legal move.
    Illegal,
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize, TS)]
#[serde(default)]
#[ts(optional_fields = nullable)]
pub struct Failure {
    pub kind: FailureKind,
    pub message: String,
    pub file: Option<String>,
    pub line: Option<u32>,
}

impl Failure {
    pub fn new(kind: FailureKind, message: impl Into<String>) -> Self {
        Self { kind, message: message.into(), file: None, line: None }
    }

    pub fn is_infinite_recursion(&self) -> bool {
        ["RecursionError", "Maximum call stack", "too much recursion"]
            .iter()
            .any(|pattern| self.message.contains(pattern))
    }

    /// Whether the call reached a template stub that raises `NotImplementedError`.
    pub fn is_not_implemented(&self) -> bool {
        self.message.starts_with("NotImplementedError")
    }

    /// Whether the program deliberately exited or requested user input.
    pub fn is_deliberate(&self) -> bool {
        self.kind == FailureKind::Input || self.message.starts_with("SystemExit")
    }
}

impl std::fmt::Display for Failure {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match (&self.file, self.line) {
            (Some(file), Some(line)) => write!(formatter, "{file}:{line}: {}", self.message),
            (Some(file), None) => write!(formatter, "{file}: {}", self.message),
            _ => formatter.write_str(&self.message),
        }
    }
}
