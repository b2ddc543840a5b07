//! Builds and runs learners' complete games. `docs/internals/game-protocol.md` describes the
//! adapters.

pub mod adapter;
mod arguments;
pub mod compiler;
#[cfg(unix)]
mod input_wait;
pub mod java;
mod logging;
pub mod native;
mod prepared_game;
#[cfg(unix)]
mod terminal;

pub use prepared_game::PreparedGame;
