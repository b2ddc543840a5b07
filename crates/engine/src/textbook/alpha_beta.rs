use super::event::Event;
use super::game::{Game, Player};
use super::pruning::Pruning;
use super::table::{TranspositionTable, ValueBounds};
use std::ops::ControlFlow::{self, Continue};

/// Minimax with the window from `alpha`, MAX's guaranteed value, to `beta`, MIN's guaranteed value.
///
/// A result inside the window is exact. One at or below `alpha` is an upper bound, and one at or
/// above `beta` is a lower bound; neither affects the root's value.
///
/// `table` is `NoTable` for the algorithm without a transposition table.
pub(super) fn alpha_beta<G: Game>(
    game: &mut G,
    mut alpha: f64,
    mut beta: f64,
    depth: usize,
    pruning: Pruning,
    table: &mut impl TranspositionTable<G>,
    observe: &mut impl FnMut(Event<G::Move>) -> ControlFlow<()>,
) -> ControlFlow<(), f64> {
    observe(Event::Enter { alpha, beta })?;
    if let Some(bounds) = table.probe(game)
        && let Some(value) = bounds.find_cutoff_value(alpha, beta, pruning)
    {
        observe(Event::Recall { value, least: bounds.lower_bound, most: bounds.upper_bound })?;
        return Continue(value);
    }
    if let Some(score) = game.score() {
        table.store(game, ValueBounds::from_exact(score));
        observe(Event::Leaf(score))?;
        return Continue(score);
    }
    let (initial_alpha, initial_beta) = (alpha, beta);
    let narrows_window = depth > 0 || !pruning.fresh_root_window;
    let is_maximising = game.player() == Player::Max;
    let mut best = if is_maximising { f64::NEG_INFINITY } else { f64::INFINITY };
    for choice in game.moves() {
        game.make(choice);
        observe(Event::Try(choice))?;
        let value = alpha_beta(game, alpha, beta, depth + 1, pruning, table, observe)?;
        game.undo(choice);
        if is_maximising {
            best = best.max(value);
            alpha = if narrows_window { alpha.max(best) } else { alpha };
        } else {
            best = best.min(value);
            beta = if narrows_window { beta.min(best) } else { beta };
        }
        observe(Event::Undo { choice, value, best, alpha, beta })?;
        if pruning.closes(alpha, beta) {
            observe(Event::CutOff)?;
            break;
        }
    }
    if pruning.fail_hard {
        best = best.max(initial_alpha).min(initial_beta);
    }
    table.store(game, ValueBounds::from_search(best, initial_alpha, initial_beta));
    observe(Event::Return(best))?;
    Continue(best)
}
