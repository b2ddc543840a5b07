//! The columns of a row that hold its board, and how they are parsed.

use super::cells::Cells;
use super::moves::{infer_first_digit, is_padding};
use crate::hints::{ErrorLine, add_flag_hint};
use anyhow::{Result, bail, ensure};
use noughts_engine::{Error, ErrorKind, Notation, Position, Record, Rules, Side};
use noughts_rows::options::{InputOptions, parse_integer};
use noughts_rows::table::{Row, Table, count_frequencies, is_missing_value, is_move};

#[derive(Clone)]
pub enum Board {
    /// A position in any notation, in the first of these columns that is not empty.
    Text(Vec<usize>),
    /// Tic-tac-toe moves as a string of digits. `first_digit` is the digit of the top left cell.
    Digits {
        column: usize,
        first_digit: u8,
    },
    /// One move per column. With `is_open_ended`, these are the last columns, and a row may have
    /// any number of them.
    MoveColumns {
        columns: Vec<usize>,
        is_open_ended: bool,
        /// The digit of the top left cell, if the moves are digits.
        first_digit: Option<u8>,
    },
    Cells(Cells),
    /// The row specifies only a game, and stands for its empty board.
    Empty,
}

impl Board {
    pub fn get_columns(&self) -> &[usize] {
        match self {
            Self::Text(columns) => columns,
            Self::Digits { column, .. } => std::slice::from_ref(column),
            Self::MoveColumns { columns, .. } => columns,
            Self::Cells(cells) => &cells.cell_columns.columns,
            Self::Empty => &[],
        }
    }

    /// Finds the first run of columns that each hold one move. A single column could be a best-move
    /// label, so it must be last and satisfy `is_named_moves`.
    pub fn find_move_columns(
        table: &Table,
        is_named_moves: impl Fn(usize) -> bool,
    ) -> Option<Self> {
        let is_move_column = |column: &usize| table.matches_majority(*column, is_move);
        let start = (0..table.column_count()).find(is_move_column)?;
        let continues_run =
            |column: &usize| is_move_column(column) || table.iter_values(*column).next().is_none();
        let end = start + (start..table.column_count()).take_while(continues_run).count();
        let is_open_ended = end == table.column_count();
        (end - start > 1 || is_open_ended && is_named_moves(start)).then_some(Self::MoveColumns {
            columns: (start..end).collect(),
            is_open_ended,
            first_digit: None,
        })
    }

    /// Creates a board from one move in each of `columns`. Fails if the moves are digits and
    /// `table` does not show whether they are 0-based or 1-based.
    pub fn from_ordered_moves(columns: Vec<usize>, table: &Table) -> Result<Self> {
        let is_open_ended = columns.iter().copied().eq(columns[0]..table.column_count());
        let fields =
            table.rows.iter().flat_map(|row| get_move_fields(row, &columns, is_open_ended));
        let moves: Vec<&str> = fields.filter(|field| !is_padding(field)).collect();
        let numbers: Vec<i64> = moves.iter().filter_map(|field| parse_integer(field)).collect();
        let label = format!("columns {} to {}", columns[0] + 1, columns[columns.len() - 1] + 1);
        let first_digit = (2 * numbers.len() > moves.len())
            .then(|| infer_first_digit(numbers.contains(&0), numbers.contains(&9), &label))
            .transpose()?;
        Ok(Self::MoveColumns { columns, is_open_ended, first_digit })
    }

    /// Creates a board from the move strings in `column`. Fails if they are digits and `table` does
    /// not show whether they are 0-based or 1-based.
    pub fn from_move_strings(column: usize, table: &Table) -> Result<Self> {
        if table.matches_majority(column, |field| field.contains(char::is_alphabetic)) {
            return Ok(Self::Text(vec![column]));
        }
        let contains_digit =
            |digit: char| table.iter_values(column).any(|field| field.contains(digit));
        let first_digit = infer_first_digit(
            contains_digit('0'),
            contains_digit('9'),
            &table.format_label(column),
        )?;
        Ok(Self::Digits { column, first_digit })
    }

    /// Parses the board of `row`. `game` is the game that `notation` was configured with, if any.
    pub fn read(
        &self,
        row: &Row,
        notation: &Notation,
        game: Option<Rules>,
        first_player: Option<Side>,
    ) -> Result<Record> {
        let create_empty_record =
            |rules| Record::new(Position::new(rules, first_player.unwrap_or(Side::X)));
        match self {
            Self::Text(columns) => {
                let mut texts = columns.iter().map(|&column| row.get_raw_field(column));
                read_text(
                    texts.find(|text| !text.is_empty()).unwrap_or_default(),
                    row.line,
                    notation,
                    game,
                )
            }
            Self::Digits { column, first_digit } => {
                let to_one_based = |character: char| {
                    if character.is_ascii_digit() {
                        char::from(character as u8 + b'1' - first_digit)
                    } else {
                        character
                    }
                };
                let mut record = create_empty_record(game.unwrap_or_default());
                record
                    .play(&row.get_field(*column).chars().map(to_one_based).collect::<String>())
                    .map_err(add_flag_hint)?;
                Ok(record)
            }
            Self::MoveColumns { columns, is_open_ended, first_digit } => {
                let mut moves = get_move_fields(row, columns, *is_open_ended);
                while moves.pop_if(|field| is_padding(field)).is_some() {}
                ensure!(!moves.is_empty(), "the moves are missing");
                ensure!(!moves.iter().any(|field| is_padding(field)), "a move is missing");
                let Some(first_digit) = first_digit else {
                    return read_text(&moves.join(" "), row.line, notation, game);
                };
                let mut record = create_empty_record(game.unwrap_or_default());
                ensure!(
                    game.is_none_or(|game| (game.cols(), game.rows()) == (3, 3)),
                    "digits number the cells of 3×3 only: write the moves as names, such as b2"
                );
                let first_number = i64::from(first_digit - b'0');
                let convert_move = |field: &&str| match parse_integer(field) {
                    Some(cell) if (first_number..first_number + 9).contains(&cell) => {
                        Ok((cell - first_number + 1).to_string())
                    }
                    _ => bail!(
                        "the move {} is not a cell number from {first_number} to {}",
                        noughts_messages::quote_excerpt(field),
                        first_number + 8
                    ),
                };
                let digits: Vec<String> = moves.iter().map(convert_move).collect::<Result<_>>()?;
                record.play(&digits.join(" ")).map_err(add_flag_hint)?;
                Ok(record)
            }
            Self::Cells(cells) => cells.read(row, notation).map(Record::new),
            Self::Empty => match game {
                Some(game) => Ok(create_empty_record(game)),
                None => bail!("the row's game is missing"),
            },
        }
    }

