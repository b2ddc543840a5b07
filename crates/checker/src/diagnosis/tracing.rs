//! Traces a flawed function's search in a sample of its failed positions and of the other
//! positions.

use crate::inference::{CallingConvention, ResponseTable};
use crate::oracle::ORACLE;
use crate::protocol::{Bot, Call, CallError};
use crate::trace_analysis::SearchTree;

/// Twice the size of the game tree with five empty cells, as some programs make two calls per
/// position.
const MAX_VISIT_COUNT: usize = 700;
const MAX_FAULT_COUNT: usize = 24;
/// The number of faults to trace if all have more than five empty cells, and so larger trees.
const LARGE_TREE_FAULT_COUNT: usize = 4;
const LARGE_TREE_MAX_VISIT_COUNT: usize = 1_500;
const SAMPLE_STRIDE: usize = 97;

/// Traces the functions in `search_names`, and returns the search trees, the simplest faults first.
pub fn trace_searches(
    bot: &mut dyn Bot,
    responses: &ResponseTable,
    convention: &CallingConvention,
    search_names: &[String],
) -> Result<Vec<SearchTree>, CallError> {
    if search_names.is_empty() || responses.has_nontermination() {
        return Ok(Vec::new());
    }
    let get_empty_count = |position_index: usize| ORACLE.positions[position_index].empty_count;
    let mut faults: Vec<(usize, usize)> = responses
        .iter_faults()
        .filter(|&(position_index, _)| get_empty_count(position_index) <= 5)
        .collect();
    faults = faults.iter().copied().step_by(faults.len() / MAX_FAULT_COUNT + 1).collect();
    if faults.is_empty() {
        faults.extend(responses.iter_faults().take(LARGE_TREE_FAULT_COUNT));
    }
    let other_indices = (0..ORACLE.positions.len()).filter(|&position_index| {
        (3..=5).contains(&get_empty_count(position_index))
            && !responses.get_answers(position_index).is_empty()
    });
    let traced_cases: Vec<(usize, usize)> = faults
        .into_iter()
        .chain(other_indices.step_by(SAMPLE_STRIDE).map(|position_index| (position_index, 0)))
        .collect();
    let build_call = |&(position_index, seed): &(usize, usize)| {
        let max_visit_count = if get_empty_count(position_index) <= 5 {
            MAX_VISIT_COUNT
        } else {
            LARGE_TREE_MAX_VISIT_COUNT
        };
        Call {
            seed,
            ..convention.build_traced_call(
                &ORACLE.positions[position_index],
                search_names,
                max_visit_count,
            )
        }
    };
    let replies = bot.collect_replies(&traced_cases.iter().map(build_call).collect::<Vec<_>>())?;
    let build_tree = |(&(position_index, _), reply): (&(usize, usize), Option<_>)| {
        convention.build_search_tree(&reply?, &ORACLE.positions[position_index])
    };
    Ok(traced_cases.iter().zip(replies).filter_map(build_tree).collect())
}
