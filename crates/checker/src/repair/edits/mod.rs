//! Generates the candidate edits of a program. Each submodule covers one family.
//!
//! An edit's cost is its family's own cost, plus that of its location.

mod arguments;
mod constants;
mod generator;
mod insertions;
mod mirror;
mod names;
mod naturalness;
mod operators;
mod spelling;
mod statements;
mod win_lines;

pub use generator::{Edit, EditKind};

use super::localization::Localization;
use super::syntax::Code;
use generator::Generator;
use noughts_engine::sorting::sort_by_key;

/// Lists the edits of `code`, the most likely first.
pub fn list_edits(code: &Code, localization: &Localization) -> Vec<Edit> {
    let mut generator = Generator::new(code, localization);
    let is_suspicious = |index: usize| localization.costs[index].is_finite();
    for index in (0..code.tokens.len()).filter(|&index| is_suspicious(index)) {
        operators::add_edits(&mut generator, index);
        constants::add_edits(&mut generator, index);
        names::add_edits(&mut generator, index);
        spelling::add_edits(&mut generator, index);
        arguments::add_edits(&mut generator, index);
    }
    for id in generator.statement_ids.clone() {
        statements::add_edits(&mut generator, id);
        insertions::add_edits(&mut generator, id);
        mirror::add_edits(&mut generator, id);
    }
    win_lines::add_edits(&mut generator);
    let mut edits = generator.edits;
    naturalness::adjust_costs(code, &mut edits);
    sort_by_key(&mut edits, |edit| (edit.cost * 100.0) as i32);
    edits
}
