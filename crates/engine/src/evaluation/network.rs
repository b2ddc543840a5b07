//! The value network: one hidden layer over both sides' accumulators. It uses integer arithmetic,
//! so that results are identical on every platform.

use super::accumulator::{Accumulator, FEATURE_COUNT};
use super::threat::THREAT_COUNT;
use super::weights::{HIDDEN_WEIGHTS, OUTPUT_WEIGHTS};

/// A side's features, followed by one flag for each threat except `Threat::None`.
pub const INPUTS_PER_SIDE: usize = FEATURE_COUNT + THREAT_COUNT - 1;
/// The inputs of the side to move, those of its opponent, and a bias input.
pub const INPUT_COUNT: usize = 2 * INPUTS_PER_SIDE + 1;
pub const NEURON_COUNT: usize = 16;
/// The fixed-point scales of the inputs and of the hidden weights.
pub const INPUT_SCALE: i32 = 256;
pub const WEIGHT_SCALE: i32 = 128;
/// Inputs are clamped to this to prevent overflow on large boards. Gomoku inputs are far smaller.
const MAX_INPUT: i32 = 64 * INPUT_SCALE;

/// Returns the evaluation for `mover`, in units of 1/200 of a logit.
#[multiversion::multiversion(targets("x86_64+avx2+bmi1+bmi2+popcnt"))]
pub fn evaluate(mover: &Accumulator, opponent: &Accumulator) -> i32 {
    let mut inputs = [INPUT_SCALE as i16; INPUT_COUNT];
    for (accumulator, inputs) in
        [mover, opponent].into_iter().zip(inputs.as_chunks_mut::<INPUTS_PER_SIDE>().0.iter_mut())
    {
        for (input, feature) in inputs.iter_mut().zip(accumulator.unpack_features()) {
            *input = feature.clamp(-MAX_INPUT, MAX_INPUT) as i16;
        }
        for threat in 1..THREAT_COUNT {
            inputs[FEATURE_COUNT + threat - 1] =
                i16::from(accumulator.count_threats(threat) > 0) * INPUT_SCALE as i16;
        }
    }
    let mut sums = [0; NEURON_COUNT];
    for (input, weights) in inputs.into_iter().zip(HIDDEN_WEIGHTS.as_chunks::<NEURON_COUNT>().0) {
        for (sum, &weight) in sums.iter_mut().zip(weights) {
            *sum += i32::from(input) * i32::from(weight);
        }
    }
    let outputs = sums.into_iter().zip(OUTPUT_WEIGHTS);
    outputs.map(|(sum, weight)| sum.max(0) / INPUT_SCALE * i32::from(weight)).sum::<i32>()
        / WEIGHT_SCALE
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sums_cannot_overflow() {
        let mut max_output = 0;
        for (neuron, weight) in OUTPUT_WEIGHTS.into_iter().enumerate() {
            let weights = HIDDEN_WEIGHTS.iter().skip(neuron).step_by(NEURON_COUNT);
            let weight_norm: i64 = weights.map(|&weight| i64::from(weight).abs()).sum();
            let max_sum = weight_norm * i64::from(MAX_INPUT);
            assert!(max_sum < i32::MAX.into());
            max_output += max_sum / i64::from(INPUT_SCALE) * i64::from(weight).abs();
        }
        assert!(max_output < i32::MAX.into());
    }
}
