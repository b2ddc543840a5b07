//! Separates the titles and the header at the start of a file from its data rows.

use noughts_engine::{Error, Notation, Rules};
use noughts_rows::options::parse_integer;
use noughts_rows::table::{Row, Table, count_frequencies, is_missing_value, is_move};
use std::cmp::Reverse;

/// The rows above the data.
#[derive(Default)]
pub struct Preamble {
    pub header: Option<Row>,
    /// The line numbers of the title rows.
    pub title_lines: Vec<usize>,
}

impl Preamble {
    /// Whether `row` is a title, precedes the header, or repeats the header, as in concatenated
    /// files.
    #[inline]
    pub fn contains_row(&self, row: &Row) -> bool {
        self.title_lines.contains(&row.line)
            || self
                .header
                .as_ref()
                .is_some_and(|header| row.line < header.line || header.fields == row.fields)
    }
}

/// Splits `rows` into the preamble and the data. `comment` is the last comment above the data,
/// where NumPy writes a header. `has_known_names` tests for recognised column names. With
/// `has_move_columns`, a row of digits is a game.
pub fn split_preamble(
    mut rows: Vec<Row>,
    comment: Option<Row>,
    notation: &Notation,
    has_move_columns: bool,
    has_known_names: impl Fn(&[String]) -> bool,
) -> (Preamble, Table) {
    // `a1,a2,a3,…` may name a board's cells, but `h8,i9,j7` is a game, even if it has a typo.
    let is_game = |row: &Row| {
        let words = row.fields.iter().flat_map(|field| field.split([' ', ',', '_', '-']));
        let is_digit = |word: &&str| matches!(parse_integer(word), Some(0..=9));
        has_move_columns && row.fields.iter().filter(is_digit).count() > 1
            || words.filter(|word| is_move(word)).count() > 1
                && !has_known_names(&row.fields.to_vec())
    };
    // Above a recognised header, a row with a single phrase is a title, in any column.
    let is_single_phrase = |row: &&Row| {
        count_distinct_names(row) == 1
            && row.fields.iter().any(|field| is_prose(field.trim(), notation))
    };
    let title_count = Some(rows.iter().take_while(is_single_phrase).count())
        .filter(|&count| {
            rows.get(count).is_some_and(|row| {
                is_heading(row, notation) && has_known_names(&row.fields.to_vec())
            })
        })
        .filter(|&count| rows[..count].iter().all(|row| row.fields.len() > 1))
        .unwrap_or(0);
    let other_rows = rows[title_count..].iter();
    let mut heading_count = title_count
        + other_rows.take_while(|row| is_heading(row, notation) && !is_game(row)).count();
    let width_frequencies = count_frequencies(
        rows[heading_count..].iter().map(|row| row.fields.len()).filter(|&width| width > 0),
    );
    let width = width_frequencies.first().map_or(1, |&(width, _)| width);
    let fits_width = |row: &Row| {
        let (name_count, field_count) = (count_distinct_names(row), row.fields.len());
        2 * name_count >= field_count.min(width)
            && (field_count == width || field_count + 1 >= width && name_count > 1)
    };
    // Below a recognised header, a row of only words is data, and must be reported as invalid.
    let is_known = |row: &Row| {
        fits_width(row) && row.fields.len() <= width + 1 && has_known_names(&row.fields.to_vec())
    };
    let known_header = rows[..heading_count].iter().enumerate().filter(|(_, row)| is_known(row));
    let known_header = known_header.min_by_key(|(_, row)| {
        (Reverse(count_distinct_names(row)), row.get_field(0).contains(' '))
    });
    let header = match known_header {
        Some((index, row)) => {
            heading_count = index + 1;
            Some(row.clone())
        }
        None => {
            let candidates = rows[..heading_count].iter().filter(|row| fits_width(row));
            let is_header =
                |row: &Row| width > 1 && row.fields.len() == width && is_heading(row, notation);
            candidates
                .max_by_key(|row| count_distinct_names(row))
                .cloned()
                .or(comment.filter(is_header))
        }
    };
    let header_line = header.as_ref().map(|header| header.line);
    let title_lines =
        rows.drain(..heading_count).map(|row| row.line).filter(|&line| Some(line) != header_line);
    let preamble = Preamble { title_lines: title_lines.collect(), header };
    rows.retain(|row| !preamble.contains_row(row));
    let names = build_column_names(preamble.header.as_ref(), &rows, width);
    (preamble, Table { names, rows, ..Table::default() })
}

