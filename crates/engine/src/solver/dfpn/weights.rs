//! The move-ordering parameters, tuned by `tune-ordering` in `crates/training`.

use super::numbers::ProofNumbers;

/// The move-ordering parameters of one role.
#[derive(Clone, Copy, Debug)]
pub struct Weights {
    /// The line weights, indexed by the role that can complete the line.
    pub lines: [LineWeights; 2],
    /// The initial numbers of a node's only move.
    pub only_move: ProofNumbers,
    /// The initial proof number of a move that forces the reply.
    pub forcing: InitialProofNumber,
    /// The initial proof number of a move on two lines that each have three gaps.
    pub double_three: InitialProofNumber,
    /// The initial proof number of any other move.
    pub quiet: InitialProofNumber,
    /// The rate at which a move's deficit raises its initial proof number.
    pub proof_rate: f32,
    /// The rate at which the deficit lowers the initial disproof number.
    pub disproof_rate: f32,
    /// The rate at which the deficit raises the rank penalty.
    pub rank_penalty_rate: f32,
    /// The deficit added to a move that ignores a VCF win of the defender.
    pub ignored_threat_penalty: f32,
}

/// The score that an open line adds to its cells, by its number of gaps.
#[derive(Clone, Copy, Debug)]
pub struct LineWeights {
    pub two_gaps: f32,
    pub three_gaps: f32,
    /// The factor for each gap beyond three.
    pub decay: f32,
}

#[derive(Clone, Copy, Debug)]
pub struct InitialProofNumber {
    pub fixed: f32,
    pub per_empty_cell: f32,
}

/// For the attacker's moves, and then the defender's.
pub const WEIGHTS: [Weights; 2] = [
    Weights {
        lines: [
            LineWeights { two_gaps: 1.36, three_gaps: 1.53, decay: 0.53 },
            LineWeights { two_gaps: 2.44, three_gaps: 0.265, decay: 0.5 },
        ],
        only_move: ProofNumbers { proof: 1.13, disproof: 0.76 },
        forcing: InitialProofNumber { fixed: 8.0, per_empty_cell: 0.0 },
        double_three: InitialProofNumber { fixed: 2.44, per_empty_cell: 0.016 },
        quiet: InitialProofNumber { fixed: 2.73, per_empty_cell: 0.32 },
        proof_rate: 2.37,
        disproof_rate: 0.78,
        rank_penalty_rate: 1.0,
        ignored_threat_penalty: 21.6,
    },
    Weights {
        lines: [
            LineWeights { two_gaps: 1.0, three_gaps: 0.7, decay: 0.78 },
            LineWeights { two_gaps: 2.28, three_gaps: 0.33, decay: 0.47 },
        ],
        only_move: ProofNumbers { proof: 0.58, disproof: 1.34 },
        forcing: InitialProofNumber { fixed: 5.1, per_empty_cell: 0.0 },
        double_three: InitialProofNumber { fixed: 1.93, per_empty_cell: 0.118 },
        quiet: InitialProofNumber { fixed: 1.13, per_empty_cell: 0.22 },
        proof_rate: 5.7,
        disproof_rate: 1.3,
        rank_penalty_rate: 1.62,
        ignored_threat_penalty: 13.7,
    },
];
