//! Classifies lines of dashes, underscores and similar characters as row separators or rows of
//! blanks.

use super::row::{is_only_spaces, split_cells, strip_border};
use crate::notation::marks::Alphabet;

/// Returns the candidate row sets of `lines` with the separators removed, the most likely first.
pub fn remove_separators<'a>(lines: &[&'a str], alphabet: &Alphabet) -> Vec<Vec<&'a str>> {
    if is_underlined(lines) {
        return vec![lines.to_vec()];
    }
    let row_format = RowFormat::infer(lines, alphabet);
    let row_groups: Vec<&[&str]> =
        lines.split(|line| row_format.is_definite_separator(line)).collect();
    let rows = strip_padding(&row_groups);
    let has_inner_separators =
        row_groups.iter().filter(|row_group| !row_group.is_empty()).count() > 1;
    // The remaining lines could be either. A board uses one blank symbol, so the other rows may
    // disambiguate them.
    let blanks = row_format.collect_blanks();
    let best_candidate = find_separator_patterns(&rows, alphabet)
        .min_by_key(|(symbol, rows)| (blanks.contains(symbol), rows.len() < 3));
    let Some((symbol, separated_rows)) = best_candidate.filter(|_| !has_inner_separators) else {
        return vec![rows];
    };
    let is_square = separated_rows.len()
        == row_format.split_cells(separated_rows[separated_rows.len() - 1]).len();
    match (blanks.contains(&symbol), row_format.has_vertical_bars) {
        (true, false) => vec![rows],
        (true, true) => vec![rows, separated_rows],
        (false, true) if !blanks.is_empty() => vec![separated_rows],
        (false, _) if is_square => vec![separated_rows, rows],
        (false, _) => vec![rows, separated_rows],
    }
}

fn has_only_separator_characters(line: &str) -> bool {
    line.contains(['-', '=', '_', '+']) && !line.contains(|c: char| !"-=_+|: ".contains(c))
}

/// Returns the blank symbol of a `line` such as `- - -` or `_|_|_`, in which every cell is the same
/// separator character.
fn find_uniform_blank<'a>(line: &'a str, alphabet: &Alphabet) -> Option<&'a str> {
    let cells = split_cells(strip_border(line).unwrap_or(line), alphabet);
    let symbol = *cells.first()?;
    let is_uniform = cells.iter().all(|cell| *cell == symbol);
    (has_only_separator_characters(line)
        && is_uniform
        && !symbol.is_empty()
        && alphabet.is_blank(symbol))
    .then_some(symbol)
}

/// Whether each row is underlined within its own line, as in `_x_|___|_o_`.
fn is_underlined(lines: &[&str]) -> bool {
    let Some((_, upper_lines)) = lines.split_last() else { return false };
    let is_underline = |line: &&str| {
        line.contains("_|_")
            && !line.trim().contains(' ')
            && line.split('|').all(|cell| cell.len() != 1)
    };
    !upper_lines.is_empty() && upper_lines.iter().all(is_underline)
}

/// The row format of a board, inferred from the lines that are certainly rows.
struct RowFormat<'a, 'b> {
    rows: Vec<&'a str>,
    has_vertical_bars: bool,
    alphabet: &'b Alphabet,
}

impl<'a, 'b> RowFormat<'a, 'b> {
    fn infer(lines: &[&'a str], alphabet: &'b Alphabet) -> Self {
        let is_blank_row = |line: &str| find_uniform_blank(line, alphabet).is_some();
        // An empty board may consist only of separator characters. Its rows are then the lines with
        // delimiters between cells.
        let predicates: [&dyn Fn(&str) -> bool; 3] = [
            &|line| !has_only_separator_characters(line),
            &|line| {
                is_blank_row(line) && strip_border(line).unwrap_or(line).trim().contains([' ', '|'])
            },
            &is_blank_row,
        ];
        let filter_lines = |predicate: &dyn Fn(&str) -> bool| -> Vec<&'a str> {
            lines.iter().copied().filter(|line| predicate(line)).collect()
        };
        let rows = predicates
            .into_iter()
            .map(filter_lines)
            .find(|rows| !rows.is_empty())
            .unwrap_or_default();
        Self { has_vertical_bars: rows.iter().any(|row| row.contains('|')), rows, alphabet }
    }

