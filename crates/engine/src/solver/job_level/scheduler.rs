//! Selects the node for the next job, by df-pn's recurrence on the job tree: from the root, follow
//! the move with the minimum weighted proof number to a node with unexpanded moves.
//!
//! A guided tree derives its numbers from alpha-beta scores, as e^(−score) and e^(score). The
//! minimum proof number and the maximum disproof number are then minimax, so the attacker follows
//! the best move, and the defender's strongest reply is searched first.

use super::job::{SearchMethod, to_array};
use super::tree::{Branch, OpenNode};
use crate::game::CellSet;
use crate::solver::dfpn::numbers::ProofNumbers;
use crate::solver::dfpn::selection::{DISPROOF_SUM_WEIGHT, MAX_PROOF_NUMBER, ONE_PLUS_EPSILON};
use crate::solver::proof::replies::WideGeometry;
use std::cmp::Ordering;

/// A job's thresholds are at least this multiple of its node's numbers, so that few jobs are tiny.
const MIN_THRESHOLD_GROWTH: f32 = 1.3;

/// Switching from a guided move discards the work spent on it. So a move's proof number is
/// multiplied by the ratio of the parent's node count to its own, raised to this power. Both counts
/// start from `SWITCH_PENALTY_BASE_NODES`.
const SWITCH_PENALTY_EXPONENT: f32 = 0.12;
const SWITCH_PENALTY_BASE_NODES: f32 = 500_000.0;
/// A move can keep a good score without leading to a proof. So when moves are compared, each proof
/// number is also multiplied by (1 + `stagnant_node_count` / `STAGNATION_UNIT_NODES`) raised to
/// this power.
const STAGNATION_EXPONENT: f32 = 0.6;
const STAGNATION_UNIT_NODES: f32 = 4_000_000.0;
/// Nodes count as stagnant while the move's proof number is above this, which is a score of 450. A
/// clear win also needs many nodes, for its many replies, and must not be penalized for that.
const MAX_CLEAR_WIN_NUMBER: f32 = 0.105;

/// A weighted proof number and its branch index, which is `None` for the unexpanded moves.
type Candidate = (f32, Option<usize>);

#[derive(Clone, Copy)]
pub struct Scheduler<'a> {
    pub geometry: &'a WideGeometry,
    pub is_guided: bool,
    /// The number of search nodes after which a job's node is expanded.
    pub job_node_budget: u64,
    /// At an OR node, the number of best moves that may have jobs. All but the first are
    /// speculative: they are needed only if a better move fails.
    pub breadth: usize,
}

/// The node and method selected for a job.
pub struct SelectedJob {
    /// The moves to the node, in reverse order.
    pub moves: Vec<u16>,
    pub unexpanded_moves: Option<CellSet>,
    pub method: SearchMethod,
}

