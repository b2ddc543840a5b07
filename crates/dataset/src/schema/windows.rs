//! Selects the window of adjacent columns that is the board, when label columns also look like
//! cells.
//!
//! A window that is off by one column loses or gains a mark, so many of its rows are illegal
//! positions. That distinguishes the windows in all but the shortest files.

use super::cell_headers::CellColumns;
use super::cells::{Cells, could_be_cell};
use super::turn;
use crate::hints::add_flag_hint;
use anyhow::{Result, anyhow, bail};
use noughts_engine::sorting::sort_by_key;
use noughts_engine::{Error, Position, Rules};
use noughts_rows::options::{InputOptions, count_marks, parse_integer};
use noughts_rows::table::{Row, Table, count_frequencies};

/// With more extra columns than this, a non-square board is as likely as a board with labels.
const MAX_LABEL_COUNT: usize = 2;
/// The number of rows, nearly all legal, that confirms nine columns among many as a board.
const MIN_CONFIRMING_ROW_COUNT: usize = 20;
/// With fewer rows, a board's last cell can match the side to move by chance, and be misread as a
/// trailing turn column.
const MIN_TURN_EVIDENCE_ROW_COUNT: usize = 3;

struct Window {
    cells: Cells,
    /// The position of each complete row of the table, or `None` if it is illegal.
    positions: Vec<Option<Position>>,
}

/// Returns the cell columns, or `None` if no columns look like a board. `header_cells` are the
/// groups that the header names, and `unassigned_columns` have no other role. `size` is the board
/// size, if a flag or a column specifies it. Fails if the choice is ambiguous.
pub fn find_cells(
    table: &Table,
    options: &InputOptions,
    header_cells: &[CellColumns],
    unassigned_columns: &[usize],
    size: Option<(usize, usize)>,
) -> Result<Option<Cells>> {
    let is_cell = |column: &usize| could_be_cell(*column, table, options);
    let is_board = |cell_columns: &&CellColumns| {
        let count = cell_columns.columns.len();
        let has_area = cell_columns.size.is_some()
            || size.map_or(count >= 9 && is_square(count), |(cols, rows)| count == cols * rows);
        has_area
            && 10 * cell_columns.columns.iter().filter(|column| is_cell(column)).count()
                >= 8 * count
    };
    let mut candidates: Vec<CellColumns> = header_cells.iter().filter(is_board).cloned().collect();
    let mut run = Vec::new();
    if candidates.is_empty() {
        run = find_longest_run(unassigned_columns.iter().copied().filter(is_cell).collect(), table);
        run = trim_numeric_columns(&run, table).to_vec();
        if run.len() < size.map_or(9, |(cols, rows)| cols * rows) {
            return Ok(None);
        }
        candidates = generate_windows(&run, size);
    }
    let is_ambiguous =
        |cell_columns: &CellColumns| has_ambiguous_numeric_marks(cell_columns, table, options);
    if candidates.iter().all(is_ambiguous) {
        return Err(add_flag_hint(Error::AmbiguousNumericMarks));
    }
    let mut windows: Vec<Window> = candidates
        .into_iter()
        .map(|cell_columns| Window::new(cell_columns, table, options, size))
        .collect();
    sort_by_key(&mut windows, Window::count_illegal_rows);
    let best_window = &windows[0];
    let extra_column_count = run.len().saturating_sub(best_window.cells.cell_columns.columns.len());
    if size.is_none() && extra_column_count > MAX_LABEL_COUNT && !best_window.is_confirmed() {
        bail!(
            "{} columns hold marks, which makes no square board: name the game with --game, or the cells as in --columns cells=1-9",
            run.len()
        );
    }
    select_window(&windows, &run, table, options).map(|window| Some(window.cells.clone()))
}

fn is_square(count: usize) -> bool {
    count.isqrt().pow(2) == count
}

