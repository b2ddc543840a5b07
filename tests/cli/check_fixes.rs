//! Tests the search for a fix, on the perfect programs in `tests/repairs` with an injected bug.

use crate::Run;
use crate::check_functions::{Edits, check_in_directory};
use noughts_checker::protocol::CallError;
use noughts_checker::regression::Score;
use noughts_checker::repair::{Candidate, Evidence, ProgramFile, Validator, search_fix};
use serde_json::json;
use std::fs;
use tempfile::TempDir;

/// A program, the file to break, the bug's edits, and the bug's expected name.
type Case<'a> = (&'a str, &'a str, Edits<'a>, Option<&'a str>);

/// The number of candidates among which a common fix must be.
const MAX_RANK: usize = 300;
/// The budget is wall time, so it must be ample on a loaded machine.
const FIX_FLAGS: [&str; 2] = ["--fix-time", "1200"];

fn read_program(name: &str) -> String {
    fs::read_to_string(format!("tests/repairs/{name}")).unwrap()
}

/// Copies `program` and `broken_file`, and applies each of `edits` once to the latter.
fn inject_bug(program: &str, broken_file: &str, edits: Edits) -> TempDir {
    let directory = tempfile::tempdir().unwrap();
    let text = edits.iter().fold(read_program(broken_file), |text, (old_text, new_text)| {
        assert!(text.contains(old_text), "{broken_file} lacks {old_text}");
        text.replacen(old_text, new_text, 1)
    });
    fs::write(directory.path().join(program), read_program(program)).unwrap();
    fs::write(directory.path().join(broken_file), text).unwrap();
    directory
}

fn check_with_fix(directory: &TempDir, arguments: &[&str]) -> Run {
    check_in_directory(directory, &[&FIX_FLAGS, arguments].concat())
}

/// Asserts that the reported diff restores the original program, and that the check changes no file.
fn assert_restored((program, broken_file, edits, expected_bug): Case) {
    let directory = inject_bug(program, broken_file, edits);
    let read_broken_file = || fs::read_to_string(directory.path().join(broken_file)).unwrap();
    let broken_text = read_broken_file();
    let run = check_with_fix(&directory, &["--json", program]);
    let report = run.json();
    assert_eq!((run.code, read_broken_file()), (1, broken_text), "{edits:?}");
    assert_eq!(report["diagnoses"][0]["id"], json!(expected_bug), "{edits:?}");
    let diff = report["fix"]["diff"].as_str().unwrap_or_else(|| panic!("no fix for {edits:?}"));
    if cfg!(unix) {
        let mut patch = std::process::Command::new("patch");
        assert_eq!(crate::feed(patch.arg("-p1").current_dir(&directory), diff.as_bytes()).code, 0);
        assert_eq!(read_broken_file(), read_program(broken_file), "{diff}");
    }
}

/// Accepts only the candidate that restores `expected_text`, among the first `MAX_RANK`.
struct RestoringValidator {
    expected_text: String,
    tested_count: usize,
}

impl Validator for RestoringValidator {
    fn get_batch_size(&self, _: usize) -> usize {
        1
    }

    fn screen(&mut self, _: &[Candidate], _: bool) -> Result<Vec<Score>, CallError> {
        self.tested_count += 1;
        Ok(vec![Score::default()])
    }

    fn verify(&mut self, _: &Candidate, files: &[ProgramFile]) -> Result<bool, CallError> {
        Ok(files[0].text == self.expected_text)
    }

    fn get_spent_fraction(&self) -> f64 {
        (self.tested_count / MAX_RANK) as f64
    }
}

