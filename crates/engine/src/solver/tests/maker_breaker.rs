//! Tests the Maker–Breaker search and the tilings against brute force on small positions, and
//! against the proof verifier on larger ones.

use super::common::create_position;
use super::random_positions::{generate_position, get_round_count};
use crate::bits::BitSet;
use crate::game::{CellSet, Outcome, Position, Side};
use crate::limits::{Limits, SearchMonitor};
use crate::solver::api::solver::Solver;
use crate::solver::dfpn::expand::PruningOptions;
use crate::solver::dfpn::geometry::Geometry;
use crate::solver::dfpn::node::{ATTACKER, Node, UNLIMITED};
use crate::solver::dfpn::parallel::ThreadGroup;
use crate::solver::maker_breaker::api::{self, SearchProgress};
use crate::solver::maker_breaker::search::SharedState;
use crate::solver::maker_breaker::table_entry::{BREAKER_WIN, MAKER_WIN};
use crate::solver::maker_breaker::tiling;
use crate::solver::portfolio::query::create_query;
use fastrand::Rng;
use std::collections::HashMap;

/// Unpruned minimax for the Maker–Breaker game. Bit masks index only the empty cells.
struct BruteForce {
    cells: Vec<usize>,
    lines: Vec<u32>,
    cache: HashMap<(u32, u32), bool>,
}

impl BruteForce {
    fn new(position: &Position, attacker: Side) -> Self {
        let cells: Vec<usize> = position.get_empty_cells().into_iter().collect();
        let to_gap_mask = |line: CellSet| {
            (0..cells.len())
                .filter(|&index| line.contains(cells[index]))
                .map(|index| 1 << index)
                .sum()
        };
        let lines = find_open_lines(position, attacker).into_iter().map(to_gap_mask).collect();
        Self { cells, lines, cache: HashMap::new() }
    }

    /// Returns whether the attacker completes a line. If `block` is set, the defender plays it
    /// first.
    fn attacker_wins(&mut self, attacker_moves: bool, block: Option<usize>) -> bool {
        let free_cells = (1 << self.cells.len()) - 1;
        match block.and_then(|block| self.cells.iter().position(|&cell| cell == block)) {
            Some(index) => self.run_minimax(0, free_cells - (1 << index), true),
            None => self.run_minimax(0, free_cells, attacker_moves),
        }
    }

    fn run_minimax(&mut self, attacker_cells: u32, free_cells: u32, attacker_moves: bool) -> bool {
        if self.lines.iter().any(|line| line & !attacker_cells == 0) {
            return true;
        }
        if self.lines.iter().all(|line| line & !(attacker_cells | free_cells) != 0) {
            return false;
        }
        let key = (attacker_cells, free_cells << 1 | u32::from(attacker_moves));
        if let Some(&wins) = self.cache.get(&key) {
            return wins;
        }
        let mut moves =
            (0..self.cells.len()).map(|index| 1 << index).filter(|cell| cell & free_cells != 0);
        let wins = if attacker_moves {
            moves.any(|cell| self.run_minimax(attacker_cells | cell, free_cells - cell, false))
        } else {
            moves.all(|cell| self.run_minimax(attacker_cells, free_cells - cell, true))
        };
        self.cache.insert(key, wins);
        wins
    }
}

fn find_open_lines(position: &Position, attacker: Side) -> Vec<CellSet> {
    let lines = position.rules().iter_line_indices().map(Iterator::collect::<CellSet>);
    lines.filter(|&line| (line & position.stones(attacker.other())).is_empty()).collect()
}

/// Returns `None` if the search is not applicable to `position`.
fn run_maker_breaker<const C: usize, const L: usize>(
    position: &Position,
    attacker: Side,
) -> Option<SearchProgress> {
    let geometry = Geometry::<C, L>::new(position.rules());
    let node = Node::new(&geometry, create_query(position, attacker, UNLIMITED).resize());
    let (shared, monitor) =
        (SharedState::new(&geometry, 1 << 20), SearchMonitor::start(&Limits::none()));
    let should_search = api::is_applicable(&geometry, &node) && !node.open[ATTACKER].is_empty();
    should_search.then(|| {
        api::run_maker_breaker(
            &shared,
            &node,
            MAKER_WIN,
            &ThreadGroup::new(&monitor, u64::MAX, 1),
            &mut || (),
        )
    })
}

