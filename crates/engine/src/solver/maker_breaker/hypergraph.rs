//! The hypergraph of the Maker–Breaker game: cells are the vertices, and lines are the hyperedges.

use crate::bits::BitSet;
use crate::solver::dfpn::geometry::Geometry;

pub struct Hypergraph<const C: usize, const L: usize> {
    /// The cells of each line. Overlapping collinear lines have consecutive indices.
    pub line_cells: Vec<BitSet<C>>,
    /// The lines through each cell.
    pub cell_lines: Vec<BitSet<L>>,
    /// `line_cells` as 16-bit SIMD lane masks, to add a line's weight to all its cells at once.
    pub lane_masks: Vec<[[u16; 64]; C]>,
    /// The board's symmetries, the identity first.
    pub symmetries: Vec<Symmetry>,
}

/// The permutations of cells and of lines under one symmetry.
pub struct Symmetry {
    pub cells: Vec<u16>,
    pub lines: Vec<u16>,
}

impl<const C: usize, const L: usize> Hypergraph<C, L> {
    /// Creates a hypergraph from arbitrary sets of cells, with no symmetries.
    pub fn from_sets(line_cells: Vec<BitSet<C>>) -> Self {
        let mut cell_lines = vec![BitSet::EMPTY; 64 * C];
        let mut lane_masks = vec![[[0; 64]; C]; line_cells.len()];
        for (line, &cells) in line_cells.iter().enumerate() {
            for cell in cells {
                cell_lines[cell] = cell_lines[cell].with(line);
                lane_masks[line].as_flattened_mut()[cell] = u16::MAX;
            }
        }
        Self { line_cells, cell_lines, lane_masks, symmetries: Vec::new() }
    }

    pub fn new(geometry: &Geometry<C, L>) -> Self {
        let mut hypergraph = Self::from_sets(sort_collinear_lines(&geometry.line_cells));
        for cells in geometry.symmetries.iter().cloned() {
            let image = |&line: &BitSet<C>| {
                let mut images = hypergraph
                    .filter_lines_containing(map_set(&cells, line), hypergraph.collect_all_lines())
                    .into_iter();
                images.next().expect("a symmetry takes lines to lines") as u16
            };
            let lines = hypergraph.line_cells.iter().map(image).collect();
            hypergraph.symmetries.push(Symmetry { cells, lines });
        }
        hypergraph
    }

    pub fn collect_all_lines(&self) -> BitSet<L> {
        (0..self.line_cells.len()).collect()
    }

    /// Returns the members of `lines` that contain all of `cells`.
    #[inline(always)]
    pub fn filter_lines_containing(&self, cells: BitSet<C>, mut lines: BitSet<L>) -> BitSet<L> {
        for cell in cells {
            lines &= self.cell_lines[cell];
        }
        lines
    }

    /// Returns the members of `cells` that lie on all of `lines`.
    #[inline(always)]
    pub fn find_common_cells(&self, lines: BitSet<L>, mut cells: BitSet<C>) -> BitSet<C> {
        for line in lines {
            cells &= self.line_cells[line];
        }
        cells
    }
}

#[inline(always)]
pub fn map_set<const W: usize>(images: &[u16], set: BitSet<W>) -> BitSet<W> {
    let mut image = BitSet::EMPTY;
    for member in set {
        image = image.with(images[member].into());
    }
    image
}

/// Sorts `lines` so that overlapping collinear lines are adjacent.
fn sort_collinear_lines<const C: usize>(lines: &[BitSet<C>]) -> Vec<BitSet<C>> {
    let mut sorted = lines.to_vec();
    sorted.sort_by_cached_key(|line| {
        let mut cells = line.into_iter();
        let first_cell = cells.next().unwrap_or(0);
        let stride = cells.next().map_or(1, |second_cell| second_cell - first_cell);
        (stride, first_cell % stride, first_cell)
    });
    sorted
}
