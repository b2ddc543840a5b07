//! A progress display that is redrawn on stderr, if that is a terminal, and cleared when dropped.

use super::palette::can_redraw;
use crossterm::terminal::{self, Clear, ClearType, DisableLineWrap, EnableLineWrap};
use crossterm::{cursor::MoveUp, queue, style::Print};
use std::io::{self, Write};

pub struct ProgressDisplay {
    is_enabled: bool,
    line_count: u16,
}

impl Default for ProgressDisplay {
    fn default() -> Self {
        Self::new()
    }
}

impl ProgressDisplay {
    pub fn new() -> Self {
        Self { is_enabled: can_redraw(&io::stderr()), line_count: 0 }
    }

    /// Replaces the display with the result of `build_lines`, which is called only if stderr is a
    /// terminal. The first lines are omitted if they exceed the window's height.
    pub fn show(&mut self, build_lines: impl FnOnce() -> Vec<String>) {
        if self.is_enabled {
            let lines = build_lines();
            let window_height = terminal::size().map_or(24, |size| size.1.max(2));
            let first_visible = lines.len().saturating_sub(usize::from(window_height) - 1);
            self.replace_lines(&lines[first_visible..]).ok();
        }
    }

    pub fn clear(&mut self) {
        if self.line_count > 0 {
            self.replace_lines(&[]).ok();
        }
    }

    fn replace_lines(&mut self, lines: &[String]) -> io::Result<()> {
        let mut frame = Vec::new();
        if self.line_count > 0 {
            queue!(frame, MoveUp(self.line_count))?;
        }
        queue!(frame, Print('\r'), Clear(ClearType::FromCursorDown), DisableLineWrap)?;
        lines.iter().try_for_each(|line| writeln!(frame, "{line}"))?;
        queue!(frame, EnableLineWrap)?;
        self.line_count = lines.len() as u16;
        io::stderr().write_all(&frame)
    }
}

impl Drop for ProgressDisplay {
    fn drop(&mut self) {
        self.clear();
    }
}
