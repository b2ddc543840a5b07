//! Schema inference: what each column of a table holds. The schema is inferred once, from the
//! header and the sampled rows, and applies to every row. If two schemas fit, the error names both.

mod board;
mod cell_headers;
mod cells;
mod finder;
mod game;
mod infer;
mod moves;
mod overrides;
mod roles;
mod row_parser;
mod sides;
mod turn;
mod windows;

pub use board::is_position_like;
pub use infer::{InferenceError, has_known_names, infer_schema, infer_single_column_schema};
pub use moves::{find_numbered_names, is_digit_sequence};
pub use roles::{can_affect_result, get_role_keyword};
pub use row_parser::Schema;
