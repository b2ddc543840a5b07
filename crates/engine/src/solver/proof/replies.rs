//! Builds a `replies` step from independently written subproofs: selects those that refute every
//! move of a node, computes the resulting zone, and writes the bytes between them.

use super::encoding::{Branch, Encoder, Step};
use crate::bits::BitSet;
use crate::game::CellSet;
use crate::solver::dfpn::geometry::Geometry;
use crate::solver::dfpn::node::{ATTACKER, DEFENDER, Node};
use crate::solver::dfpn::pruning::zone::Zone;
use std::io;

/// The bit-set widths that fit every board. Joining is too infrequent to need narrower ones.
pub type WideGeometry = Geometry<7, 24>;
pub type WideNode = Node<7, 24>;

/// A proof that the side to move fails after playing `cell`, or after a pass if that is `None`.
#[derive(Clone, Copy)]
pub struct Refutation {
    pub cell: Option<usize>,
    pub zone: Zone<7>,
}

/// The moves of a node that are not yet refuted.
#[derive(Clone, Copy)]
pub struct UnrefutedMoves {
    pub cells: CellSet,
    stabilizer: BitSet<1>,
}

impl UnrefutedMoves {
    pub fn new(geometry: &WideGeometry, node: &WideNode) -> Self {
        let mut cells =
            node.find_empty_cells_on(geometry, node.open[ATTACKER] | node.open[DEFENDER]);
        for threat in find_threats(geometry, node) {
            cells &= BitSet::from_index(threat);
        }
        Self { cells, stabilizer: geometry.find_stabilizer(&node.key.stones) }
    }

    /// Returns one move from each symmetry class.
    pub fn find_canonical_moves(&self, geometry: &WideGeometry) -> CellSet {
        let is_canonical = |&cell: &usize| {
            let mut images =
                self.stabilizer.into_iter().map(|symmetry| geometry.symmetries[symmetry][cell]);
            images.all(|image| usize::from(image) >= cell)
        };
        self.cells.into_iter().filter(is_canonical).collect()
    }

    /// Removes `cell` and its symmetric images.
    pub fn remove_move(&mut self, geometry: &WideGeometry, cell: usize) {
        for symmetry in self.stabilizer.with(0) {
            self.cells = self.cells.without(geometry.symmetries[symmetry][cell].into());
        }
    }

    /// Removes every move that `refutation` or one of its symmetric images refutes.
    pub fn apply_refutation(&mut self, geometry: &WideGeometry, refutation: Refutation) {
        for symmetry in self.stabilizer.with(0) {
            self.cells = refutation.apply_symmetry(geometry, symmetry).find_unrefuted(self.cells);
        }
    }
}

impl Refutation {
    fn apply_symmetry(self, geometry: &WideGeometry, symmetry: usize) -> Self {
        if symmetry == 0 {
            return self;
        }
        let cell = self.cell.map(|cell| geometry.symmetries[symmetry][cell].into());
        Self { cell, zone: self.zone.map(geometry, symmetry) }
    }

    fn exclude_own_move(&self, moves: CellSet) -> CellSet {
        self.cell.map_or(moves, |cell| moves.without(cell))
    }

    fn find_unrefuted(&self, moves: CellSet) -> CellSet {
        self.exclude_own_move(moves) & self.zone.inner
    }
}

/// One branch: a refutation, or a reference to its symmetric image.
#[derive(Clone, Copy)]
struct BranchSpec {
    refutation: u16,
    symmetry: u8,
    cell: Option<u16>,
    prunes_by_zone: bool,
}

/// A `replies` step, excluding the steps of its subproofs.
pub struct Replies {
    is_win: bool,
    threats: Vec<usize>,
    branches: Vec<BranchSpec>,
    /// The cells added to the zone of a no-win proof that depends on a defender's threat.
    extra_zone_cells: Option<Box<CellSet>>,
    pub zone: Zone<7>,
}

