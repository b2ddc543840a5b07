//! Describes the rules and the scoring of a search.

use super::number::Number;
use super::options::{Evaluation, Order};
use super::problem::SearchProblem;
use super::tree::get_opponent;
use noughts_engine::textbook::Game;
use noughts_messages::Message;

/// Returns the sentences that explain how a board is scored. A tree has explicit leaf values, and
/// gets none.
pub(super) fn describe_scoring(problem: &SearchProblem) -> Vec<Message> {
    let (options, Some(board)) = (&problem.options, problem.board()) else { return Vec::new() };
    let (max, min) = (options.get_maximiser(), options.get_maximiser().other());
    let create_message = |key: &str| Message::new(key).with("max", max).with("min", min);
    let result_key = if options.fast_wins { "legend.fast-wins" } else { "legend.results" };
    let (win_score, next_win_score) =
        (board.compute_win_score(options, 0), board.compute_win_score(options, 1));
    let mut lines = vec![
        create_message(result_key)
            .with("win", Number(win_score))
            .with("step", Number(win_score - next_win_score)),
    ];
    if let Some(depth) = options.depth {
        let formula = match options.evaluation {
            Evaluation::Textbook => create_message("legend.textbook"),
            Evaluation::OpenLines => create_message("legend.open-lines")
                .with("scale", Number(board.get_open_lines_scale())),
        };
        lines.push(formula.with("depth", depth));
    }
    lines
}

/// States who moves at an unlabelled node below a chance node, if the tree has one and the
/// algorithm does not determine it.
pub fn describe_assumed_turns(problem: &SearchProblem) -> Option<Message> {
    let is_assumed =
        !problem.options.generates_chance_nodes() && problem.tree()?.has_undeclared_outcome();
    is_assumed.then(|| Message::new("legend.assumed-turns"))
}

/// Returns the rules that a student needs to reproduce the search, one sentence per line.
pub fn describe_rules(problem: &SearchProblem) -> Vec<Message> {
    let options = &problem.options;
    let order_key = match options.order {
        Order::Natural => "rules.natural",
        Order::RightToLeft => "rules.right-to-left",
        Order::BestFirst => "rules.best-first",
        Order::WorstFirst => "rules.worst-first",
    };
    let algorithm = problem.get_algorithm_name();
    let summary = if problem.has_chance_nodes() {
        Message::new("rules.chance")
            .with_message("algorithm", Message::new(format!("option.{algorithm}")))
    } else {
        Message::new(format!("rules.{algorithm}"))
            .with("first", problem.format_player(problem.player()))
            .with("second", problem.format_player(get_opponent(problem.player())))
    };
    let mut lines = vec![summary.with_message("order", Message::new(order_key))];
    if options.is_pruning() {
        let return_key = if options.fail_hard { "rules.fail-hard" } else { "rules.fail-soft" };
        lines.push(
            Message::new("rules.cut")
                .with("operator", if options.strict { ">" } else { "≥" })
                .with_message("returns", Message::new(return_key)),
        );
    }
    let optional_rules = [
        (options.is_pruning() && problem.has_chance_nodes(), "rules.chance-window"),
        (options.is_pruning() && options.fresh_window, "rules.fresh-window"),
        (options.symmetry, "rules.symmetry"),
        (options.remember, "rules.remember"),
    ];
    for (is_on, key) in optional_rules {
        if is_on {
            lines.push(Message::new(key));
        }
    }
    lines.extend(describe_scoring(problem));
    lines
}
