//! Move ordering and heuristic initialization of proof and disproof numbers (df-pn+). They affect
//! only the search order.
//!
//! A move's score is the total weight of the open lines through its cell. Its *deficit* is the best
//! score divided by its own, minus 1.

use super::expand::NodeExpander;
use super::geometry::Geometry;
use super::node::{ATTACKER, DEFENDER, Node};
use super::numbers::ProofNumbers;
use super::weights::{LineWeights, Weights};
use crate::bits::BitSet;

/// With more empty lines than this, their weights are approximated instead of summed.
const MAX_EXACT_LINE_COUNT: usize = 128;
/// The approximation assumes that this fraction of the lines through each cell is empty.
const EMPTY_LINE_FRACTION: f32 = 0.4;
/// Scores are used as divisors, so they must be positive.
const MIN_SCORE: f32 = 1e-9;

/// A move, with its numbers from the point of view of the side that plays it.
#[derive(Clone, Copy)]
pub struct Child {
    pub cell: u16,
    /// The multiplier on the proof number when moves are compared; 1 for the best-scoring move.
    pub rank_penalty: f32,
    pub numbers: ProofNumbers,
}

impl Child {
    /// Returns the proof number times `rank_penalty`, which stays constant during the search.
    #[inline(always)]
    pub fn compute_weighted_proof(&self) -> f32 {
        self.numbers.proof * self.rank_penalty
    }
}

/// Appends a child for each of `moves`. If there are several, neither side may have an immediate
/// win.
#[multiversion::multiversion(targets("x86_64+avx2+bmi1+bmi2+popcnt"))]
pub fn create_children<const C: usize, const L: usize>(
    expander: &mut NodeExpander<C, L>,
    node: &Node<C, L>,
    moves: &BitSet<C>,
    children: &mut Vec<Child>,
) {
    let (geometry, mover, moves) = (expander.geometry, node.key.mover(), *moves);
    let weights = &expander.weights[mover];
    // `moves` is empty if other threads have jointly refuted every move.
    if moves.len() <= 1 {
        if let Some(cell) = moves.first() {
            children.push(Child {
                cell: cell as u16,
                rank_penalty: 1.0,
                numbers: weights.only_move,
            });
        }
        return;
    }
    let mut scores = [[MIN_SCORE; 64]; C];
    let scores = scores.as_flattened_mut();
    add_line_scores(geometry, node, moves, weights, scores);

    let forcing = node.find_gap_cells(geometry, mover, 2);
    let [_, double_three] =
        geometry.collect_cells_by_multiplicity(node.find_lines_with_gaps(mover, 3));
    let urgent = moves & find_urgent_cells(expander, node, forcing);
    let mut max_score = MIN_SCORE;
    for cell in urgent {
        max_score = if scores[cell] > max_score { scores[cell] } else { max_score };
    }
    let empty_count = node.empty.len() as f32;
    let initial_proofs = [&weights.forcing, &weights.double_three, &weights.quiet]
        .map(|initial| initial.fixed + initial.per_empty_cell * empty_count);
    for cell in moves {
        let threat_penalty =
            if urgent.contains(cell) { 0.0 } else { weights.ignored_threat_penalty };
        let deficit = (max_score / scores[cell] - 1.0).max(0.0) + threat_penalty;
        let initial_proof = match (forcing.contains(cell), double_three.contains(cell)) {
            (true, _) => initial_proofs[0],
            (false, true) => initial_proofs[1],
            (false, false) => initial_proofs[2],
        };
        let numbers = ProofNumbers {
            proof: initial_proof * (1.0 + weights.proof_rate * deficit),
            disproof: 1.0 / (1.0 + weights.disproof_rate * deficit),
        };
        let rank_penalty = 1.0 + weights.rank_penalty_rate * deficit;
        children.push(Child { cell: cell as u16, rank_penalty, numbers });
    }
}

#[inline(always)]
fn add_line_scores<const C: usize, const L: usize>(
    geometry: &Geometry<C, L>,
    node: &Node<C, L>,
    moves: BitSet<C>,
    weights: &Weights,
    scores: &mut [f32],
) {
    for role in [ATTACKER, DEFENDER] {
        let LineWeights { two_gaps, three_gaps, decay } = weights.lines[role];
        let mut weight = two_gaps;
        for gap_count in 2..=geometry.k {
            let lines = node.find_lines_with_gaps(role, gap_count);
            if gap_count == geometry.k && lines.len() > MAX_EXACT_LINE_COUNT {
                for cell in moves {
                    scores[cell] += weight * geometry.line_counts[cell] * EMPTY_LINE_FRACTION;
                }
                break;
            }
            for line in lines {
                for cell in geometry.line_cells[line] & moves {
                    scores[cell] += weight;
                }
            }
            weight = if gap_count == 2 { three_gaps } else { weight * decay };
        }
    }
}

/// If the defender has a VCF win, returns the cells that start it or may prevent it; otherwise all
/// empty cells. The win itself is left to the search, which computes its zone.
#[inline(always)]
fn find_urgent_cells<const C: usize, const L: usize>(
    expander: &mut NodeExpander<C, L>,
    node: &Node<C, L>,
    forcing: BitSet<C>,
) -> BitSet<C> {
    if node.is_attacker_to_move() {
        if let Some((_, zone)) = expander.find_vcf_win(&node.with_pass()) {
            return zone.inner | forcing;
        }
    } else if let Some((cell, _)) = expander.find_vcf_win(node) {
        return BitSet::from_index(cell);
    }
    node.empty
}
