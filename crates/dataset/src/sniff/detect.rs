//! Detects the file format from the first lines. A new format is added to `FormatSniffer::sniff`.

use super::format::{Format, SniffResult};
use super::sniffer::{FormatSniffer, MAX_SAMPLE_LINE_COUNT};
use super::unsupported::{check_no_object_array, check_not_keyed};
use crate::formats::arff::Arff;
use crate::formats::json::{self, Json};
use crate::layout::{ColumnRole, LayoutArgs};
use crate::schema::Schema;
use anyhow::{Result, anyhow, bail};
use noughts_engine::{Notation, Record};
use noughts_rows::delimiter::Delimiter;
use noughts_rows::line_buffer::LineBuffer;
use noughts_rows::options::InputOptions;
use noughts_rows::table::count_frequencies;

/// Parses the position in the JSON object `text`. Returns `None` if `text` is not a JSON object.
pub fn read_object(text: &str, options: &InputOptions) -> Option<Result<Record>> {
    if !json::starts_json_object(text) {
        return None;
    }
    let sniffer = FormatSniffer {
        line_buffer: &LineBuffer::from_text(text),
        options,
        layout: &LayoutArgs::default(),
    };
    let record = sniffer.sniff_json().and_then(|sniff_result| match &sniff_result.table.rows[..] {
        [row] => sniff_result.schema.parse_row(row),
        _ => {
            bail!("there is more than one position here: give the file to `noughts solve --input`")
        }
    });
    Some(record.map_err(|error| match format!("{error:#}") {
        message if message.contains("--columns") => {
            anyhow!("{message}; --columns needs the object as a file, in `noughts solve --input`")
        }
        _ => error,
    }))
}

impl FormatSniffer<'_> {
    /// Detects the format of the buffered lines and infers their schema. Fails if no schema fits,
    /// or more than one does.
    pub fn sniff(&self) -> Result<SniffResult> {
        let iter_lines = || self.line_buffer.buffered_lines().iter().map(|line| line.text.as_str());
        let leading_text: String =
            iter_lines().filter(|line| !line.trim().is_empty()).take(4).collect();
        if let Some(delimiter) = self.layout.delimiter {
            self.sniff_delimited(&[delimiter])
        } else if Notation::is_record(&leading_text)
            || iter_lines().take(20).any(Notation::is_record)
        {
            self.sniff_single_field(Format::Records, "game records")
        } else if let Some(arff) = Arff::parse_header(self.line_buffer, self.options.to_notation())
        {
            self.sniff_arff(arff)
        } else if json::starts_json_object(&leading_text)
            || iter_lines().take(MAX_SAMPLE_LINE_COUNT).any(json::starts_json_object)
        {
            self.sniff_json()
        } else {
            self.sniff_delimited(&[&Delimiter::DEFAULT_CANDIDATES[..], &[Delimiter::None]].concat())
        }
    }

    fn sniff_arff(&self, mut arff: Arff) -> Result<SniffResult> {
        let mut table = self.sample_rows(|line_buffer| arff.read_row(line_buffer));
        table.question_mark_is_missing = arff.question_mark_is_missing();
        table.names = arff.get_attribute_names();
        // If no row has one field per attribute, the attribute names cannot be matched to columns.
        if let Some(&(width, _)) =
            count_frequencies(table.rows.iter().map(|row| row.fields.len())).first()
            && table.rows.iter().all(|row| row.fields.len() != table.column_count())
        {
            table.names = vec![String::new(); width];
        }
        let schema = self.infer_schema(&table)?;
        let description = [vec!["ARFF".into()], schema.describe(&table)].concat();
        Ok(SniffResult { format: Format::Arff(Box::new(arff)), schema, table, description })
    }

    fn sniff_json(&self) -> Result<SniffResult> {
        let mut sample_reader = Json::default();
        let mut table = self.sample_rows(|line_buffer| sample_reader.read_row(line_buffer));
        table.names = sample_reader.keys;
        for key in self.layout.get_single_columns() {
            if table.find_column(key).is_err() && !table.is_whole_file {
                table.names.push(key.into());
            }
        }
        let width = table.column_count();
        for row in table.rows.iter_mut().filter(|row| row.parse_error.is_none()) {
            row.fields.resize(width);
        }
        let schema = self.infer_schema(&table).map(Schema::with_variable_width);
        let is_readable =
            |schema: &Schema| table.rows.iter().any(|row| schema.parse_row(row).is_ok());
        if !schema.as_ref().is_ok_and(is_readable) {
            if self.layout.get_column(ColumnRole::Position).is_none() {
                check_not_keyed(&table, self.options)?;
            }
            check_no_object_array(&table)?;
        }
        let schema = schema?;
        let mut json = Json::default();
        (json.keys, json.position_column) = (table.names.clone(), schema.get_position_column());
        let description = [vec!["JSON objects".into()], schema.describe(&table)].concat();
        Ok(SniffResult { format: Format::Json(json), schema, table, description })
    }
}
