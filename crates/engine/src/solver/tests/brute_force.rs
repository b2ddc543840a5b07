//! The reference implementation: memoized minimax without pruning.

use crate::game::{Outcome, Position};
use std::collections::HashMap;

/// The score of a completed win. Each ply of distance subtracts 1.
const WIN_SCORE: i32 = 1_000;

/// An outcome, and the plies to the end of a win.
pub type Value = (Option<Outcome>, Option<u32>);

#[derive(Default)]
pub struct BruteForce(HashMap<Position, i32>);

impl BruteForce {
    pub fn compute_value(&mut self, position: &Position) -> Value {
        match self.compute_score(position) {
            0 => (Some(Outcome::Draw), None),
            score => {
                let winner = if score > 0 { position.turn() } else { position.turn().other() };
                (Some(Outcome::Win(winner)), Some((WIN_SCORE - score.abs()).unsigned_abs()))
            }
        }
    }

    fn compute_score(&mut self, position: &Position) -> i32 {
        if let Some(outcome) = position.outcome() {
            return WIN_SCORE * outcome.score_for(position.turn());
        }
        if let Some(&score) = self.0.get(position) {
            return score;
        }
        let scores =
            position.legal_moves().map(|cell| -self.compute_score(&position.after(cell).unwrap()));
        let best_score = scores.max().unwrap();
        self.0.insert(position.clone(), best_score - best_score.signum());
        best_score - best_score.signum()
    }
}
