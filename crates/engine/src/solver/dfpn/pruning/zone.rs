//! Relevance zones: the cells that a result depends on. One refutation also refutes every move
//! outside its zone. Both kinds rely on monotonicity: an extra stone never harms its owner.
//!
//! * A **no-win proof** remains valid if the attacker is given every empty cell outside `inner`.
//! * A **win** remains valid if the defender is given two extra stones, with none in `inner` and at
//!   most one in `outer`. Two levels are needed because the defender's stones create threats.

use crate::bits::BitSet;
use crate::solver::dfpn::geometry::Geometry;
use crate::solver::dfpn::node::{ATTACKER, Node};

#[derive(Clone, Copy, Debug, Default)]
pub struct Zone<const C: usize> {
    pub inner: BitSet<C>,
    pub outer: BitSet<C>,
}

impl<const C: usize> Zone<C> {
    #[inline(always)]
    pub fn from_inner(inner: BitSet<C>) -> Self {
        Self { inner, outer: BitSet::EMPTY }
    }

    /// Returns the zone of a pairing, which depends only on the cells of `pairs`.
    #[inline(always)]
    pub fn from_pairs(pairs: &[[u16; 2]]) -> Self {
        Self::from_inner(pairs.iter().flatten().map(|&cell| usize::from(cell)).collect())
    }

    #[inline(always)]
    pub fn with(self, cell: usize) -> Self {
        Self { inner: self.inner.with(cell), ..self }
    }

    #[inline(always)]
    pub fn join(self, other: Self) -> Self {
        Self { inner: self.inner | other.inner, outer: self.outer | other.outer }
    }

    pub fn map<const L: usize>(self, geometry: &Geometry<C, L>, symmetry: usize) -> Self {
        Self {
            inner: geometry.map(symmetry, self.inner),
            outer: geometry.map(symmetry, self.outer),
        }
    }

    /// Returns a win's zone after the defender's actual move has used one of the two extra stones.
    /// That move may lie in `outer`, so no other stone may.
    #[inline(always)]
    pub fn consume_extra_stone(self, empty: BitSet<C>) -> Self {
        Self { inner: self.inner | self.outer, outer: empty }
    }

    /// Returns the cells where extra stones would give the defender, who is to move, an immediate
    /// win.
    #[inline(always)]
    pub fn from_counter_threats<const L: usize>(
        geometry: &Geometry<C, L>,
        node: &Node<C, L>,
    ) -> Self {
        Self {
            inner: node.find_gap_cells(geometry, node.key.mover(), 2),
            outer: node.find_gap_cells(geometry, node.key.mover(), 3),
        }
    }

    /// Extends the zone to two cells of each of the attacker's lines. A no-win proof that depends
    /// on a defender's threat requires this, so that extra stones cannot give the attacker an
    /// immediate win.
    pub fn with_two_cells_per_line<const L: usize>(
        mut self,
        geometry: &Geometry<C, L>,
        node: &Node<C, L>,
    ) -> Self {
        // The lines that have one cell in the zone, and those that have two.
        let (mut covered_once, mut covered_twice) = (BitSet::EMPTY, BitSet::EMPTY);
        for cell in self.inner {
            covered_twice |= covered_once & geometry.cell_lines[cell];
            covered_once |= geometry.cell_lines[cell];
        }
        while let Some(line) = (node.open[ATTACKER] - covered_twice).first() {
            let candidates = (geometry.line_cells[line] & node.empty) - self.inner;
            let count_uncovered_lines = |&cell: &usize| {
                ((geometry.cell_lines[cell] & node.open[ATTACKER]) - covered_twice).len()
            };
            let cell = candidates
                .into_iter()
                .max_by_key(count_uncovered_lines)
                .expect("the attacker has no win in one");
            self = self.with(cell);
            covered_twice |= covered_once & geometry.cell_lines[cell];
            covered_once |= geometry.cell_lines[cell];
        }
        self
    }
}
