//! Produces the engine's weights and search parameters. `examples/train.rs` is the command line.

pub mod alpha_beta;
pub mod dfpn_ordering;
pub mod maker_breaker;
