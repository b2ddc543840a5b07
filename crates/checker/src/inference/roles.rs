//! Infers the role of each parameter and variable of a function from how the code uses it.

use crate::oracle::Grid;
use crate::protocol::{Description, Function, Variable};
use crate::static_analysis::{DataFlowGraph, ReachingValues};
use crate::value::{deduplicate, encode_named, is_nullish, is_scalar};
use noughts_engine::Side;
use serde_json::{Value, json};
use std::collections::BTreeSet;

/// The value that an input receives in each call.
#[derive(Clone, Debug, PartialEq)]
pub enum Role {
    /// A constant. `{"is": "board"}` denotes the board, and `{"is": PATH}` an object.
    Fixed(Value),
    /// The mark of the side to move.
    Mover,
    Opponent,
    /// The first value if X is to move, and the second if O is.
    ByTurn([Value; 2]),
    EmptyCount,
    FilledCount,
    /// The opponent's last move, as a cell index plus this offset.
    LastCell(usize),
    LastRow,
    LastColumn,
    /// The opponent's last move, as a DOM click event.
    LastClick,
}

impl Role {
    pub fn new_board() -> Self {
        Self::Fixed(encode_named("board"))
    }

    pub fn is_last_move(&self) -> bool {
        matches!(self, Self::LastCell(_) | Self::LastRow | Self::LastColumn | Self::LastClick)
    }

    pub fn depends_on_turn(&self) -> bool {
        matches!(self, Self::Mover | Self::Opponent | Self::ByTurn(_))
    }

    pub fn resolve_value(
        &self,
        marks: &[Value; 2],
        grid: &Grid,
        turn: Side,
        last_move: usize,
    ) -> Value {
        let empty_count = grid.count_empty_cells();
        match self {
            Self::Fixed(value) => value.clone(),
            Self::Mover => marks[turn as usize].clone(),
            Self::Opponent => marks[turn.other() as usize].clone(),
            Self::ByTurn(values) => values[turn as usize].clone(),
            Self::EmptyCount => json!(empty_count),
            Self::FilledCount => json!(9 - empty_count),
            Self::LastCell(offset) => json!(offset + last_move),
            Self::LastRow => json!(last_move / 3),
            Self::LastColumn => json!(last_move % 3),
            Self::LastClick => {
                let id = last_move.to_string();
                let element = json!({ "id": id, "dataset": { "fields": { "index": id } } });
                json!({ "fields": { "target": { "fields": element } } })
            }
        }
    }
}

/// The candidate roles of one input, the most likely first.
pub struct RoleCandidates<T> {
    pub roles: Vec<T>,
    /// Whether `roles` may lack the correct role.
    pub is_guess: bool,
}

fn list_inferred<T>(roles: impl IntoIterator<Item = T>) -> RoleCandidates<T> {
    RoleCandidates { roles: roles.into_iter().collect(), is_guess: false }
}

fn list_guessed<T>(roles: impl IntoIterator<Item = T>) -> RoleCandidates<T> {
    RoleCandidates { is_guess: true, ..list_inferred(roles) }
}

fn list_turn_roles(first: Value, second: Value) -> [Role; 2] {
    [Role::ByTurn([second.clone(), first.clone()]), Role::ByTurn([first, second])]
}

pub struct RoleAssigner<'a> {
    pub description: &'a Description,
    pub flows: &'a DataFlowGraph<'a>,
    pub function: &'a Function,
    /// Whether the function with the given index is neither `function` nor one of its callees.
    pub is_outside: &'a dyn Fn(usize) -> bool,
    /// Every value that the program may use as a mark.
    pub marks: &'a [Value],
    /// Whether `function` must play both sides, whatever its callers pass.
    pub plays_both_sides: bool,
    /// Whether a non-local variable holds the board.
    pub has_board_variable: bool,
}

