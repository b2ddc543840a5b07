//! Assigns jobs, accepts their reports in any order, and joins their proofs.

use super::job::{
    Job, NodeEstimate, NodePath, RelativeNode, Report, SearchMethod, to_proof_numbers,
};
use super::progress::{self, Progress};
use super::scheduler::Scheduler;
use super::tree::{JobTree, OpenNode, SolvedNode};
use crate::game::{CellSet, Outcome, Position, Side};
use crate::solver::dfpn::node::{ATTACKER, UNLIMITED};
use crate::solver::dfpn::numbers::ProofNumbers;
use crate::solver::dfpn::pruning::potential;
use crate::solver::portfolio::query::{Query, create_query};
use crate::solver::portfolio::value_search::{MOVER_BUDGET_FACTOR, ValueSearch};
use crate::solver::proof::encoding::{Encoder, Step};
use crate::solver::proof::error::ProofError;
use crate::solver::proof::replies::{WideGeometry, WideNode};
use std::io::{Read, Seek, Write};

/// The search is guided if an attacker's potential is at least that of this many complete lines. A
/// no-win proof is then infeasible, so only a win can be proven.
const MIN_GUIDED_POTENTIAL: u64 = 7;
/// A node is expanded after at least this many search nodes. Every job writes its own proof, so the
/// budget grows with the total node count, to about `JOBS_PER_WORKER` jobs for each worker.
const MIN_JOB_NODE_BUDGET: u64 = 500_000;
const JOBS_PER_WORKER: u64 = 8;
/// Idle workers try the second-best move everywhere before the third anywhere, and never try the
/// fifth.
const BREADTHS: [usize; 3] = [1, 2, 4];

/// A long solve of one position, with one job tree for each side's query.
pub struct JobCoordinator {
    position: Position,
    pub(super) geometry: std::sync::Arc<WideGeometry>,
    is_guided: bool,
    /// The query of the side to move is first. An empty board has one root, and a terminal position
    /// none.
    roots: Vec<(Side, JobTree)>,
    totals: Progress,
    /// Whether the next df-pn job on the root of the side to move expands it without searching.
    skips_root_search: bool,
}

impl JobCoordinator {
    /// Creates a coordinator for `position`, with no results.
    pub fn new(position: Position) -> Self {
        let geometry = WideGeometry::new(position.rules());
        let value_search = ValueSearch::new(position.clone());
        let attackers = [position.turn(), position.turn().other()];
        let is_guided = attackers.iter().any(|&attacker| {
            let node = WideNode::new(&geometry, create_query(&position, attacker, UNLIMITED));
            potential::compute_potential(&geometry, &node, node.open[ATTACKER])
                >= MIN_GUIDED_POTENTIAL << geometry.k
        });
        let open_attackers =
            attackers.into_iter().filter(|&side| value_search.get_win_status(side).is_none());
        let create_root = || JobTree::Open(Box::new(OpenNode::new(ProofNumbers::ZERO)));
        let roots = open_attackers.map(|side| (side, create_root())).collect();
        Self {
            position,
            geometry: geometry.into(),
            is_guided,
            roots,
            totals: Progress::default(),
            skips_root_search: false,
        }
    }

    pub fn position(&self) -> &Position {
        &self.position
    }

    /// Makes the first df-pn job on the root of the side to move report only what the table already
    /// contains. Use it with a solver that has just searched that root for at least one job's
    /// budget.
    pub fn skip_root_search(&mut self) {
        self.skips_root_search = true;
    }

    pub(crate) fn is_guided(&self) -> bool {
        self.is_guided
    }

    /// Returns the outcome, or `None` until it is proven.
    pub fn get_outcome(&self) -> Option<Outcome> {
        let mut value_search = ValueSearch::new(self.position.clone());
        self.copy_results_to(&mut value_search);
        value_search.get_outcome()
    }

    /// Records the solved roots in `value_search`, which must be for the same position.
    pub(crate) fn copy_results_to(&self, value_search: &mut ValueSearch) {
        for (attacker, solved_node) in self.iter_solved_roots() {
            value_search.record_result(
                attacker,
                solved_node.attacker_wins,
                solved_node.cell.map(usize::from),
            );
        }
    }

    /// Assigns a job to one of `worker_count` workers. Returns `None` if the outcome is proven, or
    /// if no job is available until another report arrives.
    pub fn assign_job(&mut self, worker_count: usize) -> Option<Job> {
        self.find_job(worker_count, None)
    }

    /// Like `assign_job`, for a worker with a private table whose last job was at `previous_moves`.
    pub fn assign_job_near(&mut self, worker_count: usize, previous_moves: &[u16]) -> Option<Job> {
        // Guided jobs gain little from the table, and depend on best-first order.
        self.find_job(worker_count, (!self.is_guided).then_some(previous_moves))
    }

