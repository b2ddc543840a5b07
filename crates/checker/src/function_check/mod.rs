//! Tests a program's move function in every position.

mod example;
mod report_builder;
pub mod test_run;
mod witness;

use crate::diagnosis::cause::Cause;
use crate::diagnosis::helper_tests::HelperResults;
use crate::diagnosis::{self, helper_tests};
use crate::inference::{
    Answer, CallingConvention, Confidence, InferredConvention, Overrides, PlayableSides,
    ReturnKind, error_messages, infer_convention,
};
use crate::oracle::{self, ORACLE, TestPosition};
use crate::protocol::{Bot, CallError, Description, FailureKind, Language};
use crate::regression::FunctionTests;
use crate::report::{Example, Report, Verdict};
use crate::search_observation::observe_function_search;
use crate::static_analysis::CallGraph;
use crate::value::deduplicate;
use noughts_engine::{Cell, Position, Side};
use noughts_messages::Message;
use test_run::{FunctionProgress, TestRun};
use witness::Confirmation;

const MAX_ALTERNATIVE_COUNT: usize = 12;

/// Checks the move function of the program in `description`, and reports progress to `on_progress`.
///
/// Returns a [`CallError`] if no calling convention can be established within `overrides`, or if
/// `bot` returns one.
pub fn check_function(
    bot: &mut dyn Bot,
    description: &Description,
    overrides: &Overrides,
    on_progress: &mut dyn FnMut(FunctionProgress),
) -> Result<Report, CallError> {
    let InferredConvention { convention, alternatives, trees } =
        infer_move_or_score_convention(bot, description, overrides)?;
    let mut test_run = TestRun::new(convention);
    let is_game = overrides.is_game
        && (test_run.convention.takes_opponent_move()
            || CallGraph::new(description).is_search_used_outside(&test_run.convention.function));
    // Report a mistake early only if it cannot be due to a wrong convention or an unreachable
    // position.
    test_run.reports_first_mistake = alternatives.is_empty()
        && test_run.convention.confidence != Confidence::Guessed
        && !is_game;
    test_run.restrict_to_move_order(&trees);
    let mut helper_results = run_tests(bot, description, &mut test_run, on_progress)?;
    if let Some(alternative) = find_better_alternative(bot, &test_run, alternatives)? {
        test_run = TestRun::new(alternative);
        helper_results = run_tests(bot, description, &mut test_run, on_progress)?;
    }
    if let Some(side) = find_only_perfect_side(&test_run).filter(|_| overrides.sides.is_none()) {
        return Err(CallError::NoVerdict(error_messages::describe_one_sided_function(
            &test_run.convention,
            side,
        )));
    }
    let mut advice = Vec::new();
    if is_game
        && test_run.responses.compute_penalty() > 0
        && !test_run.responses.has_nontermination()
    {
        advice.extend(restrict_to_reachable(&mut test_run)?);
    }
    let TestRun { convention, responses, .. } = &test_run;
    // If the function only returns a cell, it is unverified that the game plays that cell.
    let completes_turn =
        convention.writes_move_to_board() || convention.confidence == Confidence::Specified;
    if is_game
        && !completes_turn
        && !overrides.is_usage_verified
        && responses.compute_penalty() == 0
        && responses.count_checked() == test_run.position_indices.len()
    {
        return Err(CallError::NoVerdict(error_messages::describe_unverified_usage(convention)));
    }
    let confirmation =
        if responses.compute_penalty() > 0 { Some(confirm_fault(bot, &test_run)?) } else { None };
    let cause = match confirmation {
        Some(_) => diagnosis::diagnose_function(
            bot,
            description,
            convention,
            responses,
            &helper_results.failures,
        )?,
        None => Cause::default(),
    };
    let mut report = Report::from_test_run(&test_run, description, helper_results.failures, cause);
    report.criteria.tested_helper_count = helper_results.tested_count;
    report.advice.extend(advice);
    report.search = observe_function_search(bot, convention, responses);
    match confirmation {
        Some(Confirmation::Reproduced(witness)) => report.witness = Some(witness),
        Some(Confirmation::Interrupted) => {
            report.verdict = Verdict::Incomplete;
            report.summary = Message::new("verdict.unconfirmed");
        }
        _ => {}
    }
    Ok(report)
}

