//! Adds a verified fix to the outcome of a check.

use super::options::CheckOptions;
use super::outcome::{CheckError, CheckOutcome};
use crate::calls::Pool;
use crate::discovery::GameEntry;
use crate::games::PreparedGame;
use crate::limits::Limits;
use crate::repair::{Runtime, Subject, search_subject, start_budget};
use noughts_checker::gameplay::{RecordedRuns, judge_unplayable};
use noughts_checker::judge_unreadable;
use noughts_checker::regression::RegressionTests;
use noughts_checker::repair::{
    Evidence, ProgramFile, UnreadableValidator, quote_source_lines, rank_crashes, search_fix,
};
use noughts_checker::report::{Fix, Judged, Report, Verdict};
use noughts_messages::{Argument, Message};
use std::path::PathBuf;
use std::time::{Duration, Instant};

pub struct Repairer<'a> {
    /// The files or the directory that the user named.
    pub paths: &'a [PathBuf],
    pub options: &'a CheckOptions,
    pub limits: &'a Limits,
    /// Checks the program at the given paths, without a diagnosis or a fix.
    pub check_paths: &'a dyn Fn(&[PathBuf]) -> CheckOutcome,
}

impl Repairer<'_> {
    /// Adds a fix to `outcome`, which is about `subject`. If there is no verdict, a fix may establish
    /// one. `unplayable_files` are those of a game that a bug may have made unplayable.
    pub fn repair(
        &self,
        outcome: &mut CheckOutcome,
        subject: Option<&Subject>,
        unplayable_files: Option<&[String]>,
    ) {
        let (start_time, time_budget) = (Instant::now(), self.options.fix_time_budget);
        let is_convention_uncertain = match &outcome.report {
            Ok(report) => report.judged == Judged::Function && report.errors * 2 > report.checked,
            Err(CheckError::Unsupported(reason)) => has_key(reason, &["unreadable.call"]),
            Err(_) => false,
        };
        if let (Ok(report), Some(subject)) = (&mut outcome.report, subject)
            && report.verdict == Verdict::Flawed
        {
            let has_fallback = is_convention_uncertain || unplayable_files.is_some();
            self.add_fix(report, subject, time_budget / if has_fallback { 3 } else { 1 });
            if report.fix.is_some() {
                return;
            }
        }
        let remaining_budget = time_budget.saturating_sub(start_time.elapsed());
        let report = match (unplayable_files, subject) {
            _ if remaining_budget.is_zero() => None,
            (Some(file_names), _) => self.repair_unplayable(file_names, remaining_budget),
            (None, Some(subject)) if is_convention_uncertain => {
                self.repair_unreadable(subject, remaining_budget)
            }
            _ => None,
        };
        if let Some(report) = report {
            *outcome = CheckOutcome::new(report.files.clone(), Ok(report));
        }
    }

    /// Returns the whole check of a patched copy of `subject`. It stores the tests of a perfect one
    /// in `fixed_tests`. If `is_game`, a patch must not leave only a function to check.
    fn create_whole_check(
        &self,
        subject: &Subject,
        is_game: bool,
        fixed_tests: &mut RegressionTests,
    ) -> impl FnMut(&[ProgramFile]) -> Option<Report> {
        move |patched_files| {
            let (_copy, paths) = subject.create_patched_copy(self.paths, patched_files).ok()?;
            let report = (self.check_paths)(&paths)
                .report
                .ok()
                .filter(|report| !is_game || report.judged == Judged::Game)?;
            if report.verdict == Verdict::Perfect {
                fixed_tests.clone_from(&report.tests);
            }
            Some(report)
        }
    }

    fn add_fix(&self, report: &mut Report, subject: &Subject, time_budget: Duration) {
        let (evidence, mut fixed_tests) = (Evidence::from_report(report), RegressionTests::None);
        let mut whole_check =
            self.create_whole_check(subject, report.judged == Judged::Game, &mut fixed_tests);
        let fix = search_subject(
            subject,
            &report.tests,
            &evidence,
            time_budget,
            self.limits,
            &mut whole_check,
        );
        report.set_fix(fix);
    }

    /// Returns the report on the unplayable game of `file_names`, if a fix makes it perfect.
    fn repair_unplayable(&self, file_names: &[String], time_budget: Duration) -> Option<Report> {
        let entry = GameEntry::find_all(self.paths)
            .into_iter()
            .find(|entry| entry.list_file_names() == file_names)?;
        let game = PreparedGame::build(&entry, self.limits).ok()?;
        let subject = Subject::from_game(entry.clone(), game.clone());
        // Without a search there is nothing to repair, so the game is not run again.
        rank_crashes(&subject.files, &[])?;
        let runs = RecordedRuns::record(&|mode| game.open(mode, &[]), game.get_settings())?;
        let crashes = runs.list_crashes();
        let crash = rank_crashes(&subject.files, &crashes)?.first().map(|&index| crashes[index]);
        let (tests, evidence) =
            (RegressionTests::Game(runs.build_tests(crash)), Evidence::from_crash(crash.cloned()));
        let mut fixed_tests = RegressionTests::None;
        let fix = search_subject(
            &subject,
            &tests,
            &evidence,
            time_budget,
            self.limits,
            &mut self.create_whole_check(&subject, true, &mut fixed_tests),
        )?;
        let RegressionTests::Game(tests) = fixed_tests else { return None };
        // The search has overwritten the executable of a compiled game.
        let game = PreparedGame::build(&entry, self.limits).ok()?;
        let report = judge_unplayable(
            &|mode| game.open(mode, &[]),
            &tests,
            game.get_settings().startup_timeout,
        )?;
        Some(complete_report(
            Report { files: file_names.into(), protection: game.describe_protection(), ..report },
            &subject,
            fix,
        ))
    }

    /// Returns the report on the function `subject`, whose calling convention is uncertain, if a fix
    /// makes it perfect.
    fn repair_unreadable(&self, subject: &Subject, time_budget: Duration) -> Option<Report> {
        let Runtime::Function(program) = &subject.runtime else { return None };
        let (measure_budget, mut fixed_tests) =
            (start_budget(time_budget, self.limits), RegressionTests::None);
        let fix = {
            let (mut pool, description) = Pool::start(program, self.limits.clone()).ok()?;
            let whole_check = Box::new(self.create_whole_check(subject, false, &mut fixed_tests));
            let mut validator = UnreadableValidator::new(
                &mut pool,
                &description,
                &self.options.overrides,
                &measure_budget,
                whole_check,
            )?;
            search_fix(
                &subject.files,
                &Evidence::from_crash(validator.crash.clone()),
                &mut validator,
            )
            .ok()??
        };
        let RegressionTests::Function(tests) = fixed_tests else { return None };
        let (mut pool, description) = Pool::start(program, self.limits.clone()).ok()?;
        let report = judge_unreadable(&mut pool, &description, &tests)?;
        Some(complete_report(
            Report {
                files: program.list_names(),
                protection: pool.describe_protection(),
                ..report
            },
            subject,
            fix,
        ))
    }
}

fn complete_report(mut report: Report, subject: &Subject, fix: Fix) -> Report {
    quote_source_lines(&mut report, &subject.files);
    report.set_fix(Some(fix));
    report
}

/// Whether a bug in the computer player may be the `reason` that a game could not be played.
pub fn may_be_repairable(reason: &Message) -> bool {
    has_key(reason, &["crash", "no-board", "no-cells", "two-players", "unparsable-reply"])
}

/// Whether the key of `message`, or of a message in it, contains one of `key_parts`.
fn has_key(message: &Message, key_parts: &[&str]) -> bool {
    key_parts.iter().any(|part| message.key.contains(part))
        || message.args.values().any(
            |argument| matches!(argument, Argument::Message(nested) if has_key(nested, key_parts)),
        )
}
