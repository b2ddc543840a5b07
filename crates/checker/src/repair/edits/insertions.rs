//! Edits that add a statement, built from the program's own names and statements.

use super::generator::{EditKind, Generator, Splice};
use super::mirror::mirror_source;
use crate::repair::syntax::Dialect;
use crate::value::deduplicate;
use std::ops::Range;

pub fn add_edits(generator: &mut Generator, id: usize) {
    let code = generator.code;
    let start = code.statements[id].start;
    if code.get_function_id(start).is_none() {
        return;
    }
    if code.is_simple(id)
        && code.is_name(start)
        && code.find_operand_after(start) == code.get_expression(id)
    {
        generator.add_replacement(EditKind::Return, 2.5, start..start, "return ");
        add_result_assignments(generator, id);
    }
    if generator.find_search_call(code.get_header(id)).is_some() {
        add_make_and_undo(generator, id);
    }
    add_returns(generator, id);
    add_best_updates(generator, id);
    add_draw_tests(generator, id);
    add_twin_statements(generator, id);
}

fn add_insertion(generator: &mut Generator, kind: EditKind, cost: f32, id: usize, splice: Splice) {
    generator.add_splices(kind, cost, generator.code.statements[id].start, vec![splice]);
}

/// Assigns the discarded result of the call `id` to one of its arguments, as in `best = max(best, x)`.
fn add_result_assignments(generator: &mut Generator, id: usize) {
    let (code, range) = (generator.code, generator.code.get_expression(id));
    if code.find_any(range.clone(), "max min").is_some() {
        for argument in code
            .list_items(code.partners[range.end - 1])
            .into_iter()
            .filter(|argument| argument.len() == 1)
        {
            generator.add_replacement(
                EditKind::Insertion,
                0.5,
                range.start..range.start,
                &format!("{} = ", code.get_source(argument)),
            );
        }
    }
}

/// Adds the missing half of a make and undo around `id`, a statement that calls the search.
fn add_make_and_undo(generator: &mut Generator, id: usize) {
    let code = generator.code;
    let start = code.statements[id].start;
    // The call may be nested in a branch on the side to move.
    for anchor in code.iter_ancestors(start).take(2).collect::<Vec<_>>() {
        let siblings = code.list_siblings(anchor);
        let (before, after) = siblings
            .split_at(siblings.iter().position(|&sibling| sibling == anchor).unwrap_or_default());
        let get_target = |&id: &usize| {
            code.get_assignment(id)
                .map(|(target, _)| target)
                .filter(|target| target.len() > 1)
                .map(|target| code.get_source(target))
        };
        let [earlier_targets, later_targets] =
            [before, after].map(|ids| ids.iter().filter_map(get_target).collect::<Vec<_>>());
        let undo_anchor = after
            .iter()
            .skip(1)
            .take_while(|&&next| code.has_keyword(next, "else elif"))
            .last()
            .copied()
            .unwrap_or(anchor);
        let mut undos: Vec<(f32, String)> = Vec::new();
        for target in earlier_targets.iter().filter(|target| !later_targets.contains(target)) {
            let saved_values = before
                .iter()
                .filter_map(|&id| code.get_assignment(id))
                .filter(|(_, value)| code.get_source(value.clone()) == *target);
            let mut values: Vec<&str> =
                saved_values.map(|(variable, _)| code.get_source(variable)).collect();
            values.extend(generator.list_blank_values(start).into_iter().take(3));
            values.extend(
                target.split_once('[').and_then(|(_, subscript)| subscript.strip_suffix(']')),
            );
            values.extend([
                code.select_spelling("None", "null"),
                "0",
                code.select_spelling("\" \"", "\"\""),
            ]);
            undos.extend(
                values
                    .iter()
                    .enumerate()
                    .map(|(rank, value)| (0.5 * rank as f32 - 1.0, format!("{target} = {value}"))),
            );
        }
        for &make in
            before.iter().filter(|&&id| code.is_simple(id) && code.get_assignment(id).is_none())
        {
            undos.extend(list_inverse_calls(generator, code.get_expression(make)));
        }
        for (cost, undo) in undos {
            let splice = generator.insert_after(undo_anchor, &generator.terminate_statement(&undo));
            add_insertion(generator, EditKind::Undo, cost, id, splice);
        }
        for target in later_targets
            .iter()
            .filter(|target| target.ends_with(']') && !earlier_targets.contains(target))
        {
            let name =
                target.split('[').next().unwrap_or_default().rsplit('.').next().unwrap_or_default();
            let class = generator
                .classes
                .find_root(format!("{name}{}", "[]".repeat(target.matches("][").count() + 1)));
            for atom in generator.list_visible_atoms(start) {
                let splice = generator.insert_before(
                    anchor,
                    &generator.terminate_statement(&format!("{target} = {}", atom.text)),
                );
                add_insertion(
                    generator,
                    EditKind::Insertion,
                    if atom.class.as_ref() == Some(&class) { 0.5 } else { 5.0 },
                    id,
                    splice,
                );
            }
        }
    }
}

