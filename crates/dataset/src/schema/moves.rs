//! Columns that hold one move each, and moves that are written as digits.

use super::roles::split_words;
use anyhow::{Result, bail};
use noughts_engine::sorting::sort_by_key;
use noughts_rows::options::{InputOptions, parse_integer};
use noughts_rows::table::{Row, Table, count_frequencies, is_missing_value, is_move};

/// Returns the number in a name such as `MOVE1`, `ply_0` or `2nd move`.
fn parse_move_number(name: &str) -> Option<i64> {
    const MOVE_WORDS: [&str; 6] = ["move", "mv", "m", "ply", "turn", "step"];
    let mut words = split_words(name);
    words.retain(|word| !["st", "nd", "rd", "th"].contains(&word.as_str()));
    let [first, second] = &words[..] else { return None };
    let digits = if MOVE_WORDS.contains(&first.as_str()) {
        second
    } else {
        MOVE_WORDS.contains(&second.as_str()).then_some(first)?
    };
    digits.parse().ok()
}

/// Returns the indices of the `names` that number the moves from 0 or from 1, in move order.
pub fn find_numbered_names(names: &[String]) -> Option<Vec<usize>> {
    let parse_name = |(column, name): (usize, &String)| Some((parse_move_number(name)?, column));
    let mut numbered_columns: Vec<(i64, usize)> =
        names.iter().enumerate().filter_map(parse_name).collect();
    sort_by_key(&mut numbered_columns, |&entry| entry);
    let is_series = matches!(numbered_columns[..], [(0 | 1, _), _, ..])
        && numbered_columns.windows(2).all(|pair| pair[1].0 - 1 == pair[0].0);
    is_series.then(|| numbered_columns.iter().map(|&(_, column)| column).collect())
}

/// Returns the columns that are named as moves, unless their values are a board's marks.
pub fn find_named_columns(table: &Table, options: &InputOptions) -> Option<Vec<usize>> {
    let columns = find_numbered_names(&table.names)?;
    let is_game = |row: &&Row| {
        let fields = columns.iter().map(|&column| row.get_field(column));
        let moves: Vec<&str> = fields.filter(|field| !is_padding(field)).collect();
        moves.iter().all(|field| is_move(field) || parse_integer(field).is_some())
            && (options.marks.is_none() || count_frequencies(moves.iter()).len() == moves.len())
    };
    (2 * table.rows.iter().filter(is_game).count() >= table.rows.len()).then_some(columns)
}

/// Whether `row` holds only distinct digits and missing values, as moves on 3×3 do.
pub fn is_digit_sequence(row: &[&str]) -> bool {
    let moves: Vec<&str> = row.iter().copied().filter(|token| !is_missing_value(token)).collect();
    moves.iter().all(|token| matches!(parse_integer(token), Some(0..=9)))
        && count_frequencies(moves.iter()).len() == moves.len()
}

/// Whether `field` is padding after a game's last move.
pub fn is_padding(field: &str) -> bool {
    is_missing_value(field) || field == "-" || parse_integer(field) == Some(-1)
}

/// Returns the digit of the top left cell, `b'0'` or `b'1'`. `label` names the columns in the error.
pub fn infer_first_digit(has_zero: bool, has_nine: bool, label: &str) -> Result<u8> {
    match (has_zero, has_nine) {
        (true, false) => Ok(b'0'),
        (false, true) => Ok(b'1'),
        (true, true) => bail!(
            "the moves in {label} include both 0 and 9, so they do not number the cells of 3×3: write them as names, such as b2"
        ),
        (false, false) => bail!(
            "the moves in {label} could count the cells from 0 or from 1: write them as names, such as b2"
        ),
    }
}
