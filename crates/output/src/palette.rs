//! Terminal capability detection and text styles.

use crossterm::style::{Attribute, Color, ContentStyle, Stylize};
use std::io::IsTerminal;

/// Applies styles if the stream is a terminal and `NO_COLOR` is not set.
#[derive(Clone, Copy)]
pub struct Palette {
    is_colour_enabled: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum TextStyle {
    Plain,
    Dim,
    Cross,
    Nought,
    Success,
    Failure,
    Bold,
}

impl Palette {
    /// No colours, for text that is written to a file.
    pub const PLAIN: Self = Self { is_colour_enabled: false };

    pub fn from_stream(stream: &impl IsTerminal) -> Self {
        Self {
            is_colour_enabled: can_redraw(stream)
                && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty()),
        }
    }

    pub fn apply_style(self, tone: TextStyle, text: &str) -> String {
        let style = ContentStyle::new();
        let style = match tone {
            _ if !self.is_colour_enabled => return text.into(),
            TextStyle::Plain => return text.into(),
            TextStyle::Dim => style.attribute(Attribute::Dim),
            TextStyle::Cross => style.with(Color::Red).bold(),
            TextStyle::Nought => style.with(Color::Blue).bold(),
            TextStyle::Success => style.with(Color::DarkGreen),
            TextStyle::Failure => style.with(Color::DarkRed),
            TextStyle::Bold => style.bold(),
        };
        style.apply(text).to_string()
    }
}

pub fn can_redraw(stream: &impl IsTerminal) -> bool {
    stream.is_terminal() && std::env::var_os("TERM").is_none_or(|name| name != "dumb")
}
