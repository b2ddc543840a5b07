//! Tests `noughts trace`: search options, exercises and drawings.

use crate::{run, run_with};
use serde_json::json;
use std::collections::HashSet;
use std::fs;

const TREE: &str = "[[3,12,8],[2,4,6],[14,5,2]]";

fn run_trace(flags: &str) -> crate::Run {
    run(&["trace"].into_iter().chain(flags.split(' ')).collect::<Vec<_>>())
}

#[test]
fn prints_node_names_and_pruned_leaves() {
    let text = run_trace(&format!("--tree {TREE}")).out;
    for expected in [
        "A:[B:[E:3, F:12, G:8], C:[H:2, I:4, J:6], D:[K:14, L:5, M:2]]",
        "Pruned under C: I, J.",
        "Best move: #1, to B\n",
        "Pruned leaves: 5, 6\nThat is 2 of 9, counting from the left: I = 4, J = 6\n",
    ] {
        assert!(text.contains(expected), "{expected} is not in {text}");
    }
    let right_to_left = run_trace("--json --order right-to-left --tree [[6,4,2],[8,12,3]]").json();
    assert_eq!(
        [&right_to_left["best"], &right_to_left["pruned_leaves"]],
        [&json!("#2"), &json!([1, 2])]
    );
}

#[test]
fn comparison_counts_match_individual_searches() {
    let counts = &run_trace("x../.../... --compare --json").json()["counts"];
    for (name, flags) in [
        ("minimax", "--algorithm minimax"),
        ("right_to_left", "--order right-to-left"),
        ("symmetry", "--symmetry"),
        ("remember", "--remember"),
    ] {
        let single_search = run_trace(&format!("x../.../... --summary --json {flags}")).json();
        assert_eq!(counts[name], single_search["nodes"], "{name}");
        assert_ne!(counts[name], counts["natural"], "{name}");
    }
}

#[test]
fn parses_adjacency_dictionary_from_source_code() {
    let program =
        "tree = {\r\n 'A': ['B', 'C'],  # the root\r\n 'B': [3, 5], 'C': [2, 9],\r\n}\r\n";
    let result = run_with(&["trace", "--tree-file", "-", "--summary", "--json"], program).json();
    assert_eq!([&result["value"], &result["best"]], [&json!(3), &json!("B")]);
}

#[test]
fn seed_generates_practice_tree_and_blank_omits_answers() {
    let solved = run_trace("--seed class --depth 2 --json").json();
    assert_eq!([&solved["tree"], &solved["value"]], [&json!("[[12,11],[-3,-4,2]]"), &json!(11)]);
    let blank = run_trace("--seed class --depth 2 --json --blank").json();
    assert_eq!(blank, json!({ "seed": "class", "tree": "[[12,11],[-3,-4,2]]" }));
    // 11 is a leaf value, and also the value of two inner nodes, of an α and of a β.
    for (format, value_marker) in [("svg", " 11<"), ("tikz", " 11}"), ("dot", "=11")] {
        let flags = format!("--seed class --depth 2 --strict --format {format}");
        let (blank, answer) = (run_trace(&format!("{flags} --blank")).out, run_trace(&flags).out);
        assert!(answer.contains(value_marker) && !blank.contains(value_marker), "{format}");
        assert!(answer.contains("dash") && !blank.contains("dash"), "{format}");
        for sheet in [blank, answer] {
            assert!(sheet.contains("Seed: class. Depth: 2.") && sheet.contains("Prune when"));
        }
    }
}

#[test]
fn escapes_labels_and_seeds_in_latex() {
    let label = r#"["\\input{x}% $_&#": 1, "树": 2]"#;
    let source = run(&["trace", "--format", "tikz", "--tree", label]).out;
    assert!(source.contains(r"{\texttt{\symbol{92}}input\{x\}\% \$\_\&\#}"), "{source}");
    assert!(source.contains("[U+6811]"));
    assert!(source.contains(r"\usepackage{tikz}"), "{source}");
    assert!(run_trace("--format tikz --seed a_b%").out.contains(r"Seed: a\_b\%."));
}

#[test]
fn rejects_invalid_flag_combinations_by_name() {
    for (flags, expected) in [
        ("--seed a --depth 5", "from 2 to 4"),
        ("--seed a --tree [1,2]", "--tree"),
        ("--tree [1,2] --depth 2", "--depth"),
        ("--tree [1,2] --remember", "--remember"),
        ("--tree MIN:[1,2]", "marked \"MIN\""),
        ("--tree [(0.25,4),(0.5,16)]", "add up to 0.75"),
        ("--tree 3,5,6,9,1,2,0,-1", "Give the branching factor: 2,"),
        ("--seed a --depth 4 --branching 5", "from 2 to 4"),
        ("--each-step", "--output"),
        ("--each-step --output unused", "at most 1,000 steps"),
        ("--tree [1,2] --each-step --output unused --json", "drawing format"),
        ("--students unused --output unused --tree [1,2]", "--tree"),
        ("--tree [{children:[1]},{children:[2]}]", "list of trees"),
        ("--evaluation textbook", "--depth"),
        ("--game 4,4,4 --depth 2 --evaluation textbook", "three in a row"),
        ("--game gomoku --summary", "--depth"),
        ("--game gomoku --depth 6 --order best-first", "smaller --depth"),
    ] {
        let result = run_trace(flags);
        assert!(result.code == 2 && result.err.contains(expected), "{flags}: {}", result.err);
    }
}

