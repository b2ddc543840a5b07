//! Writes a search as one line of JSON. `docs/guide/trace.md` describes the fields.

use super::source::Source;
use anyhow::Result;
use noughts_api::values::RulesJson;
use noughts_trace::comparison::compare_with_minimax;
use noughts_trace::{Number, Recording, Summary};
use serde::Serialize;
use serde_json::{Map, Value, json};
use std::io::Write;

/// The fields that describe the searched input, where the command line does not show it.
#[derive(Serialize)]
struct InputFields {
    #[serde(skip_serializing_if = "Option::is_none")]
    game: Option<RulesJson>,
    #[serde(skip_serializing_if = "Option::is_none")]
    position: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    turn: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    seed: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    tree: Option<String>,
}

impl InputFields {
    fn from_source(source: &Source) -> Self {
        let position = source.problem.position();
        Self {
            game: position.map(|position| position.rules().into()),
            position: position.map(ToString::to_string),
            turn: position.map(|position| position.turn().as_str()),
            seed: source.seed.as_ref().map(|seed| seed.text.clone()),
            tree: source.seed.as_ref().and_then(|_| source.text.clone()),
        }
    }
}

#[derive(Serialize)]
struct SummaryFields {
    value: Number,
    nodes: u64,
    best: Option<String>,
    estimated: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pruned_leaves: Option<Vec<usize>>,
    leaves: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    recalled: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    minimax: Option<Value>,
    #[serde(flatten)]
    input: InputFields,
}

fn format_summary(source: &Source, summary: &Summary) -> Result<String> {
    let problem = &source.problem;
    let pruned = summary.find_pruned_leaves(problem);
    Ok(serde_json::to_string(&SummaryFields {
        value: Number(summary.value),
        nodes: summary.node_count,
        best: summary.best_move.map(|move_id| problem.get_move_name(move_id)),
        estimated: summary.is_estimated,
        pruned_leaves: pruned.map(|leaves| leaves.into_iter().map(|(number, _)| number).collect()),
        leaves: summary.leaf_count,
        recalled: problem.options.remember.then_some(summary.table_hit_count),
        minimax: compare_with_minimax(problem, summary).map(|contrast| {
            json!({
                "best": problem.get_move_name(contrast.minimax_move),
                "value": Number(contrast.minimax_value),
                "expected_value": Number(contrast.expected_value),
                "value_of_expectimax_move": Number(contrast.worst_case_value),
            })
        }),
        input: InputFields::from_source(source),
    })?)
}

pub fn write_summary(output: &mut impl Write, source: &Source, summary: &Summary) -> Result<()> {
    Ok(writeln!(output, "{}", format_summary(source, summary)?)?)
}

/// There can be millions of events, so they are streamed instead of collected.
pub fn write_steps(
    output: &mut impl Write,
    source: &Source,
    recording: &mut Recording,
) -> Result<()> {
    let mut open_object = format_summary(source, &recording.summary)?;
    open_object.pop();
    write!(output, "{open_object},\"events\":[")?;
    let mut separator = "";
    recording.for_each_step(&mut |step| {
        let result = write!(output, "{separator}{}", step.to_json());
        separator = ",";
        result
    })?;
    Ok(writeln!(output, "]}}")?)
}

pub fn write_blank(output: &mut impl Write, source: &Source) -> Result<()> {
    let input = InputFields { tree: source.text.clone(), ..InputFields::from_source(source) };
    Ok(writeln!(output, "{}", json!(input))?)
}

pub fn write_comparison(
    output: &mut impl Write,
    source: &Source,
    counts: &[(&str, Option<u64>)],
) -> Result<()> {
    let counts: Map<String, Value> = counts
        .iter()
        .map(|&(name, node_count)| (name.replace('-', "_"), json!(node_count)))
        .collect();
    let mut object = json!(InputFields::from_source(source));
    object["counts"] = counts.into();
    Ok(writeln!(output, "{object}")?)
}
