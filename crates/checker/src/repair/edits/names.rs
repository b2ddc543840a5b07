//! Edits that replace one name or mark by another in scope.

use super::generator::{Atom, EditKind, Generator};
use super::mirror::find_antonym;
use crate::repair::syntax::TokenKind;
use crate::value::deduplicate;

pub fn add_edits(generator: &mut Generator, index: usize) {
    let code = generator.code;
    let previous = index.wrapping_sub(1);
    let is_declared = code.is_any(
        previous,
        "let var const int char bool boolean auto double float long def function for #define",
    ) || code.is_name(previous) && !code.starts_statement(index)
        || code.functions.iter().any(|function| {
            (function.name_index..function.body.start).contains(&index)
                && code.get_text(previous) != "="
        });
    if is_declared {
        return;
    }
    if let Some(antonym) = find_antonym(code, index) {
        generator.add_replacement(EditKind::Name, 1.2, index..index + 1, &antonym);
    }
    if code.is_call(index) {
        add_callee_replacements(generator, index);
    } else if code.get_text(previous) == "." {
        let is_member = |&other: &usize| {
            code.get_previous(other) == "."
                && code.is_name(other)
                && code.get_text(other + 1) != "("
        };
        let members =
            deduplicate(code.get_scope(index).filter(is_member).map(|other| code.get_text(other)));
        for member in members.into_iter().take(6) {
            generator.add_replacement(EditKind::Name, 4.0, index..index + 1, member);
        }
    }
    add_atom_replacements(generator, index);
}

fn add_callee_replacements(generator: &mut Generator, index: usize) {
    let code = generator.code;
    let argument_count = code.list_items(index + 1).len();
    for (name, replacement) in [
        ("some", "every"),
        ("every", "some"),
        ("any", "all"),
        ("all", "any"),
        ("copy", "deepcopy"),
        ("ceil", "floor"),
        ("round", "floor"),
    ] {
        if code.get_text(index) == name {
            generator.add_replacement(EditKind::Name, 1.5, index..index + 1, replacement);
        }
    }
    if code.find_function(code.get_text(index)).is_none() {
        return;
    }
    for function in &code.functions {
        let is_relevant = generator
            .localization
            .costs
            .get(function.body.start)
            .is_some_and(|cost| cost.is_finite());
        if code.list_parameters(function).len() == argument_count {
            let is_search = generator.localization.search_names.contains(&function.name)
                && generator.localization.is_search_call(code, index);
            let cost = if is_search {
                1.5
            } else if is_relevant {
                5.0
            } else {
                6.0
            };
            generator.add_replacement(EditKind::Name, cost, index..index + 1, &function.name);
        }
    }
}

fn add_atom_replacements(generator: &mut Generator, index: usize) {
    let code = generator.code;
    let is_number = code.has_kind(index, TokenKind::Number);
    let Some(range) = generator.find_atom(index).or(is_number.then_some(index..index + 1)) else {
        return;
    };
    if code.is_any(index, "True False true false") && code.get_previous(index) == "return" {
        return;
    }
    let atoms = generator.list_visible_atoms(index);
    let is_subscript = code.get_previous(index) == "[" && code.ends_operand(index.wrapping_sub(2));
    let class = match generator.classes.find_class(code, range.clone()) {
        None if is_subscript => Some(generator.classes.find_root("[]".into())),
        class => class,
    };
    let is_container = code.is_any(range.end, "[ .");
    let is_used_as_container = |atom: &Atom| code.text.contains(&format!("{}[", atom.text));
    let peer_count = atoms.iter().filter(|atom| atom.class == class).count();
    let header =
        code.get_statement_id(index).map(|id| (code.has_keyword(id, "for"), code.get_header(id)));
    // In `for (j = 0; j < 3; j++)`, only the loop's own variable avoids an infinite loop.
    let loop_variable = header
        .filter(|(is_for, header)| {
            *is_for
                && code.find_any(header.clone(), ";").is_some()
                && code.is_any(index + 1, "< <= ++")
        })
        .and_then(|(_, header)| code.find_any(header, "="))
        .map(|assignment| code.get_previous(assignment));
    // An assignment to a name that the program does not own, such as `Math`, would outlive the
    // candidate in its interpreter.
    let is_target = code.is_any(range.end, "= += -= *= ++ --");
    let is_assignable = |atom: &&Atom| {
        atom.scope.is_some()
            || [" =", "="]
                .iter()
                .any(|suffix| code.text.contains(&format!("{}{suffix} ", atom.text)))
    };
    for atom in atoms.iter().filter(|atom| !is_target || is_assignable(atom)) {
        let is_mark =
            |text: &str| ["x", "o"].contains(&text.to_lowercase().trim_matches(['"', '\'']));
        let cost = match loop_variable {
            Some(variable) if variable == atom.text => 0.0,
            Some(_) => continue,
            None if is_container != is_used_as_container(atom)
                && (is_container || atom.class != class) =>
            {
                continue;
            }
            None if class.is_some() && atom.class == class => {
                let base_cost = if is_number {
                    4.5
                } else if is_subscript {
                    2.5
                } else {
                    1.3
                };
                base_cost + (peer_count as f32).log2() * 0.7
            }
            None if code.has_kind(index, TokenKind::String) && is_mark(atom.text) => 4.0,
            None if atom.scope.is_some() => 6.5,
            None if is_number
                || code.has_kind(atom.index, TokenKind::String)
                    != code.has_kind(index, TokenKind::String) =>
            {
                8.5
            }
            None => 7.0,
        };
        generator.add_replacement(EditKind::Name, cost, range.clone(), atom.text);
    }
    if code.is_name(index)
        && !is_container
        && code.get_text(range.end) != "="
        && loop_variable.is_none()
    {
        let is_argument = code.is_any(index.wrapping_sub(1), "( ,")
            && code.is_any(range.end, ", )")
            && code
                .get_statement_id(index)
                .and_then(|id| generator.find_search_call(code.get_header(id)))
                .is_some();
        let is_depth = code.get_text(range.end - 1).to_lowercase().contains("depth");
        let cost = if is_argument && is_depth {
            2.0
        } else if is_argument || is_subscript {
            5.5
        } else {
            7.5
        };
        for suffix in [" + 1", " - 1"] {
            generator.add_suffix(EditKind::Operator, cost, range.end - 1, suffix);
        }
        if is_subscript {
            for digit in ["0", "1", "2"] {
                generator.add_replacement(EditKind::Constant, 5.5, range.clone(), digit);
            }
            generator.add_replacement(EditKind::Operator, 4.5, index..index, "2 - ");
        } else if is_argument {
            for literal in [
                code.select_spelling("True", "true"),
                code.select_spelling("False", "false"),
                "0",
                "9",
            ] {
                generator.add_replacement(EditKind::Constant, 4.5, range.clone(), literal);
            }
        }
    }
}
