//! Runs the checker's search for a fix: loads, compiles and plays its candidates.

mod game;
mod java;
mod native;
mod script;
mod subject;
mod worker;

pub use subject::{Runtime, Subject};

use crate::calls::Pool;
use crate::limits::Limits;
use game::GameValidator;
use noughts_checker::regression::RegressionTests;
use noughts_checker::repair::{Evidence, FunctionValidator, WholeCheck, search_fix};
use noughts_checker::report::Fix;
use std::time::{Duration, Instant};

/// Returns a function that gives the fraction of `time_budget` that has been spent since now.
pub fn start_budget(time_budget: Duration, limits: &Limits) -> impl Fn() -> f64 + Sync {
    let start_time = Instant::now();
    move || match limits.is_cancelled() {
        true => f64::INFINITY,
        false => start_time.elapsed().as_secs_f64() / time_budget.as_secs_f64(),
    }
}

/// Returns a fix of `subject`, if one that passes `tests` and then `whole_check` is found within
/// `time_budget`, in wall time.
pub fn search_subject(
    subject: &Subject,
    tests: &RegressionTests,
    evidence: &Evidence,
    time_budget: Duration,
    limits: &Limits,
    whole_check: &mut WholeCheck,
) -> Option<Fix> {
    let measure_budget = start_budget(time_budget, limits);
    match (&subject.runtime, tests) {
        (Runtime::Function(program), RegressionTests::Function(tests)) => {
            let (mut pool, _) = Pool::start(program, limits.clone()).ok()?;
            let measure_budget = |_| measure_budget();
            let mut validator =
                FunctionValidator::new(&mut pool, (**tests).clone(), &measure_budget);
            validator.whole_check = Some(Box::new(whole_check));
            search_fix(&subject.files, evidence, &mut validator).ok()?
        }
        (Runtime::Game(entry, game), RegressionTests::Game(tests)) => {
            let context = worker::Context {
                entry,
                game,
                files: &subject.files,
                limits,
                measure_budget: &measure_budget,
            };
            search_fix(
                &subject.files,
                evidence,
                &mut GameValidator::new(context, tests, Box::new(whole_check)),
            )
            .ok()?
        }
        _ => None,
    }
}
