//! The job tree of one query. Each solved leaf has a job's proof, and the inner nodes join them.
//! Estimates are stored alongside, and never solve a node.

use super::job::{ProvenResult, RelativeNode};
use crate::game::CellSet;
use crate::solver::dfpn::numbers::ProofNumbers;
use crate::solver::dfpn::pruning::zone::Zone;
use crate::solver::portfolio::query::Query;
use crate::solver::proof::encoding::{Encoder, Step};
use crate::solver::proof::replies::{Refutation, Replies, UnrefutedMoves, WideGeometry, WideNode};
use std::io::{self, Read, Seek, SeekFrom};

pub enum JobTree {
    Open(Box<OpenNode>),
    Solved(Box<SolvedNode>),
}

/// An unsolved node.
pub struct OpenNode {
    /// The expanded moves that are not yet solved.
    pub branches: Vec<Branch>,
    /// `None` until a report names one of the node's moves.
    pub expansion: Option<Box<Expansion>>,
    /// The numbers of the side to move, for the unexpanded moves only.
    pub unexpanded_numbers: ProofNumbers,
    /// The numbers of the side to move, for all moves.
    pub numbers: ProofNumbers,
    /// The number of nodes searched by the jobs in this subtree.
    pub node_count: u64,
    /// The part of `node_count` that was searched while the move to this node was not clearly
    /// winning.
    pub stagnant_node_count: u64,
    pub has_job: bool,
    /// Whether any node in this subtree has a job.
    pub is_busy: bool,
    /// The scheduler has found no job in this subtree at this breadth, and can skip it.
    pub exhausted_breadth: usize,
}

pub struct Expansion {
    pub moves: CellSet,
    pub unrefuted: UnrefutedMoves,
    /// The proof for each refuted cell, where `None` is a pass.
    refutations: Vec<(Option<usize>, SolvedNode)>,
}

pub struct Branch {
    pub cell: u16,
    pub rank_penalty: f32,
    pub child: OpenNode,
}

/// A solved node, with its proof.
pub struct SolvedNode {
    pub attacker_wins: bool,
    /// The move by which the side to move succeeds, if it does.
    pub cell: Option<u16>,
    pub zone: Zone<7>,
    /// The proof format version that its steps require.
    pub version: u8,
    step: ProofStep,
}

enum ProofStep {
    /// The byte range of a job's steps in the store.
    Stored {
        offset: u64,
        byte_count: u64,
    },
    Move(u16, Box<SolvedNode>),
    /// A `replies` step, with the subproofs that it uses, in order.
    Replies(Box<Replies>, Vec<SolvedNode>),
}

impl OpenNode {
    pub fn new(numbers: ProofNumbers) -> Self {
        Self {
            branches: Vec::new(),
            expansion: None,
            unexpanded_numbers: numbers,
            numbers,
            node_count: 0,
            stagnant_node_count: 0,
            has_job: false,
            is_busy: false,
            exhausted_breadth: 0,
        }
    }

    /// Returns the canonical moves that are neither refuted nor expanded, or `None` if the node has
    /// no `expansion`.
    pub fn find_unexpanded_moves(&self, geometry: &WideGeometry) -> Option<CellSet> {
        let mut unexpanded_moves = self.expansion.as_ref()?.unrefuted;
        for branch in &self.branches {
            unexpanded_moves.remove_move(geometry, branch.cell.into());
        }
        Some(unexpanded_moves.find_canonical_moves(geometry))
    }

    /// Returns the index of the branch for `cell`, which is created if necessary, or `None` if that
    /// move is already refuted.
    pub fn get_or_insert_branch(
        &mut self,
        geometry: &WideGeometry,
        query: Query,
        cell: u16,
    ) -> Option<usize> {
        if let Some(index) = self.branches.iter().position(|branch| branch.cell == cell) {
            return Some(index);
        }
        if !self.get_or_insert_expansion(geometry, query).unrefuted.cells.contains(cell.into()) {
            return None;
        }
        self.branches.push(Branch {
            cell,
            rank_penalty: 1.0,
            child: Self::new(self.unexpanded_numbers.to_opponent_view()),
        });
        Some(self.branches.len() - 1)
    }