/// Proves `position`, verifies the proof, and returns its outcome and format version.
fn prove_and_verify(solver: &mut Solver, position: &Position) -> (Outcome, u8) {
    let mut proof = Vec::new();
    let outcome = solver.prove(position, &Limits::none(), &mut proof).unwrap();
    let verified =
        noughts_verify::verify(&proof[..]).unwrap_or_else(|error| panic!("{position:?}: {error}"));
    assert_eq!(verified.winner.is_none(), outcome == Outcome::Draw);
    (outcome, verified.version)
}

fn create_eager_solver() -> Solver {
    Solver::with_pruning(PruningOptions {
        tiling_min_nodes: Some(0),
        breaker_delay_nodes: Some(0),
        breaker_min_k: 1,
        ..PruningOptions::ALL
    })
}

#[test]
fn maker_breaker_search_matches_brute_force() {
    let (mut rng, mut search_counts) = (Rng::with_seed(4), [0; 2]);
    for game in
        ["4,4,3", "4,4,4", "5,4,4", "5,5,4", "6,6,4", "7,7,5", "2,9,3", "3,3,1", "4,2,2", "9,8,5"]
    {
        for _ in 0..40 * get_round_count() {
            let position = generate_position(game.parse().unwrap(), 12, &mut rng);
            for attacker in [Side::X, Side::O] {
                let result = match position.rules().cell_count() {
                    ..=64 => run_maker_breaker::<1, 2>(&position, attacker),
                    _ => run_maker_breaker::<2, 6>(&position, attacker),
                };
                let Some(SearchProgress { cost, block, outcome_counts }) = result else { continue };
                let mut brute_force = BruteForce::new(&position, attacker);
                let wins = brute_force.attacker_wins(position.turn() == attacker, block);
                assert_eq!(
                    cost,
                    if wins { MAKER_WIN } else { BREAKER_WIN },
                    "{position:?} {attacker:?}"
                );
                search_counts[usize::from(wins)] +=
                    usize::from(outcome_counts.breaker_wins + outcome_counts.maker_wins > 0);
            }
        }
    }
    assert!(
        search_counts.iter().all(|&count| count >= 10),
        "only {search_counts:?} needed a search"
    );
}

#[test]
fn tiling_implies_no_attacker_win() {
    let (mut rng, mut tiling_count, mut block_count, mut win_count) = (Rng::with_seed(5), 0, 0, 0);
    for game in ["8,3,8", "9,9,8", "4,12,8", "11,10,9"] {
        for _ in 0..60 * get_round_count() {
            let position = generate_position(game.parse().unwrap(), 11, &mut rng);
            for attacker in [Side::X, Side::O] {
                let (lines, attacker_moves) =
                    (find_open_lines(&position, attacker), position.turn() == attacker);
                let result = tiling::find_tiling(
                    position.rules().cols(),
                    &lines,
                    position.get_empty_cells(),
                    !attacker_moves,
                );
                let mut brute_force = BruteForce::new(&position, attacker);
                win_count += usize::from(brute_force.attacker_wins(attacker_moves, None));
                let Some(tiling::Tiling { block, tiles }) = result else { continue };
                // With no block, the tiles must hold even if the defender passes.
                assert!(!brute_force.attacker_wins(true, block), "{position:?} {attacker:?}");
                tiling_count += usize::from(!tiles.is_empty());
                block_count += usize::from(block.is_some());
            }
            prove_and_verify(&mut create_eager_solver(), &position);
        }
    }
    assert!(
        tiling_count >= 30 && block_count >= 3 && win_count >= 3,
        "{tiling_count} tiled, {block_count} blocked, {win_count} won"
    );
}

#[test]
fn tiling_blocks_random_attacks() {
    let (mut rng, mut solver) = (Rng::with_seed(6), create_eager_solver());
    let mut position = create_position("20,20,8", "");
    assert_eq!(prove_and_verify(&mut solver, &position), (Outcome::Draw, 2));
    let monitor = SearchMonitor::start(&Limits::none());
    for _ in 0..40 {
        let is_central =
            |index: &usize| (6..14).contains(&(index / 20)) && (6..14).contains(&(index % 20));
        let central_cells: BitSet<7> =
            position.get_empty_cells().into_iter().filter(is_central).collect();
        let cells: Vec<usize> =
            if central_cells.is_empty() { position.get_empty_cells() } else { central_cells }
                .into_iter()
                .collect();
        position.play_unchecked(rng.choice(cells).unwrap());
        let (wins, block) = solver.solve_query(&position, Side::X, None, &monitor, 0).unwrap();
        assert!(!wins, "{position:?}");
        position.play_unchecked(block.unwrap());
        // The attack is random, so the blocks may happen to make a line.
        if position.outcome().is_some() {
            assert_eq!(position.outcome(), Some(Outcome::Win(Side::O)));
            break;
        }
    }
    assert!(position.stones(Side::X).len() >= 15, "{position:?}");
}

