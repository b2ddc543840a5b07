//! The table of grades as CSV for a spreadsheet, and as JUnit XML for a CI service.

use crate::commands::check::row::{COLUMNS, Row};
use crate::exit::Status;
use crate::junit::{self, CaseStatus, TestCase};
use crate::terminal::Palette;
use anyhow::Result;
use noughts_io::spreadsheet::escape_formula;
use std::io::BufRead;

/// Without it, Excel reads the file in the system's legacy code page.
const BYTE_ORDER_MARK: &str = "\u{feff}";
/// The number of `COLUMNS` in a table from before the search was reported.
const EARLIER_COLUMN_COUNT: usize = 7;
const SUITE_NAME: &str = "noughts check";

#[derive(Clone, Copy)]
pub enum Format {
    Csv,
    Junit,
}

/// A row as a file stores it.
pub struct StoredRow {
    pub name: String,
    /// Whether its verdict is `perfect` or `flawed`.
    pub is_graded: bool,
}

impl Format {
    pub fn get_flag(self) -> &'static str {
        match self {
            Self::Csv => "--csv",
            Self::Junit => "--junit",
        }
    }

    pub fn serialize_rows(self, rows: &[Row]) -> Result<Vec<u8>> {
        match self {
            Self::Csv => serialize_csv(rows),
            Self::Junit => {
                let cases: Vec<TestCase> = rows.iter().map(build_test_case).collect();
                Ok(junit::serialize_report(SUITE_NAME, &cases)?)
            }
        }
    }

    /// `None` unless `reader` holds what [`Format::serialize_rows`] writes. A table with a column
    /// added, or another tool's JUnit report, is the user's own data.
    pub fn parse_rows(self, reader: impl BufRead) -> Option<Vec<StoredRow>> {
        match self {
            Self::Csv => parse_csv(reader),
            Self::Junit => parse_junit(reader),
        }
    }
}

fn parse_csv(reader: impl BufRead) -> Option<Vec<StoredRow>> {
    let mut reader = csv::Reader::from_reader(reader);
    let header = reader.byte_headers().ok()?;
    if *header != COLUMNS[..] && *header != COLUMNS[..EARLIER_COLUMN_COUNT] {
        return None;
    }
    let parse_record = |record: csv::ByteRecord| StoredRow {
        name: String::from_utf8_lossy(&record[0]).into(),
        is_graded: matches!(&record[1], b"perfect" | b"flawed"),
    };
    reader.byte_records().map(|record| record.ok().map(parse_record)).collect()
}

fn parse_junit(mut reader: impl BufRead) -> Option<Vec<StoredRow>> {
    let cases = junit::parse_report(SUITE_NAME, &mut reader)?;
    let to_row = |(name, status)| StoredRow { name, is_graded: status != CaseStatus::Error };
    Some(cases.into_iter().map(to_row).collect())
}

fn serialize_csv(rows: &[Row]) -> Result<Vec<u8>> {
    let mut writer =
        csv::WriterBuilder::new().quote_style(csv::QuoteStyle::NonNumeric).from_writer(Vec::new());
    writer.write_record(COLUMNS)?;
    for row in rows {
        writer.write_record(row.to_cells().map(|cell| escape_formula(&cell).into_owned()))?;
    }
    let table = writer.into_inner()?;
    // Plain ASCII needs no BOM, and scripts that do not expect one read it as a part of `file`.
    let byte_order_mark = if table.is_ascii() { "" } else { BYTE_ORDER_MARK };
    Ok([byte_order_mark.as_bytes(), &table].concat())
}

/// GitLab shows a failure's text and not its message, so the text is the whole report.
fn build_test_case(row: &Row) -> TestCase {
    let status = match row.get_status() {
        Status::Done => CaseStatus::Passed,
        Status::Flawed => CaseStatus::Failure,
        Status::Incomplete | Status::BadInput => CaseStatus::Error,
    };
    let reason = row.format_report(Palette::PLAIN, row.style);
    let [name, _, _, _, _, detail, files, ..] = row.to_cells();
    let description =
        if reason.starts_with(&detail) { reason } else { format!("{detail}\n\n{reason}") };
    TestCase {
        name,
        class_name: "noughts.check",
        status,
        failure_type: row.get_verdict().into(),
        message: detail,
        description,
        system_out: (!row.files.is_empty()).then(|| format!("Files: {files}")),
    }
}
