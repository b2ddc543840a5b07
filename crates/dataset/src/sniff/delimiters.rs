//! Delimiter detection. Each candidate is tried on the sampled lines, including no delimiter.

use super::drawings::MIN_BOARD_AREA;
use super::format::{Format, SniffResult};
use super::sniffer::{FormatSniffer, NO_POSITIONS_MESSAGE, create_no_board_error};
use crate::formats::header::{self, Preamble};
use crate::layout::ColumnRole;
use crate::schema::{self, InferenceError, Schema};
use anyhow::{Result, bail, ensure};
use noughts_engine::sorting::sort_by_key;
use noughts_engine::{Position, Rules};
use noughts_rows::delimited::Delimited;
use noughts_rows::delimiter::Delimiter;
use noughts_rows::line_buffer::{Line, LineBuffer};
use noughts_rows::options::count_marks;
use noughts_rows::table::{Row, Table};

/// The number of rows that are searched for a header of move columns.
const MAX_HEADER_INDEX: usize = 20;

/// The result of parsing the sample with one delimiter.
struct DelimiterTrial {
    delimiter: Delimiter,
    preamble: Preamble,
    table: Table,
    schema: Result<Schema>,
    /// The position of each row, or `None` if the row is invalid.
    positions: Vec<Option<Position>>,
}

impl FormatSniffer<'_> {
    /// Selects the best of `delimiters`, or drawings if they fit better. Fails if the choice is
    /// ambiguous.
    pub(super) fn sniff_delimited(&self, delimiters: &[Delimiter]) -> Result<SniffResult> {
        let mut trials: Vec<DelimiterTrial> =
            delimiters.iter().filter_map(|&delimiter| self.try_delimiter(delimiter)).collect();
        // The sort is stable, so ties keep the order of `delimiters`.
        sort_by_key(&mut trials, |trial| std::cmp::Reverse(trial.compute_rank()));
        let is_forced = self.layout.delimiter.is_some() || self.layout.has_column_overrides();
        let best_trial = trials.first();
        let has_header = best_trial.is_some_and(|best_trial| {
            schema::has_known_names(&best_trial.table.names)
                && matches!(best_trial.delimiter, Delimiter::Byte(_))
        });
        if (!is_forced || best_trial.is_none_or(|best_trial| best_trial.count_matching_rows() == 0))
            && let Some(drawings) = self.try_drawings(has_header)
        {
            let position_count = best_trial.map_or(0, DelimiterTrial::count_marked_positions);
            if drawings.outranks_table(position_count) {
                return Ok(drawings.sniff_result);
            }
            if self.options.game.is_none()
                && !has_header
                && let Some(drawing_rules) = drawings.get_rules_if_complete()
                && let Some(row_rules) = best_trial.and_then(DelimiterTrial::get_rules_if_complete)
                && drawing_rules != row_rules
            {
                bail!(
                    "each line could be a whole board, or one row of a {}×{} board: say which with --game {row_rules} or --game {drawing_rules}",
                    drawing_rules.cols(),
                    drawing_rules.rows()
                );
            }
        }
        ensure!(!trials.is_empty(), NO_POSITIONS_MESSAGE);
        let best_trial = trials.remove(0);
        if let Some(conflicting_trial) =
            trials.iter().find(|trial| trial.conflicts_with(&best_trial))
        {
            let [first, second] =
                [&best_trial, conflicting_trial].map(|trial| trial.delimiter.to_flag_value());
            bail!(
                "the delimiters {first} and {second} give different positions: say which with --delimiter {first} or --delimiter {second}"
            );
        }
        let DelimiterTrial { delimiter, preamble, table, schema, .. } = best_trial;
        let schema = schema?;
        let mut description = match delimiter {
            Delimiter::None if schema.get_position_column().is_some() => {
                vec!["one position a line".into()]
            }
            Delimiter::None => schema.describe(&table),
            Delimiter::Byte(b',') if self.line_buffer.is_worksheet => schema.describe(&table),
            _ => {
                [vec![format!("{}-separated", delimiter.to_flag_value())], schema.describe(&table)]
                    .concat()
            }
        };
        if let Some(header) = &preamble.header {
            description.insert(1, format!("a header on line {}", header.line));
        }
        let mut row_reader = Delimited::new(delimiter, self.options.to_notation());
        row_reader.empty_board_width = schema.accepts_empty_rows().then_some(table.column_count());
        Ok(SniffResult {
            format: Format::Delimited(Box::new(row_reader), preamble),
            schema,
            table,
            description,
        })
    }

    /// Parses the sample with `delimiter`. Returns `None` if that gives no table.
    fn try_delimiter(&self, delimiter: Delimiter) -> Option<DelimiterTrial> {
        let is_forced = self.layout.delimiter.is_some();
        if let Delimiter::Byte(byte) = delimiter
            && !is_forced
            && !self.line_buffer.contains_byte(byte)
        {
            return None;
        }
        let notation = self.options.to_notation();
        let mut row_reader = Delimited::new(delimiter, notation.clone());
        let sample = self.sample_rows(|line_buffer| row_reader.read_row(line_buffer));
        let first_line = sample.rows.first()?.line;
        let preceding_lines =
            self.line_buffer.buffered_lines().iter().take_while(|line| line.number < first_line);
        let comment = preceding_lines
            .last()
            .and_then(|line| Some((line.number, line.text.strip_prefix('#')?)));
        let comment = comment.filter(|(_, text)| !text.trim().is_empty()).map(|(number, text)| {
            row_reader
                .split_fields(Line { number, text: text.trim().into() }, &mut LineBuffer::default())
        });
        let has_move_names =
            |row: &Row| schema::find_numbered_names(&row.fields.to_vec()).is_some();
        let has_move_columns = self.layout.get_column(ColumnRole::Moves).is_some()
            || sample.rows.iter().take(MAX_HEADER_INDEX).any(has_move_names);
        let (preamble, mut table) = header::split_preamble(
            sample.rows,
            comment,
            &notation,
            has_move_columns,
            schema::has_known_names,
        );
        table.is_whole_file = sample.is_whole_file;
        let schema = match delimiter {
            _ if table.rows.is_empty() => return None,
            _ if !is_forced && table.rows.iter().all(is_rows_of_one_board) => return None,
            Delimiter::None if !self.layout.has_column_overrides() => {
                schema::infer_single_column_schema(&table, self.options)
            }
            _ if table.column_count() == 1 && !is_forced && delimiter != Delimiter::None => {
                return None;
            }
            _ => match schema::infer_schema(&table, self.options, self.layout) {
                Ok(schema) => Ok(schema),
                Err(InferenceError::Rejected(error)) => Err(error),
                Err(InferenceError::NoBoard)
                    if is_forced
                        || schema::has_known_names(&table.names)
                            && delimiter != Delimiter::Spaces =>
                {
                    Err(create_no_board_error(&table))
                }
                Err(InferenceError::NoBoard) => return None,
            },
        };
        let parse_position =
            |row| Some(schema.as_ref().ok()?.parse_row(row).ok()?.position().clone());
        let positions = table.rows.iter().map(parse_position).collect();
        Some(DelimiterTrial { delimiter, preamble, table, schema, positions })
    }
}

