//! Combines the findings of several turns into the report's description of the search.

use super::classify::{Finding, classify_turn};
use super::game_tree::{Deduplication, count_nodes_by_ply};
use crate::oracle::Grid;
use crate::protocol::CallTree;
use noughts_engine::Side;
use serde::Serialize;
use ts_rs::TS;

/// After this many turns that cannot be classified, no further turn is observed.
const MAX_UNKNOWN_COUNT: usize = 3;
/// The number of turns needed to conclude that a program never prunes or never searches, if no
/// single turn proves it.
const MIN_TURN_COUNT: usize = 2;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, TS)]
#[serde(rename_all = "kebab-case")]
pub enum SearchKind {
    /// A recursive search that skips moves after a cutoff.
    AlphaBeta,
    /// A recursive search that never prunes.
    Minimax,
    /// A table, rules or a library call.
    None,
}

/// The search that was observed while the program chose its moves.
#[derive(Clone, Debug, Serialize, TS)]
#[ts(rename = "ObservedSearch")]
pub struct Search {
    pub kind: SearchKind,
    /// The number of nodes that it visited from `position`, including that one. 0 for no search.
    #[ts(as = "f64")]
    pub node_count: u64,
    /// The first position in which it searched, with X as the first player.
    pub position: String,
    /// The size of the whole game tree of `position`, for comparison.
    #[ts(as = "f64")]
    pub minimax_node_count: u64,
}

#[derive(Default)]
pub struct SearchObserver {
    turns: Vec<(Grid, Side, Finding)>,
}

impl SearchObserver {
    /// Adds the turn in which the program moved for `turn` in `root`. `trees` are the call trees of
    /// the turn's steps, and must not depend on a cache that an earlier search filled. Returns
    /// whether the turn certainly had no search.
    pub fn add_turn(&mut self, root: Grid, turn: Side, trees: &[CallTree]) -> bool {
        let findings = trees.iter().map(|tree| classify_turn(tree, root, turn));
        let finding = findings.max().unwrap_or(Finding::Unknown);
        self.turns.push((root, turn, finding));
        finding == Finding::NoSearch
    }

    fn count_findings(&self, predicate: fn(Finding) -> bool) -> usize {
        self.turns.iter().filter(|&&(.., finding)| predicate(finding)).count()
    }

    /// Whether further turns are unnecessary.
    pub fn is_finished(&self) -> bool {
        self.count_findings(|finding| finding >= Finding::Exhaustive(0)) > 0
            || self.count_findings(|finding| finding == Finding::Unknown) >= MAX_UNKNOWN_COUNT
    }

    /// Returns `None` if the turns do not establish the kind of search.
    pub fn describe_search(&self) -> Option<Search> {
        let no_cutoff_count =
            self.count_findings(|finding| matches!(finding, Finding::NoCutoff(_)));
        let kind = match self.turns.iter().map(|&(.., finding)| finding).max()? {
            Finding::Cutoff(_) => SearchKind::AlphaBeta,
            Finding::Exhaustive(_) => SearchKind::Minimax,
            Finding::NoCutoff(_) if no_cutoff_count >= MIN_TURN_COUNT => SearchKind::Minimax,
            Finding::NoSearch if self.turns.len() >= MIN_TURN_COUNT => SearchKind::None,
            _ => return None,
        };
        let first_search =
            self.turns.iter().find(|(.., finding)| finding.get_node_count().is_some());
        let &(root, turn, finding) = first_search.or(self.turns.first())?;
        let ranges = count_nodes_by_ply(root, turn, Deduplication::None);
        Some(Search {
            kind,
            node_count: finding.get_node_count().unwrap_or(0),
            position: root.to_text(),
            minimax_node_count: ranges.iter().map(|range| range.end()).sum(),
        })
    }
}
