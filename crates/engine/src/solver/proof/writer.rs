//! Writes the body of a proof, in the format of `docs/internals/proofs.md`, by traversing the results in the
//! transposition table. Evicted entries are solved again.

use super::certificate::{DefenceStrategy, NoWinCertificate};
use super::defence::DefenceWriter;
use super::encoding::{Branch, Encoder, Step};
use super::error::ProofError;
use super::tiles;
use crate::bits::BitSet;
use crate::solver::dfpn::allocation_guard::{self, RESERVED_BYTES};
use crate::solver::dfpn::expand::StaticDefence;
use crate::solver::dfpn::node::{ATTACKER, DEFENDER, Key, Node};
use crate::solver::dfpn::pruning::zone::Zone;
use crate::solver::dfpn::search::Search;
use crate::solver::dfpn::state::{State, Status, get_min_pruned_move_count};
use crate::solver::maker_breaker;
use std::collections::HashMap;

/// A position with fewer attacker stones than this has priority in the lemma map.
const NEAR_ROOT_STONE_COUNT: usize = 4;

/// A finished step: its post-order index and its relevance zone.
#[derive(Clone, Copy)]
struct Lemma<const C: usize> {
    step_index: usize,
    zone: Zone<C>,
}

pub struct Writer<'a, 'o, const C: usize, const L: usize> {
    search: Search<'a, C, L>,
    encoder: Encoder<'o>,
    /// Whether the current claim is that the attacker wins.
    attacker_wins: bool,
    /// Whether to minimize a win's zone rather than its step count.
    pub minimizes_zone: bool,
    /// The number of finished steps, excluding references.
    finished_count: usize,
    /// The steps that later steps can reference, and their maximum number.
    lemmas: HashMap<Key<C>, Lemma<C>>,
    capacity: usize,
    memory_bytes: usize,
}

impl<'a, 'o, const C: usize, const L: usize> Writer<'a, 'o, C, L> {
    /// `memory_bytes` bounds the lemma map. With less, more steps are duplicated instead of
    /// referenced.
    pub fn new(search: Search<'a, C, L>, mut memory_bytes: usize, encoder: Encoder<'o>) -> Self {
        // Half of `RESERVED_BYTES` is available even when the table has reached the system's limit.
        while memory_bytes > RESERVED_BYTES / 2 && !allocation_guard::can_allocate(memory_bytes) {
            memory_bytes = (memory_bytes / 2).max(RESERVED_BYTES / 2);
        }
        // During a resize, a hash map needs 3.5 times the size of its entries.
        let capacity = memory_bytes / 4 / size_of::<(Key<C>, Lemma<C>)>();
        let (attacker_wins, minimizes_zone, lemmas) = (false, false, HashMap::new());
        Self {
            search,
            encoder,
            attacker_wins,
            minimizes_zone,
            finished_count: 0,
            lemmas,
            capacity,
            memory_bytes,
        }
    }

    /// Writes the proof that `attacker_wins` is the result of `root`, and returns its relevance
    /// zone.
    pub fn write_claim(
        &mut self,
        root: &Node<C, L>,
        attacker_wins: bool,
    ) -> Result<Zone<C>, ProofError> {
        self.attacker_wins = attacker_wins;
        Ok(self.write_node(root)?.zone)
    }

    /// Writes the proof of `certificate`. `breaker` is required if its strategy is
    /// `DefenceStrategy::MakerBreaker`.
    pub fn write_certificate(
        &mut self,
        root: &Node<C, L>,
        certificate: &NoWinCertificate,
        breaker: Option<maker_breaker::search::Search<C, L>>,
    ) -> Result<Zone<C>, ProofError> {
        let geometry = self.search.expander.geometry;
        let mut node = *root;
        if let Some(cell) = certificate.block {
            self.encoder.write_step(Step::Move, cell)?;
            node.play(geometry, cell);
        } else if !root.is_attacker_to_move() {
            self.encoder.write_step(Step::Pass, 0)?;
            node = root.with_pass();
        }
        if let Some(&lemma) = self.lemmas.get(&node.key) {
            self.write_reference(lemma, 0)?;
            self.finished_count += usize::from(!root.is_attacker_to_move());
            return Ok(certificate.block.map_or(lemma.zone, |cell| lemma.zone.with(cell)));
        }
        match &certificate.strategy {
            DefenceStrategy::Pairing(pairs) => self.encoder.write_pairing(pairs)?,
            DefenceStrategy::Tiling(tiling) => tiles::write_tiling(tiling, &mut self.encoder)?,
            DefenceStrategy::MakerBreaker if const { maker_breaker::is_built_for(C) } => {
                let search = breaker.expect("`breaker` is required for this strategy");
                DefenceWriter::new(search, self.memory_bytes, &mut self.encoder)
                    .write_step(&node)?;
            }
            DefenceStrategy::MakerBreaker => {
                unreachable!("the Maker–Breaker search is not built for {C} words")
            }
        }
        let zone = certificate.strategy.compute_zone(geometry, &node);
        self.lemmas.insert(node.key, Lemma { step_index: self.finished_count, zone });
        self.finished_count += 1 + usize::from(!root.is_attacker_to_move());
        Ok(certificate.block.map_or(zone, |cell| zone.with(cell)))
    }

