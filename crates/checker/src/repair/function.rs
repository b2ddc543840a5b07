//! Tests the candidate fixes of a move function, by calls that carry the patch.

use super::evidence::Evidence;
use super::program::ProgramFile;
use super::search::{Candidate, Validator, search_fix};
use crate::inference::Answer;
use crate::oracle::ORACLE;
use crate::protocol::{Bot, Call, CallError};
use crate::regression::{FunctionTests, RegressionTests, Score};
use crate::report::{Report, Verdict};
use noughts_engine::sorting::sort_by_key;

const BATCH_SIZE: usize = 100;
/// The number of tests in each round. Only the candidates that pass a round take the next.
const ROUND_SIZES: [usize; 4] = [2, 6, 24, 1_000];
const FAILING_TEST_COUNT: usize = 16;
const PASSING_TEST_COUNT: usize = 24;
/// With more empty cells than this, a search is too slow to run for every candidate.
const MAX_FAST_EMPTY_COUNT: usize = 5;
/// The timeout of a candidate's call, by the number of empty cells.
const TIMEOUT_SECONDS_BY_EMPTY_COUNT: [f64; 10] =
    [0.1, 0.1, 0.1, 0.1, 0.15, 0.3, 1.0, 3.0, 10.0, 30.0];

/// Checks a program from the start with these files changed, and returns its report if it has one.
pub type WholeCheck<'a> = dyn FnMut(&[ProgramFile]) -> Option<Report> + 'a;

pub struct FunctionValidator<'a> {
    bot: &'a mut dyn Bot,
    tests: FunctionTests,
    /// The indices of the positions that screen a candidate, in order.
    screening_indices: Vec<usize>,
    tested_count: usize,
    measure_budget: &'a dyn Fn(usize) -> f64,
    /// Without one, a candidate is verified through `bot`, on every position.
    pub whole_check: Option<Box<WholeCheck<'a>>>,
}

/// Selects about `count` evenly spaced elements of `indices`.
fn select_sample(indices: &[usize], count: usize) -> Vec<usize> {
    indices.iter().copied().step_by(indices.len() / count + 1).collect()
}

fn is_fast(position_index: &usize) -> bool {
    ORACLE.positions[*position_index].empty_count <= MAX_FAST_EMPTY_COUNT
}

impl<'a> FunctionValidator<'a> {
    /// `measure_budget` returns the spent fraction of the budget, given the number of candidates
    /// tested so far.
    pub fn new(
        bot: &'a mut dyn Bot,
        tests: FunctionTests,
        measure_budget: &'a dyn Fn(usize) -> f64,
    ) -> Self {
        // A test is strong if few of its moves are optimal, since a candidate may pass by chance.
        let get_chance = |&position_index: &usize| {
            let position = &ORACLE.positions[position_index];
            (0..9).filter(|&cell| position.is_optimal(cell)).count() * 60 / position.empty_count
        };
        let (fast_indices, slow_indices): (Vec<usize>, Vec<usize>) =
            tests.failing_indices.iter().partition(|index| is_fast(index));
        let strong_indices: Vec<usize> = tests
            .position_indices
            .iter()
            .copied()
            .filter(|index| is_fast(index) && get_chance(index) <= 20)
            .collect();
        let mut screening_indices = select_sample(&fast_indices, FAILING_TEST_COUNT);
        sort_by_key(&mut screening_indices, get_chance);
        screening_indices.extend(select_sample(&strong_indices, PASSING_TEST_COUNT));
        if fast_indices.len() < FAILING_TEST_COUNT {
            screening_indices.extend(slow_indices.iter().take(3));
        }
        Self { bot, tests, screening_indices, tested_count: 0, measure_budget, whole_check: None }
    }

    /// Returns the positions among `position_indices` that each of `candidates` fails.
    fn find_failures(
        &mut self,
        candidates: &[&Candidate],
        position_indices: &[usize],
        has_short_timeout: bool,
    ) -> Result<Vec<Vec<usize>>, CallError> {
        let convention = &self.tests.convention;
        let build_call = |candidate: &Candidate, position_index: usize| {
            let call = convention.build_call(&ORACLE.positions[position_index]);
            let timeout_seconds =
                has_short_timeout.then_some(TIMEOUT_SECONDS_BY_EMPTY_COUNT[call.empty_count]);
            Call { patch: candidate.hunks.clone(), timeout_seconds, seed: position_index, ..call }
        };
        let calls: Vec<Call> = candidates
            .iter()
            .flat_map(|candidate| {
                position_indices.iter().map(|&index| build_call(candidate, index))
            })
            .collect();
        let mut replies = self.bot.collect_replies(&calls)?.into_iter();
        let mut is_failure = |&position_index: &usize| {
            let position = &ORACLE.positions[position_index];
            replies
                .next()
                .flatten()
                .is_none_or(|reply| Answer::parse(&reply, position, convention).is_fault(position))
        };
        Ok(candidates
            .iter()
            .map(|_| position_indices.iter().copied().filter(&mut is_failure).collect())
            .collect())
    }
}

