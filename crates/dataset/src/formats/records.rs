//! Multi-line game records. Each record becomes a row with one field.

use noughts_engine::Notation;
use noughts_rows::line_buffer::{Line, LineBuffer};
use noughts_rows::table::Row;

/// Returns the next Piskvork or SGF record, or `None` at the end of the input.
pub fn read_record_row(line_buffer: &mut LineBuffer) -> Option<Row> {
    let first_line = loop {
        let line = line_buffer.read_line()?;
        if Notation::is_record(&line.text) || line.text.trim() == "(" {
            break line;
        }
    };
    if first_line.text.trim_start().starts_with('(') {
        return Some(read_sgf_record(first_line, line_buffer));
    }
    Some(read_until(first_line, line_buffer, Notation::is_record))
}

fn read_until(
    first_line: Line,
    line_buffer: &mut LineBuffer,
    starts_next_record: impl Fn(&str) -> bool,
) -> Row {
    let mut text = first_line.text;
    while let Some(line) = line_buffer.read_line() {
        if starts_next_record(&line.text) {
            line_buffer.unread(line);
            break;
        }
        push_line(&mut text, &line, line_buffer);
    }
    Row::new(first_line.number, vec![text])
}

/// Reads one game of an SGF collection, up to the parenthesis that closes its first one.
fn read_sgf_record(first_line: Line, line_buffer: &mut LineBuffer) -> Row {
    let (start_line, mut text) = (first_line.number, String::new());
    let (mut depth, mut in_value, mut is_escaped) = (0_usize, false, false);
    let mut next_line = Some(first_line);
    while let Some(mut line) = next_line {
        let end = line.text.find(|character| {
            match character {
                '[' => in_value = true,
                ']' if !is_escaped => in_value = false,
                '(' if !in_value => depth += 1,
                ')' if !in_value => depth = depth.saturating_sub(1),
                _ => {}
            }
            is_escaped = character == '\\' && !is_escaped;
            character == ')' && !in_value && depth == 0
        });
        if let Some(end) = end {
            let remainder = line.text.split_off(end + 1);
            push_line(&mut text, &line, line_buffer);
            line_buffer.unread(Line { text: remainder, ..line });
            break;
        }
        push_line(&mut text, &line, line_buffer);
        next_line = line_buffer.read_line();
    }
    Row::new(start_line, vec![text])
}

/// Appends `line` to `text`. Past the limit it aborts `line_buffer`, since the record may never end.
pub(super) fn push_line(text: &mut String, line: &Line, line_buffer: &mut LineBuffer) {
    text.extend(["\n", &line.text]);
    if text.len() > Notation::MAX_RECORD_BYTES {
        line_buffer.abort(std::io::Error::other(format!(
            "stopped at line {}, in a record or drawing longer than the limit of {} MiB",
            line.number,
            Notation::MAX_RECORD_BYTES >> 20
        )));
    }
}
