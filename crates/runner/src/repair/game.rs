//! Tests the candidate fixes of a game, on one thread for each of its processes.

use super::java::JavaWorker;
use super::native::NativeWorker;
use super::script::ScriptWorker;
use super::worker::{Context, Worker};
use crate::discovery::FileKind;
use noughts_checker::protocol::CallError;
use noughts_checker::regression::{GameTests, RegressionTests, Score};
use noughts_checker::repair::{Candidate, ProgramFile, Validator, WholeCheck};
use noughts_checker::report::Verdict;
use std::thread;
use std::time::Duration;

/// Further workers would spend more time on their startup than they save.
const MAX_WORKER_COUNT: usize = 8;
/// The timeout of a turn, once a candidate has passed the screening.
const VERIFICATION_TIMEOUT: Duration = Duration::from_secs(30);

pub struct GameValidator<'a> {
    context: Context<'a>,
    tests: GameTests,
    workers: Vec<Box<dyn Worker + 'a>>,
    whole_check: Box<WholeCheck<'a>>,
    /// Whether a candidate has passed the screening.
    has_had_survivor: bool,
}

impl<'a> GameValidator<'a> {
    pub fn new(
        context: Context<'a>,
        tests: &'a GameTests,
        whole_check: Box<WholeCheck<'a>>,
    ) -> Self {
        let create_worker = |index: usize| -> Box<dyn Worker + 'a> {
            match context.entry.get_kind() {
                FileKind::Java => Box::new(JavaWorker::new(context, index)),
                FileKind::Native | FileKind::Header => {
                    Box::new(NativeWorker::new(context, index, tests))
                }
                _ => Box::new(ScriptWorker::new(context, tests)),
            }
        };
        let workers = (0..context.limits.process_count.clamp(1, MAX_WORKER_COUNT))
            .map(create_worker)
            .collect();
        Self { context, tests: tests.clone(), workers, whole_check, has_had_survivor: false }
    }
}

impl Validator for GameValidator<'_> {
    fn get_batch_size(&self, tested_count: usize) -> usize {
        self.workers[0].get_batch_size(tested_count) * self.workers.len()
    }

    fn screen(
        &mut self,
        candidates: &[Candidate],
        is_exhaustive: bool,
    ) -> Result<Vec<Score>, CallError> {
        let (worker_count, tests) = (self.workers.len(), &self.tests);
        let scores_by_worker: Vec<Vec<Score>> = thread::scope(|scope| {
            let threads =
                Vec::from_iter(self.workers.iter_mut().enumerate().map(|(index, worker)| {
                    let share: Vec<Candidate> =
                        candidates.iter().skip(index).step_by(worker_count).cloned().collect();
                    scope.spawn(move || worker.screen(tests, &share, is_exhaustive))
                }));
            threads
                .into_iter()
                .map(|thread| {
                    thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
                })
                .collect()
        });
        Ok((0..candidates.len())
            .map(|index| scores_by_worker[index % worker_count][index / worker_count])
            .collect())
    }

    fn verify(
        &mut self,
        candidate: &Candidate,
        patched_files: &[ProgramFile],
    ) -> Result<bool, CallError> {
        // The first survivor is usually the fix. After that, playing from the known start states
        // saves time, since it stops at a candidate's first fault.
        if std::mem::replace(&mut self.has_had_survivor, true) && self.tests.is_playable() {
            let instances =
                self.workers[0].open_instances(candidate, self.context.limits.process_count);
            if !instances.is_some_and(|mut instances| {
                self.tests.play_all_games(&mut instances, VERIFICATION_TIMEOUT)
            }) {
                return Ok(false);
            }
        }
        let Some(report) = (self.whole_check)(patched_files) else { return Ok(false) };
        let RegressionTests::Game(tests) = report.tests else { return Ok(false) };
        if report.verdict == Verdict::Perfect {
            return Ok(tests.offers_sides_of(&self.tests));
        }
        self.tests.merge(tests);
        Ok(false)
    }

    fn get_spent_fraction(&self) -> f64 {
        (self.context.measure_budget)()
    }
}
