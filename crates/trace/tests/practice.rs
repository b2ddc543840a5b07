//! Tests exercise generation and grading.

use noughts_messages::Argument;
use noughts_trace::practice::{self, Answer, FieldStatus, Grade, TreeSeed};
use noughts_trace::view::Phase;
use noughts_trace::{Algorithm, Options, Order, Recording, SearchProblem, tree};
use std::collections::{HashMap, HashSet};

type Answers = HashMap<String, Answer>;

/// A is the root, and B, C and D are its children. The second and third leaves of C are pruned.
const TREE: &str = "[[3,12,8],[2,4,6],[14,5,2]]";

fn generate_seeded_tree(text: &str, depth: usize) -> String {
    TreeSeed { text: text.into(), depth, branching_factor: None }
        .generate_tree(&Options::default())
        .unwrap()
}

fn record_search(text: &str, options: Options) -> Recording {
    Recording::new(
        SearchProblem::from_tree(tree::parse_tree(text, None).unwrap(), options).unwrap(),
    )
    .unwrap()
}

fn grade_tree(text: &str, options: Options, answers: &Answers, reveals_answer: bool) -> Grade {
    let mut recording = record_search(text, options);
    let nodes = recording.collect_all_nodes().unwrap();
    practice::grade_answers(&recording, &nodes, answers, reveals_answer)
}

/// Returns the correct answers, as the answer sheet displays them.
fn create_correct_answers(text: &str, options: Options) -> Answers {
    let nodes = record_search(text, options).collect_all_nodes().unwrap();
    let mut answers = Answers::new();
    for node in &nodes {
        let mut answer = Answer::default();
        if node.phase == Phase::Pruned {
            answer.pruned = nodes[node.parent.unwrap()].phase != Phase::Pruned;
        } else if !node.is_leaf {
            answer.value = node.value.clone().unwrap();
            [answer.alpha, answer.beta] = node.window.clone().unwrap_or_default();
        }
        answers.insert(node.id.clone(), answer);
    }
    answers
}

fn get_first_error(grade: &Grade) -> Option<(&str, &str, FieldStatus)> {
    grade.first_error.as_ref().map(|mark| (mark.node.as_str(), mark.field, mark.status))
}

fn accepts_edit(text: &str, options: Options, node: &str, edit: impl Fn(&mut Answer)) -> bool {
    let mut answers = create_correct_answers(text, options);
    edit(answers.get_mut(node).unwrap());
    grade_tree(text, options, &answers, true).first_error.is_none()
}

#[test]
fn seed_generates_stable_tree() {
    assert_eq!(generate_seeded_tree("class", 2), "[[12,11],[-3,-4,2]]");
    for (algorithm, depth, expected) in [
        (Algorithm::AlphaBeta, 3, "[[[18,6],[-2,-3]],[[-4,-5],[20,13]]]"),
        (Algorithm::Expectimax, 2, "[[(0.2,10),(0.8,10)],[(0.4,7),(0.6,20)]]"),
    ] {
        let seed = TreeSeed { text: "ada".into(), depth, branching_factor: Some(2) };
        assert_eq!(
            seed.generate_tree(&Options { algorithm, ..Options::default() }).unwrap(),
            expected
        );
    }
}

#[test]
fn accepts_correct_answers_and_locates_each_wrong_value() {
    let mut rng = fastrand::Rng::with_seed(1);
    for iteration in 0..60 {
        let text = generate_seeded_tree(&iteration.to_string(), 2 + iteration % 2);
        let options = Options {
            algorithm: if iteration % 5 == 0 { Algorithm::Minimax } else { Algorithm::AlphaBeta },
            order: if rng.bool() { Order::Natural } else { Order::RightToLeft },
            strict: rng.bool(),
            fail_hard: rng.bool(),
            min_root: rng.bool(),
            ..Options::default()
        };
        assert_eq!(
            get_first_error(&grade_tree(
                &text,
                options,
                &create_correct_answers(&text, options),
                true
            )),
            None
        );
        for node in record_search(&text, options)
            .collect_all_nodes()
            .unwrap()
            .iter()
            .filter(|node| !node.is_leaf)
        {
            let mut answers = create_correct_answers(&text, options);
            answers.get_mut(&node.id).unwrap().value = "999".into();
            let grade = grade_tree(&text, options, &answers, true);
            assert_eq!(
                get_first_error(&grade),
                Some((&*node.id, "value", FieldStatus::Incorrect)),
                "{text}"
            );
        }
    }
}

