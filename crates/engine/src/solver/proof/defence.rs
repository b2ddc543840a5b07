//! Writes a result of the Maker–Breaker search as a `defence` step of format version 2. It
//! re-evaluates each attack's blocks, which reproduces the search's pairings and kernels. Entries
//! evicted from the table are solved again.

use super::encoding::{Defence, Encoder, Step};
use super::error::ProofError;
use crate::bits::BitSet;
use crate::solver::dfpn::node::Node;
use crate::solver::maker_breaker::blocks::{self, AttackerNode, DefenderNode, Reply};
use crate::solver::maker_breaker::dfpn;
use crate::solver::maker_breaker::game::Game;
use crate::solver::maker_breaker::potentials::CellPotentials;
use crate::solver::maker_breaker::search::{self, CanonicalKernel, Evaluation, Search};
use crate::solver::maker_breaker::table_entry::{BREAKER_WIN, MAKER_WIN};
use std::collections::HashMap;

/// Half of the lemma capacity is reserved for kernels with a higher estimated cost than this.
const MIN_PRIORITY_COST: f32 = 300.0;

pub struct DefenceWriter<'a, 'e, 'o, const C: usize, const L: usize> {
    search: Search<'a, C, L>,
    encoder: &'e mut Encoder<'o>,
    /// The number of finished `answers` records, and the index of each one that can be referenced.
    finished_count: usize,
    lemmas: HashMap<Game<C, L>, usize>,
    capacity: usize,
}

impl<'a, 'e, 'o, const C: usize, const L: usize> DefenceWriter<'a, 'e, 'o, C, L> {
    /// `memory_bytes` bounds the lemma map. With less, more defences are duplicated instead of
    /// referenced.
    pub fn new(
        search: Search<'a, C, L>,
        memory_bytes: usize,
        encoder: &'e mut Encoder<'o>,
    ) -> Self {
        // During a resize, a hash map needs 3.5 times the size of its entries.
        let capacity = memory_bytes / 4 / size_of::<(Game<C, L>, usize)>();
        Self { search, encoder, finished_count: 0, lemmas: HashMap::new(), capacity }
    }

    /// Writes the step for `node`, which must be a proven Breaker win with the attacker to move.
    pub fn write_step(&mut self, node: &Node<C, L>) -> Result<(), ProofError> {
        self.encoder.write_step(Step::Defence, 0)?;
        self.write_game(&Game::from_node(&self.search.shared.hypergraph, node), BitSet::EMPTY)
    }

    fn write_game(&mut self, game: &Game<C, L>, group_starts: BitSet<L>) -> Result<(), ProofError> {
        let evaluation = search::evaluate_game(&mut self.search, game, &group_starts);
        self.write_pairs()?;
        match evaluation {
            Evaluation::Paired => Ok(()),
            Evaluation::Lost(_) => Err(ProofError::Unfinished),
            Evaluation::Kernel(kernel) => self.write_kernel(&kernel),
        }
    }

    /// Writes the reducer's pairs.
    fn write_pairs(&mut self) -> Result<(), ProofError> {
        let pairs = &self.search.reducer.pairs;
        if !pairs.is_empty() {
            self.encoder.write_defence(Defence::Pairs, pairs.len())?;
        }
        Ok(pairs.iter().try_for_each(|&pair| self.encoder.write_members(pair))?)
    }

    fn write_kernel(&mut self, kernel: &CanonicalKernel<C, L>) -> Result<(), ProofError> {
        if kernel.symmetry != 0 {
            self.encoder.write_defence(Defence::Mirror, kernel.symmetry.into())?;
        }
        if let Some(index) = self.lemmas.get(&kernel.game) {
            return Ok(self
                .encoder
                .write_defence(Defence::Same, self.finished_count - 1 - index)?);
        }
        let entry = dfpn::search_node(&mut self.search, kernel, MAKER_WIN);
        if entry.cost != BREAKER_WIN || self.search.should_stop() {
            return Err(ProofError::Unfinished);
        }
        let attacker_node = dfpn::prepare_attacker_node(
            &mut self.search,
            &CanonicalKernel { group_starts: entry.group_starts, ..*kernel },
            0,
        );
        let reducer = &mut self.search.reducer;
        if reducer.matching.deficiency == 0 {
            reducer.pairs =
                reducer.matching.groups.iter().map(|group| group.matched_cells).collect();
            return self.write_pairs();
        }
        self.write_answers(&attacker_node)?;
        let max_lemma_count =
            if kernel.cost > MIN_PRIORITY_COST { self.capacity } else { self.capacity / 2 };
        if self.lemmas.len() < max_lemma_count && self.lemmas.try_reserve(1).is_ok() {
            self.lemmas.insert(kernel.game, self.finished_count);
        }
        self.finished_count += 1;
        Ok(())
    }

