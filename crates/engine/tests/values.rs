//! The searches against known counts, known values and each other.

use noughts_engine::textbook::{self, Event, Pruning};
use noughts_engine::{Limits, Notation, Outcome, Position, Rules, Side, Solver, Stop};
use std::collections::HashSet;
use std::hint::black_box;
use std::ops::ControlFlow;

fn create_empty_position(game: &str) -> Position {
    black_box(Position::new(game.parse().unwrap(), Side::X))
}

fn generate_children(position: &Position) -> impl Iterator<Item = Position> {
    position.legal_moves().map(|cell| position.after(cell).unwrap())
}

fn parse_tsv_rows(table: &str) -> impl Iterator<Item = Vec<&str>> {
    table.lines().skip(1).map(|line| line.split('\t').collect())
}

fn format_outcome(outcome: Option<Outcome>) -> &'static str {
    outcome.unwrap().winner().map_or("draw", Side::as_str)
}

/// Encodes a square board as a base-3 number in each of its eight orientations.
fn encode_orientations(position: &Position) -> [u32; 8] {
    let (rules, last_index) = (position.rules(), position.rules().cols() - 1);
    let digits: Vec<u32> =
        rules.cells().map(|cell| position.mark(cell).map_or(0, |side| side as u32 + 1)).collect();
    std::array::from_fn(|symmetry| {
        (0..digits.len()).fold(0, |number, index| {
            let flip = |coordinate: usize, bit: usize| {
                if symmetry & bit == 0 { coordinate } else { last_index - coordinate }
            };
            let (row, col) = (flip(index / rules.cols(), 1), flip(index % rules.cols(), 2));
            let (row, col) = if symmetry & 4 == 0 { (row, col) } else { (col, row) };
            number * 3 + digits[row * rules.cols() + col]
        })
    })
}

/// Returns the numbers of games, positions and symmetry classes, and of the classes that X wins,
/// that O wins, and that are terminal.
fn count_positions(game: &str) -> [u64; 6] {
    let (mut counts, mut solver) = ([0; 6], Solver::new());
    let mut level = vec![(create_empty_position(game), 1_u64)];
    while !level.is_empty() {
        let mut next_level = std::collections::HashMap::new();
        for (position, game_count) in level {
            let outcome = solver.solve(&position, &Limits::none()).outcome;
            let is_over = u64::from(position.outcome().is_some());
            let orientation_count = HashSet::from(encode_orientations(&position)).len() as u64;
            let wins = |side| u64::from(outcome == Some(Outcome::Win(side)));
            let increments =
                [game_count * is_over, orientation_count, 1, wins(Side::X), wins(Side::O), is_over];
            counts = std::array::from_fn(|index| counts[index] + increments[index]);
            for child in generate_children(&position) {
                next_level
                    .entry(encode_orientations(&child).into_iter().min())
                    .or_insert((child, 0))
                    .1 += game_count;
            }
        }
        level = next_level.into_values().collect();
    }
    counts
}

#[test]
fn counts_match_published_values_for_3_3_3() {
    assert_eq!(count_positions("3,3,3"), [255_168, 5_478, 765, 412, 202, 138]);
}

#[test]
fn counts_match_published_values_for_4_4_4() {
    assert_eq!(
        count_positions("4,4,4"),
        [15_038_733_958_272, 9_722_011, 1_217_977, 288_573, 173_752, 82_763]
    );
}

#[test]
fn textbook_node_counts_match_known_values() {
    let mut fresh_window = Pruning::default();
    fresh_window.fresh_root_window = true;
    assert_eq!(textbook::minimax(&mut create_empty_position("3,3,3")).nodes, 549_946);
    assert_eq!(
        textbook::alpha_beta(&mut create_empty_position("3,3,3"), Pruning::default()).nodes,
        18_297
    );
    assert_eq!(
        textbook::alpha_beta(&mut create_empty_position("3,3,3"), fresh_window).nodes,
        30_710
    );
}

#[test]
fn interrupted_search_restores_game() {
    let mut position = create_empty_position("3,3,3");
    let stop_at_leaf = |event| {
        if matches!(event, Event::Leaf(_)) {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        }
    };
    assert_eq!(textbook::minimax_observed(&mut position, stop_at_leaf), None);
    assert_eq!(position, create_empty_position("3,3,3"));
}

fn assert_solver_equals_minimax(solver: &mut Solver, position: &Position) {
    let outcome = solver.solve(position, &Limits::none()).outcome.unwrap();
    assert_eq!(
        f64::from(outcome.score_for(Side::X)),
        textbook::minimax(&mut position.clone()).value,
        "{position:?}"
    );
}

#[test]
fn solver_matches_minimax_on_all_3x3_positions() {
    let mut pending_positions =
        vec![create_empty_position("3,3,3"), Position::new(Rules::TIC_TAC_TOE, Side::O)];
    let (mut visited, mut solver) = (HashSet::new(), Solver::new());
    while let Some(position) = pending_positions.pop() {
        assert_solver_equals_minimax(&mut solver, &position);
        pending_positions
            .extend(generate_children(&position).filter(|child| visited.insert(child.clone())));
    }
    assert_eq!(visited.len(), 2 * 5_477);
}

