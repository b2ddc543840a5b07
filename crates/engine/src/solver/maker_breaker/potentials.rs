//! The potential of each cell: the total weight of the lines through it. Both sides order moves by
//! it.

use super::game::Game;
use super::hypergraph::Hypergraph;
use crate::bits::BitSet;

/// A line's weight by its number of free cells. From two to seven, each further cell halves it.
pub const LINE_WEIGHTS: [u16; 8] = [0, 64, 64, 32, 16, 8, 4, 2];

pub struct CellPotentials<const C: usize>([[u16; 64]; C]);

impl<const C: usize> CellPotentials<C> {
    #[inline(always)]
    pub fn from_game<const L: usize>(hypergraph: &Hypergraph<C, L>, game: &Game<C, L>) -> Self {
        let mut sums = [[0; 64]; C];
        for line in game.lines {
            let weight = LINE_WEIGHTS
                [game.get_free_cells(hypergraph, line).len().min(LINE_WEIGHTS.len() - 1)];
            for (sum, lane) in
                sums.as_flattened_mut().iter_mut().zip(hypergraph.lane_masks[line].as_flattened())
            {
                *sum += lane & weight;
            }
        }
        Self(sums)
    }

    #[inline(always)]
    pub fn add_weight(&mut self, cells: BitSet<C>, weight: u16) {
        for cell in cells {
            self.0.as_flattened_mut()[cell] += weight;
        }
    }

    #[inline(always)]
    pub fn get(&self, cell: usize) -> u16 {
        self.0.as_flattened()[cell]
    }

    #[inline(always)]
    pub fn find_max_cell(&self, cells: BitSet<C>) -> Option<usize> {
        // Pack the potential above the cell index, so that the loop is branch-free.
        let mut best_encoding = 0;
        for cell in cells {
            best_encoding = best_encoding.max(usize::from(self.get(cell)) << 16 | (cell + 1));
        }
        (best_encoding & 0xffff).checked_sub(1)
    }
}