/// Lists calls that may undo the call in `range`, with their costs.
fn list_inverse_calls(generator: &Generator, range: Range<usize>) -> Vec<(f32, String)> {
    let code = generator.code;
    let Some(name_index) = range.clone().find(|&index| code.is_call(index)) else {
        return Vec::new();
    };
    let receiver = &code.text[code.tokens[range.start].start..code.tokens[name_index].start];
    let arguments: Vec<&str> = code
        .list_items(name_index + 1)
        .into_iter()
        .map(|argument| code.get_source(argument))
        .collect();
    let mut calls = Vec::new();
    if code.is_any(name_index, "push append") {
        calls.push((3.0, format!("{receiver}pop()")));
    }
    for function in &code.functions {
        let name = function.name.to_lowercase();
        let parameter_count = code.list_parameters(function).len().min(arguments.len());
        if ["undo", "unmake", "remove", "clear", "reset", "revert", "unplace"]
            .iter()
            .any(|word| name.contains(word))
        {
            calls.push((
                0.5,
                format!("{receiver}{}({})", function.name, arguments[..parameter_count].join(", ")),
            ));
        }
    }
    if let Some((_, other_arguments)) = arguments.split_last() {
        for blank in generator.list_blank_values(range.start).into_iter().take(2) {
            calls.push((
                2.0,
                format!(
                    "{receiver}{}({})",
                    code.get_text(name_index),
                    [other_arguments, &[blank]].concat().join(", ")
                ),
            ));
        }
    }
    calls
}

/// Adds a `return` after `id`, if it is the last statement of a block outside any loop.
fn add_returns(generator: &mut Generator, id: usize) {
    let code = generator.code;
    let range = code.get_range(id);
    let scope = code.get_scope(range.start);
    let is_in_loop = code.iter_ancestors(range.start).skip(1).any(|ancestor| {
        scope.contains(&code.statements[ancestor].start) && code.has_keyword(ancestor, "for while")
    });
    // Only output may follow, and the `return` goes after that.
    let later_ids: Vec<usize> = (1..).map_while(|offset| code.find_sibling(id, offset)).collect();
    let is_followed = later_ids
        .iter()
        .any(|later| generator.statement_ids.contains(later) || code.has_keyword(*later, "return"));
    if is_in_loop || is_followed || code.has_keyword(id, "return") {
        return;
    }
    let last_id = later_ids.last().copied().unwrap_or(id);
    let is_assigned = |&index: &usize| {
        code.is_name(index) && code.get_text(index + 1) == "=" && code.get_previous(index) != "."
    };
    let mut values =
        deduplicate(range.clone().rev().filter(is_assigned).map(|index| code.get_text(index)));
    let earlier_names =
        (scope.start..range.start).rev().filter(is_assigned).map(|index| code.get_text(index));
    values.extend(earlier_names.take(3));
    let variable_count = values.len();
    let returns = generator.statement_ids.iter().filter(|&&other| {
        code.has_keyword(other, "return") && scope.contains(&code.statements[other].start)
    });
    values.extend(returns.map(|&other| {
        code.get_source(code.statements[other].start + 1..code.get_expression(other).end)
    }));
    values.extend([
        "0",
        code.select_spelling("True", "true"),
        code.select_spelling("False", "false"),
        code.select_spelling("None", "null"),
    ]);
    let is_exhaustive = code.has_keyword(id, "else") && code.find_any(range, "return").is_some();
    for (rank, value) in deduplicate(values).into_iter().enumerate() {
        let cost =
            if rank < variable_count { 1.0 } else { 2.5 } + if is_exhaustive { 3.0 } else { 0.0 };
        let splice = generator
            .insert_after(last_id, &generator.terminate_statement(&format!("return {value}")));
        add_insertion(generator, EditKind::Return, cost, id, splice);
    }
}

