//! Edits of numbers and Boolean literals, and of whole assigned or returned values.

use super::generator::{EditKind, Generator};
use crate::repair::syntax::{Dialect, TokenKind};
use crate::value::deduplicate;
use std::ops::Range;

pub fn add_edits(generator: &mut Generator, index: usize) {
    let code = generator.code;
    for pair in [["True", "False"], ["true", "false"]] {
        if let Some(position) = pair.iter().position(|literal| *literal == code.get_text(index)) {
            generator.add_replacement(
                EditKind::Constant,
                1.2,
                index..index + 1,
                pair[1 - position],
            );
        }
    }
    if let Ok(number) = code.get_text(index).parse::<i32>() {
        add_number_edits(generator, index, number.into());
    }
    let Some(id) = code.get_statement_id(index).filter(|&id| code.statements[id].start == index)
    else {
        return;
    };
    if let Some((target, value)) = code.get_assignment(id) {
        add_initial_values(generator, &target, &value);
        add_copies(generator, &value);
    }
    add_peer_values(generator, id);
}

fn add_number_edits(generator: &mut Generator, index: usize, number: i64) {
    let code = generator.code;
    let previous = index.wrapping_sub(1);
    let is_negative =
        code.get_text(previous) == "-" && !code.ends_operand(previous.wrapping_sub(1));
    let literal = index - usize::from(is_negative)..index + 1;
    let number = if is_negative { -number } else { number };
    let Some(id) = code.get_statement_id(index) else { return };
    let header = code.get_header(id);
    let is_subscript = code.get_text(previous) == "[" && code.get_text(index + 1) == "]";
    let is_table_entry =
        code.is_any(previous, ", [ ( {") && code.is_any(index + 1, ", ] ) }") && header.len() > 40;
    let is_loop_bound = code.has_keyword(id, "for")
        || code.find_any(index.saturating_sub(4)..index, "range").is_some();
    let is_position = is_subscript || is_table_entry || is_loop_bound;
    let mut values: Vec<(i64, f32)> = Vec::new();
    let step_cost = if is_loop_bound {
        2.0
    } else if is_table_entry {
        5.5
    } else if number.abs() > 11 {
        7.0
    } else {
        3.5
    };
    values.extend([(number + 1, step_cost), (number - 1, step_cost + 0.2)]);
    if is_loop_bound {
        values.retain(|&(value, _)| value >= -1);
        // The usual bounds of a board's loops.
        values.iter_mut().for_each(|(value, cost)| {
            *cost += if [0, 3, 8, 9].contains(value) { -1.0 } else { 2.0 }
        });
    }
    if is_position {
        values.retain(|&(value, _)| value >= 0 || is_loop_bound);
        values.extend(
            (0..=2).chain((is_loop_bound).then_some(9)).map(|value| (value, step_cost + 2.5)),
        );
    } else {
        values.extend([(-number, 1.5), (0, 3.0)]);
        let is_limit = code.get_condition(id).is_some()
            || generator.find_search_call(header.clone()).is_some()
            || code.get_function_id(index).is_none();
        let mentions_depth = code.get_source(header).to_lowercase().contains("depth");
        if (1..9).contains(&number)
            && (is_limit || mentions_depth)
            && !code.is_any(previous, "+ - *")
        {
            let (kind, cost) = if mentions_depth {
                (EditKind::DepthLimit, 1.0)
            } else {
                (EditKind::Constant, 2.5)
            };
            generator.add_replacement(kind, cost, literal.clone(), "9");
        }
        let peers = code
            .get_scope(index)
            .filter_map(|other| code.get_text(other).parse::<i64>().ok())
            .filter(|peer| *peer > 3 || *peer == 1);
        values.extend(
            deduplicate(peers.chain([10]))
                .into_iter()
                .take(4)
                .flat_map(|peer| [(peer, 4.5), (-peer, 4.5)]),
        );
    }
    let is_after_operator = !is_negative && code.is_any(previous, "+ -");
    for (value, cost) in values.into_iter().filter(|&(value, _)| value >= 0 || !is_after_operator) {
        generator.add_replacement(EditKind::Constant, cost, literal.clone(), &value.to_string());
    }
}

