//! The criteria for partial credit, and what a report shows about each.

use super::search::RequirementResult;
use noughts_checker::report::{PositionCounts, Report, SearchKind, Verdict};

#[derive(Clone, Copy, PartialEq)]
pub enum Criterion {
    Helpers,
    LegalMoves,
    TakesWins,
    Blocks,
    NeverLoses,
    Perfect,
    Prunes,
}

impl Criterion {
    /// The name in `--weights` and `--json`.
    pub fn get_name(self) -> &'static str {
        self.get_labels().0
    }

    pub fn get_title(self) -> &'static str {
        self.get_labels().1
    }

    fn get_labels(self) -> (&'static str, &'static str) {
        match self {
            Self::Helpers => ("helpers", "Helper functions"),
            Self::LegalMoves => ("legal-moves", "Legal moves"),
            Self::TakesWins => ("takes-wins", "Takes wins"),
            Self::Blocks => ("blocks", "Blocks"),
            Self::NeverLoses => ("never-loses", "Never loses"),
            Self::Perfect => ("perfect", "Perfect"),
            Self::Prunes => ("prunes", "Prunes"),
        }
    }

    /// Returns whether `report` passes, or `None` if it was not tested, and a sentence for the
    /// student. An unmet `requirement` fails [`Self::Perfect`].
    pub fn assess(
        self,
        report: &Report,
        requirement: Option<&RequirementResult>,
    ) -> (Option<bool>, String) {
        let criteria = &report.criteria;
        let (passed, detail) = match self {
            Self::Helpers => return assess_helpers(report),
            Self::LegalMoves => return assess_positions(criteria.legal_moves, "that were tested"),
            Self::TakesWins => return assess_positions(criteria.takes_wins, "with a winning move"),
            Self::Blocks => return assess_positions(criteria.blocks, "with a threat to block"),
            Self::NeverLoses => match criteria.never_loses {
                Some(true) => (Some(true), "It finished every game without losing."),
                Some(false) => (Some(false), "It loses a game, or cannot finish one."),
                None => (None, "Not tested: not every game was played."),
            },
            Self::Perfect if report.verdict != Verdict::Perfect => {
                (Some(false), "It makes a mistake or an error.")
            }
            Self::Perfect if requirement.is_some_and(|result| result.is_met == Some(false)) => {
                (Some(false), "It plays perfectly, but without the required search.")
            }
            Self::Perfect => (Some(true), "It never gave away a win or a draw."),
            Self::Prunes => match report.search.as_ref().map(|search| search.kind) {
                Some(SearchKind::AlphaBeta) => {
                    (Some(true), "Its search skips moves after a cutoff.")
                }
                Some(SearchKind::Minimax) => (Some(false), "Its search never prunes."),
                Some(SearchKind::None) => (Some(false), "It does not search."),
                None => (None, "Not tested: the search could not be observed."),
            },
        };
        (passed, detail.into())
    }
}

fn assess_helpers(report: &Report) -> (Option<bool>, String) {
    let names: Vec<&str> = report.helpers.iter().map(|helper| &helper.function[..]).collect();
    match (report.criteria.tested_helper_count, &names[..]) {
        (0, []) => (None, "Not tested: no helper function was called on its own.".into()),
        (count, []) => (Some(true), format!("Tested: {count}. None gave a wrong result.")),
        _ => (Some(false), format!("Wrong results from {}.", names.join(", "))),
    }
}

/// `description` qualifies the word "positions".
fn assess_positions(counts: PositionCounts, description: &str) -> (Option<bool>, String) {
    match (counts.tested_count, counts.failed_count) {
        (0, _) => (None, format!("Not tested: no positions {description} were reached.")),
        (tested, 0) => (Some(true), format!("Passed in all {tested} positions {description}.")),
        (tested, failed) => {
            (Some(false), format!("Failed in {failed} of {tested} positions {description}."))
        }
    }
}
