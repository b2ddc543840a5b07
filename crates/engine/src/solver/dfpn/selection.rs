//! One df-pn step: computes a node's numbers from its children, selects a child, and computes that
//! child's thresholds.

use super::numbers::ProofNumbers;
use super::ordering::Child;
use crate::bits::BitSet;

/// Numbers are clamped to this, so that they stay below infinite thresholds.
pub const MAX_PROOF_NUMBER: f32 = 1e30;
/// The 1 + ε trick of Pawlewicz and Lew: a child is searched until its weighted proof number is
/// this multiple of the runner-up's, which reduces switching between similar children.
pub const ONE_PLUS_EPSILON: f32 = 1.45;
/// The weight of each disproof number other than the maximum. It discounts transpositions.
pub const DISPROOF_SUM_WEIGHT: f32 = 0.9;
/// At a likely OR node, a second thread takes another child only within this ratio of the best.
const MAX_SPECULATION_RATIO: f32 = 2.0;
/// A child's thresholds exceed its numbers by at least this fraction, to guarantee progress despite
/// rounding.
const MIN_THRESHOLD_MARGIN: f32 = 0.01;

/// Aggregates over a node's children.
pub struct ChildSummary {
    /// The index of the child with the minimum weighted proof number.
    best_index: usize,
    min_proof: f32,
    second_proof: f32,
    max_disproof: f32,
    /// The numbers of the node itself.
    pub numbers: ProofNumbers,
}

/// The child to search, and the threshold for its weighted proof number.
pub struct SelectedChild {
    pub index: usize,
    proof_threshold: f32,
}

impl ChildSummary {
    /// Summarizes `children` from index `first_child`, and removes those that are no longer in
    /// `moves`.
    #[inline(always)]
    pub fn from_children<const C: usize>(
        children: &mut Vec<Child>,
        first_child: usize,
        moves: &BitSet<C>,
    ) -> Self {
        let (mut best_index, mut min_proof, mut second_proof) =
            (first_child, f32::INFINITY, f32::INFINITY);
        let (mut disproof_sum, mut max_disproof) = (0.0, 0.0);
        let mut index = first_child;
        while let Some(child) = children.get(index) {
            if !moves.contains(child.cell.into()) {
                children.swap_remove(index);
                continue;
            }
            if child.compute_weighted_proof() < min_proof {
                second_proof = min_proof;
                (best_index, min_proof) = (index, child.compute_weighted_proof());
            } else if child.compute_weighted_proof() < second_proof {
                second_proof = child.compute_weighted_proof();
            }
            disproof_sum += child.numbers.disproof;
            if child.numbers.disproof > max_disproof {
                max_disproof = child.numbers.disproof;
            }
            index += 1;
        }
        debug_assert!(children.len() > first_child, "an open node has a move left");
        let disproof = max_disproof + (disproof_sum - max_disproof) * DISPROOF_SUM_WEIGHT;
        let numbers = ProofNumbers {
            proof: min_proof.min(MAX_PROOF_NUMBER),
            disproof: disproof.min(MAX_PROOF_NUMBER),
        };
        Self { best_index, min_proof, second_proof, max_disproof, numbers }
    }

    /// Selects the best child, unless it is in `busy_moves` and another child is worth searching in
    /// parallel.
    #[inline(always)]
    pub fn select_child<const C: usize>(
        &self,
        children: &[Child],
        first_child: usize,
        thresholds: ProofNumbers,
        busy_moves: BitSet<C>,
    ) -> SelectedChild {
        if busy_moves.contains(children[self.best_index].cell.into())
            && let Some(index) = find_best_idle_child(children, first_child, busy_moves)
        {
            let weighted_proof = children[index].compute_weighted_proof();
            // If the node fails, every move must be searched anyway.
            let is_likely_to_fail = self.numbers.disproof < self.numbers.proof;
            if is_likely_to_fail || weighted_proof < self.min_proof * MAX_SPECULATION_RATIO {
                return SelectedChild { index, proof_threshold: weighted_proof * ONE_PLUS_EPSILON };
            }
        }
        let proof_threshold = thresholds.proof.min(self.second_proof * ONE_PLUS_EPSILON);
        SelectedChild { index: self.best_index, proof_threshold }
    }

    /// Returns the numbers at which `child` would no longer be selected, or would raise the node's
    /// numbers to `thresholds`.
    #[inline(always)]
    pub fn compute_child_thresholds(
        &self,
        selected: &SelectedChild,
        child: Child,
        thresholds: ProofNumbers,
    ) -> ProofNumbers {
        let ProofNumbers { proof, disproof } = child.numbers;
        // The child's disproof number raises the node's at the rate `DISPROOF_SUM_WEIGHT` until it
        // is the maximum, and at rate 1 after that.
        let slack = thresholds.disproof - self.numbers.disproof;
        let gap_to_max = self.max_disproof - disproof;
        let increment = if slack < gap_to_max * DISPROOF_SUM_WEIGHT {
            slack / DISPROOF_SUM_WEIGHT
        } else {
            slack + gap_to_max * (1.0 - DISPROOF_SUM_WEIGHT)
        };
        ProofNumbers {
            proof: (selected.proof_threshold / child.rank_penalty)
                .max(proof * (1.0 + MIN_THRESHOLD_MARGIN)),
            disproof: disproof + increment.max(disproof * MIN_THRESHOLD_MARGIN),
        }
    }
}

#[inline(always)]
fn find_best_idle_child<const C: usize>(
    children: &[Child],
    first_child: usize,
    busy_moves: BitSet<C>,
) -> Option<usize> {
    let idle_indices = (first_child..children.len())
        .filter(|&index| !busy_moves.contains(children[index].cell.into()));
    idle_indices.min_by(|&a, &b| {
        children[a].compute_weighted_proof().total_cmp(&children[b].compute_weighted_proof())
    })
}
