//! The solver's query interface, which is independent of the board size.

use crate::game::{CellSet, Position, Side};
use crate::limits::SearchMonitor;
use crate::solver::dfpn::node::{ATTACKER, DEFENDER, Key};

/// The query "can the attacker force a win?" for a non-terminal position. Seven words fit any
/// board.
pub type Query = Key<7>;

/// Creates the query whether `attacker` can force a win in `position` within `horizon` own moves.
pub fn create_query(position: &Position, attacker: Side, horizon: u8) -> Query {
    let mover = if position.turn() == attacker { ATTACKER } else { DEFENDER };
    let stones = [position.stones(attacker), position.stones(attacker.other())];
    Query { stones, mover: mover as u8, horizon }
}

#[derive(Clone, Copy)]
pub struct QueryResult {
    pub attacker_wins: bool,
    /// The move by which the side to move succeeds, if it does.
    pub cell: Option<usize>,
    /// The relevance zone: an extra stone of the failing side outside it does not change the
    /// result.
    pub zone: CellSet,
}

/// The resource limits and the progress callback of one call.
pub struct Budget<'a> {
    pub monitor: &'a SearchMonitor,
    pub node_budget: u64,
    pub thread_count: usize,
    pub on_progress: &'a mut dyn FnMut(),
}
