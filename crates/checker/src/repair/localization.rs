//! Fault localization: gives each token a cost, which is lower where the bug is more likely.
//!
//! Costs are roughly negative binary logarithms of probabilities, so that they add.

use super::evidence::Evidence;
use super::syntax::{Code, Function};
use crate::diagnosis::cause::FaultyCall;
use std::collections::BTreeMap;
use std::ops::Range;

const SEARCH_NAME_PARTS: [&str; 7] =
    ["minimax", "minmax", "negamax", "alphabeta", "maxval", "minval", "negascout"];
const MOVE_NAME_PARTS: [&str; 6] = ["best", "comp", "aimove", "bot", "cpu", "choose"];
const OUTPUT_NAMES: &str = "print printf println puts putchar cout console document alert sleep system input scanf cin \
    prompt setTimeout messagebox pygame innerHTML innerText textContent classList style";
const MAX_CALLEE_DEPTH: usize = 4;

/// A function, or the assignment of a constant, that other code refers to by `name`.
struct Definition<'a> {
    name: &'a str,
    range: Range<usize>,
}

pub struct Localization {
    /// The cost of an edit at each token. It is infinite where no edit is tried.
    pub costs: Vec<f32>,
    /// The names of the recursive search's functions.
    pub search_names: Vec<String>,
}

impl Localization {
    /// Ranks the tokens of `code`. `crash_line` is the 0-based line of a crash in `code.text`.
    pub fn new(code: &Code, evidence: &Evidence, crash_line: Option<usize>) -> Self {
        let search_names = find_search_names(code);
        let mut localization = Self { costs: vec![f32::INFINITY; code.tokens.len()], search_names };
        let definitions = list_definitions(code);
        let (search_cost, callee_cost, caller_cost) = match evidence.faulty_call {
            Some(FaultyCall::Caller) => (1.5, 2.0, -1.0),
            Some(FaultyCall::Terminal) => (0.0, -0.5, 2.0),
            Some(FaultyCall::Interior) => (-0.5, 1.5, 1.0),
            None | Some(FaultyCall::Unknown) => (0.0, 0.7, 0.3),
        };
        let mut root_names = localization.search_names.clone();
        if root_names.is_empty() {
            let is_move_function = |function: &&Function| match &evidence.entry_function {
                Some(entry) => *entry == function.name,
                None => has_name_part(&function.name, &MOVE_NAME_PARTS),
            };
            root_names.extend(
                code.functions
                    .iter()
                    .filter(is_move_function)
                    .map(|function| function.name.clone()),
            );
        }
        for definition in &definitions {
            if evidence.failed_helper.as_deref() == Some(definition.name) {
                localization.mark_with_callees(
                    code,
                    &definitions,
                    definition.range.clone(),
                    -2.0,
                    -2.0,
                );
            } else if root_names.iter().any(|name| name == definition.name) {
                localization.mark_with_callees(
                    code,
                    &definitions,
                    definition.range.clone(),
                    search_cost,
                    callee_cost,
                );
            }
        }
        for level_cost in [caller_cost, caller_cost + 2.0] {
            root_names = localization.mark_callers(code, &definitions, &root_names, level_cost);
        }
        localization.exclude_output(code);
        for (index, token) in code.tokens.iter().enumerate() {
            if crash_line == Some(token.line) {
                localization.costs[index] = localization.costs[index].min(1.5) - 1.5;
            }
        }
        localization
    }

    /// Whether the token at `index` is the name in a call of the search.
    pub fn is_search_call(&self, code: &Code, index: usize) -> bool {
        self.search_names.iter().any(|name| name == code.get_text(index)) && code.is_call(index)
    }

    /// Lowers the cost of `range` to `cost`, and that of the definitions that it refers to,
    /// directly or indirectly, to about `callee_cost`.
    fn mark_with_callees(
        &mut self,
        code: &Code,
        definitions: &[Definition],
        range: Range<usize>,
        cost: f32,
        callee_cost: f32,
    ) {
        let mut depths: BTreeMap<&str, usize> = BTreeMap::new();
        let mut queue = std::collections::VecDeque::from([(range, 0)]);
        while let Some((range, depth)) = queue.pop_front() {
            for index in range {
                let cost = if depth == 0 { cost } else { callee_cost + 0.2 * (depth - 1) as f32 };
                self.costs[index] = self.costs[index].min(cost);
                let name = code.get_text(index);
                let is_search = self.search_names.iter().any(|search_name| search_name == name);
                if code.is_name(index)
                    && !is_local_variable(code, index)
                    && !is_search
                    && depth < MAX_CALLEE_DEPTH
                    && depths.insert(name, depth).is_none()
                {
                    let callees = definitions.iter().filter(|definition| definition.name == name);
                    queue.extend(callees.map(|callee| (callee.range.clone(), depth + 1)));
                }
            }
        }
    }