/// Returns `width` or more column names. An unnamed column has an empty name.
fn build_column_names(header: Option<&Row>, rows: &[Row], width: usize) -> Vec<String> {
    let mut names: Vec<String> = header
        .iter()
        .flat_map(|row| row.fields.iter())
        .map(|name| name.trim_ascii().to_owned())
        .collect();
    // R omits the name of the index column.
    let starts_with_index = count_frequencies(rows.iter().map(|row| row.get_field(0))).len()
        == rows.len()
        && rows.iter().all(|row| parse_integer(row.get_field(0)).is_some());
    let fills_last_column = rows.iter().any(|row| !row.get_field(width - 1).is_empty());
    if names.len() + 1 == width && starts_with_index && fills_last_column {
        names.insert(0, String::new());
    }
    while names.len() > width && names.last().is_some_and(String::is_empty) {
        names.pop();
    }
    names.resize(width.max(names.len()), String::new());
    names
}

fn count_distinct_names(row: &Row) -> usize {
    count_frequencies(row.fields.iter().map(|name| name.trim()).filter(|name| !name.is_empty()))
        .len()
}

/// Whether `row` is mostly words or column numbers, and so is not a position.
fn is_heading(row: &Row, notation: &Notation) -> bool {
    let fields: Vec<&str> =
        row.fields.iter().map(|field| field.trim()).filter(|field| !field.is_empty()).collect();
    if fields.is_empty() || fields.iter().any(|field| is_data(field, fields.len(), notation)) {
        return false;
    }
    let numbers: Vec<i64> = fields.iter().filter_map(|field| parse_integer(field)).collect();
    let has_marks = fields.iter().any(|field| ["x", "o", "X", "O"].contains(field));
    let has_column_numbers =
        numbers.len() >= 4 && count_frequencies(numbers.iter()).len() == numbers.len();
    let word_count = fields.iter().filter(|field| is_prose(field, notation)).count();
    // Empty fields may be a board's empty cells, but a padded title starts in the first column.
    let is_padded_title = word_count == fields.len()
        && !row.get_field(0).is_empty()
        && !row.get_field(0).contains(char::is_numeric);
    has_column_numbers && !has_marks && 2 * numbers.len() > fields.len()
        || 2 * word_count > row.fields.len().min(fields.len() + 1)
        || word_count == fields.len() && (is_padded_title || 2 * word_count >= row.fields.len())
}

/// Whether `field` is a position or a game. One or two moves, such as `a1` or `r1c1`, may instead
/// be a column name.
fn is_data(field: &str, field_count: usize, notation: &Notation) -> bool {
    let letter_count = field.matches(char::is_alphabetic).count();
    let is_position = match notation.read_record(field) {
        Ok(record) if record.moves().is_empty() => {
            field.chars().count() > 3 && parse_integer(field).is_none()
        }
        Ok(_) | Err(Error::MissingBoardSize) => {
            letter_count > 2 || field_count == 1 || letter_count == 2 && field_count < 9
        }
        Err(_) => false,
    };
    // `Tic Tac Toe`, with upper case, is a title.
    let is_game = Rules::read(field).is_ok() && !field.contains(char::is_uppercase);
    is_position || is_game
}

fn is_prose(field: &str, notation: &Notation) -> bool {
    let is_letter = |character: char| character.is_alphabetic() && !"xoXO".contains(character);
    let letter_count = field.chars().filter(|&character| is_letter(character)).count();
    let board_character_count = field.matches(['x', 'X', 'o', 'O', '.', '/']).count();
    let is_short_name = field.len() <= 4
        && field.starts_with(char::is_alphabetic)
        && field.ends_with(char::is_numeric);
    let has_only_cells = field.chars().all(|character| {
        !is_letter(character) || notation.is_cell(character.encode_utf8(&mut [0; 4]))
    });
    !notation.is_cell(field)
        && !is_missing_value(field)
        && !field.starts_with(['[', '{'])
        && (letter_count >= board_character_count && !has_only_cells || is_short_name)
}
