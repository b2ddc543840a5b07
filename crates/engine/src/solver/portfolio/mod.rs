//! Answers queries of the form "can the attacker force a win?" with a portfolio of the df-pn and
//! Maker–Breaker searches. `query` defines them, `prover` schedules the two searches, `dispatch`
//! selects the bit-set width, and `value_search` combines queries into a position's value.

pub mod context;
pub mod dispatch;
mod fifo_cache;
pub mod prover;
pub mod query;
pub mod value_search;
