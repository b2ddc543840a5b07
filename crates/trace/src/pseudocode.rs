//! The pseudocode shown beside a trace, adapted to the search options.

use super::problem::SearchProblem;
use super::steps::{Kind, Step};
use noughts_engine::textbook::{Game, Player};
use noughts_messages::Message;
use serde::Serialize;
use ts_rs::TS;

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(rename = "PseudocodeLine")]
pub struct Line {
    pub indent: usize,
    pub text: Message,
    /// Whether the current step executes this line.
    pub is_current: bool,
}

/// Returns the pseudocode for `problem`, which must be at its root, with the lines that `step`
/// executes marked.
pub fn generate_pseudocode(problem: &SearchProblem, step: &Step) -> Vec<Line> {
    let options = &problem.options;
    let is_pruning = options.is_pruning();
    let create_message = |key: &str| Message::new(format!("code.{key}"));
    let is_chance_step = step.probability.is_some() || step.arithmetic.is_some();
    let is_kind = |kind| step.kind == kind && !is_chance_step;
    let is_chance_kind = |kind| step.kind == kind && is_chance_step;
    let is_root_entry = is_kind(Kind::Enter) && step.depth == 0;
    let is_child_entry = is_kind(Kind::Enter) && step.depth > 0;
    let name = &problem.get_algorithm_name().replace('-', "");
    let window = if is_pruning { ", α, β" } else { "" };
    let mut lines = Vec::new();
    let mut add_line =
        |indent, text, current| lines.push(Line { indent, text, is_current: current });

    add_line(
        0,
        create_message("signature").with("name", name).with("window", window),
        is_root_entry,
    );
    if options.remember {
        add_line(1, create_message("table-lookup"), is_kind(Kind::Recall));
    }
    add_line(1, create_message("leaf"), is_kind(Kind::Leaf));
    if problem.has_chance_nodes() {
        let infinite_window = if is_pruning { ", -∞, ∞" } else { "" };
        let recursion =
            create_message("recurse").with("name", name).with("window", infinite_window);
        add_line(1, create_message("chance"), false);
        add_line(2, create_message("initialize-sum"), false);
        add_line(2, create_message("each-outcome"), false);
        add_line(3, recursion, is_chance_kind(Kind::Enter));
        add_line(3, create_message("add-term"), is_chance_kind(Kind::Undo));
        add_line(2, create_message("return-sum"), is_chance_kind(Kind::Return));
    }
    add_line(1, create_message("initialize-best"), false);
    add_line(1, create_message(if options.symmetry { "each-distinct" } else { "each" }), false);
    add_line(2, create_message("make"), is_child_entry);
    add_line(
        2,
        create_message("recurse").with("name", name).with("window", window),
        is_child_entry,
    );
    add_line(2, create_message("undo"), is_kind(Kind::Undo));
    for (player, bound_key) in [("max", "alpha"), ("min", "beta")] {
        if options.has_random_opponent() && (player == "max") != (problem.player() == Player::Max) {
            continue;
        }
        let is_update = is_kind(Kind::Undo) && step.player == player;
        add_line(2, create_message(player), is_update);
        if is_pruning && options.fresh_window {
            add_line(
                4,
                create_message("below-root").with_message("line", create_message(bound_key)),
                is_update && step.depth > 0,
            );
        } else if is_pruning {
            add_line(4, create_message(bound_key), is_update);
        }
    }
    if is_pruning {
        let cutoff_operator = if options.strict { ">" } else { "≥" };
        add_line(2, create_message("cut").with("operator", cutoff_operator), is_kind(Kind::CutOff));
    }
    add_line(
        1,
        create_message(if is_pruning && options.fail_hard { "clamp" } else { "return" }),
        is_kind(Kind::Return),
    );
    lines
}
