//! Compatibility with the release, commit 41bcca4: its command lines give the same exit statuses,
//! JSON fields, CSV columns and figures. New JSON fields may be added, and prose may be reworded.
//!
//! To add a case, write its `arguments` in `tests/released/commands.jsonl`, and run this test with
//! `NOUGHTS_RECORD` set to the absolute path of the release's executable. That records `status` and
//! `objects`, and checks the case's handwritten expectations against the release.

mod formats;

use crate::{feed, program};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};
use std::collections::BTreeMap;
use std::fs;
use std::path::Path;
use std::process::Command;

const FIXTURE_DIRECTORY: &str = "tests/released";
const CASES_PATH: &str = "tests/released/commands.jsonl";

#[derive(Default, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
struct Case {
    /// `SCRATCH` is replaced by the path of an empty temporary directory.
    arguments: Vec<String>,
    #[serde(skip_serializing_if = "String::is_empty")]
    stdin: String,
    /// Fields compared by type only: durations, prose, and one of several optimal moves.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    may_vary: Vec<String>,
    /// Substrings that must occur in this order. Any run of whitespace matches any other.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    stdout_contains: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    stderr_contains: Vec<String>,
    /// The files that the command writes in `SCRATCH`, by name.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    files: BTreeMap<String, ExpectedFile>,
    status: i32,
    /// The parsed JSON lines or CSV table on stdout, followed by each `.csv` file of `files`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    objects: Vec<Value>,
}

#[derive(Default, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
struct ExpectedFile {
    #[serde(skip_serializing_if = "Vec::is_empty")]
    contains: Vec<String>,
    /// The path of a fixture with the same bytes.
    #[serde(skip_serializing_if = "Option::is_none")]
    equals: Option<String>,
}

struct CaseResult {
    status: i32,
    objects: Vec<Value>,
    /// One message for each handwritten expectation that failed.
    failures: Vec<String>,
}

impl Case {
    fn has_argument(&self, expected: &str) -> bool {
        self.arguments.iter().any(|argument| argument == expected)
    }

    fn checks_content(&self) -> bool {
        let checks_file = |file: &ExpectedFile| !file.contains.is_empty() || file.equals.is_some();
        !self.objects.is_empty()
            || !self.stdout_contains.is_empty()
            || !self.stderr_contains.is_empty()
            || self.files.values().any(checks_file)
    }

    fn run_command(&self, mut command: Command) -> CaseResult {
        let output_directory = tempfile::tempdir().unwrap();
        let output_path = output_directory.path().to_str().unwrap();
        command
            .args(self.arguments.iter().map(|argument| argument.replace("SCRATCH", output_path)));
        let output = feed(command.current_dir(FIXTURE_DIRECTORY), self.stdin.as_bytes());

        let mut objects = Vec::new();
        if self.has_argument("--json") || self.has_argument("json") {
            objects = output.objects();
        } else if self.has_argument("--csv") && !self.has_argument("check") {
            objects.push(parse_csv(output.out.as_bytes()));
        }
        let mut failures = Vec::new();
        failures.extend(check_substrings("stdout", &output.out, &self.stdout_contains));
        failures.extend(check_substrings("stderr", &output.err, &self.stderr_contains));
        for (name, expected) in &self.files {
            let Ok(bytes) = fs::read(output_directory.path().join(name)) else {
                failures.push(format!("{name} was not written"));
                continue;
            };
            if name.ends_with(".csv") {
                objects.push(parse_csv(&bytes));
            }
            let text = String::from_utf8_lossy(&bytes);
            failures.extend(check_substrings(name, &text, &expected.contains));
            if let Some(fixture) = &expected.equals
                && bytes != fs::read(Path::new(FIXTURE_DIRECTORY).join(fixture)).unwrap()
            {
                failures.push(format!("{name} differs from {fixture}"));
            }
        }
        CaseResult { status: output.code, objects, failures }
    }
}

/// Returns `{"columns": [...], "rows": [...]}`, with each row an object keyed by column name.
fn parse_csv(bytes: &[u8]) -> Value {
    let mut reader = csv::Reader::from_reader(bytes);
    let columns: Vec<String> = reader.headers().unwrap().iter().map(String::from).collect();
    let rows: Vec<Map<String, Value>> = reader
        .records()
        .map(|record| {
            columns.iter().cloned().zip(record.unwrap().iter().map(Value::from)).collect()
        })
        .collect();
    json!({ "columns": columns, "rows": rows })
}

