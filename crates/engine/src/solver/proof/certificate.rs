//! Certificates that the attacker cannot win, found for a whole query outside the df-pn search.
//! They are never stored in its table, so its own proofs need only format version 1.

use crate::bits::BitSet;
use crate::solver::dfpn::geometry::Geometry;
use crate::solver::dfpn::node::{ATTACKER, Node};
use crate::solver::dfpn::pruning::zone::Zone;
use crate::solver::dfpn::state::State;
use crate::solver::maker_breaker::tile::Tile;

#[derive(Clone)]
pub struct NoWinCertificate {
    /// The defender's first move, if the defender is to move. `None` denotes a pass.
    pub block: Option<usize>,
    pub strategy: DefenceStrategy,
}

/// The strategy that prevents the attacker, moving first, from completing a line.
#[derive(Clone)]
pub enum DefenceStrategy {
    Pairing(Vec<[u16; 2]>),
    Tiling(Vec<Tile>),
    /// A strategy stored in the table of the Maker–Breaker search.
    MakerBreaker,
}

impl DefenceStrategy {
    pub fn compute_zone<const C: usize, const L: usize>(
        &self,
        geometry: &Geometry<C, L>,
        node: &Node<C, L>,
    ) -> Zone<C> {
        match self {
            Self::Pairing(pairs) => Zone::from_pairs(pairs),
            Self::Tiling(tiles) => {
                let cells = tiles.iter().map(|tile| tile.map_to_board(tile.game.cells).resize());
                Zone::from_inner(cells.fold(BitSet::EMPTY, |union, cells| union | cells))
            }
            Self::MakerBreaker => {
                Zone::from_inner(node.find_empty_cells_on(geometry, node.open[ATTACKER]))
            }
        }
    }

    /// Returns the lowest proof format version that can encode this strategy.
    pub fn get_format_version(&self) -> u8 {
        if matches!(self, Self::Pairing(_)) { 1 } else { 2 }
    }
}

impl NoWinCertificate {
    pub fn from_maker_breaker(block: Option<usize>) -> Self {
        Self { block, strategy: DefenceStrategy::MakerBreaker }
    }

    pub fn to_state<const C: usize, const L: usize>(
        &self,
        geometry: &Geometry<C, L>,
        node: &Node<C, L>,
    ) -> State<C> {
        let zone = self.strategy.compute_zone(geometry, node);
        if node.is_attacker_to_move() {
            return State::from_failure(zone);
        }
        // If a pass suffices, so does any move; prefer a cell in the zone.
        State::from_success(
            self.block.or(zone.inner.first()).or(node.empty.first()).unwrap_or(0),
            zone,
        )
    }
}