#[test]
fn ranks_each_kind_of_edit_early() {
    for (name, old_text, new_text, expected_hint) in [
        ("bot.js", "score > bestScore", "score < bestScore", "operator"),
        ("bot.js", "return -10", "return 10", "constant"),
        ("bot.js", "\"X\", 9)", "\"X\", 2)", "constant"),
        ("bot.js", "board[cell] = turn", "board[cell] = \"O\"", "name"),
        ("bot.js", "(board, \"X\", 9)", "(board, 9, \"X\")", "argument"),
        ("bot.js", ", [2, 4, 6]", "", "win-line"),
        ("bot.js", "    board[cell] = \"\";\n", "", "insertion"),
        ("bot.js", "      bestScore = score;\n", "", "insertion"),
        (
            "bot.js",
            "      bestCell = cell;\n",
            "      bestCell = cell;\n      break;\n",
            "deletion",
        ),
        ("bot.py", "not is_maximizing, alpha, beta", "not is_maximizing, beta", "argument"),
        ("bot.py", " and board[a] != \" \"", "", "condition"),
        ("bot.py", "    return best\n", "", "return"),
        ("bot.py", "= find_winner(", "= find_winer(", "name"),
        ("game.c", "int cell = 0;", "int cell = 1;", "constant"),
        ("Game.java", "!isMaximizing", "isMaximizing", "condition"),
    ] {
        let expected_text = read_program(name);
        let files = [ProgramFile {
            name: name.into(),
            text: expected_text.replacen(old_text, new_text, 1),
        }];
        let mut validator = RestoringValidator { expected_text, tested_count: 0 };
        let fix = search_fix(&files, &Evidence::default(), &mut validator).unwrap();
        assert_eq!(
            fix.map(|fix| fix.hint.key),
            Some(format!("hint.{expected_hint}")),
            "{old_text}"
        );
    }
}

#[test]
fn default_report_shows_two_changes_first_and_fits_one_screen() {
    let edits: Edits = &[("Math.max(...scores)", "Math.max(scores)"), ("[2, 5, 8]", "[2, 5, 7]")];
    let text = check_with_fix(&inject_bug("bot.js", "bot.js", edits), &["bot.js"]).out;
    let lines: Vec<&str> = text.lines().collect();
    assert!(lines[0].ends_with("Two changes make it perfect.") && lines.len() <= 24, "{text}");
    assert_eq!([lines[1], lines[4]], ["  bot.js:1", "  bot.js:19"]);
    assert!(lines[6].starts_with("  +") && lines[6].contains("Math.max(...scores)"), "{text}");
    assert!(text.contains("the bot plays 0,"), "{text}");
}

#[test]
fn fixes_a_python_function_by_moving_a_return() {
    let edits: Edits = &[("    return best\n", "            return best\n")];
    assert_restored(("bot.py", "bot.py", edits, Some("return-inside-loop")));
}

#[test]
fn fixes_a_function_that_returns_nothing() {
    assert_restored(("bot.js", "bot.js", &[("  return bestCell;\n", "")], None));
}

#[test]
fn fixes_a_module_of_a_python_game() {
    assert_restored(("game.py", "bot.py", &[("board, False, best", "board, True, best")], None));
}

#[test]
fn fixes_a_script_of_a_page() {
    assert_restored(("page.html", "bot.js", &[("(board, \"X\", 9)", "(board, \"O\", 9)")], None));
}

#[cfg(unix)]
#[test]
fn fixes_a_c_game() {
    assert_restored(("game.c", "game.c", &[("-negamax(", "negamax(")], None));
}

#[test]
fn fixes_a_java_game_that_crashes_before_its_first_reply() {
    assert_restored(("Game.java", "Game.java", &[("cell < 9", "cell <= 9")], None));
}

#[test]
fn reports_no_fix_that_leaves_a_mistake() {
    let directory = tempfile::tempdir().unwrap();
    let rules = "function chooseMove(board) {\n  return [4, 0, 2, 6, 8, 1, 3, 5, 7].find((cell) => board[cell] === \"\");\n}\n";
    fs::write(directory.path().join("rules.js"), rules).unwrap();
    let flags = ["--json", "--function=chooseMove", "--marks=X,O,", "--side=o", "rules.js"];
    let report = check_with_fix(&directory, &flags).json();
    assert_eq!([&report["verdict"], &report["fix"]], [&json!("flawed"), &json!(null)]);
}
