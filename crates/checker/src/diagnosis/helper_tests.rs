//! Unit tests of the helper functions that a search uses, recognized by name and arity.

use super::bugs::{self, Bug};
use super::cs50_tests;
use super::helper_failure::{HelperFailure, describe_mismatch};
use super::terminal_test;
use crate::inference::{CallingConvention, Confidence, PlayableSides, is_cs50};
use crate::oracle::{Grid, ORACLE};
use crate::protocol::{Bot, CallError, Description, Function, Reply};
use crate::static_analysis::CallGraph;
use crate::value::{encode_named, is_nullish};
use noughts_engine::Side;
use noughts_engine::sorting::sort_by_key;
use serde_json::{Value, json};

/// The meaning of a helper's return value.
#[derive(Clone, Copy, PartialEq)]
enum HelperKind {
    /// The winner's mark, or null.
    Winner,
    /// The winner's mark, a string for a draw, or null.
    Result,
    IsTerminal,
    /// Whether the side in the second argument has won.
    HasWon,
    /// A score that is positive if this side has won. Tested only on terminal positions.
    Score(Side),
    /// +1 if O has won, −1 if X has won, 0 for a draw, and null for a non-terminal position.
    FinalScore,
}

/// The results of the helper functions' unit tests.
#[derive(Default)]
pub struct HelperResults {
    pub tested_count: usize,
    pub failures: Vec<HelperFailure>,
}

pub fn test_helpers(
    bot: &mut dyn Bot,
    description: &Description,
    convention: &CallingConvention,
) -> Result<HelperResults, CallError> {
    let is_cs50 = is_cs50(description) && convention.confidence == Confidence::Specified;
    let (mut helper_failures, mut tested_count) = (Vec::new(), 0);
    let own_side = if let PlayableSides::Only(side) = convention.sides { side } else { Side::X };
    let graph = CallGraph::new(description);
    let entry_index = description
        .functions
        .iter()
        .position(|function| function.path.as_ref() == Some(&convention.function));
    let mut functions: Vec<&Function> = match entry_index {
        Some(entry_index) if !is_cs50 => graph.iter_reachable(entry_index).skip(1).collect(),
        _ => description.functions.iter().collect(),
    };
    functions.retain(|function| function.path.as_ref() == Some(&function.name));
    // The other helpers depend on the win check, so its failure is listed first as the root cause.
    sort_by_key(&mut functions, |function| !function.normalize_name().contains("win"));
    for function in functions {
        let helper_kind =
            match (function.normalize_name().as_str(), function.required_parameter_count) {
                ("winner" | "getwinner" | "checkwinner", 1) => HelperKind::Winner,
                ("checkwinner", 0) => HelperKind::Result,
                ("terminal", 1) => HelperKind::IsTerminal,
                ("winning" | "wins" | "checkwin", 2) => HelperKind::HasWon,
                ("utility" | "evaluate", 1) => HelperKind::Score(own_side),
                ("finalscore", 1) => HelperKind::FinalScore,
                ("player" | "actions" | "result", _) if is_cs50 => {
                    tested_count += 1;
                    helper_failures
                        .extend(cs50_tests::test_cs50_helper(bot, function, convention)?);
                    continue;
                }
                _ => continue,
            };
        tested_count += 1;
        // Outside CS50, which specifies these names, a function may have different semantics.
        let is_plausible = |helper_failure: &HelperFailure| {
            let is_win_check_bug = |bug: &Bug| {
                [bugs::MISSING_LINE, bugs::EMPTY_LINE_HIDES_WIN, bugs::DRAW_BEFORE_WIN]
                    .contains(&bug.id)
            };
            is_cs50 || helper_failure.bug.as_ref().is_some_and(is_win_check_bug)
        };
        helper_failures.extend(
            test_terminal_helper(bot, function, helper_kind, convention)?.filter(is_plausible),
        );
    }
    Ok(HelperResults { tested_count, failures: helper_failures })
}