#[test]
fn accepts_equivalent_value_notations() {
    let accepts_value = |node: &str, text: &str| {
        accepts_edit(TREE, Options::default(), node, |answer| answer.value = text.into())
    };
    for text in ["2", " 2.0 ", "2,0", "+2", "<=2", "≤ 2", "=2", "２"] {
        assert!(accepts_value("r.1", text), "{text}");
    }
    for text in ["<2", ">2", "≥2", "<3", "2?", "two", "NaN", "0 2", ""] {
        assert!(!accepts_value("r.1", text), "{text}");
    }
    for text in ["<=3", ">=3", "<3"] {
        assert!(!accepts_value("r", text), "{text}");
    }
    for text in ["-inf", "−∞", "- ∞", "-oo", "-Infinity"] {
        assert!(accepts_edit(TREE, Options::default(), "r.0", |answer| answer.alpha = text.into()));
    }
}

#[test]
fn accepts_previous_window_only_at_cutoff() {
    let tied_tree = "[[5,6],[8,5]]";
    let accepts_previous_beta = |strict| {
        let options = Options { strict, ..Options::default() };
        accepts_edit(tied_tree, options, "r.1", |answer| answer.beta = "8".into())
    };
    assert_eq!((accepts_previous_beta(false), accepts_previous_beta(true)), (true, false));
    assert!(!accepts_edit(TREE, Options::default(), "r.0", |answer| answer.beta = "inf".into()));
}

#[test]
fn rejects_missing_and_extra_pruning_marks() {
    assert!(!accepts_edit(TREE, Options::default(), "r.1.2", |answer| answer.pruned = false));
    assert!(!accepts_edit(TREE, Options::default(), "r.2.2", |answer| answer.pruned = true));
}

#[test]
fn grades_only_entered_fields_of_incomplete_answers() {
    let mut answers = Answers::new();
    assert_eq!(grade_tree(TREE, Options::default(), &answers, true).message.key, "grade.empty");
    answers.insert("r".into(), Answer { value: "7".into(), ..Answer::default() });
    let grade = grade_tree(TREE, Options::default(), &answers, true);
    assert_eq!(get_first_error(&grade), Some(("r.0", "value", FieldStatus::Missing)));
    assert_eq!((grade.field_grades.len(), &*grade.message.key), (1, "grade.incomplete-incorrect"));
}

#[test]
fn withheld_grade_reports_missed_cutoff_at_parent() {
    let mut answers = create_correct_answers(TREE, Options::default());
    answers.remove("r.1.1");
    let grade = grade_tree(TREE, Options::default(), &answers, false);
    assert_eq!(grade.first_error.as_ref().unwrap().node, "r.1");
    assert!(!serde_json::to_string(&grade).unwrap().contains("r.1.1"));
    assert_eq!(grade.message.key, "grade.unexplained");
}

#[test]
fn withheld_grade_shows_only_first_mistake() {
    let nodes = record_search(TREE, Options::default()).collect_all_nodes().unwrap();
    let make_pruned_answer = || Answer { pruned: true, ..Answer::default() };
    let answers: Answers =
        nodes.iter().map(|node| (node.id.clone(), make_pruned_answer())).collect();
    let grade = grade_tree(TREE, Options::default(), &answers, false);
    assert_eq!(get_first_error(&grade), Some(("r.0", "pruned", FieldStatus::Incorrect)));
    assert!(grade.field_grades.is_empty());
    assert_eq!(grade.message.args.keys().collect::<Vec<_>>(), ["node"]);
}

#[test]
fn withheld_grade_does_not_depend_on_unmarked_cutoffs() {
    // `r.1.1` is pruned in the first tree, and searched in the second.
    let trees = ["[5,[[1,2],[3,4]]]", "[0,[[1,2],[3,4]]]"];
    let make_wrong_answer =
        || Answer { value: "99".into(), alpha: "99".into(), beta: "99".into(), pruned: false };
    let expected = ("r.1.1", "node", FieldStatus::Missing);
    for wrong_nodes in [&[][..], &["r.1"], &["r"]] {
        for text in trees {
            let mut answers = create_correct_answers(text, Options::default());
            answers.retain(|id, _| id == "r.1.0");
            answers.extend(wrong_nodes.iter().map(|&id| (id.into(), make_wrong_answer())));
            let grade = grade_tree(text, Options::default(), &answers, false);
            assert_eq!(
                (get_first_error(&grade), &*grade.message.key),
                (Some(expected), "grade.continue")
            );
        }
    }
}

