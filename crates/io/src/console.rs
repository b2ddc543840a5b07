//! Messages on standard error, and text that is safe to write to a terminal.

use std::io::{self, Write};

/// Writes a line to stderr. Unlike `eprintln!`, it does not panic if stderr is closed.
pub fn print_to_stderr(text: impl std::fmt::Display) {
    writeln!(io::stderr(), "{}", replace_control_characters(&text.to_string())).ok();
}

/// Replaces each control character of `text`, except newlines, with U+FFFD.
pub fn replace_control_characters(text: &str) -> String {
    text.replace(|character: char| character.is_control() && character != '\n', "\u{fffd}")
}
