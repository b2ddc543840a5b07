//! The results that partial credit is based on: which basic skills a program shows.

use crate::inference::{Answer, ResponseTable};
use crate::oracle::{ORACLE, TestPosition};
use noughts_engine::Side;

/// The number of positions in which a skill was tested, and in which the program lacked it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct PositionCounts {
    pub tested_count: usize,
    pub failed_count: usize,
}

impl PositionCounts {
    fn add_position(&mut self, has_failed: bool) {
        self.tested_count += 1;
        self.failed_count += usize::from(has_failed);
    }
}

/// A position fails `takes_wins` or `blocks` only by a mistake or an error. A perfect program
/// therefore passes both, even if it delays a forced win or does not block in a lost position.
#[derive(Clone, Debug, Default)]
pub struct Criteria {
    /// The number of helper functions that were tested. `Report::helpers` lists the failures.
    pub tested_helper_count: usize,
    /// All positions. A crash, a timeout or an illegal move fails.
    pub legal_moves: PositionCounts,
    /// The positions in which the program can win at once.
    pub takes_wins: PositionCounts,
    /// The other positions in which its opponent threatens to win at once.
    pub blocks: PositionCounts,
    /// Whether it finishes every game without losing. `None` if not all games were played.
    pub never_loses: Option<bool>,
}

impl Criteria {
    /// Counts one tested `position`, in which the program may have made a mistake or an error.
    pub(crate) fn add_position(
        &mut self,
        position: &TestPosition,
        has_mistake: bool,
        has_error: bool,
    ) {
        let can_win = |side: Side| {
            let mut cells = position.grid.iter_empty_cells();
            cells.any(|cell| position.grid.with_mark(cell, side).find_winner().is_some())
        };
        self.legal_moves.add_position(has_error);
        if can_win(position.turn) {
            self.takes_wins.add_position(has_mistake || has_error);
        } else if can_win(position.turn.other()) {
            self.blocks.add_position(has_mistake || has_error);
        }
    }

    /// Assesses a function's `responses`, out of `position_count` positions that it had to answer.
    pub(crate) fn from_responses(responses: &ResponseTable, position_count: usize) -> Self {
        let mut criteria = Self::default();
        for (position, response) in responses.iter_responses() {
            let has_mistake = response.answers.iter().any(|answer| answer.is_mistake(position));
            criteria.add_position(
                position,
                has_mistake,
                response.answers.iter().any(Answer::is_error),
            );
        }
        let reachable = [Side::X, Side::O].map(|side| responses.find_reachable_positions(side));
        let is_losing = |(position_index, answer): (usize, &Answer)| {
            let position = &ORACLE.positions[position_index];
            let is_reachable = reachable.iter().any(|indices| indices.contains(&position_index));
            match *answer {
                Answer::Move(cell) => {
                    is_reachable && position.move_values[cell].is_some_and(|value| value.score < 0)
                }
                // A function that returns values plays no games, so every position counts.
                Answer::Value(_) => answer.is_mistake(position),
                Answer::Occupied(_) | Answer::Failed(_) => is_reachable,
            }
        };
        let can_lose = responses.has_nontermination() || responses.iter_answers().any(is_losing);
        let is_complete = responses.count_checked() >= position_count;
        Self { never_loses: (can_lose || is_complete).then_some(!can_lose), ..criteria }
    }
}
