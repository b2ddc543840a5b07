//! Iterative-deepening alpha-beta search over the trained evaluation. It uses forward pruning, so
//! even a winning score is only an estimate. `scripts/match.py` measures its playing strength.

mod frame;
mod history;
mod iterative_deepening;
mod movegen;
mod node_counter;
mod ordering;
mod parameters;
mod score;
mod search;
mod search_tables;
mod table;
mod tactics;

pub use iterative_deepening::search_position;
pub use search_tables::SearchTables;
#[cfg(feature = "internals")]
pub use {
    movegen::{ThreatLevel, generate_moves},
    node_counter::NodeCounter,
    parameters::SearchParameters,
    score::DECISIVE_SCORE,
    tactics::{find_terminal_score, search_vcf},
};
