//! The command-line arguments that specify one position.

use super::hints::{FORFEIT_NOTE, add_flag_hint};
use super::sniff;
use anyhow::{Context, Result, bail, ensure};
use noughts_engine::{Notation, Position, Record, Rules, Side};
use noughts_io::console::print_to_stderr;
use noughts_io::text;
use noughts_rows::options::{InputOptions, Marks, apply_turn};

/// The arguments that specify one position.
#[derive(clap::Args, Clone, Default)]
pub struct PositionArgs {
    /// Rows from the top, such as x../.o./... Most other ways of typing a board work too, as do
    /// moves such as h8i9j7, and `-` reads one from stdin [default: the empty board]
    #[arg(value_name = "POSITION")]
    pub position: Option<String>,

    /// COLS,ROWS,K (each from 1 to 20), tictactoe or gomoku [default: the position's size, with K
    /// the smallest of columns, rows and 5]
    #[arg(long, short)]
    pub game: Option<Rules>,

    /// Moves to play first, such as "b2 a1"
    #[arg(long)]
    pub moves: Option<String>,

    /// Who is to move, if both sides have the same number of marks [default: x]
    #[arg(long, value_name = "x|o")]
    pub turn: Option<Side>,

    /// Who makes the first move: of --moves, of a record, or of a new game [default: x]
    #[arg(long, value_name = "x|o")]
    pub first: Option<Side>,

    /// How X and O are written, such as 1,2 or 1,-1 or b,w. A third item is the empty cell
    #[arg(long, value_name = "X,O", allow_hyphen_values = true, value_parser = parse_marks)]
    pub marks: Option<Marks>,
}

fn parse_marks(text: &str) -> Result<Marks> {
    let names: Vec<&str> = text.split(',').map(str::trim).collect();
    match names[..] {
        [x, o] | [x, o, _] if x != o && !x.is_empty() && !o.is_empty() => {
            Ok(Marks { x: x.into(), o: o.into(), blank: names.get(2).map(|&blank| blank.into()) })
        }
        _ => bail!("expected two different marks, X's and then O's, such as 1,2"),
    }
}

impl PositionArgs {
    pub(super) fn to_options(&self) -> InputOptions {
        InputOptions {
            game: self.game,
            turn: self.turn,
            first: self.first,
            marks: self.marks.clone(),
        }
    }

    /// Parses the position and plays `--moves`. Fails if either is invalid, or conflicts with
    /// `--turn`.
    pub fn parse_position(&self) -> Result<Position> {
        let text = match self.position.as_deref() {
            Some("-") => Some(text::read_text_file("-".as_ref(), Notation::MAX_RECORD_BYTES)?),
            argument => argument.map(str::to_owned),
        };
        let read_with_first = |first: Option<Side>| {
            let mut record = self.read_initial_record(text.as_deref(), first)?;
            let moves = self.moves.as_deref().unwrap_or_default();
            record.play(moves).map_err(add_flag_hint).context("in --moves")?;
            Ok(record)
        };
        let record = match (self.first, self.turn) {
            (None, Some(turn)) => {
                apply_turn(read_with_first(None)?, turn, |first| read_with_first(Some(first)))?
            }
            _ => read_with_first(self.first)?,
        };
        if record.is_forfeited() {
            print_to_stderr(format_args!("note: {FORFEIT_NOTE}"));
        }
        let position = record.position();
        if let Some(turn) = self.turn.filter(|_| position.outcome().is_none()) {
            ensure!(
                position.turn() == turn,
                "it cannot be {turn}'s turn: {} is to move, as {turn} moved last",
                turn.other()
            );
        }
        Ok(position.clone())
    }

    fn read_initial_record(&self, text: Option<&str>, first: Option<Side>) -> Result<Record> {
        let options = InputOptions { first, turn: None, ..self.to_options() };
        let Some(text) = text else {
            let first = first.unwrap_or(Side::X);
            return Ok(Record::new(Position::new(self.game.unwrap_or_default(), first)));
        };
        // A JSON object's other keys may specify the turn or the game, as a table's columns do.
        sniff::read_object(text, &options)
            .unwrap_or_else(|| options.to_notation().read_record(text).map_err(add_flag_hint))
    }
}
