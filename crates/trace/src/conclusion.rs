//! The final sentence of a search: the best move, or how the played move compares with the
//! alternatives.

use super::comparison::MinimaxContrast;
use super::number::Number;
use super::problem::SearchProblem;
use super::recording::Recording;
use super::search::{Summary, is_better};
use noughts_engine::textbook::Game;
use noughts_messages::Message;

/// The maximum number of names that a sentence lists.
const MAX_LISTED_COUNT: usize = 8;

/// Joins `names` with commas, and replaces those after `MAX_LISTED_COUNT` with an ellipsis.
pub(super) fn join_truncated(names: impl Iterator<Item = String>) -> String {
    let mut names: Vec<String> = names.take(MAX_LISTED_COUNT + 1).collect();
    if let Some(first_omitted) = names.get_mut(MAX_LISTED_COUNT) {
        *first_omitted = "…".into();
    }
    names.join(", ")
}

pub(super) fn join_sentences(first: Message, second: Message) -> Message {
    Message::new("step.two-sentences").with_message("first", first).with_message("second", second)
}

/// Explains why the best move against a random opponent is, or is not, minimax's move. `summary` is
/// the result of expectimax on `problem`.
pub fn describe_minimax_contrast(
    problem: &SearchProblem,
    summary: &Summary,
    contrast: &MinimaxContrast,
) -> Message {
    let key = if contrast.worst_case_value != contrast.minimax_value {
        "contrast.riskier"
    } else if contrast.expected_value != summary.value {
        "contrast.tie-break"
    } else {
        "contrast.same"
    };
    let sentence = Message::new(key)
        .with("move", problem.get_child_name(contrast.expectimax_move))
        .with("worst", Number(contrast.worst_case_value))
        .with("other", problem.get_child_name(contrast.minimax_move))
        .with("minimax", Number(contrast.minimax_value))
        .with("expected", Number(contrast.expected_value).format_with_decimal());
    qualify_estimate(problem, summary, sentence)
}

/// Prefixes `assessment` with the depth limit, if the result in `summary` is an estimate.
fn qualify_estimate(problem: &SearchProblem, summary: &Summary, assessment: Message) -> Message {
    match problem.options.depth.filter(|_| summary.is_estimated) {
        Some(depth) => Message::new("why.estimated")
            .with("depth", depth)
            .with_message("assessment", assessment),
        None => assessment,
    }
}

/// Describes the result of `recording`. Its problem must be at the root, which must not be a leaf.
pub(super) fn describe_conclusion(recording: &Recording) -> Message {
    let Recording { problem, summary, visits, .. } = recording;
    if problem.is_chance_node() {
        return Message::new("step.return.chance-root")
            .with("arithmetic", recording.format_arithmetic(0));
    }
    let Some(played_visit) =
        problem.played_move().and_then(|move_id| recording.find_child(0, move_id))
    else {
        let key = if summary.is_estimated { "step.return.estimated" } else { "step.return.root" };
        let best_name = summary.best_move.map(|move_id| problem.get_child_name(move_id));
        let result = Message::new(key)
            .with("value", Number(summary.value).format_with_decimal())
            .with("move", best_name.unwrap_or_default());
        return match &recording.minimax_contrast {
            Some(contrast) => {
                join_sentences(result, describe_minimax_contrast(problem, summary, contrast))
            }
            None => result,
        };
    };
    let mut best_alternatives: Vec<u32> = recording
        .iter_children(0)
        .filter(|&child| child != played_visit && visits[child].value == summary.value)
        .map(|child| visits[child].move_id)
        .collect();
    best_alternatives.sort_unstable();
    let alternative_count = recording.iter_children(0).count() - 1;
    let key = if is_better(problem.player(), summary.value, visits[played_visit].value) {
        "why.worse"
    } else if alternative_count == 0 {
        "why.forced"
    } else if best_alternatives.is_empty() {
        "why.only"
    } else if best_alternatives.len() == alternative_count {
        "why.all"
    } else {
        "why.tied"
    };
    let comparison = Message::new(key)
        .with("player", problem.format_player(problem.player()))
        .with("move", problem.get_child_name(visits[played_visit].move_id))
        .with_message("value", describe_value(recording, visits[played_visit].value))
        .with_message("best", describe_value(recording, summary.value))
        .with(
            "others",
            join_truncated(
                best_alternatives.into_iter().map(|move_id| problem.get_child_name(move_id)),
            ),
        );
    qualify_estimate(problem, summary, comparison)
}

/// Describes a board's `value` as a win, a draw or an expected value, or as an estimate if the
/// search reached its depth limit.
fn describe_value(recording: &Recording, value: f64) -> Message {
    let maximiser = recording.problem.options.get_maximiser();
    let message = if recording.summary.is_estimated {
        Message::new("node-value.estimate")
    } else if recording.problem.has_chance_nodes() {
        Message::new("node-value.expected")
    } else if value == 0.0 {
        Message::new("node-value.draw")
    } else {
        let winner = if value > 0.0 { maximiser } else { maximiser.other() };
        Message::new("node-value.win").with("side", winner)
    };
    message.with("value", Number(value))
}
