//! Solver tests on non-trivial random positions. `NOUGHTS_ROUNDS` multiplies their number.

mod brute_force;
#[path = "../../../tests/common/mod.rs"]
mod common;
mod large_positions;
mod maker_breaker;
mod random_positions;
mod small_positions;
