//! A node's search parameters, with move-count pruning and late move reductions.

use super::movegen::ThreatLevel;
use super::parameters::SearchParameters;
use super::score::{DECISIVE_SCORE, PLY};
use crate::evaluation::threat::Threat;

/// The minimum depth that a move consumes, for any `SearchParameters`.
const MIN_DEPTH_COST: i32 = PLY / 8;
/// The number of score units in one logit.
const UNITS_PER_LOGIT: i32 = 200;

/// A node's depth, ply and search window.
#[derive(Clone, Copy)]
pub struct Frame {
    pub depth: i32,
    pub ply: usize,
    pub alpha: i32,
    pub beta: i32,
    pub threat_level: ThreatLevel,
    /// Whether the node is on the principal variation, and so needs an exact score.
    pub is_pv_node: bool,
}

/// A move's rank in its node's move order.
#[derive(Clone, Copy)]
pub struct MoveRank {
    /// The number of moves searched before it.
    pub index: i32,
    /// The highest logit at the node minus this move's logit.
    pub logit_gap: i32,
}

impl Frame {
    /// Returns whether to prune this move and all later ones. The move-count limit is much higher
    /// while `best_score` is a loss.
    pub fn should_prune(
        self,
        parameters: &SearchParameters,
        move_rank: MoveRank,
        best_score: i32,
    ) -> bool {
        let (MoveRank { index, logit_gap }, depth) = (move_rank, self.depth.max(0));
        if self.ply == 0 || self.threat_level != ThreatLevel::Quiet {
            return false;
        }
        if best_score < -DECISIVE_SCORE {
            return index >= 16 + 6 * depth / PLY;
        }
        let depth = if self.is_pv_node { depth + 2 * PLY } else { depth };
        let extra_move_count =
            depth / PLY + depth * depth * parameters.move_count_growth / (16 * PLY * PLY);
        index >= parameters.min_move_count + extra_move_count
            || logit_gap > parameters.max_logit_gap + depth * parameters.logit_gap_growth / PLY
    }

    /// Returns the depth that a move with `threat` consumes. Forcing and forced moves consume less.
    pub fn compute_depth_cost(self, parameters: &SearchParameters, threat: Threat) -> i32 {
        let depth_cost = match threat {
            _ if threat >= Threat::Four => parameters.four_depth_cost,
            _ if self.threat_level != ThreatLevel::Quiet => parameters.defence_depth_cost,
            Threat::None => PLY,
            _ => parameters.three_depth_cost,
        };
        depth_cost.max(MIN_DEPTH_COST)
    }

    /// Returns the late move reduction. It increases with the move's index, its logit gap and the
    /// depth.
    pub fn compute_reduction(
        self,
        parameters: &SearchParameters,
        move_rank: MoveRank,
        threat: Threat,
    ) -> i32 {
        if move_rank.index == 0 || self.depth < 2 * PLY {
            return 0;
        }
        let log_product = approximate_log2(move_rank.index)
            * (approximate_log2(self.depth) - approximate_log2(PLY));
        let threat_reduction = match threat {
            Threat::Four => parameters.plain_four_reduction,
            Threat::None if self.threat_level == ThreatLevel::Quiet => parameters.quiet_reduction,
            _ => 0,
        };
        let pv_discount = if self.is_pv_node { parameters.pv_reduction_discount } else { 0 };
        log_product * parameters.late_move_reduction_rate / 256
            + move_rank.logit_gap * parameters.logit_gap_reduction_rate / UNITS_PER_LOGIT
            + threat_reduction
            - pv_discount
    }
}

/// Approximates 16 × log2(`number`) by the exponent and top four mantissa bits of an `f32`.
fn approximate_log2(number: i32) -> i32 {
    ((number as f32).to_bits() - 1_f32.to_bits()) as i32 >> (f32::MANTISSA_DIGITS - 5)
}
