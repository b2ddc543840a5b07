//! A df-pn variant with one number per node, the estimated cost of proving a Breaker win: the sum,
//! over the attacks, of the minimum block cost. It descends into the costliest attack and its
//! cheapest block, until that block's cost exceeds the runner-up's by a factor, or the node's cost
//! reaches its threshold. Each stack frame stores its own costs, which only increase, so the search
//! terminates regardless of table evictions.

use super::blocks::{self, AttackerNode, DefenderNode, Reply};
use super::potentials::CellPotentials;
use super::regrouping;
use super::search::{CanonicalKernel, Search};
use super::table_entry::{BREAKER_WIN, MAKER_WIN, TableEntry};
use crate::bits::BitSet;
use crate::solver::dfpn::table::TableKey;
use std::sync::atomic::{AtomicU8, Ordering::Relaxed};

/// The 1 + ε trick: a block is searched until its cost is this multiple of the runner-up's.
const ONE_PLUS_EPSILON: f32 = 2.0;
/// A block's threshold is at least this multiple of its current cost.
const MIN_THRESHOLD_FACTOR: f32 = 1.1;
/// The regrouping steps for a new kernel per square root of its cost, and their maximum.
const RANDOM_WALK_FACTOR: f32 = 4.0;
const MAX_RANDOM_WALK_STEPS: f32 = 1_000.0;
/// The number of evaluations charged for a visit, in addition to those that it performs.
const VISIT_OVERHEAD: u64 = 2;
/// Above this cost, the table is probed again for results from transpositions and other threads.
const MIN_COST_TO_PROBE: f32 = 30.0;

struct Attack<const C: usize, const L: usize> {
    cell: usize,
    defender_node: DefenderNode<C, L>,
}

/// Searches `kernel` until it is solved, its cost reaches `threshold`, or this thread must stop.
pub fn search_node<const C: usize, const L: usize>(
    search: &mut Search<C, L>,
    kernel: &CanonicalKernel<C, L>,
    threshold: f32,
) -> TableEntry<C, L> {
    let (table, initial_count) = (&search.shared.table, search.evaluation_count);
    let cached_entry = table.get(&kernel.game);
    if let Some(cached_entry) = cached_entry
        && (cached_entry.cost == BREAKER_WIN || cached_entry.cost >= threshold)
    {
        return cached_entry;
    }
    search.evaluation_count += VISIT_OVERHEAD;
    let attacker_node = match cached_entry {
        Some(cached_entry) => prepare_attacker_node(
            search,
            &CanonicalKernel { group_starts: cached_entry.group_starts, ..*kernel },
            0,
        ),
        None => prepare_attacker_node(search, kernel, compute_walk_length(kernel)),
    };
    let mut entry = TableEntry {
        cost: BREAKER_WIN,
        cells: BitSet::EMPTY,
        group_starts: attacker_node.group_starts,
    };
    if search.reducer.matching.deficiency > 0 {
        entry.cells = cached_entry.map_or_else(
            || kernel.game.find_undominated_attacks(&search.shared.hypergraph),
            |cached_entry| cached_entry.cells,
        );
        let mut attacks = expand_attacks(search, &attacker_node, &mut entry, threshold);
        while entry.cost != BREAKER_WIN && entry.cost < threshold && !search.should_stop() {
            search_costliest_attack(search, &attacker_node, &mut attacks, &mut entry, threshold);
        }
        // An interrupted visit may have summed only some of the attacks.
        if entry.is_open() && search.should_stop() {
            entry.cost = entry.cost.max(kernel.cost);
        }
    }
    debug_assert!(entry.cost != BREAKER_WIN || entry.cells.is_empty(), "every attack is answered");
    search.outcome_counts.breaker_wins += u64::from(entry.cost == BREAKER_WIN);
    search.outcome_counts.maker_wins += u64::from(entry.cost == MAKER_WIN);
    let search_cost = (search.evaluation_count - initial_count).try_into().unwrap_or(u32::MAX);
    table.merge_and_store(&kernel.game, &mut entry, search_cost);
    entry
}

/// Returns the cost of `kernel` after expanding it one level.
#[cfg(feature = "internals")]
pub fn estimate_cost<const C: usize, const L: usize>(
    search: &mut Search<C, L>,
    kernel: &CanonicalKernel<C, L>,
) -> f32 {
    let attacker_node = prepare_attacker_node(search, kernel, compute_walk_length(kernel));
    let cells = kernel.game.find_undominated_attacks(&search.shared.hypergraph);
    let mut entry =
        TableEntry { cost: BREAKER_WIN, cells, group_starts: attacker_node.group_starts };
    if search.reducer.matching.deficiency > 0 {
        expand_attacks(search, &attacker_node, &mut entry, MAKER_WIN);
    }
    entry.cost
}

