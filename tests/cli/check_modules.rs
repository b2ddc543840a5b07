//! Tests `noughts check` on the modules in `tests/bots/modules`. Each exposes its move function in
//! a different way.

use crate::check_functions::{Edits, check_bot, check_in_directory, copy_with_edits};
use crate::run;
use serde_json::{Value, json};

fn get_report(name: &str, edits: Edits) -> Value {
    let output = check_bot(&format!("modules/{name}"), edits, &[]);
    assert!(output.code < 2, "{name} {edits:?}: {}", output.err);
    output.json()
}

fn get_error_output(name: &str, edits: Edits) -> String {
    let output = check_bot(&format!("modules/{name}"), edits, &[]);
    assert!(output.code == 2 && output.out.is_empty(), "{name} {edits:?}: {}", output.out);
    output.err
}

fn assert_perfect_with_call(name: &str, expected_call: &str) {
    let output = run(&["check", "--json", "--threads=1", &format!("tests/bots/modules/{name}")]);
    assert_eq!(output.code, 0, "{name}: {}{}", output.out, output.err);
    let report = output.json();
    assert!(
        report["positions"] == 4520 && report["reading"].to_string().contains(expected_call),
        "{report}"
    );
}

#[test]
fn calls_outermost_python_function() {
    for (name, expected_call) in [
        ("class_method.py", "Game().find_best_move()"),
        ("constant_taken_for_board.py", "best_move()"),
        ("default_arg_board.py", "best_move()"),
        ("dict_board.py", "compMove()"),
        ("extra_return_values.py", "findBestMove(board)"),
        ("marks_set_at_start.py", "best_move(board)"),
        ("notebook.ipynb", "best_move(board)"),
        ("plain_grid.py", "best_move(board)"),
        ("players.py", ".get_move(table)"),
        ("score_move_pair.py", "getBestMove(state, player)"),
        ("sibling_module", "best_move(board)"),
        ("side_from_variable.py", "findBestMove(board)"),
        ("two_files", "minimax(board)"),
        ("window.py", "think(cells, me)"),
    ] {
        assert_perfect_with_call(name, expected_call);
    }
}

#[test]
fn fills_numpy_board_in_place() {
    assert_perfect_with_call("numpy_board.py", "best_move()");
}

#[test]
fn calls_outermost_javascript_function() {
    for (name, expected_call) in [
        ("closure.js", "reply()"),
        ("const_board_colours.js", "playComputerMove()"),
        ("depth_argument.js", "minimax(cells, mark, depth)"),
        ("es_module.js", "findBestMove(b)"),
        ("typed", ".choose(cells)"),
    ] {
        assert_perfect_with_call(name, expected_call);
    }
}

#[test]
fn infers_parameters_and_move_format_from_usage() {
    let cases: [(&str, Edits, &str); 4] = [
        (
            "window.py",
            &[("def think(cells, me):\n    return look(cells, me, -1, 1)[1]", "")],
            "look(cells, me, lo, hi)",
        ),
        (
            "window.py",
            &[(
                "return look(cells, me, -1, 1)[1]",
                "i = look(cells, me, -1, 1)[1]\n    return 7 - i // 3 * 3 + i % 3",
            )],
            "from the far end",
        ),
        ("closure.js", &[("    cells[choice] = 1;\n", "")], "reply()"),
        (
            "window.py",
            &[(
                "def think(cells, me):\n",
                "level = 'easy'\ndef toughen():\n    global level\n    level = 'hard'\ndef think(cells, me):\n    if level == 'easy':\n        return cells.index('.')\n",
            )],
            "as a game would set them: level",
        ),
    ];
    for (name, edits, expected_note) in cases {
        let report = get_report(name, edits);
        assert!(
            report["verdict"] == "perfect" && report["reading"].to_string().contains(expected_note),
            "{report}"
        );
    }
}

#[test]
fn restricts_mark_counting_bot_to_its_move_order() {
    let mark_count_edits = [
        ("'O' if mine else 'X'", "'O' if len(free(board)) % 2 == 0 else 'X'"),
        (
            "    return max(free(board), key=lambda m: score_after(board, m[0], m[1], True))",
            "    def rate(m):\n        after = [row[:] for row in board]\n        after[m[0]][m[1]] = 'O'\n        return minimax(after, False)\n    return max(free(board), key=rate)",
        ),
    ];
    let report = get_report("plain_grid.py", &mark_count_edits);
    assert_eq!([&report["verdict"], &report["positions"]], [&json!("perfect"), &json!(2097)]);
}

