//! The trained evaluation. `board` incrementally tracks the `pattern` of each empty cell in each
//! direction. `network` evaluates positions and `policy` orders moves, both with trained `weights`.

pub mod accumulator;
pub mod bitboards;
pub mod board;
pub mod network;
mod pattern;
pub mod pattern_scores;
pub mod policy;
pub mod threat;
pub mod weights;
