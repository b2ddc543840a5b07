//! Edits of argument lists, tuples and subscripts.

use super::generator::{EditKind, Generator};
use crate::repair::syntax::Dialect;
use crate::repair::value_classes::list_branches;
use crate::value::deduplicate;
use std::ops::Range;

const MAX_SWAPPED_ITEM_COUNT: usize = 7;

pub fn add_edits(generator: &mut Generator, index: usize) {
    let code = generator.code;
    let (previous, end) = (index.wrapping_sub(1), code.skip_token(index));
    match code.get_text(index) {
        "[" if code.ends_operand(previous) && code.get_text(end) == "[" => {
            let is_literal = !code.is_name(index + 1) && !code.is_name(end + 1);
            generator.add_swap(
                EditKind::Argument,
                if is_literal { 5.0 } else { 2.8 },
                index..end,
                end..code.skip_token(end),
            );
        }
        "(" | "[" | "{" if code.get_function_id(index).is_some() => {
            add_item_swaps(generator, &code.list_items(index), code.is_any(previous, "max min"));
        }
        _ => {}
    }
    if let Some(id) = code.get_statement_id(index).filter(|&id| code.is_simple(id)) {
        let expression = code.get_expression(id);
        if code.is_any(index, "return =") {
            let value = index + 1..expression.end;
            add_item_swaps(generator, &code.split_range(value.clone(), ","), false);
            if let Some([left, right]) = list_branches(code, value) {
                generator.add_swap(EditKind::Condition, 1.7, left, right);
            }
        }
        if code.get_text(index) == "=" && code.is_python() {
            add_item_swaps(generator, &code.split_range(expression.start..index, ","), false);
        }
    }
    if code.is_call(index) {
        add_call_edits(generator, index);
    } else if code.is_name(index)
        && code.get_text(index + 1) != "("
        && code
            .find_function(code.get_text(index))
            .is_some_and(|function| function.name_index != index)
    {
        generator.add_suffix(EditKind::Argument, 2.0, index, "()");
    }
}

fn add_item_swaps(generator: &mut Generator, items: &[Range<usize>], is_commutative: bool) {
    let code = generator.code;
    if items.len() > MAX_SWAPPED_ITEM_COUNT || is_commutative {
        return;
    }
    for (position, left) in items.iter().enumerate() {
        for (distance, right) in items[position + 1..].iter().enumerate() {
            let [left_class, right_class] =
                [left, right].map(|item| generator.classes.find_class(code, item.clone()));
            let cost = match (left_class, right_class) {
                (None, None) => 6.0,
                (left_class, right_class) if left_class == right_class => 2.2,
                _ => 4.0,
            };
            generator.add_swap(
                EditKind::Argument,
                cost + distance as f32,
                left.clone(),
                right.clone(),
            );
        }
    }
}

/// Edits the call whose name is at `index`.
fn add_call_edits(generator: &mut Generator, index: usize) {
    let code = generator.code;
    let (arguments, last_index) = (code.list_items(index + 1), code.skip_token(index + 1) - 1);
    if let ([argument], true) =
        (&arguments[..], code.is_any(index, "max min") && code.dialect == Dialect::JavaScript)
    {
        generator.add_replacement(
            EditKind::Argument,
            if code.get_text(argument.start) == "..." { 9.0 } else { -1.0 },
            argument.start..argument.start,
            "...",
        );
    }
    let Some(function) = code.find_function(code.get_text(index)) else { return };
    let parameters = code.list_parameters(function);
    if arguments.len() > parameters.len() {
        for (position, argument) in arguments.iter().enumerate() {
            let bytes = match arguments.get(position + 1) {
                Some(next) => code.tokens[argument.start].start..code.tokens[next.start].start,
                None => {
                    code.tokens[argument.start - 1].start + usize::from(position == 0)
                        ..code.tokens[argument.end - 1].end
                }
            };
            generator.add_splices(
                EditKind::Argument,
                1.0,
                argument.start,
                vec![(bytes, String::new())],
            );
        }
    }
    let is_peer_call = |&other: &usize| {
        other != index && code.get_text(other) == function.name && code.is_call(other)
    };
    let peer_arguments: Vec<Vec<Range<usize>>> = (0..code.tokens.len())
        .filter(is_peer_call)
        .map(|other| code.list_items(other + 1))
        .collect();
    let list_peer_values = |position: usize| {
        deduplicate(
            peer_arguments
                .iter()
                .filter_map(|peer| Some(code.get_source(peer.get(position)?.clone()))),
        )
    };
    for (position, argument) in arguments.iter().enumerate() {
        for value in list_peer_values(position).into_iter().take(4) {
            generator.add_replacement(EditKind::Argument, 4.2, argument.clone(), value);
        }
    }
    for (position, parameter) in parameters
        .iter()
        .enumerate()
        .filter(|(position, _)| *position <= arguments.len() && arguments.len() < parameters.len())
    {
        let class = generator.classes.find_root((*parameter).into());
        let atoms = generator.list_visible_atoms(index);
        let mut values: Vec<String> =
            list_peer_values(position).into_iter().map(String::from).collect();
        values.extend(
            atoms
                .iter()
                .filter(|atom| atom.class.as_ref() == Some(&class) || atom.text == *parameter)
                .map(|atom| atom.text.into()),
        );
        values.extend(
            [code.select_spelling("True", "true"), code.select_spelling("False", "false"), "0"]
                .map(String::from),
        );
        values.extend([
            format!("{}{parameter}", code.select_spelling("not ", "!")),
            format!("{parameter} + 1"),
            format!("{parameter} - 1"),
            format!("-{parameter}"),
        ]);
        for (rank, value) in deduplicate(values).iter().enumerate() {
            let cost = 1.0 + 0.25 * rank as f32;
            match arguments.get(position) {
                Some(next) => generator.add_replacement(
                    EditKind::Argument,
                    cost,
                    next.start..next.start,
                    &format!("{value}, "),
                ),
                None => generator.add_suffix(
                    EditKind::Argument,
                    cost,
                    last_index - 1,
                    &format!("{}{value}", if position == 0 { "" } else { ", " }),
                ),
            }
        }
    }
    if generator.localization.is_search_call(code, index) {
        add_result_selectors(generator, function.body.clone(), last_index);
    }
}

/// Adds or removes the selector, such as `[0]` or `.score`, after the search call that ends at
/// `last_index`. `body` is the search's own.
fn add_result_selectors(generator: &mut Generator, body: Range<usize>, last_index: usize) {
    let code = generator.code;
    if code.is_any(last_index + 1, ". [") {
        let end = if code.get_text(last_index + 1) == "." {
            last_index + 3
        } else {
            code.skip_token(last_index + 1)
        };
        return generator.add_replacement(EditKind::Argument, 3.5, last_index + 1..end, "");
    }
    let keys = body.filter(|&key| code.get_text(key + 1) == ":" && code.is_any(key - 1, "{ ,"));
    let format_selector = |key: usize| {
        if code.is_name(key) {
            format!(".{}", code.get_text(key))
        } else {
            format!("[{}]", code.get_text(key))
        }
    };
    let selectors = deduplicate(keys.map(format_selector));
    let subscripts = ["[0]", "[1]"]
        .iter()
        .filter(|_| code.dialect != Dialect::Compiled)
        .map(|subscript| (*subscript, 3.5));
    for (selector, cost) in
        selectors.iter().map(|selector| (selector.as_str(), 2.0)).chain(subscripts)
    {
        generator.add_suffix(EditKind::Argument, cost, last_index, selector);
    }
}
