//! Tokenizes a typed board into rows of cells. Ambiguous text yields several candidate grids, the
//! most likely first.

mod drawing;
mod grid;
mod labels;
mod list;
mod row;
mod row_separators;
mod spaces;
mod tokenize;

pub(super) use grid::Grid;
pub(super) use tokenize::tokenize_board;
