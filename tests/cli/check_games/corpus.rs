//! The regression corpus in `tests/games/corpus`: one small program for each kind of failure that
//! public programs have shown.

use super::{GAMES_DIRECTORY, assert_game_verdict, assert_no_verdict, create_check_command};
use crate::{Run, feed};
use serde_json::json;
use std::fs;
use std::path::Path;

fn check_program(name: &str) -> Run {
    feed(&mut create_check_command(&[&format!("corpus/{name}")]), b"")
}

#[test]
fn stubs_windows_modules_in_python() {
    let report = assert_game_verdict(&check_program("windows_calls.py"), "perfect");
    assert_eq!(report["advice"], json!([]));
}

#[cfg(unix)]
#[test]
fn builds_cpp20_and_microsoft_runtime_calls() {
    assert_game_verdict(&check_program("windows_runtime.c"), "perfect");
    assert_game_verdict(&check_program("cpp20.cpp"), "perfect");
}

#[test]
fn finds_move_function_that_only_reads_a_table() {
    assert_eq!(check_program("lookup_table.py").json()["verdict"], "perfect");
}

#[test]
fn plays_java_game_whose_move_prompt_resembles_a_choice() {
    assert_game_verdict(&check_program("java_retry_loop"), "perfect");
}

#[test]
fn locates_canvas_board_without_grid_lines() {
    assert_game_verdict(&check_program("canvas_without_grid.py"), "perfect");
}

#[test]
fn advises_on_line_that_the_game_does_not_notice() {
    let report = assert_game_verdict(&check_program("missed_diagonal.py"), "perfect");
    let advice = report["advice"].to_string();
    assert!(advice.contains("three in a row on c3-b2-a1:"), "{advice}");
}

#[test]
fn witness_includes_name_field_and_dialog() {
    let expected =
        ["type Ada into the field “Your name”", "click “Start”", "close the message “Good luck”"];
    for name in ["name_and_dialog.py", "name_and_dialog.html"] {
        let report = assert_game_verdict(&check_program(name), "flawed");
        assert_eq!(report["witness"]["inputs"].as_array().unwrap()[..3], expected);
    }
}

#[test]
fn names_unsupported_toolkit_or_language_with_an_alternative() {
    for (name, expected) in [
        ("SwingButtons.java", "uses Swing, which the checker cannot play. Add a console version"),
        ("ncurses_digits.c", "uses ncurses, which the checker cannot play. Add a console version"),
        ("csharp_winforms", "GameForm.cs is written in C#"),
        ("csharp_winforms/GameForm.cs", "noughts check --play -- COMMAND"),
    ] {
        assert_no_verdict(&check_program(name), expected);
    }
}

#[test]
fn react_project_uses_stubs_and_installed_packages() {
    let project = Path::new(GAMES_DIRECTORY).join("corpus/react_packages");
    let directory = tempfile::tempdir().unwrap();
    let copy_file = |name: &str| {
        let target = directory.path().join(name.replace("installed", "node_modules"));
        fs::create_dir_all(target.parent().unwrap()).unwrap();
        fs::copy(project.join(name), target).unwrap();
    };
    let check_copy = || feed(&mut create_check_command(&[directory.path().to_str().unwrap()]), b"");
    ["package.json", "public/index.html", "src/index.js"].into_iter().for_each(copy_file);
    let run = check_copy();
    assert!(format!("{}{}", run.out, run.err).contains("npm install board-store"), "{}", run.err);
    copy_file("installed/board-store/package.json");
    copy_file("installed/board-store/store.js");
    assert_game_verdict(&check_copy(), "perfect");
}

#[cfg(unix)]
#[test]
#[ignore = "needs the Python, JDK and GCC that scripts/install --all installs"]
fn plays_games_with_newest_toolchains() {
    let bin_directory = concat!(env!("CARGO_MANIFEST_DIR"), "/target/tools/newest/bin");
    assert!(Path::new(bin_directory).is_dir(), "{bin_directory} is missing");
    let search_path = format!("{bin_directory}:{}", std::env::var("PATH").unwrap());
    for name in [
        "java_compact_main",
        "implicit_declarations.c",
        "cpp20.cpp",
        "windows_calls.py",
        "canvas_without_grid.py",
    ] {
        let mut command = create_check_command(&[&format!("corpus/{name}")]);
        command.env("PATH", &search_path).env_remove("CC").env_remove("CXX");
        assert_game_verdict(&feed(&mut command, b""), "perfect");
    }
}
