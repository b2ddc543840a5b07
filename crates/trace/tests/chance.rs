//! Tests the notations of chance nodes, expectiminimax, and expectimax on boards.

use noughts_engine::Position;
use noughts_engine::textbook::Game;
use noughts_trace::comparison::compare_with_minimax;
use noughts_trace::tree::{self, ParseErrorKind};
use noughts_trace::{
    Algorithm, Number, Options, Order, Recording, SearchProblem, Summary, summarise_search,
};

fn create_options(algorithm: Algorithm) -> Options {
    Options { algorithm, ..Options::default() }
}

fn create_problem(text: &str, options: Options) -> SearchProblem {
    let tree = tree::parse_tree(text, None).unwrap_or_else(|error| panic!("{text}: {error:?}"));
    SearchProblem::from_tree(tree, options).unwrap_or_else(|error| panic!("{text}: {error:?}"))
}

fn search_tree(text: &str, options: Options) -> Summary {
    summarise_search(&mut create_problem(text, options), 10_000).unwrap()
}

#[test]
fn parses_chance_labels_in_every_notation() {
    let templates = [
        "MAX:[LABEL:[1, 20, 9], 7]",
        "[LABEL(1, 20, 9), 7]",
        "['A', ['LABEL', 1, 19], 7]",
        "['A', ('B', 'LABEL', [1, 19]), 7]",
        "[LABEL:['B', 1, 19], 7]",
        "[LABEL:3, LABEL:[1, 19]]",
        "LABEL:[1, 19]",
        r#"{"A": {"LABEL": [1, 19], "C": 7}}"#,
        r#"{"max": [{"LABEL": [1, 19]}, {"min": [7, 70]}]}"#,
        r#"{"children": [{"type": "LABEL", "children": [2, 18]}, 7]}"#,
        "Node('A', children=[Node('LABEL', children=[2, 18]), 7])",
        "{'A': ['LABEL', 7], 'LABEL': [1, 19]}",
        "A: LABEL 7\nLABEL: 1 19",
    ];
    for label in
        ["CHANCE", "cHaNcE", "chance_1", "Expectation", "avg", "RandomNode", "机会节点", "Şans"]
    {
        for text in templates.map(|template| template.replace("LABEL", label)) {
            assert_eq!(search_tree(&text, Options::default()).value, 10.0, "{text}");
        }
    }
}

#[test]
fn parses_probabilities_in_every_notation() {
    for text in [
        "[[(0.25, 4), (0.75, 16)], 7]",
        "[[(4, 0.25), (16, 0.75)], 7]",
        "[(0.25, 4), (0.75, 16)]",
        "[chance[(1/4, 4), (75%, 16)], 7]",
        "[chance:[[0.25, 4], [0.75, 16]], 7]",
        "[[(0.25, [4, 5]), (0.75, MIN:[16, 17])], 7]",
        "[[(1, 13)], [(0.5, 6), (0.5, 8)]]",
        "[[(0, 99), (0.25, 4), (0.75, 16)], 7]",
        "[[(0.3333333, 12), (0.3333333, 13), (0.3333333, 14)], 7]",
        "[dice:[(0.25, 4), (0.75, 16)], 7]",
        "['A', ['B', ('D', 0.25, 4), ('E', 0.75, 16)], 7]",
        "[{0.25: 4, 0.75: 16}, [25%: 4, 75%: 8]]",
        r#"[[{"p": 0.25, "v": 4}, {"p": 0.75, "v": 16}], 7]"#,
        r#"{"type": "chance", "children": [{"prob": 0.25, "value": 4}, {"probability": 0.75, "node": {"children": [16]}}]}"#,
        r#"{"type": "chance", "children": [[0.25, 4], [0.75, {"value": 16}]]}"#,
        r#"{"children": [4, 16], "probabilities": [0.25, 0.75]}"#,
        "{'A': [('B', 0.25), ('C', 0.75)], 'B': 4, 'C': 16}",
        "{'R': ['A', 7], 'A': [(0.25, 'B'), (0.75, 'C')], 'B': [4, 5], 'C': 16}",
    ] {
        assert_eq!(search_tree(text, Options::default()).value, 13.0, "{text}");
    }
}

