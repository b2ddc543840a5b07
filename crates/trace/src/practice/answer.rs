//! Parses a student's answers for one node.

use crate::number::Bound;
use crate::tree;
use serde::Deserialize;
use ts_rs::TS;

#[derive(Default, Deserialize, TS)]
#[serde(default)]
pub struct Answer {
    #[ts(optional, as = "Option<_>")]
    pub value: String,
    #[ts(optional, as = "Option<_>")]
    pub alpha: String,
    #[ts(optional, as = "Option<_>")]
    pub beta: String,
    /// Whether the student marked the node's incoming edge as pruned.
    #[ts(optional, as = "Option<_>")]
    pub pruned: bool,
}

/// The parsed content of one input field.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Entry {
    Empty,
    /// A number, with an optional `≤` or `≥`.
    Number(Bound, f64),
    /// A number after `<` or `>`, which excludes the number itself.
    StrictInequality,
    Invalid,
}

/// The inputs that denote an intentionally empty field.
const EMPTY_MARKERS: [&str; 8] = ["", "-", "–", "—", "−", "/", "x", "X"];
const AT_MOST_SIGNS: [&str; 5] = ["<=", "=<", "≤", "⩽", "＜＝"];
const AT_LEAST_SIGNS: [&str; 5] = [">=", "=>", "≥", "⩾", "＞＝"];

/// Parses the `text` of one input field. It accepts a decimal comma, a fraction, and `oo` for
/// infinity.
pub fn parse_entry(text: &str) -> Entry {
    let text = text.trim();
    let strip_sign = |signs: &[&str]| signs.iter().find_map(|sign| text.strip_prefix(sign));
    let (bound, digits) = if EMPTY_MARKERS.contains(&text) {
        return Entry::Empty;
    } else if let Some(suffix) = strip_sign(&AT_MOST_SIGNS) {
        (Bound::AtMost, suffix)
    } else if let Some(suffix) = strip_sign(&AT_LEAST_SIGNS) {
        (Bound::AtLeast, suffix)
    } else if strip_sign(&["<", ">", "＜", "＞"]).is_some() {
        return Entry::StrictInequality;
    } else {
        (Bound::Exact, strip_sign(&["=", "＝", "≈", "~"]).unwrap_or(text))
    };
    let fraction_parts: Vec<&str> = digits.split('/').map(str::trim).collect();
    let mut normalized = fraction_parts.join("/").replace(',', ".").replace("oo", "inf");
    // A space is allowed after a sign, but not within a number.
    if let Some((sign, suffix)) = normalized.split_once(' ')
        && sign.chars().all(|character| !character.is_alphanumeric())
    {
        normalized = format!("{sign}{}", suffix.trim());
    }
    match tree::parse_number(&normalized) {
        Some(number) if !number.is_nan() => Entry::Number(bound, number),
        _ => Entry::Invalid,
    }
}
