//! Maps header names to board cells: by direction (`top-left`), by coordinates or by index.

use super::roles::split_words;
use noughts_engine::sorting::sort_by_key;
use std::collections::BTreeMap;

/// The columns of a board's cells.
#[derive(Clone, PartialEq)]
pub struct CellColumns {
    /// The table column of each cell, in row-major order.
    pub columns: Vec<usize>,
    /// The board size as (columns, rows), if the names determine it.
    pub size: Option<(usize, usize)>,
    /// How the cell order was determined, for the schema description.
    pub order_description: &'static str,
}

impl CellColumns {
    pub fn from_reading_order(columns: Vec<usize>) -> Self {
        Self { columns, size: None, order_description: "in reading order" }
    }
}

/// Returns each group of `names` that could be the cells of a board, or include them.
pub fn find_cell_columns(names: &[String]) -> Vec<CellColumns> {
    let words: Vec<Vec<String>> = names.iter().map(|name| split_words(name)).collect();
    let mut candidates = Vec::new();
    // In `A1,A2,A3,B1`, in upper case and in that order, the letter is conventionally the row.
    if names.windows(3).any(|triple| triple == ["A1", "A2", "A3"]) {
        let parse_lettered_row = |words: &[String]| {
            parse_cell_name(words)
                .map(|(group_key, negated_number, letter)| (group_key, letter, -negated_number))
        };
        let grids = group_columns(&words, parse_lettered_row)
            .into_iter()
            .filter_map(|entries| build_grid(&entries));
        let order_description = "with a letter for each row";
        return grids
            .map(|(columns, size)| CellColumns { columns, size: Some(size), order_description })
            .collect();
    }
    for (parse_name, order_description) in [
        (parse_direction_name as fn(&[String]) -> Option<ParsedName>, "placed by their names"),
        (parse_coordinate_name, "placed by row and column"),
        (parse_cell_name, "placed by their names, with a1 at the bottom left"),
    ] {
        for entries in group_columns(&words, parse_name) {
            candidates.extend(build_grid(&entries).map(|(columns, size)| CellColumns {
                columns,
                size: Some(size),
                order_description,
            }));
        }
    }
    if candidates.is_empty() {
        candidates.extend(
            group_columns(&words, parse_indexed_name)
                .iter()
                .filter_map(|entries| build_series(entries)),
        );
        candidates.extend(find_letter_series(&words));
    }
    candidates
}

/// A parsed header name: the group key that all cells of one board share, the row and the column.
type ParsedName = (String, i64, i64);
/// A cell's board row, its board column, and its column index in the table.
type CellEntry = (i64, i64, usize);

fn group_columns(
    names: &[Vec<String>],
    parse_name: fn(&[String]) -> Option<ParsedName>,
) -> Vec<Vec<CellEntry>> {
    let mut groups: BTreeMap<String, Vec<CellEntry>> = BTreeMap::new();
    for (column, words) in names.iter().enumerate() {
        if let Some((group_key, row, col)) = parse_name(words) {
            groups.entry(group_key).or_default().push((row, col, column));
        }
    }
    let mut groups: Vec<_> = groups.into_values().filter(|group| group.len() >= 4).collect();
    sort_by_key(&mut groups, |group| group[0].2);
    groups
}

/// Returns the table columns in row-major order and the board size, if `entries` cover a rectangle
/// exactly once.
fn build_grid(entries: &[CellEntry]) -> Option<(Vec<usize>, (usize, usize))> {
    let mut entries = entries.to_vec();
    sort_by_key(&mut entries, |&entry| entry);
    let (top, left, _) = entries[0];
    let cols = entries.iter().take_while(|entry| entry.0 == top).count();
    let has_expected_coordinates = |(index, entry): (usize, &CellEntry)| {
        (entry.0 - top, entry.1 - left) == ((index / cols) as i64, (index % cols) as i64)
    };
    let rows = entries.len() / cols;
    let is_rectangle =
        rows * cols == entries.len() && entries.iter().enumerate().all(has_expected_coordinates);
    (is_rectangle && cols >= 3 && rows >= 3 && entries.len() >= 9)
        .then(|| (entries.iter().map(|entry| entry.2).collect(), (cols, rows)))
}