impl Scheduler<'_> {
    /// Adds the `node_count` of a job at or below `node`. Call it before the report changes the
    /// numbers.
    pub fn add_node_count(&self, node: &mut OpenNode, node_count: u64) {
        node.node_count = node.node_count.saturating_add(node_count);
        if node.numbers.disproof > MAX_CLEAR_WIN_NUMBER {
            node.stagnant_node_count = node.stagnant_node_count.saturating_add(node_count);
        }
    }

    /// Recomputes the numbers of `node` from its branches.
    pub fn update_numbers(&self, node: &mut OpenNode, is_attacker_to_move: bool) {
        let compare_candidates = self.create_comparator(node, is_attacker_to_move);
        let best_candidate =
            self.iter_candidates(node, is_attacker_to_move).min_by(compare_candidates);
        let proof = best_candidate
            .map_or(MAX_PROOF_NUMBER, |(weighted_proof, _)| weighted_proof.min(MAX_PROOF_NUMBER));
        let disproof = if self.is_guided {
            1.0 / proof
        } else {
            let unexpanded_disproof =
                self.has_unexpanded_moves(node).then_some(node.unexpanded_numbers.disproof);
            let disproof_numbers = node
                .branches
                .iter()
                .map(|branch| branch.child.numbers.proof)
                .chain(unexpanded_disproof);
            let (sum, max_disproof) =
                (disproof_numbers.clone().sum::<f32>(), disproof_numbers.fold(0.0, f32::max));
            max_disproof + (sum - max_disproof) * DISPROOF_SUM_WEIGHT
        };
        node.numbers = ProofNumbers { proof, disproof: disproof.min(MAX_PROOF_NUMBER) };
        node.is_busy = node.has_job || node.branches.iter().any(|branch| branch.child.is_busy);
        node.exhausted_breadth = 0;
    }

    /// Finds a node below `root` that has no job, and marks it as having one. A worker with a
    /// private table passes `previous_moves`, the path of its last job.
    pub fn select_job(
        &self,
        root: &mut OpenNode,
        is_attacker_to_move: bool,
        previous_moves: Option<&[u16]>,
    ) -> Option<SelectedJob> {
        let unbounded = ProofNumbers { proof: MAX_PROOF_NUMBER, disproof: MAX_PROOF_NUMBER };
        self.select_job_below(root, is_attacker_to_move, unbounded, previous_moves)
    }

    fn select_job_below(
        &self,
        node: &mut OpenNode,
        is_attacker_to_move: bool,
        thresholds: ProofNumbers,
        previous_moves: Option<&[u16]>,
    ) -> Option<SelectedJob> {
        if self.breadth <= node.exhausted_breadth {
            return None;
        }
        // A guided tree tries to prove a win, and any other tree that there is none. Every move of
        // the other side must be refuted.
        let is_and_node = is_attacker_to_move != self.is_guided;
        let mut candidates = self.sort_candidates(node, is_attacker_to_move);
        if let Some(previous_moves) = previous_moves.filter(|_| is_and_node) {
            sort_by_worker_affinity(&mut candidates, node, previous_moves.first().copied());
        }
        let candidate_count = if is_and_node { candidates.len() } else { self.breadth };
        for (rank, &(_, branch_index)) in candidates.iter().enumerate().take(candidate_count) {
            let Some(index) = branch_index else {
                if node.has_job {
                    continue;
                }
                return Some(self.create_job(node, thresholds));
            };
            let runner_up = candidates.get(rank + 1).filter(|_| !is_and_node);
            let runner_up_threshold = runner_up
                .map_or(MAX_PROOF_NUMBER, |&(weighted_proof, _)| weighted_proof * ONE_PLUS_EPSILON);
            let slack = (thresholds.disproof - node.numbers.disproof).max(0.0);
            let branch = &mut node.branches[index];
            let child_thresholds = ProofNumbers {
                proof: branch.child.numbers.proof + slack,
                disproof: thresholds.proof.min(runner_up_threshold) / branch.rank_penalty,
            };
            let previous_moves =
                previous_moves.map(|moves| moves.strip_prefix(&[branch.cell]).unwrap_or_default());
            let selected_job = self.select_job_below(
                &mut branch.child,
                !is_attacker_to_move,
                child_thresholds,
                previous_moves,
            );
            if let Some(mut selected_job) = selected_job {
                selected_job.moves.push(branch.cell);
                node.is_busy = true;
                return Some(selected_job);
            }
        }
        node.exhausted_breadth = self.breadth;
        None
    }

    /// Returns the weighted proof number of each branch of `node`, and of its unexpanded moves.
    fn iter_candidates(
        &self,
        node: &OpenNode,
        is_attacker_to_move: bool,
    ) -> impl Iterator<Item = Candidate> {
        let switch_exponent =
            if self.is_guided && is_attacker_to_move { SWITCH_PENALTY_EXPONENT } else { 0.0 };
        let compute_switch_penalty = move |node_count: u64| {
            ((node.node_count as f32 + SWITCH_PENALTY_BASE_NODES)
                / (node_count as f32 + SWITCH_PENALTY_BASE_NODES))
                .powf(switch_exponent)
        };
        let branches = node.branches.iter().enumerate().map(move |(index, branch)| {
            let Branch { rank_penalty, child, .. } = branch;
            (
                child.numbers.disproof * rank_penalty * compute_switch_penalty(child.node_count),
                Some(index),
            )
        });
        // No switch penalty applies until some move has been expanded.
        let unexpanded_penalty =
            if node.branches.is_empty() { 1.0 } else { compute_switch_penalty(0) };
        branches.chain(
            self.has_unexpanded_moves(node)
                .then_some((node.unexpanded_numbers.proof * unexpanded_penalty, None)),
        )
    }

    /// Returns a function that orders candidates by proof number, including the stagnation penalty.
    fn create_comparator(
        &self,
        node: &OpenNode,
        is_attacker_to_move: bool,
    ) -> impl Fn(&Candidate, &Candidate) -> Ordering {
        let has_stagnation_penalty = self.is_guided && is_attacker_to_move;
        let apply_stagnation_penalty =
            move |&(weighted_proof, branch_index): &Candidate| match branch_index {
                Some(index) if has_stagnation_penalty => {
                    let stagnation = node.branches[index].child.stagnant_node_count as f32
                        / STAGNATION_UNIT_NODES;
                    weighted_proof * (1.0 + stagnation).powf(STAGNATION_EXPONENT)
                }
                _ => weighted_proof,
            };
        move |left, right| {
            apply_stagnation_penalty(left).total_cmp(&apply_stagnation_penalty(right))
        }
    }

    /// Returns the candidates of `node` in search order.
    fn sort_candidates(&self, node: &OpenNode, is_attacker_to_move: bool) -> Vec<Candidate> {
        let mut candidates: Vec<_> = self.iter_candidates(node, is_attacker_to_move).collect();
        candidates.sort_by(self.create_comparator(node, is_attacker_to_move));
        if is_attacker_to_move && !self.is_guided {
            // A solved subtree survives a crash, so expanded branches are completed first.
            let is_expanded = |index: usize| node.branches[index].child.expansion.is_some();
            candidates.sort_by_key(|(_, branch_index)| !branch_index.is_some_and(is_expanded));
        }
        candidates
    }

    fn create_job(&self, node: &mut OpenNode, thresholds: ProofNumbers) -> SelectedJob {
        (node.has_job, node.is_busy) = (true, true);
        let min_thresholds = [node.numbers.proof, node.numbers.disproof]
            .map(|number| number.max(1.0) * MIN_THRESHOLD_GROWTH);
        let [proof, disproof] = to_array(thresholds);
        let method = match (self.is_guided, &node.expansion) {
            (true, None) if node.numbers.proof == 0.0 => SearchMethod::Evaluation,
            (true, _) => SearchMethod::Guided,
            (false, Some(_)) => {
                SearchMethod::Dfpn { thresholds: [MAX_PROOF_NUMBER; 2], node_budget: 0 }
            }
            (false, None) => SearchMethod::Dfpn {
                thresholds: [proof.max(min_thresholds[0]), disproof.max(min_thresholds[1])],
                node_budget: self
                    .job_node_budget
                    .saturating_sub(node.node_count)
                    .max(self.job_node_budget / 4),
            },
        };
        SelectedJob {
            moves: Vec::new(),
            unexpanded_moves: node.find_unexpanded_moves(self.geometry),
            method,
        }
    }

    fn has_unexpanded_moves(&self, node: &OpenNode) -> bool {
        node.find_unexpanded_moves(self.geometry).is_none_or(|cells| !cells.is_empty())
    }
}

/// Sorts the branch at `previous_move` first, because the worker's table covers it best, and the
/// branches that other workers are searching last, to avoid duplicate work.
fn sort_by_worker_affinity(
    candidates: &mut [Candidate],
    node: &OpenNode,
    previous_move: Option<u16>,
) {
    candidates.sort_by_key(|(_, branch_index)| {
        let branch = branch_index.map(|index| &node.branches[index]);
        let is_previous_branch = branch.is_some_and(|branch| Some(branch.cell) == previous_move);
        (!is_previous_branch, branch.is_some_and(|branch| branch.child.is_busy))
    });
}
