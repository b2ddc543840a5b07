//! Parses a typed board into a position.

use super::layout::{self, Grid};
use super::options::ParseOptions;
use super::{canonical, turn};
use crate::game::{Error, Position, Rules, Side};

pub(super) fn parse_board(text: &str, options: &ParseOptions) -> Result<Position, Error> {
    if options.alphabet.is_default()
        && let Some(canonical::Board { size, marks }) = canonical::parse_canonical_board(text)
    {
        return options.build_position(options.resolve_rules(size)?, &marks, None);
    }
    let text = options.alphabet.normalize_input(text).replace("\\r", "").replace("\\n", "\n");
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    if text.trim_matches('\n').is_empty() {
        return Err(Error::EmptyInput);
    }
    if let Some((board, side)) = turn::split_turn(&text)
        && let Ok(parse_result) = parse_best_candidate(board, options, Some(side))
    {
        return parse_result;
    }
    parse_best_candidate(&text, options, None)?
}

/// Parses `cells`, which holds one string per cell in row-major order.
pub(super) fn parse_cells(cells: &[&str], options: &ParseOptions) -> Result<Position, Error> {
    let normalized_cells: Vec<String> =
        cells.iter().map(|cell| options.alphabet.normalize_input(cell)).collect();
    parse_grid(&vec![normalized_cells.iter().map(|cell| cell.trim()).collect()], options, None)?
}

/// The result of parsing one candidate grid. An outer `Err` means that the grid is not a board, so
/// the next candidate is tried; an inner `Err` is final.
type GridParseResult = Result<Result<Position, Error>, Error>;

/// Parses `text` with the first candidate grid of valid shape, even if its position is unreachable:
/// trying later candidates could turn a typing error into a different position.
fn parse_best_candidate(text: &str, options: &ParseOptions, turn: Option<Side>) -> GridParseResult {
    let candidates =
        layout::tokenize_board(text, &options.alphabet, options.rules.map(Rules::size));
    let mut grids = candidates.grids.iter();
    let mut first_error = None;
    while let Some(grid) = grids.next() {
        let position = match parse_grid(grid, options, turn) {
            Ok(Ok(position)) if candidates.is_ambiguous => position,
            Ok(final_result) => return Ok(final_result),
            Err(error) => {
                first_error.get_or_insert(error);
                continue;
            }
        };
        let conflicting_position = grids
            .filter_map(|other| parse_grid(other, options, turn).ok()?.ok())
            .find(|other| *other != position);
        return Ok(match conflicting_position {
            Some(conflicting_position) => Err(Error::AmbiguousBoard {
                first: position.to_string(),
                second: conflicting_position.to_string(),
            }),
            None => Ok(position),
        });
    }
    Err(first_error.unwrap_or(Error::MissingBoard))
}

fn parse_grid(grid: &Grid, options: &ParseOptions, turn: Option<Side>) -> GridParseResult {
    let marks = match options.alphabet.decode(&grid.concat()) {
        Err(Error::AmbiguousNumericMarks) => return Ok(Err(Error::AmbiguousNumericMarks)),
        marks => marks?,
    };
    let size = infer_size(grid, options)?;
    if options.rules.is_none() && is_incidental_match(grid, size, marks.iter().any(Option::is_some))
    {
        return Ok(Err(Error::MissingBoard));
    }
    Ok(match options.resolve_rules(size) {
        Err(error @ Error::SizeMismatch { .. }) => return Err(error),
        rules => rules.and_then(|rules| options.build_position(rules, &marks, turn)),
    })
}

/// Whether `grid`, whose `(columns, rows)` were inferred, parses as a board only by coincidence: a
/// single cell such as `f(x)`, or fewer than 3 rows or columns of cell numbers, as in `[[1,2],[3,4]]`.
fn is_incidental_match(grid: &Grid, (cols, rows): (usize, usize), has_marks: bool) -> bool {
    let is_numbered = || {
        let cells = grid.concat();
        cells.iter().all(|cell| cell.contains(char::is_numeric))
            && cells.iter().any(|cell| *cell != cells[0])
    };
    cols * rows == 1 || cols.min(rows) < 3 && !has_marks && is_numbered()
}

/// Returns the `(columns, rows)` of `grid`. A single row is a flattened board.
fn infer_size(grid: &Grid, options: &ParseOptions) -> Result<(usize, usize), Error> {
    let (cols, rows) = (grid.first().map_or(0, Vec::len), grid.len());
    if let Some(mismatched_row) = grid.iter().position(|row| row.len() != cols) {
        return Err(Error::InconsistentRowLength {
            expected: cols,
            row: mismatched_row + 1,
            actual: grid[mismatched_row].len(),
        });
    }
    match options.rules {
        _ if cols == 0 => Err(Error::MissingBoard),
        Some(rules) if rows == 1 && cols == rules.cell_count() => Ok(rules.size()),
        None if rows == 1 && cols.isqrt().pow(2) == cols => Ok((cols.isqrt(), cols.isqrt())),
        None if rows == 1 => Err(Error::NonSquareCellCount { cell_count: cols }),
        _ => Ok((cols, rows)),
    }
}