fn compute_walk_length<const C: usize, const L: usize>(kernel: &CanonicalKernel<C, L>) -> u32 {
    (RANDOM_WALK_FACTOR * kernel.cost.sqrt()).min(MAX_RANDOM_WALK_STEPS) as u32
}

/// Matches `kernel`, with `step_count` steps of regrouping. The matching remains in
/// `search.reducer`.
#[multiversion::multiversion(targets("x86_64+avx2+bmi1+bmi2+popcnt"))]
pub fn prepare_attacker_node<const C: usize, const L: usize>(
    search: &mut Search<C, L>,
    kernel: &CanonicalKernel<C, L>,
    step_count: u32,
) -> AttackerNode<C, L> {
    let (hypergraph, reducer) = (&search.shared.hypergraph, &mut search.reducer);
    reducer.compute_matching(hypergraph, &kernel.game, kernel.group_starts);
    regrouping::run_random_walk(
        &mut reducer.matching,
        step_count,
        &mut fastrand::Rng::with_seed(0),
    );
    let group_starts = reducer.compute_group_starts(&hypergraph.symmetries[0].lines);
    AttackerNode {
        game: kernel.game,
        group_starts,
        contention: reducer.matching.compute_contention(),
    }
}

/// Evaluates blocks for each attack, by descending potential, and returns the unrefuted attacks.
/// Stops early only if the cost reaches `threshold`, or if the thread must stop.
#[multiversion::multiversion(targets("x86_64+avx2+bmi1+bmi2+popcnt"))]
fn expand_attacks<const C: usize, const L: usize>(
    search: &mut Search<C, L>,
    attacker_node: &AttackerNode<C, L>,
    entry: &mut TableEntry<C, L>,
    threshold: f32,
) -> Vec<Attack<C, L>> {
    let hypergraph = &search.shared.hypergraph;
    let potentials = CellPotentials::from_game(hypergraph, &attacker_node.game);
    let (mut attacks, mut unvisited) = (Vec::new(), entry.cells);
    while let Some(cell) = potentials.find_max_cell(unvisited & entry.cells) {
        if search.should_stop() {
            entry.cost = entry.cost.max(1.0);
            break;
        }
        unvisited = unvisited.without(cell);
        let defender_node =
            DefenderNode::new(hypergraph, attacker_node.game.after_attack(hypergraph, cell));
        let mut attack = Attack { cell, defender_node };
        let reply = blocks::widen_blocks(search, attacker_node, &mut attack.defender_node);
        if record_attack_result(&attack, reply, entry) {
            attacks.push(attack);
        }
        update_total_cost(&mut attacks, entry);
        if entry.cost >= threshold {
            break;
        }
    }
    attacks
}

/// Searches the costliest attack, preferring one that no other thread is searching.
fn search_costliest_attack<const C: usize, const L: usize>(
    search: &mut Search<C, L>,
    attacker_node: &AttackerNode<C, L>,
    attacks: &mut Vec<Attack<C, L>>,
    entry: &mut TableEntry<C, L>,
    threshold: f32,
) {
    let shared = search.shared;
    let is_shared = search.thread_group.is_parallel() && entry.cost > MIN_COST_TO_PROBE;
    let hash = if is_shared { attacker_node.game.compute_hash() as usize } else { 0 };
    let get_busy_counter = |cell: usize| -> &AtomicU8 {
        &shared.busy_counters[hash.wrapping_add(cell) % shared.busy_counters.len()]
    };
    let (mut index, mut best_priority) = (0, (false, 0.0));
    for (attack_index, attack) in attacks.iter().enumerate() {
        let priority = (
            !is_shared || get_busy_counter(attack.cell).load(Relaxed) == 0,
            attack.defender_node.weighted_cost,
        );
        if priority > best_priority {
            (index, best_priority) = (attack_index, priority);
        }
    }
    let attack = &mut attacks[index];
    if is_shared {
        get_busy_counter(attack.cell).fetch_add(1, Relaxed);
    }
    let reply =
        search_best_block(search, attacker_node, &mut attack.defender_node, threshold - entry.cost);
    record_attack_result(attack, reply, entry);
    if is_shared {
        get_busy_counter(attack.cell).fetch_sub(1, Relaxed);
        update_total_cost(attacks, entry);
        shared.table.merge_and_store(&attacker_node.game, entry, 0);
    }
    if entry.is_open() {
        update_total_cost(attacks, entry);
    }
}

