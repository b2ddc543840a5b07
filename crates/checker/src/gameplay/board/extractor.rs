//! Extracts boards from a screen, whether they are printed, made of widgets, or drawn on a canvas.

use super::canvas::CanvasGrid;
use super::features::BoardFeatures;
use super::printed::TextLayout;
use super::terminal;
use crate::gameplay::protocol::Screen;

#[derive(Clone, Debug, PartialEq)]
pub enum BoardExtractor {
    Printed(TextLayout),
    Widgets,
    Canvas(CanvasGrid),
}

impl BoardExtractor {
    /// Extracts the boards on `screen`, oldest first.
    pub fn extract_boards(&self, screen: &Screen) -> Vec<BoardFeatures> {
        let frames = screen.frames.iter();
        match self {
            Self::Printed(layout) => layout.extract_boards(&terminal::render_lines(&screen.text)),
            Self::Widgets => frames
                .filter_map(|frame| frame.cells.clone()?.try_into().ok().map(BoardFeatures))
                .collect(),
            Self::Canvas(canvas_grid) => {
                frames.map(|frame| canvas_grid.extract_features(frame)).collect()
            }
        }
    }
}
