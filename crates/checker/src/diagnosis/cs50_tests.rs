//! Unit tests of `player`, `actions` and `result` against the CS50 specification.

use super::bugs::{self, Bug};
use super::helper_failure::{HelperFailure, describe_mismatch};
use crate::inference::CallingConvention;
use crate::oracle::{ORACLE, TestPosition, to_engine_cell, transpose_cell};
use crate::protocol::{Bot, CallError, Function};
use crate::value;
use noughts_messages::Message;
use serde_json::{Value, json};

pub fn test_cs50_helper(
    bot: &mut dyn Bot,
    function: &Function,
    convention: &CallingConvention,
) -> Result<Vec<HelperFailure>, CallError> {
    let mut helper_failures: Vec<HelperFailure> = Vec::new();
    let iter_sample = || ORACLE.positions.iter().rev().step_by(23);
    let to_action = |cell: usize| [cell as i64 / 3, cell as i64 % 3];
    let cases: Vec<(&TestPosition, Option<[i64; 2]>)> = match function.name.as_str() {
        "player" | "actions" => iter_sample().map(|position| (position, None)).collect(),

        _ => iter_sample()
            .flat_map(|position| {
                (0..9)
                    .map(to_action)
                    .chain([[-1, 0], [0, -1], [-1, -1], [3, 0]])
                    .map(move |action| (position, Some(action)))
            })
            .collect(),
    };
    let build_call = |(position, action): &(&TestPosition, Option<[i64; 2]>)| {
        let args = [value::encode_named("board")]
            .into_iter()
            .chain(action.map(|action| json!({ "tuple": action })));
        convention.build_named_call(&function.name, &position.grid, args.collect())
    };
    let replies = bot.collect_replies(&cases.iter().map(build_call).collect::<Vec<_>>())?;
    for ((position, action), reply) in cases.into_iter().zip(replies) {
        let Some(reply) = reply else { continue };
        let grid = position.grid;
        let build_message = |key: &str| Message::new(key).with("function", &function.name);
        let fault = match action {
            None if function.name == "player" => {
                let expected = &convention.marks[position.turn as usize];
                (reply.value != *expected).then(|| {
                    (describe_mismatch(function, &reply, expected, convention.language), None)
                })
            }
            None => {
                let parse_cell =
                    |pair: &Value| Some((pair[0].as_u64()? * 3 + pair[1].as_u64()?) as usize);
                let moves = value::strip_tags(&reply.value);
                let listed_cells: Vec<usize> =
                    moves.as_array().into_iter().flatten().filter_map(parse_cell).collect();
                let lists_empty_cells = |map_cell: fn(usize) -> usize| {
                    listed_cells.len() == position.empty_count
                        && grid
                            .iter_empty_cells()
                            .all(|cell| listed_cells.contains(&map_cell(cell)))
                };
                let swap_bug =
                    lists_empty_cells(transpose_cell).then_some(bugs::ROWS_COLUMNS_SWAPPED);
                let expected = json!(
                    grid.iter_empty_cells().map(|cell| [cell / 3, cell % 3]).collect::<Vec<_>>()
                );
                (!lists_empty_cells(|cell| cell)).then(|| {
                    (describe_mismatch(function, &reply, &expected, convention.language), swap_bug)
                })
            }
            Some([row @ 0..3, column @ 0..3]) if grid.0[(row * 3 + column) as usize].is_none() => {
                let encode_child =
                    |cell: usize| convention.encode_board(&grid.with_mark(cell, position.turn));
                let cell = (row * 3 + column) as usize;
                let swap_bug = (reply.value == encode_child(transpose_cell(cell)))
                    .then_some(bugs::ROWS_COLUMNS_SWAPPED);
                match &reply.board {
                    Some(_) => Some((build_message("helper.changes"), Some(bugs::MOVE_NOT_UNDONE))),
                    None => (reply.value != encode_child(cell)).then(|| {
                        (
                            describe_mismatch(
                                function,
                                &reply,
                                &encode_child(cell),
                                convention.language,
                            ),
                            swap_bug,
                        )
                    }),
                }
            }
            Some(_) if reply.failure.is_some() => None,
            Some([row @ 0..3, column @ 0..3]) => Some((
                build_message("helper.taken")
                    .with("cell", to_engine_cell((row * 3 + column) as usize)),
                None,
            )),
            Some([row, column]) => Some((
                build_message(if row < 0 || column < 0 {
                    "helper.negative"
                } else {
                    "helper.outside"
                })
                .with("action", format!("({row}, {column})")),
                None,
            )),
        };
        let Some((problem, bug)) = fault else { continue };
        match helper_failures.iter_mut().find(|existing| {
            existing.function == function.name && existing.problem.key == problem.key
        }) {
            Some(existing) => existing.failures += 1,
            None => helper_failures.push(HelperFailure {
                function: function.name.clone(),
                failures: 1,
                position: grid.to_text(),
                problem,
                bug: bug.filter(|_| reply.failure.is_none()).map(Bug::new),
            }),
        }
    }
    Ok(helper_failures)
}
