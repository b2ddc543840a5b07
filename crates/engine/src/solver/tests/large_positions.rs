//! Tests on positions too large for brute force, which exercise thread contention and table
//! eviction. The reference is the proof verifier, which shares no code with the solver.

use super::random_positions::{generate_position, get_round_count};
use crate::game::{Outcome, Position, Side};
use crate::limits::{Limits, SearchMonitor};
use crate::solver::api::solver::Solver;
use std::sync::LazyLock;

/// A game for each bit-set width, with an empty-cell count that yields searches of a suitable size.
const GAMES: [(&str, usize); 6] =
    [("7,4,4", 26), ("6,6,4", 28), ("8,8,5", 32), ("9,8,6", 40), ("15,15,5", 44), ("19,19,5", 44)];
/// The minimum node count of a test case: twice the capacity of the small table.
const MIN_NODE_COUNT: u64 = 1_500;
const MAX_NODE_COUNT: u64 = 8_000;
/// About 750 entries. It is multiplied by the number of words in a cell set.
const SMALL_TABLE_BYTES: usize = 60_000;

/// Returns the total node count, and whether X and O can each force a win.
fn solve_both_sides(
    solver: &mut Solver,
    position: &Position,
    node_limit: u64,
) -> Option<(u64, [bool; 2])> {
    let monitor = SearchMonitor::start(&Limits::none().nodes(node_limit));
    let [x, o] =
        [Side::X, Side::O].map(|side| solver.solve_query(position, side, None, &monitor, u64::MAX));
    Some((monitor.get_node_count(), [x?.0, o?.0]))
}

fn prove_and_verify(solver: &mut Solver, position: &Position) -> Outcome {
    let mut proof = Vec::new();
    let outcome = solver.prove(position, &Limits::none(), &mut proof).unwrap();
    let verified =
        noughts_verify::verify(&proof[..]).unwrap_or_else(|error| panic!("{position:?}: {error}"));
    assert_eq!(verified.position, position.to_string());
    assert_eq!(
        verified.winner.map(String::from),
        outcome.winner().map(|side| side.as_str().into())
    );
    outcome
}

static CASES: LazyLock<Vec<(Position, Outcome)>> = LazyLock::new(|| {
    let (mut rng, mut cases) = (fastrand::Rng::with_seed(2), Vec::new());
    for (game, empty_count) in GAMES {
        let candidates = std::iter::repeat_with(|| {
            generate_position(game.parse().unwrap(), empty_count, &mut rng)
        });
        let hard_positions = candidates.take(2_000 * get_round_count()).filter(|position| {
            let result = solve_both_sides(&mut Solver::new(), position, MAX_NODE_COUNT);
            result.is_some_and(|(node_count, _)| node_count >= MIN_NODE_COUNT)
        });
        for position in hard_positions.take(3 * get_round_count()) {
            let outcome = prove_and_verify(&mut Solver::new(), &position);
            cases.push((position, outcome));
        }
    }
    assert_eq!(cases.len(), GAMES.len() * 3 * get_round_count(), "too few positions are hard");
    cases
});

fn assert_matches_proofs(create_solver: fn(usize) -> Solver) {
    let mut total_node_count = 0;
    for (position, outcome) in CASES.iter() {
        let mut solver =
            create_solver(SMALL_TABLE_BYTES * position.rules().cell_count().div_ceil(64));
        let (node_count, wins) = solve_both_sides(&mut solver, position, u64::MAX).unwrap();
        let expected = [Side::X, Side::O].map(|side| *outcome == Outcome::Win(side));
        assert_eq!(wins, expected, "{position:?}");
        assert_eq!(prove_and_verify(&mut solver, position), *outcome, "{position:?}");
        total_node_count += node_count;
    }
    assert!(
        total_node_count >= MIN_NODE_COUNT * CASES.len() as u64,
        "only {total_node_count} nodes"
    );
}

#[test]
fn cases_include_wins_and_draws() {
    let draw_count = CASES.iter().filter(|(_, outcome)| *outcome == Outcome::Draw).count();
    assert!((3..=CASES.len() - 3).contains(&draw_count), "{draw_count} draws");
}

#[test]
fn solves_with_small_table() {
    assert_matches_proofs(|memory_bytes| Solver::new().memory(memory_bytes));
}

#[test]
fn solves_in_parallel() {
    assert_matches_proofs(|_| Solver::new().threads(3));
}

#[test]
fn solves_in_parallel_with_small_table() {
    assert_matches_proofs(|memory_bytes| Solver::new().threads(2).memory(memory_bytes));
}

#[test]
fn computes_expensive_distance_only_on_request() {
    let empty = Position::new("7,7,4".parse().unwrap(), Side::X);
    assert_eq!(Solver::new().solve(&empty, &Limits::none()).plies, None);
    let solution = Solver::new().solve_with_distance(&empty, &Limits::none());
    assert_eq!(solution.plies, Some(11));
}

#[test]
fn trim_bounds_memory_usage() {
    let (mut trimmed, mut untrimmed) = (Solver::new(), Solver::new());
    let mut rng = fastrand::Rng::with_seed(3);
    for _ in 0..60 {
        let position = generate_position("5,5,4".parse().unwrap(), 20, &mut rng);
        let outcome = untrimmed.solve(&position, &Limits::none()).outcome;
        assert_eq!(trimmed.solve(&position, &Limits::none()).outcome, outcome);
        trimmed.trim(SMALL_TABLE_BYTES);
        assert!(trimmed.memory_used() <= SMALL_TABLE_BYTES);
    }
    assert!(untrimmed.memory_used() > 3 * SMALL_TABLE_BYTES);
}
