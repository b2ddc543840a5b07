//! Tests traces of published trees, and of random trees under every combination of options.

use noughts_engine::{Position, textbook};
use noughts_messages::Argument;
use noughts_trace::steps::Kind;
use noughts_trace::tree;
use noughts_trace::view::{Expansion, Phase, View};
use noughts_trace::{self as trace, Algorithm, Options, Order, Recording, SearchProblem};
use std::collections::HashMap;

fn create_tree_problem(text: &str, options: Options) -> SearchProblem {
    SearchProblem::from_tree(tree::parse_tree(text, None).unwrap(), options).unwrap()
}

fn create_board_problem(text: &str, options: Options) -> SearchProblem {
    SearchProblem::from_board(text.parse().unwrap(), options).unwrap()
}

fn iterate_option_combinations() -> impl Iterator<Item = Options> {
    (0..64).map(|bits: usize| Options {
        strict: bits & 1 != 0,
        fail_hard: bits & 2 != 0,
        fresh_window: bits & 4 != 0,
        min_root: bits & 8 != 0,
        order: [Order::Natural, Order::BestFirst, Order::WorstFirst, Order::RightToLeft][bits / 16],
        ..Options::default()
    })
}

fn search_tree(text: &str, options: Options) -> (f64, Vec<usize>) {
    let mut problem = create_tree_problem(text, options);
    let summary = trace::summarise_search(&mut problem, 1000).unwrap();
    let pruned = summary.find_pruned_leaves(&problem).unwrap();
    (summary.value, pruned.into_iter().map(|(number, _)| number).collect())
}

/// The examples are from Russell and Norvig, Wikipedia and GeeksforGeeks.
#[test]
fn published_trees_prune_published_leaves() {
    let cases: [(&str, f64, &[usize], &[usize]); 3] = [
        ("[[3,12,8],[2,4,6],[14,5,2]]", 3.0, &[5, 6], &[5, 6]),
        (
            "[[[[5,6],[7,4,5]],[[3]]],[[[6],[6,9]],[[7]]],[[[5]],[[9,8],[6]]]]",
            6.0,
            &[5, 9, 12, 13, 14],
            &[5, 12, 13, 14],
        ),
        ("[[[3,5],[6,9]],[[1,2],[0,-1]]]", 5.0, &[4, 7, 8], &[4, 7, 8]),
    ];
    for (text, value, default_pruned, strict_pruned) in cases {
        for (strict, pruned) in [(false, default_pruned), (true, strict_pruned)] {
            let actual = search_tree(text, Options { strict, ..Options::default() });
            assert_eq!(actual, (value, pruned.to_vec()), "{text}");
        }
    }
}

#[test]
fn options_preserve_minimax_value_and_display_valid_bounds() {
    let mut rng = fastrand::Rng::with_seed(1);
    for iteration in 0..16 {
        // Replacing these digits makes ties common.
        let text = tree::generate_random_tree(&mut rng, 1 + iteration % 4, true)
            .replace(['1', '3', '5', '7'], "2");
        for options in iterate_option_combinations() {
            let minimax_options = Options { algorithm: Algorithm::Minimax, ..options };
            let mut minimax_recording =
                Recording::new(create_tree_problem(&text, minimax_options)).unwrap();
            let minimax_nodes = minimax_recording.collect_all_nodes().unwrap();
            let mut recording = Recording::new(create_tree_problem(&text, options)).unwrap();
            assert_eq!(
                recording.collect_all_nodes().unwrap()[0].value,
                minimax_nodes[0].value,
                "{text} {options:?}"
            );
            for step in (0..=recording.get_last_step()).step_by(3) {
                let view = recording.create_view(
                    step,
                    Expansion { is_expanded_by_default: true, overrides: &HashMap::new() },
                );
                for (node, exact_node) in view.nodes.iter().zip(&minimax_nodes) {
                    let Some(displayed_value) = node.value.as_deref() else { continue };
                    let exact_value: f64 = exact_node.value.as_ref().unwrap().parse().unwrap();
                    let is_valid = match displayed_value.split_once(' ') {
                        Some(("≤", bound)) => exact_value <= bound.parse().unwrap(),
                        Some((_, bound)) => exact_value >= bound.parse().unwrap(),
                        None => Ok(exact_value) == displayed_value.parse(),
                    };
                    assert!(
                        is_valid,
                        "{text} {options:?}: {} shows {displayed_value} for {exact_value}",
                        node.id
                    );
                }
            }
        }
    }
}