fn test_terminal_helper(
    bot: &mut dyn Bot,
    function: &Function,
    helper_kind: HelperKind,
    convention: &CallingConvention,
) -> Result<Option<HelperFailure>, CallError> {
    let non_terminal_grids = ORACLE
        .positions
        .iter()
        .rev()
        .step_by(23)
        .map(|position| position.grid)
        .filter(|_| !matches!(helper_kind, HelperKind::Score(_)));
    let grids: Vec<Grid> =
        ORACLE.terminal_grids.iter().rev().copied().chain(non_terminal_grids).collect();
    let get_queried_side = |grid: &Grid| grid.find_winner().unwrap_or(Side::X);
    let build_call = |grid: &Grid| {
        let args =
            [encode_named("board"), convention.marks[get_queried_side(grid) as usize].clone()];
        convention.build_named_call(
            &function.name,
            grid,
            args[..function.required_parameter_count.min(2)].to_vec(),
        )
    };
    let replies = bot.collect_replies(&grids.iter().map(build_call).collect::<Vec<_>>())?;
    let is_truthy =
        |value: &Value| !(is_nullish(value) || *value == false || *value == 0 || *value == "");
    // Returns the claimed winner and whether the game is claimed to be over. Each is `None` if this
    // kind of helper does not report it.
    let decode_value = |grid: &Grid, value: &Value| -> (Option<Option<Side>>, Option<bool>) {
        let marked_winner =
            [Side::X, Side::O].into_iter().find(|&side| convention.marks[side as usize] == *value);
        let decode_sign = |positive_side: Side| {
            value
                .as_f64()
                .filter(|score| *score != 0.0)
                .map(|score| if score > 0.0 { positive_side } else { positive_side.other() })
        };
        match helper_kind {
            HelperKind::Winner => (Some(marked_winner), None),
            HelperKind::Result => (Some(marked_winner), Some(is_truthy(value) || *value == 0)),
            HelperKind::IsTerminal => (None, Some(is_truthy(value))),
            HelperKind::HasWon => (Some(is_truthy(value).then(|| get_queried_side(grid))), None),
            HelperKind::Score(positive_side) => {
                (Some(decode_sign(positive_side)), Some(value.is_number()))
            }
            HelperKind::FinalScore => (Some(decode_sign(Side::O)), Some(value.is_number())),
        }
    };
    let is_failure = |grid: &Grid, reply: &Reply| {
        let (winner, is_terminal) = decode_value(grid, &reply.value);
        reply.failure.is_some()
            || winner.is_some_and(|winner| winner != grid.find_winner())
            || is_terminal.is_some_and(|is_terminal| is_terminal != grid.is_terminal())
    };
    let answered_cases =
        grids.iter().zip(&replies).filter_map(|(grid, reply)| Some((grid, reply.as_ref()?)));
    let failed_cases: Vec<(&Grid, &Reply)> =
        answered_cases.clone().filter(|(grid, reply)| is_failure(grid, reply)).collect();
    let Some(&(grid, reply)) = failed_cases.first() else { return Ok(None) };
    let expected = match helper_kind {
        HelperKind::IsTerminal => json!(grid.is_terminal()),
        HelperKind::HasWon => json!(grid.find_winner().is_some()),
        _ if !grid.is_terminal() => Value::Null,
        HelperKind::Score(positive_side) => {
            json!(grid.find_winner().map_or(0, |side| if side == positive_side { 1 } else { -1 }))
        }
        HelperKind::FinalScore => {
            json!(grid.find_winner().map_or(0, |side| if side == Side::O { 1 } else { -1 }))
        }
        _ => grid
            .find_winner()
            .map_or(json!((helper_kind == HelperKind::Result).then_some("tie")), |side| {
                convention.marks[side as usize].clone()
            }),
    };
    let is_inverted = |(grid, reply): &(&Grid, &Reply)| {
        grid.find_winner().is_some()
            && decode_value(grid, &reply.value).0 == Some(grid.find_winner().map(Side::other))
    };
    let bug = if failed_cases.iter().any(|(_, reply)| reply.failure.is_some()) {
        None
    } else if failed_cases.iter().all(is_inverted)
        && failed_cases.len() * 4 > ORACLE.terminal_grids.len()
    {
        Some(Bug::new(bugs::INVERTED_SIGN))
    } else {
        terminal_test::classify_bug(
            &answered_cases
                .map(|(grid, reply)| (*grid, is_failure(grid, reply)))
                .collect::<Vec<_>>(),
        )
    };
    Ok(Some(HelperFailure {
        function: function.name.clone(),
        failures: failed_cases.len(),
        position: grid.to_text(),
        problem: describe_mismatch(function, reply, &expected, convention.language),
        bug,
    }))
}
