//! Rows of fields, independent of the file format.

use crate::fields::Fields;
use crate::options::parse_integer;
use anyhow::{Result, bail};
use noughts_engine::Rules;
use noughts_engine::sorting::sort_by_key;

/// Common tokens for a missing value. A file may use one of them for an empty cell, but if it has
/// another token for that, these are missing data.
const MISSING_VALUE_TOKENS: [&str; 7] = ["", "?", "na", "n/a", "nan", "null", "none"];

pub fn is_missing_value(field: &str) -> bool {
    MISSING_VALUE_TOKENS.iter().any(|token| token.eq_ignore_ascii_case(field))
}

/// Whether `field` is the name of one cell, such as `h8`.
pub fn is_move(field: &str) -> bool {
    let largest_rules = Rules::new(Rules::MAX_SIDE, Rules::MAX_SIDE, 5);
    largest_rules.and_then(|rules| rules.parse_cell(field)).is_ok()
}

/// Splits `line` at any common delimiter, quote or bracket, and drops the empty tokens.
pub fn split_tokens(line: &str) -> Vec<&str> {
    let separators = [',', ';', '\t', ' ', '|', '"', '[', ']'];
    line.split(separators).filter(|token| !token.is_empty()).collect()
}

#[derive(Clone)]
pub struct Row {
    /// The 1-based number of the line on which the row starts.
    pub line: usize,
    pub fields: Fields,
    /// Why the row could not be split into fields.
    pub parse_error: Option<String>,
}

impl Row {
    pub fn new(line: usize, fields: impl Into<Fields>) -> Self {
        Self { line, fields: fields.into(), parse_error: None }
    }

    pub fn from_error(line: usize, parse_error: impl ToString) -> Self {
        Self { line, fields: Fields::default(), parse_error: Some(parse_error.to_string()) }
    }

    /// Returns the field in `column` without trimming it, since spaces may be empty cells.
    pub fn get_raw_field(&self, column: usize) -> &str {
        self.fields.get(column).unwrap_or_default()
    }

    pub fn get_field(&self, column: usize) -> &str {
        self.fields.get_trimmed(column)
    }
}

/// The sampled rows of a file, from which its schema is inferred.
#[derive(Default)]
pub struct Table {
    /// One name for each column. All are empty if there is no header.
    pub names: Vec<String>,
    pub rows: Vec<Row>,
    /// Whether the format defines `?` as a missing value, as ARFF does.
    pub question_mark_is_missing: bool,
    /// Whether `rows` includes every row of the file.
    pub is_whole_file: bool,
}

impl Table {
    pub fn column_count(&self) -> usize {
        self.names.len()
    }

    pub fn has_header(&self) -> bool {
        self.names.iter().any(|name| !name.is_empty())
    }

    /// Returns the rows that have a field for each column.
    pub fn iter_complete_rows(&self) -> impl Iterator<Item = &Row> + Clone {
        self.rows.iter().filter(|row| row.fields.len() >= self.column_count())
    }

    /// Returns the non-empty fields of `column`.
    pub fn iter_values(&self, column: usize) -> impl Iterator<Item = &str> + Clone {
        self.iter_complete_rows()
            .map(move |row| row.get_field(column))
            .filter(|field| !field.is_empty())
    }

    /// Returns each distinct field of `columns` with its count, as [`count_frequencies`] does.
    pub fn count_values(&self, columns: &[usize]) -> Vec<(&str, usize)> {
        let rows = self.iter_complete_rows();
        count_frequencies(rows.flat_map(|row| columns.iter().map(|&column| row.get_field(column))))
    }

    /// Whether `column` has a value, and at least half of its values satisfy `predicate`.
    pub fn matches_majority(&self, column: usize, predicate: impl Fn(&str) -> bool) -> bool {
        /// The number of values that are tested.
        const MAX_SAMPLE_SIZE: usize = 200;
        let values = self.iter_complete_rows().map(|row| row.get_raw_field(column));
        let values: Vec<&str> =
            values.filter(|value| !value.is_empty()).take(MAX_SAMPLE_SIZE).collect();
        !values.is_empty()
            && 2 * values.iter().filter(|value| predicate(value)).count() >= values.len()
    }

    /// Formats `column` for a message, as in `column 3` or `column "player"`.
    pub fn format_label(&self, column: usize) -> String {
        format!("column {}", self.format_short_label(column))
    }

    pub fn format_short_label(&self, column: usize) -> String {
        match self.names[column].as_str() {
            name if name.is_empty() || parse_integer(name).is_some() => (column + 1).to_string(),
            name => noughts_messages::quote_excerpt(name),
        }
    }

    /// Returns the 0-based index of the column whose 1-based number, or else whose name, is
    /// `selector`. Fails if there is none.
    pub fn find_column(&self, selector: &str) -> Result<usize> {
        let column_number = selector
            .parse::<usize>()
            .ok()
            .filter(|number| (1..=self.column_count()).contains(number));
        let find_by_name =
            || self.names.iter().position(|name| name.trim().eq_ignore_ascii_case(selector));
        match column_number.map(|number| number - 1).or_else(find_by_name) {
            Some(column) => Ok(column),
            None => {
                bail!(
                    "--columns names {selector:?}, which is none of the {} columns",
                    self.column_count()
                )
            }
        }
    }
}

/// Returns each distinct item with its count, by descending count and then by first occurrence.
pub fn count_frequencies<T: Copy + Eq + std::hash::Hash>(
    items: impl Iterator<Item = T>,
) -> Vec<(T, usize)> {
    let mut index_by_item = std::collections::HashMap::new();
    let mut counts = Vec::new();
    for item in items {
        let index = *index_by_item.entry(item).or_insert_with(|| {
            counts.push((item, 0));
            counts.len() - 1
        });
        counts[index].1 += 1;
    }
    sort_by_key(&mut counts, |&(_, count)| std::cmp::Reverse(count));
    counts
}
