//! Edits of operators and conditions.

use super::generator::{EditKind, Generator};
use crate::repair::syntax::{Dialect, TokenKind};
use std::ops::Range;

/// Each binary operator or keyword, with its replacements and their costs.
const REPLACEMENTS: [(&str, &[(&str, f32)]); 26] = [
    ("<", &[(">", 1.0), ("<=", 2.5), (">=", 2.5), ("==", 4.5)]),
    (">", &[("<", 1.0), (">=", 2.5), ("<=", 2.5), ("==", 4.5)]),
    ("<=", &[("<", 0.7), (">=", 1.0), (">", 2.0), ("==", 4.5)]),
    (">=", &[(">", 1.0), ("<=", 1.0), ("<", 2.0), ("==", 4.5)]),
    ("==", &[("!=", 2.2), ("<=", 5.5), (">=", 5.5), (">", 6.0), ("<", 6.0)]),
    ("===", &[("!==", 2.2), ("==", 5.0), ("<=", 5.5), (">=", 5.5), (">", 6.0), ("<", 6.0)]),
    ("!=", &[("==", 1.8)]),
    ("!==", &[("===", 1.8), ("!=", 5.0)]),
    ("+", &[("-", 2.0), ("*", 4.0)]),
    ("-", &[("+", 2.0)]),
    ("*", &[("+", 3.5), ("/", 5.0)]),
    ("/", &[("%", 3.0), ("*", 4.5)]),
    ("//", &[("%", 3.0), ("*", 4.5)]),
    ("%", &[("/", 3.0)]),
    ("&&", &[("||", 2.4)]),
    ("||", &[("&&", 2.0)]),
    ("and", &[("or", 2.4)]),
    ("or", &[("and", 2.0)]),
    ("+=", &[("-=", 2.5), ("=", 2.5)]),
    ("-=", &[("+=", 2.5), ("=", 3.0)]),
    ("--", &[("++", 2.5)]),
    ("is", &[("is not", 2.2), ("==", 4.0)]),
    ("break", &[("continue", 2.0)]),
    ("continue", &[("break", 3.0)]),
    ("elif", &[("if", 4.0)]),
    ("&", &[("&&", 4.0)]),
];

pub fn add_edits(generator: &mut Generator, index: usize) {
    let code = generator.code;
    let Some(id) = code.get_statement_id(index) else { return };
    let (text, token) = (code.get_text(index), index..index + 1);
    let is_in_for_header = code.has_keyword(id, "for") && code.get_header(id).contains(&index);
    let is_binary = code.ends_operand(index.wrapping_sub(1));
    let is_type_bracket = code.dialect == Dialect::Compiled && is_type_bracket(generator, index);
    for &(replacement, cost) in
        REPLACEMENTS.iter().filter(|entry| entry.0 == text).flat_map(|entry| entry.1)
    {
        let replacement =
            if replacement == "/" { code.select_spelling("//", "/") } else { replacement };
        // A loop that runs at all is rarely fixed by reversing its test.
        let penalty = if is_in_for_header && text.starts_with('<') && !replacement.starts_with('<')
        {
            4.0
        } else {
            0.0
        };
        if !is_type_bracket && (is_binary || !["-", "*", "&"].contains(&text)) {
            generator.add_replacement(
                EditKind::Operator,
                cost + penalty,
                token.clone(),
                replacement,
            );
        }
    }
    let is_in_condition =
        code.get_condition(id).is_some_and(|condition| condition.contains(&index));
    let mut replace_token = |cost: f32, replacement: &str| {
        generator.add_replacement(EditKind::Operator, cost, token.clone(), replacement)
    };
    match text {
        "=" if is_in_condition => replace_token(0.0, "=="),
        "==" | "==="
            if code.is_simple(id)
                && code.find_operand_before(index).start == code.statements[id].start =>
        {
            replace_token(-0.5, "=")
        }
        "/" if code.is_python() => replace_token(1.0, "//"),
        "++" if !is_in_for_header => replace_token(3.5, "--"),
        "in" if is_in_for_header && code.dialect == Dialect::JavaScript => replace_token(1.5, "of"),
        "in" if !is_in_for_header && code.is_python() && code.get_previous(index) != "not" => {
            replace_token(3.0, "not in")
        }
        "!" | "not" => generator.add_splices(
            EditKind::Condition,
            1.8,
            index,
            vec![(
                code.tokens[index].start..code.get_bytes(index + 1..index + 1).start,
                String::new(),
            )],
        ),
        "-" if !is_binary => generator.add_replacement(EditKind::Sign, 1.5, token, ""),
        "&&" | "and" | "||" | "or" => add_operand_removals(generator, index),
        _ => {}
    }
    if is_binary && code.is_any(index, "+ - *") {
        let end = code.get_bytes(code.find_operand_after(index + 1)).end;
        generator.add_splices(
            EditKind::Operator,
            3.0,
            index,
            vec![(code.tokens[index - 1].end..end, String::new())],
        );
    }
    if code.is_any(index, "++ --") && is_binary && !is_in_for_header {
        generator.add_replacement(
            EditKind::Operator,
            3.0,
            index..index + 1,
            &format!(" {} 1", &text[..1]),
        );
    }
    if code.is_name(index) && !code.is_any(index.wrapping_sub(1), ". -> :: ! not -") {
        add_prefixes(generator, code.find_operand_after(index));
    }
    if let Some(condition) = code.get_condition(id).filter(|condition| condition.start == index) {
        add_blank_guards(generator, condition);
    }
}

