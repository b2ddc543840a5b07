//! Depth-first proof-number search (df-pn), over bit sets of cells (`C` words) and of lines (`L`
//! words). `node` is the position, `numbers` defines the terms, `search` is the main loop, and
//! `expand` applies the `pruning` rules to each new node.

pub mod allocation_guard;
pub mod expand;
pub mod geometry;
mod line_counters;
pub mod node;
pub mod numbers;
pub mod ordering;
pub mod parallel;
pub mod pruning;
pub mod search;
pub mod selection;
pub mod state;
pub mod table;
pub mod weights;