    fn split_cells<'row>(&self, row: &'row str) -> Vec<&'row str> {
        split_cells(
            strip_border(row).filter(|_| row.starts_with('|')).unwrap_or(row),
            self.alphabet,
        )
    }

    fn collect_blanks(&self) -> Vec<&'a str> {
        let cells = self.rows.iter().flat_map(|row| self.split_cells(row));
        // A single `b` or `e` is more likely a column label.
        cells
            .filter(|cell| self.alphabet.is_blank(cell) && !cell.contains(char::is_alphabetic))
            .collect()
    }

    fn is_definite_separator(&self, line: &str) -> bool {
        if !has_only_separator_characters(line) {
            return false;
        }
        let Some(symbol) = find_uniform_blank(line, self.alphabet) else { return true };
        if self.has_vertical_bars != line.contains('|') {
            return true;
        }
        // A row of blanks with the wrong cell count is a typing error. It is kept as a row, so that
        // it is rejected.
        let is_spaced = |line: &str| line.trim().contains(' ');
        let matches_row_format = self.collect_blanks().contains(&symbol)
            && self.rows.iter().all(|row| is_spaced(row) == is_spaced(line));
        let width = self.split_cells(line).len();
        !matches_row_format && self.rows.iter().all(|row| self.split_cells(row).len() < width)
    }
}

/// Yields each symbol whose lines form a separator pattern, with the rows that remain without those
/// lines.
fn find_separator_patterns<'a>(
    lines: &[&'a str],
    alphabet: &Alphabet,
) -> impl Iterator<Item = (&'a str, Vec<&'a str>)> {
    let last_index = lines.len().saturating_sub(1);
    let list_alternate_indices = |first: usize| (first..=last_index).step_by(2).collect::<Vec<_>>();
    // Separators between the rows; around each row; between the rows under a heading; around the
    // board.
    let patterns = [
        list_alternate_indices(1),
        list_alternate_indices(0),
        list_alternate_indices(2),
        vec![0, last_index],
    ];
    patterns.into_iter().filter(move |_| last_index >= 2).filter_map(move |separator_indices| {
        let separator = lines[separator_indices[0]];
        let symbol = find_uniform_blank(separator, alphabet).filter(|&symbol| symbol != "+")?;
        let rows = (0..=last_index)
            .filter(|index| !separator_indices.contains(index))
            .map(|index| lines[index])
            .collect();
        separator_indices.iter().all(|&index| lines[index] == separator).then_some((symbol, rows))
    })
}

/// Flattens `row_groups`, and removes the lines of only `|` that tall cells have above and below
/// their marks.
fn strip_padding<'a>(row_groups: &[&[&'a str]]) -> Vec<&'a str> {
    let is_padding = |line: &str| line.contains('|') && is_only_spaces(&line.replace('|', ""));
    let count_barred_lines =
        |row_group: &[&str]| row_group.iter().filter(|line| line.contains('|')).count();
    let count_padding_lines =
        |row_group: &[&str]| row_group.iter().filter(|line| is_padding(line)).count();
    let is_tall = row_groups.iter().filter(|row_group| count_barred_lines(row_group) > 1).count()
        > 1
        && row_groups
            .iter()
            .all(|row_group| count_barred_lines(row_group) <= 1 + count_padding_lines(row_group));
    let mut rows = Vec::new();
    for row_group in row_groups {
        let previous_row_count = rows.len();
        rows.extend(row_group.iter().filter(|line| !(is_tall && is_padding(line))));
        if rows.len() == previous_row_count {
            rows.extend(row_group.first());
        }
    }
    rows
}
