//! Tunes the weights of df-pn's move ordering by random perturbation.

use anyhow::{Result, ensure};
use fastrand::Rng;
use noughts_engine::Limits;
use noughts_engine::internals::SearchMonitor;
use noughts_engine::internals::create_query;
use noughts_engine::internals::dfpn::expand::{NodeExpander, PruningOptions};
use noughts_engine::internals::dfpn::geometry::Geometry;
use noughts_engine::internals::dfpn::node::{Node, UNLIMITED};
use noughts_engine::internals::dfpn::parallel::{SearchThread, ThreadGroup};
use noughts_engine::internals::dfpn::search::Search;
use noughts_engine::internals::dfpn::state::StateTable;
use noughts_engine::internals::dfpn::weights::{WEIGHTS, Weights};
use noughts_engine::{Position, Side};

/// Openings of `TRAINING_GAMES` form the training set, and those of `VALIDATION_GAMES` the
/// validation set.
const TRAINING_GAMES: [&str; 6] = ["5,5,4", "6,5,4", "7,4,4", "7,7,5", "9,5,5", "13,13,5"];
const VALIDATION_GAMES: [&str; 5] = ["6,6,4", "8,4,4", "8,6,5", "8,7,5", "15,15,5"];
const OPENINGS_PER_GAME: usize = 8;
/// An opening is used if `WEIGHTS` solves it within this range. Trials get four times the upper
/// bound.
const NODE_COUNT_RANGE: std::ops::Range<u64> = 500..10_000;
/// A trial mutates each weight with probability 1 / `MUTATION_ODDS`, by a factor of up to
/// exp(±`MAX_LOG_STEP`).
const MUTATION_ODDS: usize = 6;
const MAX_LOG_STEP: f32 = 0.3;

/// Returns the number of nodes needed to decide whether X wins, capped at about `node_budget`.
fn count_nodes(position: &Position, weights: &[Weights; 2], node_budget: u64) -> u64 {
    if position.rules().cells().len() <= 64 {
        count_nodes_at_width::<1, 2>(position, weights, node_budget)
    } else {
        count_nodes_at_width::<4, 12>(position, weights, node_budget)
    }
}

fn count_nodes_at_width<const C: usize, const L: usize>(
    position: &Position,
    weights: &[Weights; 2],
    node_budget: u64,
) -> u64 {
    let geometry = Geometry::<C, L>::new(position.rules());
    let (table, monitor) = (StateTable::new(1 << 26), SearchMonitor::start(&Limits::none()));
    let (thread_group, on_progress) = (ThreadGroup::new(&monitor, node_budget, 1), &mut || ());
    let mut expander = NodeExpander::new(&geometry, PruningOptions::ALL);
    expander.weights = weights;
    let root = Node::new(&geometry, create_query(position, Side::X, UNLIMITED).resize());
    Search::new(expander, &table, SearchThread::new(&thread_group, 0, on_progress))
        .solve_node(&root);
    monitor.get_node_count()
}

/// Generates a position with a few random stones near the centre.
fn generate_opening(game: &str, rng: &mut Rng) -> Position {
    let mut position = Position::new(game.parse().unwrap(), Side::X);
    let rules = position.rules();
    let mut sample_coordinate =
        |length: usize| (length / 2 + rng.usize(..7)).saturating_sub(3).min(length - 1);
    for _ in 0..2 * (rules.k() - 3) {
        let index =
            sample_coordinate(rules.rows()) * rules.cols() + sample_coordinate(rules.cols());
        let cell = rules.cells().nth(index).expect("`index` is on the board");
        position = position.after(cell).unwrap_or(position);
    }
    position
}

fn generate_openings(games: &[&str], rng: &mut Rng) -> Vec<Position> {
    let mut positions = Vec::new();
    for game in games {
        let candidates = std::iter::repeat_with(|| generate_opening(game, rng)).take(200);
        let accepted = candidates.filter(|position| {
            NODE_COUNT_RANGE.contains(&count_nodes(position, &WEIGHTS, NODE_COUNT_RANGE.end))
        });
        positions.extend(accepted.take(OPENINGS_PER_GAME));
    }
    positions
}

/// Returns the geometric mean of the node counts of `positions`.
fn compute_mean_node_count(positions: &[Position], weights: &[Weights; 2]) -> f64 {
    let log_counts = positions
        .iter()
        .map(|position| (count_nodes(position, weights, 4 * NODE_COUNT_RANGE.end) as f64).ln());
    (log_counts.sum::<f64>() / positions.len() as f64).exp()
}

fn perturb_weights(mut weights: [Weights; 2], rng: &mut Rng) -> [Weights; 2] {
    for role in &mut weights {
        let mut parameters = vec![&mut role.only_move.proof, &mut role.only_move.disproof];
        parameters.extend([
            &mut role.proof_rate,
            &mut role.disproof_rate,
            &mut role.rank_penalty_rate,
            &mut role.ignored_threat_penalty,
        ]);
        for lines in &mut role.lines {
            parameters.extend([&mut lines.two_gaps, &mut lines.three_gaps, &mut lines.decay]);
        }
        for initial in [&mut role.forcing, &mut role.double_three, &mut role.quiet] {
            parameters.extend([&mut initial.fixed, &mut initial.per_empty_cell]);
        }
        for parameter in parameters {
            if rng.usize(..MUTATION_ODDS) == 0 {
                *parameter *= (MAX_LOG_STEP * (2.0 * rng.f32() - 1.0)).exp();
            }
        }
    }
    weights
}

/// Tries `trial_count` perturbations, and prints the best weights and their mean node counts.
///
/// # Errors
///
/// If too few openings have a node count in `NODE_COUNT_RANGE`.
pub fn tune_ordering(trial_count: u32) -> Result<()> {
    let mut rng = Rng::with_seed(1);
    let (training_set, validation_set) = (
        generate_openings(&TRAINING_GAMES, &mut rng),
        generate_openings(&VALIDATION_GAMES, &mut rng),
    );
    ensure!(
        training_set.len() > 20 && validation_set.len() > 20,
        "too few openings need {NODE_COUNT_RANGE:?} nodes"
    );
    let baseline = [
        compute_mean_node_count(&training_set, &WEIGHTS),
        compute_mean_node_count(&validation_set, &WEIGHTS),
    ];
    let (mut best_weights, mut min_node_count) = (WEIGHTS, baseline[0]);
    for _ in 0..trial_count {
        let trial_weights = perturb_weights(best_weights, &mut rng);
        let node_count = compute_mean_node_count(&training_set, &trial_weights);
        if node_count < min_node_count {
            (best_weights, min_node_count) = (trial_weights, node_count);
        }
    }
    println!("{best_weights:.3?}");
    println!("Mean nodes on the training set: from {:.0} to {min_node_count:.0}", baseline[0]);
    println!(
        "Mean nodes on the validation set: from {:.0} to {:.0}",
        baseline[1],
        compute_mean_node_count(&validation_set, &best_weights)
    );
    Ok(())
}
