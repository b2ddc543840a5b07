//! Tests each pruning rule, individually and combined, against brute force.

use super::brute_force::{BruteForce, Value};
use super::random_positions::{generate_position, get_round_count};
use crate::game::{Outcome, Position, Rules, Side};
use crate::limits::Limits;
use crate::solver::api::solver::Solver;
use crate::solver::dfpn::expand::PruningOptions;
use std::sync::LazyLock;

const NO_PRUNING: PruningOptions = PruningOptions {
    pairing: false,
    potential: false,
    threats: false,
    zones: false,
    symmetry: false,
    tiling_min_nodes: None,
    breaker_delay_nodes: None,
    breaker_min_k: 1,
};

/// Games for every bit-set width. Only their hard positions are used.
const GAMES: [&str; 13] = [
    "3,3,3", "4,3,3", "4,4,4", "5,4,4", "5,5,4", "6,5,4", "7,7,5", "8,8,4", "8,8,5", "11,11,5",
    "15,15,5", "19,19,5", "20,20,6",
];
/// Narrow boards, and k from 1 to more than the board size. These have few or no hard positions.
const EDGE_CASE_GAMES: [&str; 7] =
    ["4,4,3", "1,12,3", "2,9,3", "3,3,1", "4,2,2", "3,4,5", "19,3,4"];
const EMPTY_COUNT: usize = 10;
/// A position is hard if the unpruned search needs this many nodes, and any win this many plies.
const MIN_NODE_COUNT: u64 = 30;
const MIN_PLY_COUNT: u32 = 4;

/// A position, its value, and the value after each move.
struct Case {
    position: Position,
    value: Value,
    moves: Vec<Value>,
}

impl Case {
    fn new(position: Position) -> Self {
        let mut brute_force = BruteForce::default();
        let evaluate_child = |cell| brute_force.compute_value(&position.after(cell).unwrap());
        let moves = position.legal_moves().map(evaluate_child).collect();
        Self { value: brute_force.compute_value(&position), position, moves }
    }
}

/// Generates a hard position, which is a win if `is_won`. Unfiltered hard positions are mostly
/// draws.
fn generate_hard_position(rules: Rules, is_won: bool, rng: &mut fastrand::Rng) -> Position {
    let mut candidates =
        std::iter::repeat_with(|| generate_position(rules, EMPTY_COUNT, rng)).take(20_000);
    let hard_case = candidates.find(|position| {
        let unpruned_solution =
            Solver::with_pruning(NO_PRUNING).solve_with_distance(position, &Limits::none());
        unpruned_solution.nodes >= MIN_NODE_COUNT
            && unpruned_solution.plies.map_or(!is_won, |plies| plies >= MIN_PLY_COUNT)
    });
    hard_case.unwrap_or_else(|| panic!("{rules} has no hard position"))
}

static CASES: LazyLock<Vec<Case>> = LazyLock::new(|| {
    let (mut rng, mut cases) = (fastrand::Rng::with_seed(1), Vec::new());
    for game in GAMES {
        for index in 0..12 * get_round_count() {
            cases.push(Case::new(generate_hard_position(
                game.parse().unwrap(),
                index % 2 == 0,
                &mut rng,
            )));
        }
    }
    for game in EDGE_CASE_GAMES {
        for _ in 0..8 * get_round_count() {
            cases.push(Case::new(generate_position(game.parse().unwrap(), EMPTY_COUNT, &mut rng)));
        }
    }
    cases
});

/// Returns the total node count of all the searches.
fn assert_matches_brute_force(mut solver: Solver) -> u64 {
    let mut node_count = 0;
    for Case { position, value, moves } in CASES.iter() {
        let solution = solver.solve(position, &Limits::none());
        let analysis = solver.analyse(position, &Limits::none());
        assert_eq!(solution.outcome, value.0, "{position:?}");
        assert_eq!((analysis.solution.outcome, analysis.solution.plies), *value, "{position:?}");
        assert_eq!(analysis.line.len() as u32, value.1.unwrap_or(0), "{position:?}");
        assert_eq!(analysis.moves.len(), moves.len());
        for (actual, &(outcome, plies)) in analysis.moves.iter().zip(moves) {
            let expected = (outcome, plies.map(|plies| plies + 1));
            assert_eq!((actual.outcome, actual.plies), expected, "{position:?} {}", actual.cell);
        }
        for best in [solution.best, analysis.solution.best] {
            let best_value =
                analysis.moves.iter().find(|actual| Some(actual.cell) == best).unwrap();
            assert_eq!(best_value.outcome, value.0, "{position:?}");
        }
        node_count += solution.nodes + analysis.solution.nodes;
    }
    node_count
}

static BASELINE_NODE_COUNT: LazyLock<u64> =
    LazyLock::new(|| assert_matches_brute_force(Solver::with_pruning(NO_PRUNING)));

/// Also asserts that `pruning_options` reduces the node count, which shows that the cases exercise
/// it.
fn assert_sound_and_effective(pruning_options: PruningOptions) {
    let node_count = assert_matches_brute_force(Solver::with_pruning(pruning_options));
    assert!(
        node_count < *BASELINE_NODE_COUNT,
        "{node_count} nodes, against {} without the rule",
        *BASELINE_NODE_COUNT
    );
}

#[test]
fn cases_cover_all_outcomes_and_long_wins() {
    for outcome in [Outcome::Win(Side::X), Outcome::Win(Side::O), Outcome::Draw] {
        assert!(CASES.iter().filter(|case| case.value.0 == Some(outcome)).count() >= 30);
    }
    for game in GAMES {
        let cases = CASES.iter().filter(|case| case.position.rules() == game.parse().unwrap());
        let lengths: Vec<u32> = cases.filter_map(|case| case.value.1).collect();
        assert!(
            lengths.len() >= 6 && lengths.iter().all(|&plies| plies >= MIN_PLY_COUNT),
            "{game}"
        );
    }
}

#[test]
fn baseline_matches_brute_force() {
    assert!(*BASELINE_NODE_COUNT > 100 * CASES.len() as u64, "{} nodes", *BASELINE_NODE_COUNT);
}

#[test]
fn pairing_matches_brute_force() {
    assert_sound_and_effective(PruningOptions { pairing: true, ..NO_PRUNING });
}

#[test]
fn potential_matches_brute_force() {
    assert_sound_and_effective(PruningOptions { potential: true, ..NO_PRUNING });
}

#[test]
fn vcf_matches_brute_force() {
    assert_sound_and_effective(PruningOptions { threats: true, ..NO_PRUNING });
}

#[test]
fn relevance_zones_match_brute_force() {
    assert_sound_and_effective(PruningOptions { zones: true, ..NO_PRUNING });
}

#[test]
fn symmetry_matches_brute_force() {
    assert_sound_and_effective(PruningOptions { symmetry: true, ..NO_PRUNING });
}

#[test]
fn combined_rules_match_brute_force() {
    assert_sound_and_effective(PruningOptions::ALL);
}

#[test]
fn solves_with_minimum_table_size() {
    assert_matches_brute_force(Solver::new().memory(0));
}

#[test]
fn computes_distance_on_request() {
    for Case { position, value, moves } in CASES.iter() {
        let solution = Solver::new().solve_with_distance(position, &Limits::none());
        assert_eq!((solution.outcome, solution.plies), *value, "{position:?}");
        let best = position.legal_moves().position(|cell| Some(cell) == solution.best).unwrap();
        assert_eq!(moves[best], (value.0, value.1.map(|plies| plies - 1)), "{position:?}");
    }
}
