//! Tests the candidate fixes of a function that fails or returns nothing in so many positions that
//! its calling convention is uncertain. The convention is inferred again for each candidate that
//! answers a call which the original did not.

use super::function::WholeCheck;
use super::program::ProgramFile;
use super::search::{Candidate, Validator};
use crate::function_check::test_run::TestRun;
use crate::inference::{Overrides, infer_convention};
use crate::oracle::ORACLE;
use crate::protocol::{Bot, Call, CallError, Description, Failure, FailureKind, Reply};
use crate::regression::Score;
use crate::report::Verdict;
use crate::source::Hunk;
use crate::value::is_nullish;

const BATCH_SIZE: usize = 10;
/// This many of the first unanswered probes screen a candidate, and as many from the others.
const PROBE_COUNT: usize = 8;
const TIMEOUT_SECONDS: f64 = 0.3;

/// Adds `hunks` to each call, and records the calls that get no answer.
struct PatchedBot<'a> {
    bot: &'a mut dyn Bot,
    hunks: &'a [Hunk],
    unanswered_calls: Vec<(Call, Option<Failure>)>,
}

fn is_answer(reply: &Reply) -> bool {
    reply.failure.is_none() && (!is_nullish(&reply.value) || reply.board.is_some())
}

impl Bot for PatchedBot<'_> {
    fn execute_calls(
        &mut self,
        calls: &[Call],
        on_reply: &mut dyn FnMut(usize, &Reply),
    ) -> Result<(), CallError> {
        let patch_call = |call: &Call| Call {
            patch: self.hunks.to_vec(),
            timeout_seconds: Some(TIMEOUT_SECONDS),
            ..call.clone()
        };
        self.bot.execute_calls(
            &Vec::from_iter(calls.iter().map(patch_call)),
            &mut |index, reply| {
                if !is_answer(reply) {
                    self.unanswered_calls.push((
                        Call { trace_request: None, ..calls[index].clone() },
                        reply.failure.clone(),
                    ));
                }
                on_reply(index, reply);
            },
        )
    }
}

pub struct UnreadableValidator<'a> {
    bot: &'a mut dyn Bot,
    description: &'a Description,
    overrides: &'a Overrides,
    probes: Vec<Call>,
    /// The failure of the first probe that crashed.
    pub crash: Option<Failure>,
    measure_budget: &'a dyn Fn() -> f64,
    whole_check: Box<WholeCheck<'a>>,
}

impl<'a> UnreadableValidator<'a> {
    /// Returns `None` if the program in `description` answers every probe. `measure_budget` returns
    /// the spent fraction of the budget.
    pub fn new(
        bot: &'a mut dyn Bot,
        description: &'a Description,
        overrides: &'a Overrides,
        measure_budget: &'a dyn Fn() -> f64,
        whole_check: Box<WholeCheck<'a>>,
    ) -> Option<Self> {
        let mut recorder = PatchedBot { bot, hunks: &[], unanswered_calls: Vec::new() };
        infer_convention(&mut recorder, description, overrides).ok();
        let calls = recorder.unanswered_calls;
        let crash = calls
            .iter()
            .filter_map(|(_, failure)| failure.clone())
            .find(|failure| failure.kind == FailureKind::Crash);
        let later_calls = calls.iter().skip(PROBE_COUNT).step_by(calls.len() / PROBE_COUNT + 1);
        let probes: Vec<Call> = calls
            .iter()
            .take(PROBE_COUNT)
            .chain(later_calls)
            .map(|(call, _)| call.clone())
            .collect();
        (!probes.is_empty()).then_some(Self {
            bot,
            description,
            overrides,
            probes,
            crash,
            measure_budget,
            whole_check,
        })
    }
}

impl Validator for UnreadableValidator<'_> {
    fn get_batch_size(&self, _: usize) -> usize {
        BATCH_SIZE
    }

    fn screen(&mut self, candidates: &[Candidate], _: bool) -> Result<Vec<Score>, CallError> {
        let score_candidate = |candidate: &Candidate| {
            let mut bot =
                PatchedBot { bot: self.bot, hunks: &candidate.hunks, unanswered_calls: Vec::new() };
            let pass_count = bot
                .collect_replies(&self.probes)?
                .iter()
                .flatten()
                .filter(|reply| is_answer(reply))
                .count();
            Ok(Score { pass_count, has_failed: pass_count == 0 })
        };
        candidates.iter().map(score_candidate).collect()
    }

    fn verify(
        &mut self,
        candidate: &Candidate,
        patched_files: &[ProgramFile],
    ) -> Result<bool, CallError> {
        let mut bot =
            PatchedBot { bot: self.bot, hunks: &candidate.hunks, unanswered_calls: Vec::new() };
        let Ok(inferred) = infer_convention(&mut bot, self.description, self.overrides) else {
            return Ok(false);
        };
        let mut test_run = TestRun::new(inferred.convention);
        test_run.restrict_to_move_order(&inferred.trees);
        let endgames = test_run
            .position_indices
            .iter()
            .copied()
            .filter(|&index| ORACLE.positions[index].empty_count <= 5);
        let is_tested = test_run
            .test_positions(&mut bot, &Vec::from_iter(endgames.step_by(29)), &mut |_| ())
            .is_ok();
        Ok(is_tested
            && test_run.responses.compute_penalty() == 0
            && (self.whole_check)(patched_files)
                .is_some_and(|report| report.verdict == Verdict::Perfect))
    }

    fn get_spent_fraction(&self) -> f64 {
        (self.measure_budget)()
    }
}
