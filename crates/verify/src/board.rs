//! The lines and symmetries of a board.

use crate::cell_set::{CellSet, MAX_WORD_COUNT};

/// The step from one cell of a line to the next, as (rows down, columns to the right).
const DIRECTIONS: [(usize, isize); 4] = [(0, 1), (1, 0), (1, 1), (1, -1)];

/// The part of a board that does not depend on the width of its cell sets.
pub struct Geometry {
    pub k: usize,
    /// The cells of each line.
    pub line_cells: Vec<Vec<usize>>,
    /// For each cell, the indices of the lines that contain it.
    pub lines_by_cell: Vec<Vec<u16>>,
    /// For each symmetry, the image of each cell.
    symmetries: Vec<Vec<usize>>,
}

impl Geometry {
    pub fn new(cols: usize, rows: usize, k: usize) -> Self {
        let (mut line_cells, mut lines_by_cell) = (Vec::new(), vec![Vec::new(); cols * rows]);
        // A line of one cell is the same in every direction.
        let directions = if k == 1 { &DIRECTIONS[..1] } else { &DIRECTIONS };
        for start_cell in 0..cols * rows {
            for &(row_step, column_step) in directions {
                let get_line_cell = |step: usize| {
                    let row = start_cell / cols + row_step * step;
                    let col =
                        (start_cell % cols).checked_add_signed(column_step * step as isize)?;
                    (row < rows && col < cols).then_some(row * cols + col)
                };
                if let Some(cells) = (0..k).map(get_line_cell).collect::<Option<Vec<usize>>>() {
                    for &cell in &cells {
                        lines_by_cell[cell].push(line_cells.len() as u16);
                    }
                    line_cells.push(cells);
                }
            }
        }
        // Bit 0 mirrors the columns, bit 1 the rows, and bit 2 then swaps rows with columns.
        let map_cell = |symmetry: usize, cell: usize| {
            let (row, col) = (cell / cols, cell % cols);
            let col = if symmetry & 1 == 0 { col } else { cols - 1 - col };
            let row = if symmetry & 2 == 0 { row } else { rows - 1 - row };
            if symmetry & 4 == 0 { row * cols + col } else { col * cols + row }
        };
        let symmetries = (0..if cols == rows { 8 } else { 4 })
            .map(|symmetry| (0..cols * rows).map(|cell| map_cell(symmetry, cell)).collect())
            .collect();
        Self { k, line_cells, lines_by_cell, symmetries }
    }

    pub fn area(&self) -> usize {
        self.lines_by_cell.len()
    }

    pub fn has_line(&self, stones: CellSet<MAX_WORD_COUNT>) -> bool {
        self.line_cells.iter().any(|cells| cells.iter().all(|&cell| stones.contains(cell)))
    }

    pub fn has_symmetry(&self, symmetry: usize) -> bool {
        symmetry < self.symmetries.len()
    }
}

pub struct Board<const W: usize> {
    pub geometry: Geometry,
    pub all: CellSet<W>,
    /// The cells of each line, in the order of [`Geometry::line_cells`].
    pub lines: Vec<CellSet<W>>,
}

impl<const W: usize> Board<W> {
    pub fn new(geometry: Geometry) -> Self {
        let lines = geometry.line_cells.iter().map(|cells| cells.iter().copied().collect());
        Self { all: (0..geometry.area()).collect(), lines: lines.collect(), geometry }
    }

    /// Iterates over the lines that contain none of the opponent's `stones`.
    pub fn iter_open_lines(&self, stones: CellSet<W>) -> impl Iterator<Item = CellSet<W>> {
        self.lines.iter().copied().filter(move |line| !line.intersects(stones))
    }

    pub fn apply_symmetry(&self, symmetry: usize, cells: CellSet<W>) -> CellSet<W> {
        let images = &self.geometry.symmetries[symmetry];
        if symmetry == 0 { cells } else { cells.iter().map(|cell| images[cell]).collect() }
    }
}
