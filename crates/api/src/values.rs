//! The JSON representations of solutions and analyses. `docs/guide/commands.md` describes the fields.
//!
//! The constructors are `#[inline]` so that a batch compiles them at its own optimisation level.

use noughts_engine::{Analysis, Cell, Estimate, Outcome, Position, Rules, Side, Solution};
use serde::{Serialize, Serializer};
use std::fmt::Display;
use ts_rs::TS;

fn serialize_as_string<S: Serializer>(
    value: &impl Display,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    serializer.collect_str(value)
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, TS)]
#[serde(rename_all = "lowercase")]
#[ts(rename = "Side")]
pub enum SideName {
    X,
    O,
}

impl From<Side> for SideName {
    #[inline]
    fn from(side: Side) -> Self {
        match side {
            Side::X => Self::X,
            Side::O => Self::O,
        }
    }
}

/// The game-theoretic result, or `unknown` if it is not proven.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, TS)]
#[serde(rename_all = "lowercase")]
#[ts(rename = "Result")]
pub enum ResultName {
    X,
    O,
    Draw,
    Unknown,
}

impl From<Option<Outcome>> for ResultName {
    #[inline]
    fn from(outcome: Option<Outcome>) -> Self {
        outcome.map_or(Self::Unknown, Self::from)
    }
}

impl From<Outcome> for ResultName {
    #[inline]
    fn from(outcome: Outcome) -> Self {
        match outcome {
            Outcome::Win(Side::X) => Self::X,
            Outcome::Win(Side::O) => Self::O,
            Outcome::Draw => Self::Draw,
        }
    }
}

#[derive(Serialize, TS)]
#[ts(rename = "Rules")]
pub struct RulesJson {
    cols: usize,
    rows: usize,
    k: usize,
}

impl From<Rules> for RulesJson {
    #[inline]
    fn from(rules: Rules) -> Self {
        Self { cols: rules.cols(), rows: rules.rows(), k: rules.k() }
    }
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct CellCoordinates {
    #[serde(serialize_with = "serialize_as_string")]
    #[ts(type = "string")]
    pub cell: Cell,
    pub row: usize,
    pub col: usize,
}

impl CellCoordinates {
    #[inline]
    pub fn new(rules: Rules, cell: Cell) -> Self {
        let (row, col) = rules.row_col(cell).unwrap_or_default();
        Self { cell, row, col }
    }
}

#[derive(Serialize, TS)]
#[ts(rename = "MoveValue")]
pub struct MoveValueJson {
    #[serde(flatten)]
    coordinates: CellCoordinates,
    result: ResultName,
    plies: Option<u32>,
}

#[derive(Serialize, TS)]
#[ts(rename = "Estimate")]
pub struct EstimateJson {
    lean: f64,
    depth: u32,
    line: Vec<String>,
}

impl From<&Estimate> for EstimateJson {
    fn from(estimate: &Estimate) -> Self {
        Self {
            lean: (estimate.lean * 100.0).round() / 100.0,
            depth: estimate.depth,
            line: format_cells(&estimate.line),
        }
    }
}

/// Returns the name of each of `cells`, such as `b2`.
#[inline]
pub fn format_cells(cells: &[Cell]) -> Vec<String> {
    cells.iter().map(Cell::to_string).collect()
}

#[derive(Serialize, TS)]
pub struct SolutionJson {
    game: RulesJson,
    #[serde(serialize_with = "serialize_as_string")]
    #[ts(type = "string")]
    position: Position,
    turn: SideName,
    over: bool,
    result: ResultName,
    best: Option<CellCoordinates>,
    plies: Option<u32>,
    /// The sides that provably cannot win. Present only while `result` is unknown.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    cannot_win: Option<Vec<SideName>>,
    nodes: u64,
    seconds: f64,
}

#[derive(Serialize, TS)]
#[ts(rename = "Analysis")]
pub struct AnalysisJson {
    #[serde(flatten)]
    pub solution: SolutionJson,
    moves: Vec<MoveValueJson>,
    line: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    estimate: Option<EstimateJson>,
}

impl SolutionJson {
    #[inline]
    pub fn new(position: &Position, solution: &Solution) -> Self {
        let collect_non_winners = || {
            [Side::X, Side::O]
                .into_iter()
                .filter(|&side| solution.cannot_win(side))
                .map(SideName::from)
                .collect()
        };
        Self {
            game: position.rules().into(),
            position: position.clone(),
            turn: position.turn().into(),
            over: position.outcome().is_some(),
            result: solution.outcome.into(),
            best: solution.best.map(|cell| CellCoordinates::new(position.rules(), cell)),
            plies: solution.plies,
            cannot_win: solution.outcome.is_none().then(collect_non_winners),
            nodes: solution.nodes,
            seconds: solution.elapsed.as_micros() as f64 / 1e6,
        }
    }
}

impl AnalysisJson {
    #[inline]
    pub fn new(position: &Position, analysis: &Analysis, estimate: Option<&Estimate>) -> Self {
        let moves = analysis.moves.iter().map(|value| MoveValueJson {
            coordinates: CellCoordinates::new(position.rules(), value.cell),
            result: value.outcome.into(),
            plies: value.plies,
        });
        Self {
            moves: moves.collect(),
            line: format_cells(&analysis.line),
            estimate: estimate.map(EstimateJson::from),
            solution: SolutionJson::new(position, &analysis.solution),
        }
    }
}
