//! Iterative deepening with aspiration windows.

use super::movegen::{self, ThreatLevel};
use super::node_counter::NodeCounter;
use super::ordering::MoveOrder;
use super::score::{DECISIVE_SCORE, MAX_PLY, PLY, WIN_SCORE};
use super::search::Search;
use super::search_tables::SearchTables;
use crate::evaluation::board::Board;
use crate::evaluation::threat::Threat;
use crate::game::{CellSet, Position};
use crate::limits::SearchMonitor;

/// The maximum length of the reported principal variation, in plies.
const MAX_PV_LENGTH: usize = 12;
/// The search stops after this many consecutive iterations with a decisive score.
const MAX_DECISIVE_ITERATIONS: u32 = 4;
/// The minimum depth at which an aspiration window is used.
const ASPIRATION_DEPTH: i32 = 4 * PLY;
/// The initial half-width of the window. It triples after each fail-high or fail-low, and the
/// window becomes infinite once it exceeds `MAX_ASPIRATION_DELTA`.
const MIN_ASPIRATION_DELTA: i32 = 60;
const MAX_ASPIRATION_DELTA: i32 = 500;
const FULL_WINDOW_DELTA: i32 = 2 * WIN_SCORE;

/// The result of a search, from the perspective of the side to move.
#[derive(Clone, Debug)]
pub struct SearchResult {
    pub score: i32,
    pub depth: u32,
    /// The principal variation; never empty.
    pub principal_variation: Vec<usize>,
}

/// Searches the non-terminal `position` until `monitor` reaches a limit. The root move is one of
/// `allowed_moves`, unless all of those lose immediately.
pub fn search_position(
    position: &Position,
    allowed_moves: CellSet,
    tables: &mut SearchTables,
    monitor: &SearchMonitor,
) -> SearchResult {
    tables.prepare(position);
    let board = Board::new(position);
    let sum_policy_scores = |&cell: &usize| board.get_policy_scores(cell).iter().sum::<i32>();
    let fallback_move = movegen::generate_root_moves(&board, PLY, allowed_moves)
        .into_iter()
        .max_by_key(sum_policy_scores);
    let line = vec![fallback_move.expect("an unfinished position has a move")];
    let max_depth = board.empty.len().min(MAX_PLY / 2) as u32;
    let (node_counter, ordering) = (NodeCounter::new(monitor), MoveOrder::new(position.rules()));
    let mut search =
        Search { board, tables, node_counter, ordering, allowed_moves, root_best: None };
    let mut result = SearchResult { score: search.evaluate(), depth: 0, principal_variation: line };
    let mut decisive_iteration_count = 0;
    for depth in 1..=max_depth {
        let score = search_with_aspiration(&mut search, depth as i32 * PLY, result.score);
        // A move that improved on the previous best is valid even if the iteration was interrupted.
        if let Some((best_move, partial_score)) = search.root_best.take() {
            result.principal_variation =
                extract_principal_variation(&mut search.board, search.tables, best_move);
            result.score = partial_score;
        }
        if monitor.is_expired() {
            break;
        }
        (result.score, result.depth) = (score, depth);
        decisive_iteration_count =
            if score.abs() > DECISIVE_SCORE { decisive_iteration_count + 1 } else { 0 };
        if decisive_iteration_count >= MAX_DECISIVE_ITERATIONS || monitor.check_limits() {
            break;
        }
    }
    result
}

/// Searches with a window centred on `previous_score`, and widens it until it contains the score.
fn search_with_aspiration(search: &mut Search, depth: i32, previous_score: i32) -> i32 {
    let mut delta = if depth < ASPIRATION_DEPTH { FULL_WINDOW_DELTA } else { MIN_ASPIRATION_DELTA };
    loop {
        let (alpha, beta) =
            ((previous_score - delta).max(-WIN_SCORE), (previous_score + delta).min(WIN_SCORE));
        let score = search.search(depth, alpha, beta, 0);
        let is_in_window = alpha < score && score < beta;
        if is_in_window || delta == FULL_WINDOW_DELTA || search.node_counter.is_limit_reached() {
            return score;
        }
        delta = if delta > MAX_ASPIRATION_DELTA { FULL_WINDOW_DELTA } else { delta * 3 };
    }
}

/// Follows the table's best moves from `first_move`, and the forced moves, which the table does not
/// store.
fn extract_principal_variation(
    board: &mut Board,
    tables: &SearchTables,
    first_move: usize,
) -> Vec<usize> {
    let mut line = Vec::new();
    let mut cell = first_move;
    while cell < board.rules.cell_count()
        && board.empty.contains(cell)
        && line.len() < MAX_PV_LENGTH
    {
        let ends_game = board.get_threat(board.mover, cell) == Threat::Win;
        line.push(cell);
        board.make(cell);
        let next_move = match ThreatLevel::from_board(board) {
            ThreatLevel::Forced => movegen::generate_root_moves(board, PLY, board.empty).first(),
            _ => tables.table.get(board.compute_key()).map(|entry| entry.best_move.into()),
        };
        match next_move {
            Some(next_move) if !ends_game => cell = next_move,
            _ => break,
        }
    }
    for &cell in line.iter().rev() {
        board.undo(cell);
    }
    line
}
