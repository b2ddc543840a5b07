//! `solve`, `analyse`, `verify` and `trace`.

use crate::{program, run, run_with};
use serde_json::json;
use std::process::Stdio;

#[test]
fn solve_and_analyse_print_the_documented_json() {
    let solve_output = run(&["solve", "--json", "xx./oo./..."]).json();
    assert_eq!(solve_output["game"], json!({ "cols": 3, "rows": 3, "k": 3 }));
    assert_eq!(
        [&solve_output["turn"], &solve_output["over"], &solve_output["result"]],
        [&json!("x"), &json!(false), &json!("x")]
    );
    assert_eq!(solve_output["best"], json!({ "cell": "c3", "row": 0, "col": 2 }));
    let analyse_output = run(&["analyze", "--json", "xx./oo./..."]).json();
    assert_eq!(
        analyse_output["moves"][0],
        json!({ "cell": "c3", "row": 0, "col": 2, "result": "x", "plies": 1 })
    );
    assert_eq!(
        analyse_output["moves"][1],
        json!({ "cell": "c2", "row": 1, "col": 2, "result": "draw", "plies": null })
    );
    let finished_game = run(&["analyse", "--json", "xxx/oo./..."]).json();
    assert_eq!(
        [&finished_game["over"], &finished_game["result"], &finished_game["best"]],
        [&json!(true), &json!("x"), &json!(null)]
    );
}

#[test]
fn analyse_prints_move_values_and_winner() {
    let stdout = run(&["analyse", ".o./.x./..."]).out;
    assert!(
        stdout.contains("X to move")
            && stdout.contains("W5")
            && stdout.contains("X wins by playing")
            && stdout.contains("Winning line"),
        "{stdout}"
    );
    assert!(!stdout.contains('\u{1b}'));
}

#[test]
fn timeout_exits_3_with_partial_result() {
    let solve_output = run(&["solve", "--game", "9,9,5", "--time", "0.05"]);
    assert!(
        solve_output.code == 3 && solve_output.out.contains("O cannot win"),
        "{}",
        solve_output.out
    );
    let analyse_output =
        run(&["analyse", "--json", "--game", "gomoku", "--moves", "h8 h9", "--time", "0.3"]);
    assert_eq!((analyse_output.code, &analyse_output.json()["result"]), (3, &json!("unknown")));
    assert!(
        analyse_output.json()["estimate"]["line"].is_array()
            && analyse_output.err.contains("Stopped after")
    );
}

#[cfg(unix)]
#[test]
fn sigint_prints_partial_result_and_writes_no_proof() {
    let directory = tempfile::tempdir().unwrap();
    let mut command = program();
    command.args(["solve", "--json", "--game", "9,9,5", "--proof", "p"]).current_dir(&directory);
    let child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    std::thread::sleep(std::time::Duration::from_millis(700));
    std::process::Command::new("sh")
        .args(["-c", &format!("kill -INT {}", child.id())])
        .status()
        .unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!(output.status.code(), Some(3));
    assert!(String::from_utf8_lossy(&output.stdout).contains(r#""cannot_win":["o"]"#));
    assert!(String::from_utf8_lossy(&output.stderr).contains("the solve was interrupted"));
    assert_eq!(std::fs::read_dir(&directory).unwrap().count(), 0);
}

#[test]
fn verify_accepts_proof_and_rejects_truncated_copy() {
    let directory = tempfile::tempdir().unwrap();
    let path = directory.path().join("draw.proof");
    assert_eq!(
        run(&["solve", "--game", "5,5,4", "--memory", "1M", "--proof", path.to_str().unwrap()])
            .code,
        0
    );
    let verify_output = run(&["verify", path.to_str().unwrap()]);
    assert!(
        verify_output.code == 0
            && verify_output.out.contains("5,5,4")
            && verify_output.out.contains("neither side can force a win")
    );
    let bytes = std::fs::read(&path).unwrap();
    let truncated_output = run_with(&["verify", "--json", "-"], &bytes[..bytes.len() - 9]);
    assert_eq!((truncated_output.code, &truncated_output.json()["valid"]), (1, &json!(false)));
    assert_eq!(run(&["verify", "no-such-file"]).code, 2);
    assert_eq!(run(&["solve", "--game", "9,9,5", "--proof", "no-such-directory/p"]).code, 2);
}

#[test]
fn broken_pipe_exits_0() {
    let mut child = program()
        .args(["trace", "--algorithm", "minimax"])
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    drop(child.stdout.take());
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()));
}

#[test]
fn trace_prints_each_format() {
    let tree = "[[3,12,8],[2,4,6],[14,5,2]]";
    let trace_json = run(&["trace", "--json", "--algorithm", "alpha-beta", "--tree", tree]).json();
    assert_eq!(
        [&trace_json["value"], &trace_json["nodes"], &trace_json["pruned_leaves"]],
        [&json!(3), &json!(11), &json!([5, 6])]
    );
    assert_eq!(
        trace_json["events"][0],
        json!({ "event": "enter", "depth": 0, "player": "max", "alpha": "-inf", "beta": "inf" })
    );
    assert!(
        run_with(&["trace", "--json", "--summary", "--tree-file", "-"], tree)
            .json()
            .get("events")
            .is_none()
    );
    assert!(run(&["trace", "--tree", tree]).out.contains("│ MIN can already hold this to 2"));
    assert_eq!(run(&["trace", "--json", "--summary", "--fresh-window"]).json()["nodes"], 30_710);
    assert!(run(&["trace", tree]).err.contains("put --tree before it"));
    let labelled_tree = r#"["<b>&\"]; x [label=\\": 1, 2]"#;
    assert!(
        run(&["trace", "--format", "svg", "--tree", labelled_tree])
            .out
            .contains("&lt;b&gt;&amp;&quot;]")
    );
    assert!(
        run(&["trace", "--format", "dot", "--tree", labelled_tree])
            .out
            .contains(r#"label="<b>&amp;\"]; x [label=\\\n1""#)
    );
}

#[test]
fn trace_over_limit_suggests_depth_flag() {
    for arguments in [&["trace", "--game", "4,4,4"][..], &["trace", "--format", "svg"]] {
        let output = run(arguments);
        assert!(
            output.code == 2 && output.out.is_empty() && output.err.contains("--depth"),
            "{}",
            output.err
        );
    }
}
