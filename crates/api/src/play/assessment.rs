//! Compares the value of a move with its alternatives, by proof where possible.

use super::evaluator::PositionEvaluator;
use noughts_engine::{Analysis, Cell, Estimate, MoveValue, Outcome, Position, Side};
use noughts_messages::Message;
use std::slice;

/// The smallest drop in evaluation, on the scale of −1 to 1, that counts as a mistake and not as
/// search noise.
const MISTAKE_THRESHOLD: f64 = 0.5;

/// The message keys that compare moves with equal outcomes by game length.
pub const GAME_LENGTH_KEYS: [&str; 3] = ["why.win.slower", "why.loss.faster", "why.loss.longest"];

pub struct MoveAssessment {
    /// The final clause of the sentence about the move.
    pub clause: Message,
    /// The proven outcome after the move, if any.
    pub outcome: Option<Outcome>,
    /// The estimate of the position after the move, if one was needed.
    pub estimate: Option<Estimate>,
}

/// Assesses the move `cell`, which leads from `before` to `after`.
pub fn assess_move(
    evaluator: &mut PositionEvaluator,
    before: &Position,
    cell: Cell,
    after: &Position,
) -> MoveAssessment {
    let side = before.turn();
    let analysis = evaluator.analyse_position(before);
    let played_move = analysis.moves.iter().find(|value| value.cell == cell);
    // An analysis divides its budget among all moves, so a search of `after` alone may prove more.
    let outcome = played_move
        .and_then(|value| value.outcome)
        .or_else(|| evaluator.solve_with_history(after, slice::from_ref(before)).outcome);
    let solution = match analysis.solution.outcome {
        Some(_) => analysis.solution.clone(),
        None => evaluator.solve_position(before),
    };
    let (best_score, actual_score) = (get_score(solution.outcome, side), get_score(outcome, side));
    let plies = played_move.and_then(|value| value.plies);
    let better_move = solution.best.filter(|&best| best != cell);
    let suggest_alternative =
        |key: &str, better_move: Cell| Message::new(key).with("better", better_move);

    let mut estimate = None;
    let clause = match (best_score, actual_score, better_move) {
        (Some(1), Some(0), Some(better_move)) => {
            suggest_alternative("why.mistake.win-to-draw", better_move)
        }
        (Some(1), Some(-1), Some(better_move)) => {
            suggest_alternative("why.mistake.win-to-loss", better_move)
        }
        (Some(0), Some(-1), Some(better_move)) => {
            suggest_alternative("why.mistake.draw-to-loss", better_move)
        }
        (_, Some(1), Some(better_move)) if is_less(solution.plies, plies) => {
            suggest_alternative("why.win.slower", better_move)
        }
        (Some(-1), _, Some(better_move)) if is_less(plies, solution.plies) => {
            suggest_alternative("why.loss.faster", better_move)
        }
        (_, Some(1), _) => describe_equivalent_moves("why.win", &analysis, Outcome::Win(side)),
        (Some(0), Some(0), _) => describe_equivalent_moves("why.draw", &analysis, Outcome::Draw),
        (Some(-1), _, _) => describe_forced_loss(&analysis.moves, plies),
        (_, Some(0), _) => Message::new("why.draw.some"),
        (_, Some(_), _) => Message::new("why.loss.proved"),
        (Some(1), None, Some(better_move)) => suggest_alternative("why.unproved.win", better_move),
        (Some(0), None, Some(better_move)) => suggest_alternative("why.unproved.draw", better_move),
        (Some(1), None, None) if solution.best.is_some() => Message::new("why.win.some"),
        (Some(0), None, None) if solution.best.is_some() => Message::new("why.draw.some"),
        (_, None, _) => {
            estimate = evaluator.estimate_position(after);
            describe_estimated_move(
                evaluator.estimate_position(before),
                cell,
                estimate.as_ref(),
                side,
            )
        }
    };
    MoveAssessment { clause, outcome, estimate }
}

/// Returns 1 for a win of `side`, 0 for a draw and −1 for a loss.
fn get_score(outcome: Option<Outcome>, side: Side) -> Option<i32> {
    outcome.map(|outcome| outcome.score_for(side))
}

/// Whether both values are known, and `left` is less than `right`.
fn is_less(left: Option<u32>, right: Option<u32>) -> bool {
    left.zip(right).is_some_and(|(left, right)| left < right)
}

/// Returns the message under `key_prefix` that says how many moves have `outcome`. It gives no
/// count unless every move is solved.
fn describe_equivalent_moves(key_prefix: &str, analysis: &Analysis, outcome: Outcome) -> Message {
    let moves = &analysis.moves;
    let equivalent_count = moves.iter().filter(|value| value.outcome == Some(outcome)).count();
    if moves.iter().any(|value| value.outcome.is_none()) {
        Message::new(format!("{key_prefix}.some"))
    } else if equivalent_count == 1 {
        Message::new(format!("{key_prefix}.only"))
    } else if equivalent_count == moves.len() {
        Message::new(format!("{key_prefix}.all"))
    } else {
        Message::new(format!("{key_prefix}.one-of")).with("count", equivalent_count)
    }
}

/// Describes a move that loses in `plies`, in a position where every move loses.
fn describe_forced_loss(moves: &[MoveValue], plies: Option<u32>) -> Message {
    let is_longest = moves.iter().all(|value| value.plies.is_some() && value.plies <= plies);
    if is_longest && moves.iter().any(|value| is_less(value.plies, plies)) {
        Message::new("why.loss.longest")
    } else {
        Message::new("why.loss.all")
    }
}

/// Describes the move `cell` of `side` by the estimates `before` and `after` it.
fn describe_estimated_move(
    before: Option<Estimate>,
    cell: Cell,
    after: Option<&Estimate>,
    side: Side,
) -> Message {
    let Some((before, after)) = before.zip(after) else { return Message::new("why.unknown") };
    match before.line.first() {
        Some(&better_move)
            if better_move != cell
                && before.get_evaluation_for(side) - after.get_evaluation_for(side)
                    > MISTAKE_THRESHOLD =>
        {
            Message::new("why.estimate.mistake").with("better", better_move)
        }
        _ => Message::new("why.estimate").with_message("assessment", describe_estimate(after)),
    }
}

/// Describes `estimate` as even, better or winning.
pub fn describe_estimate(estimate: &Estimate) -> Message {
    let key = match estimate.lean.abs() {
        ..0.2 => "value.even",
        0.2..0.7 => "value.better",
        _ => "value.winning",
    };
    Message::new(key).with("side", if estimate.lean > 0.0 { "X" } else { "O" })
}
