//! Full-screen mode (raw mode and the alternate screen). The terminal is restored on drop, panic
//! and suspension.

use crate::signals::JobControl;
use crossterm::event::{DisableMouseCapture, EnableMouseCapture};
use crossterm::terminal::{
    self, Clear, ClearType, DisableLineWrap, EnableLineWrap, EnterAlternateScreen,
    LeaveAlternateScreen,
};
use crossterm::{cursor, execute, queue, style::Print};
use std::io::{self, Write};

#[derive(Clone, Copy)]
pub struct Size {
    pub columns: usize,
    pub lines: usize,
}

pub struct Screen {
    rendered_lines: Vec<String>,
    pub size: Size,
    job_control: JobControl,
}

impl Screen {
    pub fn enter() -> io::Result<Self> {
        let previous_hook = std::panic::take_hook();
        // Restore the terminal first: a panic message printed on the alternate screen would be
        // lost.
        std::panic::set_hook(Box::new(move |panic| {
            restore_terminal();
            previous_hook(panic);
        }));
        let screen = Self {
            rendered_lines: Vec::new(),
            size: query_window_size(),
            job_control: JobControl::install_handlers()?,
        };
        enter_full_screen()?;
        Ok(screen)
    }

    /// Queries the window size again, and forces the next [`Screen::render`] to redraw.
    pub fn refresh(&mut self) {
        self.rendered_lines.clear();
        self.size = query_window_size();
    }

    /// Restores the terminal and suspends the process. Re-enters full-screen mode when it resumes.
    pub fn suspend(&mut self) -> io::Result<()> {
        restore_terminal();
        self.job_control.suspend();
        self.resume_full_screen()
    }

    /// Handles a `SIGTSTP` or `SIGCONT` that another process sent.
    pub fn handle_job_signals(&mut self) -> io::Result<()> {
        if self.job_control.take_suspend_request() {
            self.suspend()
        } else if self.job_control.has_continued() {
            restore_terminal();
            self.resume_full_screen()
        } else {
            Ok(())
        }
    }

    fn resume_full_screen(&mut self) -> io::Result<()> {
        enter_full_screen()?;
        // Clear the pending `SIGCONT` flag.
        self.job_control.has_continued();
        self.refresh();
        Ok(())
    }

    pub fn render(&mut self, lines: Vec<String>) -> io::Result<()> {
        if lines == self.rendered_lines {
            return Ok(());
        }
        let mut frame = Vec::new();
        for (row, line) in (0..self.size.lines as u16).zip(&lines) {
            queue!(frame, cursor::MoveTo(0, row), Clear(ClearType::CurrentLine), Print(line))?;
        }
        if lines.len() < self.size.lines {
            queue!(frame, cursor::MoveTo(0, lines.len() as u16), Clear(ClearType::FromCursorDown))?;
        }
        self.rendered_lines = lines;
        io::stdout().write_all(&frame)?;
        io::stdout().flush()
    }
}

/// Returns the window size, or 80×24 if the terminal reports none, as on a serial line.
fn query_window_size() -> Size {
    let reported_size = terminal::size().ok().filter(|&(columns, lines)| columns > 0 && lines > 0);
    let (columns, lines) = reported_size.unwrap_or((80, 24));
    Size { columns: columns.into(), lines: lines.into() }
}

fn enter_full_screen() -> io::Result<()> {
    terminal::enable_raw_mode()?;
    execute!(io::stdout(), EnterAlternateScreen, EnableMouseCapture, DisableLineWrap, cursor::Hide)
}

fn restore_terminal() {
    execute!(io::stdout(), cursor::Show, EnableLineWrap, DisableMouseCapture, LeaveAlternateScreen)
        .ok();
    terminal::disable_raw_mode().ok();
}

impl Drop for Screen {
    fn drop(&mut self) {
        restore_terminal();
    }
}
