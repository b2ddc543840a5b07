//! Tests searches of boards against published node counts, and each optimization against plain
//! minimax.

use noughts_engine::{Position, Side, textbook};
use noughts_trace as trace;
use noughts_trace::view::Expansion;
use noughts_trace::{
    Algorithm, Evaluation, NodeLimitExceeded, Options, Order, Recording, SearchProblem, Summary,
};
use std::collections::HashMap;

const EMPTY_BOARD: &str = ".../.../...";

fn search_position(position: &Position, options: Options) -> Summary {
    let mut problem = SearchProblem::from_board(position.clone(), options).unwrap();
    trace::summarise_search(&mut problem, trace::MAX_COUNTED_NODE_COUNT).unwrap()
}

fn search_board(text: &str, options: Options) -> Summary {
    search_position(&text.parse().unwrap(), options)
}

fn create_minimax_options() -> Options {
    Options { algorithm: Algorithm::Minimax, ..Options::default() }
}

/// Returns a random non-terminal position on a small board, with at most `empty_count` empty cells.
fn generate_position(rng: &mut fastrand::Rng, empty_count: usize) -> Position {
    let games = ["3,3,3", "3,3,3", "4,3,3", "2,4,3", "4,4,4", "5,2,3"];
    loop {
        let rules = games[rng.usize(..games.len())].parse().unwrap();
        let mut position = Position::new(rules, if rng.bool() { Side::X } else { Side::O });
        while position.legal_moves().count() > empty_count {
            let moves: Vec<_> = position.legal_moves().collect();
            position.play(moves[rng.usize(..moves.len())]).unwrap();
        }
        if position.outcome().is_none() {
            return position;
        }
    }
}

fn generate_options(rng: &mut fastrand::Rng) -> Options {
    let orders = [Order::Natural, Order::RightToLeft, Order::BestFirst, Order::WorstFirst];
    Options {
        algorithm: if rng.u8(..4) == 0 { Algorithm::Minimax } else { Algorithm::AlphaBeta },
        strict: rng.bool(),
        fail_hard: rng.bool(),
        fresh_window: rng.bool(),
        order: orders[rng.usize(..4)],
        o_maximises: rng.bool(),
        fast_wins: rng.bool(),
        symmetry: rng.bool(),
        remember: rng.bool(),
        depth: rng.bool().then(|| rng.usize(1..5)),
        ..Options::default()
    }
}

#[test]
fn empty_board_node_counts_match_published_values() {
    let with_symmetry =
        search_board(EMPTY_BOARD, Options { symmetry: true, ..create_minimax_options() });
    assert_eq!(with_symmetry.leaf_count, 26_830);
    let with_table =
        search_board(EMPTY_BOARD, Options { remember: true, ..create_minimax_options() });
    assert_eq!(
        (with_table.node_count - with_table.table_hit_count, with_table.leaf_count),
        (5_478, 958)
    );
    let with_both = search_board(
        EMPTY_BOARD,
        Options { remember: true, symmetry: true, ..create_minimax_options() },
    );
    assert_eq!(
        (with_both.node_count - with_both.table_hit_count, with_both.leaf_count),
        (765, 138)
    );
    assert_eq!(search_board(EMPTY_BOARD, Options::default()).node_count, 18_297);
}

#[test]
fn incremental_board_matches_engine_position() {
    let mut rng = fastrand::Rng::with_seed(1);
    for _ in 0..60 {
        let mut position = generate_position(&mut rng, 6);
        let (actual, expected) = (
            search_position(&position, create_minimax_options()),
            textbook::minimax(&mut position),
        );
        assert_eq!(
            (actual.value, actual.node_count),
            (expected.value, expected.nodes),
            "{position}"
        );
    }
}