/// Parses a name such as `TL`, `top-left-square`, `upperLeft`, `centre` or `NW`.
fn parse_direction_name(words: &[String]) -> Option<ParsedName> {
    const ABBREVIATIONS: [[&str; 9]; 3] = [
        ["tl", "tm", "tr", "ml", "mm", "mr", "bl", "bm", "br"],
        ["ul", "tc", "ur", "cl", "mc", "cr", "ll", "bc", "lr"],
        ["nw", "n", "ne", "w", "c", "e", "sw", "s", "se"],
    ];
    const ROW_WORDS: [&[&str]; 3] = [&["top", "upper"], &[], &["bottom", "lower", "low", "bot"]];
    const COLUMN_WORDS: [&[&str]; 3] = [&["left", "l"], &[], &["right", "r"]];
    const MIDDLE_WORDS: [&str; 5] = ["middle", "mid", "centre", "center", "m"];

    if let [word] = words
        && let Some(index) =
            ABBREVIATIONS.iter().find_map(|names| names.iter().position(|name| name == word))
    {
        // Compass names have their own group, so that an unrelated column `n` or `s` does not
        // invalidate another group.
        let group_key = if ABBREVIATIONS[2].contains(&word.as_str()) { "compass" } else { "" };
        return Some((group_key.into(), index as i64 / 3, index as i64 % 3));
    }
    let joined_name = words.concat().replace("square", "");
    let mut prefix = joined_name.as_str();
    let (mut row, mut col, mut suffix_count) = (1, 1, 0);
    let strip_any_suffix = |prefix: &mut &str, names: &[&str]| {
        let stripped = names.iter().find_map(|name| prefix.strip_suffix(name));
        stripped.inspect(|stripped| *prefix = &prefix[..stripped.len()]).is_some()
    };
    while suffix_count < 2 {
        if let Some(index) = ROW_WORDS.iter().position(|names| strip_any_suffix(&mut prefix, names))
        {
            row = index as i64;
        } else if strip_any_suffix(&mut prefix, &MIDDLE_WORDS) {
        } else if let Some(index) =
            COLUMN_WORDS.iter().position(|names| strip_any_suffix(&mut prefix, names))
        {
            col = index as i64;
        } else {
            break;
        }
        suffix_count += 1;
    }
    (suffix_count > 0 && joined_name.len() > 2).then(|| (prefix.into(), row, col))
}

/// Parses a name such as `r0c1`, `cell_0_1`, `(0,1)`, `01` or `x1y0`.
fn parse_coordinate_name(words: &[String]) -> Option<ParsedName> {
    let (numbers, group_key) = split_numbers(words);
    let (first, second) = match numbers[..] {
        [first, second] => (first.parse().ok()?, second.parse().ok()?),
        [digits] if digits.len() == 2 && digits.is_ascii() => {
            (digits[..1].parse().ok()?, digits[1..].parse().ok()?)
        }
        _ => return None,
    };
    let is_column_first =
        ["x#y#", "c#r#", "col#row#"].iter().any(|pattern| group_key.ends_with(pattern));
    Some(if is_column_first { (group_key, second, first) } else { (group_key, first, second) })
}

/// Parses a name in this program's cell notation, such as `a1`.
fn parse_cell_name(words: &[String]) -> Option<ParsedName> {
    let [group_key @ .., letter, number] = words else { return None };
    let &[letter @ b'a'..=b't'] = letter.as_bytes() else { return None };
    Some((
        group_key.concat(),
        -number.parse::<i16>().ok().map(i64::from)?,
        i64::from(letter - b'a'),
    ))
}

/// Parses a name such as `c0`, `V1`, `3` or `board2_cell7`.
fn parse_indexed_name(words: &[String]) -> Option<ParsedName> {
    let index = words.iter().rposition(|word| word.starts_with(char::is_numeric))?;
    let group_key = format!("{}#{}", words[..index].concat(), words[index + 1..].concat());
    Some((group_key, 0, words[index].parse::<u16>().ok()?.into()))
}

fn split_numbers(words: &[String]) -> (Vec<&str>, String) {
    let is_number = |word: &&String| word.starts_with(char::is_numeric);
    let group_key = words.iter().map(|word| if is_number(&word) { "#" } else { word }).collect();
    (words.iter().filter(is_number).map(String::as_str).collect(), group_key)
}

/// Orders `entries` by their index. Returns `None` unless the indices are consecutive.
fn build_series(entries: &[CellEntry]) -> Option<CellColumns> {
    let numbers: Vec<i64> = entries.iter().map(|entry| entry.1).collect();
    let mut entries = entries.to_vec();
    // Columns in numeric keypad order are already in row-major order.
    if numbers != [7, 8, 9, 4, 5, 6, 1, 2, 3] {
        sort_by_key(&mut entries, |&entry| entry);
        if entries.windows(2).any(|pair| pair[1].1 != pair[0].1 + 1) {
            return None;
        }
    }
    Some(CellColumns::from_reading_order(entries.iter().map(|entry| entry.2).collect()))
}

/// Finds at least nine adjacent columns named `a`, `b`, `character` and so on.
fn find_letter_series(names: &[Vec<String>]) -> Option<CellColumns> {
    let start = names.iter().position(|words| words == &["a"])?;
    let is_next_letter =
        |(words, letter): &(&Vec<String>, char)| words.concat() == letter.to_string();
    let length = names[start..].iter().zip('a'..='z').take_while(is_next_letter).count();
    (length >= 9).then(|| CellColumns::from_reading_order((start..start + length).collect()))
}