    /// Marks the code around each call of `callee_names` from elsewhere, and returns the names of
    /// the callers. The cost rises from `cost` with the distance from the call.
    fn mark_callers(
        &mut self,
        code: &Code,
        definitions: &[Definition],
        callee_names: &[String],
        cost: f32,
    ) -> Vec<String> {
        let mut caller_names = Vec::new();
        for call_index in 0..code.tokens.len() {
            let caller = code.get_function_id(call_index).map(|id| &code.functions[id].name);
            let is_callee = |name: &str| callee_names.iter().any(|callee_name| callee_name == name);
            if !is_callee(code.get_text(call_index))
                || !code.is_call(call_index)
                || caller.is_some_and(|name| is_callee(name))
            {
                continue;
            }
            caller_names.extend(caller.cloned());
            let call_line = code.tokens[call_index].line;
            let scope = code.get_scope(call_index);
            for index in scope.clone() {
                let distance = code.tokens[index].line.abs_diff(call_line).min(20);
                self.costs[index] = self.costs[index].min(cost + 0.12 * distance as f32);
            }
            let is_near = |index: &usize| code.tokens[*index].line.abs_diff(call_line) <= 6;
            let near_indices: Vec<usize> = scope.filter(is_near).collect();
            if let [first, .., last] = near_indices[..] {
                self.mark_with_callees(
                    code,
                    definitions,
                    first..last + 1,
                    f32::INFINITY,
                    cost + 2.0,
                );
            }
        }
        caller_names
    }

    /// Excludes the statements that only read input or show output.
    fn exclude_output(&mut self, code: &Code) {
        for id in (0..code.statements.len()).filter(|&id| code.is_simple(id)) {
            let range = code.get_range(id);
            let calls_search = range.clone().any(|index| self.is_search_call(code, index));
            if !calls_search && code.find_any(range.clone(), OUTPUT_NAMES).is_some() {
                let is_board_access = code
                    .get_function_id(range.start)
                    .is_some_and(|id| self.search_names.contains(&code.functions[id].name))
                    && code.get_assignment(id).is_some();
                if !is_board_access {
                    self.costs[range].fill(f32::INFINITY);
                }
            }
        }
    }
}

/// Whether the name at `index` is not called, and is a parameter or an assigned variable of its
/// function. It then does not refer to a definition of the same name.
fn is_local_variable(code: &Code, index: usize) -> bool {
    let (name, function) =
        (code.get_text(index), code.get_function_id(index).map(|id| &code.functions[id]));
    let is_assignment = |other: usize| {
        code.get_text(other + 1) == "="
            && code.get_text(other) == name
            && code.get_previous(other) != "."
    };
    code.get_text(index + 1) != "("
        && code.get_previous(index) != "."
        && function.is_some_and(|function| {
            code.list_parameters(function).contains(&name)
                || function.body.clone().any(is_assignment)
        })
}

fn has_name_part(name: &str, parts: &[&str]) -> bool {
    let name = name.to_lowercase().replace('_', "");
    parts.iter().any(|part| name.contains(part))
}

/// Finds the functions that recurse, directly or through one other, and read no input. Those with
/// the name of a search count too, since the bug may have broken their recursion.
fn find_search_names(code: &Code) -> Vec<String> {
    let calls = |caller: &Function, callee: &Function| {
        let mut indices = caller.body.clone();
        indices.any(|index| code.get_text(index) == callee.name && code.get_text(index + 1) == "(")
    };
    let may_search = |function: &&Function| {
        code.find_any(function.body.clone(), "return").is_some()
            && code
                .find_any(function.body.clone(), "input scanf cin prompt question nextInt nextLine")
                .is_none()
    };
    let has_loop = |function: &Function| {
        code.find_any(function.body.clone(), "for while map forEach reduce").is_some()
    };
    let functions: Vec<&Function> = code.functions.iter().filter(may_search).collect();
    let is_recursive = |function: &Function| {
        functions.iter().any(|other| {
            (has_loop(function) || has_loop(other))
                && calls(function, other)
                && calls(other, function)
        })
    };
    let mut search: Vec<&Function> =
        functions.iter().copied().filter(|function| is_recursive(function)).collect();
    if search.is_empty() {
        search.extend(
            code.functions
                .iter()
                .filter(|function| has_name_part(&function.name, &SEARCH_NAME_PARTS)),
        );
    }
    search.iter().map(|function| function.name.clone()).collect()
}

/// Lists the functions, and the assignments of globals and fields.
fn list_definitions(code: &Code) -> Vec<Definition<'_>> {
    let functions = code.functions.iter().map(|function| Definition {
        name: &function.name,
        range: function.parameters_start.unwrap_or(function.body.start)..function.body.end,
    });
    let constants = (0..code.statements.len()).filter_map(|id| {
        let range = code.get_range(id);
        if code.has_keyword(id, "#define") {
            return Some(Definition { name: code.get_text(range.start + 1), range });
        }
        let (target, value) = code.get_assignment(id)?;
        let name_index = target.clone().rfind(|&index| code.is_name(index))?;
        let is_shared = match code.get_function_id(range.start) {
            Some(id) => {
                let is_table = value.len() > 30;
                is_table
                    || code.is_any(target.start, "self this")
                        && code.is_any(code.functions[id].name_index, "__init__ constructor")
            }
            None => code.statements[id]
                .parent
                .is_none_or(|parent| !code.has_keyword(parent, "if else for while")),
        };
        is_shared.then(|| Definition { name: code.get_text(name_index), range })
    });
    functions.chain(constants).collect()
}
