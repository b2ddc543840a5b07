//! Tests `--require`, `--weights` and `--feedback`.

use crate::grading::{create_directory, run_check};
use serde_json::{Value, json};
use std::fs;

pub const ALPHA_BETA_BOT: &str = include_str!("../games/searches/negamax.js");
const FIRST_CELL_BOT: &str = "function computerMove(board) { return board.indexOf(''); }";
const FUNCTION_FLAGS: [&str; 5] =
    ["--threads=1", "--side=o", "--function=computerMove", "--marks=X,O,", "--layout=flat"];

/// Returns a bot that never sees a win on one diagonal.
pub fn create_flawed_bot() -> String {
    ALPHA_BETA_BOT.replace("[2, 4, 6]", "[2, 4, 7]")
}

fn list_failed_criteria(report: &Value) -> Vec<&str> {
    let criteria = report["grade"]["criteria"].as_array().unwrap().iter();
    criteria
        .filter(|result| result["passed"] == false)
        .map(|result| result["name"].as_str().unwrap())
        .collect()
}

#[test]
fn grades_each_kind_of_search_against_requirement_and_weights() {
    let minimax_bot = ALPHA_BETA_BOT.replace("if (best >= beta) break;", "");
    let rule_bot = format!(
        "{}function computerMove(board) {{
          const isWinning = (cell, mark) => board[cell] === '' && isWon(board.with(cell, mark));
          const cells = [4, 0, 2, 6, 8, 1, 3, 5, 7];
          return cells.find((cell) => isWinning(cell, 'O')) ?? cells.find((cell) => isWinning(cell, 'X'))
            ?? cells.find((cell) => board[cell] === '');
        }}",
        ALPHA_BETA_BOT.split_once("function alphaBeta").unwrap().0
    );
    let directory = create_directory(&[
        ("class/a.js", ALPHA_BETA_BOT.as_bytes()),
        ("class/b.js", minimax_bot.as_bytes()),
        ("class/c.js", rule_bot.as_bytes()),
        ("class/d.js", FIRST_CELL_BOT.as_bytes()),
    ]);
    let arguments = [
        "--each",
        "class",
        "--json",
        "--require=alpha-beta",
        "--weights=helpers=0,prunes=30",
        "--csv=grades.csv",
    ];
    let rows = run_check(&directory, &[&arguments[..], &FUNCTION_FLAGS].concat()).objects();
    let summarize_row = |row: &Value| {
        json!([
            row["verdict"],
            row["search"]["kind"],
            row["requirement"]["is_met"],
            row["grade"]["score"],
            list_failed_criteria(row)
        ])
    };
    let expected = [
        json!(["perfect", "alpha-beta", true, 110.0, []]),
        json!(["perfect", "minimax", false, 60.0, ["perfect", "prunes"]]),
        json!(["flawed", "none", false, 45.0, ["never-loses", "perfect", "prunes"]]),
        json!([
            "flawed",
            "none",
            false,
            15.0,
            ["takes-wins", "blocks", "never-loses", "perfect", "prunes"]
        ]),
    ];
    assert_eq!(rows.iter().map(summarize_row).collect::<Vec<_>>(), expected);
    let table = fs::read_to_string(directory.path().join("grades.csv")).unwrap();
    assert!(table.contains("never prunes.\",\"b.js\",\"minimax\",59705,60,"), "{table}");
}

#[test]
fn unmet_requirement_exits_with_1_and_says_why() {
    let bot = ALPHA_BETA_BOT.replace("if (best >= beta) break;", "");
    let directory = create_directory(&[("bot.js", bot.as_bytes())]);
    let run = run_check(&directory, &["bot.js", "--threads=1", "--require=alpha-beta"]);
    assert!(run.code == 1 && run.out.contains("minimax never prunes"), "{}", run.out);
}

#[test]
fn feedback_has_line_and_hint_and_diff_only_on_request() {
    let directory = create_directory(&[
        ("class/ada.js", create_flawed_bot().as_bytes()),
        ("class/alan.pdf", b"%PDF"),
    ]);
    let grade_class = |flags: &[&str]| {
        run_check(
            &directory,
            &[
                &["--each", "class", "--feedback=class/out", "--fix-time=10m"],
                flags,
                &FUNCTION_FLAGS,
            ]
            .concat(),
        )
    };
    let path = directory.path().join("class/out/ada.txt");
    grade_class(&[]);
    let feedback = fs::read_to_string(&path).unwrap();
    assert!(feedback.contains("ada.js:2") && feedback.contains("Score: "), "{feedback}");
    assert!(!feedback.contains("[2, 4, 6]"), "{feedback}");

    fs::write(&path, feedback + "See me.").unwrap();
    let run = grade_class(&["--fix=diff"]);
    assert!(run.code == 2 && run.out.is_empty() && run.err.contains("ada.txt"), "{}", run.err);
    grade_class(&["--fix=diff", "--force"]);
    assert!(fs::read_to_string(&path).unwrap().contains("[2, 4, 6]"));
    assert_eq!(fs::read_dir(path.parent().unwrap()).unwrap().count(), 2);
}

#[test]
fn rejects_invalid_grading_flags_before_checking() {
    let directory = create_directory(&[("class/ada/bot.js", b""), ("notes.json", b"{}")]);
    for (arguments, expected_text) in [
        ("class --weights speed=1", "the criteria are helpers, legal-moves"),
        ("class --weights perfect=-1", "from 0 to"),
        ("class --weights perfect=NaN", "from 0 to"),
        ("class --weights blocks=1,blocks=2", "given twice"),
        ("class --feedback out", "--each"),
        ("--each class --gradescope results.json", "cannot be used with"),
        ("--each class --feedback class", "holds submissions"),
        ("--each class --feedback class/ada/out", "holds submissions"),
        ("class --gradescope notes.json", "--force"),
        ("class --gradescope class/ada/bot.js --force", "would be overwritten"),
    ] {
        let run = run_check(&directory, &arguments.split(' ').collect::<Vec<_>>());
        assert!(run.code == 2 && run.err.contains(expected_text), "{arguments}: {}", run.err);
    }
}
