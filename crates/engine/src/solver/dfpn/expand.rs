//! Static evaluation of a new node: either a proven result, or the moves to search.

use super::geometry::Geometry;
use super::node::{ATTACKER, DEFENDER, Node, UNLIMITED};
use super::pruning::zone::Zone;
use super::pruning::{pairing, potential, vcf};
use super::state::{State, Status};
use super::weights::{WEIGHTS, Weights};
use crate::bits::BitSet;

/// The maximum number of positions in one VCF search. The df-pn search finds longer wins.
const VCF_STEP_BUDGET: u32 = 34;
/// The pairing search is skipped at a potential of this multiple of 2^k.
const MAX_POTENTIAL_FACTOR: u64 = 7;

/// The minimum node budget for a tiling search, whose own cost is much smaller.
const TILING_MIN_NODES: u64 = 3_000;
/// The df-pn search runs alone for this many nodes, so easy queries have version 1 proofs.
const BREAKER_DELAY_NODES: u64 = 100_000;
/// For smaller k the defender's threats are too frequent to ignore.
const BREAKER_MIN_K: usize = 5;

/// The enabled pruning rules. Tests enable them one at a time.
#[derive(Clone, Copy, Debug)]
pub struct PruningOptions {
    pub pairing: bool,
    pub potential: bool,
    pub threats: bool,
    pub zones: bool,
    pub symmetry: bool,
    /// The minimum node budget for a tiling search. `None` disables it.
    pub tiling_min_nodes: Option<u64>,
    /// The number of df-pn nodes before the Maker–Breaker search starts. `None` disables it.
    pub breaker_delay_nodes: Option<u64>,
    pub breaker_min_k: usize,
}

impl PruningOptions {
    pub const ALL: Self = Self {
        pairing: true,
        potential: true,
        threats: true,
        zones: true,
        symmetry: true,
        tiling_min_nodes: Some(TILING_MIN_NODES),
        breaker_delay_nodes: Some(BREAKER_DELAY_NODES),
        breaker_min_k: BREAKER_MIN_K,
    };
}

/// A static proof that the attacker, moving first, cannot win. It ignores the defender's lines.
pub enum StaticDefence<'a> {
    Pairing(&'a [[u16; 2]]),
    Potential,
}

pub struct NodeExpander<'a, const C: usize, const L: usize> {
    pub geometry: &'a Geometry<C, L>,
    pub pruning_options: PruningOptions,
    /// The move-ordering weights, indexed by role.
    pub weights: &'a [Weights; 2],
    /// The steps taken inside the static rules, which count towards the next limit check.
    pub step_count: u32,
    pairs: Vec<[u16; 2]>,
}

#[multiversion::multiversion(targets("x86_64+avx2+bmi1+bmi2+popcnt"))]
pub fn evaluate_node<const C: usize, const L: usize>(
    expander: &mut NodeExpander<C, L>,
    node: &Node<C, L>,
) -> State<C> {
    let mut state = if node.is_attacker_to_move() {
        expander.evaluate_attacker_node(node)
    } else {
        expander.evaluate_defender_node(node)
    };
    let mover_succeeds = matches!(state.status, Status::Succeeds(_));
    let is_no_win_zone = node.is_attacker_to_move() != mover_succeeds;
    // A no-win zone grants the attacker extra stones, which could bring dropped lines within the
    // horizon.
    if !expander.pruning_options.zones || (is_no_win_zone && node.key.horizon != UNLIMITED) {
        state.zone = Zone::from_inner(node.empty);
    }
    state
}

impl<'a, const C: usize, const L: usize> NodeExpander<'a, C, L> {
    pub fn new(geometry: &'a Geometry<C, L>, pruning_options: PruningOptions) -> Self {
        Self { geometry, pruning_options, weights: &WEIGHTS, step_count: 0, pairs: Vec::new() }
    }

