//! The lines of a game as bit masks. Cells take `C` words and lines `L`.
//!
//! Cells are numbered in row-major order. A *line* is any k cells in a row, so on a board wider
//! than k, lines overlap. With four columns and k = 3, the top row holds two:
//!
//! ```text
//! 0 1  2  3      cell            0 1 2 3 4 5 …
//! 4 5  6  7      line_cells[0]   1 1 1 0 0 0 …
//! 8 9 10 11      line_cells[1]   0 1 1 1 0 0 …
//! ```
//!
//! `cell_lines` is the transpose of this incidence matrix.

use crate::bits::BitSet;
use crate::game::Rules;

pub struct Geometry<const C: usize, const L: usize> {
    pub k: usize,
    pub board: BitSet<C>,
    /// The cells of each line.
    pub line_cells: Vec<BitSet<C>>,
    /// The lines through each cell.
    pub cell_lines: Vec<BitSet<L>>,
    /// How many lines pass through each cell.
    pub line_counts: Vec<f32>,
    /// For each of the board's symmetries, the identity first, the image of every cell.
    pub symmetries: Vec<Vec<u16>>,
}

impl<const C: usize, const L: usize> Geometry<C, L> {
    pub fn new(rules: Rules) -> Self {
        let line_cells: Vec<BitSet<C>> = rules.iter_line_indices().map(Iterator::collect).collect();
        let mut cell_lines = vec![BitSet::EMPTY; rules.cell_count()];
        for (line, &cells) in line_cells.iter().enumerate() {
            for cell in cells {
                cell_lines[cell] = cell_lines[cell].with(line);
            }
        }
        let line_counts = cell_lines.iter().map(|lines| lines.len() as f32).collect();
        let board = (0..rules.cell_count()).collect();
        Self {
            k: rules.k(),
            board,
            line_cells,
            cell_lines,
            line_counts,
            symmetries: rules.compute_symmetries(),
        }
    }

    /// Returns the union of the cells of `lines`.
    #[inline(always)]
    pub fn collect_cells(&self, lines: BitSet<L>) -> BitSet<C> {
        let mut cells = BitSet::EMPTY;
        for line in lines {
            cells |= self.line_cells[line];
        }
        cells
    }

    /// Returns the cells on at least one of `lines`, and those on at least two.
    #[inline(always)]
    pub fn collect_cells_by_multiplicity(&self, lines: BitSet<L>) -> [BitSet<C>; 2] {
        let (mut covered_once, mut covered_twice) = (BitSet::EMPTY, BitSet::EMPTY);
        for line in lines {
            covered_twice |= covered_once & self.line_cells[line];
            covered_once |= self.line_cells[line];
        }
        [covered_once, covered_twice]
    }

    /// Returns the image of `cells` under the symmetry with index `symmetry`.
    pub fn map(&self, symmetry: usize, cells: BitSet<C>) -> BitSet<C> {
        cells.into_iter().map(|cell| usize::from(self.symmetries[symmetry][cell])).collect()
    }

    /// Returns the indices of the non-identity symmetries under which `stones` is invariant.
    pub fn find_stabilizer(&self, stones: &[BitSet<C>; 2]) -> BitSet<1> {
        let is_invariant = |image: &[u16], set: BitSet<C>| {
            set.into_iter().all(|cell| set.contains(image[cell].into()))
        };
        (1..self.symmetries.len())
            .filter(|&symmetry| {
                stones.iter().all(|&set| is_invariant(&self.symmetries[symmetry], set))
            })
            .collect()
    }
}