#[test]
fn view_matches_step_list() {
    let mut recording = Recording::new(create_board_problem(
        "x../.o./..x",
        Options { remember: true, ..Options::default() },
    ))
    .unwrap();
    let mut steps = Vec::new();
    recording
        .for_each_step(&mut |step| {
            steps.push(step);
            Ok(())
        })
        .unwrap();
    assert_eq!(steps.len(), recording.get_last_step() as usize + 1);
    for (step_index, step) in (0..).zip(steps) {
        let view = recording.create_view(
            step_index,
            Expansion { is_expanded_by_default: false, overrides: &HashMap::new() },
        );
        assert_eq!((view.kind, &view.message), (step.kind, &step.sentence));
        let has_pruned = view
            .nodes
            .iter()
            .any(|node| node.parent == Some(view.current_index) && node.phase == Phase::Pruned);
        assert!(has_pruned || step.kind != Kind::CutOff);
    }
}

#[test]
fn right_to_left_order_matches_mirrored_tree() {
    let mut rng = fastrand::Rng::with_seed(2);
    for _ in 0..50 {
        // Single-digit leaves are unchanged when the text is reversed.
        let text = tree::generate_random_tree(&mut rng, 3, true).replace('-', "");
        let mut characters: Vec<char> = text.chars().collect();
        characters.dedup_by(|current, previous| current.is_numeric() && previous.is_numeric());
        let text = String::from_iter(&characters);
        let leaf_count = text.matches(char::is_numeric).count();
        let mirrored: String = text.chars().rev().collect();
        let mirrored = mirrored.replace('[', ")").replace(']', "(");
        let (value, pruned) = search_tree(&mirrored, Options::default());
        let pruned = pruned.into_iter().rev().map(|number| leaf_count + 1 - number).collect();
        let right_to_left_options = Options { order: Order::RightToLeft, ..Options::default() };
        assert_eq!(search_tree(&text, right_to_left_options), (value, pruned), "{text}");
    }
}

#[test]
fn view_keeps_input_order_and_marks_best_move() {
    for order in [Order::Natural, Order::RightToLeft, Order::BestFirst, Order::WorstFirst] {
        let problem = create_tree_problem(
            "[[2,4,6],[14,5,1],[3,12,8]]",
            Options { order, ..Options::default() },
        );
        let view = create_final_view(problem);
        let moves = view.nodes.iter().filter(|node| node.depth == 1);
        let moves: Vec<_> =
            moves.map(|node| (node.name.as_deref().unwrap(), node.is_principal)).collect();
        assert_eq!(moves, [("B", false), ("C", false), ("D", true)]);
        assert_eq!(view.message.args["move"], Argument::Text("D".into()));
        let pruned = view.nodes.iter().filter(|node| node.phase == Phase::Pruned);
        let pruned: Vec<String> = pruned
            .map(|leaf| {
                format!("{} = {}", leaf.name.as_ref().unwrap(), leaf.value.as_ref().unwrap())
            })
            .collect();
        assert_eq!((view.pruned.count, &view.pruned.leaves), (pruned.len(), &pruned));
    }
}

fn create_final_view(problem: SearchProblem) -> View {
    let expansion = Expansion { is_expanded_by_default: true, overrides: &HashMap::new() };
    Recording::new(problem).unwrap().create_view(u32::MAX, expansion)
}

#[test]
fn move_explanation_marks_played_move_and_has_exact_root_values() {
    let before: Position = "x../.o./..x".parse().unwrap();
    for (index, options) in iterate_option_combinations().enumerate() {
        let options = Options { symmetry: index % 3 == 0, remember: index % 5 == 0, ..options };
        let played = before.legal_moves().nth(index % 6).unwrap();
        let view =
            create_final_view(SearchProblem::from_move(before.clone(), played, options).unwrap());
        let moves: Vec<_> = view.nodes.iter().filter(|node| node.depth == 1).collect();
        assert_eq!(moves.len(), 6);
        for (node, cell) in moves.into_iter().zip(before.legal_moves()) {
            let value = textbook::minimax(&mut before.after(cell).unwrap()).value;
            assert_eq!(node.value, Some(value.to_string()), "{cell} {options:?}");
            assert_eq!((node.is_played_move, node.is_principal), (cell == played, value == 0.0));
            if cell == played {
                let key = if value == 0.0 { "why.tied" } else { "why.worse" };
                assert_eq!(view.message.key, key);
            }
        }
    }
    assert!(SearchProblem::from_move(before, "b2".parse().unwrap(), Options::default()).is_err());
}
