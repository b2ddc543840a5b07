//! The points for each criterion.

use super::criterion::Criterion;
use anyhow::{Context, Result, ensure};

const MAX_WEIGHT: f64 = 1e6;

#[derive(Clone)]
pub struct Weights([(Criterion, f64); 7]);

impl Default for Weights {
    fn default() -> Self {
        Self([
            (Criterion::Helpers, 10.0),
            (Criterion::LegalMoves, 15.0),
            (Criterion::TakesWins, 15.0),
            (Criterion::Blocks, 15.0),
            (Criterion::NeverLoses, 15.0),
            (Criterion::Perfect, 20.0),
            (Criterion::Prunes, 10.0),
        ])
    }
}

impl Weights {
    /// Parses `NAME=POINTS,…`. A criterion that `text` does not name keeps its default.
    pub fn parse(text: &str) -> Result<Self> {
        let mut weights = Self::default();
        let names = weights.0.map(|(criterion, _)| criterion.get_name());
        let mut assigned_indices = Vec::new();
        for assignment in text.split(',') {
            let (name, points) =
                assignment.split_once('=').context("expected NAME=POINTS, such as prunes=0")?;
            let name = name.trim().to_lowercase().replace(['_', ' '], "-");
            let index =
                names.iter().position(|known_name| *known_name == name).with_context(|| {
                    format!("{name:?} is not a criterion; the criteria are {}", names.join(", "))
                })?;
            ensure!(!assigned_indices.contains(&index), "{name} is given twice");
            assigned_indices.push(index);
            let points = points.trim().parse().ok();
            weights.0[index].1 =
                points.filter(|points| (0.0..=MAX_WEIGHT).contains(points)).with_context(|| {
                    format!("{name} needs a number of points from 0 to {MAX_WEIGHT}")
                })?;
        }
        ensure!(weights.get_total() > 0.0, "at least one criterion needs more than 0 points");
        Ok(weights)
    }

    pub fn get_total(&self) -> f64 {
        self.0.iter().map(|(_, weight)| weight).sum()
    }

    pub(super) fn iter_nonzero(&self) -> impl Iterator<Item = (Criterion, f64)> {
        self.0.into_iter().filter(|&(_, weight)| weight > 0.0)
    }
}