#[test]
fn rejects_invalid_or_ambiguous_chance_nodes() {
    let invalid = |word: &str| ParseErrorKind::InvalidProbability { word: word.into() };
    let ambiguous = |label: &str| ParseErrorKind::AmbiguousChanceLabel { label: label.into() };
    for (text, expected) in [
        ("[[(0.25, 4), (0.5, 16)], 7]", ParseErrorKind::ProbabilitySum { sum: 0.75 }),
        ("[[(0.33, 4), (0.33, 5), (0.33, 6)], 7]", ParseErrorKind::ProbabilitySum { sum: 0.99 }),
        ("chance:[[0.7, 4], [0.7, 16]]", ParseErrorKind::ProbabilitySum { sum: 1.4 }),
        ("[{0.25: 4, 0.5: 16}, 7]", ParseErrorKind::ProbabilitySum { sum: 0.75 }),
        ("[[(1.5, 4), (-0.5, 16)], 7]", invalid("1.5")),
        ("chance:[(0.5, 4), (1.5, 16)]", invalid("1.5")),
        ("{children: [4, 16], probs: [2, -1]}", invalid("2")),
        ("chance:[(0.25, 4), 16]", ParseErrorKind::MissingProbability),
        ("{children: [{prob: 1, value: 4}, 16]}", ParseErrorKind::MissingProbability),
        ("{children: [4, 16], probs: [1]}", ParseErrorKind::MissingProbability),
        ("MAX:[(0.25, 4), (0.75, 16)]", ParseErrorKind::PlayerAtChanceNode),
        ("[[[0.25, 4], [0.75, 16]], 7]", ParseErrorKind::AmbiguousProbabilities),
        ("[[[0.5, 1], [0.5, -1]], 0]", ParseErrorKind::AmbiguousProbabilities),
        ("[dice:[1, 2], coin:[3, 4]]", ambiguous("dice")),
        ("['last chance':[1, 2], 3]", ambiguous("last chance")),
        ("chance: 1 20 9", ambiguous("chance")),
    ] {
        assert_eq!(
            tree::parse_tree(text, None).map_err(|error| error.kind),
            Err(expected),
            "{text}"
        );
    }
}

#[test]
fn labels_or_algorithm_decide_who_moves_below_chance_node() {
    for (text, algorithm, expected) in [
        ("[chance:[[2, 4], [6, 8]]]", Algorithm::Expectiminimax, 4.0),
        ("[chance:[[2, 4], [6, 8]]]", Algorithm::Expectimax, 6.0),
        ("[chance:[MAX:[2, 4], [6, 8]]]", Algorithm::AlphaBeta, 6.0),
        ("chance:[[2, 4], [6, 8]]", Algorithm::AlphaBeta, 6.0),
        ("[[chance:[[2, 4], [6, 8]], 9]]", Algorithm::Minimax, 6.0),
        ("[MIN:[[2, 4], [6, 8]]]", Algorithm::Expectimax, 6.0),
    ] {
        assert_eq!(search_tree(text, create_options(algorithm)).value, expected, "{text}");
    }
}

#[test]
fn equal_expected_values_tie_despite_rounding() {
    let text = "[[(0.3, 1), (0.7, 0)], [(0.1, 1), (0.2, 1), (0.7, 0)]]";
    let summary = search_tree(text, Options::default());
    assert_eq!((summary.value, summary.best_move), (0.3, Some(1)));
    let formatted = [10.0 / 3.0, -1.0 / 7.0, 0.125, 1e-12].map(|value| Number(value).to_string());
    assert_eq!(formatted, ["10/3", "-1/7", "0.125", "0.000000000001"]);
}

/// Returns the text and the value of a random tree in which any inner node may be a chance node.
fn generate_mixed_tree(rng: &mut fastrand::Rng, depth: usize, is_max: bool) -> (String, f64) {
    if depth == 0 {
        let value = rng.i32(-3..=3);
        return (value.to_string(), value.into());
    }
    let is_chance = rng.u8(..3) == 0;
    let (texts, values): (Vec<String>, Vec<f64>) = (0..rng.usize(2..=3))
        .map(|_| generate_mixed_tree(rng, depth - 1, is_max == is_chance))
        .unzip();
    if is_chance {
        return (
            format!("chance:[{}]", texts.join(",")),
            values.iter().sum::<f64>() / values.len() as f64,
        );
    }
    let value = values.into_iter().reduce(if is_max { f64::max } else { f64::min }).unwrap();
    (format!("[{}]", texts.join(",")), value)
}

