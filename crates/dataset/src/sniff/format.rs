//! The supported formats, and the result of sniffing a file.

use crate::formats::arff::Arff;
use crate::formats::drawings::Drawings;
use crate::formats::header::Preamble;
use crate::formats::json::Json;
use crate::formats::records;
use crate::schema::Schema;
use noughts_rows::delimited::Delimited;
use noughts_rows::line_buffer::LineBuffer;
use noughts_rows::table::{Row, Table};

/// A table format, with the state of its row reader.
pub enum Format {
    Delimited(Box<Delimited>, Preamble),
    Arff(Box<Arff>),
    Json(Json),
    Records,
    Drawings(Box<Drawings>),
}

impl Format {
    #[inline]
    pub fn read_row(&mut self, line_buffer: &mut LineBuffer) -> Option<Row> {
        match self {
            Self::Delimited(row_reader, preamble) => {
                std::iter::from_fn(|| row_reader.read_row(line_buffer))
                    .find(|row| !preamble.contains_row(row))
            }
            Self::Arff(arff) => arff.read_row(line_buffer),
            Self::Json(json) => json.read_row(line_buffer),
            Self::Records => records::read_record_row(line_buffer),
            Self::Drawings(drawings) => drawings.read_row(line_buffer),
        }
    }
}

pub struct SniffResult {
    pub format: Format,
    pub schema: Schema,
    /// The sampled rows and the column names.
    pub table: Table,
    /// Phrases that describe the format and the schema, for stderr.
    pub description: Vec<String>,
}
