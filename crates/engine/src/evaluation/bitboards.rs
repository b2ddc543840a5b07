//! A bitboard for every row, column and diagonal, from which a cell's patterns are computed.
//!
//! Each bitboard is one word per side. A cell's *window* is the 2k − 1 bits centred on it. For
//! k = 3 and a row of five cells:
//!
//! ```text
//! bit      0 1 2 3 4 5 6 7 8 …
//! cell     # # a b c d e # # …    # is off-board padding, set for both sides
//! window     └───b───┘
//! ```

use super::pattern::{self, Pattern, PatternCache};
use super::pattern_scores::{self, PatternCode};
use crate::bits::BitSet;
use crate::game::{CellSet, Rules};

/// The location of a cell in the bitboard of one direction.
#[derive(Clone, Copy, Default)]
struct BitLocation {
    bitboard_index: u8,
    /// The number of cells that precede it in the bitboard.
    offset: u8,
}

pub struct LineBitboards {
    k: usize,
    patterns: PatternCache,
    locations: Vec<[BitLocation; 4]>,
    strides: [isize; 4],
    /// Each side's stones in each bitboard, after k − 1 bits of padding.
    stones: [[u64; 2]; 256],
}

impl LineBitboards {
    pub fn new(rules: Rules) -> Self {
        let (area, cols, k) = (rules.cell_count(), rules.cols() as isize, rules.k());
        let (mut locations, mut stones) = (vec![[BitLocation::default(); 4]; area], [[0; 2]; 256]);
        let mut bitboard_index = 0;
        for (direction, step) in Rules::DIRECTIONS.into_iter().enumerate() {
            for start in (0..area).filter(|&start| rules.offset_index(start, step, -1).is_none()) {
                let mut offset = 0;
                while let Some(cell) = rules.offset_index(start, step, offset.into()) {
                    locations[cell][direction] = BitLocation { bitboard_index, offset };
                    offset += 1;
                }
                stones[usize::from(bitboard_index)] = [!(((1 << offset) - 1) << (k - 1)); 2];
                bitboard_index += 1;
            }
        }
        let strides = Rules::DIRECTIONS.map(|(row_step, col_step)| row_step * cols + col_step);
        Self { k, patterns: PatternCache::new(k), locations, strides, stones }
    }

    /// Adds or removes the stone of `side` at `cell`.
    #[inline(always)]
    pub fn toggle(&mut self, side: usize, cell: usize) {
        for BitLocation { bitboard_index, offset } in self.locations[cell] {
            self.stones[usize::from(bitboard_index)][side] ^=
                1 << (usize::from(offset) + self.k - 1);
        }
    }

    /// Returns the patterns that `side` would form at the empty `cell`.
    #[inline(always)]
    pub fn get_code(&mut self, side: usize, cell: usize) -> PatternCode {
        let mut code = 0;
        for direction in 0..4 {
            let patterns = self.patterns.get(self.extract_window(cell, direction));
            code |= PatternCode::from(patterns >> (4 * side) & 15) << (4 * direction);
        }
        code
    }

    /// Calls `visit` for each empty cell whose window in `direction` contains `cell`, with its
    /// patterns in the format of `PatternCache::get`.
    #[inline(always)]
    pub fn for_each_affected_cell(
        &mut self,
        cell: usize,
        direction: usize,
        mut visit: impl FnMut(usize, u8),
    ) {
        let BitLocation { bitboard_index, offset } = self.locations[cell][direction];
        let (offset, [x, o]) = (usize::from(offset), self.stones[usize::from(bitboard_index)]);
        let (radius, stride) = (self.k - 1, self.strides[direction]);
        let mask = (2 << (2 * radius)) - 1;
        let span = (2 << (offset + radius)) - (1 << offset.saturating_sub(radius));
        let start = cell.wrapping_add_signed(-(offset as isize) * stride);
        let windows = BitSet([span & !(x | o) >> radius]).into_iter().map(|bit_index| {
            let other_cell = start.wrapping_add_signed(bit_index as isize * stride);
            (other_cell, [x >> bit_index & mask, o >> bit_index & mask])
        });
        // The table case has its own loop: without a call, its variables stay in registers.
        if let Some(table) = self.patterns.table {
            for (other_cell, window) in windows {
                visit(other_cell, table.get(window));
            }
        } else {
            for (other_cell, window) in windows {
                visit(other_cell, self.patterns.get(window));
            }
        }
    }

    /// Calls `visit` for each empty cell of the lines that would have exactly `gap_count` gaps
    /// after `side` plays `cell`, whose patterns are `code`. Use 1 for fours and 2 for threes.
    #[inline(always)]
    pub fn for_each_gap(
        &self,
        side: usize,
        (cell, code): (usize, PatternCode),
        gap_count: u32,
        mut visit: impl FnMut(usize),
    ) {
        let min_pattern = if gap_count == 1 { Pattern::Four } else { Pattern::Three };
        let mut directions = 0;
        for (direction, pattern) in pattern_scores::unpack_patterns(code).into_iter().enumerate() {
            directions |= u64::from(pattern >= min_pattern as usize) << direction;
        }
        for direction in BitSet([directions]) {
            let window = self.extract_window(cell, direction);
            let mut gap_union = 0;
            for gap_mask in pattern::compute_gap_masks(window[side], window[side ^ 1], self.k) {
                gap_union |=
                    gap_mask.filter(|gap_mask| gap_mask.count_ones() == gap_count).unwrap_or(0);
            }
            for bit_index in BitSet([gap_union]) {
                let step_count = bit_index as isize - (self.k as isize - 1);
                visit(cell.wrapping_add_signed(step_count * self.strides[direction]));
            }
        }
    }

    /// Returns the empty cells that share a winning line with `cell`.
    pub fn collect_line_neighbours(&mut self, cell: usize) -> CellSet {
        let mut cells = CellSet::EMPTY;
        for direction in 0..4 {
            self.for_each_affected_cell(cell, direction, |other_cell, _| cells.insert(other_cell));
        }
        cells
    }

    #[inline(always)]
    fn extract_window(&self, cell: usize, direction: usize) -> [u64; 2] {
        let BitLocation { bitboard_index, offset } = self.locations[cell][direction];
        let ([x, o], mask) =
            (self.stones[usize::from(bitboard_index)], (1 << (2 * self.k - 1)) - 1);
        [x >> offset & mask, o >> offset & mask]
    }
}
