//! Pairing strategies: disjoint pairs of empty cells such that each of the attacker's lines
//! contains a pair. The defender answers a stone on a pair with its partner, so no line is
//! completed. Lines may share a pair. Failure to find a pairing proves nothing.

use crate::bits::BitSet;
use crate::solver::dfpn::geometry::Geometry;
use crate::solver::dfpn::line_counters::LineCounters;
use crate::solver::dfpn::node::{ATTACKER, Node};

/// The step budget is this plus 5/4 of the line count: one full descent and some backtracking.
const BASE_STEP_BUDGET: u32 = 36;
/// The score for each line that a pair covers. Each other line through one of its cells scores −1.
const COVERED_LINE_SCORE: i32 = 23;
/// The additional penalty for a line that is left with exactly two free cells.
const LAST_PAIR_PENALTY: i32 = 3;
/// The score of an unused slot among the best pairs.
const NO_PAIR: i32 = i32::MIN;

/// Returns whether a pairing is plausible. A pair covers at most k − 1 lines, and a pairing that
/// needs more than 14/15 of that from every two empty cells is rarely found.
#[inline(always)]
pub fn has_enough_cells<const C: usize, const L: usize>(
    geometry: &Geometry<C, L>,
    node: &Node<C, L>,
) -> bool {
    node.open[ATTACKER].len() * 15 <= node.empty.len() * (geometry.k - 1) * 7
}

/// Searches for a pairing with the attacker to move, and stores it in `pairs`. Adds the steps taken
/// to `step_count`.
#[inline(always)]
pub fn find_pairing<const C: usize, const L: usize>(
    geometry: &Geometry<C, L>,
    node: &Node<C, L>,
    pairs: &mut Vec<[u16; 2]>,
    step_count: &mut u32,
) -> bool {
    pairs.clear();
    let lines = node.open[ATTACKER];
    if !has_enough_cells(geometry, node) {
        return false;
    }
    let step_budget = BASE_STEP_BUDGET + lines.len() as u32 * 5 / 4;
    let mut remaining_steps = step_budget;
    let is_found =
        extend_pairing(geometry, lines, node.empty, &node.gaps, pairs, &mut remaining_steps);
    *step_count += step_budget - remaining_steps;
    is_found
}

/// Backtracks over the two best pairs of the line with the fewest free cells. Each of `lines` must
/// have at least two free cells, as counted in `free_counts`.
#[multiversion::multiversion(targets("x86_64+avx2+bmi1+bmi2+popcnt"))]
fn extend_pairing<const C: usize, const L: usize>(
    geometry: &Geometry<C, L>,
    lines: BitSet<L>,
    free_cells: BitSet<C>,
    free_counts: &LineCounters<L>,
    pairs: &mut Vec<[u16; 2]>,
    remaining_steps: &mut u32,
) -> bool {
    if lines.is_empty() {
        return true;
    }
    if *remaining_steps == 0 {
        return false;
    }
    *remaining_steps -= 1;
    debug_assert!(
        free_counts.filter_at_most(1, lines).is_empty(),
        "every line has room for a pair"
    );
    let (two_cell_lines, three_cell_lines) =
        (free_counts.filter_equal(2, lines), free_counts.filter_equal(3, lines));
    let mut most_constrained_line = two_cell_lines.first().or(three_cell_lines.first());
    let mut size = 4;
    while most_constrained_line.is_none() {
        most_constrained_line = free_counts.filter_equal(size, lines).first();
        size += 1;
    }
    let mut best_pairs = [(NO_PAIR, 0, 0); 2];
    let mut cells = geometry.line_cells[most_constrained_line.unwrap_or(0)] & free_cells;
    while let Some(first_cell) = cells.first() {
        cells = cells.without(first_cell);
        let first_lines = geometry.cell_lines[first_cell] & lines;
        for second_cell in cells {
            let second_lines = geometry.cell_lines[second_cell] & lines;
            let (covered_lines, shortened_lines) =
                (first_lines & second_lines, first_lines ^ second_lines);
            // A line with two free cells needs both for its own pair.
            if !(shortened_lines & two_cell_lines).is_empty() {
                continue;
            }
            let score = COVERED_LINE_SCORE * covered_lines.len() as i32
                - shortened_lines.len() as i32
                - LAST_PAIR_PENALTY * (shortened_lines & three_cell_lines).len() as i32;
            if score > best_pairs[0].0 {
                best_pairs = [(score, first_cell, second_cell), best_pairs[0]];
            } else if score > best_pairs[1].0 {
                best_pairs[1] = (score, first_cell, second_cell);
            }
        }
    }
    for (score, first_cell, second_cell) in best_pairs {
        if score == NO_PAIR {
            break;
        }
        let uncovered_lines =
            lines - (geometry.cell_lines[first_cell] & geometry.cell_lines[second_cell]);
        let mut free_counts = *free_counts;
        free_counts.decrement(geometry.cell_lines[first_cell] ^ geometry.cell_lines[second_cell]);
        if extend_pairing(
            geometry,
            uncovered_lines,
            free_cells.without(first_cell).without(second_cell),
            &free_counts,
            pairs,
            remaining_steps,
        ) {
            pairs.push([first_cell as u16, second_cell as u16]);
            return true;
        }
    }
    false
}
