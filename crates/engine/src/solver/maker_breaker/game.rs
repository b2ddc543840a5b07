//! A position of the Maker–Breaker game: the lines that the attacker can still complete, and the
//! free cells. The owners of the other cells are irrelevant, so many board positions map to one
//! game.

use super::hypergraph::{Hypergraph, map_set};
use crate::bits::BitSet;
use crate::solver::dfpn::node::{DEFENDER, Node};
use crate::solver::dfpn::table::TableKey;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Game<const C: usize, const L: usize> {
    /// An antichain: a line whose free cells include all of another's cannot be completed first.
    pub lines: BitSet<L>,
    pub cells: BitSet<C>,
}

impl<const C: usize, const L: usize> TableKey for Game<C, L> {
    #[inline(always)]
    fn compute_hash(&self) -> u64 {
        self.cells.hash_with_seed(self.lines.hash_with_seed(0))
    }
}

impl<const C: usize, const L: usize> Game<C, L> {
    /// Creates a game. Each of `lines` must contain at least one of the free `cells`.
    pub fn new(hypergraph: &Hypergraph<C, L>, lines: BitSet<L>, cells: BitSet<C>) -> Self {
        let mut game = Self { lines, cells };
        game.drop_supersets(hypergraph, lines);
        game
    }

    pub fn from_node(hypergraph: &Hypergraph<C, L>, node: &Node<C, L>) -> Self {
        let mut lines = hypergraph.collect_all_lines();
        for cell in node.key.stones[DEFENDER] {
            lines -= hypergraph.cell_lines[cell];
        }
        Self::new(hypergraph, lines, node.empty)
    }

    #[inline(always)]
    pub fn get_free_cells(&self, hypergraph: &Hypergraph<C, L>, line: usize) -> BitSet<C> {
        hypergraph.line_cells[line] & self.cells
    }

    /// Returns the game after the attacker plays `cell`, which must not complete a line.
    #[inline(always)]
    pub fn after_attack(mut self, hypergraph: &Hypergraph<C, L>, cell: usize) -> Self {
        self.cells = self.cells.without(cell);
        self.drop_supersets(hypergraph, hypergraph.cell_lines[cell] & self.lines);
        self
    }

    #[inline(always)]
    pub fn after_block(self, hypergraph: &Hypergraph<C, L>, cell: usize) -> Self {
        Self { lines: self.lines - hypergraph.cell_lines[cell], cells: self.cells.without(cell) }
    }

    /// Returns the other cells on every line through `cell`. Each is at least as good for either
    /// side.
    #[inline(always)]
    pub fn find_dominators(&self, hypergraph: &Hypergraph<C, L>, cell: usize) -> BitSet<C> {
        hypergraph
            .find_common_cells(hypergraph.cell_lines[cell] & self.lines, self.cells)
            .without(cell)
    }

    /// Returns the attacks with no dominator. A shortest win never starts with a dominated cell,
    /// because a block on the dominator would leave the same game with fewer lines.
    #[inline(always)]
    pub fn find_undominated_attacks(&self, hypergraph: &Hypergraph<C, L>) -> BitSet<C> {
        let mut attacks = self.cells;
        for cell in self.cells {
            if !self.find_dominators(hypergraph, cell).is_empty() {
                attacks = attacks.without(cell);
            }
        }
        attacks
    }

    /// Returns the lexicographically smallest symmetric image, and the index of its symmetry.
    #[inline(always)]
    pub fn canonicalize(self, hypergraph: &Hypergraph<C, L>) -> (Self, u8) {
        let mut canonical = (self, 0);
        for (symmetry, permutation) in hypergraph.symmetries.iter().enumerate().skip(1) {
            let cells = map_set(&permutation.cells, self.cells);
            if cells.0 <= canonical.0.cells.0 {
                let lines = map_set(&permutation.lines, self.lines);
                if (cells.0, lines.0) < (canonical.0.cells.0, canonical.0.lines.0) {
                    canonical = (Self { lines, cells }, symmetry as u8);
                }
            }
        }
        canonical
    }

    /// Removes the lines whose free cells are a superset of those of one of `shortened_lines`.
    #[inline(always)]
    fn drop_supersets(&mut self, hypergraph: &Hypergraph<C, L>, shortened_lines: BitSet<L>) {
        for line in shortened_lines {
            if self.lines.contains(line) {
                debug_assert!(!self.get_free_cells(hypergraph, line).is_empty(), "no line is full");
                self.lines -= hypergraph
                    .filter_lines_containing(self.get_free_cells(hypergraph, line), self.lines);
                self.lines = self.lines.with(line);
            }
        }
    }
}