    /// Adds the `proof` of `node`, which is relative to this node. Returns the proof of this node
    /// if it is now solved.
    pub fn add_proof(
        &mut self,
        geometry: &WideGeometry,
        query: Query,
        node: RelativeNode,
        proof: SolvedNode,
    ) -> Option<SolvedNode> {
        let cell = match node {
            RelativeNode::Current => return Some(proof),
            RelativeNode::AfterMove(cell) => Some(cell),
            RelativeNode::AfterPass => None,
        };
        if proof.attacker_wins == query.is_attacker_to_move() {
            return cell.map(|cell| proof.into_parent(cell));
        }
        let cell = cell.map(usize::from);
        let expansion = self.get_or_insert_expansion(geometry, query);
        expansion.unrefuted.apply_refutation(geometry, Refutation { cell, zone: proof.zone });
        expansion.refutations.push((cell, proof));
        let unrefuted_cells = expansion.unrefuted.cells;
        if unrefuted_cells.is_empty() {
            let refuted_moves = std::mem::take(&mut expansion.refutations);
            return SolvedNode::from_refutations(
                geometry,
                &WideNode::new(geometry, query),
                refuted_moves,
            )
            .ok();
        }
        self.branches.retain(|branch| unrefuted_cells.contains(branch.cell.into()));
        None
    }

    fn get_or_insert_expansion(&mut self, geometry: &WideGeometry, query: Query) -> &mut Expansion {
        self.expansion.get_or_insert_with(|| {
            let unrefuted = UnrefutedMoves::new(geometry, &WideNode::new(geometry, query));
            Box::new(Expansion { moves: unrefuted.cells, unrefuted, refutations: Vec::new() })
        })
    }
}

impl SolvedNode {
    /// Creates a leaf from `result`, whose steps are stored at the byte `offset`.
    pub fn from_result(result: &ProvenResult, offset: u64) -> Self {
        let ProvenResult { attacker_wins, cell, version, byte_count, .. } = *result;
        let step = ProofStep::Stored { offset, byte_count };
        Self { attacker_wins, cell, zone: result.to_zone(), version, step }
    }

    /// Returns the parent node, whose side to move succeeds by playing `cell`.
    pub fn into_parent(self, cell: u16) -> Self {
        Self {
            attacker_wins: self.attacker_wins,
            cell: Some(cell),
            zone: self.zone.with(cell.into()),
            version: self.version,
            step: ProofStep::Move(cell, Box::new(self)),
        }
    }

    /// Creates a node whose side to move fails. The error is a cell that `refuted_moves` does not
    /// refute.
    pub fn from_refutations(
        geometry: &WideGeometry,
        node: &WideNode,
        refuted_moves: Vec<(Option<usize>, Self)>,
    ) -> Result<Self, usize> {
        let refutations: Vec<_> = refuted_moves
            .iter()
            .map(|(cell, proof)| Refutation { cell: *cell, zone: proof.zone })
            .collect();
        let replies = Replies::select_refutations(geometry, node, &refutations)?;
        let mut proofs: Vec<_> = refuted_moves.into_iter().map(|(_, proof)| Some(proof)).collect();
        let subproofs: Vec<Self> =
            replies.iter_selected_indices().filter_map(|index| proofs[index].take()).collect();
        Ok(Self {
            attacker_wins: !node.is_attacker_to_move(),
            cell: None,
            zone: replies.zone,
            version: subproofs.iter().map(|proof| proof.version).fold(1, u8::max),
            step: ProofStep::Replies(Box::new(replies), subproofs),
        })
    }

    /// Writes the node's steps, copying the jobs' steps from `steps_store`.
    pub fn write_steps(
        &self,
        steps_store: &mut (impl Read + Seek),
        encoder: &mut Encoder,
    ) -> io::Result<()> {
        match &self.step {
            ProofStep::Stored { offset, byte_count } => {
                steps_store.seek(SeekFrom::Start(*offset))?;
                if io::copy(&mut steps_store.take(*byte_count), &mut encoder.0)? < *byte_count {
                    return Err(io::ErrorKind::UnexpectedEof.into());
                }
                Ok(())
            }
            ProofStep::Move(cell, proof) => {
                encoder.write_step(Step::Move, usize::from(*cell))?;
                proof.write_steps(steps_store, encoder)
            }
            ProofStep::Replies(replies, subproofs) => replies.write(encoder, |encoder, index| {
                subproofs[index].write_steps(steps_store, encoder)
            }),
        }
    }
}