#[test]
fn gives_no_verdict_if_calling_convention_may_cause_mistake() {
    let return_statement = "return look(cells, me, -1, 1)[1]";
    for unparsable_return in [
        "return f'cell {look(cells, me, -1, 1)[1]}'",
        "return [i for i in range(9) if cells[i] == '.' and look(cells, me, -1, 1)]",
    ] {
        let report = get_report("window.py", &[(return_statement, unparsable_return)]);
        assert!(
            report["verdict"] == "perfect" && report["reading"].to_string().contains("look("),
            "{report}"
        );
    }
    let cases: [(Edits, &str); 4] = [
        (
            &[(
                return_statement,
                "return look(cells, me, -1, 1)[1] if me == 'o' else [look(cells, me, -1, 1), cells.index('.')][1]",
            )],
            "--side o",
        ),
        (
            &[(
                return_statement,
                "return look(cells, me, -1, 1)[1]\n\ndef hurry(cells, me):\n    return look(cells, me, -2, -1)[1]",
            )],
            "--function",
        ),
        (
            &[
                ("def think", "history = []\ndef note(cell):\n    history.append(cell)\ndef think"),
                (return_statement, "return look(cells, me, -1, 1 if history else -0.5)[1]"),
            ],
            "no verdict",
        ),
        (
            &[
                ("def think", "seen = {}\ndef think"),
                (
                    return_statement,
                    "seen[len(seen)] = 1\n    return look(cells, me, -1, 1)[1] if len(seen) < 99 else cells.index('.')",
                ),
            ],
            "not again in a fresh process",
        ),
    ];
    for (edits, expected_text) in cases {
        let message = get_error_output("window.py", edits);
        assert!(message.contains(expected_text), "{edits:?}: {message}");
    }
}

#[test]
fn gives_no_verdict_for_guessed_constructor_arguments() {
    assert!(get_error_output("made_up_arguments.py", &[]).contains("no verdict"));
}

#[test]
fn reports_runnable_witness_for_flaw() {
    let report = get_report("too_wrong_to_read.py", &[]);
    let (expected_call, text) =
        (report["witness"]["inputs"][0].as_str().unwrap(), &report["witness"]["text"]);
    let program = format!("from too_wrong_to_read import *; print({expected_call})");
    let mut python = std::process::Command::new("python3");
    let output =
        python.args(["-B", "-c", &program]).current_dir("tests/bots/modules").output().unwrap();
    let cell = String::from_utf8(output.stdout).unwrap();
    assert!(text.as_str().unwrap().contains(&format!("gives {}.", cell.trim())), "{text}: {cell}");
    assert_eq!(
        [&report["fault"]["function"], &report["fault"]["line"]],
        [&json!("getBestMove"), &json!(17)]
    );
}

#[test]
fn attributes_fault_to_caller_of_correct_search() {
    for (name, expected_text) in
        [("caller_bug.js", "though it is X's turn"), ("caller_depth.py", "passes 2 as the depth")]
    {
        let report = get_report(name, &[]);
        let text = report["fault"]["text"].to_string();
        assert!(
            text.contains("its caller is wrong") && text.contains(expected_text),
            "{name}: {text}"
        );
        assert_eq!([&report["fault"]["line"], &report["diagnoses"]], [&Value::Null, &json!([])]);
    }
}

#[test]
fn reports_fault_location_without_matching_diagnosis() {
    let directory = copy_with_edits(
        "modules/window.py",
        &[("    return top, where", "    return worth, where")],
    );
    let text = check_in_directory(&directory, &["modules/window.py"])
        .out
        .split_whitespace()
        .collect::<Vec<_>>()
        .join(" ");
    for expected_text in [
        "window.py:18",
        "The moves that it tried gave",
        "should have returned",
        "18: return worth, where",
    ] {
        assert!(text.contains(expected_text), "{text}");
    }
    assert!(!text.contains("The bug"), "{text}");
}

#[test]
fn traces_min_max_counterpart_that_recursion_omits() {
    let report = get_report("calls_wrong_twin.py", &[]);
    assert_eq!(report["fault"]["function"], "max_value", "{report}");
    assert_ne!(report["diagnoses"][0]["id"], "move-not-undone");
}

#[test]
fn diagnoses_runtime_failures_by_kind() {
    let cases: [(&str, Edits, &str); 3] = [
        ("untouched_template.py", &[], "empty-template"),
        (
            "es_module.js",
            &[("if (!b[i]) { b[i] = mine ? 'O' : 'X';", "if (!b[i]) { b[i] == mine;")],
            "endless-recursion",
        ),
        (
            "window.py",
            &[("    top, where = -2", "    1 / (cells.count('.') - 5)\n    top, where = -2")],
            "crash",
        ),
    ];
    for (name, edits, expected_id) in cases {
        assert_eq!(get_report(name, edits)["diagnoses"][0]["id"], expected_id, "{name} {edits:?}");
    }
}

#[test]
fn initializes_global_counter_from_main_block() {
    let edits: Edits = &[
        ("    flat = [", "    global calls\n    calls += 1\n    flat = ["),
        ("best or (0, 0)\n", "best or (0, 0)\n\nif __name__ == '__main__':\n    calls = 0\n"),
    ];
    assert_eq!(get_report("score_move_pair.py", edits)["verdict"], "perfect");
}
