//! Observes the search of a move function.

use super::observer::{Search, SearchObserver};
use crate::inference::{Answer, CallingConvention, ResponseTable};
use crate::oracle::{Grid, ORACLE};
use crate::protocol::{ALL_FUNCTIONS, Bot, Call, Language};
use noughts_engine::Side;

/// The cells of the moves to each observed position. No line has two equal marks, so a program
/// that tests for a win or a block first still searches. The later positions are for a program with
/// a fixed opening move, or with a fixed move order.
const OPENINGS: [&[usize]; 7] =
    [&[0], &[0, 5], &[0, 4, 7], &[1, 3], &[1, 4, 5], &[2, 6], &[0, 5, 7, 1]];

/// Calls the function of `convention` in a few positions, and describes its search. Returns `None`
/// if it cannot be observed. `responses` are the function's earlier answers.
pub fn observe_function_search(
    bot: &mut dyn Bot,
    convention: &CallingConvention,
    responses: &ResponseTable,
) -> Option<Search> {
    // The page does not report the search, so its build omits this code.
    if cfg!(target_family = "wasm")
        || !bot.is_search_observed()
        || convention.language == Language::Command
        || responses.has_nontermination()
    {
        return None;
    }
    let mut observer = SearchObserver::default();
    // An earlier search may have filled a cache that the adapter cannot clear, as in a closure.
    let mut is_isolated = true;
    for cells in OPENINGS {
        let moves = cells.iter().zip([Side::X, Side::O].into_iter().cycle());
        let grid = moves.fold(Grid([None; 9]), |grid, (&cell, side)| grid.with_mark(cell, side));
        let position_index = ORACLE.find_index(&grid)?;
        // A function with a fixed move order has no answers in the other order's positions.
        let is_same_order = |(index, _): (usize, _)| {
            ORACLE.positions[index].turn == ORACLE.positions[position_index].turn
        };
        if !responses.iter_answers().any(is_same_order) {
            continue;
        }
        let position = &ORACLE.positions[position_index];
        let call = convention.build_traced_call(position, &[ALL_FUNCTIONS.into()], 0);
        let reply = bot.collect_replies(&[Call { is_isolated, ..call }]).ok()?.pop()??;
        let has_failed = Answer::parse(&reply, position, convention).is_error();
        let tree = reply.trace.call_tree.filter(|_| !has_failed);
        is_isolated = !observer.add_turn(grid, position.turn, tree.as_slice());
        if observer.is_finished() {
            break;
        }
    }
    observer.describe_search()
}
