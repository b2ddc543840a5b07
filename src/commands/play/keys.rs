//! Translates key presses into `UserCommand`s.

use super::session::{COMMAND_NAMES, UserCommand};
use super::state::ScreenState;
use crossterm::event::KeyCode;
use std::collections::VecDeque;

/// The input buffer's limit, which exceeds the length of every command and cell name.
const MAX_INPUT_BYTES: usize = 12;

#[derive(Default)]
pub struct KeyHandler {
    pub input_buffer: String,
    /// The remaining characters of a command whose first letter has already executed it. They are
    /// ignored if typed next.
    pending_suffix: VecDeque<char>,
}

impl KeyHandler {
    pub fn handle_key(&mut self, key: KeyCode, state: &mut ScreenState) {
        let character = if key == KeyCode::Enter { Some('\n') } else { key.as_char() };
        if character.is_some() && self.pending_suffix.pop_front() == character {
            return;
        }
        self.pending_suffix.clear();
        match key {
            KeyCode::Esc if self.input_buffer.is_empty() => {
                state.execute_command(UserCommand::Quit)
            }
            KeyCode::Esc => self.input_buffer.clear(),
            KeyCode::Up => state.move_cursor(-1, 0),
            KeyCode::Down => state.move_cursor(1, 0),
            KeyCode::Left => state.move_cursor(0, -1),
            KeyCode::Right => state.move_cursor(0, 1),
            KeyCode::Backspace => drop(self.input_buffer.pop()),
            KeyCode::Enter | KeyCode::Char(' ') if self.input_buffer.is_empty() => {
                state.execute_command(UserCommand::Move(state.cursor))
            }
            KeyCode::Enter => {
                match state.session.parse_command(&std::mem::take(&mut self.input_buffer)) {
                    Ok(command) => state.execute_command(command),
                    Err(error) => state.message = format!("{error}."),
                }
            }
            KeyCode::Char(key) if self.input_buffer.len() < MAX_INPUT_BYTES => {
                self.handle_character(key, state)
            }
            _ => {}
        }
    }

    /// Executes `key` as a shortcut, or buffers it if it could start a cell name.
    fn handle_character(&mut self, key: char, state: &mut ScreenState) {
        let mut columns = ('a'..).take(state.session.position().rules().cols());
        let is_column = columns.any(|letter| letter == key.to_ascii_lowercase());
        match state.session.parse_command(&key.to_string()) {
            Ok(command) if self.input_buffer.is_empty() && !is_column => {
                let suffix = COMMAND_NAMES.into_iter().find_map(|(word, _)| word.strip_prefix(key));
                self.pending_suffix = suffix.unwrap_or_default().chars().chain(['\n']).collect();
                state.execute_command(command);
            }
            _ => self.input_buffer.push(key),
        }
    }
}
