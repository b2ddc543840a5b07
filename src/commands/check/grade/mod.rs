//! Grades a report: partial credit by weighted criteria, and the required kind of search.

mod criterion;
mod search;
mod weights;

pub use search::{Requirement, RequirementResult, describe_search, get_kind_name};
pub use weights::Weights;

use criterion::Criterion;
use noughts_checker::report::{Report, Verdict};
use serde::Serialize;

#[derive(Serialize)]
pub struct CriterionResult {
    pub name: &'static str,
    #[serde(skip)]
    pub title: &'static str,
    /// `None` if the criterion could not be tested.
    pub passed: Option<bool>,
    pub score: f64,
    pub max_score: f64,
    pub detail: String,
}

#[derive(Serialize)]
pub struct Grade {
    pub score: f64,
    pub max_score: f64,
    pub criteria: Vec<CriterionResult>,
}

impl Grade {
    /// Scores `report`. The weights of the untested criteria are divided among the others in
    /// proportion. Returns `None` if the check is incomplete, or tested no criterion with a weight.
    pub fn compute(
        report: &Report,
        weights: &Weights,
        requirement: Option<&RequirementResult>,
    ) -> Option<Self> {
        let results: Vec<_> = (weights.iter_nonzero())
            .map(|(criterion, weight)| (criterion, weight, criterion.assess(report, requirement)))
            .collect();
        let sum_weights = |predicate: fn(Option<bool>) -> bool| {
            let selected = results.iter().filter(|(_, _, (passed, _))| predicate(*passed));
            selected.fold(0.0, |sum, (_, weight, _)| sum + weight)
        };
        let (max_score, tested_weight) =
            (weights.get_total(), sum_weights(|passed| passed.is_some()));
        if report.verdict == Verdict::Incomplete || tested_weight == 0.0 {
            return None;
        }
        let to_points = |weight: f64| (weight * max_score / tested_weight * 100.0).round() / 100.0;
        let score = to_points(sum_weights(|passed| passed == Some(true)));
        let build_result =
            |(criterion, weight, (passed, detail)): (Criterion, _, (Option<_>, _))| {
                CriterionResult {
                    name: criterion.get_name(),
                    title: criterion.get_title(),
                    passed,
                    score: if passed == Some(true) { to_points(weight) } else { 0.0 },
                    max_score: if passed.is_some() { to_points(weight) } else { 0.0 },
                    detail,
                }
            };
        let max_score = to_points(tested_weight);
        Some(Self { score, max_score, criteria: results.into_iter().map(build_result).collect() })
    }

    /// Formats the total, and one line for each criterion.
    pub fn format_text(&self) -> String {
        let mut text = format!("Score: {} of {}", self.score, self.max_score);
        for CriterionResult { title, passed, score, max_score, detail, .. } in &self.criteria {
            let points =
                if passed.is_some() { format!("{score} of {max_score}") } else { "–".into() };
            text += &format!("\n  {title:<16}  {points:>14}  {detail}");
        }
        text
    }
}
