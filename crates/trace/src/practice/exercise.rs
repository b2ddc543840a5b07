//! The blank nodes and the heading of an exercise.

use super::seeded_tree::TreeSeed;
use crate::legend::describe_rules;
use crate::options::{Algorithm, Options, Order};
use crate::problem::SearchProblem;
use crate::recording::Recording;
use crate::view::{Node, Phase};
use noughts_messages::Message;

/// Returns every node without any search result, or `None` if there are too many to draw.
pub fn create_blank_nodes(problem: &SearchProblem) -> Option<Vec<Node>> {
    // The shape of a pruned search would reveal its cutoffs.
    let algorithm =
        if problem.options.is_pruning() { Algorithm::Minimax } else { problem.options.algorithm };
    let unpruned_options =
        Options { algorithm, order: Order::Natural, remember: false, ..problem.options };
    let mut nodes =
        Recording::new(problem.clone_with_options(unpruned_options)).ok()?.collect_all_nodes()?;
    for node in &mut nodes {
        node.phase = Phase::Waiting;
        node.is_principal = false;
        if !node.is_leaf || node.board.is_some() {
            node.value = None;
        }
        node.arithmetic.fill(String::new());
        if !node.is_leaf && node.player != "chance" && problem.options.is_pruning() {
            node.window = Some(["____".into(), "____".into()]);
        }
    }
    Some(nodes)
}

pub fn describe_task(options: &Options) -> Message {
    Message::new(if options.is_pruning() { "task.alpha-beta" } else { "task.minimax" })
}

/// Returns the heading lines of a sheet. `seed` is set for a generated tree.
pub fn create_heading(
    problem: &SearchProblem,
    seed: Option<&TreeSeed>,
    is_blank: bool,
) -> Vec<Message> {
    let title = Message::new(if is_blank { "sheet.exercise" } else { "sheet.answer" });
    let mut lines = vec![match seed {
        Some(seed) => {
            let title = Message::new("sheet.seeded")
                .with_message("title", title)
                .with("seed", &seed.text)
                .with("depth", seed.depth);
            match seed.branching_factor {
                Some(factor) => Message::new("sheet.branching")
                    .with_message("title", title)
                    .with("branching", factor),
                None => title,
            }
        }
        None => title,
    }];
    lines.extend(describe_rules(problem));
    if is_blank {
        lines.extend([describe_task(&problem.options), Message::new("sheet.name")]);
    }
    lines
}
