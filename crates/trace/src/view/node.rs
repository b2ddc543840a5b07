//! A visible node of a search tree.

use serde::Serialize;
use ts_rs::TS;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, TS)]
#[serde(rename_all = "kebab-case")]
pub enum Phase {
    Waiting,
    Searching,
    Done,
    Pruned,
}

#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(rename = "TreeNode")]
pub struct Node {
    /// The path of sibling indices from the root, as in `r.0.2`.
    pub id: String,
    pub parent: Option<usize>,
    /// The node's horizontal centre and its width, in leaf widths.
    pub column: f64,
    pub width: f64,
    pub depth: usize,
    /// `max`, `min` or `chance`.
    pub player: &'static str,
    /// The player to move, as the title of the node's level: `MAX`, or `X (MAX)`.
    pub title: String,
    /// Whether the level has inner nodes with different titles, so that each must display its own.
    pub is_level_mixed: bool,
    /// The node's display name. The root of a board has none.
    pub name: Option<String>,
    pub board: Option<String>,
    /// On a board, the index of the cell just played.
    pub cell: Option<u32>,
    pub is_leaf: bool,
    pub is_collapsed: bool,
    pub phase: Phase,
    /// The value or bound known so far: `3`, `≤ 2`, or `≈ 0.4` for a heuristic value.
    pub value: Option<String>,
    /// α and β.
    pub window: Option<[String; 2]>,
    /// The probability of the incoming edge, if the parent is a chance node.
    pub probability: Option<String>,
    /// The lines of a chance node's arithmetic, such as `+ 0.75×16`.
    pub arithmetic: Vec<String>,
    /// Whether the node is on a principal variation.
    pub is_principal: bool,
    /// Whether the move that was played in the game leads to this node.
    pub is_played_move: bool,
    /// Whether the value came from the transposition table.
    pub is_table_hit: bool,
    #[serde(skip)]
    pub(crate) visit: Option<usize>,
}

impl Node {
    /// Returns the text above the node's box: its name, and on a mixed level also its title.
    pub(crate) fn format_caption(&self) -> Option<String> {
        let name = self.name.clone()?;
        let needs_title =
            self.is_level_mixed && !self.is_leaf && !name.to_lowercase().contains(self.player);
        Some(if needs_title { format!("{name}: {}", self.title) } else { name })
    }
}
