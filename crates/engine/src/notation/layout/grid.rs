/// Rows of cell strings. A single row may be a flattened board.
pub type Grid<'a> = Vec<Vec<&'a str>>;

/// Columns and rows, if the game is known.
pub type Size = Option<(usize, usize)>;

#[derive(Default)]
pub struct GridCandidates<'a> {
    pub grids: Vec<Grid<'a>>,
    /// Whether the later grids are about as likely as the first, so that a conflict is an error.
    pub is_ambiguous: bool,
}

impl<'a> GridCandidates<'a> {
    pub fn from_ranked(grids: Vec<Grid<'a>>) -> Self {
        Self { grids, is_ambiguous: false }
    }
}

pub fn is_square(grid: &Grid) -> bool {
    grid.iter().all(|row| row.len() == grid.len())
}
