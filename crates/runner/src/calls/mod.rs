//! Runs a bot that is called with one position at a time. `docs/internals/call-protocol.md`
//! describes the adapters.

mod pool;
mod program;

pub use pool::Pool;
pub use program::Program;
