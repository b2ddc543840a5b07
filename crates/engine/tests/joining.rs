//! Tests proofs that are assembled from subproofs, by `Joiner` and by job-level search.

mod common;

use common::create_position;
use noughts_engine::job_level::{JobCoordinator, Worker};
use noughts_engine::{Joiner, Limits, Outcome, Position, ProofError, Side, Solver, Stop};
use std::io::Cursor;

fn generate_random_position(
    game: &str,
    max_move_count: usize,
    rng: &mut fastrand::Rng,
) -> Position {
    let mut position = Position::new(game.parse().unwrap(), Side::X);
    for _ in 0..rng.usize(..=max_move_count) {
        let moves: Vec<_> = position.legal_moves().collect();
        let Some(cell) = rng.choice(moves) else { break };
        position.play(cell).unwrap();
    }
    position
}

fn assert_proves(proof: &[u8], position: &Position, outcome: Option<Outcome>) {
    let verified =
        noughts_verify::verify(proof).unwrap_or_else(|error| panic!("{position}: {error}"));
    let winner = outcome.unwrap().winner().map(|side| side.as_str().to_owned());
    assert_eq!(
        (verified.position, verified.winner.map(String::from)),
        (position.to_string(), winner)
    );
}

#[test]
fn joins_lemmas_in_any_order_for_every_outcome() {
    let (mut rng, mut outcome_counts) = (fastrand::Rng::with_seed(1), [0; 3]);
    for (game, max_move_count) in [("3,3,3", 9), ("4,3,3", 6), ("4,4,4", 10), ("5,5,4", 8)] {
        let mut solver = Solver::new().memory(8 << 20);
        for _ in 0..60 {
            let position = generate_random_position(game, max_move_count, &mut rng);
            let outcome = solver.solve(&position, &Limits::none()).outcome;
            let mut joiner = Joiner::new(&position);
            if !joiner.wanted().is_empty() {
                assert!(matches!(joiner.write_proof(Vec::new()), Err(ProofError::Unfinished)));
                outcome_counts[(outcome.unwrap().score_for(position.turn()) + 1) as usize] += 1;
            }
            while let Some((child, attacker)) = rng.choice(joiner.wanted()) {
                assert!(joiner.add(solver.lemma(&child, attacker, &Limits::none()).unwrap()));
            }
            let mut proof = Vec::new();
            assert_eq!(joiner.write_proof(&mut proof).ok(), outcome, "{position}");
            assert_proves(&proof, &position, outcome);
        }
    }
    assert!(
        outcome_counts.iter().all(|&count| count >= 5),
        "losses, draws and wins: {outcome_counts:?}"
    );
}

#[test]
fn tolerates_unrequested_lemmas() {
    let (mut rng, mut solver) = (fastrand::Rng::with_seed(2), Solver::new());
    for _ in 0..100 {
        let position = generate_random_position("4,3,3", 8, &mut rng);
        let mut joiner = Joiner::new(&position);
        for cell in position.legal_moves() {
            for attacker in [Side::O, Side::X] {
                let lemma = solver.lemma(&position.after(cell).unwrap(), attacker, &Limits::none());
                assert!(lemma.is_none_or(|lemma| joiner.add(lemma)));
            }
        }
        let mut proof = Vec::new();
        joiner.write_proof(&mut proof).unwrap();
        assert_proves(&proof, &position, solver.solve(&position, &Limits::none()).outcome);
    }
    let mut joiner = Joiner::new(&"x../.o./...".parse().unwrap());
    for unrelated_board in ["x../.o./o.x", ".x./.o./..x", "x.../.o../..../...x"] {
        let lemma = solver.lemma(&unrelated_board.parse().unwrap(), Side::X, &Limits::none());
        assert!(!joiner.add(lemma.unwrap()), "{unrelated_board}");
    }
}

/// Keeps two jobs pending, completes them in random order, and abandons one in eight.
fn solve_in_jobs(position: &Position, rng: &mut fastrand::Rng) -> (JobCoordinator, Vec<u8>) {
    let (mut coordinator, worker) =
        (JobCoordinator::new(position.clone()), Worker::new(position.rules(), 96 << 20, 1));
    let (mut steps, mut jobs) = (Vec::new(), Vec::new());
    while coordinator.get_outcome().is_none() {
        while jobs.len() < 2
            && let Some(job) = coordinator.assign_job(2)
        {
            jobs.push(job);
        }
        let job = jobs.swap_remove(rng.usize(..jobs.len()));
        if rng.u8(..8) == 0 {
            coordinator.abandon_job(&job.path);
            continue;
        }
        let report = worker.run_job(&job, &Stop::new()).unwrap();
        assert!(report.extract_claims(&job).is_some());
        coordinator.accept_report(&report, steps.len() as u64);
        steps.extend(report.steps);
    }
    (coordinator, steps)
}

#[test]
fn out_of_order_jobs_match_solver() {
    let mut rng = fastrand::Rng::with_seed(3);
    for (game, max_move_count) in [("3,3,3", 9), ("5,5,4", 8), ("6,5,4", 4)] {
        for _ in 0..15 {
            let position = generate_random_position(game, max_move_count, &mut rng);
            let (coordinator, steps) = solve_in_jobs(&position, &mut rng);
            let mut proof = Vec::new();
            coordinator.write_proof(Cursor::new(steps), &mut proof).unwrap();
            assert_proves(
                &proof,
                &position,
                Solver::new().solve(&position, &Limits::none()).outcome,
            );
        }
    }
}

#[test]
fn guided_jobs_prove_non_forcing_win() {
    let position = create_position("15,15,5", "h8 a1 i9 b14");
    let (coordinator, steps) = solve_in_jobs(&position, &mut fastrand::Rng::with_seed(4));
    assert!(coordinator.compute_progress().job_count > 2);
    let mut proof = Vec::new();
    coordinator.write_proof(Cursor::new(steps), &mut proof).unwrap();
    assert_proves(&proof, &position, Some(Outcome::Win(Side::X)));
}
