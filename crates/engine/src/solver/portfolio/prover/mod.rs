//! The portfolio prover for one bit-set width. It interleaves the df-pn and Maker–Breaker searches
//! on each query, and records which of them proved the answer.

pub mod jobs;
pub mod proof_output;

use super::fifo_cache::FifoCache;
use super::query::{Budget, Query, QueryResult};
use crate::game::{CellSet, Rules};
use crate::limits::SearchMonitor;
use crate::solver::dfpn::expand::{NodeExpander, PruningOptions};
use crate::solver::dfpn::geometry::Geometry;
use crate::solver::dfpn::node::{ATTACKER, Key, Node, UNLIMITED};
use crate::solver::dfpn::ordering::{self, Child};
use crate::solver::dfpn::parallel::{SearchThread, ThreadGroup};
use crate::solver::dfpn::pruning::pairing_local_search;
use crate::solver::dfpn::search::Search;
use crate::solver::dfpn::state::{State, StateTable, Status};
use crate::solver::dfpn::table::Merge;
use crate::solver::maker_breaker::api::SearchProgress;
use crate::solver::maker_breaker::search::SharedState;
use crate::solver::maker_breaker::table_entry::{BREAKER_WIN, MAKER_WIN};
use crate::solver::maker_breaker::{self, tiling};
use crate::solver::proof::certificate::{DefenceStrategy, NoWinCertificate};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

/// Below this node budget, starting threads costs more than it saves.
const MIN_PARALLEL_NODE_BUDGET: u64 = 10_000;
/// The minimum df-pn time slice in nodes, and the Maker–Breaker search's delay once it is promoted.
const SHORT_SLICE: u64 = 2_000;
/// Before each df-pn slice, the Maker–Breaker search gets one evaluation per this many nodes.
const NODES_PER_EVALUATION: u64 = 128;
/// While the Maker–Breaker search is promising, the ratio is 1:1. It rises to
/// `EVALUATIONS_PER_NODE` once the estimated cost is within `MAX_REMAINING_SLICES` slices.
const EVALUATIONS_PER_NODE: u64 = 16;
const MAX_REMAINING_SLICES: f32 = 2_000.0;
/// The Maker–Breaker search is promoted if it solves a query, or is promising after a slice this
/// long.
const LONG_SLICE: u64 = 16_000;
/// Its table gets the memory limit divided by this before promotion, and half of it afterwards.
const INITIAL_MEMORY_DIVISOR: usize = 16;

/// A prover whose sets of cells take `C` words, and of lines `L`.
pub struct PortfolioProver<const C: usize, const L: usize> {
    cols: usize,
    geometry: Geometry<C, L>,
    table: StateTable<C>,
    pruning_options: PruningOptions,
    memory_bytes: usize,
    certificates: FifoCache<C, NoWinCertificate>,
    /// The state of the Maker–Breaker search, allocated on first use.
    shared: OnceLock<SharedState<C, L>>,
    is_breaker_promoted: AtomicBool,
    /// The progress of the Maker–Breaker search on queries that it has not proven.
    progress_cache: FifoCache<C, SearchProgress>,
    /// For each root query of a job tree, whether its jobs use the Maker–Breaker search.
    trial_results: FifoCache<C, bool>,
}

impl<const C: usize, const L: usize> PortfolioProver<C, L> {
    const HAS_BREAKER: bool = maker_breaker::is_built_for(C);

    pub fn new_boxed(
        rules: Rules,
        memory_bytes: usize,
        pruning_options: PruningOptions,
    ) -> Box<Self> {
        Box::new(Self {
            cols: rules.cols(),
            geometry: Geometry::new(rules),
            table: StateTable::new(memory_bytes),
            pruning_options,
            memory_bytes,
            certificates: FifoCache::new(),
            shared: OnceLock::new(),
            is_breaker_promoted: AtomicBool::new(false),
            progress_cache: FifoCache::new(),
            trial_results: FifoCache::new(),
        })
    }

    fn solve_key(&self, key: Key<C>, mut budget: Budget) -> Option<State<C>> {
        // rustc 1.94 to 1.96 can miscompile a recursion whose root position is a constant.
        let node = Node::new(&self.geometry, std::hint::black_box(key));
        if let Some(certificate) = self.certificates.get(&key) {
            return Some(certificate.to_state(&self.geometry, &node));
        }
        if budget.monitor.is_expired() {
            return None;
        }
        let Budget { node_budget, monitor, .. } = budget;
        if let Some(certificate) = self
            .search_tiling(&node, node_budget, monitor)
            .or_else(|| self.search_pairing(&node, node_budget, monitor))
        {
            return Some(self.store_certificate(&node, certificate));
        }
        match self.pruning_options.breaker_delay_nodes {
            Some(breaker_delay) if Self::HAS_BREAKER && self.is_breaker_applicable(&node) => {
                self.interleave_searches(&node, breaker_delay, &mut budget)
            }
            _ => self.run_dfpn(&node, budget.node_budget, &mut budget),
        }
    }

