//! The first move on a large board.

use crate::game::{CellSet, Position};

/// On a board of at most this many cells, the first move is not restricted.
const MAX_UNRESTRICTED_AREA: usize = 16;

/// Returns the central members of `cells` if `position` is a large empty board, and otherwise
/// `cells`.
pub(super) fn restrict_opening_to_centre(position: &Position, cells: CellSet) -> CellSet {
    let rules = position.rules();
    if rules.cell_count() <= MAX_UNRESTRICTED_AREA || !position.is_empty_board() {
        return cells;
    }
    // The central one or two rows or columns, plus one for every twelve in `size`.
    let is_central =
        |coordinate: usize, size: usize| (2 * coordinate + 1).abs_diff(size) <= 1 + size / 12;
    cells
        .into_iter()
        .filter(|cell| {
            is_central(cell / rules.cols(), rules.rows())
                && is_central(cell % rules.cols(), rules.cols())
        })
        .collect()
}
