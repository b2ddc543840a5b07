//! The result of a check. `docs/guide/check.md` documents the fields.

pub use crate::criteria::{Criteria, PositionCounts};
pub use crate::diagnosis::cause::{Diagnosis, SearchFault};
pub use crate::search_observation::{Search, SearchKind};

use crate::cell_names::CellNames;
use crate::diagnosis::bugs::{self, Bug};
use crate::diagnosis::cause::Evidence;
use crate::diagnosis::helper_failure::HelperFailure;
use crate::protocol::Failure;
use crate::regression::RegressionTests;
use crate::source::Hunk;
use noughts_messages::Message;
use serde::Serialize;
use ts_rs::TS;

/// The subject of the verdict.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum Judged {
    /// The games that can be played through the program's user interface.
    Game,
    /// One function, tested in every position.
    Function,
}

/// The steps that reproduce a fault.
#[derive(Clone, Debug, Serialize, TS)]
pub struct Witness {
    /// The inputs to type or click, from program startup.
    pub inputs: Vec<Message>,
    pub text: Message,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    Perfect,
    Flawed,
    Incomplete,
}

/// A position in which the program made a mistake or an error, as it was passed to the program.
#[derive(Clone, Debug, Serialize, TS)]
pub struct Example {
    pub position: String,
    pub turn: &'static str,
    pub played: Option<String>,
    pub right: Vec<String>,
    pub text: Message,
    #[serde(flatten)]
    #[ts(skip)]
    pub failure: Option<Failure>,
    /// The text of the line at which `failure` occurred. Set by the caller that has the source.
    #[serde(skip)]
    pub source_line: Option<String>,
    /// The names of the cells in `text`.
    #[serde(skip)]
    pub cell_names: Box<CellNames>,
}

/// A game that the program loses. X moves first, so if `bot` is `x`, a program with a fixed mark
/// moves first, whatever that mark is.
#[derive(Debug, Serialize, TS)]
pub struct LosingGame {
    pub bot: &'static str,
    pub moves: Vec<String>,
    pub text: Message,
}

/// A change with which the program passes the whole check.
#[derive(Clone, Debug, Serialize, TS)]
pub struct Fix {
    /// A unified diff that `patch -p1` applies in the program's directory.
    pub diff: String,
    /// The file and the 1-based line of the first change.
    pub file: String,
    pub line: u32,
    /// The text of that line before the change, without its indentation.
    pub source_line: String,
    /// What kind of change is needed, without the change itself.
    pub hint: Message,
    /// The number of edits: 1 or 2.
    pub change_count: usize,
    pub hunks: Vec<Hunk>,
    /// The bug that the change establishes, if it is specific to one.
    #[serde(skip)]
    pub(crate) bug: Option<Bug>,
}

#[derive(Debug, Serialize, TS)]
pub struct Report {
    pub verdict: Verdict,
    pub judged: Judged,
    /// The files that were checked. Set by the caller that selected them.
    pub files: Vec<String>,
    pub positions: usize,
    pub checked: usize,
    pub mistakes: usize,
    pub errors: usize,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub sampled: bool,
    pub summary: Message,
    pub fix: Option<Fix>,
    pub witness: Option<Witness>,
    pub losing_games: Vec<LosingGame>,
    pub fault: Option<SearchFault>,
    pub diagnoses: Vec<Diagnosis>,
    pub simplest_mistake: Option<Example>,
    pub simplest_error: Option<Example>,
    pub helpers: Vec<HelperFailure>,
    /// `None` if the search could not be observed.
    pub search: Option<Search>,
    #[serde(skip)]
    pub criteria: Criteria,
    /// Remarks that do not affect `verdict`.
    pub advice: Vec<Message>,
    /// How the program was played or called.
    pub reading: Vec<Message>,
    /// The sandbox restrictions that were applied. Set by the caller that ran the program.
    pub protection: Vec<Message>,
    /// The names of the cells in the report's sentences.
    #[serde(skip)]
    pub cell_names: CellNames,
    #[serde(skip)]
    pub tests: RegressionTests,
}

impl Report {
    /// Sets `fix`, whose bug replaces the other diagnoses.
    pub fn set_fix(&mut self, fix: Option<Fix>) {
        let Some(fix) = fix else { return };
        self.diagnoses.retain(|diagnosis| diagnosis.id != bugs::NO_SEARCH);
        if let Some(bug) = &fix.bug {
            self.diagnoses =
                vec![Diagnosis::new(&bug.with_cell_names(&self.cell_names), Evidence::Fix)];
        }
        self.fix = Some(fix);
    }
}
