//! The dimensions of a picture, in CSS pixels from its top left corner.

use crate::view::Node;

/// The minimum width of the left margin, which holds level titles such as `X (MAX)`.
const MIN_LEFT_MARGIN: f64 = 70.0;
const OUTER_MARGIN: f64 = 10.0;
const LEVEL_GAP: f64 = 48.0;
pub const BOX_GAP: f64 = 6.0;
pub const NAME_HEIGHT: f64 = 17.0;
pub const VALUE_HEIGHT: f64 = 28.0;
/// The height of a line below a node's value. It is large enough for handwriting.
pub const DETAIL_LINE_HEIGHT: f64 = 19.0;
pub const CELL_SIZE: f64 = 13.0;
pub const VALUE_FONT_SIZE: f64 = 14.0;
pub const TITLE_FONT_SIZE: f64 = 12.0;
pub const SMALL_FONT_SIZE: f64 = 11.0;

pub type Point = (f64, f64);

/// Estimates the width of `text` in ems, for a typical sans-serif font.
pub fn estimate_width_ems(text: &str) -> f64 {
    const FIRST_WIDE_CHARACTER: char = '\u{2e80}';
    text.chars().map(|character| if character < FIRST_WIDE_CHARACTER { 0.6 } else { 1.0 }).sum()
}

/// Returns the lines below the value of `node`: α and β, or a chance node's arithmetic.
pub fn list_detail_lines(node: &Node) -> Vec<String> {
    match &node.window {
        Some([alpha, beta]) => vec![format!("α = {alpha}"), format!("β = {beta}")],
        None => node.arithmetic.clone(),
    }
}

/// The dimensions shared by all nodes of a picture.
#[derive(Clone, Copy, Default)]
pub struct Grid {
    pub left_margin: f64,
    pub column_width: f64,
    level_height: f64,
    pub board_height: f64,
    /// The size of the whole tree.
    pub width: f64,
    pub height: f64,
}

impl Grid {
    /// Returns a grid that fits each of `nodes`, which may be the nodes of several steps.
    pub fn from_nodes(nodes: &[&Node]) -> Self {
        let rows: Vec<&str> = nodes[0].board.iter().flat_map(|board| board.split('/')).collect();
        let board_width = rows.first().map_or(0, |row| row.len()) as f64 * CELL_SIZE;
        let find_max = |measure: &dyn Fn(&Node) -> f64| {
            nodes.iter().map(|node| measure(node)).fold(0.0, f64::max)
        };
        let column_width =
            find_max(&|node| (measure_text_width(node) + 2.0 * BOX_GAP) / node.width);
        let title_width = find_max(&|node| estimate_width_ems(&node.title) * TITLE_FONT_SIZE);
        let mut grid = Self {
            left_margin: MIN_LEFT_MARGIN.max(title_width + 2.0 * BOX_GAP),
            column_width: column_width.max(34.0).max(board_width + 18.0),
            board_height: rows.len() as f64 * CELL_SIZE,
            ..Self::default()
        };
        // Level spacing grows with the tree's width, so that edges do not become nearly horizontal.
        let tree_width = find_max(&|node| node.column) * grid.column_width;
        grid.level_height = find_max(&|node| grid.get_box_height(node))
            + NAME_HEIGHT
            + LEVEL_GAP.max(tree_width / 24.0);
        grid.width = OUTER_MARGIN
            + find_max(&|node| grid.get_top_centre(node).0 + grid.get_half_width(node));
        grid.height = OUTER_MARGIN
            + find_max(&|node| grid.get_top_centre(node).1 + grid.get_box_height(node));
        grid
    }

    pub fn get_half_width(&self, node: &Node) -> f64 {
        (node.width * self.column_width - BOX_GAP) / 2.0
    }

    pub fn get_box_height(&self, node: &Node) -> f64 {
        let line_count = if node.window.is_some() { 2 } else { node.arithmetic.len() };
        self.board_height + VALUE_HEIGHT + line_count as f64 * DETAIL_LINE_HEIGHT
    }

    /// Returns the midpoint of the top edge of the box of `node`.
    pub fn get_top_centre(&self, node: &Node) -> Point {
        (
            self.left_margin + node.column * self.column_width,
            NAME_HEIGHT + 6.0 + node.depth as f64 * self.level_height,
        )
    }
}

/// Returns the width of the longest text of `node`.
fn measure_text_width(node: &Node) -> f64 {
    let mut small_lines = list_detail_lines(node);
    small_lines.extend(node.format_caption());
    small_lines.extend(node.probability.clone());
    let value_width =
        estimate_width_ems(node.value.as_deref().unwrap_or_default()) * VALUE_FONT_SIZE;
    small_lines
        .iter()
        .map(|line| estimate_width_ems(line) * SMALL_FONT_SIZE)
        .fold(value_width, f64::max)
}