    fn write_answers(&mut self, attacker_node: &AttackerNode<C, L>) -> Result<(), ProofError> {
        let hypergraph = &self.search.shared.hypergraph;
        let potentials = Box::new(CellPotentials::from_game(hypergraph, &attacker_node.game));
        self.encoder.write_defence(Defence::Answers, 0)?;
        // Write the pairings first, because each may make some exchanges unnecessary.
        let (mut unrefuted, mut exchanges) =
            (attacker_node.game.find_undominated_attacks(hypergraph), Vec::new());
        let mut unvisited = unrefuted;
        while let Some(attack) = potentials.find_max_cell(unvisited & unrefuted) {
            unvisited = unvisited.without(attack);
            let mut defender_node =
                DefenderNode::new(hypergraph, attacker_node.game.after_attack(hypergraph, attack));
            match blocks::widen_blocks(&mut self.search, attacker_node, &mut defender_node) {
                Some(Reply { cell, unanswered: Some(cells) }) => {
                    unrefuted &= self.write_substitutable_pairing(cell, cells)?
                }
                reply => exchanges.push((attack, defender_node, reply)),
            }
        }
        for (attack, mut defender_node, reply) in exchanges {
            if !unrefuted.contains(attack) {
                continue;
            }
            match reply
                .or_else(|| self.find_reply(attacker_node, &mut defender_node))
                .ok_or(ProofError::Unfinished)?
            {
                Reply { cell, unanswered: Some(cells) } => {
                    unrefuted &= self.write_substitutable_pairing(cell, cells)?
                }
                Reply { cell, unanswered: None } => {
                    self.encoder.write_exchange(attack, cell)?;
                    self.write_game(
                        &defender_node.game.after_block(hypergraph, cell),
                        attacker_node.group_starts,
                    )?;
                    unrefuted = unrefuted.without(attack);
                }
            }
        }
        Ok(())
    }

    /// Finds a winning block. The search may have used one beyond the initial widening threshold.
    fn find_reply(
        &mut self,
        attacker_node: &AttackerNode<C, L>,
        defender_node: &mut DefenderNode<C, L>,
    ) -> Option<Reply<C>> {
        let mut reply = None;
        while reply.is_none() && defender_node.get_widening_cost() != MAKER_WIN {
            defender_node.widening_threshold = 0.0;
            reply = blocks::widen_blocks(&mut self.search, attacker_node, defender_node);
        }
        reply.or_else(|| {
            dfpn::search_defender_node(&mut self.search, attacker_node, defender_node, MAKER_WIN)
        })
    }

    /// Writes `block` and the pairing that the search last found. Returns `unanswered` unchanged.
    fn write_substitutable_pairing(
        &mut self,
        block: usize,
        unanswered: BitSet<C>,
    ) -> Result<BitSet<C>, ProofError> {
        let substitutes = &self.search.substitutes;
        let (substitutable_pairs, fixed_pairs) =
            self.search.reducer.pairs.split_at(substitutes.len());
        self.encoder.write_block(block)?;
        self.encoder.write_number(substitutable_pairs.len())?;
        for (&pair, &stand_in) in substitutable_pairs.iter().zip(substitutes) {
            self.encoder.write_members(pair)?;
            self.encoder.write_members(stand_in)?;
        }
        self.encoder.write_number(fixed_pairs.len())?;
        for &pair in fixed_pairs {
            self.encoder.write_members(pair)?;
        }
        Ok(unanswered)
    }
}