    fn find_job(&mut self, worker_count: usize, previous_moves: Option<&[u16]>) -> Option<Job> {
        if self.get_outcome().is_some() {
            return None;
        }
        let budget_per_job =
            self.totals.node_count / (JOBS_PER_WORKER * worker_count.max(1) as u64);
        let (is_guided, turn) = (self.is_guided, self.position.turn());
        let root_indices = self.sort_open_roots();
        for breadth in BREADTHS {
            let job_node_budget = budget_per_job.max(MIN_JOB_NODE_BUDGET);
            let scheduler =
                Scheduler { geometry: &self.geometry, is_guided, job_node_budget, breadth };
            // In a guided search, the query of the side with the lower score is also speculative.
            let root_count = if is_guided && breadth == 1 { 1 } else { root_indices.len() };
            for &index in &root_indices[..root_count] {
                let (attacker, JobTree::Open(root)) = &mut self.roots[index] else { continue };
                let Some(mut selected_job) =
                    scheduler.select_job(root, *attacker == turn, previous_moves)
                else {
                    continue;
                };
                if let SearchMethod::Dfpn { node_budget, .. } = &mut selected_job.method
                    && selected_job.moves.is_empty()
                    && *attacker == turn
                    && std::mem::take(&mut self.skips_root_search)
                {
                    *node_budget = 0;
                }
                selected_job.moves.reverse();
                let mut position = self.position.clone();
                selected_job.moves.iter().for_each(|&cell| position.play_unchecked(cell.into()));
                let known_moves = selected_job
                    .unexpanded_moves
                    .map_or(CellSet::EMPTY, |cells| position.get_empty_cells() - cells);
                let path = NodePath { attacker: *attacker, moves: selected_job.moves };
                return Some(Job {
                    path,
                    position,
                    known_moves: known_moves.0,
                    method: selected_job.method,
                });
            }
        }
        None
    }

    /// Makes the job at `path`, whose report will never arrive, available for assignment again.
    pub fn abandon_job(&mut self, path: &NodePath) {
        self.update_node(path, 0, &mut |node, _, _| {
            node.has_job = false;
            None
        });
    }

    /// Applies `report`, whose steps are stored at the byte offset `steps_offset`. Its results are
    /// trusted. Reports may arrive in any order or be lost, so missing ancestor nodes are created.
    pub fn accept_report(&mut self, report: &Report, steps_offset: u64) {
        self.totals.job_count += 1;
        self.totals.proven_count += report.results.len() as u64;
        self.totals.node_count = self.totals.node_count.saturating_add(report.node_count);
        self.totals.seconds += f64::from(report.seconds);
        self.update_node(&report.path, report.node_count, &mut |node, scheduler, query| {
            node.has_job = false;
            let mut steps_offset = steps_offset;
            for result in &report.results {
                let proof = SolvedNode::from_result(result, steps_offset);
                steps_offset += result.byte_count;
                if let Some(solved_node) =
                    node.add_proof(scheduler.geometry, query, result.node, proof)
                {
                    return Some(solved_node);
                }
            }
            for estimate in &report.estimates {
                apply_estimate(node, scheduler, query, estimate, &estimate.moves);
            }
            None
        });
    }

    /// Returns the totals of all accepted reports, and the state of the highest-priority open root.
    pub fn compute_progress(&self) -> Progress {
        let mut progress = self.totals.clone();
        let first_root = self.sort_open_roots().into_iter().map(|index| &self.roots[index]).next();
        if let Some((attacker, JobTree::Open(root))) = first_root {
            let is_and_node = (*attacker == self.position.turn()) != self.is_guided;
            progress.and_nodes =
                progress::collect_and_nodes(self.position.rules(), root, is_and_node);
            progress.pending_leaf_count = progress::count_pending_leaves(root, is_and_node);
        }
        progress
    }

    /// Writes the proof to `output`, copying each job's steps from `steps_store`, and returns the
    /// outcome.
    ///
    /// # Errors
    ///
    /// [`ProofError::Unfinished`] if the outcome is not proven, and [`ProofError::Io`] if reading
    /// or writing fails.
    pub fn write_proof(
        &self,
        mut steps_store: impl Read + Seek,
        mut output: impl Write,
    ) -> Result<Outcome, ProofError> {
        let outcome = self.get_outcome().ok_or(ProofError::Unfinished)?;
        let is_needed =
            |solved_node: &&SolvedNode| solved_node.attacker_wins == (outcome != Outcome::Draw);
        let subproofs: Vec<_> = self
            .iter_solved_roots()
            .map(|(_, solved_node)| solved_node)
            .filter(is_needed)
            .collect();
        let mut encoder = Encoder(&mut output);
        let version = subproofs.iter().map(|subproof| subproof.version).fold(1, u8::max);
        encoder.write_header(&self.position, outcome, version)?;
        for subproof in &subproofs {
            subproof.write_steps(&mut steps_store, &mut encoder)?;
        }
        // On an empty board, the second player's query equals the first player's after a pass.
        if outcome == Outcome::Draw && subproofs.len() == 1 {
            encoder.write_step(Step::Pass, 0)?;
            encoder.write_reference(0, 0)?;
        }
        output.flush()?;
        Ok(outcome)
    }

