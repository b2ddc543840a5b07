//! The result of `solve` for one position.

use crate::palette::{Palette, TextStyle};
use crate::status::Status;
use crate::{board, sentences};
use noughts_checkpoint::Request;
use noughts_engine::{Position, Solution};

pub struct SolveResult {
    pub solution: Solution,
    /// Why the distance that `--plies` requires is unknown, if it is.
    missing_plies_cause: Option<&'static str>,
}

impl SolveResult {
    pub fn new(solution: Solution, request: &Request) -> Self {
        let missing_plies_cause =
            request.lacks_plies(&solution).then(|| describe_stop_cause(request));
        Self { solution, missing_plies_cause }
    }

    pub(crate) fn to_text(&self, position: &Position, is_batch: bool, palette: Palette) -> String {
        let verdict = sentences::format_solution(position, &self.solution);
        if is_batch {
            return format!(
                "{}  {position}  {} to move  {verdict}",
                position.rules(),
                position.turn()
            );
        }
        format!(
            "{}\n\n{}\n\n{}\n{}",
            sentences::format_heading(position),
            board::render_board(position, palette).join("\n"),
            palette.apply_style(TextStyle::Bold, &verdict),
            palette
                .apply_style(TextStyle::Dim, &sentences::format_search_statistics(&self.solution))
        )
    }

    pub(crate) fn get_status(&self) -> Status {
        if self.solution.outcome.is_none() || self.missing_plies_cause.is_some() {
            Status::Incomplete
        } else {
            Status::Done
        }
    }

    pub(crate) fn describe_incomplete_result(&self) -> Option<String> {
        self.missing_plies_cause.map(|cause| format!("The exact distance is unknown: {cause}."))
    }
}

/// Says why a search for `request` ended without its result.
pub fn describe_stop_cause(request: &Request) -> &'static str {
    if request.stop.is_stopped() { "the solve was interrupted" } else { "--time expired" }
}
