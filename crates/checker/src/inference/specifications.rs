//! Calling conventions that a course or the line protocol specifies, and function name heuristics.

use super::board_shape::{BlankEncoding, BoardShape};
use super::convention::CallingConvention;
use super::move_notation::{MoveNotation, ReplyPointer};
use super::overrides::{BoardLayout, Numbering, Overrides, PlayableSides, ReturnKind};
use super::roles::Role;
use crate::protocol::{Description, Function, Language, Term};
use serde_json::{Value, json};

pub fn build_line_protocol_convention() -> CallingConvention {
    CallingConvention {
        arguments: vec![Role::new_board(), Role::Mover],
        marks: [json!("x"), json!("o")],
        notation: MoveNotation::Name(ReplyPointer::default()),
        ..CallingConvention::new(Language::Command, "", String::new())
    }
}

/// Whether the program is based on the CS50 AI template.
pub fn is_cs50(description: &Description) -> bool {
    let has_unary_function = |name: &&str| {
        description
            .find_free_function(name)
            .is_some_and(|function| function.required_parameter_count == 1)
    };
    let has_variable =
        |name: &&str| description.variables.iter().any(|variable| variable.path == *name);
    description.language == Language::Python
        && ["player", "actions"].iter().all(has_unary_function)
        && ["X", "O"].iter().all(has_variable)
}

/// Returns the CS50 convention, if `description` and `overrides` allow it: `minimax(board)` returns
/// `(row, column)` for the side to move.
pub fn match_cs50_convention(
    description: &Description,
    overrides: &Overrides,
) -> Option<CallingConvention> {
    let Overrides {
        function,
        marks: None,
        sides: None | Some(PlayableSides::Both),
        layout: None | Some(BoardLayout::Rows),
        returns: None | Some(ReturnKind::Move),
        ..
    } = overrides
    else {
        return None;
    };
    let function = description.find_free_function(function.as_deref().unwrap_or("minimax"))?;
    let get_variable_value = |name: &str| {
        let variable = description.variables.iter().find(|variable| variable.path == name);
        variable.map_or(Value::Null, |variable| variable.value.clone())
    };
    let build_pointer = |pointer: &str| ReplyPointer { variable: None, pointer: pointer.into() };
    let mut flows = description.functions.iter().flat_map(|function| &function.flows);
    let is_nested = flows.all(|(term, target)| match term {
        Term::Value(board) if target == "initial_state()" => {
            BoardShape::from_sample(board) == Some(BoardShape::new_nested())
        }
        _ => true,
    });
    (is_cs50(description) && function.required_parameter_count == 1 && is_nested).then(|| {
        CallingConvention {
            shape: BoardShape::new_nested(),
            marks: [get_variable_value("X"), get_variable_value("O")],
            blank: BlankEncoding::Constant(get_variable_value("EMPTY")),
            notation: MoveNotation::Pair(
                [build_pointer("/0"), build_pointer("/1")],
                overrides.numbering.unwrap_or_default(),
            ),
            ..CallingConvention::new(Language::Python, &function.name, function.format_signature())
        }
    })
}

/// Whether the name of `function` says that it chooses the computer's move. This never selects a
/// convention. It only distinguishes a failed move function from an unrelated function.
pub fn has_move_function_name(function: &Function) -> bool {
    let name = function.normalize_name();
    let contains_any = |keywords: &[&str]| keywords.iter().any(|keyword| name.contains(keyword));
    contains_any(&["move", "turn", "spot", "action", "choice", "play"])
        && (contains_any(&["best", "comp", "bot", "cpu", "optimal"])
            || name.starts_with("ai")
            || contains_any(&["aimove"]))
        && !contains_any(&["score", "val", "moves", "random", "easy"])
}

pub fn has_move_keyword(function: &Function) -> bool {
    let keywords = [
        "move", "best", "choose", "pick", "comp", "bot", "cpu", "turn", "action", "decide",
        "strat", "max", "jogad", "jugad", "coup", "ordi", "zug", "hamle", "ruch", "mossa",
    ];
    function.normalize_name().starts_with("ai")
        || keywords.iter().any(|keyword| function.normalize_name().contains(keyword))
}

/// Whether `function` must return the row first, as GeeksforGeeks' `findBestMove` does. The
/// opposite order is then a bug.
pub fn has_row_first(function: &Function, overrides: &Overrides) -> bool {
    function.normalize_name() == "findbestmove" && overrides.numbering.is_none()
}

pub fn list_numberings(overrides: &Overrides) -> Vec<Numbering> {
    let swap_options = [false, true].into_iter();
    let all_numberings = swap_options.flat_map(|swapped| {
        [false, true].map(|from_one| Numbering { is_one_based: from_one, is_transposed: swapped })
    });
    overrides.numbering.map_or_else(|| all_numberings.collect(), |numbering| vec![numbering])
}