/// Tests the unpatched function with the calling convention in `tests`, which its fixed version
/// established. Returns the report if a fault recurs in a new process.
///
/// Returns `None` for a function that may give its move by printing it.
pub fn judge_unreadable(
    bot: &mut dyn Bot,
    description: &Description,
    tests: &FunctionTests,
) -> Option<Report> {
    let function = description
        .functions
        .iter()
        .find(|function| function.path.as_ref() == Some(&tests.convention.function))?;
    let has_output = function
        .read_names
        .iter()
        .any(|name| ["print", "console", "alert", "document"].contains(&name.as_str()));
    let mut test_run = TestRun::new(tests.convention.clone());
    test_run.retain_positions(|position_index| {
        tests.position_indices.binary_search(&position_index).is_ok()
    });
    let helper_results = run_tests(bot, description, &mut test_run, &mut |_| ()).ok()?;
    let has_crash =
        test_run.responses.iter_failures().any(|failure| failure.kind == FailureKind::Crash);
    (test_run.responses.compute_penalty() > 0 && (has_crash || !has_output)).then_some(())?;
    let Ok(Confirmation::Reproduced(witness)) = confirm_fault(bot, &test_run) else { return None };
    let report =
        Report::from_test_run(&test_run, description, helper_results.failures, Cause::default());
    Some(Report { witness: Some(witness), ..report })
}

/// Tests the helper functions before the slow opening positions, which a time limit may interrupt.
fn run_tests(
    bot: &mut dyn Bot,
    description: &Description,
    test_run: &mut TestRun,
    on_progress: &mut dyn FnMut(FunctionProgress),
) -> Result<HelperResults, CallError> {
    test_run.test_endgames(bot, on_progress)?;
    let helper_results = if test_run.responses.has_nontermination() {
        HelperResults::default()
    } else {
        helper_tests::test_helpers(bot, description, &test_run.convention)?
    };
    test_run.test_remaining_positions(bot, on_progress)?;
    Ok(helper_results)
}

/// Infers the convention. The workshop's `score(cells, turn)` is tested for values if no other
/// function calls it.
fn infer_move_or_score_convention(
    bot: &mut dyn Bot,
    description: &Description,
    overrides: &Overrides,
) -> Result<InferredConvention, CallError> {
    let has_score_function = description
        .find_free_function("score")
        .is_some_and(|function| function.required_parameter_count == 2);
    let callers = description
        .functions
        .iter()
        .filter(|function| function.read_names.contains(&"score".into()));
    let is_uncalled = callers.into_iter().all(|function| function.name == "score");
    if has_score_function
        && is_uncalled
        && description.language == Language::JavaScript
        && overrides.function.is_none()
    {
        let (function, returns) =
            (Some("score".into()), overrides.returns.or(Some(ReturnKind::Value)));
        return infer_convention(
            bot,
            description,
            &Overrides { function, returns, ..overrides.clone() },
        );
    }
    infer_convention(bot, description, overrides)
}

/// Finds one of `alternatives` that passes a sample of the positions that `test_run` failed. That
/// is possible because the probes cover only endgames.
fn find_better_alternative(
    bot: &mut dyn Bot,
    test_run: &TestRun,
    alternatives: Vec<CallingConvention>,
) -> Result<Option<CallingConvention>, CallError> {
    let faults: Vec<(usize, usize)> = test_run.responses.iter_faults().collect();
    let sampled_indices: Vec<usize> = faults
        .iter()
        .step_by(faults.len() / 8 + 1)
        .map(|&(position_index, _)| position_index)
        .take(6)
        .collect();
    if test_run.responses.has_nontermination() || sampled_indices.is_empty() {
        return Ok(None);
    }
    for alternative in alternatives.into_iter().take(MAX_ALTERNATIVE_COUNT) {
        let mut retest = TestRun::new(alternative);
        retest.test_positions(bot, &sampled_indices, &mut |_| ())?;
        if retest.responses.compute_penalty() > 0 {
            continue;
        } else if retest.convention.function != test_run.convention.function {
            return Err(CallError::NoVerdict(error_messages::describe_ambiguous_function(
                &retest.convention,
                &test_run.convention,
            )));
        }
        return Ok(Some(retest.convention));
    }
    Ok(None)
}

/// The side for which a function that was tested for both has no faults, if it has faults for the
/// other. It may be meant to play only that side.
fn find_only_perfect_side(TestRun { convention, responses, .. }: &TestRun) -> Option<Side> {
    let faulty_sides = deduplicate(
        responses.iter_faults().map(|(position_index, _)| ORACLE.positions[position_index].turn),
    );
    let may_be_one_sided = convention.sides == PlayableSides::Both
        && convention.confidence != Confidence::Specified
        && !responses.has_nontermination();
    match faulty_sides[..] {
        [flawed_side] if may_be_one_sided => Some(flawed_side.other()),
        _ => None,
    }
}

