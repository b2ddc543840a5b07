//! The size limits of a tree. `docs/guide/trace.md` documents them.

pub const MAX_TEXT_BYTES: usize = 1 << 20;
/// The parser and the search recurse once per level, so this bounds their stack use.
pub const MAX_DEPTH: usize = 64;
/// A record takes two brackets per level, and a dictionary two more in total.
pub const MAX_BRACKET_DEPTH: usize = 2 * MAX_DEPTH + 2;
/// The number of moves on the largest board.
pub const MAX_CHILD_COUNT: usize = 400;
/// A text of `MAX_TEXT_BYTES` reaches this only as an adjacency dictionary with shared nodes.
pub const MAX_NODE_COUNT: usize = 600_000;
/// In characters. The longest label determines the width of every box in a drawing.
pub const MAX_LABEL_LENGTH: usize = 60;
/// The maximum absolute leaf value. `f64` represents every integer up to it exactly.
pub const MAX_LEAF_VALUE: f64 = 1e15;
