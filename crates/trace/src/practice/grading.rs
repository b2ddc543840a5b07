//! Grades answers in search order, and explains the first wrong or missing one.
//!
//! The fields that the student has filled in are graded, and so are the cutoffs that are missing
//! under a completed node. A correct value is revealed only if all earlier answers are correct.

use super::answer::{Answer, Entry, parse_entry};
use crate::arithmetic::{Term, format_equation};
use crate::number::{Bound, Number};
use crate::options::Order;
use crate::recording::{Recording, Visit};
use crate::steps::add_window_arguments;
use crate::view::Node;
use noughts_messages::Message;
use serde::Serialize;
use std::collections::{HashMap, HashSet};
use ts_rs::TS;

/// An expected value may be rounded to two decimal places.
const ROUNDING_UNIT: f64 = 0.01;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum FieldStatus {
    Correct,
    Incorrect,
    Missing,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct FieldGrade {
    pub node: String,
    /// `value`, `alpha`, `beta`, `pruned`, or `node` for the node as a whole.
    pub field: &'static str,
    pub status: FieldStatus,
}

#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Grade {
    /// The grade of every filled-in field and missed cutoff, in search order. Empty for an unsolved
    /// exercise whose answer is withheld.
    pub field_grades: Vec<FieldGrade>,
    /// The first wrong or missing answer, or `null` if the exercise is solved.
    pub first_error: Option<FieldGrade>,
    pub message: Message,
}

/// The result for one field that the exercise requires or that the student has filled in.
struct FieldResult<'a> {
    node: &'a Node,
    field: &'static str,
    verdict: FieldStatus,
    is_entered: bool,
    /// The explanation of the correct answer.
    reason: Message,
}

impl FieldResult<'_> {
    fn to_field_grade(&self) -> FieldGrade {
        FieldGrade { node: self.node.id.clone(), field: self.field, status: self.verdict }
    }
}

/// Grades `answers`, which are keyed by node ID. `nodes` must be all nodes of `recording`. If
/// `reveals_answer` is false, the result identifies one node or edge, and has no marks, counts or
/// reasons.
pub fn grade_answers(
    recording: &Recording,
    nodes: &[Node],
    answers: &HashMap<String, Answer>,
    reveals_answer: bool,
) -> Grade {
    let empty_answer = &Answer::default();
    let mut grader = Grader { recording, nodes, answers, empty_answer, results: Vec::new() };
    grader.grade_visited_subtree(0, 0);
    if !reveals_answer && let Some(grade) = grader.locate_first_problem() {
        return grade;
    }
    let graded_results =
        grader.results.iter().filter(|result| result.verdict != FieldStatus::Missing);
    let field_grades: Vec<FieldGrade> = graded_results.map(FieldResult::to_field_grade).collect();
    let correct_count =
        field_grades.iter().filter(|mark| mark.status == FieldStatus::Correct).count();
    let first_error = grader.results.iter().find(|result| result.verdict != FieldStatus::Correct);
    let summary_message = match first_error {
        None => Message::new("grade.correct"),
        Some(result) if field_grades.is_empty() => {
            Message::new("grade.empty").with("node", get_name(result.node))
        }
        Some(result) if result.verdict == FieldStatus::Missing => {
            let key = if correct_count == field_grades.len() {
                "grade.incomplete"
            } else {
                "grade.incomplete-incorrect"
            };
            Message::new(key)
                .with("node", get_name(result.node))
                .with_message("field", Message::new(format!("field.{}", result.field)))
        }
        Some(result) => Message::new("grade.mistake").with_message("reason", result.reason.clone()),
    };
    let summary_message =
        summary_message.with("correct", correct_count).with("entered", field_grades.len());
    Grade {
        first_error: first_error.map(FieldResult::to_field_grade),
        field_grades,
        message: summary_message,
    }
}

fn get_name(node: &Node) -> &str {
    node.name.as_deref().unwrap_or_default()
}

