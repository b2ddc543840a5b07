//! Explains a move in one sentence: its tactic, then its value.

use super::assessment::{GAME_LENGTH_KEYS, assess_move};
use super::evaluator::PositionEvaluator;
use super::tactics::{Tactic, classify_tactic};
use crate::operation::RequestContext;
use crate::values::format_cells;
use noughts_engine::{Cell, Outcome, Position, Side};
use noughts_messages::Message;
use serde::Serialize;
use ts_rs::TS;

/// The maximum number of empty cells for which the tree view searches to terminal positions, and so
/// gives exact values.
const MAX_TREE_EMPTY_CELL_COUNT: usize = 9;

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Explanation {
    message: Message,
    /// Whether the tree view can explain the move. Otherwise `line` does.
    has_tree: bool,
    /// Whether the sentence compares moves by game length, so that the tree must score fast wins
    /// higher.
    compares_game_length: bool,
    /// The principal variation after the move.
    line: Vec<String>,
    /// Whether every move of the winner in `line` is a proven win. Otherwise `line` is an estimate.
    is_line_proved: bool,
}

/// Explains the move `cell` in the position `before`. On a large board, the tactic is sent first as
/// a provisional reply, since it needs no search. Fails if `cell` is illegal.
pub fn explain_move(
    before: &Position,
    cell: Cell,
    context: RequestContext<Explanation>,
) -> Result<Explanation, Message> {
    let after = before.after(cell)?;
    let has_tree = before.legal_moves().count() <= MAX_TREE_EMPTY_CELL_COUNT;
    let tactic = classify_tactic(before, cell, &after);
    let tactic_message = describe_tactic(&tactic, before.turn(), cell);
    let explain_tactic_only = |key: &str| Explanation {
        message: Message::new(key).with_message("tactic", tactic_message.clone()),
        has_tree,
        compares_game_length: false,
        line: Vec::new(),
        is_line_proved: false,
    };
    match after.outcome() {
        Some(Outcome::Draw) => return Ok(explain_tactic_only("why.tie")),
        Some(_) => return Ok(explain_tactic_only("why.end")),
        None if !has_tree => (context.send_update)(explain_tactic_only("why.end")),
        None => {}
    }

    let mut evaluator = PositionEvaluator::new(context.stop);
    let assessment = assess_move(&mut evaluator, before, cell, &after);
    let mut line = Vec::new();
    if !has_tree && matches!(assessment.outcome, Some(Outcome::Win(_))) {
        line = evaluator.analyse_position(&after).line;
    }
    let is_line_proved = !line.is_empty();
    if !has_tree && !is_line_proved {
        let estimate = assessment.estimate.or_else(|| evaluator.estimate_position(&after));
        line = estimate.map(|estimate| estimate.line).unwrap_or_default();
    }
    let is_about_speed = GAME_LENGTH_KEYS.contains(&assessment.clause.key.as_str());
    let explanation_message = Message::new("why.explanation")
        .with_message("tactic", tactic_message)
        .with_message("assessment", assessment.clause);
    Ok(Explanation {
        message: explanation_message,
        has_tree,
        compares_game_length: is_about_speed,
        line: format_cells(&line),
        is_line_proved,
    })
}

fn describe_tactic(tactic: &Tactic, side: Side, cell: Cell) -> Message {
    let create_message = |name: &str| Message::new(format!("why.tactic.{name}"));
    let format_endpoints = |line: &[Cell]| format!("{}–{}", line[0], line[line.len() - 1]);
    let format_side = |side: Side| side.as_str().to_ascii_uppercase();
    let message = match tactic {
        Tactic::Wins { line } => create_message("wins").with("line", format_endpoints(line)),
        Tactic::MissesWin { cell } => create_message("misses-win").with("win", cell),
        Tactic::Forks { threats: [first, second] } => {
            create_message("forks").with("first", first).with("second", second)
        }
        Tactic::Blocks { line } => create_message("blocks").with("line", format_endpoints(line)),
        Tactic::MissesBlock { line } => {
            create_message("misses-block").with("line", format_endpoints(line))
        }
        Tactic::PreventsFork { cell } => create_message("prevents-fork").with("fork", cell),
        Tactic::DelaysFork { threat, fork } => {
            create_message("delays-fork").with("threat", threat).with("fork", fork)
        }
        Tactic::Threatens { cell } => create_message("threatens").with("threat", cell),
        Tactic::PreparesFork { fork } => create_message("prepares-fork").with("fork", fork),
        Tactic::Quiet => create_message("quiet"),
    };
    message
        .with("side", format_side(side))
        .with("other", format_side(side.other()))
        .with("cell", cell)
}
