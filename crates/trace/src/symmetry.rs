//! The rotations and reflections of a board.
//!
//! Soundness: a symmetry that maps the board onto itself maps lines onto lines. Two positions with
//! a common image therefore have the same result and the same evaluation.

use noughts_engine::{Rules, Side};
use std::collections::HashMap;
use std::sync::Arc;

/// A transposition table key. Positions with equal keys have equal values.
pub type Key = Box<[u64]>;

/// The image of a position under each symmetry of its board, starting with the identity. An image
/// has two bits per cell: one for X and one for O.
#[derive(Clone)]
pub struct SymmetricImages {
    /// For each symmetry, the index of each cell's image.
    permutations: Arc<[Vec<usize>]>,
    images: Vec<Key>,
}

impl SymmetricImages {
    pub fn for_empty_board(rules: Rules) -> Self {
        let (rows, cols) = (rules.rows(), rules.cols());
        let mut permutations = Vec::new();
        // Only a square board can be transposed.
        for symmetry in 0..if rows == cols { 8 } else { 4 } {
            let permutation = (0..rows * cols).map(|cell| {
                let (row, col) = (cell / cols, cell % cols);
                let row = if symmetry & 1 == 0 { row } else { rows - 1 - row };
                let col = if symmetry & 2 == 0 { col } else { cols - 1 - col };
                if symmetry & 4 == 0 { row * cols + col } else { col * cols + row }
            });
            permutations.push(permutation.collect());
        }
        let empty_key = vec![0; (2 * rows * cols).div_ceil(64)].into();
        Self { images: vec![empty_key; permutations.len()], permutations: permutations.into() }
    }

    /// Places a mark of `side` on `cell` if it is absent, and removes it otherwise.
    pub fn toggle_mark(&mut self, cell: usize, side: Side) {
        for (permutation, image) in self.permutations.iter().zip(&mut self.images) {
            let bit = 2 * permutation[cell] + side as usize;
            image[bit / 64] ^= 1 << (bit % 64);
        }
    }

    pub fn get_key(&self) -> Key {
        self.images[0].clone()
    }

    /// Returns the smallest image, which is equal for all symmetric positions.
    pub fn get_canonical_key(&self) -> Key {
        self.images.iter().min().cloned().unwrap_or_default()
    }

    /// Groups the `moves` of `side` that lead to symmetric positions. Returns the first move of
    /// each group, and the group's size.
    pub fn group_symmetric_moves(&self, moves: &[u32], side: Side) -> Vec<(u32, usize)> {
        // Two moves can lead to symmetric positions only if the current position differs from one
        // of its images by at most those two marks.
        let is_close = |image: &Key| {
            let differences =
                image.iter().zip(&self.images[0]).map(|(left, right)| (left ^ right).count_ones());
            differences.sum::<u32>() <= 2
        };
        if !self.images[1..].iter().any(is_close) {
            return moves.iter().map(|&cell| (cell, 1)).collect();
        }
        let (mut child, mut groups, mut group_indices) = (self.clone(), Vec::new(), HashMap::new());
        for &cell in moves {
            child.toggle_mark(cell as usize, side);
            let index = *group_indices.entry(child.get_canonical_key()).or_insert(groups.len());
            child.toggle_mark(cell as usize, side);
            if index == groups.len() {
                groups.push((cell, 0));
            }
            groups[index].1 += 1;
        }
        groups
    }
}
