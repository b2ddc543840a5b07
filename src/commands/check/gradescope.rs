//! Writes Gradescope's `results.json`, as specified at
//! <https://gradescope-autograders.readthedocs.io/en/latest/specs/>.

use super::options::Options;
use super::row::Row;
use crate::terminal::Palette;
use anyhow::{Result, ensure};
use noughts_io::output::{Format, OutputFile, resolve_links};
use noughts_runner::discovery::is_source_file;
use noughts_runner::grading::is_zip;
use serde_json::{Value, json};
use std::io::Read;
use std::path::Path;

const RESULTS_FORMAT: Format =
    Format { name: "a Gradescope results file", matches: is_results_file };

fn is_results_file(reader: &mut dyn Read) -> bool {
    serde_json::from_reader(reader)
        .is_ok_and(|results: Value| results["tests"].is_array() || results["score"].is_number())
}

/// Validates `path` without changing it. Only `force` allows it to hold anything but results, and
/// nothing allows it to name a program or an archive.
pub fn create_results_file(path: &Path, force: bool) -> Result<OutputFile> {
    let (name, target) = (path.display(), resolve_links(path));
    ensure!(path != Path::new("-"), "--gradescope needs a file's name; --json writes to stdout");
    ensure!(
        !is_source_file(&target) && !is_zip(&target),
        "{name} is a program's or an archive's name, and would be overwritten"
    );
    OutputFile::new(path, RESULTS_FORMAT, force)
}

/// Returns the results for `row`, with one test for each criterion. A row with no grade scores 0.
pub fn serialize_results(row: &Row, options: &Options) -> Vec<u8> {
    let to_status = |passed: bool| if passed { "passed" } else { "failed" };
    let mut tests = Vec::new();
    let mut output = row.format_report(Palette::PLAIN, options.get_student_style());
    if let Some(grade) = &row.grade {
        for result in &grade.criteria {
            let mut test = json!({
                "name": result.title,
                "score": result.score,
                "max_score": result.max_score,
                "output": result.detail,
            });
            if let Some(passed) = result.passed {
                test["status"] = to_status(passed).into();
            }
            tests.push(test);
        }
    } else {
        let explanation = "This program could not be graded automatically. Ask for a manual grade.";
        output = format!("{explanation}\n\n{output}");
        tests.push(json!({
            "name": "Automatic check",
            "score": 0,
            "max_score": options.get_weights().get_total(),
            "status": to_status(false),
            "output": explanation,
        }));
    }
    tests.extend(row.requirement.iter().map(|result| {
        json!({
            "name": result.requirement.get_title(),
            "score": 0,
            "max_score": 0,
            "status": to_status(result.is_met == Some(true)),
            "output": result.text,
        })
    }));
    // The default format of the top-level output is HTML, and the report quotes the student's code.
    let results = json!({
        "score": row.grade.as_ref().map_or(0.0, |grade| grade.score),
        "output": output,
        "output_format": "text",
        "tests": tests,
    });
    format!("{results:#}\n").into_bytes()
}
