//! The visual features of a board's cells, and their mapping to marks.

use crate::oracle::Grid;
use noughts_engine::Side;

/// Each cell's features, such as its text, its CSS classes or the shapes in it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct BoardFeatures(pub [Vec<String>; 9]);

impl BoardFeatures {
    pub fn find_cells_with(&self, feature: &str) -> Vec<usize> {
        (0..9).filter(|&cell| self.has_feature(cell, feature)).collect()
    }

    pub fn has_feature(&self, cell: usize, feature: &str) -> bool {
        self.0[cell].iter().any(|cell_feature| cell_feature == feature)
    }

    /// Lists the distinct features that occur in at most `max_cell_count` cells.
    pub fn list_rare_features(&self, max_cell_count: usize) -> Vec<&str> {
        let mut rare_features = Vec::new();
        for feature in self.0.iter().flatten() {
            if !rare_features.contains(&feature.as_str())
                && self.find_cells_with(feature).len() <= max_cell_count
            {
                rare_features.push(feature.as_str());
            }
        }
        rare_features
    }
}

/// The feature that identifies each player's mark.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct MarkFeatures {
    pub human: String,
    pub computer: String,
}

impl MarkFeatures {
    pub fn swap_players(&self) -> Self {
        Self { human: self.computer.clone(), computer: self.human.clone() }
    }

    /// Decodes `features` into a grid. A cell with both marks is the computer's, because the
    /// checker only plays empty cells.
    pub fn decode_grid(&self, features: &BoardFeatures, human_side: Side) -> Grid {
        Grid(std::array::from_fn(|cell| {
            if features.has_feature(cell, &self.computer) {
                Some(human_side.other())
            } else {
                features.has_feature(cell, &self.human).then_some(human_side)
            }
        }))
    }

    /// The letter of the human's mark, if either mark is recognizable as X or O.
    pub fn get_human_letter(&self) -> Option<Side> {
        parse_letter(&self.human).or(parse_letter(&self.computer).map(Side::other))
    }
}

/// Recognizes `feature` as X or O, from its character or its shape.
pub fn parse_letter(feature: &str) -> Option<Side> {
    match feature.rsplit(':').next()?.to_lowercase().as_str() {
        "x" | "×" | "✕" | "✖" | "❌" | "х" | "line" => Some(Side::X),
        "o" | "○" | "◯" | "⭕" | "о" | "ellipse" => Some(Side::O),
        _ => None,
    }
}
