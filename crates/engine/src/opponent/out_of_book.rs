//! The search for a proven win in a position just past a leaf of the book.

use super::full_strength::FullStrengthPlayer;
use crate::game::Position;
use crate::limits::SearchMonitor;

/// The node budget of the first iteration. It triples in each iteration.
const INITIAL_NODE_BUDGET: u64 = 20_000;
/// Positions past the book evaluate well above this. A lower evaluation with a budget of at least
/// `MIN_RELIABLE_NODE_BUDGET` indicates that the game deviated from the book.
const MIN_EVALUATION: f64 = 0.3;
const MIN_RELIABLE_NODE_BUDGET: u64 = 150_000;

/// Returns a proven winning move. It alternates between the solver and the alpha-beta search,
/// because the solver can be slow to select a quiet move that it then proves quickly.
pub(super) fn prove_winning_move(
    player: &mut FullStrengthPlayer,
    position: &Position,
    monitor: &SearchMonitor,
) -> Option<usize> {
    let (mover, mut node_budget) = (position.turn(), INITIAL_NODE_BUDGET);
    while !monitor.check_limits() {
        if let Some((wins, cell)) =
            player.solver.solve_query(position, mover, None, monitor, node_budget)
        {
            return cell.filter(|_| wins);
        }
        let limits = monitor.get_remaining_limits().with_max_nodes(node_budget);
        let estimate = player.estimate(position, position.get_empty_cells(), &limits, monitor);
        let evaluation = estimate.get_evaluation_for(mover);
        if node_budget >= MIN_RELIABLE_NODE_BUDGET && evaluation < MIN_EVALUATION {
            return None;
        }
        let child = position.after(estimate.line[0]).ok()?;
        if child.outcome().is_none()
            && let Some((true, _)) =
                player.solver.solve_query(&child, mover, None, monitor, node_budget)
        {
            return position.rules().get_index(estimate.line[0]);
        }
        node_budget = node_budget.saturating_mul(3);
    }
    None
}
