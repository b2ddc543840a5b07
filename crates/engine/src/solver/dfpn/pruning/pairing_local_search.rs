//! Weighted local search for a pairing on a large board, where backtracking cannot undo early
//! choices. Each step covers a random uncovered line, replacing existing pairs if the net weight
//! gain is positive, and otherwise increases that line's weight. It succeeds only when every line
//! contains a pair, so the result is a valid pairing.

use super::{pairing, potential};
use crate::bits::BitSet;
use crate::limits::SearchMonitor;
use crate::solver::dfpn::geometry::Geometry;
use crate::solver::dfpn::node::{ATTACKER, DEFENDER, Node, UNLIMITED};

/// With fewer open lines than this, the df-pn search is equally effective.
const MIN_LINE_COUNT: usize = 100;
/// The search is skipped at a potential of this multiple of 2^k.
const MAX_POTENTIAL_FACTOR: u64 = 3;
/// One df-pn node takes about as long as one step per this many open lines.
const LINES_PER_STEP: u64 = 16;
/// The maximum number of steps for any node budget.
const MAX_STEP_COUNT: u64 = 1_000_000;
/// The number of steps between halvings of the line weights.
const WEIGHT_HALF_LIFE: u64 = 2_000;
const STEPS_PER_LIMIT_CHECK: u64 = 128;

/// A set of disjoint pairs that may leave lines uncovered.
struct PartialPairing<'first_cell, const C: usize, const L: usize> {
    geometry: &'first_cell Geometry<C, L>,
    lines: BitSet<L>,
    partners: Vec<Option<usize>>,
    /// For each line, the number of pairs that it contains, and its weight.
    pair_counts: Vec<u8>,
    weights: Vec<i64>,
    /// The lines that contain no pair.
    uncovered_lines: BitSet<L>,
}

/// Searches for a pairing, valid for either side to move, for about the time of `node_budget` df-pn
/// nodes.
pub fn search_pairing<const C: usize, const L: usize>(
    geometry: &Geometry<C, L>,
    node: &Node<C, L>,
    node_budget: u64,
    monitor: &SearchMonitor,
) -> Option<Vec<[u16; 2]>> {
    let (lines, line_count) = (node.open[ATTACKER], geometry.line_cells.len());
    let is_quiet = !node.can_win_in_one(ATTACKER)
        && !node.can_win_in_one(DEFENDER)
        && node.key.horizon == UNLIMITED;
    if lines.len() < MIN_LINE_COUNT || !is_quiet || !pairing::has_enough_cells(geometry, node) {
        return None;
    }
    if potential::compute_potential(geometry, node, lines) >= MAX_POTENTIAL_FACTOR << geometry.k {
        return None;
    }
    let mut partial_pairing = PartialPairing {
        geometry,
        lines,
        partners: vec![None; geometry.cell_lines.len()],
        pair_counts: vec![0; line_count],
        weights: vec![1; line_count],
        uncovered_lines: lines,
    };
    let mut rng = fastrand::Rng::with_seed(0);
    let step_budget =
        node_budget.saturating_mul(lines.len() as u64 / LINES_PER_STEP).min(MAX_STEP_COUNT);
    for step in 0..step_budget {
        if partial_pairing.uncovered_lines.is_empty() {
            return Some(partial_pairing.collect_pairs());
        }
        if step % STEPS_PER_LIMIT_CHECK == 0 && monitor.check_limits() {
            break;
        }
        if step % WEIGHT_HALF_LIFE == 0 {
            for weight in &mut partial_pairing.weights {
                *weight -= *weight / 2;
            }
        }
        let index = rng.u32(..partial_pairing.uncovered_lines.len() as u32);
        let line = partial_pairing.uncovered_lines.into_iter().nth(index as usize)?;
        let (net_gain, first_cell, second_cell) =
            partial_pairing.find_best_pair(geometry.line_cells[line] & node.empty, &mut rng)?;
        if net_gain > 0 {
            partial_pairing.add_pair(first_cell, second_cell);
        } else {
            partial_pairing.weights[line] += 1;
        }
    }
    None
}

