//! The search state of one node, from the perspective of the side to move. The attacker succeeds by
//! winning, and the defender by preventing that.

use super::geometry::Geometry;
use super::node::{DEFENDER, Key, Node};
use super::numbers::ProofNumbers;
use super::pruning::zone::Zone;
use super::table::{Merge, Table, TableKey};
use crate::bits::BitSet;

pub type StateTable<const C: usize> = Table<Key<C>, State<C>>;

/// Returns the minimum number of moves that a zone must prune to be used. Consuming an extra stone
/// enlarges a win's zone, which costs more than one pruned move saves.
#[inline(always)]
pub fn get_min_pruned_move_count<const C: usize, const L: usize>(node: &Node<C, L>) -> usize {
    if node.is_attacker_to_move() { 1 } else { 2 }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    Open,
    /// The mover succeeds by playing this cell.
    Succeeds(u16),
    Fails,
}

#[derive(Clone, Copy, Debug)]
pub struct State<const C: usize> {
    pub status: Status,
    /// Valid only while the node is open.
    pub numbers: ProofNumbers,
    /// The moves not yet refuted.
    pub moves: BitSet<C>,
    /// The moves that have been searched, and so may have table entries.
    pub tried: BitSet<C>,
    /// The zone of the result; while the node is open, of the refutations so far.
    pub zone: Zone<C>,
}

impl<const C: usize> State<C> {
    #[inline(always)]
    pub fn from_moves(moves: BitSet<C>, zone: Zone<C>) -> Self {
        Self {
            status: Status::Open,
            numbers: ProofNumbers::ZERO,
            moves,
            tried: BitSet::EMPTY,
            zone,
        }
    }

    #[inline(always)]
    pub fn from_success(cell: usize, zone: Zone<C>) -> Self {
        Self {
            status: Status::Succeeds(cell as u16),
            ..Self::from_moves(BitSet::EMPTY, zone.with(cell))
        }
    }

    #[inline(always)]
    pub fn from_failure(zone: Zone<C>) -> Self {
        Self { status: Status::Fails, ..Self::from_moves(BitSet::EMPTY, zone) }
    }

    #[inline(always)]
    pub fn is_open(&self) -> bool {
        self.status == Status::Open
    }

    /// Records that `cell` fails, as does every move outside `zone`. Returns whether `zone` was
    /// used to prune other moves.
    #[inline(always)]
    pub fn refute_move<const L: usize>(
        &mut self,
        node: &Node<C, L>,
        cell: usize,
        mut zone: Zone<C>,
    ) -> bool {
        self.moves = self.moves.without(cell);
        let prunable_count = (self.moves - zone.inner).len();
        let prunes_by_zone = prunable_count >= get_min_pruned_move_count(node);
        if prunes_by_zone {
            self.moves &= zone.inner;
            if !node.is_attacker_to_move() {
                zone = zone.consume_extra_stone(node.empty);
            }
        }
        self.zone = self.zone.join(zone);
        prunes_by_zone
    }

    /// Applies the images of the refutations under `stabilizer`, the symmetries of the position.
    #[inline(always)]
    pub fn apply_symmetries<const L: usize>(
        &mut self,
        geometry: &Geometry<C, L>,
        stabilizer: BitSet<1>,
    ) {
        for symmetry in stabilizer {
            self.moves &= geometry.map(symmetry, self.moves);
            self.zone = self.zone.join(self.zone.map(geometry, symmetry));
        }
    }

    /// Returns the result once every move has been refuted.
    #[inline(always)]
    pub fn compute_failure<const L: usize>(
        &self,
        geometry: &Geometry<C, L>,
        node: &Node<C, L>,
    ) -> Self {
        if node.is_attacker_to_move() && node.can_win_in_one(DEFENDER) {
            return Self::from_failure(self.zone.with_two_cells_per_line(geometry, node));
        }
        Self::from_failure(self.zone)
    }
}

impl<const C: usize> TableKey for Key<C> {
    #[inline(always)]
    fn compute_hash(&self) -> u64 {
        Key::compute_hash(self)
    }
}

impl<const C: usize> Merge for State<C> {
    /// Each refuted move is refuted under one of the two zones, so their union is valid.
    #[inline(always)]
    fn merge(&mut self, other: &Self) {
        if !other.is_open() {
            *self = *other;
        } else if self.is_open() {
            self.moves &= other.moves;
            self.tried |= other.tried;
            self.zone = self.zone.join(other.zone);
        }
    }
}
