//! Delimiter-separated values, and files with one position per line.

use crate::delimiter::Delimiter;
use crate::fields::Fields;
use crate::line_buffer::{Line, LineBuffer};
use crate::table::Row;
use csv_core::{ReadFieldResult, Reader, ReaderBuilder};
use noughts_engine::Notation;
use noughts_io::text::LineReader;

/// The line limit of a quoted field, which is enough for any drawn board.
const MAX_LINES_PER_ROW: usize = 100;

pub struct Delimited {
    delimiter: Delimiter,
    reader: Reader,
    notation: Notation,
    /// A row of this many empty fields is an empty board, not a blank line.
    pub empty_board_width: Option<usize>,
}

impl Delimited {
    pub fn new(delimiter: Delimiter, notation: Notation) -> Self {
        let byte = match delimiter {
            Delimiter::Byte(byte) => byte,
            Delimiter::Spaces => b' ',
            Delimiter::None => b',',
        };
        Self {
            delimiter,
            reader: ReaderBuilder::new().delimiter(byte).build(),
            notation,
            empty_board_width: None,
        }
    }

    /// Returns the next row that is neither blank nor a comment.
    pub fn read_row(&mut self, line_buffer: &mut LineBuffer) -> Option<Row> {
        loop {
            let line = line_buffer.read_line()?;
            if line.text.len() > LineReader::MAX_LINE_BYTES {
                let message = format!(
                    "the line is longer than the limit of {} KiB",
                    LineReader::MAX_LINE_BYTES >> 10
                );
                return Some(Row::from_error(line.number, message));
            }
            if is_blank(&line.text) {
                let row = self.split_fields(line, &mut LineBuffer::default());
                if Some(row.fields.len()) == self.empty_board_width {
                    return Some(row);
                }
            } else if !self.is_comment(&line.text) {
                return Some(self.split_fields(line, line_buffer));
            }
        }
    }

    /// Whether `line` is a comment. A comment prefix can also start a data row: as a mark, as an
    /// empty cell, or in a name such as `#12` or `@me`.
    fn is_comment(&self, line: &str) -> bool {
        let line = line.trim_start_matches([' ', '\t', '"']);
        let is_markdown_rule = line.starts_with('|')
            && line.contains("--")
            && line.chars().all(|character| "|-: ".contains(character));
        if is_markdown_rule
            || ["//", "```", "sep=", "==="].iter().any(|prefix| line.starts_with(prefix))
        {
            return true;
        }
        let Some(after_prefix) = line.strip_prefix(['#', '%', '@', '$']) else { return false };
        let is_cell_or_board = |word: &str| {
            self.notation.is_cell(word) || word.len() > 3 && self.notation.read_record(word).is_ok()
        };
        let words: Vec<&str> = line.split([',', ';', '\t', '|', ' ', '"']).take(4).collect();
        let starts_with_cells =
            words.len() == 4 && words.iter().all(|word| self.notation.is_cell(word));
        let starts_with_board = words[0].len() > 3
            && words[0].contains(|character| character != '#')
            && is_cell_or_board(words[0]);
        let starts_with_name = match self.delimiter {
            Delimiter::Byte(byte) => {
                after_prefix.split_once(char::from(byte)).is_some_and(|(name, _)| {
                    let is_commented_out = !name.is_empty()
                        && !name.starts_with(char::is_numeric)
                        && is_cell_or_board(name);
                    !name.starts_with([' ', '#']) && !is_commented_out
                })
            }
            _ => false,
        };
        !(starts_with_cells || starts_with_board || starts_with_name)
    }

    /// Splits `line` into a row, reading more lines from `line_buffer` if a quoted field continues.
    pub fn split_fields(&mut self, line: Line, line_buffer: &mut LineBuffer) -> Row {
        let is_quoted = line.text.starts_with('"');
        if self.delimiter == Delimiter::None && !is_quoted {
            return Row::new(line.number, vec![line.text]);
        }
        if let Delimiter::Byte(delimiter) = self.delimiter
            && is_plain(&line.text)
        {
            return Row::new(line.number, Fields::split(line.text, delimiter));
        }
        let Some(fields) = self.read_fields(&line.text, line_buffer) else {
            return Row::from_error(line.number, "a quote is opened here, and never closed");
        };
        let fields = match self.delimiter {
            Delimiter::None if fields.len() > 1 => vec![line.text],
            Delimiter::None => fields,
            Delimiter::Spaces => {
                let mut fields = rejoin_fields(fields, ' ');
                fields.retain(|field| !field.is_empty());
                fields.into_iter().map(unquote).collect()
            }
            Delimiter::Byte(byte) => {
                let mut fields = rejoin_fields(fields, char::from(byte));
                // A Markdown table has a bar at both ends.
                if byte == b'|' && fields.len() > 2 && line.text.starts_with("| ") {
                    fields.remove(0);
                    fields.pop_if(|last| last.trim().is_empty());
                }
                fields.into_iter().map(unquote).collect()
            }
        };
        Row::new(line.number, fields)
    }

