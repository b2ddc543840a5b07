//! Combines the evidence from traces, helper tests and answers into a `Cause`.

use super::bugs::{self, Bug};
use super::fault_formatter::FaultFormatter;
use super::helper_failure::HelperFailure;
use super::tracing;
use crate::cell_names::CellNames;
use crate::diagnosis::cause::{Cause, Diagnosis, Evidence, SearchFault};
use crate::gameplay::FaultyTurn;
use crate::inference::{CallingConvention, Confidence, ResponseTable, ReturnKind, is_transposed};
use crate::protocol::{Bot, CallError, Description, FailureKind, Function, Language, Trace};
use crate::static_analysis::CallGraph;
use crate::trace_analysis::{FaultKind, FaultLocation, ScoreScale, SearchTree, TraceEncoding};
use noughts_engine::sorting::sort_by_key;

/// Finds the dominant fault kind in `trees`. Returns its simplest instance, and the kind.
fn analyze_trees(
    trees: &[SearchTree],
    language: Language,
    cell_names: &CellNames,
) -> Option<(SearchFault, FaultKind)> {
    let scale =
        ScoreScale::infer(trees).filter(|_| !trees.iter().any(SearchTree::has_duplicate_moves));
    let faulty_trees = trees.iter().filter(|tree| tree.returns_value || tree.is_faulty());
    let mut locations: Vec<FaultLocation> =
        faulty_trees.filter_map(|tree| FaultLocation::localize(tree, scale.as_ref())).collect();
    // In the smallest trees only the root has several moves, so a fault that occurs at every depth
    // is overrepresented there.
    let get_weight = |kind: FaultKind| if kind == FaultKind::Caller { 1 } else { 5 };
    let count_weighted = |kind: FaultKind| {
        get_weight(kind) * locations.iter().filter(|location| location.kind == kind).count()
    };
    // A move that is not undone, or a move out of turn, explains all subsequent faults.
    let get_rank = |&kind: &FaultKind| {
        (kind == FaultKind::MoveNotUndone, kind == FaultKind::OutOfTurn, count_weighted(kind))
    };
    let kind = locations.iter().rev().map(|location| location.kind).max_by_key(get_rank)?;
    locations.retain(|location| location.kind == kind);
    sort_by_key(&mut locations, |location| location.node.grid.count_empty_cells());
    let formatter =
        FaultFormatter { location: locations[0], scale: scale.as_ref(), language, cell_names };
    Some((formatter.format_fault(), kind))
}

/// Diagnoses a game from `turns`, a sample of its faulty turns with their traces.
pub fn diagnose_game(
    description: &Description,
    turns: &[(FaultyTurn, Trace)],
    cell_names: &CellNames,
) -> Cause {
    let build_tree = |(turn, trace): &(FaultyTurn, Trace)| {
        // Games are recorded with X moving first. Convert back to the program's own letters.
        let is_swapped = TraceEncoding::infer(trace, &turn.grid)?.is_x_labelled_o(trace);
        let (grid, mover) = if is_swapped {
            (turn.grid.swap_marks(), turn.mover.other())
        } else {
            (turn.grid, turn.mover)
        };
        let tree = SearchTree::new(trace, &TraceEncoding::infer(trace, &grid)?, grid, mover)?;
        let failure = turn.failure.clone().filter(|failure| failure.kind != FailureKind::Illegal);
        Some(SearchTree { played_cell: turn.played_cell, failure, ..tree })
    };
    let trees: Vec<SearchTree> = turns.iter().filter_map(build_tree).collect();
    let failure_bug =
        turns.first().and_then(|(turn, _)| turn.failure.as_ref()).and_then(Bug::from_failure);
    let recurses_infinitely =
        failure_bug.as_ref().is_some_and(|bug| bug.id == bugs::INFINITE_RECURSION);
    let analysis = analyze_trees(&trees, description.language, cell_names);
    let fault = analysis.filter(|_| !recurses_infinitely).map(|(fault, _)| fault);
    let diagnosis = failure_bug.map(|bug| Diagnosis::new(&bug, Evidence::Failure));
    let diagnose_no_search = || Diagnosis::new(&Bug::new(bugs::NO_SEARCH), Evidence::Answers);
    let diagnosis = diagnosis
        .or_else(|| (!turns.is_empty() && has_no_search(description)).then(diagnose_no_search));
    Cause { fault, diagnoses: Vec::from_iter(diagnosis) }
}

