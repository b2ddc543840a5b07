//! Tokenizes a board with one row per line, and optional separator lines, borders and labels.

use super::grid::{Grid, GridCandidates, Size, is_square};
use super::labels::strip_labels;
use super::row::{split_cells, strip_border};
use super::{row_separators, spaces};
use crate::notation::marks::Alphabet;

pub fn tokenize_drawing<'a>(
    lines: &[&'a str],
    alphabet: &Alphabet,
    size: Size,
) -> GridCandidates<'a> {
    let row_sets = row_separators::remove_separators(lines, alphabet);
    let mut candidates = GridCandidates::default();
    for rows in &row_sets {
        let unlabelled_rows = strip_labels(rows, alphabet);
        if let Some(spaced_candidates) =
            tokenize_spaced_rows(unlabelled_rows.as_ref().unwrap_or(rows), alphabet, size)
            && candidates.grids.is_empty()
        {
            return spaced_candidates;
        }
        let mut grids = Vec::new();
        for body in unlabelled_rows.iter().chain([rows]) {
            // A `|` at both ends may only mean that the outer columns are empty. A border starts
            // the line, follows a label, or aligns with the ends of the separator lines.
            let measure_indent = |line: &str| line.len() - line.trim_start().len();
            let has_separators = lines.len() > rows.len();
            let is_bordered = body.iter().all(|row| row.starts_with('|'))
                || has_separators
                    && lines.iter().all(|line| measure_indent(line) == measure_indent(lines[0]))
                || body != rows && body.iter().all(|row| measure_indent(row) <= 1);
            grids.extend(tokenize_border_variants(body, is_bordered, alphabet));
        }
        // Only the most likely grid of each row set can conflict with another row set.
        if row_sets.len() > 1 && size.is_none() {
            grids.truncate(1);
        }
        candidates.grids.extend(grids);
    }
    // The result is unambiguous if the first grid is square, or the alternative has only two rows.
    candidates.is_ambiguous = row_sets.get(1).is_some_and(|rows| rows.len() > 2)
        && !candidates.grids.first().is_some_and(is_square);
    candidates
}

/// Tokenizes `rows` that were split from one line, and so have no separator lines.
pub fn tokenize_inline_rows<'a>(rows: &[&'a str], alphabet: &Alphabet) -> Vec<Grid<'a>> {
    tokenize_border_variants(rows, rows.iter().all(|row| row.starts_with('|')), alphabet)
}

/// Tokenizes `rows` whose blanks are spaces, inside a border or next to labels.
fn tokenize_spaced_rows<'a>(
    rows: &[&'a str],
    alphabet: &Alphabet,
    size: Size,
) -> Option<GridCandidates<'a>> {
    let unbordered_rows: Option<Vec<&str>> = rows.iter().map(|row| strip_border(row)).collect();
    // Two `|` around one character are the inner lines of a board whose outer columns are empty.
    let is_frame = |inside: &Vec<&str>| inside.iter().any(|row| row.chars().count() > 1);
    match unbordered_rows.filter(is_frame) {
        Some(inside) => spaces::tokenize_framed_rows(&inside, alphabet, size),
        None => spaces::tokenize_rows(rows, alphabet, size),
    }
}

fn tokenize_border_variants<'a>(
    rows: &[&'a str],
    is_bordered: bool,
    alphabet: &Alphabet,
) -> Vec<Grid<'a>> {
    let tokenize_trimmed = |trim: fn(&'a str) -> Option<&'a str>| -> Option<Grid<'a>> {
        rows.iter().map(|row| Some(split_cells(trim(row)?, alphabet))).collect()
    };
    let (untrimmed, inside) = (tokenize_trimmed(Some), tokenize_trimmed(strip_border));
    let after_left_border = tokenize_trimmed(|row| row.trim_start().strip_prefix('|'));
    // An apparent border around one column is a 3×3 board whose lines were trimmed.
    let is_one_column = inside.iter().flatten().all(|row| row.len() <= 1);
    let grids = if is_bordered && !(is_one_column && untrimmed.as_ref().is_some_and(is_square)) {
        [inside, untrimmed, after_left_border]
    } else {
        [untrimmed, inside, after_left_border]
    };
    grids.into_iter().flatten().collect()
}
