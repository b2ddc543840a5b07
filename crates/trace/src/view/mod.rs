//! The state of a search at one step, as the page displays it.

mod node;
mod step_view;
mod visible_nodes;

pub use node::{Node, Phase};
pub use step_view::{PruningSummary, View};
pub use visible_nodes::{Expansion, MAX_VISIBLE_NODE_COUNT};
