//! Selects a calling convention, but only if the probe results are unambiguous.
//!
//! Optimal play on all probes is sufficient, because a wrong convention does not produce it.
//! Suboptimal play is attributed to the program only if static analysis explains every input, no
//! other convention scores better, and the probes show that the program decoded the board. In every
//! other case there is no verdict.

use super::candidates::AnalyzedProgram;
use super::convention::{CallingConvention, Confidence};
use super::error_messages;
use super::move_notation::MoveNotation;
use super::overrides::{Overrides, PlayableSides};
use super::probe::{ConventionProber, ProbeResult};
use super::roles::Role;
use super::specifications;
use crate::protocol::{Bot, CallError, Description, Function, Language};
use crate::trace_analysis::{FaultKind, FaultLocation, ScoreScale, SearchTree};
use crate::value::to_number;
use noughts_engine::Side;
use noughts_engine::sorting::sort_by_key;
use noughts_messages::Message;

const MAX_ENTRY_POINT_COUNT: usize = 16;

pub struct InferredConvention {
    pub convention: CallingConvention,
    /// Other conventions that also passed every probe.
    pub alternatives: Vec<CallingConvention>,
    /// The search trees of the traced probes.
    pub trees: Vec<SearchTree>,
}

/// The classification of one function from its probe results.
enum Classification {
    /// It returns moves. The best result is first.
    MoveFunction(Vec<ProbeResult>),
    /// It is meant to return moves, but a bug in its own code prevents that.
    Broken(ProbeResult),
    /// It plays optimally for this side only, and may not be meant to play the other.
    OneSided(ProbeResult, Side),
    Inconclusive(ProbeResult),
}

/// Infers which function in `description` chooses the move, and its calling convention, within the
/// constraints of `overrides`. Returns a `CallError` with an explanation if the code did not load
/// or the probe results are ambiguous.
pub fn infer_convention(
    bot: &mut dyn Bot,
    description: &Description,
    overrides: &Overrides,
) -> Result<InferredConvention, CallError> {
    let build_sole_result =
        |convention| InferredConvention { convention, alternatives: Vec::new(), trees: Vec::new() };
    if let Some(failure) = &description.load_failure {
        return Err(CallError::NoVerdict(Message::new("unreadable.load").with("reason", failure)));
    } else if description.language == Language::Command {
        return Ok(build_sole_result(specifications::build_line_protocol_convention()));
    }
    let program = AnalyzedProgram::new(description, overrides);
    let mut prober = ConventionProber {
        bot,
        search_names: program.graph.list_search_names(),
        reply_cache: Default::default(),
    };
    let mut classifications: Vec<(usize, Classification)> = Vec::new();
    let mut entry_indices = list_entry_points(&program)?;
    entry_indices.truncate(MAX_ENTRY_POINT_COUNT);
    let lookup_indices = list_lookup_functions(&program);
    for &entry_index in entry_indices.iter().chain(&lookup_indices) {
        let is_lookup = lookup_indices.contains(&entry_index);
        let is_conclusive = |(_, classification): &(usize, Classification)| {
            !matches!(classification, Classification::Inconclusive(_))
        };
        if is_lookup && classifications.iter().any(is_conclusive) {
            break;
        }
        let is_called_by_move_function =
            |(caller_index, classification): &(usize, Classification)| {
                matches!(classification, Classification::MoveFunction(_))
                    && program.graph.can_reach(*caller_index, entry_index)
            };
        let function = &description.functions[entry_index];
        let specified_convention = specifications::match_cs50_convention(description, overrides)
            .filter(|convention| convention.function == function.name);
        let mut conventions = if specified_convention.is_some() {
            Vec::from_iter(specified_convention)
        } else {
            program.list_candidates(entry_index)
        };
        if classifications.iter().any(is_called_by_move_function) || conventions.is_empty() {
            continue;
        }
        let probes =
            prober.probe_candidates(&conventions, &specifications::list_numberings(overrides))?;
        if probes[0].replies.is_empty() {
            // The time limit has expired, so the check is incomplete under any convention.
            return Ok(build_sole_result(CallingConvention {
                confidence: Confidence::Guessed,
                ..conventions.swap_remove(0)
            }));
        }
        // An imperfect function that does not search may be an easy level.
        if !is_lookup || probes.iter().any(ProbeResult::is_perfect) {
            classifications.push((entry_index, classify_function(&program, entry_index, probes)));
        }
    }
    select_convention(&program, classifications).map_err(CallError::NoVerdict)
}

