//! Describes a faulty call: its children's scores, its actual result, and the expected result.

use crate::cell_names::CellNames;
use crate::diagnosis::cause::{FaultyCall, SearchFault};
use crate::oracle::ORACLE;
use crate::protocol::Language;
use crate::trace_analysis::{FaultKind, FaultLocation, Node, ScoreScale};
use crate::value::format_literal;
use noughts_messages::Message;
use serde_json::Value;

pub struct FaultFormatter<'a> {
    pub location: FaultLocation<'a>,
    pub scale: Option<&'a ScoreScale>,
    pub language: Language,
    pub cell_names: &'a CellNames,
}

impl FaultFormatter<'_> {
    pub fn format_fault(&self) -> SearchFault {
        let FaultLocation { tree, node, kind, .. } = self.location;
        let turn = tree.get_turn_at(node);
        let faulty_call = node.call.as_ref().filter(|_| !self.is_caller_fault());
        let introduction = match faulty_call {
            Some((function, visit)) => Message::new("fault.call")
                .with("call", self.format_call(node))
                .with("place", format!("{}:{}", function.file, visit.line)),
            None if matches!(
                kind,
                FaultKind::Crash | FaultKind::MoveNotUndone | FaultKind::SearchNotCalled
            ) =>
            {
                Message::new("fault.top")
            }
            None => Message::new("fault.caller"),
        };
        let mut text = vec![introduction.with("side", turn)];
        text.extend(self.describe_fault().into_iter().map(|message| message.with("side", turn)));
        SearchFault {
            function: faulty_call.map(|(function, _)| function.name.clone()),
            file: faulty_call.map(|(function, _)| function.file.clone()),
            line: faulty_call.map(|(_, visit)| visit.line),
            source_line: None,
            faulty_call: match kind {
                _ if self.is_caller_fault() => FaultyCall::Caller,
                FaultKind::Caller => FaultyCall::Caller,
                FaultKind::TerminalScore => FaultyCall::Terminal,
                FaultKind::SkippedMove | FaultKind::WrongSelection | FaultKind::UnrelatedScore
                    if faulty_call.is_some() =>
                {
                    FaultyCall::Interior
                }
                _ => FaultyCall::Unknown,
            },
            position: node.grid.to_text(),
            turn: turn.as_str(),
            text,
        }
    }

    /// Whether the call behaved correctly for its arguments, which came from outside the search.
    fn is_caller_fault(&self) -> bool {
        let FaultLocation { tree, node, kind, .. } = self.location;
        let is_first_call = node.depth == 0 || node.depth == 1 && tree.root.call.is_none();
        // A search that receives the wrong side still alternates sides below that call.
        let alternates_sides = |node: &&Node| {
            node.get_mover().is_none() || node.get_mover() != node.last_move.map(|(_, side)| side)
        };
        let has_wrong_side_argument = kind == FaultKind::OutOfTurn
            && is_first_call
            && node.list_reachable()[1..].iter().all(alternates_sides);
        has_wrong_side_argument
            || kind == FaultKind::Unexpanded && self.find_depth_argument().is_some()
    }

    /// The depth argument of the first call, if an argument counts down from it to 0 at the faulty
    /// node.
    fn find_depth_argument(&self) -> Option<i64> {
        let FaultLocation { tree, node, .. } = self.location;
        let first_call =
            if tree.root.call.is_some() { &tree.root } else { tree.root.children.first()? };
        let ply_count = i64::try_from(node.depth.checked_sub(first_call.depth)?).ok()?;
        let argument_pairs =
            first_call.call.as_ref()?.1.arguments.iter().zip(&node.call.as_ref()?.1.arguments);
        let is_countdown = |(initial_value, current_value): (&Value, &Value)| {
            *initial_value == ply_count && *current_value == 0
        };
        (ply_count > 0 && argument_pairs.into_iter().any(is_countdown)).then_some(ply_count)
    }

    fn format_call(&self, node: &Node) -> String {
        node.call.as_ref().map_or_else(String::new, |(function, visit)| {
            let arguments: Vec<String> =
                visit.arguments.iter().map(|value| format_literal(value, self.language)).collect();
            format!("{}({})", function.name, arguments.join(", "))
        })
    }

    fn describe_fault(&self) -> Vec<Message> {
        let FaultLocation { tree, node, kind, child } = self.location;
        match (kind, child) {
            (FaultKind::OutOfTurn, Some(Node { last_move: Some((cell, mark)), .. })) => {
                let key = if node.call.is_some() {
                    "fault.out-of-turn"
                } else {
                    "fault.out-of-turn-at-top"
                };
                vec![
                    Message::new(key)
                        .with("call", self.format_call(node))
                        .with("mark", mark)
                        .with("cell", &self.cell_names.0[*cell]),
                ]
            }
            (_, Some(child)) => {
                vec![Message::new("fault.leftover").with("board", child.grid.to_text())]
            }
            (FaultKind::Caller | FaultKind::SearchNotCalled, _) => {
                let position = ORACLE.find_for_either_starter(&node.grid, tree.turn);
                let optimal_moves = self.cell_names.format_optimal_moves(position);
                let move_message = match tree.played_cell {
                    Some(cell) => {
                        Message::new("fault.played").with("cell", &self.cell_names.0[cell])
                    }
                    None => Message::new("fault.no-move"),
                };
                let scores_message = if kind == FaultKind::Caller {
                    self.describe_child_scores()
                } else {
                    Message::new("fault.unasked")
                };
                vec![scores_message, move_message.with("right", optimal_moves)]
            }
            _ => {
                let depth_limit =
                    self.find_depth_argument().filter(|_| kind == FaultKind::Unexpanded);
                let depth_limit = depth_limit.map(|depth| {
                    Message::new("fault.limit")
                        .with("depth", depth)
                        .with("call", self.format_call(node))
                });
                let scores_message = (!node.grid.is_terminal() || !node.children.is_empty())
                    .then(|| self.describe_child_scores());
                depth_limit
                    .into_iter()
                    .chain(scores_message)
                    .chain([self.describe_result()])
                    .collect()
            }
        }
    }

    fn format_score(&self, node: &Node) -> Option<String> {
        let (_, visit) = node.call.as_ref().filter(|(_, visit)| visit.has_returned)?;
        let score = self
            .scale
            .and_then(|scale| scale.get_raw_score(node))
            .filter(|score| score.is_number());
        Some(format_literal(score.unwrap_or(&visit.value), self.language))
    }

    fn describe_child_scores(&self) -> Message {
        let format_child = |child: &Node| {
            Some(format!(
                "{} → {}",
                self.cell_names.0[child.last_move?.0],
                self.format_score(child)?
            ))
        };
        let child_scores: Vec<String> =
            self.location.node.children.iter().filter_map(format_child).collect();
        Message::new(if child_scores.is_empty() { "fault.saw-nothing" } else { "fault.saw" })
            .with("values", child_scores.join(", "))
    }

    fn describe_result(&self) -> Message {
        let FaultLocation { tree, node, .. } = self.location;
        let (score, failure) = (self.format_score(node), tree.failure.as_ref());
        let message = match (score, failure) {
            (_, Some(failure)) if node.depth == 0 && !tree.returns_value => {
                return Message::new("fault.failed-at-top").with("reason", failure);
            }
            (None, Some(failure)) => Message::new("fault.failed").with("reason", failure),
            (score, _) => Message::new("fault.returned").with("got", score.unwrap_or_default()),
        };
        message.with_message("wanted", self.describe_expected_result())
    }

    /// Describes the expected result: a score if a child returned the correct one, otherwise the
    /// true outcome.
    fn describe_expected_result(&self) -> Message {
        let FaultLocation { tree, node, .. } = self.location;
        let true_outcome = tree.get_true_outcome(node).unwrap_or_default();
        let select_best = if tree.get_turn_at(node) == tree.turn { f64::max } else { f64::min };
        let score = self.scale.filter(|_| !node.grid.is_terminal()).and_then(|scale| {
            let best_score = node
                .children
                .iter()
                .filter_map(|child| scale.get_root_score(tree, child))
                .reduce(select_best)?;
            (scale.to_outcome(best_score) == true_outcome && best_score.is_finite())
                .then(|| scale.to_raw_score(tree, node, best_score))
        });
        match (score, true_outcome) {
            (Some(score), _) => Message::new("wanted.score").with("score", score),
            (None, 0) => Message::new("wanted.draw"),
            (None, 1) => Message::new("wanted.win").with("side", tree.turn),
            (None, _) => Message::new("wanted.win").with("side", tree.turn.other()),
        }
    }
}
