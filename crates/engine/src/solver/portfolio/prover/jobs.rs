//! The prover operations used by job-level search.
//!
//! The two searches' numbers have different scales, so a job tree must take all its numbers from
//! one of them, in every process. A short trial search at the tree's root selects which.

use super::{LONG_SLICE, PortfolioProver, to_query_result};
use crate::game::CellSet;
use crate::limits::{Limits, SearchMonitor};
use crate::solver::dfpn::node::{Key, Node};
use crate::solver::dfpn::numbers::ProofNumbers;
use crate::solver::dfpn::ordering::Child;
use crate::solver::dfpn::parallel::ThreadGroup;
use crate::solver::dfpn::search;
use crate::solver::dfpn::state::State;
use crate::solver::maker_breaker;
use crate::solver::maker_breaker::api::SearchProgress;
use crate::solver::maker_breaker::search::SharedState;
use crate::solver::maker_breaker::table_entry::{BREAKER_WIN, MAKER_WIN};
use crate::solver::portfolio::query::{Budget, Query, QueryResult};
use crate::solver::proof::certificate::NoWinCertificate;

/// The evaluation budget of the trial, and a table size that avoids evictions.
const TRIAL_EVALUATION_BUDGET: u64 = 8_000;
const TRIAL_MEMORY_BYTES: usize = 1 << 20;
/// The finite proof number that represents an infinite cost.
const MAX_COST: f32 = 1e20;

/// The search status of a node.
#[derive(Clone, Copy)]
pub enum NodeStatus {
    Solved(QueryResult),
    /// Unsolved, with the proof numbers of the side to move.
    Open(ProofNumbers),
}

/// A job's query, and the query at the root of its tree.
#[derive(Clone, Copy)]
pub struct JobQuery {
    pub query: Query,
    pub root: Query,
}

impl<const C: usize, const L: usize> PortfolioProver<C, L> {
    pub fn search_until(
        &self,
        job_query: &JobQuery,
        thresholds: ProofNumbers,
        node_budget: u64,
        monitor: &SearchMonitor,
    ) -> NodeStatus {
        let node = Node::new(&self.geometry, job_query.query.resize());
        if let Some(cached_entry) = self.find_solved_state(&node) {
            return to_node_status(&node.key, &cached_entry);
        }
        let run_dfpn = |thresholds| {
            let (thread_group, on_progress) =
                (ThreadGroup::new(monitor, node_budget, 1), &mut || ());
            search::search_node(
                &mut self.create_search(&thread_group, 0, on_progress),
                &node,
                thresholds,
                false,
            )
        };
        let Some(mut progress) = self.estimate_breaker_progress(job_query, &node) else {
            return to_node_status(&node.key, &run_dfpn(thresholds));
        };
        let threshold =
            if node.is_attacker_to_move() { thresholds.disproof } else { thresholds.proof };
        let mut budget = Budget { monitor, node_budget, thread_count: 1, on_progress: &mut || () };
        let (mut remaining_nodes, mut slice) = (node_budget, LONG_SLICE);
        while Self::HAS_BREAKER && progress.cost != BREAKER_WIN && progress.is_promising() {
            if remaining_nodes == 0 || progress.cost >= threshold || monitor.check_limits() {
                return NodeStatus::Open(to_proof_numbers(&node, progress.cost));
            }
            progress.update(self.run_maker_breaker(
                &node,
                threshold,
                slice.min(remaining_nodes),
                &mut budget,
            ));
            (remaining_nodes, slice) =
                (remaining_nodes.saturating_sub(slice), slice.saturating_mul(4));
        }
        if progress.cost == BREAKER_WIN {
            return to_node_status(
                &node.key,
                &self
                    .store_certificate(&node, NoWinCertificate::from_maker_breaker(progress.block)),
            );
        }
        // The defender may still succeed by using its own threats.
        match to_query_result(&node.key, &run_dfpn(ProofNumbers::UNBOUNDED)) {
            Some(query_result) => NodeStatus::Solved(query_result),
            None => NodeStatus::Open(to_proof_numbers(&node, progress.cost)),
        }
    }

