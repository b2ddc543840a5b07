//! Trains the value network and its input features on TD(λ) targets from self-play games.

use super::adam::{AdamOptimizer, BATCH_SIZE, quantize};
use super::record::{GameRecord, UNITS_PER_LOGIT};
use noughts_engine::Limits;
use noughts_engine::internals::SearchMonitor;
use noughts_engine::internals::alpha_beta::{self, NodeCounter, ThreatLevel};
use noughts_engine::internals::evaluation::accumulator::FEATURE_COUNT;
use noughts_engine::internals::evaluation::board::Board;
use noughts_engine::internals::evaluation::network::{
    INPUT_COUNT, INPUT_SCALE, INPUTS_PER_SIDE, NEURON_COUNT, WEIGHT_SCALE,
};
use noughts_engine::internals::evaluation::pattern_scores::{self, PAIR_COUNT};
use noughts_engine::internals::evaluation::threat::THREAT_COUNT;
use std::array::from_fn;

const EPOCH_COUNT: usize = 20;
/// From this epoch the features are quantized and frozen, so that the other layers compensate.
const QUANTIZATION_EPOCH: usize = 17;
const LEARNING_RATE: f32 = 0.006;
const WEIGHT_DECAY: f32 = 0.003;
/// The weight of the next position's target, relative to the position's own search score.
const TD_LAMBDA: f32 = 0.7;
/// The first pairs, among single-stone patterns, are excluded: their counts only measure board
/// size.
const TRIVIAL_PAIR_COUNT: usize = 6;
const HIDDEN_START: usize = PAIR_COUNT * FEATURE_COUNT;
const OUTPUT_START: usize = HIDDEN_START + INPUT_COUNT * NEURON_COUNT;

struct Example {
    /// For the side to move and then its opponent: each pattern pair's index and count.
    pairs: [Vec<(u16, u16)>; 2],
    /// For each side in the same order, whether it has each threat.
    has_threat: [[bool; THREAT_COUNT]; 2],
    /// The win probability of the side to move.
    target: f32,
    /// The output of the weights in `weights.rs`.
    current_logit: f32,
}

fn apply_sigmoid(logit: f32) -> f32 {
    1.0 / (1.0 + (-logit.clamp(-12.0, 12.0)).exp())
}

fn create_example(board: &Board, target: f32) -> Example {
    let mut has_threat = [[false; THREAT_COUNT]; 2];
    let pairs = from_fn(|role| {
        let (side, mut counts) = (board.mover ^ role, [0; PAIR_COUNT]);
        for cell in board.empty {
            has_threat[role][board.get_threat(side, cell) as usize] = true;
            for pair in pattern_scores::compute_pair_indices(board.get_code(side, cell)) {
                counts[pair] += 1;
            }
        }
        (0..).zip(counts).skip(TRIVIAL_PAIR_COUNT).filter(|&(_, count)| count > 0).collect()
    });
    Example { pairs, has_threat, target, current_logit: board.evaluate() as f32 / UNITS_PER_LOGIT }
}

/// Collects the positions of `records` that a search would evaluate statically.
fn collect_examples(records: &[GameRecord]) -> Vec<Example> {
    let (mut examples, monitor) = (Vec::new(), SearchMonitor::start(&Limits::none()));
    for record in records {
        let (mut targets, mut next_target) = (vec![0.0; record.moves.len()], None);
        for (target, &(_, score)) in targets.iter_mut().zip(&record.moves).rev() {
            let search_probability = apply_sigmoid(score.unwrap_or(0) as f32 / UNITS_PER_LOGIT);
            *target = next_target.map_or(search_probability, |next_target: f32| {
                search_probability + TD_LAMBDA * (1.0 - next_target - search_probability)
            });
            next_target = Some(*target);
        }
        record.replay(|board, index, _| {
            if alpha_beta::find_terminal_score(board, 0).is_none()
                && ThreatLevel::from_board(board) != ThreatLevel::Forced
                && alpha_beta::search_vcf(board, &mut NodeCounter::new(&monitor), 0).is_none()
            {
                examples.push(create_example(board, targets[index]));
            }
        });
    }
    examples
}