impl Validator for FunctionValidator<'_> {
    fn get_batch_size(&self, tested_count: usize) -> usize {
        (tested_count + 20).min(BATCH_SIZE)
    }

    fn screen(
        &mut self,
        candidates: &[Candidate],
        is_exhaustive: bool,
    ) -> Result<Vec<Score>, CallError> {
        self.tested_count += candidates.len();
        let (mut scores, indices) =
            (vec![Score::default(); candidates.len()], self.screening_indices.clone());
        // The failing tests may all need a second edit, so they must not decide who is dropped.
        let indices = if is_exhaustive { indices.into_iter().rev().collect() } else { indices };
        let mut remaining_indices = &indices[..];
        for round_size in ROUND_SIZES {
            let round_indices;
            (round_indices, remaining_indices) =
                remaining_indices.split_at(round_size.min(remaining_indices.len()));
            // Even an exhaustive run drops a candidate that fails everything, since it may hang.
            let is_alive = |score: &Score| {
                !score.has_failed
                    || is_exhaustive && (score.pass_count > 0 || round_size <= ROUND_SIZES[1])
            };
            let survivor_ids: Vec<usize> =
                (0..candidates.len()).filter(|&id| is_alive(&scores[id])).collect();
            let survivors: Vec<&Candidate> =
                survivor_ids.iter().map(|&id| &candidates[id]).collect();
            for (id, failures) in
                survivor_ids.into_iter().zip(self.find_failures(&survivors, round_indices, true)?)
            {
                scores[id].pass_count += round_indices.len() - failures.len();
                scores[id].has_failed |= !failures.is_empty();
            }
        }
        Ok(scores)
    }

    fn verify(
        &mut self,
        candidate: &Candidate,
        patched_files: &[ProgramFile],
    ) -> Result<bool, CallError> {
        let (endgames, openings): (Vec<usize>, Vec<usize>) =
            self.tests.position_indices.iter().partition(|index| is_fast(index));
        let mut rounds = vec![
            self.screening_indices.clone(),
            select_sample(&endgames, 300),
            select_sample(&openings[..openings.len() / 2], 30),
        ];
        if self.whole_check.is_none() {
            rounds.extend([endgames, openings]);
        }
        for (round, position_indices) in rounds.iter().enumerate() {
            let failures = self.find_failures(&[candidate], position_indices, round < 3)?.concat();
            if !failures.is_empty() {
                // These counterexamples reject similar candidates sooner.
                self.screening_indices
                    .extend(select_sample(&failures, 2).into_iter().filter(|_| round > 0));
                return Ok(false);
            }
        }
        Ok(self.whole_check.as_mut().is_none_or(|whole_check| {
            whole_check(patched_files).is_some_and(|report| report.verdict == Verdict::Perfect)
        }))
    }

    fn get_spent_fraction(&self) -> f64 {
        (self.measure_budget)(self.tested_count)
    }
}

/// Searches about `max_candidate_count` candidates for a fix of the function that `report` found
/// flawed, and adds it to `report`. `files` are those that `bot` has loaded.
///
/// Returns [`CallError::PendingCalls`] if `bot` needs more replies.
pub fn repair_function(
    bot: &mut dyn Bot,
    report: &mut Report,
    files: &[ProgramFile],
    max_candidate_count: usize,
) -> Result<(), CallError> {
    let RegressionTests::Function(tests) = report.tests.clone() else { return Ok(()) };
    let measure_budget = |tested_count: usize| tested_count as f64 / max_candidate_count as f64;
    if report.verdict == Verdict::Flawed {
        let mut validator = FunctionValidator::new(bot, *tests, &measure_budget);
        report.set_fix(search_fix(files, &Evidence::from_report(report), &mut validator)?);
    }
    Ok(())
}
