//! The names that a program's own code or prompts give to the cells.

use crate::inference::{CallingConvention, MoveNotation};
use crate::oracle::{TestPosition, to_engine_cell, transpose_cell};
use crate::value::format_literal;

/// In row-major order.
#[derive(Clone, Debug, PartialEq)]
pub struct CellNames(pub [String; 9]);

impl Default for CellNames {
    /// The names of the engine's notation, such as `b2`.
    fn default() -> Self {
        Self(std::array::from_fn(|cell| to_engine_cell(cell).to_string()))
    }
}

impl CellNames {
    /// Names each cell as a function with `convention` returns it, or else as it indexes its board.
    pub(crate) fn from_convention(convention: &CallingConvention) -> Self {
        if matches!(convention.notation, MoveNotation::Name(_)) {
            return Self::default();
        }
        let (numbering, keys) = (convention.notation.get_numbering(), convention.shape.list_keys());
        let has_unused_element = convention
            .shape
            .fill_cells(Default::default())
            .as_array()
            .is_some_and(|cells| cells.len() == 10);
        Self(std::array::from_fn(|cell| {
            let index = convention.map_cell_index(cell);
            let [row, column] = [(0, index / 3), (1, index % 3)].map(|(axis, coordinate)| {
                if convention.reversed_axes[axis] { 2 - coordinate } else { coordinate }
            });
            let index = if numbering.is_transposed {
                transpose_cell(row * 3 + column)
            } else {
                row * 3 + column
            };
            let base = usize::from(numbering.is_one_based);
            match convention.notation {
                MoveNotation::Index(..) => (index + base).to_string(),
                MoveNotation::Pair(..) => format!("({}, {})", index / 3 + base, index % 3 + base),
                _ if !keys.is_empty() => format_literal(&keys[index], convention.language),
                _ if convention.shape.is_nested() => format!("[{}][{}]", index / 3, index % 3),
                _ => (index + usize::from(has_unused_element)).to_string(),
            }
        }))
    }

    /// Joins the names of `cells` with `separator`.
    pub(crate) fn format_cells(
        &self,
        cells: impl IntoIterator<Item = usize>,
        separator: &str,
    ) -> String {
        cells.into_iter().map(|cell| self.0[cell].as_str()).collect::<Vec<_>>().join(separator)
    }

    pub(crate) fn format_optimal_moves(&self, position: Option<&TestPosition>) -> String {
        self.format_cells(
            (0..9).filter(|&cell| position.is_some_and(|position| position.is_optimal(cell))),
            ", ",
        )
    }
}
