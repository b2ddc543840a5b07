//! Renders a board as lines of text, with row and column labels.

use super::palette::{Palette, TextStyle};
use noughts_engine::{Analysis, Cell, Position, Rules, Side};

/// The width of the row labels, in columns.
const LABEL_WIDTH: usize = 3;

/// The geometry of a rendered board.
#[derive(Clone, Copy)]
pub struct Layout {
    rules: Rules,
    cell_width: usize,
    /// Whether lines are drawn between the cells, as on small boards.
    has_grid_lines: bool,
}

impl Layout {
    pub fn new(rules: Rules) -> Self {
        let has_grid_lines = rules.cols() <= 9 && rules.rows() <= 7;
        Self { rules, cell_width: if has_grid_lines { 5 } else { 3 }, has_grid_lines }
    }

    /// Creates a layout without grid lines.
    pub fn new_compact(rules: Rules) -> Self {
        Self { rules, cell_width: 3, has_grid_lines: false }
    }

    /// The board's width in columns, including its labels.
    pub fn width(self) -> usize {
        let grid_line_width = usize::from(self.has_grid_lines);
        LABEL_WIDTH + self.rules.cols() * (self.cell_width + grid_line_width) - grid_line_width
    }

    /// The board's height in lines, including its labels.
    pub fn height(self) -> usize {
        let grid_line_width = usize::from(self.has_grid_lines);
        self.rules.rows() * (1 + grid_line_width) - grid_line_width + 1
    }

    /// Returns the cell rendered at `column` and `line`, both 0-based from the board's top left.
    pub fn find_cell_at(self, column: usize, line: usize) -> Option<Cell> {
        let (grid_line_width, x) =
            (usize::from(self.has_grid_lines), column.checked_sub(LABEL_WIDTH)?);
        let (column_stride, line_stride) = (self.cell_width + grid_line_width, 1 + grid_line_width);
        self.rules
            .cell(line / line_stride, x / column_stride)
            .filter(|_| line.is_multiple_of(line_stride) && x % column_stride < self.cell_width)
    }

    /// Renders `position`. `get_annotation` returns the text for an empty cell, and `get_brackets`
    /// the two characters around any cell.
    pub fn draw(
        self,
        position: &Position,
        palette: Palette,
        get_annotation: &dyn Fn(Cell) -> Option<(TextStyle, String)>,
        get_brackets: &dyn Fn(Cell) -> Option<[char; 2]>,
    ) -> Vec<String> {
        let (rules, width) = (self.rules, self.cell_width);
        let paint_dim = |text: &str| palette.apply_style(TextStyle::Dim, text);
        let format_cell = |row: usize, col: usize, cell: Cell| {
            let (tone, text) = match position.mark(cell) {
                Some(side) => (
                    if side == Side::X { TextStyle::Cross } else { TextStyle::Nought },
                    side.to_string(),
                ),
                None => {
                    get_annotation(cell).unwrap_or_else(|| match (rules.cols(), rules.rows()) {
                        (3, 3) => (TextStyle::Dim, (row * 3 + col + 1).to_string()),
                        _ => (TextStyle::Dim, "·".into()),
                    })
                }
            };
            match get_brackets(cell) {
                Some([left, right]) => {
                    let inner: String =
                        format!("{text:^0$}", width - 2).chars().take(width - 2).collect();
                    format!("{left}{}{right}", palette.apply_style(tone, &inner))
                }
                None => palette.apply_style(tone, &format!("{text:^width$}")),
            }
        };
        let mut lines = Vec::new();
        for row in 0..rules.rows() {
            if self.has_grid_lines && row > 0 {
                lines.push(
                    " ".repeat(LABEL_WIDTH)
                        + &paint_dim(&vec!["─".repeat(width); rules.cols()].join("┼")),
                );
            }
            let cells: Vec<String> = (0..rules.cols())
                .filter_map(|col| Some(format_cell(row, col, rules.cell(row, col)?)))
                .collect();
            let row_label = paint_dim(&format!("{:>2} ", rules.rows() - row));
            let cell_separator = if self.has_grid_lines { paint_dim("│") } else { String::new() };
            lines.push(row_label + &cells.join(&cell_separator));
        }
        let letters: Vec<String> =
            ('a'..).take(rules.cols()).map(|letter| format!("{letter:^width$}")).collect();
        let column_labels = letters.join(if self.has_grid_lines { " " } else { "" });
        lines.push(" ".repeat(LABEL_WIDTH) + &paint_dim(column_labels.trim_end()));
        lines
    }

    /// Widens the cells to fit a three-character move value.
    pub fn with_value_width(self) -> Self {
        let fits_80_columns = LABEL_WIDTH + self.rules.cols() * 4 <= 80;
        Self { cell_width: self.cell_width.max(if fits_80_columns { 4 } else { 3 }), ..self }
    }
}

/// Formats the legend for the move values of `mover`.
pub fn format_legend(mover: Side) -> String {
    format!("For {mover}: W wins, D draws, L loses, ? unknown; numbers count moves to the end.")
}

pub fn format_move_value(
    analysis: &Analysis,
    mover: Side,
    cell: Cell,
) -> Option<(TextStyle, String)> {
    let value = analysis.moves.iter().find(|value| value.cell == cell)?;
    let (tone, letter) = match value.outcome.map(|outcome| outcome.score_for(mover)) {
        None => (TextStyle::Dim, "?"),
        Some(1) => (TextStyle::Success, "W"),
        Some(0) => (TextStyle::Plain, "D"),
        Some(_) => (TextStyle::Failure, "L"),
    };
    let ply_count = value.plies.map(|plies| plies.to_string()).unwrap_or_default();
    Some((tone, format!("{letter}{ply_count}")))
}

pub fn render_board(position: &Position, palette: Palette) -> Vec<String> {
    Layout::new(position.rules()).draw(position, palette, &|_| None, &|_| None)
}

pub fn render_board_with_values(
    position: &Position,
    analysis: &Analysis,
    palette: Palette,
) -> Vec<String> {
    Layout::new(position.rules()).with_value_width().draw(
        position,
        palette,
        &|cell| format_move_value(analysis, position.turn(), cell),
        &|_| None,
    )
}
