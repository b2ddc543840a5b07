//! Reconstructs each step of a recording, with a sentence that explains it.

use super::arithmetic::{Term, sum_terms};
use super::conclusion::{describe_conclusion, join_sentences, join_truncated};
use super::number::{Bound, Number};
use super::recording::{Recording, Visit};
use noughts_engine::Outcome;
use noughts_engine::textbook::Game;
use noughts_messages::Message;
use serde::Serialize;
use std::io;
use ts_rs::TS;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, TS)]
#[serde(rename_all = "snake_case")]
#[ts(rename = "StepKind")]
pub enum Kind {
    Enter,
    Leaf,
    Recall,
    Undo,
    CutOff,
    Return,
}

#[derive(Debug, Serialize)]
pub struct Step {
    #[serde(rename = "event")]
    pub kind: Kind,
    /// The node's depth in plies below the root.
    pub depth: usize,
    pub player: &'static str,
    /// The move just tried, or being undone.
    #[serde(rename = "move", skip_serializing_if = "Option::is_none")]
    pub move_id: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub value: Option<Number>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bound: Option<Bound>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub alpha: Option<Number>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub beta: Option<Number>,
    /// The probability of the move, if a chance node makes it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub probability: Option<Number>,
    /// At the return from a chance node, the calculation of its value.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub arithmetic: Option<String>,
    #[serde(skip)]
    pub sentence: Message,
}

impl Step {
    /// Returns the step as a JSON object. It is not generic, so this crate's optimisation level
    /// applies.
    pub fn to_json(&self) -> String {
        serde_json::to_string(self).expect("a step has only string keys")
    }
}

impl Recording {
    /// Calls `visit_step` for every step in order, and stops at its first error.
    pub fn for_each_step(
        &mut self,
        visit_step: &mut dyn FnMut(Step) -> io::Result<()>,
    ) -> io::Result<()> {
        self.traverse_subtree(0, visit_step)
    }

    fn traverse_subtree(
        &mut self,
        visit: usize,
        visit_step: &mut dyn FnMut(Step) -> io::Result<()>,
    ) -> io::Result<()> {
        let record = self.visits[visit];
        visit_step(self.describe_step(visit, record.entry_step))?;
        for child in self.iter_children(visit).collect::<Vec<_>>() {
            self.problem.make(self.visits[child].move_id);
            let result = self.traverse_subtree(child, visit_step);
            self.problem.undo(self.visits[child].move_id);
            result?;
            visit_step(self.describe_step(visit, self.visits[child].return_step + 1))?;
        }
        if let Some(step) = record.get_cutoff_step() {
            visit_step(self.describe_step(visit, step))?;
        }
        visit_step(self.describe_step(visit, record.return_step))
    }

    /// Describes `step`, which must belong to the node of `visit`. `self.problem` must be at that
    /// node.
    pub(super) fn describe_step(&self, visit: usize, step: u32) -> Step {
        let (record, problem) = (self.visits[visit], &self.problem);
        let last_child = self.iter_finished_children(visit, step).last();
        let undone_child = last_child.filter(|&child| self.visits[child].return_step + 1 == step);
        let (kind, sentence) = if step == record.entry_step {
            (Kind::Enter, self.describe_entry(visit))
        } else if let Some(child) = undone_child {
            (Kind::Undo, self.describe_undo(visit, child, step))
        } else if step < record.return_step {
            (Kind::CutOff, self.describe_cutoff(visit, step))
        } else if record.is_table_hit {
            (Kind::Recall, self.create_value_message("step.table-hit", record))
        } else if record.entry_step + 1 == step {
            (Kind::Leaf, self.describe_leaf(record))
        } else if visit == 0 {
            (Kind::Return, describe_conclusion(self))
        } else if problem.is_chance_node() {
            let sentence = self.create_node_message("step.return.chance");
            (Kind::Return, sentence.with("arithmetic", self.format_arithmetic(visit)))
        } else if record.bound == Bound::Exact {
            (Kind::Return, self.create_value_message("step.return.exact", record))
        } else {
            (Kind::Return, self.create_value_message("step.return.bound", record))
        };
        let undone_child = undone_child.map(|child| self.visits[child]);
        let (move_id, scored_visit) = match kind {
            Kind::Enter => (problem.last_move(), None),
            Kind::Undo => (undone_child.map(|child| child.move_id), undone_child),
            Kind::CutOff => (None, None),
            Kind::Leaf | Kind::Recall | Kind::Return => (None, Some(record)),
        };
        let is_chance_node = problem.is_chance_node();
        let has_window = problem.options.is_pruning() && !is_chance_node;
        let window = has_window.then(|| self.get_window_at(visit, step));
        let moved_visit = if kind == Kind::Enter { Some(record) } else { undone_child };
        Step {
            kind,
            depth: problem.depth(),
            player: problem.get_role_name(),
            move_id: move_id.map(|move_id| problem.get_move_name(move_id)),
            value: scored_visit.map(|scored_visit| Number(scored_visit.value)),
            bound: scored_visit.map(|scored_visit| scored_visit.bound),
            alpha: window.map(|[alpha, _]| Number(alpha)),
            beta: window.map(|[_, beta]| Number(beta)),
            probability: moved_visit.and_then(|moved_visit| moved_visit.probability).map(Number),
            arithmetic: (is_chance_node && kind == Kind::Return)
                .then(|| self.format_arithmetic(visit)),
            sentence,
        }
    }

