//! Finds the mistakes that decided a finished game.

use super::evaluator::PositionEvaluator;
use crate::values::{ResultName, SideName};
use noughts_engine::{Cell, Outcome, Position, Side, Stop};
use noughts_messages::Message;
use serde::Serialize;
use ts_rs::TS;

/// The maximum number of the loser's unsolved positions to estimate. It bounds the response time.
const MAX_ESTIMATE_COUNT: usize = 12;
/// Above this evaluation for the loser, the game counts as undecided, so earlier moves are not
/// examined.
const UNDECIDED_THRESHOLD: f64 = -0.2;

/// A move that provably worsened the mover's game-theoretic result.
#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
struct ProvenMistake {
    move_index: usize,
    side: SideName,
    cell: String,
    result_before: ResultName,
    result_after: ResultName,
    better_move: String,
}

/// The move that probably lost the game, according to the heuristic search.
#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
struct LikelyMistake {
    move_index: usize,
    side: SideName,
    cell: String,
    better_move: String,
}

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Review {
    proven_mistakes: Vec<ProvenMistake>,
    /// The index of the earliest solved position. Positions are solved backwards until one exceeds
    /// the budget.
    first_solved_index: usize,
    /// Set only if the game was already lost at `solvedFrom`, with no proven mistake after it.
    likely_mistake: Option<LikelyMistake>,
}

/// Reviews the game that plays `moves` from `start_position`. Fails if a move is illegal.
pub fn review_moves(
    start_position: Position,
    moves: &[Cell],
    stop: &Stop,
) -> Result<Review, Message> {
    let mut positions = vec![start_position];
    for &cell in moves {
        positions.push(positions[positions.len() - 1].after(cell)?);
    }
    let mut evaluator = PositionEvaluator::new(stop);
    let mut review = Review {
        proven_mistakes: Vec::new(),
        first_solved_index: positions.len(),
        likely_mistake: None,
    };
    let mut next_outcome: Option<Outcome> = None;
    for (index, position) in positions.iter().enumerate().rev() {
        let recent_positions = &positions[index.saturating_sub(1)..=index];
        let solution = evaluator.solve_with_history(position, recent_positions);
        let Some(outcome) = solution.outcome else { break };
        let side = position.turn();
        if let (Some(outcome_after), Some(better_move)) = (next_outcome, solution.best)
            && outcome_after.score_for(side) < outcome.score_for(side)
        {
            review.proven_mistakes.push(ProvenMistake {
                move_index: index,
                side: side.into(),
                cell: moves[index].to_string(),
                result_before: outcome.into(),
                result_after: outcome_after.into(),
                better_move: better_move.to_string(),
            });
        }
        next_outcome = Some(outcome);
        review.first_solved_index = index;
    }
    review.proven_mistakes.reverse();
    if let Some(Outcome::Win(winner)) = next_outcome
        && review.proven_mistakes.is_empty()
    {
        let unsolved_positions = &positions[..review.first_solved_index];
        review.likely_mistake =
            find_likely_mistake(&mut evaluator, unsolved_positions, moves, winner.other());
    }
    Ok(review)
}

/// Among the moves of `loser` that differ from the estimator's choice, returns the one with the
/// largest drop in evaluation. The position after the last of `unsolved_positions` is a proven
/// loss.
fn find_likely_mistake(
    evaluator: &mut PositionEvaluator,
    unsolved_positions: &[Position],
    moves: &[Cell],
    loser: Side,
) -> Option<LikelyMistake> {
    let loser_positions = unsolved_positions
        .iter()
        .enumerate()
        .rev()
        .filter(|(_, position)| position.turn() == loser);
    let mut likely_mistake = None;
    let mut max_drop = f64::NEG_INFINITY;
    let mut next_evaluation = -1.0;
    for (index, position) in loser_positions.take(MAX_ESTIMATE_COUNT) {
        let estimate = evaluator.estimate_position(position)?;
        let evaluation = estimate.get_evaluation_for(loser);
        let better_move = *estimate.line.first()?;
        if better_move != moves[index] && evaluation - next_evaluation > max_drop {
            // An alternative that is also a proven loss is not better, regardless of its
            // evaluation.
            let outcome = evaluator.solve_position(&position.after(better_move).ok()?).outcome;
            if outcome == Some(Outcome::Win(loser.other())) {
                continue;
            }
            max_drop = evaluation - next_evaluation;
            likely_mistake = Some(LikelyMistake {
                move_index: index,
                side: loser.into(),
                cell: moves[index].to_string(),
                better_move: better_move.to_string(),
            });
        }
        if evaluation > UNDECIDED_THRESHOLD && likely_mistake.is_some() {
            break;
        }
        next_evaluation = evaluation;
    }
    likely_mistake
}
