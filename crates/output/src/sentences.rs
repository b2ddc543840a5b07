//! Formats results as English sentences.

use noughts_api::values::format_cells;
use noughts_engine::{Estimate, Outcome, Side};
pub use noughts_io::format::{
    format_heading, format_partial_result, format_search_statistics, format_solution,
    format_with_separators,
};

pub fn format_outcome(outcome: Outcome) -> String {
    outcome.winner().map_or("Tie!".into(), |winner| format!("{winner} wins!"))
}

pub fn format_estimate(estimate: &Estimate) -> String {
    let side = if estimate.lean > 0.0 { Side::X } else { Side::O };
    let assessment = match estimate.lean.abs() {
        ..0.2 => "about even".into(),
        ..0.7 => format!("{side} seems better"),
        _ => format!("{side} seems to be winning"),
    };
    format!(
        "Estimate, not proved: {assessment}. Expected line: {}",
        format_cells(&estimate.line).join(" ")
    )
}
