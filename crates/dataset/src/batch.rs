//! `--input`: a stream of positions, all parsed with one schema.

use super::hints::{ErrorLine, FORFEIT_NOTE, quote_argument};
use super::layout::LayoutArgs;
use super::open::open_input;
use super::position_args::PositionArgs;
use super::schema::{can_affect_result, get_role_keyword};
use super::sniff::{Format, SniffResult};
use anyhow::{Context, Result, anyhow, bail};
use noughts_engine::{Position, Record};
use noughts_io::console::print_to_stderr;
use noughts_io::text::open_bytes;
use noughts_rows::fields::Fields;
use noughts_rows::line_buffer::LineBuffer;
use noughts_rows::source_bytes::SourceBytes;
use noughts_rows::table::Row;
use std::io::BufReader;
use std::ops::RangeInclusive;
use std::path::Path;

/// An open input whose format and schema have been inferred.
pub struct Batch {
    name: String,
    line_buffer: LineBuffer,
    sniff_result: SniffResult,
    header_bytes: SourceBytes,
}

/// One data row, with its position or its parse error.
pub struct BatchRow {
    /// The 1-based number of the line on which the row starts.
    pub line: usize,
    /// One field for each of [`Batch::get_column_names`].
    pub fields: Fields,
    /// The original bytes of `fields`.
    pub source_bytes: SourceBytes,
    pub position: Result<Position>,
    pub note: Option<&'static str>,
}

impl BatchRow {
    /// Formats `error` with this row's line number, unless it already has a line number.
    pub fn format_error(&self, error: &anyhow::Error) -> String {
        if error.is::<ErrorLine>() {
            format!("{error:#}")
        } else {
            format!("line {}: {error:#}", self.line)
        }
    }
}

impl Batch {
    /// Opens `path` (`-` is stdin), infers its schema and describes that on stderr. Fails if the
    /// input is unreadable, or if no schema or more than one fits.
    pub fn open(path: &Path, position_args: &PositionArgs, layout: &LayoutArgs) -> Result<Self> {
        let name = if path == Path::new("-") { "stdin".into() } else { path.display().to_string() };
        let reader = BufReader::new(open_bytes(path)?);
        let (line_buffer, sniff_result) =
            open_input(reader, path, &position_args.to_options(), layout)
                .with_context(|| name.clone())?;
        print_to_stderr(format_args!("Reading {name}: {}.", sniff_result.description.join("; ")));
        if let Format::Delimited(_, preamble) = &sniff_result.format {
            for line in &preamble.title_lines {
                print_to_stderr(format_args!(
                    "note: {name}, line {line}: skipped as a title or header"
                ));
            }
        }
        let header_bytes = line_buffer.get_source_bytes(find_header_lines(&sniff_result));
        Ok(Self { name, line_buffer, sniff_result, header_bytes })
    }

    /// Returns the original bytes of [`Batch::get_column_names`].
    pub fn get_header_bytes(&self) -> &SourceBytes {
        &self.header_bytes
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    /// Returns the input's column names. Without a header, they are `column_1`, `column_2` and so
    /// on.
    pub fn get_column_names(&self) -> Vec<String> {
        let table = &self.sniff_result.table;
        let format_name = |(index, name): (usize, &String)| match name.as_str() {
            "" if table.has_header() => String::new(),
            "" if table.column_count() == 1 => "input".into(),
            "" => format!("column_{}", index + 1),
            name => name.into(),
        };
        table.names.iter().enumerate().map(format_name).collect()
    }

    pub fn has_one_row(&self) -> bool {
        self.sniff_result.table.is_whole_file && self.sniff_result.table.rows.len() == 1
    }

    /// Returns the next row, valid or not, or `None` at the end of the input. An `Err` is a read
    /// error, which ends the batch.
    // This and the functions that it calls for each row are `#[inline]`, so that they are compiled
    // at the optimisation level of `noughts-output`.
    #[inline]
    pub fn read_row(&mut self) -> Result<Option<BatchRow>> {
        let Some(row) = self.sniff_result.format.read_row(&mut self.line_buffer) else {
            self.line_buffer.take_error().with_context(|| format!("cannot read {}", self.name))?;
            return Ok(None);
        };
        let mut record = self.parse_row(&row);
        let note = record.as_ref().is_ok_and(Record::is_forfeited).then_some(FORFEIT_NOTE);
        let mut source_bytes = self.line_buffer.take_row_bytes(row.line);
        if let Err(error) = &mut record {
            let uses_non_ascii_field = (self.sniff_result.schema.iter_used_columns())
                .any(|column| !row.get_field(column).is_ascii());
            if !source_bytes.is_empty() && (uses_non_ascii_field || !error.to_string().is_ascii()) {
                *error =
                    anyhow!("{error:#}; if the encoding was misdetected, save the file as UTF-8");
            }
            // The error may quote a column's name.
            source_bytes.append(&self.header_bytes);
        }
        let Row { line, mut fields, .. } = row;
        let column_count = self.sniff_result.table.column_count();
        if fields.len() > column_count
            && column_count > 0
            && !matches!(self.sniff_result.format, Format::Json(_))
        {
            let overflow_fields = fields.to_vec()[column_count - 1..].join(",");
            fields.resize(column_count - 1);
            fields.push(overflow_fields.trim_end_matches(','));
        }
        fields.resize(column_count);
        Ok(Some(BatchRow {
            line,
            fields,
            source_bytes,
            note,
            position: record.map(|record| record.position().clone()),
        }))
    }

    #[inline]
    fn parse_row(&self, row: &Row) -> Result<Record> {
        if let Format::Json(json) = &self.sniff_result.format {
            for (column, key) in
                json.keys.iter().enumerate().skip(self.sniff_result.table.column_count())
            {
                if !row.get_field(column).is_empty() && can_affect_result(key) {
                    let flag = get_role_keyword(key)
                        .map(|role| format!(", or give --columns {role}={}", quote_argument(key)));
                    bail!(
                        "the first rows did not have the key {}: add it to the first object{}",
                        noughts_messages::quote_excerpt(key),
                        flag.unwrap_or_default()
                    );
                }
            }
        }
        self.sniff_result.schema.parse_row(row)
    }
}

/// Returns the range of line numbers that contains the column names.
fn find_header_lines(sniff_result: &SniffResult) -> RangeInclusive<usize> {
    let get_line = |row: Option<&Row>| row.map_or(0, |row| row.line);
    let rows = &sniff_result.table.rows;
    match &sniff_result.format {
        Format::Delimited(_, preamble) => {
            let start = get_line(preamble.header.as_ref());
            start..=start.max(get_line(rows.first()).saturating_sub(1))
        }
        Format::Json(_) => 0..=get_line(rows.last()),
        _ => 0..=get_line(rows.first()),
    }
}
