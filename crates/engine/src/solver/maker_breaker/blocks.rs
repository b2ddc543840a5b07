//! The defender's move selection, by progressive widening: another block is evaluated only while
//! the best weighted cost exceeds a threshold.

use super::game::Game;
use super::hypergraph::Hypergraph;
use super::potentials::CellPotentials;
use super::search::{self, CanonicalKernel, Evaluation, Search};
use super::substitutes;
use super::table_entry::{BREAKER_WIN, MAKER_WIN};
use crate::bits::BitSet;

/// A second block is evaluated if the first has a weighted cost above this.
const INITIAL_WIDENING_THRESHOLD: f32 = 3.0;
/// The factor by which the threshold grows with each evaluated block.
const WIDENING_FACTOR: f32 = 2.0;
/// The potential added to a cell for each contested group whose core contains it.
const CONTENTION_BONUS: u16 = 32;
/// The increase of a block's rank penalty per unit of relative potential deficit.
const RANK_PENALTY_RATE: f32 = 2.0;

/// A game with the attacker to move, and the data that its children share.
pub struct AttackerNode<const C: usize, const L: usize> {
    pub game: Game<C, L>,
    pub group_starts: BitSet<L>,
    /// See `Matching::contention`.
    pub contention: [BitSet<C>; 4],
}

pub struct Block<const C: usize, const L: usize> {
    pub cell: usize,
    pub kernel: CanonicalKernel<C, L>,
    /// The multiplier applied to the kernel's cost when blocks are compared.
    pub rank_penalty: f32,
}

impl<const C: usize, const L: usize> Block<C, L> {
    #[inline(always)]
    pub fn compute_weighted_cost(&self) -> f32 {
        self.kernel.cost * self.rank_penalty
    }
}

/// A block that is proven to win for Breaker.
#[derive(Clone, Copy)]
pub struct Reply<const C: usize> {
    pub cell: usize,
    /// If the block leads to a pairing, the attacks at the parent that this pairing does not
    /// refute.
    pub unanswered: Option<BitSet<C>>,
}

/// A game with the defender to move.
pub struct DefenderNode<const C: usize, const L: usize> {
    pub game: Game<C, L>,
    /// The evaluated blocks that are not known to lose.
    pub blocks: Vec<Block<C, L>>,
    /// The union of the relevance zones of the refuted blocks.
    pub zone: BitSet<C>,
    /// The minimum weighted cost of `blocks`. If it exceeds `widening_threshold`, another block is
    /// evaluated.
    pub weighted_cost: f32,
    pub widening_threshold: f32,
    untried: BitSet<C>,
    tried: BitSet<C>,
    max_potential: u16,
}

impl<const C: usize, const L: usize> DefenderNode<C, L> {
    #[inline(always)]
    pub fn new(hypergraph: &Hypergraph<C, L>, game: Game<C, L>) -> Self {
        let (mut untried, mut zone) = (game.cells, BitSet::EMPTY);
        for line in game.lines {
            let gaps = game.get_free_cells(hypergraph, line);
            if gaps.len() == 1 {
                (untried, zone) = (untried & gaps, zone | gaps);
            }
        }
        let (blocks, tried) = (Vec::new(), BitSet::EMPTY);
        Self {
            game,
            blocks,
            zone,
            weighted_cost: MAKER_WIN,
            widening_threshold: 0.0,
            untried,
            tried,
            max_potential: 0,
        }
    }

    /// Returns the weighted cost above which another block is evaluated; infinite if none remains.
    pub fn get_widening_cost(&self) -> f32 {
        if self.untried.is_empty() { MAKER_WIN } else { self.widening_threshold }
    }

    /// Applies a Maker win with relevance zone `zone`, which refutes every block outside it.
    #[inline(always)]
    pub fn restrict_to_zone(&mut self, zone: BitSet<C>) {
        self.untried &= zone;
        self.zone |= zone;
        self.blocks.retain(|block| zone.contains(block.cell));
        self.update_weighted_cost();
    }