    /// Reads the fields of the row that starts with `first_line`. If a quote is never closed, the
    /// extra lines are pushed back and the result is `None`, so only one row is lost.
    fn read_fields(
        &mut self,
        first_line: &str,
        line_buffer: &mut LineBuffer,
    ) -> Option<Vec<String>> {
        self.reader.reset();
        let (mut fields, mut field) = (Vec::new(), Vec::new());
        let mut consumed_lines: Vec<Line> = Vec::new();
        let mut text = format!("{first_line}\n");
        while !self.parse_line(&text, &mut field, &mut fields) {
            match line_buffer.read_line() {
                Some(line) if consumed_lines.len() < MAX_LINES_PER_ROW => {
                    text = format!("{}\n", line.text);
                    consumed_lines.push(line);
                }
                last => {
                    for line in consumed_lines.into_iter().chain(last).rev() {
                        line_buffer.unread(line);
                    }
                    return None;
                }
            }
        }
        Some(fields)
    }

    /// Parses `text` into `field` and `fields`. Returns whether the row ends with this line.
    fn parse_line(&mut self, text: &str, field: &mut Vec<u8>, fields: &mut Vec<String>) -> bool {
        let (mut input, mut output) = (text.as_bytes(), [0; 256]);
        while !input.is_empty() {
            let (result, read_count, written_count) = self.reader.read_field(input, &mut output);
            input = &input[read_count..];
            field.extend(&output[..written_count]);
            if let ReadFieldResult::Field { record_end } = result {
                fields.push(String::from_utf8_lossy(field).into_owned());
                field.clear();
                if record_end {
                    return true;
                }
            }
        }
        false
    }
}

/// Whether each delimiter in `line` separates two fields, and no field needs unquoting.
fn is_plain(line: &str) -> bool {
    let is_special = |byte| matches!(byte, b'"' | b'\'' | b'[' | b'(');
    !line.is_empty() && !line.starts_with("| ") && !line.bytes().any(is_special)
}

/// Whether `line` has no content. Spreadsheets save an empty row as delimiters only.
fn is_blank(line: &str) -> bool {
    line.chars().all(|character| character.is_whitespace() || ",;\"".contains(character))
        || matches!(line.trim(), "[" | "]")
}

/// Rejoins `fragments` that the CSV parser split inside an unquoted list, a single-quoted field, or
/// a field with a space before its opening quote.
fn rejoin_fields(fragments: Vec<String>, delimiter: char) -> Vec<String> {
    let mut fields = Vec::with_capacity(fragments.len());
    let mut fragments = fragments.into_iter();
    while let Some(mut field) = fragments.next() {
        if is_unclosed(&field) {
            let mut joined = field.clone();
            let closing_index = fragments.as_slice().iter().take(2_000).position(|fragment| {
                joined.push(delimiter);
                joined.push_str(fragment);
                fragment.contains([']', ')', '"', '\'']) && !is_unclosed(&joined)
            });
            if let Some(closing_index) = closing_index {
                fragments.nth(closing_index);
                field = joined;
            }
        }
        fields.push(field);
    }
    fields
}

fn is_unclosed(field: &str) -> bool {
    let field = field.trim();
    match field.chars().next() {
        Some(quote @ ('"' | '\'')) => field.len() == 1 || !field.ends_with(quote),
        Some('[' | '(') => field.matches(['[', '(']).count() > field.matches([']', ')']).count(),
        _ => false,
    }
}

fn unquote(field: String) -> String {
    let strip_quotes = |quote: char| field.trim().strip_prefix(quote)?.strip_suffix(quote);
    // Python writes the bytes of an ARFF file as `b'x'`.
    let strip_bytes_literal = || field.trim().strip_prefix("b'")?.strip_suffix('\'');
    match strip_quotes('"').or_else(|| strip_quotes('\'')).or_else(strip_bytes_literal) {
        Some(content) => content.to_owned(),
        None => field,
    }
}