fn list_entry_points(program: &AnalyzedProgram) -> Result<Vec<usize>, CallError> {
    let AnalyzedProgram { description, overrides, .. } = program;
    let has_name = |name: &str, function: &Function| {
        function.path.as_ref().is_some_and(|path| path == name || function.name == name)
    };
    let find_by_name =
        |name: &str| description.functions.iter().rposition(|function| has_name(name, function));
    match &overrides.function {
        Some(name) => find_by_name(name).map(|entry_index| vec![entry_index]).ok_or_else(|| {
            CallError::NoVerdict(
                error_messages::describe_missing_function(description, "unreadable.function")
                    .with("name", name),
            )
        }),
        None if specifications::match_cs50_convention(description, overrides).is_some() => {
            Ok(Vec::from_iter(find_by_name("minimax")))
        }
        None => {
            // Without a search, filter by name: most other functions would only appear to return a
            // move.
            let may_choose_move = |&entry_index: &usize| {
                program.graph.can_reach_search(entry_index)
                    || specifications::has_move_keyword(&description.functions[entry_index])
            };
            Ok(program.graph.list_entry_points().into_iter().filter(may_choose_move).collect())
        }
    }
}

/// Lists the functions that may read their move from a table which the program's search has filled.
fn list_lookup_functions(program: &AnalyzedProgram) -> Vec<usize> {
    let AnalyzedProgram { description, overrides, graph, .. } = program;
    let may_choose_freely = overrides.function.is_none()
        && !graph.list_search_names().is_empty()
        && specifications::match_cs50_convention(description, overrides).is_none();
    let may_be_lookup = |&index: &usize| {
        let function = &description.functions[index];
        function.path.is_some()
            && !graph.can_reach_search(index)
            && specifications::has_move_function_name(function)
    };
    let indices = (0..description.functions.len()).filter(|_| may_choose_freely);
    indices.filter(may_be_lookup).take(MAX_ENTRY_POINT_COUNT).collect()
}

fn classify_function(
    program: &AnalyzedProgram,
    entry_index: usize,
    mut probes: Vec<ProbeResult>,
) -> Classification {
    let function = &program.description.functions[entry_index];
    let is_declared_move_function =
        program.overrides.function.is_some() || specifications::has_move_function_name(function);
    let has_search = program.graph.can_reach_search(entry_index);
    let has_decoded_board = |probe: &ProbeResult| {
        // The user has not selected a difficulty, so a random move may come from an easy level.
        let may_be_random_level =
            probe.convention.tolerates_ui_errors && has_search && probe.responses.is_sampled();
        let has_evidence = match probe.compute_legal_fraction() {
            0.4.. if probe.has_searched() => !probe.plays_occupied_cells(),
            1.0 if has_search => probe.takes_wins(),
            1.0 => is_declared_move_function,
            _ => false,
        };
        probe.convention.confidence == Confidence::Specified
            || probe.convention.confidence == Confidence::Inferred
                && has_evidence
                && probe.returns_single_move()
                && !may_be_random_level
    };
    let plays_both_sides = |probe: &ProbeResult| {
        probe.convention.sides == PlayableSides::Both
            && probe.has_searched()
            && has_decoded_board(probe)
    };
    // A function that derives the side to move from the board has no fixed side.
    if probes
        .iter()
        .any(|probe| plays_both_sides(probe) && count_turn_inputs(&probe.convention) == (0, 0))
    {
        probes.retain(|probe| probe.convention.sides == PlayableSides::Both);
    }
    if let Some(best_index) = probes.iter().position(ProbeResult::is_perfect) {
        let CallingConvention { arguments, variable_roles, marks, blank, .. } =
            &probes[best_index].convention;
        let has_same_inputs = |other: &ProbeResult| {
            let convention = &other.convention;
            (
                &convention.arguments,
                &convention.variable_roles,
                &convention.marks,
                &convention.blank,
            ) == (arguments, variable_roles, marks, blank)
        };
        let (turn_argument_count, turn_variable_count) =
            count_turn_inputs(&probes[best_index].convention);
        let is_flawed_for_both_sides = probes
            .iter()
            .any(|other| has_same_inputs(other) && plays_both_sides(other) && !other.is_perfect());
        if let PlayableSides::Only(side) = probes[best_index].convention.sides
            && is_flawed_for_both_sides
            && (turn_argument_count > 0 || turn_variable_count > 1)
        {
            return Classification::OneSided(probes.swap_remove(best_index), side);
        }
        if let MoveNotation::Pair(_, numbering) = &mut probes[best_index].convention.notation
            && numbering.is_transposed
            && specifications::has_row_first(function, program.overrides)
        {
            numbering.is_transposed = false;
            return Classification::Broken(probes.swap_remove(best_index));
        }
        probes.retain(ProbeResult::is_perfect);
        return Classification::MoveFunction(probes);
    }
    sort_by_key(&mut probes, |probe| probe.responses.compute_penalty());
    if let Some(best_index) = probes.iter().position(has_decoded_board) {
        Classification::MoveFunction(vec![probes.swap_remove(best_index)])
    } else if let Some(best_index) =
        probes.iter().position(|probe| is_broken(probe, is_declared_move_function))
    {
        Classification::Broken(probes.swap_remove(best_index))
    } else {
        Classification::Inconclusive(probes.swap_remove(0))
    }
}