    fn iter_solved_roots(&self) -> impl Iterator<Item = (Side, &SolvedNode)> {
        self.roots.iter().filter_map(|(attacker, tree)| match tree {
            JobTree::Solved(solved_node) => Some((*attacker, &**solved_node)),
            JobTree::Open(_) => None,
        })
    }

    /// Returns the indices of the open roots by priority: the likelier win first in a guided
    /// search, and otherwise the root furthest below its share of the nodes.
    fn sort_open_roots(&self) -> Vec<usize> {
        let mut open_roots = Vec::new();
        for (index, (attacker, tree)) in self.roots.iter().enumerate() {
            let JobTree::Open(root) = tree else { continue };
            let sort_key = match (self.is_guided, *attacker == self.position.turn()) {
                (true, true) => root.numbers.proof,
                (true, false) => root.numbers.disproof,
                (false, true) => root.node_count as f32,
                (false, false) => root.node_count as f32 * MOVER_BUDGET_FACTOR as f32,
            };
            open_roots.push((sort_key, index));
        }
        open_roots.sort_by(|left, right| left.0.total_cmp(&right.0));
        open_roots.into_iter().map(|(_, index)| index).collect()
    }

    /// Applies `update` to the node at `path`, unless that node or an ancestor is already solved,
    /// and then updates its ancestors. Adds `node_count` to the node and each ancestor.
    fn update_node(&mut self, path: &NodePath, node_count: u64, update: &mut NodeUpdate) {
        let root = self.roots.iter_mut().find(|(attacker, _)| *attacker == path.attacker);
        let Some((_, tree)) = root else { return };
        let JobTree::Open(root) = tree else { return };
        let (geometry, is_guided) = (&*self.geometry, self.is_guided);
        let scheduler = Scheduler { geometry, is_guided, job_node_budget: 0, breadth: 1 };
        let query = create_query(&self.position, path.attacker, UNLIMITED);
        if let Some(solved_node) =
            update_along_path(root, &scheduler, query, &path.moves, node_count, update)
        {
            *tree = JobTree::Solved(Box::new(solved_node));
        }
    }
}

/// Modifies a node, and returns its proof if that solves it.
type NodeUpdate<'a> = dyn FnMut(&mut OpenNode, &Scheduler, Query) -> Option<SolvedNode> + 'a;

fn update_along_path(
    node: &mut OpenNode,
    scheduler: &Scheduler,
    query: Query,
    moves: &[u16],
    node_count: u64,
    update: &mut NodeUpdate,
) -> Option<SolvedNode> {
    scheduler.add_node_count(node, node_count);
    let solved_node = match moves {
        [] => update(node, scheduler, query),
        [cell, remaining_moves @ ..] => {
            let index = node.get_or_insert_branch(scheduler.geometry, query, *cell)?;
            let (child, child_query) =
                (&mut node.branches[index].child, query.with_move(usize::from(*cell)));
            update_along_path(child, scheduler, child_query, remaining_moves, node_count, update)
                .and_then(|proof| {
                    node.add_proof(scheduler.geometry, query, RelativeNode::AfterMove(*cell), proof)
                })
        }
    };
    scheduler.update_numbers(node, query.is_attacker_to_move());
    solved_node
}

fn apply_estimate(
    node: &mut OpenNode,
    scheduler: &Scheduler,
    query: Query,
    estimate: &NodeEstimate,
    moves: &[u16],
) {
    match moves {
        [] => node.unexpanded_numbers = to_proof_numbers(estimate.numbers),
        [cell, remaining_moves @ ..] => {
            let Some(index) = node.get_or_insert_branch(scheduler.geometry, query, *cell) else {
                return;
            };
            let branch = &mut node.branches[index];
            branch.rank_penalty = estimate.rank_penalty;
            apply_estimate(
                &mut branch.child,
                scheduler,
                query.with_move(usize::from(*cell)),
                estimate,
                remaining_moves,
            );
            scheduler.update_numbers(&mut branch.child, !query.is_attacker_to_move());
        }
    }
}
