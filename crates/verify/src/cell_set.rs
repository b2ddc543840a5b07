//! A bit set of cells, which are numbered in row-major order from 0.

use std::array::from_fn;
use std::ops::{BitAnd, BitOr, Sub};

/// The number of words that hold the largest board.
pub const MAX_WORD_COUNT: usize = 7;

/// A set of `W` words. Cell n is bit n mod 64 of word n ÷ 64.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct CellSet<const W: usize>(pub [u64; W]);

impl<const W: usize> CellSet<W> {
    pub const EMPTY: Self = Self([0; W]);

    pub fn from_cell(cell: usize) -> Self {
        Self(from_fn(|word| u64::from(word == cell / 64) << (cell % 64)))
    }

    /// Converts to a set of `V` words, without the cells that do not fit.
    pub fn resize<const V: usize>(self) -> CellSet<V> {
        CellSet(from_fn(|word| self.0.get(word).copied().unwrap_or(0)))
    }

    pub fn contains(&self, cell: usize) -> bool {
        self.0.get(cell / 64).is_some_and(|word| word >> (cell % 64) & 1 == 1)
    }

    pub fn is_empty(self) -> bool {
        self.0.iter().fold(0, |union, word| union | word) == 0
    }

    pub fn is_superset(self, other: Self) -> bool {
        (other - self).is_empty()
    }

    pub fn intersects(self, other: Self) -> bool {
        !(self & other).is_empty()
    }

    pub fn iter(self) -> impl Iterator<Item = usize> {
        let (mut word, mut bits) = (0, self.0[0]);
        std::iter::from_fn(move || {
            while bits == 0 {
                word += 1;
                bits = *self.0.get(word)?;
            }
            let cell = word * 64 + bits.trailing_zeros() as usize;
            bits &= bits - 1;
            Some(cell)
        })
    }
}

impl<const W: usize> FromIterator<usize> for CellSet<W> {
    fn from_iter<I: IntoIterator<Item = usize>>(cells: I) -> Self {
        let mut set = Self::EMPTY;
        for cell in cells {
            set.0[cell / 64] |= 1 << (cell % 64);
        }
        set
    }
}

impl<const W: usize> BitOr for CellSet<W> {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(from_fn(|word| self.0[word] | other.0[word]))
    }
}

impl<const W: usize> BitAnd for CellSet<W> {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(from_fn(|word| self.0[word] & other.0[word]))
    }
}

impl<const W: usize> Sub for CellSet<W> {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self(from_fn(|word| self.0[word] & !other.0[word]))
    }
}
