//! Tests whether a game notices the computer's three in a row, by offering it one more move.

use super::interface::send_move;
use crate::gameplay::playthrough::Playthrough;
use crate::gameplay::protocol::Game;
use crate::gameplay::startup::start_state::UserAction;
use crate::oracle::{Grid, LINES, to_engine_cell};
use noughts_messages::Message;
use std::time::Duration;

/// For each of [`LINES`], the shortest game that the computer won on that line alone, with an empty
/// cell left.
#[derive(Default)]
pub struct WonGames<'a>([Option<Playthrough<'a>>; 8]);

/// Evidence that a game continues after the computer has won.
pub struct MissedWin {
    /// The lines after which it continues. Empty if it was not seen to stop after any other line.
    lines: Vec<[usize; 3]>,
    /// The actions from program startup, of which the last is a move after the win.
    pub actions: Vec<UserAction>,
}

impl MissedWin {
    /// Returns the advice, which still needs the argument `actions`.
    pub fn to_message(&self) -> Message {
        let format_line =
            |line: &[usize; 3]| line.map(|cell| to_engine_cell(cell).to_string()).join("-");
        let lines: Vec<String> = self.lines.iter().map(format_line).collect();
        if lines.is_empty() {
            Message::new("played.continues-after-win")
        } else {
            Message::new("played.missed-win").with("lines", lines.join(", "))
        }
    }
}

impl<'a> WonGames<'a> {
    /// Stores `playthrough` if it is the shortest such game for its line.
    pub fn record(&mut self, playthrough: &Playthrough<'a>) {
        let computer_side = playthrough.start_state.interface.human_side.other();
        let grid = playthrough.grid;
        let mut line_indices = (0..LINES.len()).filter(|&line_index| {
            grid.get_uniform_content(line_index) == Some(Some(computer_side))
        });
        if let (Some(line_index), None) = (line_indices.next(), line_indices.next())
            && grid.count_empty_cells()
                > self.0[line_index].as_ref().map_or(0, |game| game.grid.count_empty_cells())
        {
            self.0[line_index] = Some(playthrough.clone());
        }
    }

    /// Replays each stored game in `game` with one more human move, allowing `timeout` for each run.
    pub fn find_missed_win(&self, game: &mut dyn Game, timeout: Duration) -> Option<MissedWin> {
        let (mut lines, mut actions, mut has_stopped) = (Vec::new(), None, false);
        for (line, playthrough) in LINES.into_iter().zip(&self.0) {
            let Some(playthrough) = playthrough else { continue };
            let interface = &playthrough.start_state.interface;
            let final_screen = game.run(&playthrough.steps, timeout);
            if !final_screen.is_waiting() {
                has_stopped = true;
                continue;
            }
            let cell = playthrough.grid.iter_empty_cells().next()?;
            let inputs = [&interface.key_map.inputs[cell][..], &interface.follow_ups];
            let reply = send_move(game, &mut playthrough.steps.clone(), inputs, 0, timeout);
            let expected = playthrough.grid.with_mark(cell, interface.human_side);
            let shows_move = |grid: &Grid| {
                (0..9).all(|cell| expected.0[cell].is_none() || grid.0[cell] == expected.0[cell])
            };
            if interface.parse_grids(&reply).iter().any(shows_move) {
                lines.push(line);
                let mut extended_game = playthrough.clone();
                extended_game.human_moves.push((cell, 0));
                actions.get_or_insert_with(|| extended_game.list_actions());
            } else {
                has_stopped = true;
            }
        }
        Some(MissedWin { lines: if has_stopped { lines } else { Vec::new() }, actions: actions? })
    }
}
