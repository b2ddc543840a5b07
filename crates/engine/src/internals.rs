//! The private items that `noughts-training` uses. They may change in any release.

pub use crate::bits::BitSet;
pub use crate::limits::SearchMonitor;
pub use crate::solver::portfolio::query::create_query;

use crate::game::{CellSet, Position};

pub mod alpha_beta {
    pub use crate::alpha_beta::*;
}

pub mod dfpn {
    pub use crate::solver::dfpn::{expand, geometry, node, parallel, search, state, weights};
}

pub mod evaluation {
    pub use crate::evaluation::{
        accumulator, board, network, pattern_scores, policy, threat, weights,
    };
}

pub mod maker_breaker {
    pub use crate::solver::maker_breaker::{
        blocks, dfpn, features, game, network, potentials, regrouping, search, table_entry,
    };
}

/// Plays the empty cell `index` in the non-terminal `position`, without validation.
pub fn play_unchecked(position: &mut Position, index: usize) {
    position.play_unchecked(index);
}

/// Returns the indices of the empty cells of `position`.
pub fn get_empty_cells(position: &Position) -> CellSet {
    position.get_empty_cells()
}
