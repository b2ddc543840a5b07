//! Describes the observed search, and tests it against `--require`.

use clap::ValueEnum;
use noughts_checker::report::{Search, SearchKind};
use serde::Serialize;

#[derive(Clone, Copy, ValueEnum, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Requirement {
    /// Minimax, with or without pruning
    Search,
    /// A search that prunes
    AlphaBeta,
}

#[derive(Serialize)]
pub struct RequirementResult {
    #[serde(rename = "name")]
    pub requirement: Requirement,
    /// `None` if the search could not be observed.
    pub is_met: Option<bool>,
    pub text: String,
}

impl Requirement {
    pub fn get_title(self) -> &'static str {
        match self {
            Self::Search => "A search is required",
            Self::AlphaBeta => "Alpha-beta pruning is required",
        }
    }

    pub fn assess(self, search: Option<&Search>) -> RequirementResult {
        let (is_met, finding) = match (self, search.map(|search| search.kind)) {
            (_, None) => (None, "but the search could not be observed, so read the code"),
            (_, Some(SearchKind::None)) => {
                (Some(false), "but this program chooses its moves with no search of its own")
            }
            (Self::AlphaBeta, Some(SearchKind::Minimax)) => {
                (Some(false), "but this program's minimax never prunes")
            }
            (Self::AlphaBeta, Some(_)) => (Some(true), "and this program prunes"),
            (Self::Search, Some(_)) => (Some(true), "and this program searches"),
        };
        let text = format!("{}, {finding}.", self.get_title());
        RequirementResult { requirement: self, is_met, text }
    }
}

/// The name of `kind` in `--json`.
pub fn get_kind_name(kind: SearchKind) -> &'static str {
    match kind {
        SearchKind::AlphaBeta => "alpha-beta",
        SearchKind::Minimax => "minimax",
        SearchKind::None => "none",
    }
}

pub fn describe_search(search: &Search) -> String {
    let Search { kind, node_count, position, minimax_node_count } = search;
    let description = match kind {
        SearchKind::None => {
            return "Search: none. Its moves come from a table, rules or a library.".into();
        }
        SearchKind::AlphaBeta => "alpha-beta",
        SearchKind::Minimax => "minimax with no pruning",
    };
    format!(
        "Search: {description}. From {position} it visits {node_count} of {minimax_node_count} nodes."
    )
}