    /// Applies a Maker win with zone `kernel_zone` in the kernel that `block` leads to.
    pub fn refute_from_kernel(
        &mut self,
        hypergraph: &Hypergraph<C, L>,
        block: &Block<C, L>,
        kernel_zone: BitSet<C>,
    ) {
        let images = &hypergraph.symmetries[usize::from(block.kernel.symmetry)].cells;
        // The zone includes the paired cells, since the win may depend on their threats.
        let mut zone = self.game.cells.without(block.cell);
        for cell in block.kernel.cells {
            if !kernel_zone.contains(images[cell].into()) {
                zone = zone.without(cell);
            }
        }
        self.restrict_to_zone(zone);
    }

    #[inline(always)]
    pub fn update_weighted_cost(&mut self) {
        self.weighted_cost =
            self.blocks.iter().map(Block::compute_weighted_cost).fold(MAKER_WIN, f32::min);
    }
}

/// Evaluates blocks of `defender_node` while its weighted cost exceeds its widening threshold.
/// Returns a winning block if one is found.
#[multiversion::multiversion(targets("x86_64+avx2+bmi1+bmi2+popcnt"))]
pub fn widen_blocks<const C: usize, const L: usize>(
    search: &mut Search<C, L>,
    attacker_node: &AttackerNode<C, L>,
    defender_node: &mut DefenderNode<C, L>,
) -> Option<Reply<C>> {
    if defender_node.weighted_cost <= defender_node.get_widening_cost() {
        return None;
    }
    let hypergraph = &search.shared.hypergraph;
    let mut potentials = CellPotentials::from_game(hypergraph, &defender_node.game);
    for cells in attacker_node.contention {
        potentials.add_weight(cells, CONTENTION_BONUS);
    }
    while defender_node.weighted_cost > defender_node.widening_threshold
        && let Some(cell) = potentials.find_max_cell(defender_node.untried)
    {
        defender_node.untried = defender_node.untried.without(cell);
        if !(defender_node.game.find_dominators(hypergraph, cell) & defender_node.tried).is_empty()
        {
            continue;
        }
        defender_node.tried = defender_node.tried.with(cell);
        defender_node.max_potential = defender_node.max_potential.max(potentials.get(cell));
        let kernel = match search::evaluate_game(
            search,
            &defender_node.game.after_block(hypergraph, cell),
            &attacker_node.group_starts,
        ) {
            Evaluation::Kernel(kernel) => kernel,
            Evaluation::Lost(zone) => {
                defender_node.restrict_to_zone(zone);
                continue;
            }
            Evaluation::Paired => {
                let (game, pairs) =
                    (attacker_node.game.after_block(hypergraph, cell), &mut search.reducer.pairs);
                let fixed_cells = substitutes::assign_substitutes(
                    hypergraph,
                    &game,
                    pairs,
                    &mut search.substitutes,
                );
                return Some(Reply { cell, unanswered: Some(fixed_cells.with(cell)) });
            }
        };
        let relative_deficit =
            f32::from(defender_node.max_potential) / f32::from(potentials.get(cell).max(1)) - 1.0;
        let mut block =
            Block { cell, kernel, rank_penalty: 1.0 + RANK_PENALTY_RATE * relative_deficit };
        match search.shared.table.get(&kernel.game) {
            Some(cached_entry) if cached_entry.cost == BREAKER_WIN => {
                return Some(Reply { cell, unanswered: None });
            }
            Some(cached_entry) if cached_entry.cost == MAKER_WIN => {
                defender_node.refute_from_kernel(hypergraph, &block, cached_entry.cells);
                continue;
            }
            Some(cached_entry) => block.kernel.cost = cached_entry.cost,
            None => {}
        }
        defender_node.weighted_cost =
            defender_node.weighted_cost.min(block.compute_weighted_cost());
        defender_node.widening_threshold =
            (defender_node.widening_threshold * WIDENING_FACTOR).max(INITIAL_WIDENING_THRESHOLD);
        defender_node.blocks.push(block);
    }
    None
}
