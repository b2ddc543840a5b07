//! Detects whether a file holds drawn boards, and what separates them.

use super::format::{Format, SniffResult};
use super::sniffer::FormatSniffer;
use crate::formats::drawings::Drawings;
use noughts_engine::Rules;
use noughts_rows::table::Row;

/// A line with fewer cells than this cannot be a whole board.
pub const MIN_BOARD_AREA: usize = 9;

/// The result of splitting the sample into drawings with one separator.
pub struct DrawingTrial {
    pub sniff_result: SniffResult,
    /// The number of drawings that give a position.
    valid_count: usize,
    /// The minimum number of lines that must be valid positions for the file to be a table instead.
    table_threshold: usize,
}

impl DrawingTrial {
    /// Whether the drawings fit the file better than a table in which `position_count` rows are
    /// legal, non-empty positions. Each row of a 9×9 board could be a 3×3 board, but then several
    /// are usually empty or illegal.
    pub fn outranks_table(&self, position_count: usize) -> bool {
        position_count < self.table_threshold
    }

    /// Returns the rules of the first drawing, if every drawing gives a position.
    pub fn get_rules_if_complete(&self) -> Option<Rules> {
        let SniffResult { schema, table, .. } = &self.sniff_result;
        let record = schema.parse_row(table.rows.first()?).ok()?;
        self.is_complete().then(|| record.position().rules())
    }

    fn is_complete(&self) -> bool {
        self.valid_count == self.sniff_result.table.rows.len()
    }
}

impl FormatSniffer<'_> {
    /// Tries single spacing, double spacing and no separator. `has_header` says that the file could
    /// be a table with known column names.
    pub(super) fn try_drawings(&self, has_header: bool) -> Option<DrawingTrial> {
        // A worksheet does not store the empty rows and columns at a board's edge.
        if self.line_buffer.is_worksheet && self.options.game.is_none() {
            return None;
        }
        let splitter = Drawings::new(1, self.options);
        let blocks = self.sample_rows(|line_buffer| splitter.read_row(line_buffer));
        let separator_lengths: &[usize] = match (blocks.is_whole_file, blocks.rows.len()) {
            (true, 1) => &[Drawings::NO_SEPARATOR],
            (true, _) => &[1, 2, Drawings::NO_SEPARATOR],
            (false, _) => &[1, 2],
        };
        // Two 3×3 boards, one of them illegal, must not be merged into a 3×6 board.
        let can_merge =
            blocks.rows.len() == 1 || blocks.rows.iter().all(|row| count_lines(row) < 3);
        let trials = (separator_lengths.iter()).filter_map(|&separator_length| {
            self.try_separator(separator_length, has_header, separator_length == 1 || can_merge)
        });
        trials.min_by_key(|trial| !trial.is_complete())
    }

    /// Returns `None` unless at least half of the drawings give a position.
    fn try_separator(
        &self,
        separator_length: usize,
        has_header: bool,
        allows_rectangles: bool,
    ) -> Option<DrawingTrial> {
        let format = Format::Drawings(Box::new(Drawings::new(separator_length, self.options)));
        let sniff_result =
            self.sniff_single_field(format, "drawn boards, skipping any titles").ok()?;
        let get_table_threshold = |row: &Row| {
            // The only possible `parse_error` is an ambiguous turn, which does not affect format
            // detection.
            let record =
                sniff_result.schema.parse_row(&Row { parse_error: None, ..row.clone() }).ok()?;
            let rules = record.position().rules();
            let (cols, rows, line_count) = (rules.cols(), rules.rows(), count_lines(row));
            let (is_narrow, is_list) =
                (cols < MIN_BOARD_AREA, row.get_field(0).contains(['[', '(', '{']));
            // Bare long lines may be flat boards that need `--game`, and a tall grid may be several
            // square boards.
            let is_rectangle = allows_rectangles
                && !has_header
                && (3..2 * cols).contains(&rows)
                && (is_narrow || line_count > rows);
            let has_size = self.options.game.is_some() || cols == rows && rows >= 3 || is_rectangle;
            // The list parser ignores surrounding text, which could be the other columns of a
            // table.
            let is_drawing = has_size
                && record.moves().is_empty()
                && line_count >= rows.max(2)
                && !(is_list && has_header);
            let has_grid_lines = line_count > rows || row.get_field(0).contains('|');
            is_drawing.then_some(match is_narrow {
                true if is_list => 1,
                // A row such as ` X | O |   ` is also a position, with spaces as its blanks.
                true if has_grid_lines => line_count + 1,
                _ => rows.max(2) - 1,
            })
        };
        let thresholds: Vec<usize> =
            sniff_result.table.rows.iter().filter_map(get_table_threshold).collect();
        let (valid_count, table_threshold) = (thresholds.len(), thresholds.iter().sum());
        (valid_count > 0 && 2 * valid_count >= sniff_result.table.rows.len())
            .then_some(DrawingTrial { sniff_result, valid_count, table_threshold })
    }
}

fn count_lines(row: &Row) -> usize {
    row.get_raw_field(0).lines().count()
}
