//! JSON objects, one per line or in an array, as rows with one column per key.

use super::python::translate_to_json;
use noughts_io::text::LineReader;
use noughts_rows::line_buffer::{Line, LineBuffer};
use noughts_rows::table::Row;
use serde_json::{Map, Value};
use std::collections::VecDeque;

/// The limit on columns. An object with more keys is a dictionary of entries, not a row.
const MAX_KEY_COUNT: usize = 1_000;

#[derive(Default)]
pub struct Json {
    /// The keys in order of first appearance. A nested key is written as `game.k`.
    pub keys: Vec<String>,
    /// The column that receives a line that is a position instead of an object.
    pub position_column: Option<usize>,
    /// Objects that have been split from a line but not yet parsed.
    pending_objects: VecDeque<Line>,
}

/// Whether `text` starts an object with a key, possibly inside an array.
pub fn starts_json_object(text: &str) -> bool {
    let object_body = text.trim_start_matches(['[', ' ', '\t', '\r', '\n']).strip_prefix('{');
    let from_key =
        object_body.and_then(|remainder| remainder.trim_start().strip_prefix(['"', '\'']));
    let after_key = from_key.and_then(|remainder| remainder.split_once(['"', '\'']));
    after_key.is_some_and(|(_, remainder)| remainder.trim_start().starts_with(':'))
}

impl Json {
    pub fn read_row(&mut self, line_buffer: &mut LineBuffer) -> Option<Row> {
        while self.pending_objects.is_empty() {
            let line = line_buffer.read_line()?;
            let text = line.text.trim_start_matches(['[', ']', ',', ' ', '\t']);
            if text.starts_with('{') {
                self.queue_objects(line, line_buffer);
            } else if !text.is_empty()
                && !["#", "//", "```"].iter().any(|prefix| text.starts_with(prefix))
            {
                return Some(self.parse_position_line(line));
            }
        }
        let Line { number, text } = self.pending_objects.pop_front()?;
        Some(match parse_object(&text) {
            Ok(object) => {
                let mut fields = vec![String::new(); self.keys.len()];
                self.flatten_object("", object, &mut fields);
                Row::new(number, fields)
            }
            Err(_) if text.len() > LineReader::MAX_LINE_BYTES => Row::from_error(
                number,
                format!(
                    "the line is longer than the limit of {} KiB",
                    LineReader::MAX_LINE_BYTES >> 10
                ),
            ),
            Err(error) if error.is_eof() => Row::from_error(
                number,
                "this JSON object is never closed, or is too long to be one row",
            ),
            Err(error) => {
                let error = error.to_string();
                let cause = error.split(" at line").next().unwrap_or_default();
                Row::from_error(number, format!("this is not valid JSON: {cause}"))
            }
        })
    }

    fn parse_position_line(&self, line: Line) -> Row {
        let Some(column) = self.position_column else {
            return Row::from_error(line.number, "this is not a JSON object");
        };
        let mut fields = vec![String::new(); self.keys.len()];
        fields[column] = line.text;
        Row::new(line.number, fields)
    }

    /// Queues each object that starts on `line`, reading more lines while the last object is
    /// unclosed.
    fn queue_objects(&mut self, mut line: Line, line_buffer: &mut LineBuffer) {
        let is_truncated = line.text.len() > LineReader::MAX_LINE_BYTES;
        let mut object = Line { number: line.number, text: String::new() };
        let mut depth = 0_usize;
        loop {
            let (mut in_string, mut is_escaped) = (false, false);
            for character in line.text.chars() {
                if depth == 0 && character != '{' {
                    continue;
                }
                object.text.push(character);
                match character {
                    '"' if !is_escaped => in_string = !in_string,
                    '{' if !in_string => depth += 1,
                    '}' if !in_string => depth -= 1,
                    _ => {}
                }
                is_escaped = character == '\\' && !is_escaped;
                if depth == 0 {
                    let next_object = Line { number: line.number, text: String::new() };
                    self.pending_objects.push_back(std::mem::replace(&mut object, next_object));
                }
            }
            if is_truncated {
                return self.pending_objects.push_back(line);
            }
            if depth == 0 {
                return;
            }
            match line_buffer.read_line() {
                // An unclosed object must not consume the next one.
                Some(next_line)
                    if !next_line.text.starts_with('{')
                        && object.text.len() <= LineReader::MAX_LINE_BYTES =>
                {
                    line = next_line
                }
                next_line => {
                    next_line.into_iter().for_each(|next_line| line_buffer.unread(next_line));
                    return self.pending_objects.push_back(object);
                }
            }
        }
    }

    fn flatten_object(
        &mut self,
        prefix: &str,
        object: Map<String, Value>,
        fields: &mut Vec<String>,
    ) {
        for (key, value) in object {
            let key = format!("{prefix}{key}");
            let text = match value {
                Value::Object(nested_object) => {
                    self.flatten_object(&format!("{key}."), nested_object, fields);
                    continue;
                }
                Value::Null => String::new(),
                Value::String(text) => text,
                other => other.to_string(),
            };
            match self.keys.iter().position(|existing_key| *existing_key == key) {
                Some(column) => fields[column] = text,
                None if self.keys.len() < MAX_KEY_COUNT => {
                    self.keys.push(key);
                    fields.push(text);
                }
                None => {}
            }
        }
    }
}

/// Parses `text` as a JSON object, or else as a Python dictionary literal.
fn parse_object(text: &str) -> serde_json::Result<Map<String, Value>> {
    serde_json::from_str(text)
        .or_else(|error| serde_json::from_str(&translate_to_json(text)).map_err(|_| error))
}