#[test]
fn withheld_and_revealed_grades_accept_same_answers() {
    let mut rng = fastrand::Rng::with_seed(2);
    for iteration in 0..200 {
        let text = generate_seeded_tree(&iteration.to_string(), 3);
        let order = if rng.bool() { Order::Natural } else { Order::RightToLeft };
        let options = Options { order, ..Options::default() };
        let mut answers = create_correct_answers(&text, options);
        let nodes = record_search(&text, options).collect_all_nodes().unwrap();
        for _ in 0..rng.usize(..3) {
            let answer = answers.get_mut(&nodes[rng.usize(..nodes.len())].id).unwrap();
            match rng.u8(..3) {
                0 => answer.pruned = !answer.pruned,
                1 => answer.value = "99".into(),
                _ => answer.beta.clear(),
            }
        }
        let [revealed, withheld] = [true, false]
            .map(|reveals_answer| grade_tree(&text, options, &answers, reveals_answer));
        assert_eq!(revealed.first_error.is_none(), withheld.first_error.is_none(), "{text}");
        assert!(withheld.first_error.is_none() || withheld.field_grades.is_empty(), "{text}");
    }
}

#[test]
fn blank_board_exercise_does_not_reveal_pruning() {
    let problem =
        SearchProblem::from_board("xxo/ox./..o".parse().unwrap(), Options::default()).unwrap();
    let nodes = practice::create_blank_nodes(&problem).unwrap();
    assert_eq!(nodes.len(), 11);
    assert!(
        nodes.iter().all(|node| node.value.is_none() && !node.is_principal && !node.is_collapsed)
    );
}

#[test]
fn missed_cutoff_counts_as_wrong_answer() {
    let mut answers = create_correct_answers(TREE, Options::default());
    answers.remove("r.1.2");
    let grade = grade_tree(TREE, Options::default(), &answers, true);
    let counts = ["correct", "entered"].map(|name| grade.message.args[name].clone());
    assert_eq!(counts, ["13", "14"].map(|count| Argument::Text(count.into())));
}

#[test]
fn complete_trees_are_distinct_and_equally_difficult() {
    let right_to_left = Options { order: Order::RightToLeft, min_root: true, ..Options::default() };
    for (depth, factor) in [(2, 2), (2, 5), (3, 2), (3, 3), (4, 2), (4, 3)] {
        for options in [Options::default(), right_to_left] {
            let (mut texts, mut difficulties) = (HashSet::new(), HashSet::new());
            for student in 0..6 {
                let seed =
                    TreeSeed { text: student.to_string(), depth, branching_factor: Some(factor) };
                let text = seed.generate_tree(&options).unwrap();
                let Recording { summary, problem, .. } = record_search(&text, options);
                let pruned_count = summary.find_pruned_leaves(&problem).unwrap().len();
                assert_eq!(summary.leaf_count as usize + pruned_count, factor.pow(depth as u32));
                assert!(pruned_count > 0, "{text}");
                difficulties.insert((summary.leaf_count, summary.node_count));
                texts.insert(text);
            }
            assert_eq!((texts.len(), difficulties.len()), (6, 1), "{depth} {factor}");
        }
    }
}

#[test]
fn grades_chance_trees_under_every_algorithm() {
    for iteration in 0..30 {
        let mut rng = fastrand::Rng::with_seed(iteration as u64);
        let text = tree::generate_chance_tree(&mut rng, 2 + iteration % 3, 2);
        for algorithm in [Algorithm::AlphaBeta, Algorithm::Expectimax, Algorithm::Expectiminimax] {
            let options = Options { algorithm, ..Options::default() };
            assert!(accepts_edit(&text, options, "r.0", |_| ()), "{text}");
            assert!(!accepts_edit(&text, options, "r.0", |answer| answer.value = "99".into()));
        }
    }
}

#[test]
fn accepts_fraction_or_two_decimal_places_for_expected_value() {
    let text = "[chance:[1, 2, 7], chance:[1, 2]]";
    let accepts_value = |node: &str, value: &str| {
        accepts_edit(text, Options::default(), node, |answer| answer.value = value.into())
    };
    for value in ["10/3", "20 / 6", "3.33", "3,333", "≈ 3.33"] {
        assert!(accepts_value("r.0", value) && accepts_value("r", value), "{value}");
    }
    for (node, value) in [("r.0", "3.3"), ("r.0", "3"), ("r.0", "10/0"), ("r.1", "1.501")] {
        assert!(!accepts_value(node, value), "{value}");
    }
    assert!(accepts_edit(text, Options::default(), "r", |answer| answer.alpha = "3.33".into()));
    assert!(!accepts_edit(text, Options::default(), "r.1.1", |answer| answer.pruned = true));
}
