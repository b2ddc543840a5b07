//! `noughts trace`.

mod directory;
mod flags;
mod homework;
mod json;
mod render;
mod roster;
mod run;
mod source;
mod text;

pub use flags::Trace;