/// Discards the positions that are unreachable in play, and returns advice about a mistake among
/// them. The move order is unknown, so this fails if a function with a fixed mark has faults in
/// only one order.
fn restrict_to_reachable(test_run: &mut TestRun) -> Result<Option<Message>, CallError> {
    let responses = &mut test_run.responses;
    let reachable = [Side::X, Side::O].map(|side| responses.find_reachable_positions(side));
    let tested_sides = reachable.iter().filter(|reachable| {
        reachable.iter().any(|&position_index| !responses.get_answers(position_index).is_empty())
    });
    let fault_flags: Vec<bool> = tested_sides
        .map(|reachable| {
            responses.iter_faults().any(|(position_index, _)| reachable.contains(&position_index))
        })
        .collect();
    if fault_flags.contains(&true)
        && fault_flags.contains(&false)
        && test_run.convention.sides != PlayableSides::Both
    {
        return Err(CallError::NoVerdict(
            Message::new("unreadable.seat").with("call", &test_run.convention.signature),
        ));
    }
    let is_reachable = |position_index: usize| {
        reachable.iter().any(|reachable| reachable.contains(&position_index))
    };
    let advice =
        describe_unreachable_mistake(test_run, "advice.unreached-alone", |position_index| {
            !is_reachable(position_index)
        });
    test_run.retain_positions(is_reachable);
    Ok(advice)
}

fn describe_unreachable_mistake(
    test_run: &TestRun,
    key: &str,
    is_unreachable: impl Fn(usize) -> bool,
) -> Option<Message> {
    let TestRun { convention, responses, .. } = test_run;
    let mut faults =
        responses.iter_faults().filter(|&(position_index, _)| is_unreachable(position_index));
    let example = faults.find_map(|(position_index, _)| {
        Example::from_mistake(position_index, responses, convention)
    })?;
    let advice = Message::new(key).with("call", &convention.signature);
    Some(advice.with("position", example.position).with_message("mistake", example.text))
}

fn confirm_fault(bot: &mut dyn Bot, test_run: &TestRun) -> Result<Confirmation, CallError> {
    let TestRun { convention, responses, .. } = test_run;
    let build_halt = |key: &str| {
        let statements = responses.iter_faults().next().map(|(position_index, _)| {
            convention.format_statements(&convention.build_call(&ORACLE.positions[position_index]))
        });
        CallError::NoVerdict(
            Message::new(key).with("call", statements.unwrap_or_default().join("; ")),
        )
    };
    if convention.confidence == Confidence::Guessed {
        return Err(build_halt("unreadable.guess"));
    }
    match witness::reproduce_fault(bot, convention, responses)? {
        // A command's convention is certain, and its random number generator cannot be seeded.
        Confirmation::NotReproduced if convention.language != Language::Command => {
            Err(build_halt("unreadable.unrepeated"))
        }
        confirmation => Ok(confirmation),
    }
}

/// Describes a reproducible endgame mistake of the search in `description`. For a game that played
/// perfectly, such a position is unreachable in play.
pub fn describe_unreachable_fault(bot: &mut dyn Bot, description: &Description) -> Option<Message> {
    let InferredConvention { convention, trees, .. } =
        infer_convention(bot, description, &Overrides::default()).ok()?;
    let mut test_run = TestRun::new(convention);
    test_run.restrict_to_move_order(&trees);
    test_run.screen_endgames(bot).ok()?;
    let is_confirmed = test_run.responses.count_mistakes() > 0
        && matches!(confirm_fault(bot, &test_run), Ok(Confirmation::Reproduced(_)));
    describe_unreachable_mistake(&test_run, "advice.unreached", |_| is_confirmed)
}

/// Calls the move function in `position`, and returns its move or a description of its illegal
/// result. Returns a [`CallError`] if `position` is not an unfinished 3×3 game, or if no calling
/// convention can be established.
pub fn request_move(
    bot: &mut dyn Bot,
    description: &Description,
    position: &Position,
) -> Result<Result<Cell, String>, CallError> {
    let test_position: &TestPosition = ORACLE
        .find_by_position(position)
        .ok_or(CallError::NoVerdict(Message::new("unreadable.position")))?;
    let InferredConvention { convention, .. } =
        infer_convention(bot, description, &Overrides::default())?;
    let call = crate::protocol::Call {
        seed: test_position.grid.encode(),
        ..convention.build_call(test_position)
    };
    let reply = bot.collect_replies(&[call])?.pop().flatten().unwrap_or_default();
    Ok(match Answer::parse(&reply, test_position, &convention) {
        Answer::Move(cell) => Ok(oracle::to_engine_cell(cell)),
        other => Err(other.to_string()),
    })
}