    /// Creates the message `key`, with the current node and its player as arguments.
    fn create_node_message(&self, key: impl Into<String>) -> Message {
        let message =
            Message::new(key).with("player", self.problem.format_player(self.problem.player()));
        match self.problem.get_node_name() {
            Some(name) => message.with("node", name),
            None => message.with_message("node", Message::new("tree.root")),
        }
    }

    fn create_value_message(&self, key: &str, scored_visit: Visit) -> Message {
        self.create_node_message(key)
            .with("value", scored_visit.bound.format_value(scored_visit.value))
    }

    fn describe_entry(&self, visit: usize) -> Message {
        let problem = &self.problem;
        let sentence = match problem.last_move() {
            Some(move_id) => {
                self.describe_move(visit).with("move", problem.get_child_name(move_id))
            }
            None => self.create_node_message(format!("step.start.{}", problem.get_role_name())),
        };
        if problem.options.is_pruning() && problem.is_chance_node() {
            join_sentences(sentence, self.create_node_message("step.chance-window"))
        } else if problem.options.is_pruning() && visit == 0 {
            Message::new("step.start.window").with_message("start", sentence)
        } else {
            sentence
        }
    }

    /// Describes the move that leads to `visit`, which is the current node.
    fn describe_move(&self, visit: usize) -> Message {
        let problem = &self.problem;
        let Some(probability) = self.visits[visit].probability else {
            return Message::new("step.try")
                .with("player", problem.format_player(problem.get_parent_player()));
        };
        let sentence = match problem.board() {
            Some(board) => Message::new("step.random-move").with("side", board.turn.other()),
            None => Message::new("step.outcome"),
        };
        sentence.with("probability", Number(probability))
    }

    fn describe_leaf(&self, record: Visit) -> Message {
        match self.problem.board().map(|board| board.get_outcome()) {
            None => self.create_value_message("step.leaf", record),
            Some(None) => self.create_value_message("step.estimate", record),
            Some(Some(Outcome::Draw)) => self.create_value_message("step.draw", record),
            Some(Some(Outcome::Win(side))) => {
                self.create_value_message("step.win", record).with("side", side)
            }
        }
    }

    fn describe_undo(&self, visit: usize, child: usize, step: u32) -> Message {
        let (undone_child, player) = (self.visits[child], self.problem.player());
        let move_name = self.problem.get_child_name(undone_child.move_id);
        if let Some(probability) = undone_child.probability {
            let term = Term { probability, value: Some(undone_child.value) };
            return self
                .create_value_message("step.undo.chance", undone_child)
                .with("move", move_name)
                .with("product", term.format_product())
                .with("sum", Number(sum_terms(&self.list_terms(Some(visit), step))));
        }
        let is_narrowed = undone_child.parent_window != self.get_window_at(visit, step - 1);
        let key = if is_narrowed {
            format!("step.undo.narrows.{}", self.problem.get_role_name())
        } else if self.find_best_child(visit, player, step) == Some(child) {
            "step.undo.best".into()
        } else {
            "step.undo.worse".into()
        };
        let sentence = self.create_value_message(&key, undone_child).with("move", move_name);
        let sentence = add_window_arguments(sentence, undone_child.parent_window);
        let [alpha, beta] = undone_child.parent_window;
        let has_next_move = step + 1 < self.visits[visit].return_step;
        if self.problem.options.strict && is_narrowed && alpha == beta && has_next_move {
            return join_sentences(sentence, Message::new("step.strict-tie"));
        }
        sentence
    }

    fn describe_cutoff(&self, visit: usize, step: u32) -> Message {
        let moves = self.problem.list_display_moves().into_iter();
        let skipped_moves = moves.filter(|&move_id| self.find_child(visit, move_id).is_none());
        let sentence =
            self.create_node_message(format!("step.cut.{}", self.problem.get_role_name())).with(
                "skipped",
                join_truncated(skipped_moves.map(|move_id| self.problem.get_child_name(move_id))),
            );
        add_window_arguments(sentence, self.get_window_at(visit, step))
    }
}

pub(super) fn add_window_arguments(sentence: Message, [alpha, beta]: [f64; 2]) -> Message {
    sentence.with("alpha", Number(alpha)).with("beta", Number(beta))
}
