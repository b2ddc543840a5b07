//! Parses abstract game trees in the notations that courses use: nested lists,
//! `[[3,12,8],[2,4,6]]`; label-first lists, `['A', ['B', ('D', 3)]]`; and adjacency dictionaries.
//!
//! `json` or `tokenizer` tokenizes the text, `dictionary` detects an adjacency dictionary, and
//! `parser` builds the nodes, with the labels and probabilities that `chance` recognizes.
//! `ambiguity` and `separators` reject what has two interpretations. `turns` decides who moves.

mod ambiguity;
mod chance;
mod dictionary;
mod error;
mod json;
mod lexer;
mod limits;
mod nodes;
mod parser;
mod random;
mod record;
mod separators;
mod syntax;
mod tokenizer;
mod turns;

pub use error::{Location, ParseError, ParseErrorKind};
pub use lexer::parse_number;
pub use limits::MAX_TEXT_BYTES;
pub use nodes::Tree;
pub use parser::parse_tree;
pub(crate) use random::shuffle_portably;
pub use random::{generate_chance_tree, generate_random_tree};
pub(crate) use turns::{Turn, get_opponent};