/// Replaces a constant `value` by an extreme one, if `target` is later compared by size.
fn add_initial_values(generator: &mut Generator, target: &Range<usize>, value: &Range<usize>) {
    let code = generator.code;
    let name = code.get_source(target.clone());
    let is_compared = |index: usize| {
        code.get_text(index) == name
            && (code.is_any(index.wrapping_sub(1), "< > <= >=")
                || code.is_any(index + 1, "< > <= >=")
                || code.find_any(index.saturating_sub(4)..index, "max min").is_some())
    };
    let is_constant = value.len() <= 5
        && code.find_any(value.clone(), "[ ,").is_none()
        && generator.find_search_call(value.clone()).is_none();
    if is_constant && (value.end..code.get_scope(target.start).end).any(is_compared) {
        let infinity = match code.dialect {
            Dialect::Python if code.text.contains("math.inf") => "math.inf",
            Dialect::Python => "float(\"inf\")",
            Dialect::JavaScript => "Infinity",
            Dialect::Compiled => "1000",
        };
        let cost = if code.has_kind(value.end - 1, TokenKind::Number)
            && code.get_text(value.end - 1).len() < 3
        {
            0.8
        } else {
            3.0
        };
        for text in [format!("-{infinity}"), infinity.into()] {
            generator.add_replacement(EditKind::InitialBest, cost, value.clone(), &text);
        }
    }
}

/// Replaces an alias or a shallow copy in `value` by a copy that shares nothing.
fn add_copies(generator: &mut Generator, value: &Range<usize>) {
    let code = generator.code;
    let source = code.get_source(value.clone());
    let copy_forms = [
        ("", ""),
        ("", ".copy()"),
        ("", "[:]"),
        ("list(", ")"),
        ("copy.copy(", ")"),
        ("copy(", ")"),
        ("", ".slice()"),
        ("[...", "]"),
    ];
    let is_path = |text: &&str| {
        text.chars().all(|character| character.is_alphanumeric() || "_.".contains(character))
    };
    let original = copy_forms.iter().rev().find_map(|(prefix, suffix)| {
        source.strip_prefix(prefix)?.strip_suffix(suffix).filter(is_path)
    });
    let Some(original) = original.filter(|original| code.text.contains(&format!("{original}[")))
    else {
        return;
    };
    let copies = match code.dialect {
        Dialect::Python => [format!("{original}[:]"), format!("[row[:] for row in {original}]")],
        Dialect::JavaScript => {
            [format!("[...{original}]"), format!("{original}.map((row) => [...row])")]
        }
        Dialect::Compiled => [format!("{original}.clone()"), source.into()],
    };
    for copy in copies {
        generator.add_replacement(EditKind::Copy, 1.0, value.clone(), &copy);
    }
}

/// Replaces the value that the statement `id` assigns or returns by that of another statement with
/// the same target.
fn add_peer_values(generator: &mut Generator, id: usize) {
    let code = generator.code;
    let split_statement = |id: usize| {
        let range = code.get_expression(id);
        match code.get_assignment(id) {
            Some((target, value)) => Some((code.get_source(target), value)),
            None => (code.has_keyword(id, "return") && code.is_simple(id))
                .then_some(("return", range.start + 1..range.end)),
        }
    };
    let Some((target, value)) = split_statement(id) else { return };
    let scope = code.get_scope(value.start - 1);
    let peers = generator
        .statement_ids
        .iter()
        .filter(|&&other| scope.contains(&code.statements[other].start));
    let peer_values = peers
        .filter_map(|&other| split_statement(other))
        .filter(|peer| peer.0 == target && (1..12).contains(&peer.1.len()));
    let mut texts = deduplicate(peer_values.map(|peer| code.get_source(peer.1)));
    if target == "return" {
        texts.push("0");
    }
    for text in texts {
        if value.is_empty() {
            generator.add_suffix(EditKind::Return, 1.5, value.start - 1, &format!(" {text}"));
        } else {
            generator.add_replacement(EditKind::Constant, 4.5, value.clone(), text);
        }
    }
    if value.is_empty() {
        for atom in
            generator.list_visible_atoms(value.start - 1).iter().filter(|atom| atom.scope.is_some())
        {
            generator.add_suffix(
                EditKind::Return,
                2.0,
                value.start - 1,
                &format!(" {}", atom.text),
            );
        }
    }
}