impl RoleAssigner<'_> {
    pub fn infer_parameter_roles(&self) -> Vec<RoleCandidates<Role>> {
        let mut parameter_roles: Vec<RoleCandidates<Role>> = Vec::new();
        for (index, name) in self.function.parameters.iter().enumerate() {
            let symbol = format!("{}/{name}", self.function.name);
            let (uses, passed_values) = (
                self.flows.collect_uses(&symbol),
                self.flows.find_reaching_values(&symbol, self.is_outside),
            );
            let earlier_roles: Vec<&Role> =
                parameter_roles.iter().filter_map(|candidates| candidates.roles.first()).collect();
            let needs_board =
                !self.has_board_variable && !earlier_roles.contains(&&Role::new_board());
            let candidates = self.infer_from_call_sites(&passed_values).unwrap_or_else(|| {
                let is_omitted = index >= self.function.required_parameter_count
                    && !(needs_board && is_board(&uses));
                match (is_omitted, self.get_default_role()) {
                    (true, default) if passed_values.values.is_empty() => list_inferred([default]),
                    _ => self.infer_from_uses(&symbol, &uses, &earlier_roles),
                }
            });
            parameter_roles.push(candidates);
        }
        while parameter_roles
            .last()
            .is_some_and(|last_candidates| last_candidates.roles == [self.get_default_role()])
        {
            parameter_roles.pop();
        }
        parameter_roles
    }

    fn get_default_role(&self) -> Role {
        Role::Fixed(encode_named("default"))
    }

    /// The constants that the program's own calls pass, if all are known statically. A depth limit
    /// or a wrong mark there is part of the program's behaviour.
    fn infer_from_call_sites(
        &self,
        passed_values: &ReachingValues,
    ) -> Option<RoleCandidates<Role>> {
        let values: Vec<&Value> =
            passed_values.values.iter().filter(|value| !is_nullish(value)).collect();
        let is_side = |value: &&Value| value.is_boolean() || self.marks.contains(value);
        let is_either_side =
            values.iter().any(is_side) && (values.len() > 1 || self.plays_both_sides);
        let is_constant = !passed_values.has_unknown_source
            && !values.is_empty()
            && values.iter().all(|value| is_scalar(value));
        let is_string_board =
            values.iter().any(|value| value.as_str().is_some_and(|text| text.len() == 9));
        (is_constant && !is_either_side && !is_string_board)
            .then(|| list_inferred(values.into_iter().cloned().map(Role::Fixed)))
    }

    fn infer_from_uses(
        &self,
        symbol: &str,
        uses: &BTreeSet<&str>,
        earlier_roles: &[&Role],
    ) -> RoleCandidates<Role> {
        let build_constant_role = |number: i32| Role::Fixed(json!(number));
        let [negative_infinity, positive_infinity] =
            ["-Infinity", "Infinity"].map(|bound| Role::Fixed(encode_named(bound)));
        let compared_values = self.flows.list_compared_values(symbol);
        let has_board = earlier_roles.contains(&&Role::new_board());
        let is_flag = compared_values.iter().any(Value::is_boolean)
            || compared_values.is_empty() && uses.contains("tested");
        let objects = self.find_matching_objects(uses);
        if !objects.is_empty() {
            list_inferred(
                objects.into_iter().chain((is_board(uses) && !has_board).then(Role::new_board)),
            )
        } else if is_board(uses) && !has_board {
            list_inferred([Role::new_board()])
        } else if uses.contains(".target") {
            list_inferred([Role::LastClick])
        } else if uses.contains("counted-down") && !uses.contains("key") {
            list_inferred([Role::EmptyCount, build_constant_role(9), build_constant_role(0)])
        } else if uses.contains("counted-up") && !uses.contains("key") {
            list_inferred([build_constant_role(0), Role::FilledCount])
        } else if uses.contains("mark") && !uses.contains("key") {
            let mut sides = [Role::Mover, Role::Opponent];
            sides.rotate_left(earlier_roles.contains(&&Role::Mover).into());
            list_inferred(sides)
        } else if uses.contains("key")
            && self.has_board_variable
            && !has_board
            && compared_values.iter().all(Value::is_number)
        {
            match earlier_roles.contains(&&Role::LastRow) {
                true => list_inferred([Role::LastColumn]),
                false if self.function.required_parameter_count > 1 => {
                    list_inferred([Role::LastRow, Role::LastCell(0), Role::Mover])
                }
                false => list_inferred([Role::LastCell(0), Role::LastCell(1), Role::Mover]),
            }
        } else if uses.contains("mark") {
            list_inferred([Role::Mover, Role::Opponent])
        } else if uses.contains("ordered") {
            // The first of two bounds is alpha. A single bound may be a depth limit.
            let bounds = if earlier_roles.contains(&&negative_infinity) {
                [positive_infinity, negative_infinity]
            } else {
                [negative_infinity, positive_infinity]
            };
            list_inferred(bounds)
        } else if is_flag {
            list_inferred(list_turn_roles(json!(true), json!(false)))
        } else if !compared_values.is_empty() {
            let is_side = compared_values.iter().any(|value| self.marks.contains(value));
            let sides = [Role::Mover, Role::Opponent].into_iter().filter(|_| is_side);
            let mut roles: Vec<Role> =
                sides.chain(compared_values.into_iter().map(Role::Fixed)).collect();
            roles.extend(
                list_turn_roles(json!(1), json!(-1)).into_iter().chain([build_constant_role(9)]),
            );
            RoleCandidates { roles, is_guess: !is_side }
        } else if uses.contains("negated") {
            list_inferred(list_turn_roles(json!(1), json!(-1)))
        } else {
            let board = (!has_board && earlier_roles.is_empty()).then(Role::new_board);
            let roles = board.into_iter().chain([Role::Mover, build_constant_role(0)]);
            if uses.is_empty() { list_inferred(roles.take(1)) } else { list_guessed(roles) }
        }
    }

    /// Finds up to two objects that have the most members accessed in `uses`.
    fn find_matching_objects(&self, uses: &BTreeSet<&str>) -> Vec<Role> {
        let accessed_members: Vec<&str> =
            uses.iter().filter_map(|use_kind| use_kind.strip_prefix('.')).collect();
        let count_matches = |members: &[String]| {
            members.iter().filter(|name| accessed_members.contains(&name.as_str())).count()
        };
        let objects = &self.description.objects;
        let max_match_count =
            objects.iter().map(|object| count_matches(&object.members)).max().unwrap_or(0).max(1);
        let matching_objects =
            objects.iter().filter(|object| count_matches(&object.members) == max_match_count);
        matching_objects.take(2).map(|object| Role::Fixed(encode_named(&object.path))).collect()
    }

    /// Lists the candidate roles of `variable`, where a `None` role keeps its loaded value. Returns
    /// `None` if the variable is constant or does not affect the move.
    pub fn infer_variable_roles(
        &self,
        variable: &Variable,
    ) -> Option<RoleCandidates<Option<Role>>> {
        let uses = self.flows.collect_uses(&variable.symbol);
        let all_sources = self.flows.find_reaching_values(&variable.symbol, &|_| true);
        let external_sources = self.flows.find_reaching_values(&variable.symbol, self.is_outside);
        let is_read = ["mark", "tested", "compared", "ordered", "key"]
            .iter()
            .any(|use_kind| uses.contains(use_kind));
        let is_counter = uses.iter().any(|use_kind| use_kind.starts_with("counted"))
            && all_sources.has_unknown_source;
        let is_mark = uses.contains("mark")
            || self.marks.contains(&variable.value) && variable.value.is_string();
        let is_mutated = all_sources.values.len() > 1
            || external_sources.has_unknown_source
            || is_nullish(&variable.value);
        let prepend_loaded_value =
            |roles: Vec<Role>| std::iter::once(None).chain(roles.into_iter().map(Some));
        if !is_read || !is_mutated && !is_counter {
            None
        } else if is_mark {
            let sides = [Some(Role::Mover), Some(Role::Opponent), None];
            let holds_mark = self.marks.contains(&variable.value);
            Some(list_inferred(if holds_mark {
                prepend_loaded_value(vec![Role::Mover, Role::Opponent]).collect()
            } else {
                sides.to_vec()
            }))
        } else if is_counter {
            Some(list_guessed(prepend_loaded_value(vec![Role::FilledCount, Role::EmptyCount])))
        } else {
            let mut values =
                [external_sources.values, self.flows.list_compared_values(&variable.symbol)]
                    .concat();
            values.extend(variable.value.as_bool().map(|flag| json!(!flag)));
            values.extend(
                (external_sources.has_unknown_source && uses.contains("ordered")).then(|| json!(9)),
            );
            values.retain(|value| *value != variable.value && is_scalar(value));
            let roles = prepend_loaded_value(
                deduplicate(values).into_iter().take(4).map(Role::Fixed).collect(),
            );
            Some(if external_sources.has_unknown_source && !variable.value.is_boolean() {
                list_guessed(roles)
            } else {
                list_inferred(roles)
            })
        }
    }
}

fn is_board(uses: &BTreeSet<&str>) -> bool {
    ["indexed", "matrix"].iter().any(|use_kind| uses.contains(use_kind))
}
