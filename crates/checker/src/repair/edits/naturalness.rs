//! Adjusts costs by a trigram model of the program itself. Code repeats its own phrases, so a typing
//! mistake tends to be a phrase that occurs once, and its fix one that occurs elsewhere.

use super::generator::Edit;
use crate::repair::syntax::{Code, tokenize};
use std::collections::BTreeMap;

/// The change in cost if an edit turns wholly unfamiliar code into wholly familiar code. The
/// opposite change weighs less, since a bug may also be a copy that was not adapted.
const BONUS: f32 = 3.0;
const PENALTY: f32 = 1.0;
/// Edits that span more tokens than this keep their cost.
const MAX_TOKEN_COUNT: usize = 8;

pub fn adjust_costs(code: &Code, edits: &mut [Edit]) {
    let texts: Vec<&str> = (0..code.tokens.len()).map(|index| code.get_text(index)).collect();
    let mut counts: BTreeMap<String, usize> = BTreeMap::new();
    for trigram in texts.windows(3) {
        *counts.entry(trigram.join(" ")).or_default() += 1;
    }
    // The fraction of the trigrams of `phrase` that occur more than `own_count` times.
    let measure_familiarity = |phrase: &[&str], own_count: usize| {
        let is_familiar = |trigram: &&[&str]| {
            counts.get(&trigram.join(" ")).is_some_and(|&count| count > own_count)
        };
        phrase.windows(3).filter(is_familiar).count() as f32 / phrase.windows(3).len().max(1) as f32
    };
    for edit in edits {
        let (Some(first), Some(last)) = (edit.splices.first(), edit.splices.last()) else {
            continue;
        };
        let start =
            code.tokens.partition_point(|token| token.end <= first.0.start).saturating_sub(2);
        let end =
            (code.tokens.partition_point(|token| token.start < last.0.end) + 2).min(texts.len());
        let is_inline = edit.splices.is_sorted_by(|left, right| left.0.end <= right.0.start)
            && edit.splices.iter().all(|splice| !splice.1.contains('\n'));
        let bytes = code.get_bytes(start..end);
        if !is_inline
            || end > start + MAX_TOKEN_COUNT + 4
            || first.0.start < bytes.start
            || last.0.end > bytes.end
        {
            continue;
        }
        let mut text = code.text[bytes.clone()].to_owned();
        for (splice, replacement) in edit.splices.iter().rev() {
            text.replace_range(splice.start - bytes.start..splice.end - bytes.start, replacement);
        }
        let phrase: Vec<&str> = tokenize(&text, code.dialect)
            .iter()
            .map(|token| &text[token.start..token.end])
            .collect();
        let gain = measure_familiarity(&phrase, 0) - measure_familiarity(&texts[start..end], 1);
        edit.cost -= gain * if gain > 0.0 { BONUS } else { PENALTY };
    }
}
