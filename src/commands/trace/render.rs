//! Renders a search or its exercise in any format, and reports searches that exceed a limit.

use super::directory::OutputDirectory;
use super::flags::Format;
use super::source::Source;
use super::{json, text};
use crate::assets::format_in_english;
use crate::terminal::format::format_with_separators;
use anyhow::{Context, Result, anyhow};
use noughts_trace::drawing::{self, Figure, Slides};
use noughts_trace::view::MAX_VISIBLE_NODE_COUNT;
use noughts_trace::{NodeLimitExceeded, Recording, SearchProblem, practice};
use std::io::Write;

/// Returns the renderer of `format`, or `None` if it is not a drawing format.
pub fn get_renderer(format: Format) -> Option<fn(&Figure) -> String> {
    match format {
        Format::Text | Format::Json => None,
        Format::Dot => Some(drawing::render_dot),
        Format::Svg => Some(drawing::render_svg),
        Format::Tikz => Some(drawing::render_tikz),
    }
}

fn record_search(problem: &SearchProblem) -> Result<Recording, NodeLimitExceeded> {
    Recording::new(problem.clone_with_options(problem.options))
}

/// Writes the search of `source`, or with `is_blank` its exercise. With `is_sheet`, a drawing is an
/// A4 page with a heading.
pub fn render_search(
    output: &mut impl Write,
    source: &Source,
    format: Format,
    is_blank: bool,
    is_sheet: bool,
) -> Result<()> {
    let problem = &source.problem;
    let hint = suggest_smaller_search(problem);
    let Some(render) = get_renderer(format) else {
        let is_json = format == Format::Json;
        if is_blank {
            return if is_json {
                json::write_blank(output, source)
            } else {
                text::write_blank(output, source)
            };
        }
        let mut recording = record_search(problem).map_err(|limit| {
            create_limit_error(&limit, &format!("{hint}, or count it with --summary"))
        })?;
        let write_steps = if is_json { json::write_steps } else { text::write_steps };
        return write_steps(output, source, &mut recording);
    };
    let nodes = if is_blank {
        practice::create_blank_nodes(problem)
    } else {
        record_search(problem).ok().and_then(|mut recording| recording.collect_all_nodes())
    };
    let node_limit = format_with_separators(MAX_VISIBLE_NODE_COUNT as u64);
    let nodes =
        nodes.with_context(|| format!("a drawing may have at most {node_limit} nodes: {hint}"))?;
    let heading = if is_sheet { source.format_heading(is_blank) } else { Vec::new() };
    Ok(output.write_all(render(&Figure::new(&nodes, &heading)).as_bytes())?)
}

/// Writes one figure for each step of `problem`, and returns a description of the files.
pub fn write_slides(
    problem: &SearchProblem,
    format: Format,
    directory: &OutputDirectory,
) -> Result<String> {
    let render = get_renderer(format)
        .context("--each-step requires a drawing format: use --format svg, tikz or dot")?;
    let slides = record_search(problem)
        .ok()
        .and_then(|mut recording| Slides::new(&mut recording, format_in_english))
        .with_context(|| {
            format!(
                "--each-step may draw at most {} steps and {} nodes: {}",
                format_with_separators(Slides::MAX_STEP_COUNT.into()),
                format_with_separators(MAX_VISIBLE_NODE_COUNT as u64),
                suggest_smaller_search(problem)
            )
        })?;
    let format_name = |step: usize| format!("step-{step:03}.{}", format.get_extension());
    let step_count = slides.iter_figures().len();
    for (step, figure) in slides.iter_figures().enumerate() {
        directory.write_file(&format_name(step), &render(&figure))?;
    }
    Ok(format!(
        "Figures: {step_count}, from {} to {}\n",
        format_name(0),
        format_name(step_count - 1)
    ))
}

pub fn suggest_smaller_search(problem: &SearchProblem) -> &'static str {
    if problem.tree().is_some() {
        "trace a subtree"
    } else if problem.options.depth.is_some() {
        "give a smaller --depth, or start from a later position"
    } else {
        "limit it with --depth, or start from a later position"
    }
}

pub fn create_limit_error(
    &NodeLimitExceeded(node_limit): &NodeLimitExceeded,
    hint: &str,
) -> anyhow::Error {
    anyhow!("this search exceeds the limit of {} nodes: {hint}", format_with_separators(node_limit))
}
