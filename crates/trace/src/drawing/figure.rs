//! The input of the renderers: a whole search, or one step of a series with a fixed layout.

use super::grid::{Grid, VALUE_FONT_SIZE, estimate_width_ems};
use crate::recording::Recording;
use crate::view::{Expansion, Node, View};
use noughts_messages::Message;
use std::collections::HashMap;

/// The minimum width of a step's figure in pixels, so that its caption takes few lines.
const MIN_SLIDE_WIDTH: f64 = 560.0;

pub struct Figure<'a> {
    pub(super) nodes: &'a [Node],
    /// If there are any lines, the figure is an A4 sheet.
    pub(super) heading: &'a [String],
    pub(super) grid: Grid,
    /// For one step of a series, the index of its node, and the lines of its sentence.
    pub(super) current_index: Option<usize>,
    pub(super) caption: &'a [String],
}

impl<'a> Figure<'a> {
    /// Creates a figure of `nodes`: an A4 sheet if `heading` has lines, or else a plain image.
    pub fn new(nodes: &'a [Node], heading: &'a [String]) -> Self {
        let grid = Grid::from_nodes(&nodes.iter().collect::<Vec<_>>());
        Self { nodes, heading, grid, current_index: None, caption: &[] }
    }
}

/// Every step of a search. All figures have the same size, and each node keeps its position.
pub struct Slides {
    views: Vec<View>,
    captions: Vec<Vec<String>>,
    grid: Grid,
}

impl Slides {
    pub const MAX_STEP_COUNT: u32 = 1_000;

    /// Returns `None` if `recording` has more than `MAX_STEP_COUNT` steps, or too many nodes to
    /// draw. `format_message` translates each step's sentence.
    pub fn new(recording: &mut Recording, format_message: fn(&Message) -> String) -> Option<Self> {
        if recording.get_last_step() >= Self::MAX_STEP_COUNT {
            return None;
        }
        recording.collect_all_nodes()?;
        let overrides = &HashMap::new();
        let views: Vec<View> = (0..=recording.get_last_step())
            .map(|step| {
                recording.create_view(step, Expansion { is_expanded_by_default: true, overrides })
            })
            .collect();
        let mut grid =
            Grid::from_nodes(&views.iter().flat_map(|view| &view.nodes).collect::<Vec<_>>());
        let padding = (MIN_SLIDE_WIDTH - grid.width).max(0.0);
        grid.left_margin += padding / 2.0;
        grid.width += padding;
        let wrap_sentence =
            |view: &View| wrap_text(&format_message(&view.message), grid.width / VALUE_FONT_SIZE);
        let mut captions: Vec<Vec<String>> = views.iter().map(wrap_sentence).collect();
        let line_count = captions.iter().map(Vec::len).max().unwrap_or(0);
        for caption in &mut captions {
            caption.resize(line_count, String::new());
        }
        Some(Self { views, captions, grid })
    }

    /// Iterates over the figures, in step order.
    pub fn iter_figures(&self) -> impl ExactSizeIterator<Item = Figure<'_>> {
        self.views.iter().zip(&self.captions).map(|(view, caption)| Figure {
            nodes: &view.nodes,
            heading: &[],
            grid: self.grid,
            current_index: Some(view.current_index),
            caption,
        })
    }
}

/// Breaks `text` at spaces into lines of at most `width_ems`.
fn wrap_text(text: &str, width_ems: f64) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for word in text.split(' ') {
        match lines.last_mut() {
            Some(line) if estimate_width_ems(&format!("{line} {word}")) <= width_ems => {
                line.extend([" ", word]);
            }
            _ => lines.push(word.into()),
        }
    }
    lines
}
