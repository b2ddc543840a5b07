//! The catalogue of known bugs, with the ids that appear in reports.

use crate::cell_names::CellNames;
use crate::oracle::LINES;
use crate::protocol::{Failure, FailureKind};

pub const MISSING_LINE: &str = "missing-line";
pub const EMPTY_LINE_HIDES_WIN: &str = "empty-line-hides-win";
pub const DRAW_BEFORE_WIN: &str = "draw-before-win";
pub const DRAW_NOT_SCORED: &str = "draw-not-scored";
pub const ONE_SIDE_WIN: &str = "one-side-win";
pub const INVERTED_SIGN: &str = "inverted-sign";
pub const MOVE_NOT_UNDONE: &str = "move-not-undone";
pub const EARLY_RETURN: &str = "return-inside-loop";
pub const MOVE_SCORE_CONFUSED: &str = "move-score-confused";
pub const DEPTH_LIMIT: &str = "depth-limit";
pub const NO_SEARCH: &str = "rules-no-search";
pub const ROWS_COLUMNS_SWAPPED: &str = "rows-columns-swapped";
pub const WRONG_INITIAL_BEST: &str = "wrong-starting-best";
pub const BEST_NEVER_UPDATED: &str = "best-never-updated";
pub const NOT_IMPLEMENTED: &str = "empty-template";
pub const INFINITE_RECURSION: &str = "endless-recursion";
pub const CRASH: &str = "crash";

#[derive(Clone, Debug, PartialEq)]
pub struct Bug {
    pub id: &'static str,
    /// The missing lines or the failure message, depending on `id`.
    pub detail: String,
    /// Bit `i` is set if the win check omits `LINES[i]`.
    line_mask: u8,
}

impl Bug {
    pub fn new(id: &'static str) -> Self {
        Self { id, detail: String::new(), line_mask: 0 }
    }

    pub fn from_missing_lines(line_mask: u8) -> Self {
        Self { line_mask, ..Self::new(MISSING_LINE) }.with_cell_names(&CellNames::default())
    }

    /// Returns this bug with any missing lines spelt in `cell_names`.
    pub fn with_cell_names(&self, cell_names: &CellNames) -> Self {
        let line_indices = (0..LINES.len()).filter(|index| self.line_mask >> index & 1 == 1);
        let lines: Vec<String> =
            line_indices.map(|index| cell_names.format_cells(LINES[index], "-")).collect();
        Self {
            detail: if lines.is_empty() { self.detail.clone() } else { lines.join(", ") },
            ..self.clone()
        }
    }

    /// Classifies a crash by its message. Returns `None` for other kinds of `failure`.
    pub fn from_failure(failure: &Failure) -> Option<Self> {
        let id = match failure.kind {
            FailureKind::Crash if failure.is_not_implemented() => NOT_IMPLEMENTED,
            FailureKind::Crash if failure.is_infinite_recursion() => INFINITE_RECURSION,
            FailureKind::Crash => CRASH,
            _ => return None,
        };
        Some(Self { id, detail: failure.to_string(), line_mask: 0 })
    }
}
