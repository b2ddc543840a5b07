//! Tokenizes boards whose only blank is the space, so that a mark's text column determines its
//! cell.

use super::grid::{Grid, GridCandidates, Size};
use super::row::{is_only_spaces, split_characters};
use crate::notation::marks::Alphabet;

/// The supported cell spacings, as `(stride, offset of the first cell)` in characters.
const SPACINGS: [(usize, usize); 5] = [(1, 0), (2, 0), (2, 1), (3, 1), (4, 1)];

pub fn has_only_marks(lines: &[&str], alphabet: &Alphabet) -> bool {
    // A zero is a mistyped O only if the board also has an X.
    let is_zero_a_mark = lines.iter().any(|line| line.contains('x'));
    let is_mark = |cell: &str| alphabet.is_mark(cell) || is_zero_a_mark && cell == "0";
    lines.iter().all(|line| {
        !line.contains('\t')
            && split_characters(line).into_iter().all(|cell| cell.is_empty() || is_mark(cell))
    })
}

/// Returns the candidate grids, or `None` if `lines` contain more than marks and spaces, or if the
/// spaces only separate the marks.
pub fn tokenize_rows<'a>(
    lines: &[&'a str],
    alphabet: &Alphabet,
    size: Size,
) -> Option<GridCandidates<'a>> {
    if is_full_board(lines, size) {
        return None;
    }
    // An empty line is a row that an editor has trimmed, unless other lines have trailing spaces.
    let is_trimmed = !lines.iter().any(|line| line.ends_with(' '));
    let rows: Vec<&str> =
        lines.iter().copied().filter(|line| is_trimmed || !line.is_empty()).collect();
    tokenize_framed_rows(&rows, alphabet, size)
}

/// Like `tokenize_rows`, for `rows` that are known to span the full board width.
pub fn tokenize_framed_rows<'a>(
    rows: &[&'a str],
    alphabet: &Alphabet,
    size: Size,
) -> Option<GridCandidates<'a>> {
    if !has_only_marks(rows, alphabet) {
        return None;
    }
    let grids = tokenize_by_column(rows, size);
    (!grids.is_empty()).then_some(GridCandidates { grids, is_ambiguous: true })
}

/// Whether every row has the same number of marks, and those marks fill a board.
fn is_full_board(lines: &[&str], size: Size) -> bool {
    let nonblank_lines: Vec<&str> =
        lines.iter().copied().filter(|line| !is_only_spaces(line)).collect();
    let count_marks = |line: &str| line.chars().filter(|&c| c != ' ').count();
    let get_space_mask = |line: &str| line.chars().map(|c| c == ' ').collect::<Vec<_>>();
    let Some(first) = nonblank_lines.first() else { return false };
    if nonblank_lines.iter().any(|line| count_marks(line) != count_marks(first)) {
        return false;
    }
    let actual_size = (count_marks(first), nonblank_lines.len());
    if let Some(size) = size {
        return actual_size == size;
    }
    let is_regular =
        nonblank_lines.iter().all(|line| get_space_mask(line) == get_space_mask(first));
    let has_empty_rows = lines.iter().any(|line| !line.is_empty() && is_only_spaces(line));
    let has_no_spaces = !nonblank_lines.iter().any(|line| line.contains(' '));
    let is_large_square = actual_size.0 == actual_size.1 && actual_size.0 >= 3;
    let is_padded = !is_regular
        && nonblank_lines
            .iter()
            .all(|line| get_space_mask(line).len() == get_space_mask(first).len());
    !has_empty_rows
        && (is_large_square && !is_padded || is_regular && (has_no_spaces || actual_size.0 >= 3))
}

fn tokenize_by_column<'a>(lines: &[&'a str], size: Size) -> Vec<Grid<'a>> {
    let lines: Grid = lines.iter().map(|line| split_characters(line)).collect();
    let width = lines.iter().map(Vec::len).max().unwrap_or(0);
    let has_equal_widths = lines.iter().all(|line| line.len() == width);
    // Trimmed lines do not determine the board's width, so it must be square or match `size`.
    let expected_cols = size.map_or(lines.len(), |(cols, _)| cols);
    let (mut exact_grids, mut padded_grids) = (Vec::new(), Vec::new());
    for (stride, offset) in SPACINGS {
        let is_aligned =
            |(index, cell): (usize, &&str)| cell.is_empty() || index % stride == offset;
        if !lines.iter().all(|line| line.iter().enumerate().all(is_aligned)) {
            continue;
        }
        let visible_cols = width.saturating_sub(offset).div_ceil(stride);
        let build_grid = |cols: usize| -> Grid<'a> {
            let get_cell =
                |line: &[&'a str], col| line.get(offset + col * stride).copied().unwrap_or("");
            lines.iter().map(|line| (0..cols).map(|col| get_cell(line, col)).collect()).collect()
        };
        if has_equal_widths {
            exact_grids.push(build_grid(visible_cols));
        }
        if visible_cols <= expected_cols && (size.is_some() || expected_cols >= 3) {
            padded_grids.push(build_grid(expected_cols));
        }
    }
    let count_columns = |grid: &Grid| grid.first().map_or(0, Vec::len);
    if !exact_grids.iter().any(|grid| count_columns(grid) == expected_cols)
        && (exact_grids.is_empty() || size.is_some())
    {
        return padded_grids;
    }
    exact_grids.retain(|grid| count_columns(grid) >= expected_cols.min(3));
    // If the marks also align to a wider stride, the spaces between them are padding, not cells.
    if exact_grids.len() > 1 && count_columns(&exact_grids[0]) != expected_cols {
        exact_grids.remove(0);
    }
    exact_grids
}
