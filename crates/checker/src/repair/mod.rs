//! Searches for a small change with which a flawed program passes the whole check. This is
//! generate-and-validate program repair, and `docs/internals/repair.md` describes it.
//!
//! `syntax` parses every supported language, `localization` ranks the tokens, `edits` generates the
//! candidates, and `search` has a [`Validator`] test them.

mod diff;
mod edits;
mod evidence;
mod function;
mod localization;
mod program;
mod schemata;
mod search;
mod syntax;
mod unreadable;
mod value_classes;

pub use diff::compute_hunks;
pub use evidence::Evidence;
pub use function::{FunctionValidator, WholeCheck, repair_function};
pub use program::{ProgramFile, apply_patch, quote_source_lines};
pub use schemata::Schemata;
pub use search::{Candidate, Validator, rank_crashes, search_fix};
pub use unreadable::UnreadableValidator;