fn find_longest_run(columns: Vec<usize>, table: &Table) -> Vec<usize> {
    let runs = columns.chunk_by(|column, next| column + 1 == *next);
    let run = runs.max_by_key(|run| run.len()).unwrap_or_default();
    // Spreadsheets add empty trailing columns. They are cells only if other columns have empty
    // fields too.
    let count_non_empty = |column: &usize| table.iter_values(*column).count();
    let trimmed_run = &run
        [..run.len() - run.iter().rev().take_while(|column| count_non_empty(column) == 0).count()];
    let row_count = table.iter_complete_rows().count();
    let has_no_gaps = trimmed_run.len() >= 9
        && trimmed_run.iter().all(|column| count_non_empty(column) == row_count);
    if has_no_gaps && !is_square(run.len()) { trimmed_run.to_vec() } else { run.to_vec() }
}

/// Removes numeric columns from both ends of `run` if no cell is numeric: they are an index or
/// labels, even if a value is 0.
fn trim_numeric_columns<'a>(run: &'a [usize], table: &Table) -> &'a [usize] {
    let is_numeric = |column: &&usize| {
        table.iter_complete_rows().all(|row| parse_integer(row.get_field(**column)).is_some())
    };
    let inner_run = &run[run.iter().take_while(is_numeric).count()..];
    let inner_run =
        &inner_run[..inner_run.len() - inner_run.iter().rev().take_while(is_numeric).count()];
    let has_numbers = inner_run
        .iter()
        .any(|&column| table.iter_values(column).any(|field| parse_integer(field).is_some()));
    if has_numbers || inner_run.len() < 9 || is_square(run.len()) && !is_square(inner_run.len()) {
        run
    } else {
        inner_run
    }
}

/// Returns candidate windows near either end of `run`. Their area is that of `size`, or else the
/// largest square that fits, or 9.
fn generate_windows(run: &[usize], size: Option<(usize, usize)>) -> Vec<CellColumns> {
    let square_area = run.len().isqrt().pow(2);
    let areas = match (size, run.len() - square_area) {
        (Some((cols, rows)), _) => vec![cols * rows],
        (None, 0) => vec![square_area],
        (None, ..=MAX_LABEL_COUNT) if square_area > 9 => vec![square_area, 9],
        (None, _) => vec![9],
    };
    let mut windows = Vec::new();
    for area in areas {
        let last_start = run.len() - area;
        let starts = (0..=last_start)
            .filter(|&start| start <= MAX_LABEL_COUNT || last_start - start <= MAX_LABEL_COUNT);
        windows.extend(
            starts.map(|start| CellColumns::from_reading_order(run[start..start + area].to_vec())),
        );
    }
    windows
}

/// Whether the cells are numbers and no `--marks` specifies which number is X.
fn has_ambiguous_numeric_marks(
    cell_columns: &CellColumns,
    table: &Table,
    options: &InputOptions,
) -> bool {
    let iter_cell_values =
        || cell_columns.columns.iter().flat_map(|&column| table.iter_values(column));
    let has_repeated_number = |row: &Row| {
        let numbers =
            cell_columns.columns.iter().filter_map(|&column| parse_integer(row.get_field(column)));
        count_frequencies(numbers).first().is_some_and(|&(_, count)| count > 1)
    };
    options.marks.is_none()
        && iter_cell_values().all(|value| options.parse_mark(value).is_none())
        && iter_cell_values().any(|value| parse_integer(value).is_some_and(|number| number != 0))
        && table.iter_complete_rows().any(has_repeated_number)
}

