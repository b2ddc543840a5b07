//! Full-screen play, with keyboard and mouse input.

use super::keys::KeyHandler;
use super::session::{GameSession, UserCommand};
use super::state::ScreenState;
use super::view::View;
use crate::terminal::screen::Screen;
use crate::terminal::{Palette, board};
use anyhow::Result;
use crossterm::event::{
    self, Event, KeyCode, KeyEvent, KeyEventKind, KeyModifiers, MouseButton, MouseEventKind,
};
use noughts_engine::Stop;
use std::io::{self, Write};
use std::time::Duration;

/// The event poll timeout, and so the interval between checks for a search result.
const POLL_INTERVAL: Duration = Duration::from_millis(25);

pub fn play_game(session: &mut GameSession, interrupt: &Stop) -> Result<()> {
    let palette = Palette::from_stream(&io::stdout());
    let (mut state, mut key_handler) = (ScreenState::new(session), KeyHandler::default());
    let mut screen = Screen::enter()?;
    while !state.has_quit && !interrupt.is_stopped() {
        screen.handle_job_signals()?;
        state.update_search();
        let view = View::fit_to_window(&state, screen.size);
        screen.render(match &view {
            Ok(view) => view.draw(&state, &key_handler.input_buffer, palette),
            Err(size_error) => size_error.draw(),
        })?;
        if !event::poll(POLL_INTERVAL)? {
            continue;
        }
        match (event::read()?, view) {
            (Event::Resize(..), _) => screen.refresh(),
            (Event::Key(key), _) if key.kind == KeyEventKind::Release => {}
            (Event::Key(key), view) if is_control_character(key) => match key.code {
                KeyCode::Char('c' | 'd') => state.execute_command(UserCommand::Quit),
                KeyCode::Char('z') => screen.suspend()?,
                KeyCode::Char('l') => screen.refresh(),
                // Some terminals send Ctrl-J for Enter and Ctrl-H for Backspace.
                KeyCode::Char('j') if view.is_ok() => {
                    key_handler.handle_key(KeyCode::Enter, &mut state)
                }
                KeyCode::Char('h') => key_handler.handle_key(KeyCode::Backspace, &mut state),
                _ => {}
            },
            (Event::Key(key), Ok(_)) => key_handler.handle_key(key.code, &mut state),
            // While the window is too small, only the quit keys are handled.
            (Event::Key(key), Err(_)) if matches!(key.code, KeyCode::Char('q') | KeyCode::Esc) => {
                state.execute_command(UserCommand::Quit)
            }
            (Event::Mouse(mouse), Ok(view)) => {
                if mouse.kind == MouseEventKind::Down(MouseButton::Left)
                    && let Some(cell) = view.cell_at(mouse.column.into(), mouse.row.into())
                {
                    state.execute_command(UserCommand::Move(cell));
                }
            }
            _ => {}
        }
    }
    drop(screen);
    let mut final_lines = board::render_board(state.session.position(), palette);
    final_lines.extend(state.session.format_outcome());
    Ok(writeln!(io::stdout(), "{}", final_lines.join("\n"))?)
}

fn is_control_character(key: KeyEvent) -> bool {
    key.modifiers.contains(KeyModifiers::CONTROL) && key.code.as_char().is_some()
}
