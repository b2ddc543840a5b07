//! Human-readable terminal output: boards, colours, progress and result text.

pub mod screen;

pub use noughts_output::{
    Palette, TextStyle, board, can_redraw, progress_display as progress, sentences as format,
};