/// Updates `entry` with the result of `attack`. Returns whether the attack is still unresolved.
#[inline(always)]
fn record_attack_result<const C: usize, const L: usize>(
    attack: &Attack<C, L>,
    reply: Option<Reply<C>>,
    entry: &mut TableEntry<C, L>,
) -> bool {
    if let Some(reply) = reply {
        entry.cells = reply.unanswered.map_or(entry.cells, |cells| entry.cells & cells);
        entry.cells = entry.cells.without(attack.cell);
    } else if attack.defender_node.weighted_cost == MAKER_WIN {
        (entry.cost, entry.cells) = (MAKER_WIN, attack.defender_node.zone.with(attack.cell));
    }
    reply.is_none() && entry.cost != MAKER_WIN
}

/// Removes the refuted `attacks`, and sets `entry.cost` to the sum of the others' costs.
#[inline(always)]
fn update_total_cost<const C: usize, const L: usize>(
    attacks: &mut Vec<Attack<C, L>>,
    entry: &mut TableEntry<C, L>,
) {
    if entry.cost != MAKER_WIN {
        attacks.retain(|attack| entry.cells.contains(attack.cell));
        entry.cost = attacks
            .iter()
            .fold(BREAKER_WIN, |sum, attack| sum + attack.defender_node.weighted_cost);
    }
}

/// Searches the cheapest block until it is solved, is no longer the cheapest, or its weighted cost
/// has grown by `slack`. `defender_node` must have at least one block.
pub fn search_best_block<const C: usize, const L: usize>(
    search: &mut Search<C, L>,
    attacker_node: &AttackerNode<C, L>,
    defender_node: &mut DefenderNode<C, L>,
    slack: f32,
) -> Option<Reply<C>> {
    let (mut index, mut min_cost, mut second_cost) = (0, MAKER_WIN, MAKER_WIN);
    for (block_index, block) in defender_node.blocks.iter().enumerate() {
        let is_breaker_win = |cached_entry: TableEntry<C, L>| cached_entry.cost == BREAKER_WIN;
        if defender_node.weighted_cost > MIN_COST_TO_PROBE
            && search.shared.table.get(&block.kernel.game).is_some_and(is_breaker_win)
        {
            return Some(Reply { cell: block.cell, unanswered: None });
        }
        second_cost = second_cost.min(block.compute_weighted_cost().max(min_cost));
        if block.compute_weighted_cost() < min_cost {
            (index, min_cost) = (block_index, block.compute_weighted_cost());
        }
    }
    let alternative_cost = second_cost.min(defender_node.get_widening_cost());
    let bound = (min_cost + slack)
        .min(alternative_cost * ONE_PLUS_EPSILON)
        .max(min_cost * MIN_THRESHOLD_FACTOR);
    let block = &mut defender_node.blocks[index];
    let entry = search_node(search, &block.kernel, bound / block.rank_penalty);
    if entry.cost == BREAKER_WIN {
        return Some(Reply { cell: block.cell, unanswered: None });
    }
    if entry.cost == MAKER_WIN {
        let block = defender_node.blocks.swap_remove(index);
        defender_node.refute_from_kernel(&search.shared.hypergraph, &block, entry.cells);
    } else {
        block.kernel.cost = entry.cost;
        defender_node.update_weighted_cost();
    }
    blocks::widen_blocks(search, attacker_node, defender_node)
}

/// Searches `defender_node` until a block wins, its weighted cost reaches `threshold`, or this
/// thread must stop.
pub fn search_defender_node<const C: usize, const L: usize>(
    search: &mut Search<C, L>,
    attacker_node: &AttackerNode<C, L>,
    defender_node: &mut DefenderNode<C, L>,
    threshold: f32,
) -> Option<Reply<C>> {
    let mut reply = blocks::widen_blocks(search, attacker_node, defender_node);
    while reply.is_none() && defender_node.weighted_cost < threshold && !search.should_stop() {
        reply = search_best_block(
            search,
            attacker_node,
            defender_node,
            threshold - defender_node.weighted_cost,
        );
    }
    reply
}
