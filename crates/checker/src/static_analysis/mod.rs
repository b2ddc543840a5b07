//! Static analysis of a program's description: its call graph and its data flow.

mod call_graph;
mod data_flow;

pub use call_graph::{CallGraph, list_search_functions};
pub use data_flow::{CELL_SYMBOL, DataFlowGraph, ReachingValues};
