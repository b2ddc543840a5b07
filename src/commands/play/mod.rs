mod keys;
mod lines;
mod screen;
mod session;
mod state;
mod view;

use crate::exit::{self, Status};
use crate::terminal::can_redraw;
use anyhow::Result;
use noughts_dataset::PositionArgs;
use noughts_engine::{Level, Side};
use noughts_io::units;
use session::GameSession;
use std::io::{self, IsTerminal};
use std::time::Duration;

const EXAMPLES: &str = "\
Examples:
  noughts play
  noughts play --as o --level medium
  noughts play --game gomoku --time 3
  printf 'b2\\na1\\n' | noughts play --seed 7

Move with the arrow keys and Enter, the mouse, or by typing a cell. Type hint, undo, values, new or
quit. When stdin is not a terminal, each line is a move or one of those words.";

/// Play against the computer in the terminal
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Play {
    #[command(flatten)]
    setup: PositionArgs,

    /// Your side
    #[arg(long = "as", value_name = "x|o", default_value = "x")]
    side: Side,

    /// How well the computer plays
    #[arg(long, value_enum, ignore_case = true, default_value = "perfect")]
    level: LevelName,

    /// Repeat a game: the same seed gives the same replies
    #[arg(long, value_name = "N")]
    seed: Option<u64>,

    /// The computer's time limit per move
    #[arg(long, value_name = "SECONDS", default_value = "1", value_parser = units::parse_duration)]
    time: Duration,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum LevelName {
    Easy,
    Medium,
    Hard,
    Perfect,
}

impl From<LevelName> for Level {
    fn from(name: LevelName) -> Self {
        match name {
            LevelName::Easy => Self::Easy,
            LevelName::Medium => Self::Medium,
            LevelName::Hard => Self::Hard,
            LevelName::Perfect => Self::Perfect,
        }
    }
}

impl Play {
    pub fn run(self) -> Result<Status> {
        let mut session = GameSession::new(
            self.setup.parse_position()?,
            self.side,
            self.level.into(),
            self.seed,
            self.time,
        );
        if io::stdin().is_terminal() && can_redraw(&io::stdout()) {
            screen::play_game(&mut session, &exit::create_interrupt_token())?;
        } else {
            lines::play_game(&mut session)?;
        }
        Ok(Status::Done)
    }
}
