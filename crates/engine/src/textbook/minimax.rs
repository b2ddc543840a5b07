use super::event::Event;
use super::game::{Game, Player};
use super::table::{TranspositionTable, ValueBounds};
use std::ops::ControlFlow::{self, Continue};

const ALPHA: f64 = f64::NEG_INFINITY;
const BETA: f64 = f64::INFINITY;

/// Returns the minimax value of `game`.
///
/// `table` is `NoTable` for the algorithm without a transposition table.
pub(super) fn minimax<G: Game>(
    game: &mut G,
    table: &mut impl TranspositionTable<G>,
    observe: &mut impl FnMut(Event<G::Move>) -> ControlFlow<()>,
) -> ControlFlow<(), f64> {
    observe(Event::Enter { alpha: ALPHA, beta: BETA })?;
    if let Some(ValueBounds { lower_bound, upper_bound }) = table.probe(game) {
        observe(Event::Recall { value: lower_bound, least: lower_bound, most: upper_bound })?;
        return Continue(lower_bound);
    }
    if let Some(score) = game.score() {
        table.store(game, ValueBounds::from_exact(score));
        observe(Event::Leaf(score))?;
        return Continue(score);
    }
    let is_maximising = game.player() == Player::Max;
    let mut best = if is_maximising { f64::NEG_INFINITY } else { f64::INFINITY };
    for choice in game.moves() {
        game.make(choice);
        observe(Event::Try(choice))?;
        let value = minimax(game, table, observe)?;
        game.undo(choice);
        best = if is_maximising { best.max(value) } else { best.min(value) };
        observe(Event::Undo { choice, value, best, alpha: ALPHA, beta: BETA })?;
    }
    table.store(game, ValueBounds::from_exact(best));
    observe(Event::Return(best))?;
    Continue(best)
}
