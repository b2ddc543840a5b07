//! Lookup tables from a cell's four patterns to its threat, features and policy scores.

use super::accumulator::{Accumulator, FEATURE_COUNT};
use super::pattern::{PATTERN_COUNT, Pattern};
use super::threat::Threat;
use super::weights::{PAIR_FEATURES, QUIET_POLICY_WEIGHTS, THREATENED_POLICY_WEIGHTS};
use std::array::from_fn;
use std::sync::LazyLock;

/// The number of patterns with weights. A five uses the weights of an open four.
pub const WEIGHTED_PATTERN_COUNT: usize = PATTERN_COUNT - 1;
/// The number of unordered pairs of weighted patterns.
pub const PAIR_COUNT: usize = WEIGHTED_PATTERN_COUNT * (WEIGHTED_PATTERN_COUNT + 1) / 2;

pub static PATTERN_SCORES: LazyLock<PatternScoreTable> = LazyLock::new(PatternScoreTable::new);

/// The threat and policy scores of a cell for one side.
#[derive(Clone, Copy, Default)]
pub struct PatternScore {
    /// In a quiet position: the attack score for this side, and the defence score for its opponent.
    pub policy_scores: [i16; 2],
    /// The same scores when the side to move is threatened.
    pub threatened_policy_scores: [i16; 2],
    pub threat: Threat,
    /// The strongest of the four patterns, clamped below `WEIGHTED_PATTERN_COUNT`.
    pub best_pattern: u8,
}

/// One pattern for each direction, in the order of `Rules::DIRECTIONS`.
///
/// ```text
/// bits   15–12    11–8    7–4      3–0
///        fourth   third   second   first
/// ```
pub type PatternCode = u16;

#[inline(always)]
pub fn unpack_patterns(code: PatternCode) -> [usize; 4] {
    let code = usize::from(code);
    [code & 15, code >> 4 & 15, code >> 8 & 15, code >> 12]
}

/// Returns the weight indices of the six pairs among the patterns of `code`.
pub fn compute_pair_indices(code: PatternCode) -> [usize; 6] {
    let patterns = unpack_patterns(code).map(|pattern| pattern.min(Pattern::OpenFour as usize));
    [(0, 1), (0, 2), (0, 3), (1, 2), (1, 3), (2, 3)].map(|(a, b)| {
        let (low, high) = (patterns[a].min(patterns[b]), patterns[a].max(patterns[b]));
        high * (high + 1) / 2 + low
    })
}

fn classify_threat(code: PatternCode) -> Threat {
    let count_at_least = |min_pattern: Pattern| {
        unpack_patterns(code).into_iter().filter(|&pattern| pattern >= min_pattern as usize).count()
    };
    match (count_at_least(Pattern::Four), count_at_least(Pattern::OpenThree)) {
        _ if count_at_least(Pattern::Five) > 0 => Threat::Win,
        (four_count, _) if four_count > 1 || count_at_least(Pattern::OpenFour) > 0 => {
            Threat::Unstoppable
        }
        (1, 2..) => Threat::FourAndThree,
        (1, _) if count_at_least(Pattern::OpenTwo) > 1 => Threat::FourAndMore,
        (1, _) => Threat::Four,
        (_, 2..) => Threat::TwoThrees,
        (_, 1) => Threat::Three,
        _ => Threat::None,
    }
}

/// An equivalence class of codes under permutation of the directions. Tables indexed by class fit
/// in the CPU cache.
#[derive(Clone, Copy, Default)]
pub struct PatternClass(u16);

impl PatternClass {
    /// Classes at or above this value have a four or a stronger threat.
    const FIRST_FOUR: u16 = 1 << 10;
    const COUNT: usize = 2 * Self::FIRST_FOUR as usize;

    #[inline(always)]
    pub fn has_different_four_flag(self, other: Self) -> bool {
        (self.0 ^ other.0) & Self::FIRST_FOUR != 0
    }

    /// The modulo does not change the value; it eliminates a bounds check.
    #[inline(always)]
    fn to_index(self) -> usize {
        usize::from(self.0) % Self::COUNT
    }
}

/// Maps each code to its class, and each class to its accumulator term and score.
pub struct PatternScoreTable {
    classes: Box<[PatternClass; 1 << PatternCode::BITS]>,
    accumulators: Box<[Accumulator; PatternClass::COUNT]>,
    scores: Box<[PatternScore; PatternClass::COUNT]>,
}

impl PatternScoreTable {
    fn new() -> Self {
        let mut table = Self {
            classes: allocate_boxed_array(),
            accumulators: allocate_boxed_array(),
            scores: allocate_boxed_array(),
        };
        let mut next_class_ids = [0, PatternClass::FIRST_FOUR];
        for code in 0..=PatternCode::MAX {
            let mut patterns = unpack_patterns(code);
            patterns.sort_unstable();
            if patterns[3] >= PATTERN_COUNT {
                continue;
            }
            if patterns[3] == Pattern::Five as usize {
                patterns = [0, 0, 0, patterns[3]];
            }
            // The smallest code of a class has its best pattern in the low bits, and is visited
            // first.
            let canonical_code = patterns.into_iter().fold(0, |code, pattern| code << 4 | pattern);
            if canonical_code == usize::from(code) {
                let next_id =
                    &mut next_class_ids[usize::from(classify_threat(code) >= Threat::Four)];
                table.initialize_class(code, PatternClass(*next_id));
                *next_id += 1;
            }
            table.classes[usize::from(code)] = table.classes[canonical_code];
        }
        table
    }

    fn initialize_class(&mut self, code: PatternCode, class: PatternClass) {
        let (pairs, threat) = (compute_pair_indices(code), classify_threat(code));
        let sum_weights = |weights: &[i16]| -> [i16; 2] {
            from_fn(|role| pairs.iter().map(|pair| weights[role * PAIR_COUNT + pair]).sum())
        };
        let mut policy_scores = sum_weights(&QUIET_POLICY_WEIGHTS);
        // The training positions contain no such threat, so add a fixed bonus.
        if threat >= Threat::Unstoppable {
            policy_scores = [policy_scores[0].max(0) + 3_000, policy_scores[1].max(0) + 1_500];
        }
        let features = from_fn(|index| {
            pairs.iter().map(|pair| i32::from(PAIR_FEATURES[pair * FEATURE_COUNT + index])).sum()
        });
        let best_pattern = unpack_patterns(code)[0].min(WEIGHTED_PATTERN_COUNT - 1) as u8;
        self.classes[usize::from(code)] = class;
        self.accumulators[class.to_index()] = Accumulator::from_cell(features, threat);
        self.scores[class.to_index()] = PatternScore {
            policy_scores,
            threatened_policy_scores: sum_weights(&THREATENED_POLICY_WEIGHTS),
            threat,
            best_pattern,
        };
    }

    #[inline(always)]
    pub fn get_class(&self, code: PatternCode) -> PatternClass {
        self.classes[usize::from(code)]
    }

    /// Returns the contribution of a cell of class `class` to the accumulator.
    #[inline(always)]
    pub fn get_accumulator(&self, class: PatternClass) -> &Accumulator {
        &self.accumulators[class.to_index()]
    }

    #[inline(always)]
    pub fn get(&self, code: PatternCode) -> &PatternScore {
        &self.scores[self.get_class(code).to_index()]
    }
}

/// Allocates directly on the heap, because the WebAssembly stack is small.
fn allocate_boxed_array<T: Clone + Default, const N: usize>() -> Box<[T; N]> {
    vec![T::default(); N].try_into().ok().expect("the vector has the array's length")
}
