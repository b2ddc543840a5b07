//! Encodings of a side in a column's values.

use super::roles::split_words;
use noughts_engine::Side;
use noughts_rows::options::{InputOptions, is_equal_field};

/// Parses a mark, a colour, or a phrase such as `Player X` or `O to move`.
pub fn parse_side(value: &str, options: &InputOptions) -> Option<Side> {
    if let Some(side) = options.parse_mark(value) {
        return Some(side);
    }
    let words = split_words(value);
    let words: Vec<&str> = words.iter().map(String::as_str).collect();
    match words[..] {
        ["player", mark @ ("x" | "o")] | [mark, "to", "move" | "play"] => options.parse_mark(mark),
        [colour @ ("black" | "white")] if options.marks.is_some() => {
            options.parse_mark(&colour[..1])
        }
        ["black" | "cross" | "crosses"] => Some(Side::X),
        ["white" | "nought" | "noughts" | "circle"] => Some(Side::O),
        _ => None,
    }
}

/// Returns the side for each value of a Boolean column whose `name` is like `x_to_move` or
/// `oIsNext`.
pub fn infer_boolean_encoding(name: &str, values: &[(&str, usize)]) -> Option<Vec<(String, Side)>> {
    const BOOLEAN_PAIRS: [[&str; 2]; 4] =
        [["true", "false"], ["1", "0"], ["yes", "no"], ["t", "f"]];
    let side =
        split_words(name).iter().find_map(|word| Side::read(word).ok().filter(|_| word != "0"))?;
    let covers_all_values = |pair: &[&str; 2]| {
        values.iter().all(|(value, _)| pair.iter().any(|token| is_equal_field(token, value)))
    };
    let [true_token, false_token] = BOOLEAN_PAIRS.into_iter().find(covers_all_values)?;
    Some(vec![(true_token.into(), side), (false_token.into(), side.other())])
}

/// Returns an encoding in which `0` is O, if `values` has both `x` and `0`.
pub fn infer_zero_as_o_encoding(values: &[(&str, usize)]) -> Option<Vec<(String, Side)>> {
    let has_value =
        |expected: &str| values.iter().any(|(value, _)| value.eq_ignore_ascii_case(expected));
    let encoding = [("x", Side::X), ("o", Side::O), ("0", Side::O)];
    (has_value("x") && has_value("0"))
        .then(|| encoding.map(|(value, side)| (value.into(), side)).into())
}
