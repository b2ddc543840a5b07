//! Formats solutions and counts as English text.

use noughts_engine::{Outcome, Position, Side, Solution};

/// Formats the game and the side to move.
pub fn format_heading(position: &Position) -> String {
    let rules = position.rules();
    let game =
        format!("Game {rules} ({} in a row on {}×{})", rules.k(), rules.cols(), rules.rows());
    if position.outcome().is_some() {
        format!("{game}.")
    } else {
        format!("{game}, {} to move.", position.turn())
    }
}

/// Formats the outcome and best move that `solution` proves for `position`.
pub fn format_solution(position: &Position, solution: &Solution) -> String {
    let (mover, best_move) =
        (position.turn(), solution.best.map(|cell| cell.to_string()).unwrap_or_default());
    match (position.outcome(), solution.outcome, solution.plies) {
        (Some(Outcome::Draw), ..) => "The game is over: a draw.".into(),
        (Some(Outcome::Win(winner)), ..) => format!("The game is over: {winner} has won."),
        (_, Some(Outcome::Draw), _) => {
            format!("A draw with best play: {mover} holds it by playing {best_move}.")
        }
        (_, Some(Outcome::Win(winner)), Some(1)) => {
            format!("{winner} wins at once by playing {best_move}.")
        }
        (_, Some(Outcome::Win(winner)), Some(plies)) if winner == mover => {
            format!("{winner} wins by playing {best_move}, {plies} moves from the end.")
        }
        (_, Some(Outcome::Win(winner)), Some(plies)) => format!(
            "{winner} wins in {plies} moves whatever {mover} plays; {best_move} holds out longest."
        ),
        (_, Some(Outcome::Win(winner)), None) if winner == mover => {
            format!("{winner} wins by playing {best_move}.")
        }
        (_, Some(Outcome::Win(winner)), None) => format!("{winner} wins whatever {mover} plays."),
        (_, None, _) => format_partial_result(solution)
            .map_or("The result is unknown.".into(), |partial_result| {
                format!("The result is unknown, but {partial_result}.")
            }),
    }
}

/// Formats a side that is proved unable to win, if there is one.
pub fn format_partial_result(solution: &Solution) -> Option<String> {
    [Side::X, Side::O]
        .into_iter()
        .find(|&side| solution.cannot_win(side))
        .map(|side| format!("{side} cannot win"))
}

/// Formats the node count and the elapsed time.
pub fn format_search_statistics(solution: &Solution) -> String {
    format!(
        "{} positions in {:.3} s",
        format_with_separators(solution.nodes),
        solution.elapsed.as_secs_f64()
    )
}

/// Formats `number` with thousands separators, as in `1,234,567`.
pub fn format_with_separators(number: u64) -> String {
    if number < 1000 {
        number.to_string()
    } else {
        format!("{},{:03}", format_with_separators(number / 1000), number % 1000)
    }
}