/// In the body of `id`, if it is like `if (score > best)`, adds the update of the best score or move.
fn add_best_updates(generator: &mut Generator, id: usize) {
    let code = generator.code;
    let comparison =
        code.get_condition(id).and_then(|condition| code.find_any(condition, "< > <= >="));
    let (Some(comparison), Some(&first_child)) = (comparison, code.statements[id].children.first())
    else {
        return;
    };
    let (left, right) = (
        code.get_source(code.find_operand_before(comparison)),
        code.get_source(code.find_operand_after(comparison + 1)),
    );
    let loops: Vec<usize> = code
        .iter_ancestors(comparison)
        .filter(|&ancestor| code.has_keyword(ancestor, "for"))
        .collect();
    let Some(&outer_loop) = loops.last() else { return };
    let is_assigned = |name: &str, mut range: Range<usize>| {
        range.any(|index| {
            code.get_text(index + 1) == "="
                && code.get_source(code.find_operand_before(index + 1)) == name
        })
    };
    let mut updates = Vec::new();
    for (target, value) in [(right, left), (left, right)] {
        if !is_assigned(target, code.get_range(outer_loop)) {
            updates.push((0.0, format!("{target} = {value}")));
        }
    }
    let find_variable = |&id: &usize| {
        code.get_header(id).find(|&index| code.is_name(index)).map(|index| code.get_text(index))
    };
    let mut moves: Vec<String> =
        loops.iter().rev().filter_map(find_variable).map(String::from).collect();
    if let [row, column] = &moves[..] {
        moves.push(if code.is_python() {
            format!("({row}, {column})")
        } else {
            format!("[{row}, {column}]")
        });
    }
    for atom in generator.list_visible_atoms(comparison) {
        let is_stale = atom.scope.is_some()
            && code.get_function_id(atom.index).is_some()
            && atom.index < code.statements[outer_loop].start
            && !is_assigned(atom.text, code.get_range(outer_loop));
        if is_stale && ![left, right].contains(&atom.text) {
            updates.extend(moves.iter().map(|value| (1.5, format!("{} = {value}", atom.text))));
        }
    }
    for (cost, update) in updates {
        let splice = generator.insert_before(first_child, &generator.terminate_statement(&update));
        add_insertion(
            generator,
            if cost == 0.0 { EditKind::BestUpdate } else { EditKind::Insertion },
            cost,
            id,
            splice,
        );
    }
}

