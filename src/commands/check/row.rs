//! One submission's outcome with its grade: a row in the table of grades.

use super::grade::{Grade, RequirementResult, describe_search, get_kind_name};
use super::options::Options;
use super::text::{self, ReportDetail};
use crate::assets::{format_in_english, localize_json};
use crate::exit::Status;
use crate::terminal::{Palette, TextStyle};
use noughts_checker::report::{Report, Verdict};
use noughts_runner::check::{CheckError, CheckOutcome};
use noughts_runner::discovery::find_selection_note;
use serde_json::{Value, json};

pub const COLUMNS: [&str; 12] = [
    "file", "verdict", "mistakes", "errors", "bug", "detail", "files", "search", "nodes", "score",
    "line", "emails",
];

/// Writes each control character as `\xNN`, so that names which differ only in those stay distinct.
pub fn escape_controls(text: &str) -> String {
    let escape_character = |character: char| match character.is_control() {
        true => format!("\\x{:02x}", u32::from(character)),
        false => character.to_string(),
    };
    text.chars().map(escape_character).collect()
}

pub struct Row {
    pub name: String,
    /// The files that were checked or attempted.
    pub files: Vec<String>,
    pub report: Result<Report, CheckError>,
    /// `None` without `--require`, or without a report.
    pub requirement: Option<RequirementResult>,
    pub grade: Option<Grade>,
    pub emails: Vec<String>,
    /// The style of the report in `--junit`.
    pub style: ReportDetail,
}

impl Row {
    /// Grades `outcome` by the weights and the requirement in `options`.
    pub fn new(
        name: String,
        emails: Vec<String>,
        outcome: CheckOutcome,
        options: &Options,
    ) -> Self {
        let CheckOutcome { files, report } = outcome;
        let requirement = (options.require.zip(report.as_ref().ok()))
            .map(|(requirement, report)| requirement.assess(report.search.as_ref()));
        let grade = (report.as_ref().ok()).and_then(|report| {
            Grade::compute(report, &options.get_weights(), requirement.as_ref())
        });
        Self { name, files, report, requirement, grade, emails, style: options.get_report_style() }
    }

    /// A perfect program fails if it does not meet the requirement, and is incomplete if that is
    /// unknown.
    pub fn get_status(&self) -> Status {
        let is_met = self.requirement.as_ref().map_or(Some(true), |result| result.is_met);
        match self.report.as_ref().map(|report| (report.verdict, is_met)) {
            Ok((Verdict::Perfect, Some(true))) => Status::Done,
            Ok((Verdict::Flawed, _) | (Verdict::Perfect, Some(false))) => Status::Flawed,
            Ok(_) => Status::Incomplete,
            Err(error) if error.is_cancellation() => Status::Incomplete,
            Err(_) => Status::BadInput,
        }
    }

    /// The verdict on its play, which the requirement does not affect.
    pub fn get_verdict(&self) -> &'static str {
        match self.report.as_ref().map(|report| report.verdict) {
            Ok(Verdict::Perfect) => "perfect",
            Ok(Verdict::Flawed) => "flawed",
            _ if self.get_status() == Status::Incomplete => "incomplete",
            _ => "unreadable",
        }
    }

    /// The explanation of a requirement that is not known to be met.
    fn find_unmet_requirement(&self) -> Option<&str> {
        self.requirement
            .as_ref()
            .filter(|result| result.is_met != Some(true))
            .map(|result| &result.text[..])
    }

    /// Formats the report with the observed search and the requirement, or else the error.
    pub fn format_report(&self, palette: Palette, style: ReportDetail) -> String {
        let report = match &self.report {
            Ok(report) => report,
            Err(error) => {
                let lines: Vec<String> =
                    text::format_error(error).lines().map(escape_controls).collect();
                return lines.join("\n");
            }
        };
        let mut lines = Vec::from_iter(report.search.as_ref().map(describe_search));
        lines.extend(self.requirement.iter().map(|result| {
            let is_met = result.is_met == Some(true);
            palette.apply_style(
                if is_met { TextStyle::Plain } else { TextStyle::Failure },
                &result.text,
            )
        }));
        let report_text = text::format_report(report, palette, style);
        if lines.is_empty() {
            report_text
        } else {
            format!("{report_text}\n\n{}", lines.join("\n"))
        }
    }

    /// Returns the report with its grade and requirement, or else the error.
    pub fn to_json(&self) -> Value {
        match &self.report {
            Ok(report) => {
                let mut object = localize_json(json!(report));
                object["requirement"] = json!(self.requirement);
                object["grade"] = json!(self.grade);
                object
            }
            Err(error) => json!({ "error": text::format_error(error), "files": self.files }),
        }
    }

    /// Returns the most informative sentence of the report, and the games that were not selected.
    pub fn format_detail(&self) -> String {
        let report = match &self.report {
            Ok(report) => report,
            Err(error) => {
                return text::format_error(error).lines().next().unwrap_or_default().into();
            }
        };
        if let Some(text) =
            self.find_unmet_requirement().filter(|_| report.verdict == Verdict::Perfect)
        {
            return text.into();
        }
        let example = report.simplest_error.as_ref().or(report.simplest_mistake.as_ref());
        let needs_summary = report.sampled || report.verdict != Verdict::Perfect;
        let sentences = [
            report.diagnoses.first().map(|cause| &cause.title),
            report.witness.as_ref().map(|witness| &witness.text),
            example.map(|example| &example.text),
            report.helpers.first().map(|finding| &finding.problem),
        ];
        match sentences.into_iter().flatten().next() {
            None if needs_summary => format_in_english(&report.summary),
            sentence => {
                let sentences: Vec<String> = sentence
                    .into_iter()
                    .chain(find_selection_note(report))
                    .map(format_in_english)
                    .collect();
                sentences.join(" ")
            }
        }
    }

    /// Returns the values of [`COLUMNS`], with control characters escaped.
    pub fn to_cells(&self) -> [String; COLUMNS.len()] {
        let format_report_cell =
            |cell: fn(&Report) -> String| self.report.as_ref().map(cell).unwrap_or_default();
        let search = self.report.as_ref().ok().and_then(|report| report.search.as_ref());
        [
            self.name.clone(),
            self.get_verdict().into(),
            format_report_cell(|report| report.mistakes.to_string()),
            format_report_cell(|report| report.errors.to_string()),
            format_report_cell(|report| {
                report.diagnoses.first().map_or("", |cause| cause.id).into()
            }),
            self.format_detail(),
            self.files.join(", "),
            search.map_or("", |search| get_kind_name(search.kind)).into(),
            search.map(|search| search.node_count.to_string()).unwrap_or_default(),
            self.grade.as_ref().map(|grade| grade.score.to_string()).unwrap_or_default(),
            self.report
                .as_ref()
                .ok()
                .and_then(|report| report.fix.as_ref())
                .map(|fix| format!("{}:{}", fix.file, fix.line))
                .unwrap_or_default(),
            self.emails.join(", "),
        ]
        .map(|cell| escape_controls(&cell))
    }
}
