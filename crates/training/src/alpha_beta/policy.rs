//! Fits the `policy` to the moves that searches chose, by softmax regression.

use super::adam::{AdamOptimizer, BATCH_SIZE, dequantize, quantize};
use super::record::{GameRecord, UNITS_PER_LOGIT};
use noughts_engine::Rules;
use noughts_engine::internals::alpha_beta::{self, DECISIVE_SCORE, ThreatLevel};
use noughts_engine::internals::evaluation::board::Board;
use noughts_engine::internals::evaluation::pattern_scores::{self, PAIR_COUNT};
use noughts_engine::internals::evaluation::policy::{LastStones, Policy};
use noughts_engine::internals::evaluation::weights::{
    QUIET_POLICY_WEIGHTS, THREATENED_POLICY_WEIGHTS,
};
use std::array::from_fn;

const EPOCH_COUNT: usize = 5;
const LEARNING_RATE: f32 = 0.02;
const WEIGHT_DECAY: f32 = 0.01;
/// A quiet position takes about 3 KB, so only the most recent examples are used.
const MAX_EXAMPLE_COUNT: usize = 120_000;

/// The indices of a move's weights: six pattern pairs for each side, and three context features.
type MoveFeatures = [u16; 15];

/// A position's moves, with the chosen one first.
type Example = Vec<MoveFeatures>;

fn compute_weight_indices(
    policy: &Policy,
    board: &Board,
    cell: usize,
    last_stones: LastStones,
) -> MoveFeatures {
    let pairs = [0, 1]
        .map(|role| pattern_scores::compute_pair_indices(board.get_code(board.mover ^ role, cell)));
    let context = policy.compute_context_indices(board, cell, last_stones);
    from_fn(|index| match pairs.get(index / 6) {
        Some(pairs) => (index / 6 * PAIR_COUNT + pairs[index % 6]) as u16,
        None => context[index % 6] as u16,
    })
}

fn collect_examples(records: &[GameRecord], threat_level: ThreatLevel) -> Vec<Example> {
    let (mut examples, policy) = (Vec::new(), Policy::new(Rules::GOMOKU));
    for record in records.iter().rev() {
        record.replay(|board, index, score| {
            let (chosen_move, cells) =
                (record.moves[index].0, alpha_beta::generate_moves(board, 1));
            let is_undecided =
                score > -DECISIVE_SCORE && alpha_beta::find_terminal_score(board, 0).is_none();
            if !is_undecided
                || ThreatLevel::from_board(board) != threat_level
                || !cells.contains(chosen_move)
            {
                return;
            }
            let last_stones = policy.locate_last_stones(
                [2, 1].map(|plies_back| record.moves[index - plies_back].0 as u16),
            );
            let moves = [chosen_move].into_iter().chain(cells.without(chosen_move));
            examples.push(
                moves
                    .map(|cell| compute_weight_indices(&policy, board, cell, last_stones))
                    .collect(),
            );
        });
        if examples.len() >= MAX_EXAMPLE_COUNT {
            break;
        }
    }
    examples
}

fn compute_softmax(weights: &[f32], example: &Example) -> Vec<f32> {
    let compute_logit = |weight_indices: &MoveFeatures| {
        weight_indices.iter().map(|&index| weights[usize::from(index)]).sum::<f32>()
    };
    let exponentials: Vec<f32> =
        example.iter().map(|weight_indices| compute_logit(weight_indices).exp()).collect();
    let total: f32 = exponentials.iter().sum();
    exponentials.into_iter().map(|exponentials| exponentials / total).collect()
}

/// The mean cross-entropy.
fn compute_loss(weights: &[f32], examples: &[Example]) -> f32 {
    let losses = examples.iter().map(|example| -compute_softmax(weights, example)[0].ln());
    losses.sum::<f32>() / examples.len() as f32
}

fn run_gradient_descent(
    current_weights: &[i16],
    mut training_set: Vec<Example>,
    validation_set: &[Example],
) -> Vec<i16> {
    let current_weights = dequantize(current_weights, UNITS_PER_LOGIT);
    let (mut optimizer, mut rng) =
        (AdamOptimizer::new(current_weights.clone()), fastrand::Rng::with_seed(1));
    for epoch in 0..EPOCH_COUNT {
        rng.shuffle(&mut training_set);
        for batch in training_set.chunks(BATCH_SIZE) {
            for example in batch {
                let mut errors = compute_softmax(&optimizer.weights, example);
                errors[0] -= 1.0;
                for (weight_indices, error) in example.iter().zip(errors) {
                    for &index in weight_indices {
                        optimizer.gradients[usize::from(index)] += error;
                    }
                }
            }
            optimizer.apply_gradients(
                LEARNING_RATE * (1.0 - epoch as f32 / EPOCH_COUNT as f32).powi(2),
                WEIGHT_DECAY,
            );
        }
    }
    println!(
        "policy: training loss {:.4} on {} positions; validation loss {:.4}, previously {:.4}",
        compute_loss(&optimizer.weights, &training_set),
        training_set.len(),
        compute_loss(&optimizer.weights, validation_set),
        compute_loss(&current_weights, validation_set),
    );
    quantize(&optimizer.weights, UNITS_PER_LOGIT)
}

/// Returns the trained weights for quiet positions and for threatened positions.
pub fn train_weights(training_set: &[GameRecord], validation_set: &[GameRecord]) -> [Vec<i16>; 2] {
    [
        (&QUIET_POLICY_WEIGHTS, ThreatLevel::Quiet),
        (&THREATENED_POLICY_WEIGHTS, ThreatLevel::Threatened),
    ]
    .map(|(current_weights, threat_level)| {
        run_gradient_descent(
            current_weights,
            collect_examples(training_set, threat_level),
            &collect_examples(validation_set, threat_level),
        )
    })
}

#[test]
fn training_model_matches_inference_policy() {
    let (game, policy, mut comparison_count) =
        (super::self_play::play_sample_game(), Policy::new(Rules::GOMOKU), 0);
    game.replay(|board, index, _| {
        let last_stones = policy
            .locate_last_stones([2, 1].map(|plies_back| game.moves[index - plies_back].0 as u16));
        let (weights, is_threatened) = match ThreatLevel::from_board(board) {
            _ if alpha_beta::find_terminal_score(board, 0).is_some() => return,
            ThreatLevel::Quiet => (&QUIET_POLICY_WEIGHTS, false),
            ThreatLevel::Threatened => (&THREATENED_POLICY_WEIGHTS, true),
            ThreatLevel::Forced => return,
        };
        for cell in board.get_candidate_moves() {
            let terms = compute_weight_indices(&policy, board, cell, last_stones)
                .map(|index| weights[usize::from(index)]);
            let logit = policy.compute_logit(board, cell, last_stones, is_threatened);
            assert_eq!(logit, terms.into_iter().map(i32::from).sum::<i32>());
            comparison_count += 1;
        }
    });
    assert!(comparison_count > 100);
}