    pub fn list_child_statuses(
        &self,
        job_query: &JobQuery,
        moves: CellSet,
    ) -> Vec<(usize, f32, NodeStatus)> {
        let node = Node::new(&self.geometry, job_query.query.resize());
        let describe_child = |child: &Child| {
            let (cell, child_node) =
                (child.cell.into(), node.with_move(&self.geometry, child.cell.into()));
            if let Some(cached_entry) = self.find_solved_state(&child_node) {
                return (cell, child.rank_penalty, to_node_status(&child_node.key, &cached_entry));
            }
            let status = match (
                self.estimate_breaker_progress(job_query, &child_node),
                self.table.get(&child_node.key),
            ) {
                (Some(progress), _) if progress.cost == BREAKER_WIN => to_node_status(
                    &child_node.key,
                    &self.store_certificate(
                        &child_node,
                        NoWinCertificate::from_maker_breaker(progress.block),
                    ),
                ),
                (Some(progress), _) => {
                    NodeStatus::Open(to_proof_numbers(&child_node, progress.cost))
                }
                (None, Some(cached_entry)) => to_node_status(&child_node.key, &cached_entry),
                (None, None) => NodeStatus::Open(child.numbers.to_opponent_view()),
            };
            (cell, child.rank_penalty, status)
        };
        self.rank_moves(&node, moves).iter().map(describe_child).collect()
    }

    fn find_solved_state(&self, node: &Node<C, L>) -> Option<State<C>> {
        let cached_entry = self.table.get(&node.key).filter(|cached_entry| !cached_entry.is_open());
        cached_entry
            .or_else(|| Some(self.certificates.get(&node.key)?.to_state(&self.geometry, node)))
    }

    /// Returns the Maker–Breaker search's initial estimate of `node`, if `job_query` uses that
    /// search.
    fn estimate_breaker_progress(
        &self,
        job_query: &JobQuery,
        node: &Node<C, L>,
    ) -> Option<SearchProgress> {
        if Self::HAS_BREAKER && self.passes_trial(job_query.root.resize()) {
            self.promote_breaker();
            if !node.is_won() && maker_breaker::api::is_applicable(&self.geometry, node) {
                let monitor = &SearchMonitor::start(&Limits::none());
                let mut budget =
                    Budget { monitor, node_budget: 0, thread_count: 1, on_progress: &mut || () };
                return Some(self.run_maker_breaker(node, 0.0, 0, &mut budget));
            }
            return Some(SearchProgress { cost: MAKER_WIN, ..SearchProgress::INITIAL });
        }
        None
    }

    /// The trial uses a private table, so that its result is the same in every process.
    fn passes_trial(&self, root: Key<C>) -> bool {
        if let Some(passes) = self.trial_results.get(&root) {
            return passes;
        }
        let node = Node::new(&self.geometry, root);
        let passes = self.pruning_options.breaker_delay_nodes.is_some()
            && self.is_breaker_applicable(&node)
            && {
                let (shared, monitor) = (
                    SharedState::new(&self.geometry, TRIAL_MEMORY_BYTES),
                    SearchMonitor::start(&Limits::none()),
                );
                let thread_group = ThreadGroup::new(&monitor, TRIAL_EVALUATION_BUDGET, 1);
                maker_breaker::api::run_maker_breaker(
                    &shared,
                    &node,
                    MAKER_WIN,
                    &thread_group,
                    &mut || (),
                )
                .is_promising()
            };
        self.trial_results.insert(root, passes);
        passes
    }
}

/// Converts `cost` to proof numbers. The Maker–Breaker search has no estimate for a win, so that is
/// 1.
fn to_proof_numbers<const C: usize, const L: usize>(node: &Node<C, L>, cost: f32) -> ProofNumbers {
    let attacker_numbers = ProofNumbers { proof: 1.0, disproof: cost.min(MAX_COST) };
    if node.is_attacker_to_move() { attacker_numbers } else { attacker_numbers.to_opponent_view() }
}

fn to_node_status<const C: usize>(key: &Key<C>, state: &State<C>) -> NodeStatus {
    to_query_result(key, state).map_or(NodeStatus::Open(state.numbers), NodeStatus::Solved)
}
