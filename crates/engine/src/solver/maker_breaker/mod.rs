//! The Maker–Breaker search, which proves only that the attacker (Maker) cannot win. It ignores the
//! lines of the defender (Breaker). A Breaker win carries over to the real game; a Maker win proves
//! nothing about it.
//!
//! Ignoring the defender's threats makes three further rules sound: kernelization, pruning of
//! dominated moves, and pairings with substitute cells, each of which refutes many attacks.

pub mod api;
pub mod blocks;
pub mod dfpn;
pub mod features;
pub mod game;
pub mod hypergraph;
pub mod kernel;
pub mod matching;
pub mod network;
pub mod potentials;
pub mod regrouping;
pub mod search;
pub mod substitutes;
pub mod table_entry;
pub mod tile;
pub mod tiling;
mod weights;

/// Returns whether the search is compiled for cell sets of `cell_words` words. It is too slow for
/// the widest boards, and is omitted from WebAssembly to reduce the download size.
pub const fn is_built_for(cell_words: usize) -> bool {
    cell_words <= 4 && !cfg!(target_family = "wasm")
}