#[test]
fn options_preserve_root_value_and_display_valid_bounds() {
    let (mut rng, mut cached_bound_count) = (fastrand::Rng::with_seed(2), 0);
    for _ in 0..150 {
        let (position, options) = (generate_position(&mut rng, 5), generate_options(&mut rng));
        let record_nodes = |options| {
            let problem = SearchProblem::from_board(position.clone(), options).unwrap();
            Recording::new(problem).unwrap().collect_all_nodes().unwrap()
        };
        let Options { o_maximises, fast_wins, depth, .. } = options;
        let parse_value = |text: &str| text.rsplit(' ').next().unwrap().parse::<f64>().unwrap();
        let minimax_nodes =
            record_nodes(Options { o_maximises, fast_wins, depth, ..create_minimax_options() });
        let exact_values: HashMap<_, _> = minimax_nodes
            .iter()
            .map(|node| (&node.board, parse_value(node.value.as_ref().unwrap())))
            .collect();
        let actual_nodes = record_nodes(options);
        assert_eq!(actual_nodes[0].value, minimax_nodes[0].value, "{position} {options:?}");
        for node in &actual_nodes {
            let Some(displayed_value) = &node.value else { continue };
            let is_valid = match displayed_value.chars().next() {
                Some('≤') => exact_values[&node.board] <= parse_value(displayed_value),
                Some('≥') => exact_values[&node.board] >= parse_value(displayed_value),
                _ => exact_values[&node.board] == parse_value(displayed_value),
            };
            assert!(is_valid, "{position} {options:?}: {} shows {displayed_value}", node.id);
            cached_bound_count +=
                usize::from(node.is_table_hit && displayed_value.starts_with(['≤', '≥']));
        }
    }
    assert!(cached_bound_count > 20, "{cached_bound_count}");
}

#[test]
fn search_fails_only_above_node_limit() {
    let mut rng = fastrand::Rng::with_seed(3);
    for _ in 0..60 {
        let empty_count = rng.usize(6..10);
        let position = generate_position(&mut rng, empty_count);
        let options = generate_options(&mut rng);
        let options = Options { depth: options.depth.or(Some(5)), ..options };
        let node_count = search_position(&position, options).node_count;
        let mut problem = SearchProblem::from_board(position.clone(), options).unwrap();
        assert!(
            trace::summarise_search(&mut problem, node_count).is_ok(),
            "{position} {options:?}"
        );
        assert_eq!(
            trace::summarise_search(&mut problem, node_count - 1).err(),
            Some(NodeLimitExceeded(node_count - 1))
        );
    }
}

#[test]
fn rejects_oversized_search_before_it_starts() {
    for (symmetry, remember) in [(false, false), (true, true)] {
        let gomoku = Position::new("gomoku".parse().unwrap(), Side::X);
        let options = Options { symmetry, remember, ..Options::default() };
        let mut problem = SearchProblem::from_board(gomoku, options).unwrap();
        // Without the lower bound on the node count, this would take minutes.
        assert!(
            trace::summarise_search(&mut problem, 100 * trace::MAX_COUNTED_NODE_COUNT).is_err()
        );
    }
}

#[test]
fn fast_wins_and_open_lines_score_as_documented() {
    assert_eq!(
        search_board(".o./.x./...", Options { fast_wins: true, ..Options::default() }).value,
        5.0
    );
    let shallow = search_board(EMPTY_BOARD, Options { depth: Some(1), ..Options::default() });
    assert_eq!((shallow.value, shallow.is_estimated, shallow.best_move), (0.4, true, Some(4)));
}

/// The tic-tac-toe exercise in Russell and Norvig's chapter on adversarial search.
#[test]
fn textbook_evaluation_matches_published_tree() {
    let evaluation = Evaluation::Textbook;
    let options =
        Options { depth: Some(2), symmetry: true, evaluation, ..create_minimax_options() };
    let problem = SearchProblem::from_board(EMPTY_BOARD.parse().unwrap(), options).unwrap();
    let expansion = Expansion { is_expanded_by_default: true, overrides: &HashMap::new() };
    let nodes = Recording::new(problem).unwrap().create_view(u32::MAX, expansion).nodes;
    let inner_values =
        nodes.iter().filter(|node| !node.is_leaf).map(|node| node.value.as_deref().unwrap());
    assert_eq!((inner_values.collect::<Vec<_>>(), nodes.len()), (vec!["1", "-1", "-2", "1"], 16));

    // X has two open lines with two marks, and O has two with one mark. A win scores higher than
    // any heuristic value.
    let options = Options { depth: Some(0), evaluation, ..Options::default() };
    assert_eq!(search_board("x.x/.o./o.x", options).value, 3.0 * 2.0 - 2.0);
    assert_eq!(search_board("xx./oo./...", Options { depth: Some(1), ..options }).value, 100.0);
    assert!(SearchProblem::from_board("..../..../..../....".parse().unwrap(), options).is_err());
}
