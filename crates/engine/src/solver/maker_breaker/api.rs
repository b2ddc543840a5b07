//! The entry points of the Maker–Breaker search.

use super::blocks::{AttackerNode, DefenderNode};
use super::dfpn;
use super::game::Game;
use super::search::{self, Evaluation, OutcomeCounts, Search, SharedState};
use super::table_entry::{BREAKER_WIN, MAKER_WIN};
use crate::bits::BitSet;
use crate::limits::{Limits, SearchMonitor};
use crate::solver::dfpn::geometry::Geometry;
use crate::solver::dfpn::node::{ATTACKER, Node, UNLIMITED};
use crate::solver::dfpn::parallel::ThreadGroup;
use crate::solver::dfpn::pruning::potential;

/// At a potential of this multiple of 2^k, Maker almost always wins.
const MAX_POTENTIAL_FACTOR: u64 = 5;
/// An estimated number of evaluations that is computationally infeasible.
const MAX_FEASIBLE_COST: f32 = 1e13;
/// The minimum ratio of Breaker wins to Maker wins among solved kernels in a promising search.
/// `PRIOR_WIN_COUNT` is added to the Breaker wins, because early counts are noisy.
const MIN_WIN_RATIO: u64 = 12;
const PRIOR_WIN_COUNT: u64 = 100;

/// The state of the search of one node.
#[derive(Clone, Copy)]
pub struct SearchProgress {
    /// `BREAKER_WIN`, `MAKER_WIN`, or the estimated number of remaining evaluations.
    pub cost: f32,
    /// The winning block, if the defender is to move.
    pub block: Option<usize>,
    pub outcome_counts: OutcomeCounts,
}

impl SearchProgress {
    /// The state before any search.
    pub const INITIAL: Self = Self {
        cost: 1.0,
        block: None,
        outcome_counts: OutcomeCounts { breaker_wins: 0, maker_wins: 0 },
    };

    /// Returns whether a Breaker win is likely. A Maker win is slow to prove, but shows early in
    /// `outcome_counts`.
    pub fn is_promising(&self) -> bool {
        self.cost < MAX_FEASIBLE_COST
            && self.outcome_counts.breaker_wins + PRIOR_WIN_COUNT
                >= self.outcome_counts.maker_wins * MIN_WIN_RATIO
    }

    /// Merges `other`, which comes from another thread or a later search.
    pub fn update(&mut self, other: Self) {
        let outcome_counts = OutcomeCounts {
            breaker_wins: self.outcome_counts.breaker_wins + other.outcome_counts.breaker_wins,
            maker_wins: self.outcome_counts.maker_wins + other.outcome_counts.maker_wins,
        };
        let is_solved = self.cost == BREAKER_WIN || self.cost == MAKER_WIN;
        *self = Self { outcome_counts, ..if is_solved { *self } else { other } };
    }
}

/// Returns whether the search is valid for `node`, and its potential is low enough.
pub fn is_applicable<const C: usize, const L: usize>(
    geometry: &Geometry<C, L>,
    node: &Node<C, L>,
) -> bool {
    node.key.horizon == UNLIMITED
        && !node.can_win_in_one(node.key.mover())
        && potential::compute_potential(geometry, node, node.open[ATTACKER])
            < MAX_POTENTIAL_FACTOR << geometry.k
}

/// Searches until `node` is solved, its cost reaches `threshold`, or `thread_group` stops.
pub fn run_maker_breaker<const C: usize, const L: usize>(
    shared: &SharedState<C, L>,
    node: &Node<C, L>,
    threshold: f32,
    thread_group: &ThreadGroup,
    on_progress: &mut dyn FnMut(),
) -> SearchProgress {
    let mut search = Search::new(shared, thread_group, on_progress);
    let game = Game::from_node(&shared.hypergraph, node);
    let (cost, block) = if node.is_attacker_to_move() {
        match search::evaluate_game(&mut search, &game, &BitSet::EMPTY) {
            Evaluation::Paired => (BREAKER_WIN, None),
            Evaluation::Lost(_) => (MAKER_WIN, None),
            Evaluation::Kernel(kernel) if kernel.cost >= threshold => (
                shared
                    .table
                    .get(&kernel.game)
                    .map_or(kernel.cost, |cached_entry| cached_entry.cost),
                None,
            ),
            Evaluation::Kernel(kernel) => {
                (dfpn::search_node(&mut search, &kernel, threshold).cost, None)
            }
        }
    } else {
        let attacker_node =
            AttackerNode { game, group_starts: BitSet::EMPTY, contention: [BitSet::EMPTY; 4] };
        let mut defender_node = DefenderNode::new(&shared.hypergraph, game);
        match dfpn::search_defender_node(&mut search, &attacker_node, &mut defender_node, threshold)
        {
            Some(reply) => (BREAKER_WIN, Some(reply.cell)),
            None => (defender_node.weighted_cost, None),
        }
    };
    SearchProgress { cost, block, outcome_counts: search.outcome_counts }
}

/// Returns a pairing for `node` after the defender's `block`, if one reduction leaves no kernel.
pub fn find_pairing<const C: usize, const L: usize>(
    shared: &SharedState<C, L>,
    node: &Node<C, L>,
    block: Option<usize>,
) -> Option<Vec<[u16; 2]>> {
    let game = Game::from_node(&shared.hypergraph, node);
    let game = block.map_or(game, |cell| game.after_block(&shared.hypergraph, cell));
    let (monitor, on_progress) = (SearchMonitor::start(&Limits::none()), &mut || ());
    let thread_group = ThreadGroup::new(&monitor, u64::MAX, 1);
    let mut search = Search::new(shared, &thread_group, on_progress);
    let Evaluation::Paired = search::evaluate_game(&mut search, &game, &BitSet::EMPTY) else {
        return None;
    };
    let to_endpoints = |pair: &BitSet<C>| Some([pair.first()? as u16, pair.last()? as u16]);
    search.reducer.pairs.iter().map(to_endpoints).collect()
}