/// Returns the network's inputs, hidden activations and output logit.
fn run_forward_pass(
    weights: &[f32],
    example: &Example,
) -> ([f32; INPUT_COUNT], [f32; NEURON_COUNT], f32) {
    let mut inputs = [1.0; INPUT_COUNT];
    for (role, inputs) in inputs.as_chunks_mut::<INPUTS_PER_SIDE>().0.iter_mut().enumerate() {
        let mut features = [0.0; FEATURE_COUNT];
        for &(pair, count) in &example.pairs[role] {
            add_scaled(
                &mut features,
                &weights[usize::from(pair) * FEATURE_COUNT..][..FEATURE_COUNT],
                count.into(),
            );
        }
        inputs[..FEATURE_COUNT].copy_from_slice(&features);
        for threat in 1..THREAT_COUNT {
            inputs[FEATURE_COUNT + threat - 1] = example.has_threat[role][threat].into();
        }
    }
    let mut sums = [0.0; NEURON_COUNT];
    for (&input, weights) in
        inputs.iter().zip(weights[HIDDEN_START..].as_chunks::<NEURON_COUNT>().0)
    {
        add_scaled(&mut sums, weights, input);
    }
    let neurons = sums.map(|sum| sum.max(0.0));
    (inputs, neurons, compute_dot_product(&neurons, &weights[OUTPUT_START..]))
}

fn accumulate_gradients(
    AdamOptimizer { weights, gradients, .. }: &mut AdamOptimizer,
    example: &Example,
) {
    let (inputs, neurons, logit) = run_forward_pass(weights, example);
    let error = apply_sigmoid(logit) - example.target;
    add_scaled(&mut gradients[OUTPUT_START..], &neurons, error);
    let hidden_gradients: [f32; NEURON_COUNT] =
        from_fn(
            |index| if neurons[index] > 0.0 { error * weights[OUTPUT_START + index] } else { 0.0 },
        );
    let get_weight_range = |input: usize| {
        HIDDEN_START + input * NEURON_COUNT..HIDDEN_START + (input + 1) * NEURON_COUNT
    };
    for (input, &value) in inputs.iter().enumerate() {
        add_scaled(&mut gradients[get_weight_range(input)], &hidden_gradients, value);
    }
    for (role, pairs) in example.pairs.iter().enumerate() {
        let feature_gradients: [f32; FEATURE_COUNT] = from_fn(|index| {
            compute_dot_product(
                &hidden_gradients,
                &weights[get_weight_range(role * INPUTS_PER_SIDE + index)],
            )
        });
        for &(pair, count) in pairs {
            add_scaled(
                &mut gradients[usize::from(pair) * FEATURE_COUNT..][..FEATURE_COUNT],
                &feature_gradients,
                count.into(),
            );
        }
    }
}

fn add_scaled(sums: &mut [f32], values: &[f32], factor: f32) {
    for (sum, value) in sums.iter_mut().zip(values) {
        *sum += value * factor;
    }
}

fn compute_dot_product(left: &[f32], right: &[f32]) -> f32 {
    left.iter().zip(right).map(|(left, right)| left * right).sum()
}

/// Returns the mean Kullback–Leibler divergence between the targets and the predictions.
fn compute_loss(examples: &[Example], compute_logit: impl Fn(&Example) -> f32) -> f64 {
    let compute_divergence_term =
        |target: f32, prediction: f32| target * (target.max(1e-9) / prediction).ln();
    let losses = examples.iter().map(|example| {
        let (target, prediction) = (example.target, apply_sigmoid(compute_logit(example)));
        f64::from(
            compute_divergence_term(target, prediction)
                + compute_divergence_term(1.0 - target, 1.0 - prediction),
        )
    });
    losses.sum::<f64>() / examples.len() as f64
}