#[test]
fn solver_matches_minimax_on_random_positions() {
    let (mut rng, mut solver) = (fastrand::Rng::with_seed(1), Solver::new());
    for game in ["4,3,3", "4,4,3", "4,4,4", "5,4,4", "2,7,3", "9,1,2", "5,5,5"].repeat(20) {
        let mut position = create_empty_position(game);
        while position.legal_moves().count() > 8 {
            let unfinished: Vec<Position> =
                generate_children(&position).filter(|child| child.outcome().is_none()).collect();
            position = rng.choice(unfinished).unwrap_or_else(|| create_empty_position(game));
        }
        assert_solver_equals_minimax(&mut solver, &position);
    }
}

#[test]
fn analysis_agrees_with_an_exhaustive_search() {
    let mut solver = Solver::new();
    for row in parse_tsv_rows(include_str!("data/positions.tsv")) {
        let position = Notation::new()
            .rules(row[0].parse().unwrap())
            .turn_when_level(row[2].parse().unwrap())
            .read(row[1])
            .unwrap();
        let analysis = solver.analyse(&position, &Limits::none());
        assert_eq!(
            (format_outcome(analysis.solution.outcome), analysis.solution.plies.unwrap_or(0)),
            (row[3], row[4].parse().unwrap()),
            "{row:?}"
        );
        let results: String =
            analysis.moves.iter().map(|value| &format_outcome(value.outcome)[..1]).collect();
        assert_eq!(results, row[5].replace(['#', '/'], ""), "{row:?}");
    }
}

#[test]
fn positions_from_bug_reports_get_their_best_moves() {
    for row in parse_tsv_rows(include_str!("data/reported.tsv")) {
        let position =
            Notation::new().turn_when_level(row[1].parse().unwrap()).read(row[0]).unwrap();
        for solution in [
            Solver::new().solve(&position, &Limits::none()),
            Solver::new().analyse(&position, &Limits::none()).solution,
        ] {
            assert_eq!(
                (format_outcome(solution.outcome), solution.plies.unwrap_or(0)),
                (row[2], row[3].parse().unwrap()),
                "{row:?}"
            );
            assert!(row[4].contains(&solution.best.unwrap().to_string()), "{row:?}");
        }
    }
}

#[test]
fn empty_boards_have_their_published_values_and_proofs() {
    let draws = [
        "1,1,2", "3,3,3", "4,4,4", "5,5,4", "4,7,4", "6,6,5", "7,7,5", "8,8,6", "20,20,9",
        "20,20,10", "20,20,20",
    ];
    let wins = ["1,1,1", "4,3,3", "20,20,3", "6,5,4", "5,6,4", "9,4,4", "15,15,4"];
    for (game, expected) in
        draws.map(|game| (game, "draw")).into_iter().chain(wins.map(|game| (game, "x")))
    {
        let mut proof = Vec::new();
        let outcome = Solver::new()
            .threads(2)
            .prove(&create_empty_position(game), &Limits::none(), &mut proof)
            .unwrap();
        assert_eq!(format_outcome(Some(outcome)), expected, "{game}");
        assert_eq!(
            noughts_verify::verify(&proof[..]).unwrap().winner,
            outcome.winner().map(|_| 'x'),
            "{game}"
        );
    }
}

#[test]
fn pairings_of_large_boards_satisfy_the_proof_checker() {
    let mut rng = fastrand::Rng::with_seed(5);
    for stone_count in 0..8 {
        let mut position = create_empty_position("17,16,9");
        for _ in 0..stone_count {
            position.play(rng.choice(position.legal_moves().collect::<Vec<_>>()).unwrap()).unwrap();
        }
        let mut proof = Vec::new();
        Solver::new().prove(&position, &Limits::none(), &mut proof).unwrap();
        assert_eq!(noughts_verify::verify(&proof[..]).unwrap().winner, None, "{position:?}");
    }
}

#[test]
fn reaching_limit_reports_unknown_outcome() {
    let (stop, mut solver) = (Stop::new(), Solver::new().memory(1 << 20));
    stop.stop();
    for limits in [Limits::none().nodes(500), Limits::none().stop(stop)] {
        let analysis = solver.analyse(&create_empty_position("7,4,4"), &limits);
        assert_eq!((analysis.solution.outcome, analysis.solution.best), (None, None));
        assert!(analysis.solution.cannot_win(Side::O) && !analysis.solution.cannot_win(Side::X));
    }
    assert_eq!(
        solver.solve(&create_empty_position("7,4,4"), &Limits::none()).outcome,
        Some(Outcome::Draw)
    );
    assert!(solver.memory_used() <= 1 << 20);
}
