//! Dispatches to the tokenizer for a list, a single line or a drawing.

use super::grid::{Grid, GridCandidates, Size};
use super::row::{QUOTES, is_only_spaces, split_cells, split_characters, unquote};
use super::{drawing, list, spaces};
use crate::notation::marks::Alphabet;

/// Returns the candidate grids for normalized `text`.
pub fn tokenize_board<'a>(text: &'a str, alphabet: &Alphabet, size: Size) -> GridCandidates<'a> {
    if text.contains(list::OPENING_BRACKETS) {
        return GridCandidates::from_ranked(list::tokenize_list(text, alphabet));
    }
    let unquoted =
        text.trim().strip_prefix(QUOTES).and_then(|remainder| remainder.strip_suffix(QUOTES));
    let text = unquoted.filter(|inner| !inner.contains(QUOTES)).unwrap_or(text);
    let lines: Vec<&str> = text.trim_matches('\n').lines().collect();
    let nonblank_lines: Vec<&str> =
        lines.iter().copied().filter(|line| !is_only_spaces(line)).collect();
    if lines.len() > 1
        && let Some(candidates) = spaces::tokenize_rows(&lines, alphabet, size)
    {
        return candidates;
    }
    match (&lines[..], &nonblank_lines[..]) {
        ([line], _) | (_, [line]) => tokenize_spaced_rows(line, alphabet, size)
            .unwrap_or_else(|| GridCandidates::from_ranked(tokenize_single_line(line, alphabet))),
        _ => drawing::tokenize_drawing(&nonblank_lines, alphabet, size),
    }
}

/// Tokenizes `line` as rows of equal length whose blanks are spaces, as in `xo / x /  o`.
fn tokenize_spaced_rows<'a>(
    line: &'a str,
    alphabet: &Alphabet,
    size: Size,
) -> Option<GridCandidates<'a>> {
    let separator = line.chars().find(|c| "/\\;|:,".contains(*c))?;
    let rows: Vec<&str> = line.split(separator).collect();
    let width = rows[0].chars().count();
    let are_padded_cells = rows.len() >= 9 && width < 9;
    let has_equal_widths = rows.iter().all(|row| row.chars().count() == width);
    if width < 2 || !has_equal_widths || are_padded_cells {
        return None;
    }
    spaces::tokenize_rows(&rows, alphabet, size)
}

fn tokenize_single_line<'a>(line: &'a str, alphabet: &Alphabet) -> Vec<Grid<'a>> {
    let mut grids = Vec::new();
    // In `xo  x   o` the spaces are blanks. In `x o x` and `xo. .x. ..o` they only separate.
    let has_space_blanks =
        line.contains("  ") || line != line.trim() || line.split(' ').any(|word| word.len() > 1);
    if has_space_blanks && line.contains(' ') && spaces::has_only_marks(&[line], alphabet) {
        grids.push(vec![split_characters(line)]);
    }
    if let Some(segments) = split_rows(line, alphabet) {
        grids.extend(drawing::tokenize_inline_rows(&segments, alphabet));
        grids.push(
            segments.iter().map(|segment| split_characters(segment.trim_matches(QUOTES))).collect(),
        );
    }
    if !line.contains('/') {
        let unbordered = line.trim().trim_matches('|');
        grids.extend(
            [
                split_cells(line, alphabet),
                split_cells(unbordered, alphabet),
                split_characters(line),
            ]
            .map(|row| vec![row]),
        );
    }
    grids
}

/// Splits `line` at the first separator that delimits rows rather than cells.
fn split_rows<'a>(line: &'a str, alphabet: &Alphabet) -> Option<Vec<&'a str>> {
    ['/', '\\', ';', '|', ':', ',', '\t', ' '].into_iter().find_map(|separator| {
        let inner = if separator == ' ' { line.trim() } else { line };
        let mut segments: Vec<&str> =
            inner.split(separator).filter(|segment| !segment.is_empty()).collect();
        segments.pop_if(|last| separator == ';' && is_only_spaces(last));
        let has_row_length = |segment: &&str| segment.chars().count() == segments.len();
        let are_rows = matches!(separator, '/' | '\\')
            || segments.iter().any(|segment| !alphabet.is_cell(unquote(segment).trim()))
            || segments.iter().all(has_row_length);
        (segments.len() > 1 && are_rows).then_some(segments)
    })
}