/// Initializes the weights randomly. A frequent pair gets a smaller weight and learning rate.
fn initialize_optimizer(examples: &[Example], rng: &mut fastrand::Rng) -> AdamOptimizer {
    let mut optimizer = AdamOptimizer::new(vec![0.0; OUTPUT_START + NEURON_COUNT]);
    let mut pair_statistics = [(1.0_f32, 1.0_f32); PAIR_COUNT];
    for &(pair, count) in examples.iter().flat_map(|example| &example.pairs[0]) {
        let (example_count, occurrence_count) = &mut pair_statistics[usize::from(pair)];
        (*example_count, *occurrence_count) =
            (*example_count + 1.0, *occurrence_count + f32::from(count));
    }
    for (rate_scales, (example_count, occurrence_count)) in
        optimizer.rate_scales.as_chunks_mut::<FEATURE_COUNT>().0.iter_mut().zip(pair_statistics)
    {
        rate_scales.fill(if example_count > 1.0 { example_count / occurrence_count } else { 0.0 });
    }
    for (weight, rate_scale) in optimizer.weights.iter_mut().zip(&optimizer.rate_scales) {
        *weight = (rng.f32() - 0.5) * 0.4 * rate_scale;
    }
    optimizer
}

/// Returns the quantized pair features, hidden weights and output weights.
pub fn train_weights(training_set: &[GameRecord], validation_set: &[GameRecord]) -> [Vec<i16>; 3] {
    let (mut training_set, validation_set) =
        (collect_examples(training_set), collect_examples(validation_set));
    let mut rng = fastrand::Rng::with_seed(1);
    let mut optimizer = initialize_optimizer(&training_set, &mut rng);
    for epoch in 0..EPOCH_COUNT {
        if epoch == QUANTIZATION_EPOCH {
            optimizer.rate_scales[..HIDDEN_START].fill(0.0);
            for weight in &mut optimizer.weights[..HIDDEN_START] {
                *weight = (*weight * INPUT_SCALE as f32).round() / INPUT_SCALE as f32;
            }
        }
        rng.shuffle(&mut training_set);
        for batch in training_set.chunks(BATCH_SIZE) {
            for example in batch {
                accumulate_gradients(&mut optimizer, example);
            }
            optimizer.apply_gradients(
                LEARNING_RATE * (1.0 - epoch as f32 / EPOCH_COUNT as f32).powi(2),
                WEIGHT_DECAY,
            );
        }
    }
    let compute_logit = |example: &Example| run_forward_pass(&optimizer.weights, example).2;
    println!(
        "value: training loss {:.4} on {} positions; validation loss {:.4}, previously {:.4}",
        compute_loss(&training_set, compute_logit),
        training_set.len(),
        compute_loss(&validation_set, compute_logit),
        compute_loss(&validation_set, |example| example.current_logit),
    );
    [
        quantize(&optimizer.weights[..HIDDEN_START], INPUT_SCALE as f32),
        quantize(&optimizer.weights[HIDDEN_START..OUTPUT_START], WEIGHT_SCALE as f32),
        quantize(&optimizer.weights[OUTPUT_START..], UNITS_PER_LOGIT),
    ]
}

#[test]
fn training_model_matches_inference_network() {
    use super::adam::dequantize;
    use noughts_engine::internals::evaluation::weights::{
        HIDDEN_WEIGHTS, OUTPUT_WEIGHTS, PAIR_FEATURES,
    };

    let layers: [(&[i16], f32); 3] = [
        (&PAIR_FEATURES, INPUT_SCALE as f32),
        (&HIDDEN_WEIGHTS, WEIGHT_SCALE as f32),
        (&OUTPUT_WEIGHTS, UNITS_PER_LOGIT),
    ];
    let weights: Vec<f32> =
        layers.into_iter().flat_map(|(layer, scale)| dequantize(layer, scale)).collect();
    let examples = collect_examples(&[super::self_play::play_sample_game()]);
    assert!(examples.len() > 5);
    for example in examples {
        assert!((run_forward_pass(&weights, &example).2 - example.current_logit).abs() < 0.05);
    }
}