#[test]
fn defence_proofs_verify_at_every_width_and_table_size() {
    let cases = [
        ("9,5,5", ""),
        ("7,7,5", ""),
        ("8,7,5", "d4"),
        ("9,8,6", "e4 a1 d5"),
        ("13,10,8", "g5 a1 f6 a2 h6"),
    ];
    for (game, moves) in cases {
        for mut solver in [
            create_eager_solver(),
            create_eager_solver().threads(3),
            create_eager_solver().memory(20_000),
        ] {
            assert_eq!(
                prove_and_verify(&mut solver, &create_position(game, moves)).0,
                Outcome::Draw,
                "{game}"
            );
        }
    }
    assert_eq!(prove_and_verify(&mut create_eager_solver(), &create_position("7,7,5", "")).1, 2);
}

#[test]
fn interleaved_searches_match_default_solver() {
    let (mut rng, mut defence_count) = (Rng::with_seed(7), 0);
    for (game, empty_count) in [("6,6,4", 22), ("8,8,5", 34), ("9,8,5", 34), ("15,15,5", 36)] {
        for _ in 0..20 * get_round_count() {
            let position = generate_position(game.parse().unwrap(), empty_count, &mut rng);
            let (outcome, version) = prove_and_verify(&mut create_eager_solver(), &position);
            assert_eq!(Solver::new().solve(&position, &Limits::none()).outcome, Some(outcome));
            defence_count += usize::from(version == 2);
        }
    }
    assert!(defence_count >= 3, "only {defence_count} proofs have a defence");
}

#[test]
fn writes_version_1_when_pairing_suffices() {
    for game in ["5,5,5", "7,7,6", "8,8,8", "9,9,8", "12,12,9", "20,20,10"] {
        assert_eq!(
            prove_and_verify(&mut create_eager_solver(), &create_position(game, "")),
            (Outcome::Draw, 1),
            "{game}"
        );
    }
}

/// Verifies defences against positions with two cells swapped, and with random bytes changed.
#[test]
fn verifier_accepts_mutated_defences_only_for_draws() {
    let (mut rng, mut solver, mut verdict_counts) = (Rng::with_seed(8), Solver::new(), [0; 2]);
    for (game, empty_count) in [("5,5,4", 18), ("6,6,4", 20), ("9,9,8", 24)] {
        let proofs = std::iter::repeat_with(|| {
            let (position, mut proof) =
                (generate_position(game.parse().unwrap(), empty_count, &mut rng), Vec::new());
            create_eager_solver().prove(&position, &Limits::none(), &mut proof).unwrap();
            (position, proof)
        });
        let defences = proofs.take(300).filter(|(_, proof)| proof.starts_with(b"noughts-proof 2"));
        for (position, proof) in defences.take(3).collect::<Vec<_>>() {
            let rules = position.rules();
            let steps = proof.splitn(3, |&byte| byte == b'\n').nth(2).unwrap();
            for _ in 0..300 * get_round_count() {
                let mut marks: Vec<_> = (0..rules.cell_count())
                    .map(|index| {
                        [Side::X, Side::O]
                            .into_iter()
                            .find(|&side| position.stones(side).contains(index))
                    })
                    .collect();
                marks.swap(rng.usize(..rules.cell_count()), rng.usize(..rules.cell_count()));
                let Ok(mutated_position) =
                    Position::from_marks(rules, &marks, Some(position.turn()))
                else {
                    continue;
                };
                let mut steps = steps.to_vec();
                if rng.bool() {
                    let index = rng.usize(..steps.len());
                    steps[index] = rng.u8(..2 * rules.cell_count() as u8);
                }
                let header = format!(
                    "noughts-proof 2\n{rules} {mutated_position} {} draw\n",
                    mutated_position.turn().as_str()
                );
                let is_valid =
                    noughts_verify::verify(&[header.as_bytes(), &steps].concat()[..]).is_ok();
                verdict_counts[usize::from(is_valid)] += 1;
                let outcome =
                    is_valid.then(|| solver.solve(&mutated_position, &Limits::none()).outcome);
                assert!(
                    outcome.is_none_or(|outcome| outcome == Some(Outcome::Draw)),
                    "{mutated_position:?}"
                );
            }
        }
    }
    assert!(verdict_counts.iter().all(|&count| count > 100), "{verdict_counts:?}");
}
