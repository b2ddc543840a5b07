//! The per-thread search state, and its unit of work: the evaluation of one game.

use super::features;
use super::game::Game;
use super::hypergraph::Hypergraph;
use super::kernel::{Reducer, Reduction};
use super::network::Network;
use super::table_entry::KernelTable;
use super::weights::NETWORK;
use crate::bits::BitSet;
use crate::solver::dfpn::geometry::Geometry;
use crate::solver::dfpn::parallel::ThreadGroup;
use std::sync::atomic::AtomicU8;

/// A kernel with a higher estimated cost is canonicalized under symmetry.
const MIN_COST_TO_CANONICALIZE: f32 = 10.0;
/// The number of evaluations between limit checks, for one-word cell sets.
const EVALUATIONS_PER_LIMIT_CHECK: u64 = 128;
/// A hash collision between counters affects only the distribution of work.
const BUSY_COUNTER_COUNT: usize = 4_096;

/// The state that is shared between threads and persists between queries.
pub struct SharedState<const C: usize, const L: usize> {
    pub hypergraph: Hypergraph<C, L>,
    pub table: KernelTable<C, L>,
    pub network: Network,
    /// The number of threads searching each attack, indexed by hash.
    pub busy_counters: Vec<AtomicU8>,
}

impl<const C: usize, const L: usize> SharedState<C, L> {
    pub fn new(geometry: &Geometry<C, L>, memory_bytes: usize) -> Self {
        Self {
            hypergraph: Hypergraph::new(geometry),
            table: KernelTable::new(memory_bytes),
            network: NETWORK,
            busy_counters: (0..BUSY_COUNTER_COUNT).map(|_| AtomicU8::new(0)).collect(),
        }
    }
}

/// A kernel in the orientation used as its table key.
#[derive(Clone, Copy)]
pub struct CanonicalKernel<const C: usize, const L: usize> {
    pub game: Game<C, L>,
    pub group_starts: BitSet<L>,
    /// The symmetry that maps the reduced game to `game`, and the free cells before that mapping.
    pub symmetry: u8,
    pub cells: BitSet<C>,
    pub cost: f32,
}

pub enum Evaluation<const C: usize, const L: usize> {
    Paired,
    Lost(BitSet<C>),
    Kernel(CanonicalKernel<C, L>),
}

/// The number of solved kernels that each side wins.
#[derive(Clone, Copy, Default)]
pub struct OutcomeCounts {
    pub breaker_wins: u64,
    pub maker_wins: u64,
}

pub struct Search<'a, const C: usize, const L: usize> {
    pub shared: &'a SharedState<C, L>,
    pub thread_group: &'a ThreadGroup<'a>,
    pub reducer: Reducer<C>,
    /// The substitute cells of the last pairing that refuted an attack.
    pub substitutes: Vec<BitSet<C>>,
    pub evaluation_count: u64,
    pub outcome_counts: OutcomeCounts,
    on_progress: &'a mut dyn FnMut(),
    /// The number of evaluations already added to the monitor as nodes.
    reported_count: u64,
    is_halted: bool,
}

impl<'a, const C: usize, const L: usize> Search<'a, C, L> {
    pub fn new(
        shared: &'a SharedState<C, L>,
        thread_group: &'a ThreadGroup<'a>,
        on_progress: &'a mut dyn FnMut(),
    ) -> Self {
        Self {
            shared,
            thread_group,
            reducer: Reducer::new(),
            substitutes: Vec::new(),
            evaluation_count: 0,
            outcome_counts: OutcomeCounts::default(),
            on_progress,
            reported_count: 0,
            is_halted: false,
        }
    }

    /// Returns whether the search must stop. The limits are checked only periodically.
    #[inline(always)]
    pub fn should_stop(&mut self) -> bool {
        if self.evaluation_count - self.reported_count
            >= EVALUATIONS_PER_LIMIT_CHECK / (C * C) as u64
        {
            self.flush_node_count();
            (self.on_progress)();
            self.is_halted = self.thread_group.is_exhausted();
        }
        self.is_halted
    }

    fn flush_node_count(&mut self) {
        self.thread_group.monitor.add_nodes(self.evaluation_count - self.reported_count);
        self.reported_count = self.evaluation_count;
    }
}

impl<const C: usize, const L: usize> Drop for Search<'_, C, L> {
    fn drop(&mut self) {
        self.flush_node_count();
    }
}

/// Reduces `game`, with the attacker to move, and estimates the cost of its kernel. The pairs
/// remain in `search.reducer`.
#[multiversion::multiversion(targets("x86_64+avx2+bmi1+bmi2+popcnt"))]
pub fn evaluate_game<const C: usize, const L: usize>(
    search: &mut Search<C, L>,
    game: &Game<C, L>,
    group_starts: &BitSet<L>,
) -> Evaluation<C, L> {
    let SharedState { hypergraph, network, .. } = search.shared;
    search.evaluation_count += 1;
    match search.reducer.reduce(hypergraph, *game, *group_starts) {
        Reduction::Paired => Evaluation::Paired,
        Reduction::Lost(cells) => Evaluation::Lost(cells),
        Reduction::Kernel(kernel) => {
            let cost = network.predict_cost(&features::extract_features(
                hypergraph,
                &kernel,
                &search.reducer.matching,
            ));
            let (game, symmetry) = if cost > MIN_COST_TO_CANONICALIZE {
                kernel.canonicalize(hypergraph)
            } else {
                (kernel, 0)
            };
            let group_starts = search
                .reducer
                .compute_group_starts(&hypergraph.symmetries[usize::from(symmetry)].lines);
            Evaluation::Kernel(CanonicalKernel {
                game,
                group_starts,
                symmetry,
                cells: kernel.cells,
                cost,
            })
        }
    }
}
