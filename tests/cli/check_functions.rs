//! Tests `noughts check` on the correct bots in `tests/bots`, and on copies with an injected bug.

use crate::{Run, feed, one_copy, program};
use serde_json::json;
use std::fs;
use tempfile::TempDir;

/// Pairs of a text to find and its replacement.
pub type Edits<'a> = &'a [(&'a str, &'a str)];

const SKETCH_FILES: &str = "sketch.js minimax.js";

/// Copies the space-separated `files` from `tests/bots` to a temporary directory, applying `edits`.
pub fn copy_with_edits(files: &str, edits: Edits) -> TempDir {
    let directory = tempfile::tempdir().unwrap();
    let originals: Vec<String> = files
        .split(' ')
        .map(|name| fs::read_to_string(format!("tests/bots/{name}")).unwrap())
        .collect();
    assert!(
        edits.iter().all(|(old_text, _)| originals.concat().contains(old_text)),
        "{files} lacks one of {edits:?}"
    );
    for (name, text) in files.split(' ').zip(originals) {
        fs::create_dir_all(directory.path().join(name).parent().unwrap()).unwrap();
        fs::write(
            directory.path().join(name),
            edits.iter().fold(text, |text, (old_text, new_text)| text.replace(old_text, new_text)),
        )
        .unwrap();
    }
    directory
}

pub fn check_in_directory(directory: &TempDir, arguments: &[&str]) -> Run {
    feed(
        program().arg("check").args(one_copy(arguments)).args(arguments).current_dir(directory),
        b"",
    )
}

pub fn check_bot(files: &str, edits: Edits, flags: &[&str]) -> Run {
    check_in_directory(
        &copy_with_edits(files, edits),
        &[&["--json"], flags, &files.split(' ').collect::<Vec<_>>()].concat(),
    )
}

fn assert_perfect(files: &str, edits: Edits, flags: &[&str]) -> Run {
    let run = check_bot(files, edits, flags);
    assert!(
        run.code == 0 && run.json()["verdict"] == "perfect",
        "{files} {edits:?}: {}{}",
        run.out,
        run.err
    );
    run
}

#[test]
fn accepts_correct_bot_in_each_calling_convention() {
    for files in
        ["course.py", SKETCH_FILES, "camp.js", "geeks.py", "geeks.js", "signed.py", "workshop.js"]
    {
        let report = assert_perfect(files, &[], &["--threads", "2"]).json();
        assert_eq!(
            [&report["positions"], &report["mistakes"], &report["helpers"], &report["sampled"]],
            [&json!(4520), &json!(0), &json!([]), &json!(null)]
        );
    }
    assert!(
        assert_perfect(
            "workshop.js",
            &[("function computerMove", "function unused"), ("score(cells, \"X\")", "0")],
            &[]
        )
        .out
        .contains("It gives values")
    );
    assert_eq!(
        check_in_directory(
            &copy_with_edits("lines.py", &[]),
            &["--json", "--", "python3", "lines.py"]
        )
        .json()["verdict"],
        "perfect"
    );
}

#[test]
fn tolerates_side_effects_and_wrappers_in_source_files() {
    let cases: [(&str, Edits, &str); 17] = [
        (
            "course.py",
            &[(
                "import math",
                "import math, sys, no_such_module\nimport tkinter as tk\ntk.Tk().mainloop()",
            )],
            "no_such_module is missing",
        ),
        (
            "course.py",
            &[
                ("    key =", "    print(board); sys.stdout.write('x' * 999)\n    key ="),
                ("import math", "import math, sys"),
            ],
            "minimax(board)",
        ),
        ("course.py", &[("\"X\", \"O\"", "“X”,\u{a0}‘O’")], "curly quotes"),
        (
            "course.py",
            &[(
                "return pick(actions(board), key=lambda action: value(result(board, action), not highest))",
                "move = pick(actions(board), key=lambda a: value(result(board, a), not highest))\n    board[move[0]][move[1]] = player(board)\n    return list(move)",
            )],
            "minimax(board)",
        ),
        ("geeks.py", &[("print(\"The", "while True:\n    pass\nprint(\"The")], "it kept running"),
        (
            "geeks.py",
            &[("\"x\", \"o\"\n", "\"O\", \"X\"\n"), ("\"_\"", "\" \"")],
            "The bot plays O",
        ),
        (
            "signed.py",
            &[
                ("-1, +1", "+1, -1"),
                ("value * player > best[2] * player", "value * -player > best[2] * -player"),
                ("-2 * player", "2 * player"),
            ],
            "minimax(state, depth, player)",
        ),
        (
            SKETCH_FILES,
            &[
                ("let board", "const board"),
                ("ai = \"X\"", "ai = \"O\""),
                ("human = \"O\"", "human = \"X\""),
                ("X: 10, O: -10", "X: -10, O: 10"),
            ],
            "The bot plays O",
        ),
        (
            SKETCH_FILES,
            &[("const result", "console.log(board); const result"), ("\"tie\"", "‘tie’")],
            "curly quotes",
        ),
        (
            "camp.js",
            &[("startGame();\n", "startGame();\nwhile (true) prompt('Your move');\n")],
            "waits for input",
        ),
        (
            "camp.js",
            &[
                ("function minimax", "export function minimax"),
                ("var origBoard;", "import chalk from 'no-such-package';\nvar origBoard;"),
            ],
            "no-such-package",
        ),
        (SKETCH_FILES, &[("bestMove", "nextTurn")], "nextTurn()"),
        (
            "workshop.js",
            &[
                ("function finalScore", "(function () {\nfunction finalScore"),
                ("return choice;\n}", "return choice;\n}\n})();"),
            ],
            "computerMove(cells)",
        ),
        (
            "workshop.js",
            &[
                ("function finalScore", "window.onload = () => {\nfunction finalScore"),
                ("return choice;\n}", "return choice;\n}\n};"),
            ],
            "computerMove(cells)",
        ),
        ("workshop.js", &[("return choice;", "return choice + 1;")], "counted from 1"),
        ("workshop.js", &[("computerMove", "getBestMove")], "getBestMove(cells)"),
        (
            "workshop.js",
            &[
                ("function finalScore", "<html><script>\nfunction finalScore"),
                ("return choice;\n}", "return choice;\n}</script></html>"),
            ],
            "computerMove(cells)",
        ),
    ];
    for (files, edits, expected_note) in cases {
        let report = assert_perfect(files, edits, &[]).out;
        assert!(report.contains(expected_note), "{edits:?}: {report}");
    }
}

