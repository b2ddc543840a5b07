//! The colours and strokes of nodes in a drawing.

use crate::view::{Node, Phase};

/// An RGB colour as six hexadecimal digits.
pub type Colour = &'static str;

pub const FOREGROUND_COLOUR: Colour = "22242E";
pub const BACKGROUND_COLOUR: Colour = "FFFFFF";
pub const CUTOFF_COLOUR: Colour = "C2352B";
const PRUNED_COLOUR: Colour = "85878F";
const BEST_LINE_COLOUR: Colour = "B4690E";
const MAX_FILL: Colour = "FDE3DC";
const MIN_FILL: Colour = "D9ECF7";
const CHANCE_FILL: Colour = "E0F2D8";
/// The fill of the node at which a step happens.
pub const CURRENT_FILL: Colour = "FFE27A";
pub const COLOURS: [Colour; 9] = [
    FOREGROUND_COLOUR,
    BACKGROUND_COLOUR,
    CUTOFF_COLOUR,
    PRUNED_COLOUR,
    BEST_LINE_COLOUR,
    MAX_FILL,
    MIN_FILL,
    CHANCE_FILL,
    CURRENT_FILL,
];

#[derive(Clone, Copy)]
pub struct Stroke {
    pub colour: Colour,
    pub width: f64,
    pub is_dashed: bool,
}

/// Returns the stroke for the outline of `node` and for its incoming edge.
pub fn get_stroke(node: &Node) -> Stroke {
    if node.phase == Phase::Pruned {
        Stroke { colour: PRUNED_COLOUR, width: 1.2, is_dashed: true }
    } else if node.is_principal {
        Stroke { colour: BEST_LINE_COLOUR, width: 3.0, is_dashed: false }
    } else {
        Stroke { colour: FOREGROUND_COLOUR, width: 1.2, is_dashed: false }
    }
}

pub fn get_text_colour(node: &Node) -> Colour {
    if node.phase == Phase::Pruned { PRUNED_COLOUR } else { FOREGROUND_COLOUR }
}

pub fn get_fill_colour(node: &Node) -> Colour {
    match node.player {
        _ if node.is_leaf || node.phase == Phase::Pruned => BACKGROUND_COLOUR,
        "max" => MAX_FILL,
        "chance" => CHANCE_FILL,
        _ => MIN_FILL,
    }
}