/// Counts the arguments, and the variables, that tell the function which side is to move.
fn count_turn_inputs(convention: &CallingConvention) -> (usize, usize) {
    let variable_roles =
        convention.variable_roles.iter().filter(|(_, role)| role.depends_on_turn());
    (
        convention.arguments.iter().filter(|role| Role::depends_on_turn(role)).count(),
        variable_roles.count(),
    )
}

/// Whether a fault inside the function's search explains why it returns no legal moves.
fn is_broken(probe: &ProbeResult, is_declared_move_function: bool) -> bool {
    let trees = &probe.trees;
    let scale = ScoreScale::infer(trees);
    let iter_fault_locations =
        || trees.iter().filter_map(|tree| FaultLocation::localize(tree, scale.as_ref()));
    let crashes_in_search = iter_fault_locations()
        .any(|location| location.node.depth > 0 && location.tree.failure.is_some());
    let returns_score = probe.replies.iter().zip(trees).all(|((_, reply), tree)| {
        let mut scores =
            tree.root.children.iter().filter_map(|child| scale.as_ref()?.get_raw_score(child));
        to_number(&reply.value).is_some() && scores.any(|score| *score == reply.value)
    });
    let is_explained = returns_score
        || probe.is_transposed()
        || iter_fault_locations()
            .any(|location| location.kind != FaultKind::Caller && location.node.depth > 0);
    // A search that reads its move back from the board returns a mark once that move is left there.
    let leaves_marks = !returns_score
        && probe.compute_legal_fraction() > 0.0
        && iter_fault_locations().any(|location| location.kind == FaultKind::MoveNotUndone);
    let recurses_infinitely = !trees.is_empty()
        && probe.responses.iter_failures().any(|failure| failure.is_infinite_recursion());
    probe.convention.confidence == Confidence::Inferred
        && (recurses_infinitely
            || probe.has_searched()
                && (crashes_in_search || leaves_marks || is_declared_move_function && is_explained))
}

fn select_convention(
    program: &AnalyzedProgram,
    classifications: Vec<(usize, Classification)>,
) -> Result<InferredConvention, Message> {
    let (mut move_probes, mut broken_probes, mut inconclusive_probes) =
        (Vec::new(), Vec::new(), Vec::new());
    for (_, classification) in classifications {
        match classification {
            Classification::MoveFunction(probes) => move_probes.extend(probes),
            Classification::Broken(probe) => broken_probes.push(probe),
            Classification::Inconclusive(probe) => inconclusive_probes.push(probe),
            Classification::OneSided(probe, side) => {
                return Err(error_messages::describe_one_sided_function(&probe.convention, side));
            }
        }
    }
    let perfect_probe = move_probes.iter().find(|probe| probe.is_perfect());
    // A caller that searched and then crashed may contain the bug, unless it only lacked its
    // window.
    let has_crashed = |probe: &&ProbeResult| {
        !probe.convention.tolerates_ui_errors
            && probe.has_searched()
            && probe.replies.iter().all(|(_, reply)| reply.failure.is_some())
    };
    // So may a caller that plays suboptimally, although some of its inputs may be missing.
    let plays_suboptimally = |probe: &&ProbeResult| {
        probe.has_searched() && probe.compute_legal_fraction() > 0.9 && probe.returns_single_move()
    };
    let imperfect_probes = move_probes.iter().filter(|probe| !probe.is_perfect());
    let failing_probes =
        broken_probes.iter().filter(|probe| !probe.convention.tolerates_ui_errors).chain(
            inconclusive_probes
                .iter()
                .filter(|probe| has_crashed(probe) || plays_suboptimally(probe)),
        );
    if let Some((passing_probe, failing_probe)) =
        perfect_probe.zip(imperfect_probes.chain(failing_probes).next())
    {
        return Err(error_messages::describe_ambiguous_function(
            &passing_probe.convention,
            &failing_probe.convention,
        ));
    }
    let mut accepted_probes = move_probes.into_iter().chain(broken_probes);
    let Some(ProbeResult { convention, trees, .. }) = accepted_probes.next() else {
        // Prefer the innermost function, which depends least on the state of a running game.
        inconclusive_probes.reverse();
        sort_by_key(&mut inconclusive_probes, |probe| {
            (!probe.has_searched(), probe.compute_legal_fraction() < 0.9, probe.trees.is_empty())
        });
        if let Some(message) =
            inconclusive_probes.iter().find_map(|probe| probe.responses.describe_missing_module())
        {
            return Err(message);
        }
        return Err(error_messages::describe_inconclusive_probe(
            program.description,
            inconclusive_probes.first(),
        ));
    };
    let alternatives =
        accepted_probes.filter(ProbeResult::is_perfect).map(|probe| probe.convention).collect();
    Ok(InferredConvention { convention, alternatives, trees })
}