/// Whether the token at `index` is an angle bracket of a generic type, such as `vector<int>`.
fn is_type_bracket(generator: &Generator, index: usize) -> bool {
    let code = generator.code;
    let opens_type = |index: usize| {
        code.get_text(index) == "<"
            && (code.has_kind(index + 1, TokenKind::Keyword)
                || code.get_text(index + 1) == ">"
                || code.is_any(
                    index.wrapping_sub(1),
                    "vector pair array map set List ArrayList Map HashMap Set",
                ))
    };
    opens_type(index)
        || code.get_text(index) == ">" && (index.saturating_sub(6)..index).any(opens_type)
}

/// Negates `operand`, logically or arithmetically.
fn add_prefixes(generator: &mut Generator, operand: Range<usize>) {
    let code = generator.code;
    let (before, start) = (operand.start.wrapping_sub(1), operand.start..operand.start);
    let is_tested = |index: usize, end: usize| {
        let previous = index.wrapping_sub(1);
        let follows_test = code.is_any(previous, "if elif while ! not && || and or")
            || code.get_text(previous) == "(" && code.is_any(previous.wrapping_sub(1), "if while");
        code.get_text(end) == "?" && !code.is_any(previous, "== === != !== < > <= >=")
            || follows_test && code.is_any(end, ") : && || and or else")
    };
    let is_value = code.is_any(before, "( , = return")
        && !code.is_any(operand.end, "= == === != !== < > <= >= in of =>");
    let name = code.get_source(operand.clone());
    let is_flag = || {
        code.get_scope(operand.start)
            .any(|index| code.get_text(index) == name && is_tested(index, index + 1))
    };
    let not = code.select_spelling("not ", "!");
    if is_tested(operand.start, operand.end) {
        generator.add_replacement(EditKind::Condition, 2.0, start, not);
    } else if is_value && is_flag() {
        generator.add_replacement(EditKind::Condition, 0.5, start, not);
    } else if is_value && code.get_function_id(operand.start).is_some() {
        let is_infinity =
            ["inf", "max_", "min_", "_max"].iter().any(|part| name.to_lowercase().contains(part))
                && operand.len() <= 4
                || code.is_any(operand.start, "MAX MIN");
        let is_in_search_call = code
            .get_statement_id(operand.start)
            .and_then(|id| generator.find_search_call(code.get_header(id)));
        let cost = match is_in_search_call {
            _ if is_infinity => 1.5,
            Some(call_index) if operand.contains(&call_index) => 2.5,
            Some(_) => 4.5,
            None if code.get_text(before) == "return" => 4.0,
            None => 6.0,
        };
        generator.add_replacement(EditKind::Sign, cost, start, "-");
    }
}

/// Removes either operand of the logical operator at `index`.
fn add_operand_removals(generator: &mut Generator, index: usize) {
    const BOUNDARIES: &str = "&& || and or if elif while return = , ; : ? ( ) [ ] { } =>";
    let code = generator.code;
    let (mut start, mut end) = (index, index + 1);
    while start > 0
        && !code.starts_statement(start)
        && (code.is_any(start - 1, ") ]") || !code.is_any(start - 1, BOUNDARIES))
    {
        start = code.partners[start - 1].min(start - 1);
    }
    while end < code.tokens.len()
        && !code.starts_statement(end)
        && (code.is_any(end, "( [") || !code.is_any(end, BOUNDARIES))
    {
        end = code.skip_token(end);
    }
    let left = code.get_bytes(start..index).start..code.get_bytes(index + 1..end).start;
    let right = code.get_bytes(start..index).end..code.get_bytes(index..end).end;
    for bytes in [left, right] {
        generator.add_splices(EditKind::Condition, 4.5, index, vec![(bytes, String::new())]);
    }
}

/// Makes a `condition` that compares cells with each other also require that they are not empty.
fn add_blank_guards(generator: &mut Generator, condition: Range<usize>) {
    let code = generator.code;
    let comparisons: Vec<usize> =
        condition.clone().filter(|&index| code.is_any(index, "== ===")).collect();
    let [first_comparison, _, ..] = comparisons[..] else { return };
    let cell = code.get_source(code.find_operand_before(first_comparison));
    let blanks = generator.list_blank_values(condition.start);
    let is_guarded = blanks.first().is_some_and(|blank| {
        code.get_source(condition.clone()).contains(blank) && !blank.starts_with('0')
    });
    let operator = if code.get_text(first_comparison) == "===" { "!==" } else { "!=" };
    let and = code.select_spelling("and", "&&");
    let mut guards: Vec<String> =
        blanks.iter().take(2).map(|blank| format!(" {and} {cell} {operator} {blank}")).collect();
    guards.extend((code.dialect != Dialect::Compiled).then(|| format!(" {and} {cell}")));
    for (rank, guard) in guards.iter().enumerate() {
        let cost = 2.0 + rank as f32 + if is_guarded { 4.0 } else { 0.0 };
        generator.add_suffix(EditKind::BlankGuard, cost, condition.end - 1, guard);
    }
}
