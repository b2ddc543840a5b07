//! Proof and disproof numbers. They affect only the search order, never a result.
//!
//! They are relative to the side to move, as in negamax, where they are often written φ and δ. The
//! attacker *succeeds* by winning, and the defender by preventing that. The standard recurrence is
//!
//! ```text
//! proof(node)    = the minimum of its moves' proof numbers
//! disproof(node) = the sum of its moves' disproof numbers
//! ```
//!
//! `selection` refines both. They are floats because they estimate work instead of counting leaves.

#[derive(Clone, Copy, Debug)]
pub struct ProofNumbers {
    /// The estimated work to prove that the side to move succeeds.
    pub proof: f32,
    /// The estimated work to prove that the side to move fails.
    pub disproof: f32,
}

impl ProofNumbers {
    /// The numbers of an unsearched node, which are below all thresholds.
    pub const ZERO: Self = Self { proof: 0.0, disproof: 0.0 };
    /// The thresholds for searching until the node is solved.
    pub const UNBOUNDED: Self = Self { proof: f32::INFINITY, disproof: f32::INFINITY };

    /// Swaps the numbers, to give the opponent's perspective.
    #[inline(always)]
    pub fn to_opponent_view(self) -> Self {
        Self { proof: self.disproof, disproof: self.proof }
    }

    /// Returns whether both numbers are strictly below `thresholds`.
    #[inline(always)]
    pub fn are_below(self, thresholds: Self) -> bool {
        self.proof < thresholds.proof && self.disproof < thresholds.disproof
    }
}
