//! Multi-PV search: estimates for the best few moves.

use super::choice::Estimate;
use super::opening::restrict_opening_to_centre;
use super::player::Opponent;
use crate::game::Position;
use crate::limits::{Limits, SearchMonitor};

impl Opponent {
    /// Returns estimates for up to `max_count` distinct moves in `position`, best first. Returns
    /// fewer if the other moves appear to lose immediately, and none if the game is over. Set a
    /// time or node limit in `limits`, or the search may not finish.
    pub fn estimate_moves(
        &mut self,
        position: &Position,
        max_count: usize,
        limits: &Limits,
    ) -> Vec<Estimate> {
        let monitor = SearchMonitor::start(limits);
        let mut remaining_moves = restrict_opening_to_centre(position, position.get_empty_cells());
        let mut estimates = Vec::new();
        while position.outcome().is_none()
            && estimates.len() < max_count
            && !remaining_moves.is_empty()
        {
            let move_limits =
                monitor.get_remaining_limits().scale_by(1.0 / (max_count - estimates.len()) as f64);
            let estimate = self.as_full_strength_player().estimate(
                position,
                remaining_moves,
                &move_limits,
                &monitor,
            );
            // The search returns a move outside `remaining_moves` only if all of those lose
            // immediately.
            let index = position.rules().get_index(estimate.line[0]);
            let Some(index) = index.filter(|&index| remaining_moves.contains(index)) else { break };
            remaining_moves = remaining_moves.without(index);
            estimates.push(estimate);
        }
        let get_evaluation = |estimate: &Estimate| estimate.get_evaluation_for(position.turn());
        estimates.sort_by(|left, right| get_evaluation(right).total_cmp(&get_evaluation(left)));
        estimates
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::opponent::level::Level;
    use std::collections::BTreeSet;

    fn list_candidate_moves(moves: &[&str]) -> Vec<String> {
        let mut position = Position::new("gomoku".parse().unwrap(), crate::game::Side::X);
        for cell in moves {
            position.play(cell.parse().unwrap()).unwrap();
        }
        let limits = Limits::none().nodes(6_000);
        let estimates = Opponent::new(Level::Perfect, 0).estimate_moves(&position, 3, &limits);
        estimates.iter().map(|estimate| estimate.line[0].to_string()).collect()
    }

    #[test]
    fn returns_distinct_candidates_in_quiet_position() {
        assert_eq!(BTreeSet::from_iter(list_candidate_moves(&["h8", "h9"])).len(), 3);
    }

    #[test]
    fn returns_only_forced_block() {
        assert_eq!(list_candidate_moves(&["h8", "g8", "i8", "a1", "j8", "a15", "k8"]), ["l8"]);
    }
}
