//! The history and countermove heuristics.

use super::score::PLY;
use super::table::NO_MOVE;
use crate::game::Rules;

/// The history score of a move that always causes a cutoff.
pub const MAX_HISTORY_SCORE: i32 = 1 << 12;

#[derive(Default)]
pub struct History {
    /// For each side and cell, between `-MAX_HISTORY_SCORE` and `MAX_HISTORY_SCORE`.
    pub scores: [Vec<i32>; 2],
    /// For each side and opponent's move, the reply that last caused a cutoff.
    pub countermoves: [Vec<u16>; 2],
}

impl History {
    pub fn new(rules: Rules) -> Self {
        Self {
            scores: [(); 2].map(|()| vec![0; rules.cell_count()]),
            countermoves: [(); 2].map(|()| vec![NO_MOVE; rules.cell_count()]),
        }
    }

    /// Moves the score of `cell` towards its maximum if `caused_cutoff`, and otherwise towards its
    /// minimum. The step is quadratic in `depth`.
    pub fn update_score(&mut self, side: usize, cell: usize, depth: i32, caused_cutoff: bool) {
        let plies = (depth / PLY).clamp(0, 15) + 1;
        let target = if caused_cutoff { MAX_HISTORY_SCORE } else { -MAX_HISTORY_SCORE };
        let score = &mut self.scores[side][cell];
        *score += (target - *score) * plies * plies / 512;
    }
}
