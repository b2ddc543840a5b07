//! A node of the AND/OR tree for the query "can the attacker force a win?".

use super::geometry::Geometry;
use super::line_counters::LineCounters;
use crate::bits::BitSet;

/// The role that tries to win. The two roles index arrays, and `role ^ 1` is the other one.
pub const ATTACKER: usize = 0;
/// The role that succeeds by drawing or winning.
pub const DEFENDER: usize = 1;
/// A horizon that sets no limit on the attacker's moves.
pub const UNLIMITED: u8 = u8::MAX;

/// The transposition key. It uses roles rather than marks, so X and O share their results.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Key<const C: usize> {
    pub stones: [BitSet<C>; 2],
    pub mover: u8,
    /// The maximum number of further attacker moves, or `UNLIMITED`.
    pub horizon: u8,
}

impl<const C: usize> Key<C> {
    #[inline(always)]
    pub fn mover(&self) -> usize {
        usize::from(self.mover & 1)
    }

    #[inline(always)]
    pub fn is_attacker_to_move(&self) -> bool {
        self.mover() == ATTACKER
    }

    #[inline(always)]
    pub fn with_move(mut self, cell: usize) -> Self {
        self.stones[self.mover()] = self.stones[self.mover()].with(cell);
        self.with_pass()
    }

    #[inline(always)]
    pub fn with_pass(mut self) -> Self {
        if self.mover() == ATTACKER && self.horizon != UNLIMITED {
            self.horizon = self.horizon.saturating_sub(1);
        }
        self.mover ^= 1;
        self
    }

    #[inline(always)]
    pub fn compute_hash(&self) -> u64 {
        let seed = u64::from(self.mover) << 63 | u64::from(self.horizon) << 55;
        self.stones[DEFENDER].hash_with_seed(self.stones[ATTACKER].hash_with_seed(seed))
    }

    pub fn resize<const V: usize>(&self) -> Key<V> {
        Key {
            stones: self.stones.map(|set| set.resize()),
            mover: self.mover,
            horizon: self.horizon,
        }
    }
}

/// A non-terminal position, with the state of every line.
#[derive(Clone, Copy)]
pub struct Node<const C: usize, const L: usize> {
    pub key: Key<C>,
    pub empty: BitSet<C>,
    /// The lines that each role can still complete.
    pub open: [BitSet<L>; 2],
    /// The number of empty cells in each line.
    pub gaps: LineCounters<L>,
}

impl<const C: usize, const L: usize> Node<C, L> {
    pub fn new(geometry: &Geometry<C, L>, key: Key<C>) -> Self {
        let lines = (0..geometry.line_cells.len()).collect();
        let gaps = LineCounters::new(lines, geometry.k);
        let mut node = Self { key, empty: geometry.board, open: [lines; 2], gaps };
        for role in [ATTACKER, DEFENDER] {
            for cell in key.stones[role] {
                node.add_stone(geometry, role, cell);
            }
        }
        node.drop_unreachable_lines(geometry);
        node
    }

    #[inline(always)]
    pub fn with_move(&self, geometry: &Geometry<C, L>, cell: usize) -> Self {
        let mut child = *self;
        child.play(geometry, cell);
        child
    }

    #[inline(always)]
    pub fn play(&mut self, geometry: &Geometry<C, L>, cell: usize) {
        self.add_stone(geometry, self.key.mover(), cell);
        self.key = self.key.with_move(cell);
        self.drop_unreachable_lines(geometry);
    }

    #[inline(always)]
    pub fn with_pass(&self) -> Self {
        Self { key: self.key.with_pass(), ..*self }
    }

    #[inline(always)]
    pub fn is_attacker_to_move(&self) -> bool {
        self.key.is_attacker_to_move()
    }

    /// Returns whether either side has a complete line. The search never plays a winning move.
    pub fn is_won(&self) -> bool {
        !(self.find_lines_with_gaps(ATTACKER, 0) | self.find_lines_with_gaps(DEFENDER, 0))
            .is_empty()
    }

    #[inline(always)]
    pub fn can_win_in_one(&self, role: usize) -> bool {
        !self.find_lines_with_gaps(role, 1).is_empty()
    }

    /// Returns the lines that `role` would complete with exactly `gap_count` more stones.
    #[inline(always)]
    pub fn find_lines_with_gaps(&self, role: usize, gap_count: usize) -> BitSet<L> {
        self.gaps.filter_equal(gap_count, self.open[role])
    }

    /// Returns the empty cells of the lines that `role` would complete with exactly `gap_count`
    /// more stones.
    #[inline(always)]
    pub fn find_gap_cells(
        &self,
        geometry: &Geometry<C, L>,
        role: usize,
        gap_count: usize,
    ) -> BitSet<C> {
        geometry.collect_cells(self.find_lines_with_gaps(role, gap_count)) & self.empty
    }

    /// The empty cells on any of `lines`.
    #[inline(always)]
    pub fn find_empty_cells_on(&self, geometry: &Geometry<C, L>, lines: BitSet<L>) -> BitSet<C> {
        let mut cells = self.empty;
        for cell in self.empty {
            if (geometry.cell_lines[cell] & lines).is_empty() {
                cells = cells.without(cell);
            }
        }
        cells
    }

    #[inline(always)]
    fn add_stone(&mut self, geometry: &Geometry<C, L>, role: usize, cell: usize) {
        debug_assert!(self.empty.contains(cell), "a stone goes on an empty cell");
        self.empty = self.empty.without(cell);
        self.open[role ^ 1] -= geometry.cell_lines[cell];
        self.gaps.decrement(geometry.cell_lines[cell]);
    }

    /// Removes the attacker's lines with more gaps than the horizon. They stay unreachable, because
    /// each move decrements the horizon and fills at most one gap.
    #[inline(always)]
    fn drop_unreachable_lines(&mut self, geometry: &Geometry<C, L>) {
        if usize::from(self.key.horizon) < geometry.k {
            self.open[ATTACKER] =
                self.gaps.filter_at_most(self.key.horizon.into(), self.open[ATTACKER]);
        }
    }
}
