//! Tests that `--csv` and `--junit` do not remove stored grades without `--force`.

use crate::{Run, feed, program};
use std::fs;
use tempfile::TempDir;

const PERFECT_BOT: &str = include_str!("../bots/workshop.js");

fn run_check(directory: &TempDir, arguments: &str) -> Run {
    let command_line = format!("check --threads=1 --csv grades.csv --junit grades.xml {arguments}");
    feed(program().current_dir(directory).args(command_line.split(' ')), b"")
}

fn read_exports(directory: &TempDir) -> [String; 2] {
    ["grades.csv", "grades.xml"]
        .map(|name| fs::read_to_string(directory.path().join(name)).unwrap())
}

/// Returns a directory in which `class/ada.js` and `class/bob.js` have been graded.
fn create_graded_class() -> TempDir {
    let directory = tempfile::tempdir().unwrap();
    fs::create_dir(directory.path().join("class")).unwrap();
    for name in ["class/ada.js", "class/bob.js"] {
        fs::write(directory.path().join(name), PERFECT_BOT).unwrap();
    }
    let output = run_check(&directory, "--each class");
    assert_eq!(output.code, 0, "{}", output.err);
    directory
}

/// Asserts that `arguments` keep both files and exit with 2, and replace both with `--force`.
fn assert_requires_force(directory: &TempDir, arguments: &str) {
    let original_exports = read_exports(directory);
    let output = run_check(directory, arguments);
    assert!(output.code == 2 && output.err.contains("grades.csv was kept"), "{}", output.err);
    assert_eq!(read_exports(directory), original_exports);
    run_check(directory, &format!("{arguments} --force"));
    for (actual, original) in read_exports(directory).into_iter().zip(original_exports) {
        assert_ne!(actual, original);
    }
}

#[test]
fn dropping_graded_student_requires_force() {
    assert_requires_force(&create_graded_class(), "--each class/ada.js");
}

#[test]
fn rerun_with_same_students_replaces_grades() {
    let directory = create_graded_class();
    fs::write(directory.path().join("class/bob.js"), "function (").unwrap();
    run_check(&directory, "--each class");
    assert!(read_exports(&directory).iter().all(|text| text.contains("\"unreadable\"")));
}

#[test]
fn replacing_grades_after_grading_nobody_requires_force() {
    assert_requires_force(&create_graded_class(), "--each class --function best_mvoe");
}
