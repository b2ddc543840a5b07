//! The number of nodes that a search visits at each ply if it never prunes.

use crate::oracle::{Grid, iter_symmetries};
use noughts_engine::Side;
use std::collections::BTreeMap;
use std::ops::RangeInclusive;

/// The positions that a search can skip without pruning, because it has their value.
#[derive(Clone, Copy, PartialEq)]
pub enum Deduplication {
    None,
    /// Moves from one position that are equal up to symmetry.
    SymmetricMoves,
    Transpositions,
    SymmetricTranspositions,
}

/// Returns a range for each ply from `root`, where `turn` is to move. Its start excludes the
/// terminal positions, which a search may score without a call, and its end includes them.
pub fn count_nodes_by_ply(
    root: Grid,
    mut turn: Side,
    deduplication: Deduplication,
) -> Vec<RangeInclusive<u64>> {
    use Deduplication::{SymmetricMoves, SymmetricTranspositions, Transpositions};
    let uses_symmetry = matches!(deduplication, SymmetricMoves | SymmetricTranspositions);
    let uses_table = matches!(deduplication, Transpositions | SymmetricTranspositions);
    let symmetries: Vec<_> = iter_symmetries().take(if uses_symmetry { 8 } else { 1 }).collect();
    let compute_key = |grid: Grid| {
        let keys = symmetries.iter().map(|cells| Grid(cells.map(|cell| grid.0[cell])).encode());
        keys.min().unwrap_or_default()
    };
    let (mut level, mut ranges) = (BTreeMap::from([(0, (root, 1))]), Vec::new());
    while !level.is_empty() {
        let (mut next_level, mut interior_count) = (BTreeMap::new(), 0);
        for &(grid, count) in level.values().filter(|(grid, _)| !grid.is_terminal()) {
            interior_count += count;
            let children = grid.iter_empty_cells().map(|cell| grid.with_mark(cell, turn));
            let distinct_children: BTreeMap<_, _> =
                children.map(|child| (compute_key(child), child)).collect();
            for (key, child) in distinct_children {
                let (_, child_count) = next_level.entry(key).or_insert((child, 0));
                *child_count = if uses_table { 1 } else { *child_count + count };
            }
        }
        ranges.push(interior_count..=level.values().map(|(_, count)| count).sum());
        (level, turn) = (next_level, turn.other());
    }
    ranges
}
