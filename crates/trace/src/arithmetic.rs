//! Formats the arithmetic of a chance node.

use super::expectiminimax::compute_expected_value;
use super::number::Number;

/// The maximum number of terms in a sentence, and in a node's box.
const MAX_SENTENCE_TERM_COUNT: usize = 12;
const MAX_BOX_TERM_COUNT: usize = 4;

/// One outcome of a chance node. `value` is `None` until the outcome has been searched.
#[derive(Clone, Copy)]
pub struct Term {
    pub probability: f64,
    pub value: Option<f64>,
}

impl Term {
    fn format_value(self) -> String {
        match self.value {
            Some(value) if value < 0.0 => format!("({})", Number(value)),
            Some(value) => Number(value).to_string(),
            None => "?".into(),
        }
    }

    /// Formats the term as in `0.25 × 4`.
    pub fn format_product(self) -> String {
        format!("{} × {}", Number(self.probability), self.format_value())
    }
}

/// Returns the sum of the `terms` whose values are known.
pub fn sum_terms(terms: &[Term]) -> f64 {
    let known_terms: Vec<(f64, f64)> =
        terms.iter().filter_map(|term| Some((term.probability, term.value?))).collect();
    compute_expected_value(&known_terms)
}

/// Formats at most `max_count` products. If there are more `terms`, those with equal values are
/// merged, and any excess becomes an ellipsis.
fn format_products(terms: &[Term], max_count: usize) -> Vec<String> {
    let mut merged_terms: Vec<Term> = Vec::new();
    for &term in terms {
        match merged_terms.iter_mut().find(|merged| merged.value == term.value) {
            Some(merged) if terms.len() > max_count => {
                merged.probability =
                    compute_expected_value(&[(merged.probability, 1.0), (term.probability, 1.0)]);
            }
            _ => merged_terms.push(term),
        }
    }
    let mut products: Vec<String> = merged_terms.into_iter().map(Term::format_product).collect();
    if products.len() > max_count {
        products.truncate(max_count - 1);
        products.push("…".into());
    }
    products
}

/// Formats `terms` and their sum, as in `0.25 × 4 + 0.75 × 16 = 13`. Equally likely outcomes are
/// formatted as in `(1 + 20 + 9) / 3 = 10`, unless `has_explicit_probabilities`.
pub fn format_equation(terms: &[Term], has_explicit_probabilities: bool) -> String {
    let is_plain_mean = !has_explicit_probabilities
        && (2..=MAX_SENTENCE_TERM_COUNT).contains(&terms.len())
        && terms.iter().all(|term| term.probability == terms[0].probability);
    let expression = if is_plain_mean {
        let values: Vec<String> = terms.iter().map(|term| term.format_value()).collect();
        format!("({}) / {}", values.join(" + "), terms.len())
    } else {
        format_products(terms, MAX_SENTENCE_TERM_COUNT).join(" + ")
    };
    format!("{expression} = {}", Number(sum_terms(terms)).format_with_decimal())
}

/// Formats `terms` as the lines of a node's box. The line count is the same at every step.
pub fn format_box_lines(terms: &[Term]) -> Vec<String> {
    let mut lines = Vec::new();
    for product in format_products(terms, MAX_BOX_TERM_COUNT) {
        let sign = if lines.is_empty() { "= " } else { "+ " };
        lines.push(format!("{sign}{}", product.replace(' ', "")));
    }
    lines.resize(terms.len().min(MAX_BOX_TERM_COUNT), String::new());
    lines
}
