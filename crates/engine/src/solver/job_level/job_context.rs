//! The state of one running job: the shared prover, its own monitor, and its report so far.

use super::job::{Job, NodeEstimate, ProvenResult, RelativeNode, Report, to_array};
use crate::game::CellSet;
use crate::limits::{Limits, SearchMonitor, Stop};
use crate::solver::dfpn::numbers::ProofNumbers;
use crate::solver::portfolio::context::SolverContext;
use crate::solver::portfolio::dispatch::Prover;
use crate::solver::portfolio::prover::proof_output::{Claim, ProofSummary};
use crate::solver::portfolio::query::QueryResult;
use crate::solver::proof::encoding::{Encoder, parse_first_move};
use crate::solver::proof::replies::{Refutation, UnrefutedMoves, WideGeometry, WideNode};
use std::time::Duration;

/// A job stops searching after this time, which bounds the work lost in a crash.
const MAX_SEARCH_TIME: Duration = Duration::from_secs(10);

/// The resources shared by all jobs of one process.
#[derive(Clone, Copy)]
pub struct WorkerResources<'a> {
    pub prover: &'a Prover,
    pub geometry: &'a WideGeometry,
    /// The memory limit for writing one proof.
    pub proof_memory_bytes: usize,
    pub stop: &'a Stop,
}

pub struct JobContext<'a> {
    pub resources: WorkerResources<'a>,
    pub job: &'a Job,
    pub monitor: SearchMonitor,
    unrefuted: UnrefutedMoves,
    report: Report,
}

/// The job was cancelled while a proof was being written.
pub struct Cancelled;

impl<'a> JobContext<'a> {
    pub fn new(resources: WorkerResources<'a>, job: &'a Job) -> Self {
        let monitor = SearchMonitor::start(
            &Limits::none().time(MAX_SEARCH_TIME).stop(resources.stop.clone()),
        );
        let node = WideNode::new(resources.geometry, job.to_query());
        let (results, estimates, steps) = Default::default();
        let report = Report {
            path: job.path.clone(),
            node_count: 0,
            seconds: 0.0,
            results,
            estimates,
            steps,
        };
        Self {
            resources,
            job,
            monitor,
            unrefuted: UnrefutedMoves::new(resources.geometry, &node),
            report,
        }
    }

    /// Returns the canonical moves that neither the coordinator nor this job has refuted or
    /// expanded.
    pub fn find_unexpanded_moves(&self) -> CellSet {
        self.unrefuted.find_canonical_moves(self.resources.geometry) - self.job.get_known_moves()
    }

    /// Searches `node` for about `node_budget` nodes. A budget of 0 only probes the transposition
    /// table.
    pub fn solve_query(&self, node: RelativeNode, node_budget: u64) -> Option<QueryResult> {
        let context = SolverContext {
            prover: self.resources.prover,
            monitor: &self.monitor,
            thread_count: 1,
        };
        context.solve_query(&node.apply_to(self.job.to_query()), node_budget, &mut || ())
    }

    /// Adds the proof of `query_result` to the report, and returns whether that solves the job's
    /// node.
    pub fn prove_result(
        &mut self,
        node: RelativeNode,
        query_result: QueryResult,
    ) -> Result<bool, Cancelled> {
        let (steps, summary) =
            self.write_steps(node, query_result, Limits::none()).ok_or(Cancelled)?;
        Ok(self.record_result(node, query_result, &steps, summary))
    }

    /// [`JobContext::prove_result`] for a win after a pass, which only refutes the replies outside
    /// its zone. The proof is discarded if it takes more than `node_budget` nodes, or refutes at
    /// most one reply.
    pub fn prove_pass(&mut self, query_result: QueryResult, node_budget: u64) -> bool {
        let proof = self.write_steps(
            RelativeNode::AfterPass,
            query_result,
            Limits::none().nodes(node_budget),
        );
        let useful_proof = proof
            .filter(|(_, summary)| (self.find_unexpanded_moves() - summary.zone.inner).len() > 1);
        useful_proof.is_some_and(|(steps, summary)| {
            self.record_result(RelativeNode::AfterPass, query_result, &steps, summary)
        })
    }

    fn write_steps(
        &self,
        node: RelativeNode,
        query_result: QueryResult,
        limits: Limits,
    ) -> Option<(Vec<u8>, ProofSummary)> {
        let WorkerResources { prover, proof_memory_bytes, stop, .. } = self.resources;
        let claim = Claim {
            query: node.apply_to(self.job.to_query()),
            attacker_wins: query_result.attacker_wins,
            minimizes_zone: node == RelativeNode::AfterPass,
        };
        let (monitor, mut steps) = (SearchMonitor::start(&limits.stop(stop.clone())), Vec::new());
        let summary = prover
            .write_proof(None, &[claim], proof_memory_bytes, &monitor, Encoder(&mut steps))
            .ok()?;
        Some((steps, summary))
    }

    fn record_result(
        &mut self,
        node: RelativeNode,
        query_result: QueryResult,
        steps: &[u8],
        summary: ProofSummary,
    ) -> bool {
        let ProofSummary { zone, version } = summary;
        let QueryResult { attacker_wins, cell, .. } = query_result;
        self.report.steps.extend_from_slice(steps);
        self.report.results.push(ProvenResult {
            node,
            attacker_wins,
            // Another thread may have found a different move since `query_result` was computed.
            cell: parse_first_move(steps).or(cell).map(|cell| cell as u16),
            zone: [zone.inner.0, zone.outer.0],
            byte_count: steps.len() as u64,
            version,
        });
        let cell = match node {
            RelativeNode::AfterPass => None,
            RelativeNode::AfterMove(cell)
                if attacker_wins != self.job.to_query().is_attacker_to_move() =>
            {
                Some(cell.into())
            }
            _ => return true,
        };
        self.unrefuted.apply_refutation(self.resources.geometry, Refutation { cell, zone });
        self.unrefuted.cells.is_empty()
    }

    /// Adds to the report the `numbers`, for its side to move, of the node after `moves`.
    pub fn record_estimate(&mut self, moves: &[usize], numbers: ProofNumbers, rank_penalty: f32) {
        let moves = moves.iter().map(|&cell| cell as u16).collect();
        self.report.estimates.push(NodeEstimate {
            moves,
            numbers: to_array(numbers),
            rank_penalty,
        });
    }

    pub fn into_report(self) -> Report {
        let (nodes, seconds) =
            (self.monitor.get_node_count(), self.monitor.elapsed().as_secs_f32());
        Report { node_count: nodes, seconds, ..self.report }
    }
}
