//! Gradient descent by Adam.

/// The number of examples per gradient step.
pub const BATCH_SIZE: usize = 256;

pub struct AdamOptimizer {
    pub weights: Vec<f32>,
    /// The gradient so far in this batch.
    pub gradients: Vec<f32>,
    /// The learning-rate multiplier of each weight.
    pub rate_scales: Vec<f32>,
    moments: Vec<(f32, f32)>,
}

impl AdamOptimizer {
    pub fn new(weights: Vec<f32>) -> Self {
        let weight_count = weights.len();
        let moments = vec![(0.0, 1.0); weight_count];
        Self {
            weights,
            gradients: vec![0.0; weight_count],
            rate_scales: vec![1.0; weight_count],
            moments,
        }
    }

    /// Updates the weights with L2 regularization of strength `weight_decay`, and resets the
    /// gradients.
    pub fn apply_gradients(&mut self, learning_rate: f32, weight_decay: f32) {
        for (index, (first_moment, second_moment)) in self.moments.iter_mut().enumerate() {
            let gradient =
                std::mem::take(&mut self.gradients[index]) + weight_decay * self.weights[index];
            // The small terms keep unused moments clear of subnormal numbers, which are slow.
            *first_moment = *first_moment * 0.9 + gradient * 0.1 + 1e-20;
            *second_moment = *second_moment * 0.995 + gradient * gradient * 0.005 + 1e-10;
            self.weights[index] -=
                learning_rate * self.rate_scales[index] * *first_moment / second_moment.sqrt();
        }
    }
}

pub fn quantize(weights: &[f32], scale: f32) -> Vec<i16> {
    weights.iter().map(|weight| (weight * scale).round() as i16).collect()
}

pub fn dequantize(weights: &[i16], scale: f32) -> Vec<f32> {
    weights.iter().map(|&weight| f32::from(weight) / scale).collect()
}
