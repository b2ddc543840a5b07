//! The levels below perfect. They model human errors: a bias towards attack over defence, missed
//! diagonals, and a limited search depth.

use super::level::Level;
use super::opening::restrict_opening_to_centre;
use crate::evaluation::board::Board;
use crate::game::{Position, Side};
use crate::limits::SearchMonitor;
use crate::solver::Solver;

/// The node budget of one lookahead search.
const LOOKAHEAD_NODE_BUDGET: u64 = 3_000;
/// The maximum number of moves that are checked for a forced loss.
const MAX_CHECKED_MOVE_COUNT: usize = 24;

/// A player below the perfect level, borrowed for one move.
pub(super) struct WeakenedPlayer<'a> {
    pub level: Level,
    pub rng: &'a mut fastrand::Rng,
    pub solver: &'a mut Solver,
}

impl WeakenedPlayer<'_> {
    pub fn choose_move(&mut self, position: &Position, monitor: &SearchMonitor) -> usize {
        let mover = position.turn();
        // The probabilities of detecting an own win and an opponent's win, each as [row or column,
        // diagonal].
        let detection_probabilities =
            if self.level == Level::Easy { [[0.95, 0.75], [0.7, 0.4]] } else { [[1.0; 2]; 2] };
        for (side, probabilities) in [mover, mover.other()].into_iter().zip(detection_probabilities)
        {
            for cell in position.get_empty_cells() {
                if position.completes_line(side, cell)
                    && self.rng.f64()
                        < probabilities[usize::from(is_diagonal(position, side, cell))]
                {
                    return cell;
                }
            }
        }
        let moves = self.rank_moves(position);
        if self.level != Level::Hard {
            return moves[0];
        }
        // Search for own wins one move deeper than for the opponent's, shortest first.
        let horizon = position.rules().k().clamp(4, 5) as u8 - 2;
        for move_limit in 2..=horizon + 1 {
            if let Some((true, Some(cell))) = self.solver.solve_query(
                position,
                mover,
                Some(move_limit),
                monitor,
                LOOKAHEAD_NODE_BUDGET,
            ) {
                return cell;
            }
        }
        let mut is_safe = |cell: usize| {
            let mut child = position.clone();
            child.play_unchecked(cell);
            child.outcome().is_some()
                || !matches!(
                    self.solver.solve_query(
                        &child,
                        mover.other(),
                        Some(horizon),
                        monitor,
                        LOOKAHEAD_NODE_BUDGET
                    ),
                    Some((true, _))
                )
        };
        moves
            .iter()
            .copied()
            .take(MAX_CHECKED_MOVE_COUNT)
            .find(|&cell| is_safe(cell))
            .unwrap_or(moves[0])
    }

    /// Returns the candidate moves by descending policy score, with noise that depends on the
    /// level.
    fn rank_moves(&mut self, position: &Position) -> Vec<usize> {
        let board = Board::new(position);
        let mut cells: Vec<usize> =
            restrict_opening_to_centre(position, board.get_candidate_moves()).into_iter().collect();
        // The probability of including the defence score, and the maximum noise added to a move's
        // rank.
        let (defence_probability, rank_noise) = match (self.level, position.rules().k()) {
            (Level::Easy, ..=3) => (0.3, 16.0),
            (Level::Easy, _) => (0.3, 7.0),
            (Level::Medium, ..=3) => (0.4, 12.0),
            (Level::Medium, _) => (0.8, 3.0),
            (_, ..=3) => (1.0, 4.0),
            _ => (1.0, 2.5),
        };
        let considers_defence = self.rng.f64() < defence_probability;
        cells.sort_by_cached_key(|&cell| {
            let [attack_score, defence_score] = board.get_policy_scores(cell);
            (-attack_score - if considers_defence { defence_score } else { 0 }, self.rng.u32(..))
        });
        let mut noisy_ranks: Vec<(f64, usize)> =
            (0..).map(|rank| f64::from(rank) + rank_noise * self.rng.f64()).zip(cells).collect();
        noisy_ranks.sort_by(|a, b| a.0.total_cmp(&b.0));
        noisy_ranks.into_iter().map(|(_, cell)| cell).collect()
    }
}

fn is_diagonal(position: &Position, side: Side, cell: usize) -> bool {
    let rules = position.rules();
    let count_stones = |direction, sign: isize| {
        let ray =
            (1..).map_while(|step_count| rules.offset_index(cell, direction, step_count * sign));
        ray.take_while(|&other_cell| position.get_mark_at(other_cell) == Some(side)).count()
    };
    [(0, 1), (1, 0)]
        .into_iter()
        .all(|direction| count_stones(direction, 1) + count_stones(direction, -1) + 1 < rules.k())
}
