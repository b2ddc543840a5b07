//! The accumulator: one side's features and threat counts, summed over the empty cells. The fields
//! are packed so that adding a cell takes four additions.
//!
//! ```text
//! words 0–2   three signed 21-bit features each
//! word 3      a 9-bit cell count for each threat except `Threat::None`
//! ```

use super::threat::Threat;
use std::ops::{AddAssign, SubAssign};

/// The length of a cell's learned feature vector.
pub const FEATURE_COUNT: usize = 9;
const FEATURES_PER_WORD: usize = 3;
const FEATURE_BITS: usize = 21;
const COUNT_BITS: usize = 9;
const THREAT_WORD_INDEX: usize = FEATURE_COUNT / FEATURES_PER_WORD;
const WORD_COUNT: usize = THREAT_WORD_INDEX + 1;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(align(32))]
pub struct Accumulator([i64; WORD_COUNT]);

impl Accumulator {
    pub fn from_cell(features: [i32; FEATURE_COUNT], threat: Threat) -> Self {
        let mut words = [0; WORD_COUNT];
        for (index, feature) in features.into_iter().enumerate() {
            words[index / FEATURES_PER_WORD] +=
                i64::from(feature) << (index % FEATURES_PER_WORD * FEATURE_BITS);
        }
        if threat != Threat::None {
            words[THREAT_WORD_INDEX] = 1 << ((threat as usize - 1) * COUNT_BITS);
        }
        Self(words)
    }

    #[inline(always)]
    pub fn unpack_features(&self) -> [i32; FEATURE_COUNT] {
        // The bias makes each field non-negative, which cancels borrows between adjacent fields.
        const FIELD_BIAS: i64 = 1 << (FEATURE_BITS - 1);
        const WORD_BIAS: i64 =
            FIELD_BIAS | FIELD_BIAS << FEATURE_BITS | FIELD_BIAS << (2 * FEATURE_BITS);
        let mut features = [0; FEATURE_COUNT];
        for (index, feature) in features.iter_mut().enumerate() {
            let word = self.0[index / FEATURES_PER_WORD] + WORD_BIAS;
            let field = word >> (index % FEATURES_PER_WORD * FEATURE_BITS) & (2 * FIELD_BIAS - 1);
            *feature = (field - FIELD_BIAS) as i32;
        }
        features
    }

    /// Returns the number of cells whose threat has discriminant `threat`, which must not be 0.
    #[inline(always)]
    pub fn count_threats(&self, threat: usize) -> u16 {
        (self.0[THREAT_WORD_INDEX] >> ((threat - 1) * COUNT_BITS)) as u16 & ((1 << COUNT_BITS) - 1)
    }
}

impl AddAssign<&Self> for Accumulator {
    #[inline(always)]
    fn add_assign(&mut self, other: &Self) {
        for word in 0..WORD_COUNT {
            self.0[word] += other.0[word];
        }
    }
}

impl SubAssign<&Self> for Accumulator {
    #[inline(always)]
    fn sub_assign(&mut self, other: &Self) {
        for word in 0..WORD_COUNT {
            self.0[word] -= other.0[word];
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::evaluation::weights::PAIR_FEATURES;

    #[test]
    fn fields_do_not_overflow_on_largest_board() {
        // A cell's feature is the sum of six weights.
        assert!(PAIR_FEATURES.iter().all(|weight| weight.abs() <= 2_600 / 6));
        let features = [2_600, -2_600, 2_600, -1, 0, -2_600, 7, 2_600, -7];
        let mut accumulator = Accumulator::default();
        for _ in 0..400 {
            accumulator += &Accumulator::from_cell(features, Threat::Win);
        }
        accumulator -= &Accumulator::from_cell(features, Threat::Win);
        accumulator += &Accumulator::from_cell([0; FEATURE_COUNT], Threat::Three);
        assert_eq!(accumulator.unpack_features(), features.map(|feature| feature * 399));
        assert_eq!([1, 2, 6, 7].map(|threat| accumulator.count_threats(threat)), [1, 0, 0, 399]);
    }
}
