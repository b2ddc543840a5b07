//! Move generation.

use crate::evaluation::board::Board;
use crate::evaluation::threat::Threat;
use crate::game::CellSet;

/// The strongest threat against the side to move.
#[derive(Clone, Copy, PartialEq)]
pub enum ThreatLevel {
    Quiet,
    /// The opponent can make an unstoppable threat with its next move.
    Threatened,
    /// The opponent can win with its next move.
    Forced,
}

impl ThreatLevel {
    pub fn from_board(board: &Board) -> Self {
        if board.count_threats(board.mover ^ 1, Threat::Win) > 0 {
            Self::Forced
        } else if board.count_threats(board.mover ^ 1, Threat::Unstoppable) > 0 {
            Self::Threatened
        } else {
            Self::Quiet
        }
    }
}

/// Generates the moves that do not lose immediately. The result may be empty.
pub fn generate_moves(board: &Board, depth: i32) -> CellSet {
    let (mover, opponent) = (board.mover, board.mover ^ 1);
    match ThreatLevel::from_board(board) {
        ThreatLevel::Quiet => board.get_candidate_moves(),
        ThreatLevel::Forced => board.find_threat_cells(opponent, Threat::Win).collect(),
        ThreatLevel::Threatened => {
            let mut defences = board.empty;
            for cell in board.find_threat_cells(opponent, Threat::Unstoppable) {
                defences &= board.find_defences(opponent, cell);
            }
            let min_threat = if depth > 0 { Threat::Four } else { Threat::FourAndMore };
            defences | board.find_threat_cells(mover, min_threat).collect()
        }
    }
}

/// Generates a non-empty set of root moves, restricted to `allowed_moves` unless all of those lose
/// immediately.
pub fn generate_root_moves(board: &Board, depth: i32, allowed_moves: CellSet) -> CellSet {
    let winning_moves: CellSet = board.find_threat_cells(board.mover, Threat::Win).collect();
    let cells = if winning_moves.is_empty() { generate_moves(board, depth) } else { winning_moves };
    let losing_blocks = board.find_threat_cells(board.mover ^ 1, Threat::Unstoppable).collect();
    let move_sets = [cells & allowed_moves, cells, losing_blocks];
    move_sets.into_iter().find(|cells| !cells.is_empty()).unwrap_or(board.empty)
}
