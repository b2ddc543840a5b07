//! Reads the worksheets of an `.xlsx` workbook as rows of text.
//!
//! It is a crate of its own so that the generic code of `calamine` and `zip` is not compiled at the
//! optimisation level of `noughts-dataset`.

#![forbid(unsafe_code)]
#![doc(hidden)]

use anyhow::{Context, Result, ensure};
use calamine::{Data, DataRef, Reader, SheetType, SheetVisible, Xlsx};
use std::io::{self, Cursor, Read};

/// An `.xlsx` file is a ZIP archive.
pub const ZIP_SIGNATURE: &[u8] = b"PK\x03\x04";
/// The text of a worksheet cell whose formula has no stored result. The brackets prevent it from
/// being skipped as a comment or a title.
pub const UNCALCULATED_FORMULA: &str = "[uncalculated]";
/// Limits the file, its decompressed content, and the text of its cells.
const MAX_WORKBOOK_BYTES: usize = 256 << 20;
/// Limits rows × columns from A1, summed over the worksheets.
const MAX_CELL_COUNT: usize = 16_000_000;
const NOT_XLSX_MESSAGE: &str = "this ZIP archive is not a readable .xlsx workbook: extract the table, or save it as .xlsx or CSV";

pub struct Worksheet {
    pub name: String,
    /// The rows from cell A1. Trailing empty cells and rows are not stored.
    pub rows: Vec<Vec<String>>,
}

impl Worksheet {
    pub fn count_columns(&self) -> usize {
        self.rows.iter().map(Vec::len).max().unwrap_or(0)
    }
}

/// Reads the worksheet called `selected_name`, or else every visible worksheet that is not empty.
pub fn read_worksheets(
    reader: &mut dyn Read,
    selected_name: Option<&str>,
) -> Result<Vec<Worksheet>> {
    let mut bytes = Vec::new();
    reader.take(MAX_WORKBOOK_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    check_byte_count(bytes.len())?;
    check_byte_count(measure_decompressed_size(&bytes).context(NOT_XLSX_MESSAGE)?)?;
    let mut workbook = Xlsx::new(Cursor::new(bytes)).context(NOT_XLSX_MESSAGE)?;
    let sheets =
        workbook.sheets_metadata().iter().filter(|sheet| sheet.typ == SheetType::WorkSheet);
    let names: Vec<String> = (sheets.clone())
        .filter(|sheet| match selected_name {
            Some(name) => sheet.name == name,
            None => sheet.visible == SheetVisible::Visible,
        })
        .map(|sheet| sheet.name.clone())
        .collect();
    ensure!(
        !names.is_empty(),
        "--sheet must name one of the worksheets: {:?}",
        sheets.map(|sheet| &sheet.name).collect::<Vec<_>>()
    );
    let (mut worksheets, mut usage) = (Vec::new(), Usage::default());
    for name in names {
        let rows = read_rows(&mut workbook, &name, &mut usage)
            .with_context(|| format!("sheet {name:?}"))?;
        if !rows.is_empty() {
            worksheets.push(Worksheet { name, rows });
        }
    }
    Ok(worksheets)
}

/// The totals of the worksheets read so far, which are checked against the limits.
#[derive(Default)]
struct Usage {
    cell_count: usize,
    byte_count: usize,
}

fn check_byte_count(byte_count: usize) -> Result<()> {
    ensure!(
        byte_count <= MAX_WORKBOOK_BYTES,
        "the workbook exceeds the limit of {} MiB when decompressed: save it as CSV",
        MAX_WORKBOOK_BYTES >> 20
    );
    Ok(())
}

/// Fails if `cell_count` exceeds the limit for a workbook.
pub fn check_cell_count(cell_count: usize) -> Result<()> {
    ensure!(
        cell_count <= MAX_CELL_COUNT,
        "the workbook exceeds the limit of {MAX_CELL_COUNT} cells: save it as CSV"
    );
    Ok(())
}

/// Decompresses up to one byte past the limit, since the sizes that an archive declares can be false.
fn measure_decompressed_size(bytes: &[u8]) -> Result<usize> {
    let mut archive = zip::ZipArchive::new(Cursor::new(bytes))?;
    let mut size_bytes = 0;
    for index in 0..archive.len() {
        let mut entry = archive.by_index(index)?.take(MAX_WORKBOOK_BYTES as u64 + 1 - size_bytes);
        size_bytes += io::copy(&mut entry, &mut io::sink())?;
    }
    Ok(size_bytes as usize)
}

fn read_rows(
    workbook: &mut Xlsx<Cursor<Vec<u8>>>,
    name: &str,
    usage: &mut Usage,
) -> Result<Vec<Vec<String>>> {
    let mut cells = workbook.worksheet_cells_reader(name)?;
    let (mut rows, mut column_count) = (Vec::<Vec<String>>::new(), 0);
    while let Some(cell) = cells.next_cell_with_formula_metadata()? {
        let (row, column) = (cell.pos.0 as usize, cell.pos.1 as usize);
        // As an empty field, a formula without a result could be read as an empty cell of a board.
        let text = match cell.value {
            DataRef::Empty if cell.formula.is_some() => UNCALCULATED_FORMULA.into(),
            value => format_value(value.into()),
        };
        if text.is_empty() {
            continue;
        }
        usage.byte_count += text.len();
        check_byte_count(usage.byte_count)?;
        let row_count = rows.len().max(row + 1);
        column_count = column_count.max(column + 1);
        check_cell_count(row_count.saturating_mul(column_count).saturating_add(usage.cell_count))?;
        rows.resize(row_count, Vec::new());
        let field_count = rows[row].len().max(column + 1);
        rows[row].resize(field_count, String::new());
        rows[row][column] = text;
    }
    usage.cell_count += rows.len() * column_count;
    Ok(rows)
}

fn format_value(value: Data) -> String {
    match value {
        Data::DateTime(time) if time.is_duration() || time.as_f64() < 1.0 => {
            let seconds = (time.as_f64().abs() * 86_400.0).round() as u64;
            let sign = if time.as_f64() < 0.0 { "-" } else { "" };
            format!("{sign}{:02}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60)
        }
        Data::DateTime(time) => {
            let (year, month, day, hour, minute, second, _) = time.to_ymd_hms_milli();
            let date = format!("{year:04}-{month:02}-{day:02}");
            match (hour, minute, second) {
                (0, 0, 0) => date,
                _ => format!("{date} {hour:02}:{minute:02}:{second:02}"),
            }
        }
        value => value.to_string(),
    }
}
