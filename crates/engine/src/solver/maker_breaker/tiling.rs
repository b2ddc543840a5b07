//! Tiling strategies, after Zetters (1980). The board is divided into bands of three rows, sheared
//! alternately right and left, and each band into tiles:
//!
//! ```text
//! a a a a b b b b c c
//! . a a a a b b b b c
//! . . a a a a b b b b
//! d d d d e e e e f f
//! d d d e e e e f f f
//! d d e e e e f f f f
//! ```
//!
//! Any eight consecutive cells contain a winning set of some `tile`. The defender always replies in
//! the tile of the attacker's last move, so each tile is an independent game with the attacker to
//! move, and an attacker who completes no set completes no line. The code verifies this for each
//! position: it assigns a set to every line, and solves every tile.

use super::tile::{HEIGHT, Tile, TileGame, TileSolver, WIDTH};
use crate::bits::BitSet;
use crate::game::{CellSet, Rules};

/// A shorter line may contain no winning set of any tile.
pub const MIN_K: usize = 8;
/// An upper bound on the tiles that one row of the largest board intersects, in any layout.
const MAX_TILES_PER_BAND: usize = Rules::MAX_SIDE / WIDTH + 3;

pub struct Tiling {
    /// The defender's first move, if one tile requires it.
    pub block: Option<usize>,
    /// Each tile is a Breaker win with the attacker to move.
    pub tiles: Vec<Tile>,
}

/// An orientation and offset of the tile pattern.
#[derive(Clone, Copy)]
struct Layout {
    cols: usize,
    is_transposed: bool,
    /// The offset of the board's corner within the pattern.
    row_offset: usize,
    col_offset: usize,
}

impl Layout {
    /// Returns the index of the tile that contains `cell`, and the cell's index within it.
    fn locate_cell(self, cell: usize) -> (usize, usize) {
        let (row, col) = (cell / self.cols, cell % self.cols);
        let (row, col) = if self.is_transposed { (col, row) } else { (row, col) };
        let (band, band_row) = ((row + self.row_offset) / HEIGHT, (row + self.row_offset) % HEIGHT);
        // Odd bands are upside down, and shifted so that their pairs lie in the other columns.
        let (band_row, shift) =
            if band % 2 == 0 { (band_row, 0) } else { (HEIGHT - 1 - band_row, 2) };
        let index = col + self.col_offset + shift + (HEIGHT - 1 - band_row);
        (band * MAX_TILES_PER_BAND + index / WIDTH, band_row * WIDTH + index % WIDTH)
    }
}

/// Returns a tiling that blocks all the attacker's `lines`, if any layout yields one.
pub fn find_tiling(
    cols: usize,
    lines: &[CellSet],
    empty: CellSet,
    defender_moves: bool,
) -> Option<Tiling> {
    let mut solver = TileSolver::new();
    for is_transposed in [false, true] {
        for row_offset in 0..2 * HEIGHT {
            for col_offset in 0..WIDTH {
                let layout = Layout { cols, is_transposed, row_offset, col_offset };
                let tiles = assign_sets(&solver, layout, lines, empty);
                let tiling =
                    tiles.and_then(|tiles| solve_tiles(&mut solver, tiles, defender_moves));
                if tiling.is_some() {
                    return tiling;
                }
            }
        }
    }
    None
}

/// Assigns a set to each line, and returns the tiles with an assigned set. Returns `None` if some
/// line contains no set.
fn assign_sets(
    solver: &TileSolver,
    layout: Layout,
    lines: &[CellSet],
    empty: CellSet,
) -> Option<Vec<Tile>> {
    let game = TileGame { lines: BitSet::EMPTY, cells: BitSet::EMPTY };
    let band_count = Rules::MAX_SIDE / HEIGHT + 3;
    let mut tiles =
        vec![Tile { cells: [0; WIDTH * HEIGHT], game }; band_count * MAX_TILES_PER_BAND];
    for cell in empty {
        let (tile, index) = layout.locate_cell(cell);
        tiles[tile].cells[index] = cell as u16;
        tiles[tile].game.cells = tiles[tile].game.cells.with(index);
    }
    for &line in lines {
        let (tile, set) = find_largest_set(solver, layout, line, &tiles)?;
        tiles[tile].game.lines = tiles[tile].game.lines.with(set);
    }
    tiles.retain(|tile| !tile.game.lines.is_empty());
    for tile in &mut tiles {
        tile.game = TileGame::new(&solver.hypergraph, tile.game.lines, tile.game.cells);
    }
    Some(tiles)
}

/// Returns the tile index and set index of the set within `line` that has the most free cells.
fn find_largest_set(
    solver: &TileSolver,
    layout: Layout,
    line: CellSet,
    tiles: &[Tile],
) -> Option<(usize, usize)> {
    let (mut best, mut max_free_count) = (None, 0);
    // A line crosses each tile once, so its cells in one tile are consecutive.
    let (mut current_tile, mut covered) = (usize::MAX, BitSet::EMPTY);
    for cell in line {
        let (tile, index) = layout.locate_cell(cell);
        covered =
            if tile == current_tile { covered.with(index) } else { BitSet::from_index(index) };
        current_tile = tile;
        for set in solver.hypergraph.cell_lines[index] {
            let free_count = tiles[tile].game.get_free_cells(&solver.hypergraph, set).len();
            if free_count > max_free_count
                && (solver.hypergraph.line_cells[set] - covered).is_empty()
            {
                (best, max_free_count) = (Some((tile, set)), free_count);
            }
        }
    }
    best
}

/// Solves each tile. If `defender_moves`, one tile may use the defender's first move.
fn solve_tiles(
    solver: &mut TileSolver,
    mut tiles: Vec<Tile>,
    defender_moves: bool,
) -> Option<Tiling> {
    let mut block = None;
    for tile in &mut tiles {
        if !solver.is_breaker_win(tile.game) {
            if !defender_moves || block.is_some() {
                return None;
            }
            let index = solver.find_winning_block(tile.game)?;
            tile.game = tile.game.after_block(&solver.hypergraph, index);
            block = Some(tile.cells[index].into());
        }
        tile.game.cells = solver.find_live_cells(tile.game);
    }
    tiles.retain(|tile| !tile.game.lines.is_empty());
    Some(Tiling { block, tiles })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_layout_blocks_largest_empty_board() {
        let rules = Rules::new(Rules::MAX_SIDE, Rules::MAX_SIDE, MIN_K).unwrap();
        let lines: Vec<CellSet> = rules.iter_line_indices().map(Iterator::collect).collect();
        let (mut solver, empty) = (TileSolver::new(), (0..rules.cell_count()).collect());
        for layout_index in 0..2 * 2 * HEIGHT * WIDTH {
            let (row_offset, col_offset) = (layout_index / 2 / WIDTH, layout_index / 2 % WIDTH);
            let layout = Layout {
                cols: rules.cols(),
                is_transposed: layout_index % 2 == 1,
                row_offset,
                col_offset,
            };
            let tiles = assign_sets(&solver, layout, &lines, empty).unwrap();
            assert!(solve_tiles(&mut solver, tiles, false).is_some());
        }
    }
}
