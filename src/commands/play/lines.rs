//! Line-based play, for pipes and terminals without cursor control.

use super::session::{GameSession, UserCommand, format_choice};
use crate::terminal::{Palette, board, format};
use anyhow::Result;
use noughts_engine::{Level, Stop};
use noughts_io::console::print_to_stderr;
use noughts_io::text::LineReader;
use std::io::{self, Write};

pub fn play_game(session: &mut GameSession) -> Result<()> {
    let (mut stdout, mut lines) = (io::stdout(), LineReader::open("-".as_ref())?);
    let (palette, mut needs_redraw) = (Palette::from_stream(&stdout), true);
    writeln!(stdout, "{}", session.format_introduction())?;
    loop {
        if session.is_computer_turn()
            && let Some(choice) = session.create_move_search(session.level, Stop::new())()
        {
            writeln!(
                stdout,
                "{} plays {}",
                session.position().turn(),
                format_choice(&choice, session.position())
            )?;
            session.play(choice.cell)?;
        }
        if std::mem::take(&mut needs_redraw) {
            writeln!(
                stdout,
                "\n{}\n",
                board::render_board(session.position(), palette).join("\n")
            )?;
            match session.format_outcome() {
                Some(outcome_text) => return Ok(writeln!(stdout, "{outcome_text}")?),
                None => writeln!(
                    stdout,
                    "Your move ({}): a cell, or hint, undo, values, new or quit",
                    session.side
                )?,
            }
        }
        let Some(line) = lines.read_text_line(&mut || Ok(()))? else {
            return Ok(writeln!(stdout, "The input has ended; the game is unfinished.")?);
        };
        let command = session.parse_command(&line).and_then(|command| {
            if let UserCommand::Move(cell) = command {
                session.play(cell).map(|()| command)
            } else {
                Ok(command)
            }
        });
        match command {
            _ if line.trim().is_empty() => {}
            Err(error) => print_to_stderr(format_args!("line {}: {error}", lines.line_number)),
            Ok(UserCommand::Move(cell)) => {
                writeln!(stdout, "{} plays {cell}", session.side)?;
                needs_redraw = true;
            }
            Ok(UserCommand::Hint) => {
                if let Some(choice) = session.create_move_search(Level::Perfect, Stop::new())() {
                    writeln!(stdout, "Hint: {}", format_choice(&choice, session.position()))?;
                }
            }
            Ok(UserCommand::Undo) if session.undo() => needs_redraw = true,
            Ok(UserCommand::Undo) => print_to_stderr("There is no move to take back."),
            Ok(UserCommand::Values) => {
                let (analysis, position) =
                    (session.create_analysis_search(Stop::new())(), session.position());
                writeln!(
                    stdout,
                    "\n{}\n",
                    board::render_board_with_values(position, &analysis, palette).join("\n")
                )?;
                writeln!(
                    stdout,
                    "{}\n{}",
                    board::format_legend(position.turn()),
                    format::format_solution(position, &analysis.solution)
                )?;
            }
            Ok(UserCommand::New) => {
                session.restart();
                needs_redraw = true;
            }
            Ok(UserCommand::Quit) => return Ok(()),
        }
    }
}
