//! The transposition table entry of a kernel with the attacker to move.

use super::game::Game;
use crate::bits::BitSet;
use crate::solver::dfpn::table::{Merge, Table};

/// The costs that denote a proven Breaker win and a proven Maker win.
pub const BREAKER_WIN: f32 = 0.0;
pub const MAKER_WIN: f32 = f32::INFINITY;

pub type KernelTable<const C: usize, const L: usize> = Table<Game<C, L>, TableEntry<C, L>>;

#[derive(Clone, Copy)]
pub struct TableEntry<const C: usize, const L: usize> {
    /// `BREAKER_WIN`, `MAKER_WIN`, or the estimated number of evaluations needed to prove a Breaker
    /// win.
    pub cost: f32,
    /// The unrefuted attacks; or, for a Maker win, its relevance zone.
    pub cells: BitSet<C>,
    /// The grouping used in the search, so that the proof writer reproduces the same pairings.
    pub group_starts: BitSet<L>,
}

impl<const C: usize, const L: usize> TableEntry<C, L> {
    #[inline(always)]
    pub fn is_open(&self) -> bool {
        self.cost != BREAKER_WIN && self.cost != MAKER_WIN
    }
}

impl<const C: usize, const L: usize> Merge for TableEntry<C, L> {
    #[inline(always)]
    fn merge(&mut self, other: &Self) {
        if !other.is_open() {
            *self = *other;
        } else if self.is_open() {
            self.cells &= other.cells;
        }
    }
}