impl DelimiterTrial {
    /// Returns the sort key: whether the header is recognised, then the number of matching rows,
    /// then the priority of the delimiter.
    fn compute_rank(&self) -> (bool, usize, u8) {
        let has_known_header = self.delimiter != Delimiter::None
            && 2 * self.count_full_width_rows() >= self.table.rows.len()
            && schema::has_known_names(&self.table.names)
            && (self.delimiter != Delimiter::Spaces || self.count_matching_rows() > 0);
        // An unsplit line may include its game and turn, separated by spaces, so it ranks above
        // `Spaces`.
        let delimiter_priority = match self.delimiter {
            _ if self.has_cells() => 3,
            Delimiter::Byte(_) => 2,
            Delimiter::None => 1,
            Delimiter::Spaces => 0,
        };
        (has_known_header, self.count_matching_rows(), delimiter_priority)
    }

    fn count_matching_rows(&self) -> usize {
        let valid_count = self.positions.iter().flatten().count();
        let has_uniform_width = 10 * self.count_full_width_rows() >= 9 * self.table.rows.len();
        match self.schema {
            Err(_) if self.delimiter != Delimiter::None => self.count_full_width_rows(),
            // Parsing the unsplit line would accept a missing cell value, which a table of cells
            // must reject.
            Ok(_) if self.has_cells() && has_uniform_width && valid_count > 0 => {
                self.count_full_width_rows()
            }
            _ => valid_count,
        }
    }

    /// Returns the rules of the first row, if every row gives a position.
    fn get_rules_if_complete(&self) -> Option<Rules> {
        let is_complete = self.positions.iter().all(Option::is_some);
        self.positions.first()?.as_ref().filter(|_| is_complete).map(Position::rules)
    }

    fn count_marked_positions(&self) -> usize {
        self.positions
            .iter()
            .flatten()
            .filter(|position| {
                position.rules().cells().len() >= MIN_BOARD_AREA && count_marks(position) > 0
            })
            .count()
    }

    fn count_full_width_rows(&self) -> usize {
        self.table.rows.iter().filter(|row| row.fields.len() == self.table.column_count()).count()
    }

    fn has_cells(&self) -> bool {
        self.schema.as_ref().is_ok_and(Schema::has_cell_columns)
    }

    fn conflicts_with(&self, best_trial: &Self) -> bool {
        let are_different = |(first, second): (&Option<Position>, &Option<Position>)| {
            first.is_some() && second.is_some() && first != second
        };
        self.compute_rank() == best_trial.compute_rank()
            && self.positions.len() == best_trial.positions.len()
            && self.positions.iter().zip(&best_trial.positions).any(are_different)
    }
}

/// Whether `row` could be a whole board with one field per board row. Each row of a 9×9 board would
/// also parse as a 3×3 board.
fn is_rows_of_one_board(row: &Row) -> bool {
    row.fields.len() >= 9
        && row.fields.iter().all(|field| field.chars().count() == row.fields.len())
}
