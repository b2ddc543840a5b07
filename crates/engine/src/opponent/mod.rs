//! The computer player: `full_strength` implements the perfect level, and `weakened` the others.
//! Both use `solver` for proven values, and `alpha_beta` for estimates where it does not finish.

pub mod book;
mod candidates;
mod choice;
mod full_strength;
mod level;
mod opening;
mod out_of_book;
mod player;
mod weakened;

pub use choice::{Basis, Choice, Estimate};
pub use level::Level;
pub use player::Opponent;
