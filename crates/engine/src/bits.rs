//! A fixed-size bit set of `W` 64-bit words.
//!
//! ```text
//! word       0            1
//! bit        0 1 2 … 63   0  1  2  … 63
//! number     0 1 2 … 63   64 65 66 … 127
//! ```

use std::array::from_fn;
use std::ops::{BitAnd, BitAndAssign, BitOr, BitOrAssign, BitXor, BitXorAssign, Sub, SubAssign};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct BitSet<const W: usize>(pub [u64; W]);

impl<const W: usize> BitSet<W> {
    pub const EMPTY: Self = Self([0; W]);

    #[inline(always)]
    pub fn from_index(index: usize) -> Self {
        Self::EMPTY.with(index)
    }

    #[inline(always)]
    pub fn with(mut self, index: usize) -> Self {
        self.0[Self::to_word_index(index)] |= 1 << (index % 64);
        self
    }

    /// Returns the set with `index` added if `condition` is true, without branching.
    #[inline(always)]
    pub fn with_if(mut self, index: usize, condition: bool) -> Self {
        self.0[Self::to_word_index(index)] |= u64::from(condition) << (index % 64);
        self
    }

    #[inline(always)]
    pub fn without(mut self, index: usize) -> Self {
        self.0[Self::to_word_index(index)] &= !(1 << (index % 64));
        self
    }

    #[inline(always)]
    pub fn insert(&mut self, index: usize) {
        self.0[Self::to_word_index(index)] |= 1 << (index % 64);
    }

    #[inline(always)]
    pub fn remove(&mut self, index: usize) {
        self.0[Self::to_word_index(index)] &= !(1 << (index % 64));
    }

    #[inline(always)]
    pub fn toggle(&mut self, index: usize) {
        self.0[Self::to_word_index(index)] ^= 1 << (index % 64);
    }

    #[inline(always)]
    pub fn contains(&self, index: usize) -> bool {
        self.0[Self::to_word_index(index)] >> (index % 64) & 1 == 1
    }

    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        // Reading every word is faster than a branch after each.
        let mut union = 0;
        for word in self.0 {
            union |= word;
        }
        union == 0
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.0.iter().map(|word| word.count_ones() as usize).sum()
    }

    #[inline(always)]
    pub fn first(&self) -> Option<usize> {
        let word = self.0.iter().position(|&word| word != 0)?;
        Some(word * 64 + self.0[word].trailing_zeros() as usize)
    }

    #[inline(always)]
    pub fn last(&self) -> Option<usize> {
        let word = self.0.iter().rposition(|&word| word != 0)?;
        Some(word * 64 + self.0[word].ilog2() as usize)
    }

    /// Returns the two smallest members, or all members if there are fewer.
    #[inline(always)]
    pub fn take_first_two(self) -> Self {
        let mut remaining_bits = self;
        for _ in 0..2 {
            let mut borrow = 1;
            for word in &mut remaining_bits.0 {
                (*word, borrow) =
                    (*word & word.wrapping_sub(borrow), borrow & u64::from(*word == 0));
            }
        }
        self - remaining_bits
    }

    /// Hashes the set with the seed `hash`, by one folded multiplication per word.
    #[inline(always)]
    pub fn hash_with_seed(&self, mut hash: u64) -> u64 {
        /// Prevents a zero word from producing a zero product.
        const SALT: u64 = 0x2545_f491_4f6c_dd1d;
        /// 2^64 divided by the golden ratio, as in Fibonacci hashing.
        const MULTIPLIER: u128 = 0x9e37_79b9_7f4a_7c15;
        for word in self.0 {
            let product = u128::from(hash ^ word ^ SALT) * MULTIPLIER;
            hash = (product >> 64) as u64 ^ product as u64;
        }
        hash
    }

    /// Converts the set to `V` words. Every member must be below 64 × `V`.
    pub fn resize<const V: usize>(&self) -> BitSet<V> {
        BitSet(from_fn(|word| self.0.get(word).copied().unwrap_or(0)))
    }

    /// The special case for `W == 1` eliminates a bounds check.
    #[inline(always)]
    fn to_word_index(index: usize) -> usize {
        if W == 1 { 0 } else { index / 64 }
    }
}

impl<const W: usize> Default for BitSet<W> {
    fn default() -> Self {
        Self::EMPTY
    }
}

macro_rules! impl_bitwise_operator {
    ($Op:ident $op:ident $Assign:ident $assign:ident |$a:ident, $b:ident| $word:expr) => {
        impl<const W: usize> $Op for BitSet<W> {
            type Output = Self;

            #[inline(always)]
            fn $op(mut self, other: Self) -> Self {
                for word in 0..W {
                    let ($a, $b) = (self.0[word], other.0[word]);
                    self.0[word] = $word;
                }
                self
            }
        }

        impl<const W: usize> $Assign for BitSet<W> {
            #[inline(always)]
            fn $assign(&mut self, other: Self) {
                *self = $Op::$op(*self, other);
            }
        }
    };
}

impl_bitwise_operator!(BitAnd bitand BitAndAssign bitand_assign |a, b| a & b);
impl_bitwise_operator!(BitOr bitor BitOrAssign bitor_assign |a, b| a | b);
impl_bitwise_operator!(BitXor bitxor BitXorAssign bitxor_assign |a, b| a ^ b);
impl_bitwise_operator!(Sub sub SubAssign sub_assign |a, b| a & !b);

impl<const W: usize> FromIterator<usize> for BitSet<W> {
    fn from_iter<I: IntoIterator<Item = usize>>(indices: I) -> Self {
        let mut set = Self::EMPTY;
        for index in indices {
            set = set.with(index);
        }
        set
    }
}

impl<const W: usize> IntoIterator for BitSet<W> {
    type Item = usize;
    type IntoIter = BitIterator<W>;

    #[inline(always)]
    fn into_iter(self) -> BitIterator<W> {
        BitIterator { set: self, word: 0, remaining_bits: self.0[0] }
    }
}

/// An iterator over the members of a set, in ascending order.
pub struct BitIterator<const W: usize> {
    set: BitSet<W>,
    word: usize,
    remaining_bits: u64,
}

impl<const W: usize> Iterator for BitIterator<W> {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        while self.remaining_bits == 0 {
            if W == 1 || self.word + 1 >= W {
                return None;
            }
            self.word += 1;
            self.remaining_bits = self.set.0[self.word];
        }
        let bit = self.remaining_bits.trailing_zeros() as usize;
        self.remaining_bits &= self.remaining_bits - 1;
        Some(self.word * 64 + bit)
    }
}
