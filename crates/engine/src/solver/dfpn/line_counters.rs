//! Bit-sliced counters, one per line, so that all are updated or compared in parallel.
//!
//! ```text
//! line      0 1 2 3
//! plane 0   1 0 1 0
//! plane 1   1 1 0 0
//! plane 2   0 0 1 1
//! count     3 2 5 4
//! ```

use crate::bits::BitSet;

/// Five bit planes count to 31, and a line has at most 20 cells.
const BIT_PLANE_COUNT: usize = 5;

#[derive(Clone, Copy)]
pub struct LineCounters<const L: usize>([BitSet<L>; BIT_PLANE_COUNT]);

impl<const L: usize> LineCounters<L> {
    pub fn new(lines: BitSet<L>, count: usize) -> Self {
        Self(std::array::from_fn(
            |plane| if count >> plane & 1 == 1 { lines } else { BitSet::EMPTY },
        ))
    }

    /// Decrements the counters of `lines` by ripple borrow: a bit that becomes 1 borrows from the
    /// next.
    #[inline(always)]
    pub fn decrement(&mut self, lines: BitSet<L>) {
        let mut borrow = lines;
        for plane in &mut self.0 {
            *plane ^= borrow;
            borrow &= *plane;
        }
        debug_assert!(borrow.is_empty(), "no count goes below zero");
    }

    /// Returns the members of `lines` whose counter equals `count`.
    #[inline(always)]
    pub fn filter_equal(&self, count: usize, mut lines: BitSet<L>) -> BitSet<L> {
        for (index, &plane) in self.0.iter().enumerate() {
            lines = if count >> index & 1 == 1 { lines & plane } else { lines - plane };
        }
        lines
    }

    /// Returns the members of `lines` whose counter is at most `max_count`.
    pub fn filter_at_most(&self, max_count: usize, lines: BitSet<L>) -> BitSet<L> {
        let mut matching_lines = BitSet::EMPTY;
        for count in 0..=max_count {
            matching_lines |= self.filter_equal(count, lines);
        }
        matching_lines
    }
}
