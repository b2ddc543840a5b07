//! Splits one row into cells.

use crate::notation::marks::Alphabet;

pub const QUOTES: [char; 2] = ['"', '\''];

/// Splits `row` at the first kind of separator that it contains.
pub fn split_cells<'a>(row: &'a str, alphabet: &Alphabet) -> Vec<&'a str> {
    if let Some(separator) = ['|', ',', ';', '\t'].into_iter().find(|&c| row.contains(c)) {
        return row.split(separator).map(|cell| strip_underline(unquote(cell).trim())).collect();
    }
    let words: Vec<&str> = row.split_whitespace().map(unquote).collect();
    let is_single_cell = |word: &&str| alphabet.is_cell(word) || word.chars().count() == 1;
    if words.len() > 1 && words.iter().all(is_single_cell) {
        return words;
    }
    words.into_iter().flat_map(split_characters).collect()
}

/// Strips the underscores from a `cell` such as `_x_`, where they draw the row separator.
fn strip_underline(cell: &str) -> &str {
    if cell.len() > 1 && cell.starts_with('_') { cell.trim_matches('_') } else { cell }
}

/// Splits `text` into one cell per character. A space becomes an empty string.
pub fn split_characters(text: &str) -> Vec<&str> {
    text.split_inclusive(|_| true).map(str::trim).collect()
}

pub fn unquote(text: &str) -> &str {
    text.trim().trim_matches(QUOTES)
}

pub fn is_only_spaces(text: &str) -> bool {
    text.trim_matches(' ').is_empty()
}

/// Returns the text between the `|` at both ends of `row`, if both are present.
pub fn strip_border(row: &str) -> Option<&str> {
    row.trim().strip_prefix('|')?.strip_suffix('|')
}
