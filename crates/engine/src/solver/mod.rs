//! The exact solver. It answers one query, *can the attacker force a win?*, at most once for each
//! side. It finds the distance of a win by repeating the query with a limit on the attacker's
//! moves.
//!
//! Each layer imports only the layers below it:
//!
//! | Layer | Purpose |
//! |---|---|
//! | `api` | The public `Solver`: converts each call into queries with growing node budgets |
//! | `job_level` | Job-level search: splits a long solve into jobs, and joins their proofs |
//! | `portfolio` | Answers a query by interleaving the two searches, at the narrowest bit-set width |
//! | `proof` | Writes the searches' results in the format of `docs/internals/proofs.md` |
//! | `maker_breaker` | A search that proves only that the attacker cannot win |
//! | `dfpn` | Depth-first proof-number search, with its position type, table, threads and `pruning` rules |
//!
//! The solver does not import `opponent`. `job_level` uses `alpha_beta` to order the attacker's
//! moves on sparse boards, and never to decide a result.
//!
//! # Adding a pruning rule
//!
//! 1. Add a module to `dfpn/pruning`, with the soundness argument as its documentation. The rule
//!    must also return a relevance zone for each result; see `dfpn/pruning/zone.rs`.
//! 2. Call it from `NodeExpander` in `dfpn/expand.rs`, behind a new flag of `PruningOptions`.
//! 3. Make `proof/writer.rs` express its results as steps that `noughts-verify` accepts.
//! 4. Add a test to `tests/small_positions.rs` that enables only that flag. It compares every value
//!    with brute force. `tests/large_positions.rs` verifies proofs with all rules enabled.
//! 5. Update the node counts that the crate's `tests/signature.rs` pins.
//!
//! A rule that is sound only if the defender's lines are ignored belongs in `maker_breaker`, and
//! its test in `tests/maker_breaker.rs`.

mod api;
pub(crate) mod dfpn;
// Exported only as a hidden module.
#[allow(missing_docs)]
pub mod job_level;
pub(crate) mod maker_breaker;
pub(crate) mod portfolio;
mod proof;
#[cfg(test)]
mod tests;

pub use api::solution::{Analysis, MoveValue, Solution};
pub use api::solver::Solver;
pub(crate) use proof::encoding::Encoder;
pub use proof::error::ProofError;
