//! A job and its report. Both are plain data that refer to no table, file or process, so they can
//! be stored or sent to another machine. Checkpoints depend on the order of their fields and
//! variants.

use crate::game::{CellSet, Position, Side};
use crate::solver::dfpn::node::UNLIMITED;
use crate::solver::dfpn::numbers::ProofNumbers;
use crate::solver::dfpn::pruning::zone::Zone;
use crate::solver::portfolio::prover::jobs::JobQuery;
use crate::solver::portfolio::query::{Query, create_query};

/// Identifies a node of the job tree by the query's attacker and the moves from the root position.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct NodePath {
    pub attacker: Side,
    pub moves: Vec<u16>,
}

/// A request to solve one node if that is cheap, and otherwise to report estimates for its moves.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Job {
    pub path: NodePath,
    pub position: Position,
    /// The bit set of the moves that the coordinator has already refuted or expanded.
    pub(super) known_moves: [u64; 7],
    pub(super) method: SearchMethod,
}

#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) enum SearchMethod {
    /// The alpha-beta search only scores the node, to determine the priority of its query.
    Evaluation,
    /// The alpha-beta search selects the attacker's moves.
    Guided,
    /// The solver searches until the node's numbers reach `thresholds`, and expands the node if it
    /// exhausts `node_budget` first.
    Dfpn { thresholds: [f32; 2], node_budget: u64 },
}

/// The output of one job.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Report {
    pub path: NodePath,
    pub node_count: u64,
    pub seconds: f32,
    pub results: Vec<ProvenResult>,
    pub(super) estimates: Vec<NodeEstimate>,
    /// The proof steps of all `results`, concatenated. They are large, and so are stored
    /// separately.
    #[cfg_attr(feature = "serde", serde(skip))]
    pub steps: Vec<u8>,
}

/// A node relative to the job's node.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum RelativeNode {
    Current,
    AfterMove(u16),
    AfterPass,
}

/// The proven result of a query.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct ProvenResult {
    pub node: RelativeNode,
    pub attacker_wins: bool,
    /// The move by which the side to move succeeds, if it does.
    pub cell: Option<u16>,
    /// The relevance zone that the steps yield: its inner cells, and then its outer cells.
    pub zone: [[u64; 7]; 2],
    /// The length of the proof steps.
    pub byte_count: u64,
    /// The proof format version that the steps require.
    pub version: u8,
}

/// The estimated numbers of a node, excluding its expanded moves. It affects only the search order.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct NodeEstimate {
    /// The moves from the job's node.
    pub moves: Vec<u16>,
    /// The proof and disproof numbers of its side to move.
    pub numbers: [f32; 2],
    /// The factor on the proof number of the last of `moves`, which is 1 for the best-ranked move.
    pub rank_penalty: f32,
}

impl Job {
    pub(super) fn to_query(&self) -> Query {
        create_query(&self.position, self.path.attacker, UNLIMITED)
    }

    pub(super) fn to_job_query(&self) -> JobQuery {
        let (query, moves) = (self.to_query(), &self.path.moves);
        let is_root_stone = |cell: &usize| !moves.contains(&(*cell as u16));
        let stones = query.stones.map(|stones| stones.into_iter().filter(is_root_stone).collect());
        let mover = query.mover ^ (moves.len() % 2) as u8;
        JobQuery { query, root: Query { stones, mover, ..query } }
    }

    pub(super) fn get_known_moves(&self) -> CellSet {
        crate::bits::BitSet(self.known_moves)
    }
}

impl RelativeNode {
    pub(super) fn apply_to(self, query: Query) -> Query {
        match self {
            Self::Current => query,
            Self::AfterMove(cell) => query.with_move(cell.into()),
            Self::AfterPass => query.with_pass(),
        }
    }
}

impl ProvenResult {
    pub(super) fn to_zone(&self) -> Zone<7> {
        let [inner, outer] = self.zone.map(crate::bits::BitSet);
        Zone { inner, outer }
    }
}

pub(super) fn to_proof_numbers([proof, disproof]: [f32; 2]) -> ProofNumbers {
    ProofNumbers { proof, disproof }
}

pub(super) fn to_array(numbers: ProofNumbers) -> [f32; 2] {
    [numbers.proof, numbers.disproof]
}
