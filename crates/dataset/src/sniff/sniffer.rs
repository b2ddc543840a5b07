//! The sniffer's inputs, and the sampling steps that all formats share.

use super::format::{Format, SniffResult};
use crate::layout::LayoutArgs;
use crate::schema::{self, InferenceError, Schema};
use anyhow::{Result, anyhow, bail};
use noughts_rows::line_buffer::LineBuffer;
use noughts_rows::options::InputOptions;
use noughts_rows::table::{Row, Table};

/// The maximum number of lines from which the schema is inferred.
pub const MAX_SAMPLE_LINE_COUNT: usize = 2_000;

pub struct FormatSniffer<'a> {
    pub line_buffer: &'a LineBuffer,
    pub options: &'a InputOptions,
    pub layout: &'a LayoutArgs,
}

impl FormatSniffer<'_> {
    pub(super) fn sample_rows(
        &self,
        mut read_row: impl FnMut(&mut LineBuffer) -> Option<Row>,
    ) -> Table {
        let mut line_buffer = self.line_buffer.clone_prefix(MAX_SAMPLE_LINE_COUNT);
        let rows =
            std::iter::from_fn(|| read_row(&mut line_buffer)).take(MAX_SAMPLE_LINE_COUNT).collect();
        let is_whole_file = self.line_buffer.has_ended()
            && self.line_buffer.buffered_lines().len() <= MAX_SAMPLE_LINE_COUNT;
        Table { names: vec![String::new()], rows, is_whole_file, ..Table::default() }
    }

    pub(super) fn infer_schema(&self, table: &Table) -> Result<Schema> {
        if let Some(parse_error) =
            table.rows.iter().map(|row| row.parse_error.as_ref()).collect::<Option<Vec<_>>>()
        {
            bail!(
                "{}",
                parse_error
                    .first()
                    .map_or(NO_POSITIONS_MESSAGE, |parse_error| parse_error.as_str())
            );
        }
        schema::infer_schema(table, self.options, self.layout).map_err(|inference_error| {
            match inference_error {
                InferenceError::NoBoard => create_no_board_error(table),
                InferenceError::Rejected(error) => error,
            }
        })
    }

    pub(super) fn sniff_single_field(
        &self,
        mut format: Format,
        format_name: &str,
    ) -> Result<SniffResult> {
        let table = self.sample_rows(|line_buffer| format.read_row(line_buffer));
        let schema = schema::infer_single_column_schema(&table, self.options)?;
        Ok(SniffResult {
            format,
            schema,
            table: Table { names: Vec::new(), ..table },
            description: vec![format_name.into()],
        })
    }
}

pub const NO_POSITIONS_MESSAGE: &str = "it holds no positions";

pub fn create_no_board_error(table: &Table) -> anyhow::Error {
    let column_count = table.column_count();
    let cells_hint = if column_count >= 9 { ", --columns cells=FIRST-LAST" } else { "" };
    anyhow!(
        "none of its {column_count} columns holds a board that can be read: name it with --columns position=COLUMN{cells_hint} or --columns moves=FIRST-LAST, and any unusual marks with --marks"
    )
}