#[test]
fn samples_random_bot_and_detects_rare_mistake() {
    let shuffle_edits = [
        (
            "    return pick(actions(board),",
            "    return pick(random.sample(list(actions(board)), len(actions(board))),",
        ),
        ("import math", "import math, random"),
    ];
    assert_eq!(
        assert_perfect("course.py", &shuffle_edits, &["--threads", "2"]).json()["sampled"],
        true
    );
    let report = check_bot(
        SKETCH_FILES,
        &[("if (worth > top)", "if (worth > top || floor(random(200)) === 0)")],
        &[],
    )
    .json();
    assert_eq!(
        [&report["verdict"], &report["sampled"], &report["diagnoses"]],
        [&json!("flawed"), &json!(true), &json!([])]
    );
}

#[test]
fn applies_calling_convention_flags_and_reports_load_errors() {
    let rename_edits: Edits =
        &[("computerMove", "think"), ("score(", "rate("), ("\"O\"", "\"#\""), ("\"X\"", "\"@\"")];
    assert!(assert_perfect("workshop.js", rename_edits, &[]).out.contains("think(cells)"));
    assert_perfect(
        "workshop.js",
        rename_edits,
        &["--function", "think", "--marks", "@,#,", "--side", "o"],
    );
    assert_perfect(
        "geeks.py",
        &[("worth, (row, col)", "worth, (col + 1, row + 1)")],
        &["--numbering", "swapped-from-1"],
    );
    let inverted_sign_edits = [("def minimax", "def think"), ("X: 1, O: -1", "X: -1, O: 1")];
    assert_eq!(
        check_bot("course.py", &inverted_sign_edits, &["--function", "think"]).json()["diagnoses"]
            [0]["id"],
        "inverted-sign"
    );
    for (files, edits, expected_error) in [
        (
            "course.py",
            &[("def winner(board):", "def winner(board)")][..],
            "course.py:24: SyntaxError",
        ),
        ("camp.js", &[("const moves = [];", "const moves = [;")], "camp.js:22: SyntaxError"),
        (
            "course.py",
            &[
                ("import math", "import no_such_module as math"),
                ("-math.inf if", "math.floor(-9) if"),
            ],
            "needs the module no_such_module",
        ),
    ] {
        let run = check_bot(files, edits, &[]);
        assert!(run.code == 2 && run.err.contains(expected_error), "{}", run.err);
    }
    let run_without_python =
        feed(program().args(["check", "tests/bots/course.py"]).env("PATH", ""), b"");
    assert!(run_without_python.code == 2 && run_without_python.err.contains("Python is needed"));
}

/// Bugs that a direct test names. The empty name is for one that only a fix could.
const BUGS: &[(&str, &str, Edits)] = &[
    ("missing-line", "course.py", &[(", *diagonals]", ", diagonals[0]]")]),
    ("missing-line", "camp.js", &[("[2, 5, 8], ", "")]),
    ("empty-line-hides-win", "course.py", &[(" and a is not EMPTY", "")]),
    ("draw-before-win", SKETCH_FILES, &[("winner === null && isFull", "isFull")]),
    ("draw-not-scored", "course.py", &[(" or not actions(board)", "")]),
    ("one-side-win", "course.py", &[("O: -1", "O: 0")]),
    ("inverted-sign", "course.py", &[("X: 1, O: -1", "X: -1, O: 1")]),
    ("move-score-confused", "workshop.js", &[("return choice;", "return top;")]),
    ("rows-columns-swapped", "geeks.js", &[("new Move(row, col)]", "new Move(col, row)]")]),
    ("", SKETCH_FILES, &[("isMaximizing ? ai : human", "ai")]),
];

