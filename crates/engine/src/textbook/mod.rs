//! Textbook minimax and alpha-beta, for any two-player game.
//!
//! Each algorithm is written once. It reports every step to an observer, which can also stop it.
//! The tree view and `noughts trace` are such observers.
//!
//! ```
//! use noughts_engine::textbook::{self, Pruning};
//! use noughts_engine::Position;
//!
//! let mut position: Position = "xx./oo./...".parse()?;
//! let plain = textbook::minimax(&mut position);
//! let pruned = textbook::alpha_beta(&mut position, Pruning::default());
//! assert_eq!((plain.value, pruned.value), (1.0, 1.0));
//! assert!(pruned.nodes < plain.nodes);
//! # Ok::<(), noughts_engine::Error>(())
//! ```

mod alpha_beta;
mod event;
mod game;
mod minimax;
mod pruning;
mod stats;
mod table;

pub use event::Event;
pub use game::{Game, Player};
pub use pruning::Pruning;
pub use stats::Searched;

use stats::SearchStats;
use std::hash::Hash;
use std::ops::ControlFlow;
use table::{HashTable, NoTable, TranspositionTable};

/// Searches the whole game tree.
pub fn minimax<G: Game>(game: &mut G) -> Searched<G::Move> {
    run_to_completion(|observe| minimax_observed(game, observe))
}

/// Finds the minimax value, skipping moves that cannot change it.
pub fn alpha_beta<G: Game>(game: &mut G, pruning: Pruning) -> Searched<G::Move> {
    run_to_completion(|observe| alpha_beta_observed(game, pruning, observe))
}

/// Runs [`minimax`], and passes each event to `observe`. If that returns `Break`, `game` is
/// restored and the result is `None`.
pub fn minimax_observed<G: Game>(
    game: &mut G,
    observe: impl FnMut(Event<G::Move>) -> ControlFlow<()>,
) -> Option<Searched<G::Move>> {
    run_minimax(game, NoTable, observe)
}

/// Runs [`alpha_beta`], and passes each event to `observe`. If that returns `Break`, `game` is
/// restored and the result is `None`.
pub fn alpha_beta_observed<G: Game>(
    game: &mut G,
    pruning: Pruning,
    observe: impl FnMut(Event<G::Move>) -> ControlFlow<()>,
) -> Option<Searched<G::Move>> {
    run_alpha_beta(game, pruning, NoTable, observe)
}

/// Runs [`minimax_observed`] with a transposition table. Positions with the same `key` must have
/// the same value.
pub fn minimax_remembering<G: Game, Key: Hash + Eq>(
    game: &mut G,
    key: impl Fn(&G) -> Key,
    observe: impl FnMut(Event<G::Move>) -> ControlFlow<()>,
) -> Option<Searched<G::Move>> {
    run_minimax(game, HashTable::new(key), observe)
}

/// Runs [`alpha_beta_observed`] with a transposition table of lower and upper bounds. Positions
/// with the same `key` must have the same value.
pub fn alpha_beta_remembering<G: Game, Key: Hash + Eq>(
    game: &mut G,
    pruning: Pruning,
    key: impl Fn(&G) -> Key,
    observe: impl FnMut(Event<G::Move>) -> ControlFlow<()>,
) -> Option<Searched<G::Move>> {
    run_alpha_beta(game, pruning, HashTable::new(key), observe)
}

fn run_minimax<G: Game>(
    game: &mut G,
    mut table: impl TranspositionTable<G>,
    observe: impl FnMut(Event<G::Move>) -> ControlFlow<()>,
) -> Option<Searched<G::Move>> {
    let mut stats = SearchStats::new(game.player(), observe);
    let value = minimax::minimax(game, &mut table, &mut |event| stats.record_event(event));
    stats.finish(game, value)
}

fn run_alpha_beta<G: Game>(
    game: &mut G,
    pruning: Pruning,
    mut table: impl TranspositionTable<G>,
    observe: impl FnMut(Event<G::Move>) -> ControlFlow<()>,
) -> Option<Searched<G::Move>> {
    let mut stats = SearchStats::new(game.player(), observe);
    let (alpha, beta) = (f64::NEG_INFINITY, f64::INFINITY);
    let observe = &mut |event| stats.record_event(event);
    let value = alpha_beta::alpha_beta(game, alpha, beta, 0, pruning, &mut table, observe);
    stats.finish(game, value)
}

type NoOpObserver<M> = fn(Event<M>) -> ControlFlow<()>;

fn run_to_completion<M>(
    search: impl FnOnce(NoOpObserver<M>) -> Option<Searched<M>>,
) -> Searched<M> {
    search(|_| ControlFlow::Continue(())).expect("only an observer can stop a search")
}
