//! Appends one position's result to a buffer, as text, JSON or CSV.

use crate::analysis_result::AnalysisResult;
use crate::palette::Palette;
use crate::search::SearchResult;
use noughts_api::values::{AnalysisJson, SolutionJson};
use noughts_dataset::SourceBytes;
use noughts_dataset::batch::BatchRow;
use noughts_engine::{Outcome, Position, Solution};
use noughts_io::spreadsheet::{escape_formula, quote_csv_field};
use noughts_rows::fields::Fields;
use serde::Serialize;
use std::io::Write;

const CSV_COLUMNS: [&str; 7] = ["game", "position", "turn", "result", "best", "plies", "error"];

#[derive(Clone, Copy)]
pub enum OutputFormat {
    Text(Palette),
    Json,
    Csv,
}

impl OutputFormat {
    /// Appends the CSV header, which starts with the input's `columns`. Other formats have no
    /// header.
    pub fn write_header(
        self,
        buffer: &mut Vec<u8>,
        columns: Vec<String>,
        source_bytes: &SourceBytes,
    ) {
        if let Self::Csv = self {
            write_csv_row(buffer, &columns.into(), &CSV_COLUMNS, source_bytes);
        }
    }

    /// Formats the part of a row that depends only on `position` and its `result`.
    pub fn format_result(
        self,
        position: &Position,
        result: &SearchResult,
        is_batch: bool,
    ) -> Vec<u8> {
        match (self, result) {
            (Self::Text(palette), _) => result.to_text(position, is_batch, palette).into_bytes(),
            (Self::Json, SearchResult::Solve(_)) => {
                format_json_members(&SolutionJson::new(position, result.get_solution()))
            }
            (Self::Json, SearchResult::Analysis(AnalysisResult { analysis, estimate })) => {
                format_json_members(&AnalysisJson::new(position, analysis, estimate.as_ref()))
            }
            (Self::Csv, _) => format_csv_solution(position, result.get_solution()).into_bytes(),
        }
    }

    /// Appends a row. `formatted_result` is from [`Self::format_result`], and `batch_row` is the row
    /// that its position came from, if any. `error` is the reason why the result is incomplete,
    /// which must not need escaping in JSON.
    pub fn write_row(
        self,
        buffer: &mut Vec<u8>,
        batch_row: Option<&BatchRow>,
        formatted_result: &[u8],
        error: Option<&'static str>,
    ) {
        if let (Self::Csv, Some(BatchRow { fields, source_bytes, .. })) = (self, batch_row) {
            write_csv_fields(buffer, fields.iter(), source_bytes);
        }
        buffer.extend_from_slice(formatted_result);
        match (self, error) {
            (Self::Json, _) => {
                // Writing to a `Vec` cannot fail.
                if let Some(BatchRow { line, .. }) = batch_row {
                    write!(buffer, r#","input_line":{line}"#).ok();
                }
                if let Some(error) = error {
                    write!(buffer, r#","error":"{error}""#).ok();
                }
                buffer.push(b'}');
            }
            (Self::Csv, Some(error)) => {
                buffer.extend_from_slice(quote_csv_field(&escape_formula(error)).as_bytes());
            }
            _ => {}
        }
        buffer.push(b'\n');
    }

    /// Appends an invalid row with its `reason`. Only CSV does so, to keep its rows aligned with
    /// the input.
    pub(crate) fn write_error(self, buffer: &mut Vec<u8>, batch_row: &BatchRow, reason: &str) {
        if let Self::Csv = self {
            // The message must be ASCII apart from quoted input, to be valid in the input's
            // encoding.
            let reason = reason.replace('×', "x").replace('…', "...");
            let result_fields = ["", "", "", "", "", "", &reason];
            write_csv_row(buffer, &batch_row.fields, &result_fields, &batch_row.source_bytes);
        }
    }
}

/// Formats `object` as JSON without its closing brace, so that more members can follow.
fn format_json_members(object: &impl Serialize) -> Vec<u8> {
    let mut bytes = serde_json::to_vec(object).expect("a result has only string keys");
    bytes.pop();
    bytes
}

fn write_csv_row(
    buffer: &mut Vec<u8>,
    input_fields: &Fields,
    result_fields: &[&str; 7],
    source_bytes: &SourceBytes,
) {
    write_csv_fields(buffer, input_fields.iter().chain(*result_fields), source_bytes);
    buffer.pop();
    buffer.push(b'\n');
}

/// Appends each of `fields` in the input's encoding, followed by a comma.
fn write_csv_fields<'a>(
    buffer: &mut Vec<u8>,
    fields: impl Iterator<Item = &'a str>,
    source_bytes: &SourceBytes,
) {
    let mut encode = source_bytes.create_encoder();
    for field in fields {
        encode(&quote_csv_field(&escape_formula(field)), buffer);
        buffer.push(b',');
    }
}

/// Formats the columns from `game` to `plies`, each followed by a comma. Only `game` needs quotes,
/// and none can be a formula.
fn format_csv_solution(position: &Position, solution: &Solution) -> String {
    let outcome = match solution.outcome {
        Some(Outcome::Win(side)) => side.as_str(),
        Some(Outcome::Draw) => "draw",
        None => "unknown",
    };
    let best = solution.best.map(|cell| cell.to_string()).unwrap_or_default();
    let plies = solution.plies.map(|plies| plies.to_string()).unwrap_or_default();
    let (game, turn) = (position.rules(), position.turn().as_str());
    format!("\"{game}\",{position},{turn},{outcome},{best},{plies},")
}
