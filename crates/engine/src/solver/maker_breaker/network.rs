//! A neural estimate of the cost of proving a Breaker win in a kernel. It affects only the search
//! order.

pub const FEATURE_COUNT: usize = 24;
pub const HIDDEN_UNIT_COUNT: usize = 16;
/// The maximum base-2 logarithm of an estimate, well within the range of `f32`.
const MAX_LOG_COST: f32 = 60.0;

pub type Features = [f32; FEATURE_COUNT];

/// A perceptron with one hidden ReLU layer.
#[derive(Clone, Debug)]
pub struct Network {
    pub inputs: [[f32; HIDDEN_UNIT_COUNT]; FEATURE_COUNT],
    pub biases: [f32; HIDDEN_UNIT_COUNT],
    pub outputs: [f32; HIDDEN_UNIT_COUNT],
}

impl Network {
    #[inline(always)]
    pub fn compute_activations(&self, features: &Features) -> [f32; HIDDEN_UNIT_COUNT] {
        let mut sums = self.biases;
        for (feature, weights) in features.iter().zip(&self.inputs) {
            for (sum, weight) in sums.iter_mut().zip(weights) {
                *sum += feature * weight;
            }
        }
        for sum in &mut sums {
            *sum = if *sum > 0.0 { *sum } else { 0.0 };
        }
        sums
    }

    /// Returns the base-2 logarithm of the estimated number of evaluations.
    #[inline(always)]
    pub fn predict_log_cost(&self, features: &Features) -> f32 {
        self.compute_activations(features)
            .iter()
            .zip(&self.outputs)
            .map(|(activation, weight)| activation * weight)
            .sum()
    }

    /// Returns a piecewise-linear approximation of 2^`predict_log_cost`, built from the bits of an
    /// `f32`. Unlike `exp2`, it is identical on every platform.
    #[inline(always)]
    pub fn predict_cost(&self, features: &Features) -> f32 {
        let exponent = self.predict_log_cost(features).clamp(1.0, MAX_LOG_COST) + 127.0;
        f32::from_bits((exponent * (1 << 23) as f32) as u32)
    }
}