    fn write_node(&mut self, node: &Node<C, L>) -> Result<Lemma<C>, ProofError> {
        self.search.thread.count_node(self.search.table, 0);
        if self.search.thread.should_stop() {
            return Err(ProofError::Unfinished);
        }
        if let Some(&lemma) = self.lemmas.get(&node.key) {
            self.write_reference(lemma, 0)?;
            return Ok(lemma);
        }
        let zone = if node.is_attacker_to_move() == self.attacker_wins {
            self.write_or_node(node)?
        } else {
            self.write_and_node(node)?
        };
        let lemma = Lemma { step_index: self.finished_count, zone };
        self.finished_count += 1;
        self.store_lemma(node.key, lemma);
        Ok(lemma)
    }

    fn store_lemma(&mut self, key: Key<C>, lemma: Lemma<C>) {
        // Half of the capacity is reserved for positions near the root, which have the largest
        // subproofs.
        let is_near_root = key.stones[ATTACKER].len() < NEAR_ROOT_STONE_COUNT;
        let max_lemma_count = if is_near_root { self.capacity } else { self.capacity / 2 };
        if self.lemmas.len() >= max_lemma_count {
            return;
        }
        if self.lemmas.try_reserve(1).is_ok() {
            self.lemmas.insert(key, lemma);
        } else {
            self.capacity = self.lemmas.len();
        }
    }

    /// Writes a node where the side that the proof favours is to move.
    fn write_or_node(&mut self, node: &Node<C, L>) -> Result<Zone<C>, ProofError> {
        let geometry = self.search.expander.geometry;
        let pass = node.with_pass();
        if !self.attacker_wins
            && (node.open[ATTACKER].is_empty() || self.lemmas.contains_key(&pass.key))
        {
            self.encoder.write_step(Step::Pass, 0)?;
            return Ok(self.write_node(&pass)?.zone);
        }
        let Status::Succeeds(cell) = self.search.solve_node(node).status else {
            return Err(ProofError::Unfinished);
        };
        let cell = usize::from(cell);
        self.encoder.write_step(Step::Move, cell)?;
        if node.find_gap_cells(geometry, node.key.mover(), 1).contains(cell) {
            return Ok(Zone::from_inner(if self.attacker_wins {
                BitSet::from_index(cell)
            } else {
                node.empty
            }));
        }
        Ok(self.write_node(&Box::new(node.with_move(geometry, cell)))?.zone.with(cell))
    }

    /// Writes a node where the other side is to move, so that every move must be refuted.
    fn write_and_node(&mut self, node: &Node<C, L>) -> Result<Zone<C>, ProofError> {
        let geometry = self.search.expander.geometry;
        let threats = node.find_gap_cells(geometry, node.key.mover() ^ 1, 1);
        if node.is_attacker_to_move()
            && threats.len() < 2
            && let Some(zone) = self.write_static_defence(node)?
        {
            return Ok(zone);
        }
        self.encoder.write_step(Step::Replies, 0)?;
        let initial_zone = if node.is_attacker_to_move() {
            Zone::default()
        } else {
            Zone::from_counter_threats(geometry, node)
        };
        let mut remaining =
            State::from_moves(self.search.expander.find_live_cells(node), initial_zone);
        for cell in threats.into_iter().take(2) {
            self.encoder.write_branch(Branch::Threat, cell)?;
            remaining.moves &= BitSet::from_index(cell);
            remaining.zone = remaining.zone.with(cell);
        }
        let pass = Box::new(node.with_pass());
        if !node.is_attacker_to_move()
            && threats.is_empty()
            && self.search.expander.find_vcf_win(&pass).is_some()
        {
            self.encoder.write_branch(Branch::Pass, 0)?;
            let zone = self.write_node(&pass)?.zone;
            remaining.moves &= zone.inner;
            remaining.zone = remaining.zone.join(zone.consume_extra_stone(node.empty));
        }
        self.refute_moves(node, &mut remaining)?;
        let zone = remaining.compute_failure(geometry, node).zone;
        if node.is_attacker_to_move() && node.can_win_in_one(DEFENDER) {
            self.encoder.write_cell_set(zone.inner - remaining.zone.inner)?;
        }
        Ok(zone)
    }

