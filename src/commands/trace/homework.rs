//! Writes a sheet and an answer key for each student of a class.

use super::directory::OutputDirectory;
use super::flags::{Format, Trace};
use super::render::render_search;
use super::roster::read_roster;
use super::source::Source;
use anyhow::Result;
use noughts_io::spreadsheet::escape_formula;
use noughts_trace::practice::DEFAULT_DEPTH;
use noughts_trace::{MAX_COUNTED_NODE_COUNT, Number, drawing, summarise_search};
use std::path::Path;

const ANSWER_COLUMNS: [&str; 8] =
    ["name", "file", "seed", "tree", "value", "best", "leaves_visited", "pruned_leaves"];

/// Writes the files for the names in `roster_path`, and returns a description of them.
pub fn write_homework(
    flags: &Trace,
    roster_path: &Path,
    directory: &OutputDirectory,
) -> Result<String> {
    let students = read_roster(roster_path)?;
    let format = flags.get_format();
    // Three children per node at depth 4 would be 81 leaves, too many to read on one page.
    let is_wide =
        flags.depth.unwrap_or(DEFAULT_DEPTH) > 3 || flags.to_options().generates_chance_nodes();
    let branching_factor = flags.branching.unwrap_or(if is_wide { 2 } else { 3 });
    let mut answer_table = csv::Writer::from_writer(Vec::new());
    answer_table.write_record(ANSWER_COLUMNS)?;
    let mut groups = [("sheets", true, Vec::new()), ("answers", false, Vec::new())];
    for student in &students {
        let seed = match &flags.seed {
            Some(assignment) => format!("{assignment} {}", student.name),
            None => student.name.clone(),
        };
        let mut source = Source::from_seed(flags, &seed, Some(branching_factor))?;
        let file_name = format!("{}.{}", student.file_stem, format.get_extension());
        for (group_name, is_blank, documents) in &mut groups {
            let mut bytes = Vec::new();
            render_search(&mut bytes, &source, format, *is_blank, true)?;
            let document = String::from_utf8(bytes)?;
            directory.write_file(&format!("{group_name}/{file_name}"), &document)?;
            documents.push(document);
        }
        let mut row = vec![student.name.clone(), file_name, seed];
        row.extend(list_answer_fields(&mut source));
        answer_table.write_record(row.iter().map(|field| escape_formula(field).into_owned()))?;
    }
    // The byte order mark makes Excel read the names as UTF-8.
    let answer_table = format!("\u{feff}{}", String::from_utf8(answer_table.into_inner()?)?);
    directory.write_file("answers.csv", &answer_table)?;
    let mut description = format!(
        "Students: {}\n  sheets/       a sheet for each student\n  answers/      their answer keys\n  answers.csv   every tree and its result\n",
        students.len()
    );
    for (group_name, _, documents) in &groups {
        let (extension, combined) = match format {
            Format::Svg => ("html", drawing::combine_svg_sheets(documents)),
            Format::Tikz => ("tex", drawing::combine_tikz_sheets(documents)),
            _ => break,
        };
        let file_name = format!("{group_name}.{extension}");
        directory.write_file(&file_name, &combined)?;
        description += &format!("  {file_name:<13} all {group_name} in one file, to print\n");
    }
    Ok(description)
}

/// Returns the columns of `ANSWER_COLUMNS` from `tree` on.
fn list_answer_fields(source: &mut Source) -> [String; 5] {
    let problem = &mut source.problem;
    let summary =
        summarise_search(problem, MAX_COUNTED_NODE_COUNT).expect("a seeded tree is small");
    let pruned_leaves = summary.find_pruned_leaves(problem).unwrap_or_default();
    let pruned_names: Vec<String> =
        pruned_leaves.iter().map(|&(_, leaf)| problem.get_child_name(leaf)).collect();
    [
        source.text.clone().unwrap_or_default(),
        Number(summary.value).to_string(),
        summary.best_move.map(|move_id| problem.get_child_name(move_id)).unwrap_or_default(),
        summary.leaf_count.to_string(),
        pruned_names.join(" "),
    ]
}