fn generate_options(rng: &mut fastrand::Rng) -> Options {
    Options {
        strict: rng.bool(),
        fail_hard: rng.bool(),
        fresh_window: rng.bool(),
        min_root: rng.bool(),
        order: [Order::Natural, Order::RightToLeft, Order::BestFirst, Order::WorstFirst]
            [rng.usize(..4)],
        ..Options::default()
    }
}

#[test]
fn pruning_preserves_brute_force_value_at_every_chance_node() {
    let mut rng = fastrand::Rng::with_seed(1);
    let mut pruned_tree_count = 0;
    for _ in 0..300 {
        let options = generate_options(&mut rng);
        let (text, expected) = generate_mixed_tree(&mut rng, 4, !options.min_root);
        let [mut pruned, mut full] =
            [Algorithm::AlphaBeta, Algorithm::Expectiminimax].map(|algorithm| {
                Recording::new(create_problem(&text, Options { algorithm, ..options })).unwrap()
            });
        assert!((pruned.summary.value - expected).abs() < 1e-9, "{text} {options:?}");
        pruned_tree_count += usize::from(pruned.summary.node_count < full.summary.node_count);
        let full_nodes = full.collect_all_nodes().unwrap();
        for (node, full_node) in pruned.collect_all_nodes().unwrap().iter().zip(full_nodes) {
            if node.player == "chance" && node.value.is_some() {
                assert_eq!(
                    (&node.value, &node.arithmetic),
                    (&full_node.value, &full_node.arithmetic),
                    "{text}"
                );
            }
        }
    }
    assert!(pruned_tree_count > 100, "{pruned_tree_count}");
}

#[test]
fn certain_outcome_leaves_alpha_beta_unchanged() {
    let mut rng = fastrand::Rng::with_seed(2);
    for _ in 0..200 {
        let options = generate_options(&mut rng);
        let text = tree::generate_random_tree(&mut rng, 4, true).replace(['3', '5', '7'], "2");
        // The first leaf becomes a chance node with one outcome, so the other search runs.
        let (start, end) = (text.find(|mark| mark != '[').unwrap(), text.find(',').unwrap());
        let chance_text =
            format!("{}chance:[{}]{}", &text[..start], &text[start..end], &text[end..]);
        let [plain, stochastic] = [&text, &chance_text].map(|text| {
            let mut problem = create_problem(text, options);
            let summary = summarise_search(&mut problem, 1000).unwrap();
            let pruned_leaves = summary.find_pruned_leaves(&problem).unwrap();
            (summary.value, pruned_leaves.into_iter().map(|(number, _)| number).collect::<Vec<_>>())
        });
        assert_eq!(plain, stochastic, "{text} {options:?}");
    }
}

fn compute_expectimax(position: &Position, is_random_turn: bool) -> f64 {
    if let Some(score) = Game::score(position) {
        return score;
    }
    let values: Vec<f64> = position
        .legal_moves()
        .map(|cell| compute_expectimax(&position.after(cell).unwrap(), !is_random_turn))
        .collect();
    if is_random_turn {
        return values.iter().sum::<f64>() / values.len() as f64;
    }
    values
        .into_iter()
        .reduce(if position.turn().as_str() == "x" { f64::max } else { f64::min })
        .unwrap()
}

#[test]
fn random_opponent_matches_brute_force_with_symmetry_and_table() {
    for text in ["x../.o./...", "x../.o./..x", ".x./.../...", "xxo/ox./..o"] {
        let position: Position = text.parse().unwrap();
        let expected = compute_expectimax(&position, false);
        for (symmetry, remember) in [(true, false), (false, true), (true, true)] {
            let options = Options { symmetry, remember, ..create_options(Algorithm::Expectimax) };
            let mut problem = SearchProblem::from_board(position.clone(), options).unwrap();
            let actual = summarise_search(&mut problem, 100_000).unwrap().value;
            assert!((actual - expected).abs() < 1e-12, "{text} {options:?}: {actual}");
        }
    }
}

#[test]
fn contrast_gives_both_values_of_both_moves() {
    let mut problem = create_problem("[[2, 4], [0, 20]]", create_options(Algorithm::Expectimax));
    let summary = summarise_search(&mut problem, 100).unwrap();
    let contrast = compare_with_minimax(&problem, &summary).unwrap();
    assert_eq!((summary.value, contrast.worst_case_value), (10.0, 0.0));
    assert_eq!((contrast.expected_value, contrast.minimax_value), (3.0, 2.0));
    assert_eq!(problem.get_child_name(contrast.minimax_move), "B");
}
