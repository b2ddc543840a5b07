//! Detects the rule variant of a record.

use super::normalize::truncate_input;
use crate::game::{Position, Variant};

/// Detects a non-freestyle variant from keywords in `name`, such as `Standard1` or `Renju`.
pub(super) fn detect_from_name(name: &str) -> Option<Variant> {
    let name = name.to_lowercase();
    let contains_any = |words: &[&str]| words.iter().any(|word| name.contains(word));
    if contains_any(&["renju", "soosyrv", "soosorv", "taraguchi", "yamaguchi", "sakata"])
        || name == "rif"
    {
        Some(Variant::Renju)
    } else if contains_any(&["caro"]) {
        Some(Variant::Caro)
    } else if contains_any(&["standard", "exact"]) && !contains_any(&["free"]) {
        Some(Variant::ExactlyFive)
    } else {
        None
    }
}

impl Variant {
    /// Parses `name`, a rule name or Gomocup number. Returns its variant, or `None` for freestyle.
    ///
    /// ```
    /// use noughts_engine::Variant;
    ///
    /// assert_eq!(Variant::named("Renju"), Some(Variant::Renju));
    /// assert_eq!(Variant::named("freestyle"), None);
    /// ```
    pub fn named(name: &str) -> Option<Self> {
        let name = name.trim();
        let lowercase_name = name.to_lowercase();
        match lowercase_name.as_str() {
            "" | "0" | "gomoku" => None,
            "1" => Some(Self::ExactlyFive),
            "4" => Some(Self::Renju),
            "8" | "9" => Some(Self::Caro),
            _ if lowercase_name.starts_with("free") && !lowercase_name.contains("renju") => None,
            _ => Some(detect_from_name(name).unwrap_or_else(|| Self::Named(truncate_input(name)))),
        }
    }
}

/// Detects the variant implied by a move after `position`: play that continues after an overline
/// (six or more) implies the exactly-five rule.
pub(super) fn detect_from_continued_play(position: &Position) -> Option<Variant> {
    let lines = position.winning_lines();
    let has_only_overlines = !lines.is_empty() && lines.iter().all(|line| line.len() > 5);
    (position.rules().k() == 5 && has_only_overlines).then_some(Variant::ExactlyFive)
}
