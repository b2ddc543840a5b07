//! Generates the candidate calling conventions of a function from static analysis.

use super::board_encodings::BoardEncodings;
use super::board_shape::{BlankEncoding, BoardShape};
use super::convention::{CallingConvention, Confidence};
use super::overrides::{BoardLayout, Overrides, PlayableSides, ReturnKind};
use super::roles::{Role, RoleAssigner};
use crate::protocol::{Description, Variable};
use crate::static_analysis::{CallGraph, DataFlowGraph};
use crate::value::{deduplicate, is_nullish, is_scalar};
use noughts_engine::sorting::sort_by_key;
use serde_json::Value;
use std::collections::BTreeSet;

const MAX_CANDIDATE_COUNT: usize = 400;
const MAX_OUTPUT_COUNT: usize = 6;

/// The static analysis of a program, computed once for all its functions.
pub struct AnalyzedProgram<'a> {
    pub description: &'a Description,
    pub overrides: &'a Overrides,
    pub graph: CallGraph<'a>,
    flows: DataFlowGraph<'a>,
    encodings: BoardEncodings,
}

/// The non-local variables that a function reads, classified by purpose.
#[derive(Default)]
struct ClassifiedVariables<'a> {
    boards: Vec<&'a Variable>,
    scalars: Vec<&'a Variable>,
    /// Whether the function also reads a container that the game updates, such as a list of free
    /// cells.
    has_other_state: bool,
}

impl<'a> AnalyzedProgram<'a> {
    pub fn new(description: &'a Description, overrides: &'a Overrides) -> Self {
        let flows = DataFlowGraph::new(description);
        let encodings = BoardEncodings::new(description, &flows, overrides);
        Self { description, overrides, graph: CallGraph::new(description), flows, encodings }
    }

    /// Lists the candidate conventions of the function at `entry_index`, the most likely first.
    pub fn list_candidates(&self, entry_index: usize) -> Vec<CallingConvention> {
        let Self { description, overrides, flows, .. } = self;
        let function = &description.functions[entry_index];
        let variables = self.classify_variables(entry_index);
        let marks = deduplicate(self.encodings.mark_pairs.concat());
        let role_assigner = RoleAssigner {
            description,
            flows,
            function,
            is_outside: &|index| index != entry_index && !self.graph.can_reach(entry_index, index),
            marks: &marks,
            plays_both_sides: overrides.sides == Some(PlayableSides::Both)
                || overrides.returns == Some(ReturnKind::Value),
            has_board_variable: !variables.boards.is_empty(),
        };
        let parameter_roles = role_assigner.infer_parameter_roles();
        let variable_roles: Vec<_> = (variables.scalars.iter())
            .filter_map(|&variable| Some((variable, role_assigner.infer_variable_roles(variable)?)))
            .collect();
        let is_guess = variables.has_other_state
            || variables.scalars.iter().any(|variable| self.has_guessed_owner(variable))
            || !self.encodings.has_marks && !self.graph.can_reach_search(entry_index)
            || parameter_roles.iter().any(|candidates| candidates.is_guess)
            || variable_roles.iter().any(|(_, candidates)| candidates.is_guess);
        let mut ranked_candidates =
            RankedCandidates::new(self.build_base_convention(entry_index, &variables, is_guess));
        let list_assignments = |pair| BoardEncodings::list_side_assignments(pair, overrides);
        ranked_candidates.expand_in_groups(
            self.encodings.mark_pairs.iter().map(list_assignments),
            |convention, (marks, sides)| {
                (convention.marks, convention.sides) = (marks, sides);
            },
        );
        let board_value = variables.boards.first().map(|variable| &variable.value);
        let board_encodings = self.encodings.list_board_encodings(
            board_value,
            &self.collect_board_uses(entry_index, &variables),
            overrides,
        );
        ranked_candidates.expand(board_encodings, |convention, (shape, blank)| {
            (convention.shape, convention.blank) = (shape, blank)
        });
        for candidates in parameter_roles {
            ranked_candidates
                .expand(candidates.roles, |convention, role| convention.arguments.push(role));
        }
        for (variable, candidates) in &variable_roles {
            ranked_candidates.expand(candidates.roles.clone(), |convention, role| {
                convention.variable_roles.extend(role.map(|role| (variable.path.clone(), role)));
            });
        }
        ranked_candidates
            .into_conventions()
            .filter(|convention| is_consistent(convention, &variables))
            .collect()
    }

