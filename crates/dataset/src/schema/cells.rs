//! A board with a column for each cell.

use super::cell_headers::CellColumns;
use crate::hints::add_flag_hint;
use anyhow::{Result, bail};
use noughts_engine::{Notation, Position, Side};
use noughts_messages::quote_excerpt;
use noughts_rows::options::{InputOptions, parse_integer};
use noughts_rows::table::{Row, Table, is_missing_value};

#[derive(Clone)]
pub struct Cells {
    pub cell_columns: CellColumns,
    /// The token for an empty cell, if the file uses one consistently.
    pub blank: Option<String>,
    question_mark_is_missing: bool,
}

impl Cells {
    pub fn new(cell_columns: CellColumns, table: &Table, options: &InputOptions) -> Self {
        let explicit_blank = options.marks.as_ref().and_then(|marks| marks.blank.clone());
        let blank = explicit_blank.or_else(|| infer_blank(&cell_columns.columns, table, options));
        Self { cell_columns, blank, question_mark_is_missing: table.question_mark_is_missing }
    }

    pub fn has_empty_blank(&self) -> bool {
        self.blank.as_deref() == Some("")
    }

    pub fn configure_notation(&self, notation: Notation) -> Notation {
        match &self.blank {
            Some(blank) => notation.blank(blank),
            None => notation,
        }
    }

    /// Parses the cells of `row`. `notation` must come from [`Cells::configure_notation`].
    pub fn read(&self, row: &Row, notation: &Notation) -> Result<Position> {
        let cells: Vec<&str> =
            self.cell_columns.columns.iter().map(|&column| row.get_field(column)).collect();
        let is_missing = |cell: &str| match &self.blank {
            Some(blank) => is_missing_value(cell) && !blank.eq_ignore_ascii_case(cell),
            None => cell == "?" && self.question_mark_is_missing,
        };
        if let Some(index) = cells.iter().position(|cell| is_missing(cell)) {
            bail!(
                "the value in column {} is missing: it is {:?}",
                self.cell_columns.columns[index] + 1,
                cells[index]
            );
        }
        let position = notation.read_cells(&cells).map_err(add_flag_hint)?;
        // A second token for an empty cell must mean something else, such as a third player's mark.
        let occupancy = position.rules().cells().map(|cell| position.mark(cell).is_some());
        let mut blanks = cells
            .iter()
            .zip(occupancy)
            .filter(|(cell, is_marked)| !is_marked && parse_integer(cell).is_none());
        if let Some((blank, _)) = blanks.next()
            && let Some((other_blank, _)) =
                blanks.find(|(other_blank, _)| !other_blank.eq_ignore_ascii_case(blank))
        {
            bail!(
                "{} and {} cannot both be an empty cell",
                quote_excerpt(blank),
                quote_excerpt(other_blank)
            );
        }
        Ok(position)
    }

    /// Formats the column range, as in `columns 2 to 10`.
    pub fn format_column_range(&self, table: &Table) -> String {
        let (first_column, last_column) = self.get_column_bounds();
        format!(
            "columns {} to {}",
            table.format_short_label(first_column),
            table.format_short_label(last_column)
        )
    }

    /// Returns the indices of the leftmost and the rightmost column.
    pub fn get_column_bounds(&self) -> (usize, usize) {
        let columns = self.cell_columns.columns.iter().copied();
        (columns.clone().min().unwrap_or(0), columns.max().unwrap_or(0))
    }

    pub fn describe(&self, table: &Table) -> String {
        let blank = match &self.blank {
            Some(blank) => format!(", with {} for an empty one", quote_excerpt(blank)),
            None => String::new(),
        };
        let count = self.cell_columns.columns.len();
        format!(
            "{count} cells in {}, {}{blank}",
            self.format_column_range(table),
            self.cell_columns.order_description
        )
    }
}

/// Infers the token for an empty cell: the most frequent value in `columns` that is not a mark. It
/// takes the whole `table`, since one row may not show whether `0` is empty or O.
fn infer_blank(columns: &[usize], table: &Table, options: &InputOptions) -> Option<String> {
    let notation = options.to_notation();
    let mut values = table.count_values(columns);
    let has_o_marks = values.iter().any(|(value, _)| options.parse_mark(value) == Some(Side::O));
    let zero_may_be_o = !has_o_marks && options.marks.is_none();
    let may_be_blank = |value: &str| match parse_integer(value) {
        Some(0) if zero_may_be_o => false,
        // A number that occurs in only one column is that cell's label. Without known marks, any
        // number could be X.
        Some(_) => {
            let contains_value =
                |column: &&usize| table.iter_values(**column).any(|field| field == value);
            (has_o_marks || options.marks.is_some())
                && columns.iter().filter(contains_value).nth(1).is_some()
        }
        None if value == "?" => !table.question_mark_is_missing,
        None => is_missing_value(value) || notation.is_cell(value),
    };
    values.retain(|(value, _)| options.parse_mark(value).is_none());
    values.truncate(8);
    values.retain(|(value, _)| may_be_blank(value));
    // Missing values can outnumber the empty cells of nearly full boards.
    let total_count: usize = values.iter().map(|(_, count)| count).sum();
    let non_missing_value =
        values.iter().find(|(value, count)| !is_missing_value(value) && 4 * count >= total_count);
    non_missing_value.or(values.first()).map(|(value, _)| (*value).to_owned())
}

/// Whether the values of `column` are mostly marks and empty cells, rather than an index or a
/// label.
pub fn could_be_cell(column: usize, table: &Table, options: &InputOptions) -> bool {
    let notation = options.to_notation();
    let values = table.count_values(&[column]);
    // One distinct number can be the empty cell. If the marks are unknown, two more can be X and O.
    let has_marks = values.iter().any(|(value, _)| options.parse_mark(value).is_some());
    let mut remaining_number_count = if has_marks || options.marks.is_some() { 1 } else { 3 };
    let (mut matching_count, mut total_count) = (0, 0);
    for (value, count) in values {
        let is_cell_value = match parse_integer(value) {
            _ if options.parse_mark(value).is_some() => true,
            Some(_) => {
                remaining_number_count -= 1;
                remaining_number_count >= 0
            }
            None => is_missing_value(value) || notation.is_cell(value),
        };
        matching_count += if is_cell_value { count } else { 0 };
        total_count += count;
    }
    total_count > 0 && 2 * matching_count >= total_count
}
