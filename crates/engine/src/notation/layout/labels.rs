//! Detects the row and column labels of a drawn board.

use super::row::{split_cells, split_characters};
use crate::notation::marks::Alphabet;

/// Returns `lines` without their column and row labels, or `None` if there are no labels.
pub fn strip_labels<'a>(lines: &[&'a str], alphabet: &Alphabet) -> Option<Vec<&'a str>> {
    let is_heading = |line: &&str| {
        let words = line.split(|c: char| c.is_whitespace() || "|,;".contains(c));
        let labels: Vec<&str> = words.filter(|word| !word.is_empty()).collect();
        let labels = if labels.len() == 1 { split_characters(labels[0]) } else { labels };
        ["a", "0", "1"].contains(labels.first().unwrap_or(&"")) && is_label_sequence(&labels)
    };
    // A numeric board can start with a row that resembles labels, but all its rows have equal
    // width.
    let is_numeric = |line: &&str| !line.contains(|c: char| c.is_alphabetic() || c == '.');
    let count_cells = |line| split_cells(line, alphabet).len();
    if lines.iter().all(|line| is_numeric(line) && count_cells(line) == count_cells(lines[0])) {
        return None;
    }
    let mut body = lines;
    if body.len() > 1 && body.first().is_some_and(is_heading) {
        body = &body[1..];
    }
    if body.len() > 1 && body.last().is_some_and(is_heading) {
        body = &body[..body.len() - 1];
    }
    let split_rows: Vec<(&str, &str)> = body.iter().map(|row| split_label(row)).collect();
    let labels: Vec<&str> = split_rows.iter().map(|(label, _)| *label).collect();
    let reversed_labels: Vec<&str> = labels.iter().rev().copied().collect();
    let has_heading = body.len() < lines.len();
    if (has_heading || body.len() > 1)
        && (is_label_sequence(&labels) || is_label_sequence(&reversed_labels))
    {
        let strip_right_label =
            |&(label, row): &(&str, &'a str)| row.trim_end().strip_suffix(label);
        let stripped_rows: Option<Vec<&str>> = split_rows.iter().map(strip_right_label).collect();
        return stripped_rows.or_else(|| Some(split_rows.iter().map(|(_, row)| *row).collect()));
    }
    // Without row labels, a first line of digits is a row of numbered cells.
    (has_heading && lines.iter().any(|line| line.contains('a'))).then(|| body.to_vec())
}

fn split_label(row: &str) -> (&str, &str) {
    let trimmed = row.trim_start();
    let (text, is_in_table) =
        trimmed.strip_prefix('|').map_or((trimmed, false), |inner| (inner.trim_start(), true));
    let digit_count = text.len() - text.trim_start_matches(|c: char| c.is_ascii_digit()).len();
    let (label, remainder) =
        text.split_at(digit_count.max(text.chars().next().map_or(0, char::len_utf8)));
    let remainder = remainder.strip_prefix([':', ')', ',', ';', '\t']).unwrap_or(remainder);
    let has_only_left_bar =
        !is_in_table && remainder.starts_with('|') && !remainder.trim_end().ends_with('|');
    (
        label,
        if has_only_left_bar && !remainder.ends_with(' ') { &remainder[1..] } else { remainder },
    )
}

/// Whether `labels` are consecutive from `0`, `1` or `a`. Go boards skip `i`.
fn is_label_sequence(labels: &[&str]) -> bool {
    let matches_numbers =
        |from: usize| labels.iter().zip(from..).all(|(label, number)| label.parse() == Ok(number));
    let matches_letters = |alphabet: &str| alphabet.starts_with(&labels.concat());
    !labels.contains(&"")
        && (matches_numbers(0)
            || matches_numbers(1)
            || matches_letters("abcdefghijklmnopqrst")
            || matches_letters("abcdefghjklmnopqrstu"))
}