    fn build_base_convention(
        &self,
        entry_index: usize,
        variables: &ClassifiedVariables,
        is_guess: bool,
    ) -> CallingConvention {
        let Self { description, overrides, .. } = self;
        let function = &description.functions[entry_index];
        let is_assigned = |variable: &&Variable| {
            let mut assigned_names = self
                .graph
                .iter_reachable(entry_index)
                .flat_map(|function| &function.assigned_names);
            assigned_names.any(|name| name == variable.get_name())
                && BoardShape::from_sample(&variable.value).is_none()
        };
        let outputs = description.variables.iter().filter(is_assigned).take(MAX_OUTPUT_COUNT);
        let is_specified =
            overrides.function.is_some() && overrides.blank.is_some() && overrides.sides.is_some();
        let is_p5_sketch = description
            .functions
            .iter()
            .any(|function| function.read_names.contains(&"createCanvas".into()));
        let path = function.path.as_deref().unwrap_or_default();
        CallingConvention {
            arguments: Vec::new(),
            board_variables: variables
                .boards
                .iter()
                .map(|variable| variable.path.clone())
                .collect(),
            output_variables: outputs.map(|variable| variable.path.clone()).collect(),
            is_column_major: overrides
                .layout
                .map_or(is_p5_sketch, |layout| layout == BoardLayout::Columns),
            returns: overrides.returns.unwrap_or(ReturnKind::Move),
            confidence: match (is_specified, is_guess) {
                (true, _) => Confidence::Specified,
                (_, true) => Confidence::Guessed,
                _ => Confidence::Inferred,
            },
            tolerates_ui_errors: self.graph.has_user_interface(),
            ..CallingConvention::new(description.language, path, function.format_signature())
        }
    }

    fn classify_variables(&self, entry_index: usize) -> ClassifiedVariables<'a> {
        let mentions: BTreeSet<&String> = self
            .graph
            .iter_reachable(entry_index)
            .flat_map(|function| &function.read_names)
            .collect();
        let is_read =
            |variable: &&Variable| mentions.iter().any(|name| *name == variable.get_name());
        let mut classified = ClassifiedVariables::default();
        for variable in self.description.variables.iter().filter(is_read) {
            let (value, uses) = (&variable.value, self.flows.collect_uses(&variable.symbol));
            let is_assigned = self.description.functions.iter().any(|function| {
                !function.is_initializer
                    && function.assigned_names.iter().any(|name| name == variable.get_name())
            });
            let is_mutated = is_assigned || uses.contains("written") || uses.contains("grown");
            let is_container = uses.contains("indexed") || uses.contains("matrix");
            let is_uninitialized = is_nullish(value) || value.as_array().is_some_and(Vec::is_empty);
            let is_board = match BlankEncoding::from_sample(value) {
                Some(BlankEncoding::Constant(_)) => true,
                Some(BlankEncoding::Numbered { .. }) => is_mutated,
                None => is_mutated && BoardShape::from_sample(value).is_some(),
            };
            if is_board || is_uninitialized && is_container && self.receives_board(variable) {
                classified.boards.push(variable);
            } else if is_scalar(value) && !(is_uninitialized && is_container) {
                classified.scalars.push(variable);
            } else {
                // An empty dictionary that the function fills itself is a cache.
                let is_cache = value["fields"].as_object().is_some_and(|fields| fields.is_empty())
                    || value["dict"].as_array().is_some_and(Vec::is_empty);
                classified.has_other_state |=
                    is_mutated && !is_cache || is_uninitialized && is_container;
            }
        }
        // Another nine-element list, such as scores or free cells, must not be overwritten with the
        // board.
        let main_board = classified
            .boards
            .iter()
            .max_by_key(|board_variable| self.flows.collect_uses(&board_variable.symbol).len());
        if let Some(&main_board) = main_board {
            let is_alias = |board_variable: &&Variable| {
                board_variable.get_name() == main_board.get_name()
                    || BoardShape::from_sample(&board_variable.value).is_none()
                    || board_variable.value == main_board.value
            };
            classified.has_other_state |= !classified.boards.iter().all(is_alias);
            classified.boards.retain(is_alias);
            sort_by_key(&mut classified.boards, |board_variable| {
                BoardShape::from_sample(&board_variable.value).is_none()
            });
        }
        classified
    }

    fn has_guessed_owner(&self, variable: &Variable) -> bool {
        let mut objects = self.description.objects.iter();
        objects
            .any(|object| object.has_guessed_arguments && variable.path.starts_with(&object.path))
    }

    /// Whether the uninitialized `variable` is later assigned a board, or is used as one.
    fn receives_board(&self, variable: &Variable) -> bool {
        let sources = self.flows.find_reaching_values(&variable.symbol, &|_| true);
        let uses = self.flows.collect_uses(&variable.symbol);
        sources.values.iter().any(|value| BlankEncoding::from_sample(value).is_some())
            || uses.contains("written") && uses.contains("indexed") && !uses.contains("grown")
    }

    fn collect_board_uses(
        &self,
        entry_index: usize,
        variables: &ClassifiedVariables,
    ) -> BTreeSet<&'a str> {
        let function = &self.description.functions[entry_index];
        let parameters = function.parameters.iter().map(|name| format!("{}/{name}", function.name));
        let symbols = parameters
            .chain(variables.boards.iter().map(|board_variable| board_variable.symbol.clone()));
        symbols.flat_map(|symbol| self.flows.collect_uses(&symbol)).collect()
    }
}

