//! The table of grades: printed as text or JSON, and exported as CSV, JUnit XML or feedback.

mod exports;
mod feedback;
mod formats;

pub use exports::Exports;

use super::options::Options;
use super::progress::create_progress_callback;
use super::row::{COLUMNS, Row, escape_controls};
use crate::assets::format_in_english;
use crate::commands::search::write_json;
use crate::exit::Status;
use anyhow::{Result, ensure};
use noughts_io::console::print_to_stderr;
use noughts_runner::check::CheckOptions;
use noughts_runner::grading::{Submission, grade_submission, list_submissions};
use serde_json::Value;
use std::io::{self, Write};
use std::path::PathBuf;
use textwrap::core::display_width;

const MAX_NAME_WIDTH: usize = 40;
const FILES_WIDTH: usize = 24;

/// Grades each submission in `paths`, prints its row, and writes `exports`. Returns the most severe
/// exit status. Fails if there is no submission, or if an output cannot be written.
pub fn grade_class(
    paths: &[PathBuf],
    options: &Options,
    check_options: &CheckOptions,
    is_json: bool,
    exports: Exports,
) -> Result<Status> {
    let mut output_paths = exports.find_tables();
    output_paths
        .extend(options.feedback.clone().filter(|path| feedback::is_feedback_directory(path)));
    let submissions = list_submissions(paths, &output_paths)?;
    ensure!(!submissions.is_empty(), "there are no files, and no directories, to check");
    let inputs: Vec<PathBuf> = submissions.iter().flat_map(Submission::list_source_paths).collect();
    let exports = exports.validate(&inputs, options)?;
    let feedback_files = match &options.feedback {
        Some(directory) => {
            feedback::create_feedback_files(directory, paths, &submissions, options.force)?
        }
        None => Vec::new(),
    };
    let has_outputs = !exports.is_empty() || !feedback_files.is_empty();
    let widths = submissions.iter().map(|submission| display_width(&submission.name));
    let name_width = widths.max().unwrap_or(0).clamp(COLUMNS[0].len(), MAX_NAME_WIDTH);
    let (mut rows, mut status) = (Vec::new(), Status::Done);
    // If stdout closes, as it does under `| head`, the files must still be written.
    let (mut stdout_result, mut feedback_result) = (Ok(()), Ok(()));
    if !is_json {
        stdout_result =
            writeln!(io::stdout(), "{}", format_line(COLUMNS.map(String::from), name_width));
    }
    for (index, submission) in submissions.iter().enumerate() {
        let outcome =
            grade_submission(submission, check_options, &mut create_progress_callback(false));
        let row = Row::new(submission.name.clone(), submission.list_emails(), outcome, options);
        if let Some(file) = feedback_files.get(index) {
            feedback_result = feedback_result.and(feedback::write_feedback(file, &row, options));
        }
        status = status.max(row.get_status());
        if is_json && row.get_status() == Status::BadInput {
            print_to_stderr(format_args!("error: {}: {}", row.name, row.format_detail()));
        }
        stdout_result = stdout_result.and_then(|()| print_row(&row, is_json, name_width));
        rows.push(row);
        if stdout_result.is_err() && !has_outputs {
            break;
        }
    }
    exports.write_rows(&rows, check_options.stop.is_stopped())?;
    feedback_result?;
    match stdout_result {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe && has_outputs => {}
        result => result?,
    }
    if !is_json {
        print_protection(&rows);
        print_unreadable_names(&rows);
    }
    Ok(status)
}

fn print_row(row: &Row, is_json: bool, name_width: usize) -> io::Result<()> {
    if is_json {
        return write_json(&mut io::stdout(), &row_to_json(row));
    }
    let mut cells = row.to_cells();
    let [_, _, _, _, _, _, files, ..] = &mut cells;
    *files = escape_controls(&abbreviate_files(&row.files));
    writeln!(io::stdout(), "{}", format_line(cells, name_width))
}

fn row_to_json(row: &Row) -> Value {
    let mut object = row.to_json();
    if row.get_status() == Status::Incomplete {
        object["verdict"] = row.get_verdict().into();
    }
    if !row.emails.is_empty() {
        object["emails"] = row.emails.clone().into();
    }
    object["file"] = row.name.as_str().into();
    object
}

fn format_line(cells: [String; COLUMNS.len()], name_width: usize) -> String {
    let [
        name,
        verdict,
        mistake_count,
        error_count,
        _,
        detail,
        files,
        search,
        node_count,
        score,
        ..,
    ] = cells;
    let (name, files) = (pad_to_width(&name, name_width), pad_to_width(&files, FILES_WIDTH));
    let line = format!(
        "{name}  {verdict:10}  {mistake_count:>8}  {error_count:>6}  {search:10}  {node_count:>6}  \
         {score:>5}  {files}  {detail}"
    );
    line.trim_end().into()
}

fn pad_to_width(text: &str, width: usize) -> String {
    format!("{text}{}", " ".repeat(width.saturating_sub(display_width(text))))
}

/// Returns the end of the first path and the number of other `files`, within `FILES_WIDTH` columns.
fn abbreviate_files(files: &[String]) -> String {
    let Some((first_path, other_paths)) = files.split_first() else { return String::new() };
    let count_suffix =
        if other_paths.is_empty() { String::new() } else { format!(" +{}", other_paths.len()) };
    let (mut path_suffix, available_width) = (first_path.chars(), FILES_WIDTH - count_suffix.len());
    if display_width(first_path) <= available_width {
        return format!("{first_path}{count_suffix}");
    }
    while display_width(path_suffix.as_str()) >= available_width {
        path_suffix.next();
    }
    format!("…{}{count_suffix}", path_suffix.as_str())
}

/// Lists the unreadable submissions on stderr after the table, so that its rows are not interrupted.
fn print_unreadable_names(rows: &[Row]) {
    let unreadable = rows.iter().filter(|row| row.get_status() == Status::BadInput);
    let names: Vec<String> = unreadable.map(|row| escape_controls(&row.name)).collect();
    if !names.is_empty() {
        print_to_stderr(format_args!("error: no verdict for {}", names.join(", ")));
    }
}

/// Prints the sandbox's protection once for the class, on stderr so that stdout has only the rows.
fn print_protection(rows: &[Row]) {
    let mut reports = rows.iter().filter_map(|row| row.report.as_ref().ok());
    if let Some(report) = reports.find(|report| !report.protection.is_empty()) {
        let sentences: Vec<String> = report.protection.iter().map(format_in_english).collect();
        print_to_stderr(format_args!("{}", sentences.join(" ")));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn abbreviates_files_to_column_width() {
        let files = ["project.zip/project/src/tictactoe/Main.java", "Board.java"].map(String::from);
        assert_eq!(abbreviate_files(&files), "…/tictactoe/Main.java +1");
        assert_eq!(abbreviate_files(&files[1..]), "Board.java");
    }
}
