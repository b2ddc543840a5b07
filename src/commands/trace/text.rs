//! Writes a search as English text.

use super::source::Source;
use crate::assets::format_in_english;
use crate::terminal::format::{self, format_with_separators};
use anyhow::Result;
use noughts_messages::Message;
use noughts_trace::comparison::compare_with_minimax;
use noughts_trace::steps::{Kind, Step};
use noughts_trace::{
    Number, Recording, SearchProblem, Summary, describe_minimax_contrast, format_named_tree,
};
use std::io::{self, Write};

/// Above this node count, the tree is not printed with node names, and pruned leaves are listed
/// only by number.
const MAX_NAMED_NODE_COUNT: usize = 400;

pub fn write_steps(
    output: &mut impl Write,
    source: &Source,
    recording: &mut Recording,
) -> Result<()> {
    write_input(output, source)?;
    if source.problem.tree().is_some_and(|tree| tree.node_count() <= MAX_NAMED_NODE_COUNT) {
        writeln!(output, "With its nodes' names: {}\n", format_named_tree(&source.problem))?;
    }
    recording.for_each_step(&mut |step| write_step(output, &step))?;
    writeln!(output)?;
    Ok(write_statistics(output, &source.problem, &recording.summary)?)
}

pub fn write_summary(output: &mut impl Write, source: &Source, summary: &Summary) -> Result<()> {
    write_input(output, source)?;
    write_statistics(output, &source.problem, summary)?;
    if let Some(contrast) = compare_with_minimax(&source.problem, summary) {
        let sentence = describe_minimax_contrast(&source.problem, summary, &contrast);
        writeln!(output, "{}", format_in_english(&sentence))?;
    }
    Ok(())
}

pub fn write_blank(output: &mut impl Write, source: &Source) -> Result<()> {
    writeln!(output, "{}\n", source.format_heading(true).join("\n"))?;
    let format_tree = || format_named_tree(&source.problem);
    match &source.text {
        Some(text) if source.seed.is_some() => {
            writeln!(output, "Tree: {text}\nWith its nodes' names: {}", format_tree())?;
        }
        Some(_) => writeln!(output, "Tree: {}", format_tree())?,
        None => write_input(output, source)?,
    }
    Ok(())
}

pub fn write_comparison(
    output: &mut impl Write,
    source: &Source,
    counts: &[(&str, Option<u64>)],
) -> Result<()> {
    write_input(output, source)?;
    writeln!(output, "{:>9}  Search", "Nodes")?;
    for (name, node_count) in counts {
        let node_count = node_count.map_or_else(|| "too many".into(), format_with_separators);
        writeln!(
            output,
            "{node_count:>9}  {}",
            format_in_english(&Message::new(format!("chart.{name}")))
        )?;
    }
    Ok(())
}

/// Writes the position or the seeded tree, which the command line may not show.
fn write_input(output: &mut impl Write, source: &Source) -> io::Result<()> {
    if let Some(position) = source.problem.position() {
        let (heading, maximiser) =
            (format::format_heading(position), source.problem.options.get_maximiser());
        writeln!(output, "{heading} Position {position}; {maximiser} is MAX.\n")?;
    }
    if let (Some(seed), Some(text)) = (&source.seed, &source.text) {
        writeln!(output, "Seed {:?}, depth {}.\nTree: {text}\n", seed.text, seed.depth)?;
    }
    Ok(())
}

fn write_step(output: &mut impl Write, step: &Step) -> io::Result<()> {
    // An entry step describes the parent's move, so it has the parent's indentation.
    let indent = if step.kind == Kind::Enter { step.depth.saturating_sub(1) } else { step.depth };
    write!(output, "{}{}", "│ ".repeat(indent), format_in_english(&step.sentence))?;
    if let (Kind::Enter, Some(alpha), Some(beta)) = (step.kind, step.alpha, step.beta) {
        write!(output, "  [α={alpha}, β={beta}]")?;
    }
    writeln!(output)
}

fn write_statistics(
    output: &mut impl Write,
    problem: &SearchProblem,
    summary: &Summary,
) -> io::Result<()> {
    let label = if summary.is_estimated { "Estimated value" } else { "Value" };
    writeln!(output, "{label}: {}", Number(summary.value).format_with_decimal())?;
    if let Some(best_move) = summary.best_move {
        match (problem.get_move_name(best_move), problem.get_child_name(best_move)) {
            (move_name, node_name) if move_name == node_name => {
                writeln!(output, "Best move: {node_name}")?
            }
            (move_name, node_name) => writeln!(output, "Best move: {move_name}, to {node_name}")?,
        }
    }
    writeln!(output, "Nodes visited: {}", format_with_separators(summary.node_count))?;
    if problem.options.remember {
        writeln!(
            output,
            "Of those, looked up: {}",
            format_with_separators(summary.table_hit_count)
        )?;
    }
    writeln!(output, "Leaves scored: {}", format_with_separators(summary.leaf_count))?;
    let Some((tree, pruned)) = problem.tree().zip(summary.find_pruned_leaves(problem)) else {
        return Ok(());
    };
    if pruned.is_empty() {
        return writeln!(output, "Pruned leaves: none");
    }
    write!(output, "Pruned leaves")?;
    write_list(output, pruned.iter().map(|(number, _)| number.to_string()))?;
    let pruned_count = pruned.len() as u64;
    let total_count = format_with_separators(pruned_count + summary.leaf_count);
    write!(
        output,
        "That is {} of {total_count}, counting from the left",
        format_with_separators(pruned_count)
    )?;
    if tree.node_count() > MAX_NAMED_NODE_COUNT {
        return writeln!(output, ".");
    }
    write_list(output, pruned.iter().filter_map(|&(_, leaf)| tree.format_leaf(leaf)))
}

fn write_list(output: &mut impl Write, items: impl Iterator<Item = String>) -> io::Result<()> {
    for (index, item) in items.enumerate() {
        write!(output, "{} {item}", if index == 0 { ":" } else { "," })?;
    }
    writeln!(output)
}
