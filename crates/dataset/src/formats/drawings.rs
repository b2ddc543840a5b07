//! Boards drawn over several lines, each of which becomes a row of one field.

use super::records::push_line;
use noughts_engine::Notation;
use noughts_rows::line_buffer::{Line, LineBuffer};
use noughts_rows::options::InputOptions;
use noughts_rows::table::Row;
use std::collections::VecDeque;

/// Only this many titles above a drawing are checked for the side to move.
const MAX_TITLE_COUNT: usize = 20;

pub struct Drawings {
    /// The number of consecutive empty lines that ends a drawing. A title always ends one.
    separator_length: usize,
    notation: Notation,
    has_turn_flag: bool,
}

impl Drawings {
    /// The `separator_length` for a file whose empty lines separate nothing.
    pub const NO_SEPARATOR: usize = usize::MAX;

    pub fn new(separator_length: usize, options: &InputOptions) -> Self {
        Self {
            separator_length,
            notation: options.to_notation(),
            has_turn_flag: options.turn.is_some(),
        }
    }

    pub fn read_row(&self, line_buffer: &mut LineBuffer) -> Option<Row> {
        let mut title_lines = VecDeque::new();
        let first_line = loop {
            let line = line_buffer.read_line()?;
            if self.is_title(&line.text) {
                title_lines.truncate(MAX_TITLE_COUNT - 1);
                title_lines.push_front(line);
            } else if !line.text.is_empty() {
                break line;
            }
        };
        let line_number = first_line.number;
        let text = self.read_drawing(first_line, &title_lines, line_buffer);
        let Some(title) = title_lines.iter().find(|title| self.changes_turn(&text, &title.text))
        else {
            return Some(Row::new(line_number, vec![text]));
        };
        // The notation accepts a turn above a list. Above a grid, it could instead be the side that
        // moved last.
        let titled_text = format!("{}\n{text}", title.text);
        Some(match self.notation.read(&titled_text) {
            Ok(_) => Row::new(line_number, vec![titled_text]),
            Err(_) => Row {
                fields: vec![text].into(),
                ..Row::from_error(
                    line_number,
                    format!(
                        "line {} could name the side to move, or the side that has moved: put the side to move directly below the drawing, or give --turn x or --turn o",
                        title.number
                    ),
                )
            },
        })
    }

    fn read_drawing(
        &self,
        first_line: Line,
        title_lines: &VecDeque<Line>,
        line_buffer: &mut LineBuffer,
    ) -> String {
        let (mut text, mut empty_line_count) = (first_line.text, 0);
        while empty_line_count < self.separator_length
            && let Some(line) = line_buffer.read_line()
        {
            if line.text.is_empty() {
                empty_line_count += 1;
            } else if self.is_title(&line.text) {
                let is_adjacent =
                    empty_line_count == 0 || self.separator_length == Self::NO_SEPARATOR;
                if is_adjacent && self.is_caption(&text, &line.text, title_lines, line_buffer) {
                    push_line(&mut text, &line, line_buffer);
                } else {
                    line_buffer.unread(line);
                }
                break;
            } else {
                push_line(&mut text, &line, line_buffer);
                empty_line_count = 0;
            }
        }
        text
    }

    /// Whether `title` states the turn of `drawing`, and is not the heading of the next one. Between
    /// two drawings it belongs to the first, unless one of the `title_lines` above that states a turn.
    fn is_caption(
        &self,
        drawing: &str,
        title: &str,
        title_lines: &VecDeque<Line>,
        line_buffer: &mut LineBuffer,
    ) -> bool {
        let is_valid_caption =
            |text: &str| self.notation.read(&format!("{drawing}\n{text}")).is_ok();
        let has_turn_heading = title_lines.iter().any(|line| is_valid_caption(&line.text));
        !has_turn_heading && self.changes_turn(drawing, title)
            || is_valid_caption(title)
                && line_buffer.read_line().is_none_or(|line| {
                    let is_separate = line.text.is_empty() || self.is_title(&line.text);
                    line_buffer.unread(line);
                    is_separate
                })
    }

    fn changes_turn(&self, drawing: &str, title: &str) -> bool {
        let read_turn = |text: &str| self.notation.read(text).ok().map(|board| board.turn());
        !self.has_turn_flag
            && read_turn(&format!("{drawing}\n{title}"))
                .is_some_and(|turn| Some(turn) != read_turn(drawing))
    }

    /// Whether `line` is prose or a serial number such as `#3`, and so is not a row of a drawing.
    fn is_title(&self, line: &str) -> bool {
        let line = line.trim();
        let digits = line.trim_start_matches('#').trim_end_matches([')', ':']);
        if digits.len() < line.len() && digits.parse::<u32>().is_ok() {
            return true;
        }
        let is_prose = |word: &str| {
            let is_cell = |letter: char| self.notation.is_cell(letter.encode_utf8(&mut [0; 4]));
            let is_column_labels =
                word.get(..3).is_some_and(|start| start.eq_ignore_ascii_case("abc"));
            word.len() >= 3
                && !is_column_labels
                && !self.notation.is_cell(word)
                && word.chars().filter(|&letter| !is_cell(letter)).count() >= 2
        };
        let tokens = line.split([' ', '\t', ',', ';']).filter(|token| !token.is_empty());
        let is_cell = |token: &&str| token.parse::<u32>().is_err() && self.notation.is_cell(token);
        !line.contains(['|', '│', '[', ']', '{', '}'])
            && line.split(|character: char| !character.is_alphabetic()).any(is_prose)
            && 3 * tokens.clone().filter(is_cell).count() <= 2 * tokens.count()
    }
}