struct Grader<'a> {
    recording: &'a Recording,
    nodes: &'a [Node],
    answers: &'a HashMap<String, Answer>,
    empty_answer: &'a Answer,
    results: Vec<FieldResult<'a>>,
}

impl<'a> Grader<'a> {
    fn get_answer(&self, index: usize) -> &'a Answer {
        self.answers.get(&self.nodes[index].id).unwrap_or(self.empty_answer)
    }

    fn parse_entries(&self, index: usize) -> [(&'static str, Entry); 3] {
        let Answer { value, alpha, beta, .. } = self.get_answer(index);
        [("value", parse_entry(value)), ("alpha", parse_entry(alpha)), ("beta", parse_entry(beta))]
    }

    fn collect_children(&self, index: usize) -> Vec<usize> {
        (index..self.nodes.len()).filter(|&child| self.nodes[child].parent == Some(index)).collect()
    }

    /// Returns the grade of an exercise whose answer is withheld, or `None` if it is solved.
    ///
    /// Entries after the first incomplete node are not graded. That node is chosen by the student's
    /// own cut-offs, since skipping the true ones would reveal them.
    fn locate_first_problem(&self) -> Option<Grade> {
        let mut reached = HashSet::new();
        let incomplete = self.find_incomplete_node(0, &mut reached);
        let mistakes =
            self.results.iter().filter(|result| result.verdict == FieldStatus::Incorrect);
        let mut locations = mistakes.map(|result| match (result.field, result.node.parent) {
            ("pruned", _) if result.is_entered => (result.node, "pruned"),
            // A missed cut-off is indistinguishable from a wrong value at its parent.
            ("pruned", Some(parent)) => (&self.nodes[parent], "node"),
            _ => (result.node, "node"),
        });
        let mistake = locations
            .find(|(node, field)| incomplete.is_none() || reached.contains(&(&*node.id, *field)));
        let (node, field, verdict, key) = match mistake {
            Some((node, field)) => (node, field, FieldStatus::Incorrect, "grade.unexplained"),
            None => (&self.nodes[incomplete?], "node", FieldStatus::Missing, "grade.continue"),
        };
        Some(Grade {
            field_grades: Vec::new(),
            first_error: Some(FieldGrade { node: node.id.clone(), field, status: verdict }),
            message: Message::new(key).with("node", get_name(node)),
        })
    }

    /// Returns the first node with an empty field in a post-order traversal from `index` that skips
    /// the edges which the student has pruned. Adds the edges and nodes before it to `reached`.
    fn find_incomplete_node(
        &self,
        index: usize,
        reached: &mut HashSet<(&'a str, &'static str)>,
    ) -> Option<usize> {
        let options = self.recording.problem.options;
        let mut children = self.collect_children(index);
        if options.order == Order::RightToLeft {
            children.reverse();
        }
        for child in children {
            reached.insert((&self.nodes[child].id, "pruned"));
            if !(options.is_pruning() && self.get_answer(child).pruned)
                && let Some(incomplete) = self.find_incomplete_node(child, reached)
            {
                return Some(incomplete);
            }
        }
        let entries = &self.parse_entries(index)[..self.get_field_count(index)];
        if !self.nodes[index].is_leaf && entries.iter().any(|(_, entry)| *entry == Entry::Empty) {
            return Some(index);
        }
        reached.insert((&self.nodes[index].id, "node"));
        None
    }

    /// Returns the number of input fields of the inner node at `index`: its value, and α and β if
    /// it can prune.
    fn get_field_count(&self, index: usize) -> usize {
        if self.recording.problem.options.is_pruning() && !self.is_chance_node(index) {
            3
        } else {
            1
        }
    }

    fn is_chance_node(&self, index: usize) -> bool {
        self.nodes[index].player == "chance"
    }

    /// Whether `entered` is `expected`. If an expected value has more than two decimal places, it
    /// may be rounded up or down.
    fn is_same_value(&self, entered: f64, expected: f64) -> bool {
        let units = expected / ROUNDING_UNIT;
        let needs_rounding =
            self.recording.problem.has_chance_nodes() && (units - units.round()).abs() > 1e-6;
        entered == expected || needs_rounding && (entered - expected).abs() < ROUNDING_UNIT
    }

    fn record_result(
        &mut self,
        index: usize,
        field: &'static str,
        verdict: FieldStatus,
        reason: Message,
    ) {
        let node = &self.nodes[index];
        let is_entered = match field {
            "pruned" => self.get_answer(index).pruned,
            _ => verdict != FieldStatus::Missing,
        };
        let reason = reason.with("node", get_name(node));
        self.results.push(FieldResult { node, field, verdict, is_entered, reason });
    }

    /// Grades the subtree of the node at `index`, which the search entered as `visit`.
    fn grade_visited_subtree(&mut self, index: usize, visit: usize) {
        if self.nodes[index].is_leaf {
            return;
        }
        let recording = self.recording;
        let (record, options) = (recording.visits[visit], recording.problem.options);
        let cutoff_operator = if options.strict { ">" } else { "≥" };
        let parent = get_name(&self.nodes[index]);
        let explain_edge = |key: &str, step: u32| {
            let reason = Message::new(key).with("parent", parent).with("operator", cutoff_operator);
            add_window_arguments(reason, recording.get_window_at(visit, step))
        };
        let mut children = self.collect_children(index);
        children.sort_by_key(|&child| self.nodes[child].visit.unwrap_or(usize::MAX));
        for child in children {
            let is_marked = options.is_pruning() && self.get_answer(child).pruned;
            if let Some(child_visit) = self.nodes[child].visit {
                if is_marked {
                    let key = if self.is_chance_node(index) {
                        "grade.outcome-searched"
                    } else {
                        "grade.searched"
                    };
                    let reason = explain_edge(key, recording.visits[child_visit].entry_step);
                    self.record_result(child, "pruned", FieldStatus::Incorrect, reason);
                }
                self.grade_visited_subtree(child, child_visit);
                continue;
            }
            let reason = explain_edge("grade.pruned", record.return_step);
            // An unmarked cutoff is a mistake only once all fields of its parent are filled in.
            let is_finished =
                self.parse_entries(index).iter().all(|(_, entry)| *entry != Entry::Empty);
            if is_marked {
                self.record_result(child, "pruned", FieldStatus::Correct, reason.clone());
            } else if is_finished {
                self.record_result(child, "pruned", FieldStatus::Incorrect, reason.clone());
            }
            self.grade_pruned_subtree(child, &reason.with("node", get_name(&self.nodes[child])));
        }
        self.grade_fields(index, visit);
    }

    /// Grades the pruned subtree at `index`. A pruned node has no value and no window, so any entry
    /// is wrong.
    fn grade_pruned_subtree(&mut self, index: usize, cause: &Message) {
        for (field, entry) in self.parse_entries(index) {
            if entry != Entry::Empty {
                let reason = Message::new("grade.unvisited").with_message("cause", cause.clone());
                self.record_result(index, field, FieldStatus::Incorrect, reason);
            }
        }
        for child in self.collect_children(index) {
            self.grade_pruned_subtree(child, cause);
        }
    }

    fn grade_fields(&mut self, index: usize, visit: usize) {
        let field_count = self.get_field_count(index);
        for (field_index, (field, entry)) in
            self.parse_entries(index).into_iter().enumerate().take(field_count)
        {
            let (is_correct, reason) = match field_index.checked_sub(1) {
                None => self.check_value(index, visit, entry),
                Some(bound_index) => {
                    self.check_window_bound(index, visit, field, bound_index, entry)
                }
            };
            match entry {
                Entry::Empty => self.record_result(index, field, FieldStatus::Missing, reason),
                Entry::Invalid => {
                    self.record_result(
                        index,
                        field,
                        FieldStatus::Incorrect,
                        Message::new("grade.invalid-number"),
                    );
                }
                _ if is_correct => self.record_result(index, field, FieldStatus::Correct, reason),
                _ => self.record_result(index, field, FieldStatus::Incorrect, reason),
            }
        }
    }

    /// Returns whether `entry` is the correct value of the node at `index`, and the explanation.
    fn check_value(&self, index: usize, visit: usize, entry: Entry) -> (bool, Message) {
        let recording = self.recording;
        let Visit { value, window: [alpha, beta], .. } = recording.visits[visit];
        let child_values: Vec<f64> =
            recording.iter_children(visit).map(|child| recording.visits[child].value).collect();
        // A plain number is accepted. A `≤` or `≥` must be justified by the node's window.
        let is_correct_number =
            matches!(entry, Entry::Number(_, entered) if self.is_same_value(entered, value));
        let is_correct = is_correct_number
            && match entry {
                Entry::Number(Bound::AtMost, _) => value <= alpha,
                Entry::Number(Bound::AtLeast, _) => value >= beta,
                _ => true,
            };
        let key = match entry {
            Entry::StrictInequality => "grade.value.excluded".into(),
            _ if is_correct_number => "grade.value.sign".into(),
            _ if self.is_chance_node(index) => return (false, self.explain_expected_value(visit)),
            _ if !child_values.contains(&value) => "grade.value.clamped".into(),
            _ => format!("grade.value.{}", self.nodes[index].player),
        };
        let child_values: Vec<String> =
            child_values.into_iter().map(|value| Number(value).to_string()).collect();
        let reason = Message::new(key)
            .with("values", child_values.join(", "))
            .with("correct", Number(value))
            .with("shown", recording.visits[visit].bound.format_value(value));
        (is_correct, reason)
    }

    fn explain_expected_value(&self, visit: usize) -> Message {
        let children =
            self.recording.iter_children(visit).map(|child| self.recording.visits[child]);
        let terms: Vec<Term> = children
            .filter_map(|child| {
                Some(Term { probability: child.probability?, value: Some(child.value) })
            })
            .collect();
        Message::new("grade.value.chance").with("arithmetic", format_equation(&terms, true))
    }

    /// Returns whether `entry` is the correct final window bound of `visit`, and the explanation.
    /// `bound_index` is 0 for α and 1 for β.
    fn check_window_bound(
        &self,
        index: usize,
        visit: usize,
        field: &str,
        bound_index: usize,
        entry: Entry,
    ) -> (bool, Message) {
        let (recording, record) = (self.recording, self.recording.visits[visit]);
        let final_window = recording.get_window_at(visit, record.return_step);
        let matches_entry = |window: [f64; 2]| matches!(entry, Entry::Number(Bound::Exact, entered) if self.is_same_value(entered, window[bound_index]));
        // Some courses return at a cutoff before they update the window, so the previous window is
        // also accepted.
        let is_closed =
            recording.problem.options.to_pruning().closes(final_window[0], final_window[1]);
        let last_child = recording.iter_children(visit).last().map(|child| recording.visits[child]);
        let is_correct = matches_entry(final_window)
            || is_closed && last_child.is_some_and(|child| matches_entry(child.window));
        let key_suffix = if final_window[bound_index] == record.window[bound_index] {
            "unchanged"
        } else {
            "updated"
        };
        let reason = Message::new(format!("grade.{field}.{key_suffix}"))
            .with("start", Number(record.window[bound_index]))
            .with("correct", Number(final_window[bound_index]));
        if record.probability.is_some() {
            return (
                is_correct,
                Message::new("grade.window-reset")
                    .with_message("reason", reason.with("node", get_name(&self.nodes[index]))),
            );
        }
        (is_correct, reason)
    }
}
