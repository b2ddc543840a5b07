//! The search that a batch runs for each position, and its result.

use crate::analysis_result::AnalysisResult;
use crate::palette::Palette;
use crate::solve_result::SolveResult;
use crate::status::Status;
use noughts_api::analysis::analyse_position;
use noughts_checkpoint::Request;
use noughts_engine::{Position, Solution, Solver, Stop};
use std::time::Duration;

pub enum Search {
    Solve(Request),
    Analyse { time_limit: Duration, stop: Stop },
}

impl Search {
    pub fn get_stop(&self) -> &Stop {
        match self {
            Self::Solve(Request { stop, .. }) | Self::Analyse { stop, .. } => stop,
        }
    }

    pub(crate) fn run(&self, solver: &mut Solver, position: &Position) -> SearchResult {
        match self {
            Self::Solve(request) => {
                let solution = request.search(solver, position, |_| {});
                SearchResult::Solve(SolveResult::new(solution, request))
            }
            Self::Analyse { time_limit, stop } => {
                let (analysis, estimate) =
                    analyse_position(solver, position, *time_limit, stop, &mut |_, _| {});
                SearchResult::Analysis(AnalysisResult { analysis, estimate })
            }
        }
    }
}

/// The result of a command for one position.
pub enum SearchResult {
    Solve(SolveResult),
    Analysis(AnalysisResult),
}

impl SearchResult {
    pub(crate) fn get_solution(&self) -> &Solution {
        match self {
            Self::Solve(result) => &result.solution,
            Self::Analysis(result) => &result.analysis.solution,
        }
    }

    pub(crate) fn to_text(&self, position: &Position, is_batch: bool, palette: Palette) -> String {
        match self {
            Self::Solve(result) => result.to_text(position, is_batch, palette),
            Self::Analysis(result) => result.to_text(position, is_batch, palette),
        }
    }

    pub fn get_status(&self) -> Status {
        match self {
            Self::Solve(result) => result.get_status(),
            Self::Analysis(result) => result.get_status(),
        }
    }

    /// Describes what is still unknown because a limit was reached, for stderr.
    pub fn describe_incomplete_result(&self) -> Option<String> {
        match self {
            Self::Solve(result) => result.describe_incomplete_result(),
            Self::Analysis(result) => result.describe_incomplete_result(),
        }
    }
}