impl Replies {
    /// Greedily selects `refutations` that cover every move, or returns an unrefuted move as `Err`.
    /// The side to move must have at least one relevant move and no immediate win.
    pub fn select_refutations(
        geometry: &WideGeometry,
        node: &WideNode,
        refutations: &[Refutation],
    ) -> Result<Self, usize> {
        let is_win = !node.is_attacker_to_move();
        let threats: Vec<usize> = find_threats(geometry, node).collect();
        let mut zone =
            if is_win { Zone::from_counter_threats(geometry, node) } else { Zone::default() };
        zone.inner |= threats.iter().copied().collect();
        let (mut remaining, mut branches) = (UnrefutedMoves::new(geometry, node), Vec::new());
        while let Some(unanswered) = remaining.cells.first() {
            let count_unrefuted =
                |index: &usize| refutations[*index].find_unrefuted(remaining.cells).len();
            let best_index = (0..refutations.len()).min_by_key(count_unrefuted);
            let index = best_index
                .filter(|best_index| count_unrefuted(best_index) < remaining.cells.len())
                .ok_or(unanswered)?;
            for symmetry in remaining.stabilizer.with(0) {
                let image = refutations[index].apply_symmetry(geometry, symmetry);
                let unrefuted = image.find_unrefuted(remaining.cells);
                if unrefuted == remaining.cells {
                    continue;
                }
                let prunes_by_zone = unrefuted != image.exclude_own_move(remaining.cells);
                let consumes_extra_stone = is_win && prunes_by_zone;
                let child_zone = if consumes_extra_stone {
                    image.zone.consume_extra_stone(node.empty)
                } else {
                    image.zone
                };
                (zone, remaining.cells) = (zone.join(child_zone), unrefuted);
                let cell = image.cell.map(|cell| cell as u16);
                let (refutation, symmetry) = (index as u16, symmetry as u8);
                branches.push(BranchSpec { refutation, symmetry, cell, prunes_by_zone });
            }
        }
        let mut extra_zone_cells = None;
        if !is_win && !threats.is_empty() {
            let extended_zone = zone.with_two_cells_per_line(geometry, node);
            (extra_zone_cells, zone) =
                (Some(Box::new(extended_zone.inner - zone.inner)), extended_zone);
        }
        Ok(Self { is_win, threats, branches, extra_zone_cells, zone })
    }

    /// Returns the indices of the selected refutations.
    pub fn iter_selected_indices(&self) -> impl Iterator<Item = usize> {
        let originals = self.branches.iter().filter(|branch| branch.symmetry == 0);
        originals.map(|branch| branch.refutation.into())
    }

    /// Writes the step. `write_steps` is called with n to write the subproof of the nth selected
    /// refutation.
    pub fn write(
        &self,
        encoder: &mut Encoder,
        mut write_steps: impl FnMut(&mut Encoder, usize) -> io::Result<()>,
    ) -> io::Result<()> {
        encoder.write_step(Step::Replies, 0)?;
        for &cell in &self.threats {
            encoder.write_branch(Branch::Threat, cell)?;
        }
        let mut written_count = 0;
        for branch in &self.branches {
            match branch.cell {
                Some(cell) => encoder.write_branch(Branch::Reply, cell.into())?,
                None => encoder.write_branch(Branch::Pass, 0)?,
            }
            // Symmetric images directly follow their original, so the reference distance is 0.
            match branch.symmetry {
                0 => {
                    write_steps(encoder, written_count)?;
                    written_count += 1;
                }
                symmetry => encoder.write_reference(0, symmetry.into())?,
            }
            if self.is_win && branch.cell.is_some() {
                encoder.write_number(branch.prunes_by_zone.into())?;
            }
        }
        self.extra_zone_cells.as_deref().map_or(Ok(()), |&cells| encoder.write_cell_set(cells))
    }
}

/// Returns up to two cells where the opponent would complete a line. Two already decide the game.
fn find_threats(geometry: &WideGeometry, node: &WideNode) -> impl Iterator<Item = usize> + use<> {
    node.find_gap_cells(geometry, node.key.mover() ^ 1, 1).into_iter().take(2)
}