fn is_consistent(convention: &CallingConvention, variables: &ClassifiedVariables) -> bool {
    let has_board =
        !convention.board_variables.is_empty() || convention.arguments.contains(&Role::new_board());
    let is_letter = |value: &Value| value.as_str().is_some_and(|text| text.chars().count() == 1);
    let is_encodable = convention.shape != BoardShape::new_string()
        || convention.marks.iter().all(is_letter) && is_letter(&convention.blank.encode_at(0));
    let blank_is_mark =
        (0..9).any(|index| convention.marks.contains(&convention.blank.encode_at(index)));
    // One variable may hold the side to move. Overwriting two would swap the marks, which may mask
    // a bug.
    let is_overwritten_mark = |variable: &&&Variable| {
        convention.marks.contains(&variable.value)
            && convention.variable_roles.iter().any(|(path, _)| *path == variable.path)
    };
    has_board
        && is_encodable
        && !blank_is_mark
        && variables.scalars.iter().filter(is_overwritten_mark).count() < 2
}

/// Candidate conventions, each with its number of deviations from the most likely one.
struct RankedCandidates(Vec<(usize, CallingConvention)>);

impl RankedCandidates {
    fn new(base_convention: CallingConvention) -> Self {
        Self(vec![(0, base_convention)])
    }

    fn expand<T: Clone>(
        &mut self,
        options: Vec<T>,
        apply_option: impl Fn(&mut CallingConvention, T),
    ) {
        self.expand_in_groups(options.into_iter().map(|option| vec![option]), apply_option);
    }

    /// Forms the Cartesian product of the candidates and the options for one attribute. Options
    /// outside the first of `groups` count as one deviation.
    fn expand_in_groups<T: Clone>(
        &mut self,
        groups: impl Iterator<Item = Vec<T>>,
        apply_option: impl Fn(&mut CallingConvention, T),
    ) {
        let mut expanded = Vec::new();
        for (rank, group) in groups.enumerate() {
            for (deviation_count, convention) in &self.0 {
                for option in &group {
                    let mut convention = convention.clone();
                    apply_option(&mut convention, option.clone());
                    expanded.push((deviation_count + rank.min(1), convention));
                }
            }
        }
        sort_by_key(&mut expanded, |(deviation_count, _)| *deviation_count);
        expanded.truncate(MAX_CANDIDATE_COUNT);
        self.0 = expanded;
    }

    fn into_conventions(self) -> impl Iterator<Item = CallingConvention> {
        self.0.into_iter().map(|(_, convention)| convention)
    }
}
