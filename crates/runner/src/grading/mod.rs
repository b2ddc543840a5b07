//! Grades a class: splits a directory or archive into submissions, extracts each, and checks it.

mod archive;
mod encoding;
mod gradescope_metadata;
mod roster;
mod student_names;
mod submission;
mod upload_name;

pub use archive::is_zip;
pub use roster::list_submissions;
pub use submission::Submission;

use crate::check::{CheckError, CheckOptions, CheckOutcome, ProgressCallback, check_files};
use std::panic::{self, AssertUnwindSafe};
use std::path::PathBuf;

/// Checks the one program at `paths`, which are its files, its directory or its zip archive.
pub fn check_program(
    paths: &[PathBuf],
    options: &CheckOptions,
    on_progress: &mut ProgressCallback,
) -> CheckOutcome {
    match paths {
        [path] if is_zip(path) => Submission::from_path(path).check(options, on_progress),
        _ => check_files(paths, options, on_progress),
    }
}

/// Checks one `submission` of a class. It returns an outcome even after an interrupt or a panic, so
/// that every student has a row in the table.
pub fn grade_submission(
    submission: &Submission,
    options: &CheckOptions,
    on_progress: &mut ProgressCallback,
) -> CheckOutcome {
    if options.stop.is_stopped() {
        return CheckOutcome::from_error(CheckError::Interrupted);
    }
    catch_panic(|| submission.check(options, on_progress))
}

/// Converts a panic in `run_check` to [`CheckError::Panicked`]. Submissions share no state, so the
/// later ones are unaffected.
fn catch_panic(run_check: impl FnOnce() -> CheckOutcome) -> CheckOutcome {
    panic::catch_unwind(AssertUnwindSafe(run_check))
        .unwrap_or_else(|_| CheckOutcome::from_error(CheckError::Panicked))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn converts_panic_to_error_of_one_submission() {
        let outcome = catch_panic(|| panic!("a bug in the checker"));
        assert!(matches!(outcome.report, Err(CheckError::Panicked)));
    }
}
