//! Formats a tree as text, with the names that a trace uses.

use super::expectiminimax::StochasticGame;
use super::number::Number;
use super::problem::SearchProblem;
use noughts_engine::textbook::Game;

/// Formats the tree of `problem`, as in `A:[B:3, C:5]`. If there are chance nodes, the text also
/// has each inner node's role and each outcome's probability.
pub fn format_named_tree(problem: &SearchProblem) -> String {
    format_subtree(&mut problem.clone_with_options(problem.options))
}

fn format_subtree(problem: &mut SearchProblem) -> String {
    let mut name = problem.get_node_name().unwrap_or_default();
    if let Some(value) = problem.score() {
        return format!("{name}:{}", Number(value));
    }
    if problem.has_chance_nodes() && !name.to_lowercase().contains(problem.get_role_name()) {
        name += &format!(" ({})", problem.format_role());
    }
    let (outcomes, mut children) = (problem.list_outcomes(), Vec::new());
    for (index, move_id) in problem.list_display_moves().into_iter().enumerate() {
        problem.make(move_id);
        let child = format_subtree(problem);
        problem.undo(move_id);
        children.push(match &outcomes {
            Some(outcomes) => format!("({}, {child})", Number(outcomes[index].1)),
            None => child,
        });
    }
    format!("{name}:[{}]", children.join(", "))
}
