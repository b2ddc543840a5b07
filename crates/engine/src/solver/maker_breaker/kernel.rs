//! Kernelization of a game with the attacker to move, by partial pairings.
//!
//! Any disjoint pairs are sound: the defender answers a stone on a pair with its partner, which
//! blocks every line that contains a pair, and plays the remaining game as if the attacker owned
//! every paired cell.

use super::game::Game;
use super::hypergraph::Hypergraph;
use super::matching::Matching;
use super::regrouping;
use crate::bits::BitSet;

pub enum Reduction<const C: usize, const L: usize> {
    /// Every line contains a pair.
    Paired,
    /// The attacker wins by threats, on these cells.
    Lost(BitSet<C>),
    /// The lines that contain no pair, with the paired cells assigned to the attacker.
    Kernel(Game<C, L>),
}

pub struct Reducer<const C: usize> {
    /// The pairs of the last reduction.
    pub pairs: Vec<BitSet<C>>,
    pub matching: Matching<C>,
    /// The lines of the matching, in its order.
    lines: Vec<u16>,
}

impl<const C: usize> Reducer<C> {
    pub fn new() -> Self {
        Self { pairs: Vec::new(), matching: Matching::new(), lines: Vec::new() }
    }

    /// Reduces `game`. A group starts at each line in `group_starts`, so a game inherits its
    /// parent's groups.
    #[inline(always)]
    pub fn reduce<const L: usize>(
        &mut self,
        hypergraph: &Hypergraph<C, L>,
        mut game: Game<C, L>,
        group_starts: BitSet<L>,
    ) -> Reduction<C, L> {
        self.pairs.clear();
        let mut is_matched = false;
        loop {
            let initial_pair_count = self.pairs.len();
            if let Err(cells) = self.pair_forced_lines(hypergraph, &mut game) {
                return Reduction::Lost(cells | self.collect_paired_cells());
            }
            if is_matched && self.pairs.len() == initial_pair_count {
                return Reduction::Kernel(game);
            }
            self.compute_matching(hypergraph, &game, group_starts);
            regrouping::run_hill_climbing(&mut self.matching);
            if self.matching.deficiency == 0 {
                self.pairs.extend(self.matching.groups.iter().map(|group| group.matched_cells));
                return Reduction::Paired;
            }
            let lines = game.lines;
            self.extract_kernel(&mut game);
            if game.lines == lines {
                return Reduction::Kernel(game);
            }
            is_matched = true;
        }
    }

    /// Computes the matching of `game`, in which every line must have at least two free cells.
    #[inline(always)]
    pub fn compute_matching<const L: usize>(
        &mut self,
        hypergraph: &Hypergraph<C, L>,
        game: &Game<C, L>,
        group_starts: BitSet<L>,
    ) {
        self.lines.clear();
        self.matching.match_lines(game.lines.into_iter().map(|line| {
            self.lines.push(line as u16);
            (game.get_free_cells(hypergraph, line), group_starts.contains(line))
        }));
    }

    /// Returns the first line of each group, after mapping the lines by the permutation `images`.
    #[inline(always)]
    pub fn compute_group_starts<const L: usize>(&self, images: &[u16]) -> BitSet<L> {
        let image = |index: usize| usize::from(images[usize::from(self.lines[index])]);
        let mut group_starts = BitSet::EMPTY;
        for group in &self.matching.groups {
            group_starts = group_starts
                .with(image(group.line_range().start).min(image(group.line_range().end - 1)));
        }
        group_starts
    }

    /// Pairs and removes the groups that can be matched to cells outside the remaining lines.
    #[inline(always)]
    fn extract_kernel<const L: usize>(&mut self, game: &mut Game<C, L>) {
        game.cells = self.matching.extract_kernel();
        for group in &self.matching.groups {
            if !group.is_in_kernel {
                self.pairs.push(group.matched_cells);
                for &line in &self.lines[group.line_range()] {
                    game.lines = game.lines.without(line.into());
                }
            }
        }
    }

    #[inline(always)]
    fn collect_paired_cells(&self) -> BitSet<C> {
        self.pairs.iter().fold(BitSet::EMPTY, |cells, &pair| cells | pair)
    }

    /// Pairs each two-cell line that has a cell on no other line: the attacker can take the other
    /// cell at any time, and the forced block affects no other line. Returns `Err` with the cells
    /// of a win if a line has one free cell, or if two two-cell lines intersect.
    #[inline(always)]
    fn pair_forced_lines<const L: usize>(
        &mut self,
        hypergraph: &Hypergraph<C, L>,
        game: &mut Game<C, L>,
    ) -> Result<(), BitSet<C>> {
        loop {
            let (mut covered_once, mut covered_twice, mut short_lines) =
                (BitSet::EMPTY, BitSet::EMPTY, BitSet::<L>::EMPTY);
            for line in game.lines {
                let gaps = game.get_free_cells(hypergraph, line);
                covered_twice |= covered_once & gaps;
                covered_once |= gaps;
                short_lines = short_lines.with_if(line, gaps.len() <= 2);
            }
            let (mut threatened, mut forced_line) = (BitSet::EMPTY, None);
            for line in short_lines {
                let gaps = game.get_free_cells(hypergraph, line);
                if gaps.len() == 1 {
                    return Err(gaps);
                }
                if !(gaps & threatened).is_empty() {
                    return Err(gaps | threatened);
                }
                threatened |= gaps;
                if !(gaps - covered_twice).is_empty() {
                    forced_line = Some(line);
                }
            }
            let Some(line) = forced_line else { return Ok(()) };
            let pair = game.get_free_cells(hypergraph, line);
            self.pairs.push(pair);
            game.lines = game.lines.without(line);
            if let Some(shared_cell) = (pair & covered_twice).first() {
                *game = game.after_attack(hypergraph, shared_cell);
            }
            game.cells -= pair;
        }
    }
}
