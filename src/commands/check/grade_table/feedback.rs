//! The directory of `--feedback`, with one report file for each student.

use crate::commands::check::options::Options;
use crate::commands::check::row::{Row, escape_controls};
use crate::terminal::Palette;
use anyhow::{Context, Result, ensure};
use noughts_io::output::{Format, OutputFile, has_contents, resolve_links};
use noughts_runner::discovery::is_source_file;
use noughts_runner::grading::{Submission, is_zip};
use std::collections::HashSet;
use std::fs;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

/// Leaves room for a suffix within the usual limit of 255 bytes.
const MAX_STEM_BYTES: usize = 200;
const FOOTER_PREFIX: &str = "\nWritten by noughts check, checksum ";
const FEEDBACK_FORMAT: Format = Format { name: "unedited feedback", matches: is_unedited_feedback };

/// Appends a checksum to `body`, so that a later run can detect a teacher's comments.
fn add_footer(body: &str) -> String {
    let checksum = body.bytes().fold(0x811c_9dc5_u32, |fnv_hash, byte| {
        (fnv_hash ^ u32::from(byte)).wrapping_mul(0x0100_0193)
    });
    format!("{body}{FOOTER_PREFIX}{checksum:08x}\n")
}

fn is_unedited_feedback(reader: &mut dyn Read) -> bool {
    io::read_to_string(reader).is_ok_and(|text| {
        text.rsplit_once(FOOTER_PREFIX).is_some_and(|(body, _)| add_footer(body) == text)
    })
}

/// Whether `directory` is empty or holds earlier feedback, and so is nobody's submission.
pub fn is_feedback_directory(directory: &Path) -> bool {
    let paths: Vec<PathBuf> =
        fs::read_dir(directory).into_iter().flatten().flatten().map(|entry| entry.path()).collect();
    let is_feedback = |path: &PathBuf| {
        has_contents(path)
            && fs::read_to_string(path).is_ok_and(|text| text.contains(FOOTER_PREFIX))
    };
    paths.is_empty() || paths.iter().any(is_feedback)
}

/// Creates `directory`, and validates one file in it for each of `submissions`. Fails if it is one
/// of `inputs` or inside a submission, or if a file has other contents and `force` is not set.
pub fn create_feedback_files(
    directory: &Path,
    inputs: &[PathBuf],
    submissions: &[Submission],
    force: bool,
) -> Result<Vec<OutputFile>> {
    let (name, target) = (directory.display(), resolve_links(directory));
    let mut source_paths = submissions.iter().flat_map(Submission::list_source_paths);
    ensure!(
        !inputs.iter().any(|input| resolve_links(input) == target)
            && !source_paths.any(|path| target.starts_with(resolve_links(&path))),
        "--feedback {name} holds submissions; name a separate directory"
    );
    fs::create_dir_all(directory).with_context(|| format!("cannot create the directory {name}"))?;
    let names = list_file_names(submissions.iter().map(|submission| &submission.name[..]));
    names
        .iter()
        .map(|name| OutputFile::new(&directory.join(name), FEEDBACK_FORMAT, force))
        .collect()
}

/// Returns a portable file name for each of `student_names`. They differ even if case is ignored.
fn list_file_names<'a>(student_names: impl Iterator<Item = &'a str>) -> Vec<String> {
    let mut used_names = HashSet::new();
    let to_file_name = |student_name: &str| {
        let is_reserved =
            |character: char| character.is_control() || r#"/\:*?"<>|"#.contains(character);
        let name = student_name.replace(is_reserved, "_");
        let has_extension = is_source_file(Path::new(&name)) || is_zip(Path::new(&name));
        let stem =
            name.rsplit_once('.').filter(|_| has_extension).map_or(&name[..], |(stem, _)| stem);
        let stem = stem[..stem.floor_char_boundary(MAX_STEM_BYTES)].trim_start_matches('.');
        let mut file_name = format!("{stem}.txt");
        for number in 2.. {
            if used_names.insert(file_name.to_lowercase()) {
                break;
            }
            file_name = format!("{stem} ({number}).txt");
        }
        file_name
    };
    student_names.map(to_file_name).collect()
}

/// Writes the report of `row` to `file`. A check that was cancelled does not replace earlier feedback.
pub fn write_feedback(file: &OutputFile, row: &Row, options: &Options) -> Result<()> {
    if row.get_verdict() == "incomplete" && has_contents(file.path()) && !options.force {
        return Ok(());
    }
    let mut sections = vec![
        format!("Feedback for {}", escape_controls(&row.name)),
        row.format_report(Palette::PLAIN, options.get_student_style()),
    ];
    sections.extend(row.grade.as_ref().map(|grade| grade.format_text()));
    file.write(add_footer(&(sections.join("\n\n") + "\n")).as_bytes())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn file_names_are_portable_and_distinct() {
        let long_name = "ö".repeat(300);
        let names = ["ada.py", "Ada.js", "../x\n", "J. Doe", &long_name];
        let expected =
            ["ada.txt", "Ada (2).txt", "_x_.txt", "J. Doe.txt", &("ö".repeat(100) + ".txt")];
        assert_eq!(list_file_names(names.into_iter()), expected);
    }
}
