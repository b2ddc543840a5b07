//! Tokenizes nested or flat list literals. Only the innermost brackets are parsed, so a variable
//! name, an enclosing call and missing outer brackets are ignored.

use super::grid::{Grid, is_square};
use super::row::{QUOTES, split_cells, split_characters, unquote};
use crate::notation::marks::Alphabet;

pub const OPENING_BRACKETS: [char; 3] = ['[', '(', '{'];
const CLOSING_BRACKETS: [char; 3] = [']', ')', '}'];

pub fn tokenize_list<'a>(text: &'a str, alphabet: &Alphabet) -> Vec<Grid<'a>> {
    let text = strip_declaration(text);
    if text.trim() == "[]" || has_third_dimension(text) || has_items_between_rows(text, alphabet) {
        return Vec::new();
    }
    let groups: Vec<&str> = iter_innermost_groups(text).filter(|group| !group.is_empty()).collect();
    let is_bracketed_cell = |group: &&str| alphabet.is_cell(group.trim());
    if groups.iter().all(is_bracketed_cell) && !text.contains(',') {
        let lines =
            text.lines().map(|line| iter_innermost_groups(line).map(str::trim).collect::<Vec<_>>());
        return vec![lines.filter(|row| !row.is_empty()).collect()];
    }
    let rows = groups.into_iter().flat_map(|group| group.split(';'));
    let rows: Grid = rows.map(|row| split_items(row, alphabet)).collect();
    let cell_grid = rows.iter().map(|row| row.iter().map(|item| item.trim()).collect()).collect();
    let strings = rows.concat();
    if rows.len() > 1 && rows.len() < strings.len() || !are_rows(&strings, alphabet) {
        return vec![cell_grid];
    }
    let separator_grid = strings.iter().map(|row| split_cells(row, alphabet)).collect::<Grid>();
    let character_grid = strings.iter().map(|row| split_characters(row)).collect();
    let has_explicit_blanks = separator_grid.concat().iter().any(|cell| !alphabet.is_mark(cell));
    if has_explicit_blanks || is_square(&separator_grid) {
        vec![separator_grid, character_grid]
    } else {
        vec![character_grid]
    }
}

/// Whether `items` holds one string per row. A single `"X  "` could also be one padded cell.
fn are_rows(items: &[&str], alphabet: &Alphabet) -> bool {
    let count_characters = |item: &str| item.chars().count();
    let Some(width) = items.first().map(|item| count_characters(item)) else { return false };
    if width < 2 || items.iter().any(|item| count_characters(item) != width) {
        return false;
    }
    let can_be_row =
        |item: &&str| item.contains(' ') || item.bytes().all(|byte| byte.is_ascii_digit());
    let is_too_few_or_square = items.len() < 9 || items.len() == width;
    items.iter().any(|item| !alphabet.is_cell(item.trim()))
        || items.iter().any(can_be_row) && (is_too_few_or_square || width > 3)
}

/// Strips a declaration such as `char board[3][3] =`, whose brackets are not rows.
fn strip_declaration(text: &str) -> &str {
    match text.split_once('=') {
        Some((name, value)) if !name.contains(',') && value.contains(OPENING_BRACKETS) => value,
        _ => text,
    }
}

/// Detects a 3D list (several boards, or one plane per side), whose rows must not be concatenated
/// into one board.
fn has_third_dimension(text: &str) -> bool {
    [("[]", "]]["), ("[]", "][["), ("()", "))((")].iter().any(|(pair, pattern)| {
        text.chars().filter(|c| pair.contains(*c)).collect::<String>().contains(pattern)
    })
}

/// Detects a cell or a label beside the rows in square brackets, as in the game tree
/// `[9, B:[1, 2]]`. Parsing only the innermost brackets would drop it.
fn has_items_between_rows(text: &str, alphabet: &Alphabet) -> bool {
    let mut open_brackets = Vec::new();
    let mut is_after_opening = false;
    let is_bracket = |c: char| OPENING_BRACKETS.contains(&c) || CLOSING_BRACKETS.contains(&c);
    for segment in text.split_inclusive(is_bracket) {
        let is_opening = segment.ends_with(OPENING_BRACKETS);
        let is_innermost = is_after_opening && !is_opening;
        let mut items = segment.trim_end_matches(is_bracket).split(',').map(str::trim);
        if !is_innermost
            && open_brackets.last() == Some(&Some('['))
            && items.any(|item| {
                item.ends_with(':') || !item.is_empty() && alphabet.is_cell(unquote(item))
            })
        {
            return true;
        }
        if is_opening {
            open_brackets.push(segment.chars().last());
        } else {
            open_brackets.pop();
        }
        is_after_opening = is_opening;
    }
    false
}

fn iter_innermost_groups(text: &str) -> impl Iterator<Item = &str> {
    let segments = text.split(OPENING_BRACKETS).skip(1);
    segments.filter_map(|segment| segment.split_once(CLOSING_BRACKETS)).map(|(inside, _)| inside)
}

fn split_items<'a>(group: &'a str, alphabet: &Alphabet) -> Vec<&'a str> {
    if group.contains(',') {
        let group = group.trim_end();
        group.strip_suffix(',').unwrap_or(group).split(',').map(unquote).collect()
    } else if group.contains(QUOTES) {
        group.split(QUOTES).skip(1).step_by(2).collect()
    } else {
        split_cells(group, alphabet)
    }
}