impl<const C: usize, const L: usize> PartialPairing<'_, C, L> {
    fn collect_pairs(&self) -> Vec<[u16; 2]> {
        let mut pairs = Vec::new();
        for (cell, &partner) in self.partners.iter().enumerate() {
            if let Some(partner) = partner
                && cell < partner
            {
                pairs.push([cell as u16, partner as u16]);
            }
        }
        pairs
    }

    /// Returns the highest net gain among pairs of `cells`, with its pair. Only adjacent cells are
    /// tried, since they share the most lines. Ties are broken randomly.
    fn find_best_pair(
        &self,
        cells: BitSet<C>,
        rng: &mut fastrand::Rng,
    ) -> Option<(i64, usize, usize)> {
        let losses: Vec<_> =
            cells.into_iter().map(|cell| (cell, self.compute_loss(cell))).collect();
        let mut best = None;
        for neighbours in losses.windows(2) {
            let ((first_cell, first_loss), (second_cell, second_loss)) =
                (neighbours[0], neighbours[1]);
            let net_gain = self.compute_gain(first_cell, second_cell) - first_loss - second_loss;
            best = best.max(Some((net_gain, rng.u32(..), first_cell, second_cell)));
        }
        best.map(|(net_gain, _, first_cell, second_cell)| (net_gain, first_cell, second_cell))
    }

    fn find_common_lines(&self, first_cell: usize, second_cell: usize) -> BitSet<L> {
        self.geometry.cell_lines[first_cell] & self.geometry.cell_lines[second_cell] & self.lines
    }

    /// Returns the total weight of the members of `lines` that contain exactly `pair_count` pairs.
    fn sum_weights(&self, lines: BitSet<L>, pair_count: u8) -> i64 {
        lines
            .into_iter()
            .filter(|&line| self.pair_counts[line] == pair_count)
            .map(|line| self.weights[line])
            .sum()
    }

    fn find_covered_lines(&self, cell: usize) -> BitSet<L> {
        self.partners[cell].map_or(BitSet::EMPTY, |partner| self.find_common_lines(cell, partner))
    }

    /// Returns the weight of the lines that removing the pair of `cell` would uncover.
    fn compute_loss(&self, cell: usize) -> i64 {
        self.sum_weights(self.find_covered_lines(cell), 1)
    }

    /// Returns the weight of the lines that pairing `first_cell` with `second_cell` would cover,
    /// after removing their pairs.
    fn compute_gain(&self, first_cell: usize, second_cell: usize) -> i64 {
        let lines = self.find_common_lines(first_cell, second_cell);
        self.sum_weights(lines, 0)
            + self.sum_weights(
                lines
                    & (self.find_covered_lines(first_cell) | self.find_covered_lines(second_cell)),
                1,
            )
    }

    fn add_pair(&mut self, first_cell: usize, second_cell: usize) {
        for cell in [first_cell, second_cell] {
            if let Some(partner) = self.partners[cell].take() {
                self.partners[partner] = None;
                self.update_pair_counts(cell, partner, -1);
            }
        }
        (self.partners[first_cell], self.partners[second_cell]) =
            (Some(second_cell), Some(first_cell));
        self.update_pair_counts(first_cell, second_cell, 1);
    }

    fn update_pair_counts(&mut self, first_cell: usize, second_cell: usize, delta: i8) {
        for line in self.find_common_lines(first_cell, second_cell) {
            self.pair_counts[line] = self.pair_counts[line].wrapping_add_signed(delta);
            self.uncovered_lines = if self.pair_counts[line] == 0 {
                self.uncovered_lines.with(line)
            } else {
                self.uncovered_lines.without(line)
            };
        }
    }
}
