//! Analysis of a traced search: reconstructs its tree, infers its score scale, and localizes the
//! faulty call.

mod encoding;
mod localize;
mod score_scale;
mod search_tree;

pub use encoding::TraceEncoding;
pub use localize::{FaultKind, FaultLocation};
pub use score_scale::ScoreScale;
pub use search_tree::{Node, SearchTree};
