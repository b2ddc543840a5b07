//! Parses the board from a game's output, and infers the inputs that select its cells.

pub mod canvas;
pub mod extractor;
pub mod features;
pub mod infer;
pub mod interface;
pub mod key_map;
pub mod mark_layout;
pub mod printed;
pub mod terminal;
pub mod win_detection;