    fn is_breaker_applicable(&self, node: &Node<C, L>) -> bool {
        self.geometry.k >= self.pruning_options.breaker_min_k
            && maker_breaker::api::is_applicable(&self.geometry, node)
    }

    fn search_tiling(
        &self,
        node: &Node<C, L>,
        node_budget: u64,
        monitor: &SearchMonitor,
    ) -> Option<NoWinCertificate> {
        let is_applicable = self.geometry.k >= tiling::MIN_K
            && self
                .pruning_options
                .tiling_min_nodes
                .is_some_and(|min_nodes| node_budget >= min_nodes)
            && node.key.horizon == UNLIMITED
            && !node.can_win_in_one(node.key.mover());
        if !is_applicable || monitor.check_limits() {
            return None;
        }
        let mut lines = Vec::new();
        for line in node.open[ATTACKER] {
            lines.push(self.geometry.line_cells[line].resize());
        }
        let solution = tiling::find_tiling(
            self.cols,
            &lines,
            node.empty.resize(),
            !node.is_attacker_to_move(),
        )?;
        Some(NoWinCertificate {
            block: solution.block,
            strategy: DefenceStrategy::Tiling(solution.tiles),
        })
    }

    fn search_pairing(
        &self,
        node: &Node<C, L>,
        node_budget: u64,
        monitor: &SearchMonitor,
    ) -> Option<NoWinCertificate> {
        let node_budget = if self.pruning_options.pairing { node_budget } else { 0 };
        let pairs =
            pairing_local_search::search_pairing(&self.geometry, node, node_budget, monitor)?;
        Some(NoWinCertificate { block: None, strategy: DefenceStrategy::Pairing(pairs) })
    }

    fn store_certificate(&self, node: &Node<C, L>, certificate: NoWinCertificate) -> State<C> {
        let state = certificate.to_state(&self.geometry, node);
        self.certificates.insert(node.key, certificate);
        state
    }

    /// Alternates the two searches in growing time slices, weighted towards the more promising one.
    fn interleave_searches(
        &self,
        node: &Node<C, L>,
        mut breaker_delay: u64,
        budget: &mut Budget,
    ) -> Option<State<C>> {
        if self.is_breaker_promoted.load(Relaxed) {
            breaker_delay = breaker_delay.min(SHORT_SLICE);
        }
        let (mut remaining_nodes, mut spent_nodes) =
            (budget.node_budget, u64::from(self.table.get_cost(&node.key)));
        let mut evaluation_count = 0;
        loop {
            // Interrupting df-pn has a cost, so a slice absorbs a short remainder of the budget.
            let slice = spent_nodes.max(breaker_delay).max(SHORT_SLICE);
            let mut node_budget =
                if remaining_nodes / 4 <= slice { remaining_nodes } else { slice };
            if spent_nodes >= breaker_delay && remaining_nodes > 0 {
                evaluation_count = (node_budget / NODES_PER_EVALUATION + 1)
                    .max(evaluation_count)
                    .min(remaining_nodes);
                let progress = self.run_breaker_slice(node, evaluation_count, budget);
                if progress.cost == BREAKER_WIN {
                    return Some(self.store_certificate(
                        node,
                        NoWinCertificate::from_maker_breaker(progress.block),
                    ));
                }
                if !progress.is_promising() {
                    evaluation_count = 0;
                } else if evaluation_count < LONG_SLICE
                    && evaluation_count < remaining_nodes / EVALUATIONS_PER_NODE
                {
                    // Early estimates are often optimistic, so these evaluations are not charged to
                    // the budget.
                    evaluation_count *= 2;
                    continue;
                } else {
                    let is_nearly_solved =
                        progress.cost < evaluation_count as f32 * MAX_REMAINING_SLICES;
                    remaining_nodes -= evaluation_count;
                    node_budget = remaining_nodes.min(if is_nearly_solved {
                        evaluation_count / EVALUATIONS_PER_NODE
                    } else {
                        evaluation_count
                    });
                    evaluation_count = evaluation_count.saturating_mul(2);
                }
            }
            // Static evaluation may solve the node, so df-pn runs even with a budget of 0.
            let state = self.run_dfpn(node, node_budget, budget);
            (remaining_nodes, spent_nodes) =
                (remaining_nodes - node_budget, spent_nodes.saturating_add(node_budget));
            if state.is_some() || remaining_nodes == 0 || budget.monitor.check_limits() {
                return state;
            }
        }
    }

    /// Resumes the Maker–Breaker search of `node` for `evaluation_count` evaluations, and returns
    /// its total progress.
    fn run_breaker_slice(
        &self,
        node: &Node<C, L>,
        evaluation_count: u64,
        budget: &mut Budget,
    ) -> SearchProgress {
        let mut progress = self.progress_cache.get(&node.key).unwrap_or(SearchProgress::INITIAL);
        if progress.cost == MAKER_WIN {
            return progress;
        }
        progress.update(self.run_maker_breaker(node, MAKER_WIN, evaluation_count, budget));
        if progress.cost == BREAKER_WIN
            || (evaluation_count >= LONG_SLICE && progress.is_promising())
        {
            self.promote_breaker();
        }
        if progress.cost != BREAKER_WIN {
            self.progress_cache.insert(node.key, progress);
        }
        progress
    }