    /// Refutes `remaining.moves`, greedily choosing the stored refutation that leaves the fewest
    /// moves.
    fn refute_moves(
        &mut self,
        node: &Node<C, L>,
        remaining: &mut State<C>,
    ) -> Result<(), ProofError> {
        let geometry = self.search.expander.geometry;
        let stabilizer = geometry.find_stabilizer(&node.key.stones);
        let find_refutation = |cell: usize| {
            let cached_entry = self.search.table.get(&node.key.with_move(cell))?;
            let zone = if self.may_prune_by_zone(node, cached_entry.zone) {
                cached_entry.zone.inner
            } else {
                node.empty
            };
            matches!(cached_entry.status, Status::Succeeds(_)).then_some((cell, zone))
        };
        let mut refutations: Vec<(usize, BitSet<C>)> =
            remaining.moves.into_iter().filter_map(find_refutation).collect();
        while let Some(fallback_cell) = remaining.moves.first() {
            let count_unrefuted =
                |&(cell, zone): &(usize, BitSet<C>)| (remaining.moves & zone).without(cell).len();
            refutations.retain(|entry| {
                remaining.moves.contains(entry.0)
                    || count_unrefuted(entry) + get_min_pruned_move_count(node)
                        <= remaining.moves.len()
            });
            let best_index =
                (0..refutations.len()).min_by_key(|&index| count_unrefuted(&refutations[index]));
            let cell = best_index.map_or(fallback_cell, |index| refutations.swap_remove(index).0);
            self.encoder.write_branch(Branch::Reply, cell)?;
            let lemma = self.write_node(&Box::new(node.with_move(geometry, cell)))?;
            self.apply_refutation(node, remaining, cell, lemma.zone)?;
            for symmetry in stabilizer {
                let image = usize::from(geometry.symmetries[symmetry][cell]);
                if remaining.moves.contains(image) {
                    self.encoder.write_branch(Branch::Reply, image)?;
                    self.write_reference(lemma, symmetry)?;
                    self.apply_refutation(
                        node,
                        remaining,
                        image,
                        lemma.zone.map(geometry, symmetry),
                    )?;
                }
            }
        }
        Ok(())
    }

    /// Applies the refutation of `cell` to `remaining`. In a win, also writes whether `zone` prunes
    /// other moves.
    fn apply_refutation(
        &mut self,
        node: &Node<C, L>,
        remaining: &mut State<C>,
        cell: usize,
        zone: Zone<C>,
    ) -> Result<(), ProofError> {
        let prunes_by_zone =
            self.may_prune_by_zone(node, zone) && remaining.refute_move(node, cell, zone);
        if !prunes_by_zone {
            (remaining.moves, remaining.zone) =
                (remaining.moves.without(cell), remaining.zone.join(zone));
        }
        if self.attacker_wins {
            self.encoder.write_number(prunes_by_zone.into())?;
        }
        Ok(())
    }

    /// Returns whether `zone` may prune other moves, which adds its outer cells to the node's inner
    /// zone.
    fn may_prune_by_zone(&self, node: &Node<C, L>, zone: Zone<C>) -> bool {
        !self.minimizes_zone || zone.outer.len() < node.empty.len() / 2
    }

    fn write_static_defence(&mut self, node: &Node<C, L>) -> Result<Option<Zone<C>>, ProofError> {
        match self.search.expander.find_static_defence(node) {
            None => Ok(None),
            Some(StaticDefence::Pairing(pairs)) => {
                self.encoder.write_pairing(pairs)?;
                Ok(Some(Zone::from_pairs(pairs)))
            }
            Some(StaticDefence::Potential) => {
                self.encoder.write_step(Step::Potential, 0)?;
                Ok(Some(Zone::from_inner(
                    node.find_empty_cells_on(self.search.expander.geometry, node.open[ATTACKER]),
                )))
            }
        }
    }

    fn write_reference(&mut self, lemma: Lemma<C>, symmetry: usize) -> Result<(), ProofError> {
        Ok(self.encoder.write_reference(self.finished_count - 1 - lemma.step_index, symmetry)?)
    }
}