    #[inline(always)]
    fn evaluate_attacker_node(&mut self, node: &Node<C, L>) -> State<C> {
        let geometry = self.geometry;
        if let Some(cell) = node.find_gap_cells(geometry, ATTACKER, 1).first() {
            return State::from_success(cell, Zone::default());
        }
        let threats = node.find_gap_cells(geometry, DEFENDER, 1);
        if threats.len() > 1 {
            let double_threat_zone = Zone::from_inner(threats.into_iter().take(2).collect());
            return State::from_failure(double_threat_zone.with_two_cells_per_line(geometry, node));
        }
        if let Some((cell, zone)) = self.find_vcf_win(node) {
            return State::from_success(cell, zone);
        }
        match self.find_static_defence(node) {
            Some(StaticDefence::Pairing(pairs)) => State::from_failure(Zone::from_pairs(pairs)),
            Some(StaticDefence::Potential) => State::from_failure(Zone::from_inner(
                node.find_empty_cells_on(geometry, node.open[ATTACKER]),
            )),
            None if threats.is_empty() => {
                State::from_moves(self.find_live_cells(node), Zone::default())
            }
            // Any other move lets the defender complete a line.
            None => State::from_moves(threats, Zone::from_inner(threats)),
        }
    }

    #[inline(always)]
    fn evaluate_defender_node(&mut self, node: &Node<C, L>) -> State<C> {
        let geometry = self.geometry;
        if let Some(cell) = node.find_gap_cells(geometry, DEFENDER, 1).first() {
            return State::from_success(cell, Zone::from_inner(node.empty));
        }
        if node.open[ATTACKER].is_empty() {
            let cell = node.empty.first().unwrap_or(0);
            return State { zone: Zone::default(), ..State::from_success(cell, Zone::default()) };
        }
        let zone = Zone::from_counter_threats(geometry, node);
        let threats = node.find_gap_cells(geometry, ATTACKER, 1);
        match threats.len() {
            0 => {}
            1 => return State::from_moves(threats, zone.join(Zone::from_inner(threats))),
            _ => {
                return State::from_failure(
                    zone.join(Zone::from_inner(threats.into_iter().take(2).collect())),
                );
            }
        }
        // If passing loses to threats, so does every move outside the zone of that win.
        if self.pruning_options.zones
            && let Some((_, win_zone)) = self.find_vcf_win(&node.with_pass())
        {
            return State::from_moves(
                win_zone.inner,
                zone.join(win_zone.consume_extra_stone(node.empty)),
            );
        }
        State::from_moves(self.find_live_cells(node), zone)
    }

    #[inline(always)]
    pub fn find_vcf_win(&mut self, node: &Node<C, L>) -> Option<(usize, Zone<C>)> {
        if !self.pruning_options.threats {
            return None;
        }
        let mut remaining_steps = VCF_STEP_BUDGET;
        let win =
            vcf::find_vcf(self.geometry, node, &node.open[node.key.mover()], &mut remaining_steps);
        self.step_count += VCF_STEP_BUDGET - remaining_steps;
        win
    }

    /// The attacker must be to move in `node`, with no immediate win.
    #[inline(always)]
    pub fn find_static_defence(&mut self, node: &Node<C, L>) -> Option<StaticDefence<'_>> {
        debug_assert!(node.is_attacker_to_move() && !node.can_win_in_one(ATTACKER));
        let total_potential =
            potential::compute_potential(self.geometry, node, node.open[ATTACKER]);
        if total_potential == 0 {
            return Some(StaticDefence::Pairing(&[]));
        }
        let should_try_pairing = self.pruning_options.pairing
            && total_potential < MAX_POTENTIAL_FACTOR << self.geometry.k;
        if should_try_pairing
            && pairing::find_pairing(self.geometry, node, &mut self.pairs, &mut self.step_count)
        {
            return Some(StaticDefence::Pairing(&self.pairs));
        }
        if self.pruning_options.potential
            && potential::is_below_bound(self.geometry, node, total_potential)
        {
            return Some(StaticDefence::Potential);
        }
        None
    }

    /// Returns the empty cells on a line that either side can still complete. Any other move is
    /// equivalent to a pass, which is never better than a move.
    #[inline(always)]
    pub fn find_live_cells(&self, node: &Node<C, L>) -> BitSet<C> {
        let mut defender_lines = node.open[DEFENDER];
        // The defender gets one move fewer than the attacker's horizon.
        if node.is_attacker_to_move() && usize::from(node.key.horizon) <= self.geometry.k {
            defender_lines = node
                .gaps
                .filter_at_most(usize::from(node.key.horizon).saturating_sub(1), defender_lines);
        }
        node.find_empty_cells_on(self.geometry, node.open[ATTACKER] | defender_lines)
    }
}