#[test]
fn names_a_bug_only_from_a_direct_test() {
    let find_misdiagnosis = |(expected_bug, files, edits): &(&str, &str, Edits)| {
        let run = check_bot(files, edits, &[]);
        assert_eq!(run.code, 1, "{expected_bug} in {files}: {}", run.err);
        let actual_bug = run.json()["diagnoses"][0]["id"].clone();
        (actual_bug.as_str().unwrap_or_default() != *expected_bug)
            .then(|| format!("{expected_bug} in {files} was called {actual_bug}"))
    };
    assert_eq!(BUGS.iter().filter_map(find_misdiagnosis).collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn reports_simplest_mistake_and_valid_losing_game() {
    let directory = copy_with_edits("course.py", &[(" and a is not EMPTY", "")]);
    let report = check_in_directory(&directory, &["--json", "course.py"]).json();
    let game = &report["losing_games"][0];
    let moves: Vec<&str> =
        game["moves"].as_array().unwrap().iter().map(|cell| cell.as_str().unwrap()).collect();
    let final_position = crate::run(&["solve", "--json", "--moves", &moves.join(" ")]).json();
    assert!(
        final_position["over"] == true
            && final_position["result"] != game["bot"]
            && final_position["result"] != "draw",
        "{game}"
    );
    let text_run = check_in_directory(&directory, &["course.py"]);
    assert!(
        text_run.out.contains("an empty line hides a win")
            && text_run.out.contains("the bot plays (")
            && text_run.err.contains("First mistake found")
    );
}

#[test]
fn reports_helper_that_accepts_negative_moves_in_perfect_bot() {
    let lenient_edits =
        [("action not in actions(board)", "board[action[0]][action[1]] is not EMPTY")];
    assert!(
        assert_perfect("course.py", &lenient_edits, &[]).json()["helpers"][0]["problem"]
            .as_str()
            .unwrap()
            .contains("negative move")
    );
}

#[test]
fn reports_file_and_line_of_crash() {
    for (files, edits, file, line) in [
        (
            "geeks.py",
            &[("    top, move = -1000", "    1 / (len(free(board)) - 3)\n    top, move = -1000")][..],
            "geeks.py",
            39,
        ),
        (
            SKETCH_FILES,
            &[("  board[move.x][move.y]", "  if (top < 0) null.field;\n  board[move.x][move.y]")],
            "minimax.js",
            18,
        ),
    ] {
        let report = check_bot(files, edits, &[]).json();
        assert_eq!(
            [&report["simplest_error"]["file"], &report["simplest_error"]["line"]],
            [&json!(file), &json!(line)]
        );
    }
}

#[test]
fn hanging_bot_does_not_affect_other_rows() {
    let directory =
        copy_with_edits("course.py", &[("    pick =", "    while True: pass\n    pick =")]);
    fs::copy("tests/bots/workshop.js", directory.path().join("=1+<2>.js")).unwrap();
    fs::write(directory.path().join("empty.py"), "").unwrap();
    let run = check_in_directory(
        &directory,
        &"--each . --threads 2 --timeout 1 --csv marks.csv --junit marks.xml"
            .split(' ')
            .collect::<Vec<_>>(),
    );
    let verdicts: Vec<&str> =
        run.out.lines().map(|line| line.split_whitespace().nth(1).unwrap()).collect();
    assert_eq!((run.code, verdicts), (2, vec!["verdict", "perfect", "flawed", "unreadable"]));
    let read_output = |name: &str| fs::read_to_string(directory.path().join(name)).unwrap();
    assert!(
        read_output("marks.csv").contains("\"'=1+<2>.js\",\"perfect\"")
            && read_output("marks.xml").contains("name=\"=1+&lt;2&gt;.js\"")
    );
}

#[cfg(unix)]
#[test]
fn reports_command_failures_and_protocol_errors() {
    let directory = tempfile::tempdir().unwrap();
    let get_error_text = |script: &str| {
        check_in_directory(&directory, &["--json", "--", "sh", "-c", script]).json()["simplest_error"]["text"]
            .to_string()
    };
    assert!(get_error_text("echo oops >&2; exit 7").contains("oops"));
    assert!(get_error_text("yes thinking").contains("thinking"));
    assert!(get_error_text("while read line; do echo b2; done").contains("already taken"));
    assert_eq!(check_in_directory(&directory, &["--", "no-such-program"]).code, 2);
    assert_eq!(check_in_directory(&directory, &["--time", "0.2", "--", "sleep", "60"]).code, 3);
}
