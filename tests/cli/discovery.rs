//! Tests how `check` selects among several programs in a directory, and among command-line
//! arguments.

use crate::check_games::{GAMES_DIRECTORY, assert_game_verdict, assert_no_verdict, check_game};
use crate::{Run, run};
use std::fs;
use tempfile::TempDir;

const DEPTH_EXPRESSION: &str = "9 if sys.argv[1] == \"strong\" else 1";

fn create_game_source(depth: &str) -> String {
    fs::read_to_string(format!("{GAMES_DIRECTORY}/arguments.py"))
        .unwrap()
        .replace(DEPTH_EXPRESSION, depth)
}

fn create_submission(files: &[(&str, &str)]) -> TempDir {
    let directory = tempfile::tempdir().unwrap();
    fs::create_dir(directory.path().join("ada")).unwrap();
    fs::copy(format!("{GAMES_DIRECTORY}/brain.py"), directory.path().join("ada/brain.py")).unwrap();
    for (name, text) in files {
        fs::write(directory.path().join("ada").join(name), text).unwrap();
    }
    directory
}

fn check_submission(files: &[(&str, &str)]) -> Run {
    check_game(&[create_submission(files).path().join("ada").to_str().unwrap()])
}

#[test]
fn selects_strongest_game_and_lists_other_candidates() {
    let (weak_game, strong_game) =
        (create_game_source("1  # The longer file is tried first."), create_game_source("9"));
    let files =
        [("easy.py", weak_game.as_str()), ("hard.py", &strong_game), ("sample.py", &strong_game)];
    let expected_note = "This is about hard.py. Flawed, beside it: easy.py. Not judged: sample.py.";
    let report = assert_game_verdict(&check_submission(&files), "perfect");
    assert!(report["summary"].as_str().unwrap().ends_with(expected_note), "{report}");
    let class_directory = create_submission(&files);
    let csv_path = class_directory.path().join(".marks.csv");
    run(&[
        "check",
        "--each",
        class_directory.path().to_str().unwrap(),
        "--csv",
        csv_path.to_str().unwrap(),
    ]);
    assert!(fs::read_to_string(csv_path).unwrap().contains(expected_note));
}

#[test]
fn selects_flawed_main_program_over_other_file() {
    let files = [("main.py", &create_game_source("1")[..]), ("other.py", &create_game_source("9"))];
    let report = assert_game_verdict(&check_submission(&files), "flawed");
    assert!(report["summary"].as_str().unwrap().ends_with("Not judged: other.py."), "{report}");
}

#[test]
fn does_not_select_game_without_search_if_search_fails_to_start() {
    let naive_game = "b = list('X23456789')\nwhile True:\n    print(*b[:3]), print(*b[3:6]), print(*b[6:])\n    b[int(input('Cell: ')) - 1] = 'O'\n    b[[c in 'XO' for c in b].index(False)] = 'X'\n";
    let directory = create_submission(&[
        ("naive.py", naive_game),
        ("smart.py", "import absent_kit\nabsent_kit.minimax(input())"),
    ]);
    fs::remove_file(directory.path().join("ada/brain.py")).unwrap();
    assert_no_verdict(&check_game(&[directory.path().join("ada").to_str().unwrap()]), "absent_kit");
}

#[test]
fn plays_package_with_relative_imports() {
    let game = create_game_source("9").replace("from brain", "from .brain");
    assert_game_verdict(&check_submission(&[("game.py", &game)]), "perfect");
}

#[test]
fn selects_difficulty_by_command_line_argument() {
    let report = assert_game_verdict(&check_game(&["arguments.py"]), "perfect");
    assert!(report["reading"].to_string().contains("arguments “strong”"), "{report}");
    // An untried number might select a stronger level.
    let numeric_level_game = create_game_source("int(sys.argv[1]) // 9");
    assert_no_verdict(
        &check_submission(&[("game.py", &numeric_level_game)]),
        "not all its opening choices",
    );
}

#[test]
fn selects_file_that_defines_search_over_its_caller() {
    let unimplemented_search = "def minimax(board):\n    raise NotImplementedError\n";
    let caller = "import tictactoe\ndef turn(board):\n    print(tictactoe.minimax(board))\n";
    let directory =
        create_submission(&[("tictactoe.py", unimplemented_search), ("runner.py", caller)]);
    fs::remove_file(directory.path().join("ada/brain.py")).unwrap();
    let row = run(&["check", "--json", "--each", directory.path().to_str().unwrap()]).json();
    assert_eq!(row["files"], serde_json::json!(["tictactoe.py"]), "{row}");
}

#[test]
fn time_limit_applies_while_module_loads() {
    let directory = create_submission(&[("bot.py", "def best_move(board): pass\n")]);
    let bot = directory.path().join("ada/bot.py");
    assert_no_verdict(
        &check_game(&["--time", "0.001", bot.to_str().unwrap()]),
        "--time allows longer",
    );
}

#[test]
fn plays_side_selected_by_command_line_argument() {
    let template = fs::read_to_string(format!("{GAMES_DIRECTORY}/seats.py")).unwrap();
    let game = template.replace("import os", "import os, sys").replace(
        "human = \"\"",
        "variant = 'flawed'\nhuman = 'X' if sys.argv[1:] and sys.argv[1] == 'first' else 'O'",
    );
    let report = assert_game_verdict(&check_submission(&[("game.py", &game)]), "flawed");
    assert_eq!(report["witness"]["inputs"][0], "give it the command-line arguments “first”");
}

#[test]
fn reports_incomplete_for_correct_function_in_crashing_game() {
    let bot = fs::read_to_string("tests/bots/course.py").unwrap();
    let check_with_main = |main: &str, flags: &[&str]| {
        let directory = tempfile::tempdir().unwrap();
        let path = directory.path().join("game.py");
        fs::write(&path, format!("{bot}\nif __name__ == '__main__':\n    {main}\n")).unwrap();
        let run = check_game(&[&[path.to_str().unwrap()], flags].concat());
        (run.code, run.json()["summary"].as_str().unwrap().to_owned())
    };
    let (exit_code, summary) = check_with_main("input(undefined_prompt)", &[]);
    assert!(exit_code == 3 && summary.starts_with("Incomplete") && summary.contains("NameError"));
    let (exit_code, summary) = check_with_main("False and input()", &[]);
    assert!(exit_code == 0 && summary.starts_with("Only a function was judged"), "{summary}");
    let (exit_code, summary) =
        check_with_main("input(undefined_prompt)", &["--function", "minimax"]);
    assert!(exit_code == 0 && summary.starts_with("Perfect"), "{summary}");
}