/// Returns a message for the first of `substrings` that does not follow its predecessor in `text`.
fn check_substrings(stream_name: &str, text: &str, substrings: &[String]) -> Option<String> {
    let collapse_whitespace = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ");
    let text = collapse_whitespace(text);
    let mut remainder = text.as_str();
    for substring in substrings {
        match remainder.split_once(&collapse_whitespace(substring)) {
            Some((_, suffix)) => remainder = suffix,
            None => return Some(format!("{stream_name} lacks {substring:?} in {remainder:.500}")),
        }
    }
    None
}

/// Describes the first path at which `actual` lacks or contradicts a value of `expected`.
///
/// Below a field named in `may_vary`, `is_exact` is false: a value must then only keep its JSON
/// type, and a string or an array must stay empty or non-empty.
fn find_difference(
    expected: &Value,
    actual: &Value,
    may_vary: &[String],
    is_exact: bool,
) -> Option<String> {
    let is_match = match (expected, actual) {
        (Value::Object(expected), Value::Object(actual)) => {
            return expected.iter().find_map(|(name, expected)| {
                let Some(actual) = actual.get(name) else {
                    return Some(format!(".{name} is missing"));
                };
                // A CSV table may gain columns, after the released ones.
                if let ("columns", Value::Array(expected), Value::Array(actual)) =
                    (name.as_str(), expected, actual)
                    && actual.starts_with(expected)
                {
                    return None;
                }
                let is_exact = is_exact && !may_vary.contains(name);
                Some(format!(".{name}{}", find_difference(expected, actual, may_vary, is_exact)?))
            });
        }
        (Value::Array(expected), Value::Array(actual))
            if expected.len() == actual.len()
                || !is_exact && !expected.is_empty() && !actual.is_empty() =>
        {
            return expected.iter().zip(actual).enumerate().find_map(|(index, pair)| {
                Some(format!("[{index}]{}", find_difference(pair.0, pair.1, may_vary, is_exact)?))
            });
        }
        _ if is_exact => expected == actual,
        (Value::String(expected), Value::String(actual)) => {
            expected.is_empty() == actual.is_empty()
        }
        (Value::Number(_), Value::Number(_)) | (Value::Bool(_), Value::Bool(_)) => true,
        _ => expected == actual,
    };
    (!is_match).then(|| format!(": expected {expected}, got {actual}"))
}

#[test]
fn released_commands_give_the_recorded_output() {
    let text = fs::read_to_string(CASES_PATH).unwrap();
    let mut cases: Vec<Case> =
        text.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let mut failures = Vec::new();
    if let Some(release_path) = std::env::var_os("NOUGHTS_RECORD") {
        let mut recorded_lines = String::new();
        for case in &mut cases {
            let result = case.run_command(Command::new(&release_path));
            failures.extend(result.failures.iter().map(|failure| format!("release: {failure}")));
            (case.status, case.objects) = (result.status, result.objects);
            recorded_lines += &(serde_json::to_string(case).unwrap() + "\n");
        }
        fs::write(CASES_PATH, recorded_lines).unwrap();
    }
    for case in cases {
        let command_line = format!("noughts {}", case.arguments.join(" "));
        assert!(case.checks_content(), "{command_line}: the case checks only the exit status");
        let mut result = case.run_command(program());
        let expected = json!({ "status": case.status, "objects": case.objects });
        let actual = json!({ "status": result.status, "objects": result.objects });
        result.failures.extend(find_difference(&expected, &actual, &case.may_vary, true));
        failures.extend(result.failures.iter().map(|failure| format!("{command_line}: {failure}")));
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn find_difference_rejects_lost_and_changed_fields() {
    let expected = json!({ "plies": 1, "best": { "cell": "a1" }, "line": ["a1"], "moves": [1] });
    let differs_with = |name: &str, value: Value| {
        let mut actual = expected.clone();
        actual[name] = value;
        find_difference(&expected, &actual, &["best".into(), "line".into()], true).is_some()
    };
    assert!(!differs_with("new_field", json!(0)));
    assert!(!differs_with("best", json!({ "cell": "b2" })));
    assert!(!differs_with("line", json!(["b2", "c3"])));
    for value in [json!(null), json!({}), json!({ "cell": 0 }), json!({ "cell": "" })] {
        assert!(differs_with("best", value.clone()), "{value}");
    }
    assert!(differs_with("plies", json!(2)));
    assert!(differs_with("line", json!([])));
    assert!(differs_with("line", json!([null])));
    assert!(differs_with("moves", json!([1, 2])));
}

#[test]
fn check_substrings_requires_order_and_ignores_whitespace() {
    let substrings = ["a b".to_string(), "c".to_string()];
    assert_eq!(check_substrings("stdout", "a \n b, c", &substrings), None);
    assert!(check_substrings("stdout", "c, a b", &substrings).is_some());
}