/// Diagnoses a function from its `responses` and `helper_failures`, and from traced calls to `bot`.
pub fn diagnose_function(
    bot: &mut dyn Bot,
    description: &Description,
    convention: &CallingConvention,
    responses: &ResponseTable,
    helper_failures: &[HelperFailure],
) -> Result<Cause, CallError> {
    let graph = CallGraph::new(description);
    let trees = tracing::trace_searches(bot, responses, convention, &graph.list_search_names())?;
    let (fault, kind) =
        analyze_trees(&trees, convention.language, &CellNames::from_convention(convention)).unzip();
    let mut diagnoses: Vec<Diagnosis> = Vec::new();
    for helper_failure in helper_failures {
        let is_new = |bug: &&Bug| diagnoses.iter().all(|diagnosis| diagnosis.id != bug.id);
        let bug = helper_failure.bug.as_ref().filter(is_new);
        diagnoses.extend(bug.map(|bug| {
            Diagnosis::new(
                &bug.with_cell_names(&CellNames::from_convention(convention)),
                Evidence::Helper(&helper_failure.function),
            )
        }));
    }
    let leaves_extra_marks =
        responses.iter_responses().filter(|(_, response)| response.has_extra_marks).count() * 3
            > responses.count_checked();
    let is_outside_search =
        kind.is_none_or(|kind| matches!(kind, FaultKind::Caller | FaultKind::SearchNotCalled));
    let has_unused_search = graph.list_search_names().is_empty()
        && convention.confidence == Confidence::Specified
        && convention.language != Language::Command;
    let failure_bug = responses.iter_failures().find_map(Bug::from_failure);
    let find_direct_bug = || {
        if leaves_extra_marks {
            Some(Bug::new(bugs::MOVE_NOT_UNDONE))
        } else if is_outside_search
            && responses.iter_responses().all(|(position, response)| {
                response.answers.iter().all(|answer| is_transposed(position, answer))
            })
        {
            Some(Bug::new(bugs::ROWS_COLUMNS_SWAPPED))
        } else if is_outside_search
            && convention.returns == ReturnKind::Move
            && returns_score_as_move(responses)
        {
            Some(Bug::new(bugs::MOVE_SCORE_CONFUSED))
        } else {
            None
        }
    };
    let lacks_search = kind.is_none()
        && (has_unused_search || has_no_search(description))
        && responses.count_mistakes() > responses.count_errors();
    let direct_bug = find_direct_bug().or_else(|| lacks_search.then(|| Bug::new(bugs::NO_SEARCH)));
    let diagnosis = (direct_bug.map(|bug| Diagnosis::new(&bug, Evidence::Answers)))
        .or_else(|| failure_bug.map(|bug| Diagnosis::new(&bug, Evidence::Failure)));
    // One bug can break several helpers and the search. A failed helper test is closest to the root
    // cause, so it takes precedence.
    diagnoses.extend(diagnosis.filter(|_| diagnoses.is_empty()));
    Ok(Cause { fault, diagnoses })
}

/// Whether the whole program was loaded, and it has no recursive search, simulation or learning.
fn has_no_search(description: &Description) -> bool {
    let keywords =
        ["minimax", "minmax", "search", "simul", "rollout", "mcts", "train", "learn", "predict"];
    let may_search = |function: &Function| {
        keywords.iter().any(|keyword| function.normalize_name().contains(keyword))
    };
    description.language != Language::Command
        && description.load_failure.is_none()
        && description.missing_modules.is_empty()
        && CallGraph::new(description).list_search_names().is_empty()
        && !description.functions.iter().any(may_search)
}

/// Whether every returned move equals the position's score, for the mover or for a fixed side.
fn returns_score_as_move(responses: &ResponseTable) -> bool {
    let matches_scores = |is_for_mover: bool, sign: i32| {
        responses.iter_responses().all(|(position, response)| {
            let is_negated = !is_for_mover && position.turn == noughts_engine::Side::O;
            let score = position.score * if is_negated { -sign } else { sign };
            response.numeric_value.is_some_and(|number| number.clamp(-1.0, 1.0) == f64::from(score))
        })
    };
    [true, false]
        .into_iter()
        .any(|is_for_mover| matches_scores(is_for_mover, 1) || matches_scores(is_for_mover, -1))
}