/// Adds a test for a full board after `id`, if it is the last of the search's early returns.
fn add_draw_tests(generator: &mut Generator, id: usize) {
    let code = generator.code;
    let range = code.get_range(id);
    let Some(function) = code.get_function_id(range.start).map(|id| &code.functions[id]) else {
        return;
    };
    let is_guard = |id: usize| {
        code.has_keyword(id, "if else elif")
            && code.find_any(code.get_range(id), "return").is_some()
            && code.find_any(code.get_range(id), "for").is_none()
    };
    let is_outermost = code.statements[id]
        .parent
        .is_some_and(|parent| code.statements[parent].start < function.body.start);
    let is_last_guard = is_outermost
        && is_guard(id)
        && code.find_sibling(id, 1).is_some_and(|next| !is_guard(next));
    if !is_last_guard || !generator.localization.search_names.contains(&function.name) {
        return;
    }
    let parameters = code.list_parameters(function);
    let board = parameters.first().copied().unwrap_or("board");
    let receiver =
        if code.find_any(function.body.clone(), "self").is_some() { "self." } else { "" };
    let not = code.select_spelling("not ", "!");
    let mut conditions: Vec<(f32, String)> = Vec::new();
    for helper in code
        .functions
        .iter()
        .filter(|helper| code.find_any(helper.body.clone(), "return").is_some())
    {
        let name = helper.name.to_lowercase();
        let parameter_count = code.list_parameters(helper).len();
        let is_likely = ["full", "draw", "tie", "left", "empty", "avail", "free"]
            .iter()
            .any(|word| name.contains(word));
        let is_called = code.find_any(function.body.start..range.end, &helper.name).is_some();
        if parameter_count <= 1 && !is_called {
            let call = format!(
                "{receiver}{}({})",
                helper.name,
                if parameter_count == 1 { board } else { "" }
            );
            let cost = if is_likely { 1.0 } else { 5.5 };
            conditions.extend([(cost, format!("{not}{call}")), (cost, call.clone())]);
            conditions.extend(
                (code.dialect == Dialect::JavaScript)
                    .then(|| (cost + 1.0, format!("{call}.length === 0"))),
            );
        }
    }
    for blank in generator.list_blank_values(range.start).into_iter().take(1) {
        conditions.push((
            3.0,
            if code.is_python() {
                format!("{blank} not in {board}")
            } else {
                format!("!{board}.includes({blank})")
            },
        ));
    }
    let returns = generator.statement_ids.iter().filter(|&&other| {
        code.has_keyword(other, "return") && range.contains(&code.statements[other].start)
    });
    let number_index = returns
        .filter_map(|&other| {
            Some((
                other,
                code.get_range(other)
                    .rfind(|&index| code.get_text(index).parse::<u32>().is_ok())?,
            ))
        })
        .next();
    // A draw is returned in the same form as a win, such as `{score: 0}`.
    let draw_return = number_index
        .filter(|&(other, _)| code.find_any(code.get_range(other), "{ , [").is_some())
        .map_or("return 0".into(), |(other, index)| {
            let expression = code.get_expression(other);
            let before = code.text[code.tokens[expression.start].start..code.tokens[index].start]
                .trim_end_matches('-');
            format!(
                "{before}0{}",
                &code.text[code.tokens[index].end..code.get_bytes(expression).end]
            )
        });
    for (cost, condition) in conditions {
        let text = if code.is_python() {
            format!("if {condition}:\n    {draw_return}")
        } else {
            generator.terminate_statement(&format!("if ({condition}) {draw_return}"))
        };
        let splice = generator.insert_after(id, &text);
        add_insertion(
            generator,
            if cost < 5.0 { EditKind::DrawTest } else { EditKind::Insertion },
            cost,
            id,
            splice,
        );
    }
}

/// Finds the statements that resemble `id`, as in the other player's branch, and copies a neighbour
/// of theirs that has no counterpart in the block of `id`.
fn add_twin_statements(generator: &mut Generator, id: usize) {
    let code = generator.code;
    let is_similar = |left: usize, right: usize| {
        let (left, right) = (code.get_header(left), code.get_header(right));
        let match_count = left
            .clone()
            .zip(right.clone())
            .filter(|&(left, right)| code.get_text(left) == code.get_text(right))
            .count();
        left.len().abs_diff(right.len()) <= 1 && match_count * 2 >= left.len()
    };
    let get_cost = |id: usize| generator.localization.costs[code.statements[id].start];
    let twins: Vec<usize> = generator
        .statement_ids
        .iter()
        .copied()
        .filter(|&twin| {
            code.statements[twin].parent != code.statements[id].parent
                && get_cost(twin) < get_cost(id) + 2.0
                && is_similar(id, twin)
        })
        .collect();
    for (twin, offset) in twins.into_iter().flat_map(|twin| [(twin, 1), (twin, -1)]) {
        let Some(donor) = code.find_sibling(twin, offset) else { continue };
        let has_counterpart =
            code.find_sibling(id, offset).is_some_and(|neighbour| is_similar(neighbour, donor));
        if has_counterpart
            || code.get_range(donor).len() > 40
            || code.has_keyword(donor, "else elif")
        {
            continue;
        }
        let are_blocks_alike = code.list_siblings(twin).len() == code.list_siblings(id).len() + 1;
        let indent = format!("\n{}", code.get_indent(code.statements[donor].start));
        let mirrored = [false, true].map(|swaps_marks| {
            mirror_source(generator, code.get_range(donor), swaps_marks).replace(&indent, "\n")
        });
        for text in
            deduplicate(std::iter::once(generator.get_dedented_source(donor)).chain(mirrored))
        {
            let splice = if offset > 0 {
                generator.insert_after(id, &text)
            } else {
                generator.insert_before(id, &text)
            };
            add_insertion(
                generator,
                EditKind::Insertion,
                if are_blocks_alike { 2.0 } else { 5.0 },
                id,
                splice,
            );
        }
    }
}
