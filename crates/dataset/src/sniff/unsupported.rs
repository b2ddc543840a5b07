//! Detects common unsupported layouts, so that the error names the cause.

use super::sniffer::MAX_SAMPLE_LINE_COUNT;
use crate::schema::{is_digit_sequence, is_position_like};
use anyhow::{Result, bail};
use noughts_messages::quote_excerpt;
use noughts_rows::line_buffer::LineBuffer;
use noughts_rows::options::{InputOptions, parse_integer};
use noughts_rows::table::{Table, is_missing_value, split_tokens};

/// Two binary planes of a 3×3 board.
const MIN_ONE_HOT_WIDTH: usize = 18;

/// Returns the reason why no row of `line_buffer` can be read, if its layout is recognised.
pub fn diagnose_layout(line_buffer: &LineBuffer) -> Option<String> {
    let lines = line_buffer
        .buffered_lines()
        .iter()
        .take(MAX_SAMPLE_LINE_COUNT)
        .map(|line| split_tokens(&line.text));
    let mut rows: Vec<Vec<&str>> = lines.filter(|tokens| !tokens.is_empty()).collect();
    let is_value =
        |token: &&str| parse_integer(token).is_some() || is_missing_value(token) || is_bit(token);
    let header_count = rows.iter().take_while(|row| !row.iter().any(is_value)).count();
    rows.drain(..header_count);
    if rows.is_empty() {
        None
    } else if is_yixin_record(&rows) {
        Some("this is a Yixin .sav record, which is not read: save the game as .psq or SGF".into())
    } else if is_one_hot(&rows) {
        Some("the boards are one-hot encoded, with several 0/1 columns for each cell, which is not read: write one column for each cell".into())
    } else if rows.iter().all(|row| is_digit_sequence(row)) && rows.iter().any(|row| row.len() > 3)
    {
        Some("the rows could be moves as digits, but no header says so: if they are, name their columns, as in --columns moves=1-9".into())
    } else {
        None
    }
}

/// Whether `rows` are a Yixin record: the height, the width, the move count, and a coordinate pair
/// per move.
fn is_yixin_record(rows: &[Vec<&str>]) -> bool {
    let parse_row = |row: &Vec<&str>| row.iter().map(|token| token.parse().ok()).collect();
    let Some(rows) = rows.iter().map(parse_row).collect::<Option<Vec<Vec<usize>>>>() else {
        return false;
    };
    rows.split_at_checked(3).is_some_and(|(header, moves)| {
        header.iter().all(|row| row.len() == 1)
            && header[2][0] == moves.len()
            && moves.iter().all(|row| row.len() == 2)
    })
}

fn is_bit(token: &str) -> bool {
    matches!(parse_integer(token), Some(0 | 1))
        || ["true", "false"].contains(&&*token.to_lowercase())
}

/// Whether `rows` have a long run of binary columns. A cell has three states, so those are not one
/// column per cell.
fn is_one_hot(rows: &[Vec<&str>]) -> bool {
    let is_binary = |column| rows.iter().all(|row| row.get(column).copied().is_some_and(is_bit));
    let columns: Vec<usize> = (0..rows[0].len()).filter(|&column| is_binary(column)).collect();
    let is_set =
        |token: &str| parse_integer(token) == Some(1) || token.eq_ignore_ascii_case("true");
    // The rows of a sparse board of numbers have long runs too, but few ones.
    let has_many_ones = |run: &[usize], row: &Vec<&str>| {
        let one_count = run.iter().filter(|&&column| is_set(row[column])).count();
        one_count >= 3 && one_count > row.len() - run.len() + 1
    };
    columns
        .chunk_by(|column, next| column + 1 == *next)
        .any(|run| run.len() >= MIN_ONE_HOT_WIDTH && rows.iter().any(|row| has_many_ones(run, row)))
}

/// Rejects a single JSON object whose entries are the rows, since at most one of them would be
/// read.
pub fn check_not_keyed(table: &Table, options: &InputOptions) -> Result<()> {
    let [row] = &table.rows[..] else { return Ok(()) };
    let is_position = |text: &str| is_position_like(text, options);
    let has_board_keys = table.names.iter().any(|key| {
        let parent = key.rsplit_once('.').map_or("", |(parent, _)| parent);
        is_position(key) || is_position(parent)
    });
    let board_columns =
        (0..table.column_count()).filter(|&column| is_position(row.get_raw_field(column)));
    let board_count = board_columns.count();
    if board_count > 2 || has_board_keys && (board_count != 1) {
        bail!(
            "this JSON object has a key for each position, which is not read: write one object for each position, in an array or one a line"
        );
    }
    Ok(())
}

/// Rejects a JSON table in which a key holds an array of objects.
pub fn check_no_object_array(table: &Table) -> Result<()> {
    let is_object_array = |field: &str| field.starts_with("[{");
    if let Some(column) =
        (0..table.column_count()).find(|&column| table.matches_majority(column, is_object_array))
    {
        bail!(
            "the key {} holds an array of objects, which is not read: write moves as text such as \"b2 a1\", and positions as top-level objects",
            quote_excerpt(&table.names[column])
        );
    }
    Ok(())
}