/// Selects the only plausible one of `windows`, which are sorted by illegal row count. Fails if
/// several are plausible.
fn select_window<'a>(
    windows: &'a [Window],
    run: &[usize],
    table: &Table,
    options: &InputOptions,
) -> Result<&'a Window> {
    let best_window = &windows[0];
    // If the best window has illegal rows too, a small difference could be due to chance.
    let is_eliminated = |other: &Window| match best_window.count_illegal_rows() {
        0 => other.count_illegal_rows() > 0,
        illegal_count => other.count_illegal_rows() >= 2 * illegal_count + 2,
    };
    let mut tied_windows: Vec<&Window> =
        windows.iter().filter(|other| !is_eliminated(other)).collect();
    // Any nine cells of a large, nearly empty board are also legal, so larger windows are
    // preferred.
    let max_area = tied_windows.iter().map(|window| window.cells.cell_columns.columns.len()).max();
    tied_windows.retain(|window| {
        Some(window.cells.cell_columns.columns.len()) == max_area || window.is_confirmed()
    });
    sort_by_key(&mut tied_windows, |window| window.cells.get_column_bounds());

    let count_agreements =
        |window: &Window| window.count_turn_column_agreements(run, table, options);
    let first = tied_windows[0];
    let is_turn_last = table.is_whole_file
        && first.positions.len() >= MIN_TURN_EVIDENCE_ROW_COUNT
        && count_agreements(first) > 0
        && run.first() == first.cells.cell_columns.columns.first()
        && tied_windows[1..].iter().all(|other| count_agreements(other) == 0);
    let has_same_positions =
        table.is_whole_file && tied_windows.iter().all(|other| other.positions == first.positions);
    if tied_windows.len() == 1 || has_same_positions || is_turn_last {
        return Ok(first);
    }
    if let [window] = tied_windows
        .iter()
        .filter(|window| count_agreements(window) >= turn::MIN_AGREEMENT_COUNT)
        .collect::<Vec<_>>()[..]
    {
        return Ok(window);
    }
    let [(first_range, first_flag), (second_range, second_flag)] =
        [first, tied_windows[1]].map(|window| {
            let (start, end) = window.cells.get_column_bounds();
            (
                window.cells.format_column_range(table),
                format!("--columns cells={}-{}", start + 1, end + 1),
            )
        });
    Err(anyhow!(
        "the cells could be {first_range}, or {second_range}: say which with {first_flag} or {second_flag}"
    ))
}

impl Window {
    fn new(
        cell_columns: CellColumns,
        table: &Table,
        options: &InputOptions,
        size: Option<(usize, usize)>,
    ) -> Self {
        let size = cell_columns.size.or(size);
        let cells = Cells::new(cell_columns, table, options);
        let mut notation = cells.configure_notation(options.to_notation());
        // A column may specify k later, so use the largest k until then.
        if let Some((cols, rows)) = size.filter(|_| options.game.is_none())
            && let Ok(rules) = Rules::new(cols, rows, cols.max(rows))
        {
            notation = notation.rules(rules);
        }
        let positions =
            table.iter_complete_rows().map(|row| cells.read(row, &notation).ok()).collect();
        Self { cells, positions }
    }

    fn count_illegal_rows(&self) -> usize {
        self.positions.iter().filter(|position| position.is_none()).count()
    }

    fn is_confirmed(&self) -> bool {
        let row_count = self.positions.len();
        let mark_count: usize = self.positions.iter().flatten().map(count_marks).sum();
        row_count >= MIN_CONFIRMING_ROW_COUNT
            && 50 * self.count_illegal_rows() <= row_count
            && mark_count >= 2 * row_count
    }

    /// Returns the highest `count_turn_agreements` of any column of `run` outside this window.
    fn count_turn_column_agreements(
        &self,
        run: &[usize],
        table: &Table,
        options: &InputOptions,
    ) -> usize {
        let other_columns =
            run.iter().filter(|column| !self.cells.cell_columns.columns.contains(column));
        let samples: Vec<(&Row, &Position)> = (table.iter_complete_rows().zip(&self.positions))
            .filter_map(|(row, position)| Some((row, position.as_ref()?)))
            .collect();
        other_columns
            .filter_map(|&column| turn::count_turn_agreements(column, &samples, options))
            .max()
            .unwrap_or(0)
    }
}
