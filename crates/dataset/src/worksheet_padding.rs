//! Restores the trailing empty cells and rows that a worksheet does not store.

use super::layout::LayoutArgs;
use anyhow::{Result, anyhow};
use noughts_engine::Rules;
use noughts_io::spreadsheet::quote_csv_field;
use noughts_rows::line_buffer::Line;
use noughts_rows::options::InputOptions;
use noughts_workbook::{Worksheet, check_cell_count};
use std::ops::Range;

/// Returns the lines of `worksheet`, padded to the last column of `--columns cells`, or to the size
/// of `--game` if it is one drawing from cell A1.
pub fn pad_worksheet(
    worksheet: &Worksheet,
    options: &InputOptions,
    layout: &LayoutArgs,
) -> Result<Vec<Line>> {
    if let Some(rules) = options.game
        && !layout.has_column_overrides()
        && fits_board(worksheet, rules)
        && has_only_cells(worksheet, options)
    {
        return format_lines(worksheet, 0..rules.rows(), rules.cols());
    }
    let first_row_index = worksheet.rows.iter().take_while(|fields| fields.is_empty()).count();
    let column_count = worksheet.count_columns().max(layout.get_last_cell_column().unwrap_or(0));
    format_lines(worksheet, first_row_index..worksheet.rows.len(), column_count)
}

/// Returns a CSV line of `column_count` fields for each index in `row_indices`, numbered as in the
/// worksheet. Fails if that exceeds the cell limit.
fn format_lines(
    worksheet: &Worksheet,
    row_indices: Range<usize>,
    column_count: usize,
) -> Result<Vec<Line>> {
    check_cell_count(row_indices.len().saturating_mul(column_count))?;
    let format_line = |index: usize| {
        let get_field = |column: usize| worksheet.rows.get(index)?.get(column);
        let fields: Vec<_> = (0..column_count)
            .map(|column| quote_csv_field(get_field(column).map_or("", String::as_str)))
            .collect();
        // An empty line would have no field.
        let text = if fields == [""] { "\"\"".into() } else { fields.join(",") };
        Line { number: index + 1, text }
    };
    Ok(row_indices.map(format_line).collect())
}

/// Returns an error that suggests flags, if `worksheet` holds only cells, in too few columns for a
/// board in each row.
pub fn create_missing_cells_error(
    worksheet: &Worksheet,
    options: &InputOptions,
    layout: &LayoutArgs,
) -> Option<anyhow::Error> {
    let rules = options.game.unwrap_or_default();
    let (column_count, cell_count) = (worksheet.count_columns(), rules.cells().len());
    if layout.has_column_overrides()
        || column_count >= cell_count
        || !has_only_cells(worksheet, options)
    {
        return None;
    }
    let drawing_hint = match (options.game, fits_board(worksheet, rules)) {
        (Some(_), true) => return None,
        (None, true) => format!("--game {rules}"),
        (_, false) => "its size with --game".into(),
    };
    Some(anyhow!(
        "its cells end in column {column_count}, and a worksheet does not store trailing empty cells: give --columns cells=1-{cell_count} if each row is a board, or {drawing_hint} if it is one drawing that starts at cell A1"
    ))
}

fn fits_board(worksheet: &Worksheet, rules: Rules) -> bool {
    worksheet.count_columns() <= rules.cols() && worksheet.rows.len() <= rules.rows()
}

/// Whether every field is a cell of a board, and at least one is a mark.
fn has_only_cells(worksheet: &Worksheet, options: &InputOptions) -> bool {
    let notation = options.to_notation();
    let mut fields = worksheet.rows.iter().flatten().filter(|field| !field.is_empty());
    fields.clone().all(|field| notation.is_cell(field))
        && fields.any(|field| options.parse_mark(field).is_some())
}