    /// Runs df-pn for about `node_budget` nodes. Returns the state of `node` if it is solved.
    fn run_dfpn(
        &self,
        node: &Node<C, L>,
        node_budget: u64,
        budget: &mut Budget,
    ) -> Option<State<C>> {
        let thread_group = create_thread_group(budget, node_budget);
        let work = |index, on_progress: &mut dyn FnMut()| {
            self.create_search(&thread_group, index, on_progress).solve_node(node)
        };
        let merged = thread_group.run_parallel(budget.on_progress, &work).into_iter().reduce(
            |mut state, other| {
                state.merge(&other);
                state
            },
        );
        merged.filter(|state| !state.is_open())
    }

    /// Runs the Maker–Breaker search for about `evaluation_count` evaluations, or until its cost
    /// reaches `threshold`.
    fn run_maker_breaker(
        &self,
        node: &Node<C, L>,
        threshold: f32,
        evaluation_count: u64,
        budget: &mut Budget,
    ) -> SearchProgress {
        let (shared, thread_group, mut progress) = (
            self.get_shared_state(),
            create_thread_group(budget, evaluation_count),
            SearchProgress::INITIAL,
        );
        let work = |_, on_progress: &mut dyn FnMut()| {
            maker_breaker::api::run_maker_breaker(
                shared,
                node,
                threshold,
                &thread_group,
                on_progress,
            )
        };
        for other in thread_group.run_parallel(budget.on_progress, &work) {
            progress.update(other);
        }
        progress
    }

    fn get_shared_state(&self) -> &SharedState<C, L> {
        self.shared.get_or_init(|| {
            self.table.set_limit(self.memory_bytes - self.memory_bytes / INITIAL_MEMORY_DIVISOR);
            SharedState::new(&self.geometry, self.memory_bytes / INITIAL_MEMORY_DIVISOR)
        })
    }

    fn promote_breaker(&self) {
        let shared = self.get_shared_state();
        if !self.is_breaker_promoted.swap(true, Relaxed) {
            self.table.set_limit(self.memory_bytes / 2);
            shared.table.set_limit(self.memory_bytes / 2);
        }
    }

    fn create_search<'a>(
        &'a self,
        thread_group: &'a ThreadGroup,
        index: usize,
        on_progress: &'a mut dyn FnMut(),
    ) -> Search<'a, C, L> {
        let expander = NodeExpander::new(&self.geometry, self.pruning_options);
        Search::new(expander, &self.table, SearchThread::new(thread_group, index, on_progress))
    }

    fn rank_moves(&self, node: &Node<C, L>, moves: CellSet) -> Vec<Child> {
        let mut children = Vec::new();
        let mut expander = NodeExpander::new(&self.geometry, self.pruning_options);
        ordering::create_children(&mut expander, node, &moves.resize(), &mut children);
        children
    }

    pub fn solve_query(&self, query: &Query, budget: Budget) -> Option<QueryResult> {
        let key = query.resize();
        let state = match self.table.get(&key) {
            Some(cached_entry) if !cached_entry.is_open() => cached_entry,
            _ => self.solve_key(key, budget)?,
        };
        to_query_result(&key, &state)
    }

    pub fn find_best_heuristic_move(&self, query: &Query) -> Option<usize> {
        let node = Node::new(&self.geometry, query.resize());
        let find_winning_cell = |role| node.find_gap_cells(&self.geometry, role, 1).first();
        if let Some(cell) =
            find_winning_cell(node.key.mover()).or(find_winning_cell(node.key.mover() ^ 1))
        {
            return Some(cell);
        }
        let children = self.rank_moves(&node, node.empty.resize());
        let best_child =
            children.iter().min_by(|a, b| a.rank_penalty.total_cmp(&b.rank_penalty))?;
        Some(best_child.cell.into())
    }

    pub fn count_table_bytes(&self) -> usize {
        let shared = if Self::HAS_BREAKER { self.shared.get() } else { None };
        self.table.count_bytes() + shared.map_or(0, |shared| shared.table.count_bytes())
    }
}

fn create_thread_group<'a>(budget: &Budget<'a>, node_budget: u64) -> ThreadGroup<'a> {
    ThreadGroup::new(
        budget.monitor,
        node_budget,
        if node_budget < MIN_PARALLEL_NODE_BUDGET { 1 } else { budget.thread_count },
    )
}

fn to_query_result<const C: usize>(key: &Key<C>, state: &State<C>) -> Option<QueryResult> {
    let cell = match state.status {
        Status::Open => return None,
        Status::Succeeds(cell) => Some(cell.into()),
        Status::Fails => None,
    };
    let attacker_wins = cell.is_some() == key.is_attacker_to_move();
    Some(QueryResult { attacker_wins, cell, zone: state.zone.inner.resize() })
}
