//! The Erdős–Selfridge criterion. Each line open to the attacker has weight 2^(attacker stones in
//! it). An attacker stone doubles the weights of the lines through its cell, and a defender stone
//! removes them. By always taking the cell of maximum weight, the defender removes at least what
//! the attacker's next stone adds, so the total never increases. A complete line alone has weight
//! 2^k.

use crate::bits::BitSet;
use crate::solver::dfpn::geometry::Geometry;
use crate::solver::dfpn::node::{ATTACKER, Node};

/// Returns the total weight of `lines`, which must be open to the attacker.
#[inline(always)]
pub fn compute_potential<const C: usize, const L: usize>(
    geometry: &Geometry<C, L>,
    node: &Node<C, L>,
    lines: BitSet<L>,
) -> u64 {
    let mut potential = 0;
    for gap_count in 1..=geometry.k {
        potential +=
            (node.gaps.filter_equal(gap_count, lines).len() as u64) << (geometry.k - gap_count);
    }
    potential
}

/// Returns whether `potential` stays below 2^k after every move of the attacker, who is to move.
#[inline(always)]
pub fn is_below_bound<const C: usize, const L: usize>(
    geometry: &Geometry<C, L>,
    node: &Node<C, L>,
    potential: u64,
) -> bool {
    debug_assert!(node.is_attacker_to_move());
    let complete_line_weight = 1 << geometry.k;
    let compute_gain = |cell: usize| {
        compute_potential(geometry, node, geometry.cell_lines[cell] & node.open[ATTACKER])
    };
    potential < complete_line_weight
        && node.empty.into_iter().all(|cell| potential + compute_gain(cell) < complete_line_weight)
}
