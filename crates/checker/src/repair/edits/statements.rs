//! Edits that delete or move a statement.

use super::generator::{EditKind, Generator};

pub fn add_edits(generator: &mut Generator, id: usize) {
    let code = generator.code;
    let range = code.get_range(id);
    if code.statements[id].parent.is_none()
        || code.has_keyword(id, "def class function global pass")
    {
        return;
    }
    let is_jump = code.has_keyword(id, "return break continue");
    let is_declaration = code
        .get_assignment(id)
        .is_some_and(|(target, _)| target.start > range.start && !code.is_python());
    let is_in_loop = code
        .iter_ancestors(range.start)
        .skip(1)
        .any(|ancestor| code.has_keyword(ancestor, "for while"));
    let is_chained = code.has_keyword(id, "else elif")
        || code.find_sibling(id, 1).is_some_and(|next| code.has_keyword(next, "else elif"));
    if !is_declaration && !is_chained && (code.is_simple(id) || code.has_keyword(id, "if")) {
        let cost = if is_jump && is_in_loop {
            2.0
        } else if is_jump {
            6.0
        } else {
            4.2
        };
        generator.add_splices(
            EditKind::Deletion,
            cost,
            range.start,
            vec![generator.delete_statement(id)],
        );
    }
    if is_declaration && code.has_keyword(id, "let var const int") {
        let keyword = code.tokens[range.start].start..code.tokens[range.start + 1].start;
        generator.add_splices(EditKind::Deletion, 5.0, range.start, vec![(keyword, String::new())]);
    }
    if is_chained {
        add_branch_swaps(generator, id);
    } else {
        add_moves(generator, id, is_jump && is_in_loop);
    }
}

/// Exchanges the branch `id` of an `if` chain with each later one that has a condition.
fn add_branch_swaps(generator: &mut Generator, id: usize) {
    let code = generator.code;
    let get_branch = |id: usize| {
        code.get_condition(id).map(|condition| condition.start..code.statements[id].end)
    };
    let later_ids = (1..).map_while(|offset| {
        code.find_sibling(id, offset).filter(|&next| code.has_keyword(next, "else elif"))
    });
    for other in later_ids {
        if let (Some(left), Some(right)) = (get_branch(id), get_branch(other)) {
            generator.add_swap(EditKind::Move, 3.0, left, right);
        }
    }
}

/// Moves the statement `id` within its block, out of it, or into the block before it.
fn add_moves(generator: &mut Generator, id: usize, is_early_exit: bool) {
    let code = generator.code;
    let (start, text) = (code.statements[id].start, generator.get_dedented_source(id));
    let ends_chain = |id: usize| {
        code.find_sibling(id, 1).is_none_or(|next| !code.has_keyword(next, "else elif"))
    };
    let find_chain_end = |id: usize| {
        (0..)
            .map_while(|offset| code.find_sibling(id, offset))
            .find(|&id| ends_chain(id))
            .unwrap_or(id)
    };
    let is_guard = |id: usize| {
        code.has_keyword(id, "if else elif")
            && code.find_any(code.get_range(id), "return").is_some()
    };
    let mut targets = Vec::new();
    let mut guard_cost = if is_guard(id) { 2.0 } else { 3.6 };
    for offset in 1..=6 {
        let Some(next) = code.find_sibling(id, offset) else { break };
        guard_cost += if is_guard(next) { 0.1 } else { 0.7 };
        targets.extend(ends_chain(next).then(|| (guard_cost, generator.insert_after(next, &text))));
    }
    for offset in 2..=4 {
        let previous = code
            .find_sibling(id, -offset)
            .filter(|&previous| !code.has_keyword(previous, "else elif"));
        targets.extend(
            previous.map(|previous| {
                (4.0 + 0.4 * offset as f32, generator.insert_before(previous, &text))
            }),
        );
    }
    let scope = code.get_scope(start);
    let ancestors = code
        .iter_ancestors(start)
        .skip(1)
        .take_while(|&ancestor| scope.contains(&code.statements[ancestor].start));
    let (is_first, is_last) =
        (code.find_sibling(id, -1).is_none(), code.find_sibling(id, 1).is_none());
    for (level, ancestor) in ancestors.take(4).enumerate() {
        let level_cost = 0.4 * level as f32;
        // Otherwise the function can end without a value.
        let is_final_return =
            code.has_keyword(id, "return") && code.statements[id].end == scope.end;
        let cost = if is_early_exit || is_final_return && !is_first {
            0.3
        } else if is_last && !is_first {
            3.0
        } else {
            5.0
        };
        let is_early_return =
            code.has_keyword(id, "return") && code.has_keyword(ancestor, "for while");
        let splices = vec![
            generator.delete_statement(id),
            generator.insert_after(find_chain_end(ancestor), &text),
        ];
        generator.add_splices(
            if is_early_return { EditKind::EarlyReturn } else { EditKind::Move },
            cost + level_cost,
            start,
            splices,
        );
        if code.get_assignment(id).is_some() && !code.has_keyword(ancestor, "else elif") {
            targets.push((
                if is_first { 3.0 } else { 5.0 } + level_cost,
                generator.insert_before(ancestor, &text),
            ));
        }
    }
    let mut inner = code.find_sibling(id, -1);
    while let Some(last_child) =
        inner.and_then(|inner| code.statements[inner].children.last().copied())
    {
        targets.push((
            if code.is_simple(id) && !code.has_keyword(id, "return") { 2.2 } else { 4.0 },
            generator.insert_after(last_child, &text),
        ));
        inner = Some(last_child);
    }
    for (cost, insertion) in targets {
        generator.add_splices(
            EditKind::Move,
            cost,
            start,
            vec![generator.delete_statement(id), insertion],
        );
    }
}
