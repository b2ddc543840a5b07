//! Establishes how a program searches, from the shape of its calls while it chooses a move.
//!
//! No name, argument or board is read, so the method is the same for every language and board
//! representation. `recursion` extracts the candidate search trees from a call tree, `classify`
//! compares each with the game tree, and [`SearchObserver`] combines the results of several turns.

mod classify;
mod function;
mod game_tree;
mod observer;
mod recursion;
#[cfg(test)]
mod tests;

pub(crate) use function::observe_function_search;
pub(crate) use observer::SearchObserver;
pub use observer::{Search, SearchKind};