#[test]
fn shows_chance_arithmetic_in_every_format() {
    let flags = "--tree [[(0.25,4),(0.75,16)],chance:[1,2,7]]";
    let text = run_trace(flags).out;
    for expected in
        ["0.25 × 4 + 0.75 × 16 = 13", "(1 + 2 + 7) / 3 = 10/3 ≈ 3.333", "cannot prune through"]
    {
        assert!(text.contains(expected), "{expected} is not in {text}");
    }
    let events = &run_trace(&format!("{flags} --json")).json()["events"];
    assert_eq!([&events[1]["player"], &events[2]["probability"]], [&json!("chance"), &json!(0.25)]);
    assert_eq!(events[8]["arithmetic"], "0.25 × 4 + 0.75 × 16 = 13");
    for (format, product) in
        [("svg", "0.75×16"), ("dot", "0.75×16"), ("tikz", r"0.75\ensuremath{\times}16")]
    {
        let [answer, blank] = ["--sheet", "--blank"]
            .map(|kind| run_trace(&format!("{flags} --format {format} {kind}")).out);
        assert!(answer.contains(product) && !blank.contains(product), "{format}");
        assert!(
            blank.contains("CHANCE") && blank.contains("1/3") && !blank.contains("10/3"),
            "{format}"
        );
    }
}

#[test]
fn random_opponent_is_compared_with_minimax() {
    // A perfect first player beats a random opponent in 191 games of 192, and never loses.
    let text = run_trace("--algorithm expectimax --summary --symmetry --remember").out;
    assert!(text.contains("Value: 191/192 ≈ 0.995") && text.contains("minimax agrees"), "{text}");
    let text = run_trace(".o./..x/.x. --algorithm expectimax --summary").out;
    assert!(text.contains("Value: -13/15") && text.contains("a gamble"), "{text}");
    let result = run_trace("--tree [[2,4],[0,20]] --algorithm expectimax --json --summary").json();
    assert_eq!([&result["best"], &result["minimax"]["best"]], [&json!("#2"), &json!("#1")]);
}

#[test]
fn each_step_writes_figures_with_one_layout() {
    let directory = tempfile::tempdir().unwrap();
    let arguments =
        ["trace", "--tree", TREE, "--each-step", "--output", directory.path().to_str().unwrap()];
    assert_eq!(run(&arguments).code, 0);
    let step_count =
        run_trace(&format!("--tree {TREE} --json")).json()["events"].as_array().unwrap().len();
    assert_eq!(fs::read_dir(&directory).unwrap().count(), step_count);
    let figures: Vec<String> = (0..step_count)
        .map(|step| {
            fs::read_to_string(directory.path().join(format!("step-{step:03}.svg"))).unwrap()
        })
        .collect();
    for marker in ["<svg", ">M<"] {
        let lines: HashSet<_> = figures
            .iter()
            .map(|figure| figure.lines().find(|line| line.contains(marker)).unwrap())
            .collect();
        assert_eq!(lines.len(), 1, "{lines:?}");
    }
    assert!(figures[1].contains("MAX tries B.") && !figures[1].contains("dasharray"));
    assert!(figures[step_count - 1].contains("dasharray"));
    assert!(run(&arguments).err.contains("is not empty"));
    assert_eq!(run(&[&arguments[..], &["--force"]].concat()).code, 0);
}

#[test]
fn students_get_sheets_and_keys_that_seed_reproduces() {
    let directory = tempfile::tempdir().unwrap();
    let (roster, output) = (directory.path().join("class.csv"), directory.path().join("homework"));
    let arguments = [
        "trace",
        "--seed",
        "hw1",
        "--students",
        roster.to_str().unwrap(),
        "--output",
        output.to_str().unwrap(),
    ];
    fs::write(&roster, "Class 3\nid;Name\n1;a\n2;a\n").unwrap();
    assert!(run(&arguments).err.contains("\"a\" twice") && !output.exists());
    fs::write(&roster, "id,Name\r\n1,\"Ç, b\"\r\n2,ç/B\r\n\r\n3,=甲()\r\n").unwrap();
    assert_eq!(run(&arguments).code, 0);
    let read_file = |name: &str| fs::read_to_string(output.join(name)).unwrap();
    for (stem, seed) in [("Ç-b", "hw1 Ç, b"), ("ç-B-2", "hw1 ç/B"), ("甲", "hw1 =甲()")] {
        for (group, flag) in [("sheets", "--blank"), ("answers", "--sheet")] {
            let expected =
                run(&["trace", "--seed", seed, "--branching", "3", "--format", "svg", flag]).out;
            assert_eq!(read_file(&format!("{group}/{stem}.svg")), expected);
            assert!(read_file(&format!("{group}.html")).contains(&expected));
        }
    }
    assert!(read_file("answers.csv").contains("\n'=甲(),甲.svg,"));
}
