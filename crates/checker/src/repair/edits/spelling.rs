//! Edits that correct a misspelt name.

use super::generator::{EditKind, Generator};
use crate::value::deduplicate;

/// Shorter names resemble each other by chance.
const MIN_NAME_LENGTH: usize = 4;
/// The number of characters in which a name may differ from its correction, apart from case.
const MAX_DIFFERENCE: usize = 2;

/// If the name at `index` occurs nowhere else, replaces it by each name that resembles it.
pub fn add_edits(generator: &mut Generator, index: usize) {
    let code = generator.code;
    let name = code.get_text(index);
    if !code.is_name(index) || name.len() < MIN_NAME_LENGTH {
        return;
    }
    let other_names = (0..code.tokens.len()).filter(|&other| other != index && code.is_name(other));
    let other_names = other_names.map(|other| code.get_text(other));
    if other_names.clone().all(|other| other != name) {
        for correction in deduplicate(other_names.filter(|other| is_similar(name, other))) {
            generator.add_replacement(EditKind::Name, 1.0, index..index + 1, correction);
        }
    }
}

fn is_similar(left: &str, right: &str) -> bool {
    if left.len().abs_diff(right.len()) > MAX_DIFFERENCE || right.len() < MIN_NAME_LENGTH {
        return false;
    }
    let [left, right] = [left, right].map(|name| name.to_lowercase().replace('_', ""));
    let is_equal = |(left, right): &(u8, u8)| left == right;
    let prefix_length = left.bytes().zip(right.bytes()).take_while(is_equal).count();
    let suffix_length = left.bytes().rev().zip(right.bytes().rev()).take_while(is_equal).count();
    left.len().max(right.len()) <= prefix_length + suffix_length + MAX_DIFFERENCE
}
