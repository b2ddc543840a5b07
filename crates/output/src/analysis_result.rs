//! The result of `analyse` for one position.

use crate::palette::{Palette, TextStyle};
use crate::status::Status;
use crate::{board, sentences};
use noughts_api::values::format_cells;
use noughts_engine::{Analysis, Estimate, Outcome, Position};

pub struct AnalysisResult {
    pub analysis: Analysis,
    pub estimate: Option<Estimate>,
}

impl AnalysisResult {
    fn count_unknown_moves(&self) -> usize {
        self.analysis.moves.iter().filter(|value| value.outcome.is_none()).count()
    }

    pub(crate) fn to_text(&self, position: &Position, is_batch: bool, palette: Palette) -> String {
        let lines = format_analysis(position, &self.analysis, self.estimate.as_ref(), palette);
        lines.join("\n") + if is_batch { "\n" } else { "" }
    }

    pub(crate) fn get_status(&self) -> Status {
        if self.count_unknown_moves() > 0 { Status::Incomplete } else { Status::Done }
    }

    pub(crate) fn describe_incomplete_result(&self) -> Option<String> {
        let moves = &self.analysis.moves;
        let wins = moves.iter().filter(|value| matches!(value.outcome, Some(Outcome::Win(_))));
        let missing_description =
            match (self.count_unknown_moves(), wins.filter(|win| win.plies.is_none()).count()) {
                (0, 0) => return None,
                (0, unknown_distance_count) => format!("the distances of {unknown_distance_count}"),
                (unknown_value_count, _) => format!("the values of {unknown_value_count}"),
            };
        Some(format!(
            "Stopped after {:.1} s, with {missing_description} of {} moves unknown. --time allows longer.",
            self.analysis.solution.elapsed.as_secs_f64(),
            moves.len()
        ))
    }
}

/// Formats the board with the value of each move, and the verdict, as lines.
pub fn format_analysis(
    position: &Position,
    analysis: &Analysis,
    estimate: Option<&Estimate>,
    palette: Palette,
) -> Vec<String> {
    let mut lines = vec![sentences::format_heading(position), String::new()];
    lines.extend(board::render_board_with_values(position, analysis, palette));
    lines.push(String::new());
    lines.extend(
        (!analysis.moves.is_empty())
            .then(|| palette.apply_style(TextStyle::Dim, &board::format_legend(position.turn()))),
    );
    lines.push(
        palette.apply_style(
            TextStyle::Bold,
            &sentences::format_solution(position, &analysis.solution),
        ),
    );
    lines.extend(
        (analysis.line.len() > 1)
            .then(|| format!("Winning line: {}", format_cells(&analysis.line).join(" "))),
    );
    lines.extend(estimate.map(sentences::format_estimate));
    lines
}
