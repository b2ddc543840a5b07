//! Converts nodes to lines, boxes and text. Coordinates are CSS pixels from the top left corner.

use super::figure::Figure;
use super::grid::{
    CELL_SIZE, DETAIL_LINE_HEIGHT, Grid, NAME_HEIGHT, Point, SMALL_FONT_SIZE, TITLE_FONT_SIZE,
    VALUE_FONT_SIZE, VALUE_HEIGHT, list_detail_lines,
};
use super::style::{
    self, BACKGROUND_COLOUR, CURRENT_FILL, CUTOFF_COLOUR, Colour, FOREGROUND_COLOUR, Stroke,
};
use crate::view::{Node, Phase};

/// The printable width and height of landscape A4 with 15 mm margins.
pub const PAGE_SIZE_MILLIMETRES: (f64, f64) = (267.0, 180.0);
pub const PIXELS_PER_MILLIMETRE: f64 = 96.0 / 25.4;

const PROBABILITY_HEIGHT: f64 = 13.0;
const CAPTION_LINE_HEIGHT: f64 = 20.0;

pub enum Shape {
    Line {
        from: Point,
        to: Point,
        stroke: Stroke,
    },
    Box {
        from: Point,
        to: Point,
        radius: f64,
        fill: Colour,
        stroke: Stroke,
    },
    /// `anchor` is the midpoint of the text's baseline.
    Text {
        anchor: Point,
        font_size: f64,
        colour: Colour,
        text: String,
    },
}

pub struct Picture {
    pub width: f64,
    pub height: f64,
    pub shapes: Vec<Shape>,
}

impl Picture {
    pub fn from_figure(figure: &Figure) -> Self {
        let Figure { nodes, grid, caption, .. } = figure;
        let height = grid.height + caption.len() as f64 * CAPTION_LINE_HEIGHT;
        let mut picture = Self { width: grid.width, height, shapes: Vec::new() };
        if figure.current_index.is_some() {
            // TikZ crops to the shapes, so this gives every step the same bounding box.
            let stroke = Stroke { colour: BACKGROUND_COLOUR, width: 0.0, is_dashed: false };
            let (from, to) = ((0.0, 0.0), (grid.width, height));
            picture.shapes.push(Shape::Box {
                from,
                to,
                radius: 0.0,
                fill: BACKGROUND_COLOUR,
                stroke,
            });
        }
        let mut titled_level_count = 0;
        for (index, node) in nodes.iter().enumerate() {
            if node.depth == titled_level_count && !node.is_leaf {
                let baseline =
                    grid.get_top_centre(node).1 + grid.board_height / 2.0 + VALUE_HEIGHT - 9.0;
                let title = if node.is_level_mixed { "" } else { &node.title };
                picture.draw_text(
                    (grid.left_margin / 2.0, baseline),
                    TITLE_FONT_SIZE,
                    FOREGROUND_COLOUR,
                    title,
                );
                titled_level_count += 1;
            }
            if let Some(parent) = node.parent {
                picture.draw_edge(grid, &nodes[parent], node);
            }
            picture.draw_node(grid, node, figure.current_index == Some(index));
        }
        for (index, line) in caption.iter().enumerate() {
            let baseline = grid.height + (index as f64 + 0.7) * CAPTION_LINE_HEIGHT;
            picture.draw_text(
                (grid.width / 2.0, baseline),
                VALUE_FONT_SIZE,
                FOREGROUND_COLOUR,
                line,
            );
        }
        picture
    }

    fn draw_text(&mut self, anchor: Point, font_size: f64, colour: Colour, text: &str) {
        if !text.is_empty() {
            self.shapes.push(Shape::Text { anchor, font_size, colour, text: text.into() });
        }
    }

    fn draw_edge(&mut self, grid: &Grid, parent: &Node, node: &Node) {
        let from = (
            grid.get_top_centre(parent).0,
            grid.get_top_centre(parent).1 + grid.get_box_height(parent),
        );
        let mut to = (grid.get_top_centre(node).0, grid.get_top_centre(node).1 - NAME_HEIGHT);
        if let Some(probability) = &node.probability {
            self.draw_text(
                (to.0, to.1 - 1.0),
                SMALL_FONT_SIZE,
                style::get_text_colour(node),
                probability,
            );
            to.1 -= PROBABILITY_HEIGHT;
        }
        self.shapes.push(Shape::Line { from, to, stroke: style::get_stroke(node) });
        if node.phase == Phase::Pruned && parent.phase != Phase::Pruned {
            let (x, y) = ((from.0 + to.0) / 2.0, (from.1 + to.1) / 2.0);
            let stroke = Stroke { colour: CUTOFF_COLOUR, width: 2.5, is_dashed: false };
            for slope in [5.0, -5.0] {
                let (from, to) = ((x - 5.0, y - slope), (x + 5.0, y + slope));
                self.shapes.push(Shape::Line { from, to, stroke });
            }
        }
    }

    fn draw_node(&mut self, grid: &Grid, node: &Node, is_current: bool) {
        let ((x, top), text_colour) = (grid.get_top_centre(node), style::get_text_colour(node));
        let half_width = grid.get_half_width(node);
        let (from, to) = ((x - half_width, top), (x + half_width, top + grid.get_box_height(node)));
        let radius = match node.player {
            _ if node.is_leaf => 2.0,
            "chance" => 18.0,
            _ => 8.0,
        };
        let fill = if is_current { CURRENT_FILL } else { style::get_fill_colour(node) };
        self.shapes.push(Shape::Box { from, to, radius, fill, stroke: style::get_stroke(node) });
        if let Some(caption) = node.format_caption() {
            self.draw_text((x, top - 5.0), SMALL_FONT_SIZE, text_colour, &caption);
        }
        for (row, marks) in node.board.iter().flat_map(|board| board.split('/')).enumerate() {
            for (col, mark) in marks.to_ascii_uppercase().replace('.', "·").chars().enumerate() {
                let offset_x = (col as f64 + 0.5 - marks.len() as f64 / 2.0) * CELL_SIZE;
                let offset_y = (row + 1) as f64 * CELL_SIZE + 2.0;
                self.draw_text(
                    (x + offset_x, top + offset_y),
                    12.0,
                    text_colour,
                    &mark.to_string(),
                );
            }
        }
        let mut baseline = top + grid.board_height + VALUE_HEIGHT - 9.0;
        if let Some(value) = &node.value {
            self.draw_text((x, baseline), VALUE_FONT_SIZE, text_colour, value);
        }
        for line in list_detail_lines(node) {
            baseline += DETAIL_LINE_HEIGHT;
            self.draw_text((x, baseline), SMALL_FONT_SIZE, text_colour, &line);
        }
    }

    /// Returns the scale at which the picture fits in `width` × `height` pixels, at most 1.5.
    pub fn compute_fit_scale(&self, width: f64, height: f64) -> f64 {
        (width / self.width).min(height / self.height).min(1.5)
    }
}