    pub fn describe(&self, table: &Table) -> String {
        match self {
            Self::Text(columns) => {
                let labels: Vec<String> =
                    columns.iter().map(|&column| table.format_label(column)).collect();
                format!("the position in {}", labels.join(" or "))
            }
            Self::Digits { column, first_digit } => {
                format!(
                    "the moves in {}, from {} at the top left",
                    table.format_label(*column),
                    char::from(*first_digit)
                )
            }
            Self::MoveColumns { columns, first_digit, .. } => {
                let numbering = first_digit
                    .map(|digit| format!(", with {} at the top left", char::from(digit)))
                    .unwrap_or_default();
                format!(
                    "a move in each column from {}{numbering}",
                    table.format_short_label(columns[0])
                )
            }
            Self::Cells(cells) => cells.describe(table),
            Self::Empty => "each game's empty board".into(),
        }
    }
}

/// Returns the fields of `columns`, and with `is_open_ended` all later fields of `row` too.
fn get_move_fields<'a>(row: &'a Row, columns: &[usize], is_open_ended: bool) -> Vec<&'a str> {
    let extra_start = if is_open_ended { columns[0] + columns.len() } else { row.fields.len() };
    let columns = columns.iter().copied().chain(extra_start..row.fields.len());
    columns.map(|column| row.get_field(column)).collect()
}

/// Parses `text` as a position or a record. `line` is the input line number on which it starts.
fn read_text(text: &str, line: usize, notation: &Notation, game: Option<Rules>) -> Result<Record> {
    // A run of spaces may be an empty board.
    ensure!(text.len() >= 9 || !is_missing_value(text.trim()), "the position is missing");
    ensure!(!has_fields_outside_list(text), "there is more here than a position");
    let record = notation.read_record(text).or_else(|error| match text.split_once(" #") {
        Some((position, _comment)) => notation.read_record(position.trim_end()),
        None => Err(error),
    });
    let record = record.map_err(|error| match error {
        Error::AtLine { line: relative_line, cause } => {
            add_flag_hint(*cause).context(ErrorLine(line + relative_line - 1))
        }
        error => add_flag_hint(error),
    })?;
    // Fewer than 9 cells may be one line of a drawing, or a number without its leading zeros.
    let cell_count = record.position().rules().cells().len();
    ensure!(
        cell_count >= 9
            || game.is_some()
            || text.trim().contains(['/', '\n', '['])
            || text.starts_with(char::is_numeric) && text.contains(','),
        "{} is too short for a board: if it is one, name the game with --game",
        noughts_messages::quote_excerpt(text)
    );
    Ok(record)
}

/// Whether `text` has other fields around a list. The list parser ignores surrounding text, which
/// would silently drop a column such as the turn.
fn has_fields_outside_list(text: &str) -> bool {
    let (Some(start), Some(end)) = (text.find('['), text.rfind(']')) else { return false };
    let (prefix, suffix) = (&text[..start], text.get(end + 1..).unwrap_or_default());
    let is_code = prefix.contains(['=', '(', ':']) || Rules::read(prefix).is_ok();
    let trailing_fields =
        suffix.split_once([',', ';', '\t', '|']).map_or("", |(_, remainder)| remainder);
    !is_code
        && (prefix.contains(char::is_alphanumeric)
            || trailing_fields.contains(char::is_alphanumeric))
}

/// Whether `field` is a whole board, a record or several moves, legal or not.
pub fn is_position_like(field: &str, options: &InputOptions) -> bool {
    let length = field.chars().count();
    let is_board_character = |character: &char| "xoXO./_-".contains(*character);
    let is_mistyped =
        length >= 9 && 10 * field.chars().filter(is_board_character).count() >= 8 * length;
    let distinct_digit_count = count_frequencies(field.chars().filter(char::is_ascii_digit)).len();
    let is_fraction = field.contains('.') && field.trim().parse::<f64>().is_ok();
    if length < 4 || is_fraction {
        return false;
    }
    let options = InputOptions { game: None, ..options.clone() };
    match options.to_notation().read_record(field) {
        Ok(record) if record.moves().is_empty() => {
            record.position().rules().cells().len() >= 9 || field.contains('/')
        }
        Ok(record) => record.moves().len() > 1,
        Err(Error::AmbiguousNumericMarks) => {
            distinct_digit_count <= 3 && field.matches(char::is_numeric).count() >= 9
        }
        Err(Error::MissingBoardSize) => field.matches(char::is_alphabetic).count() > 1,
        Err(Error::NonSquareCellCount { cell_count: cells }) => cells > 9,
        Err(error) => is_mistyped || length >= 9 && error.kind() == ErrorKind::ImpossiblePosition,
    }
}
