//! Formats a report or an error as English text.

use crate::assets::format_in_english;
use crate::terminal::{Palette, TextStyle};
use noughts_checker::cell_names::CellNames;
use noughts_checker::report::{Diagnosis, Example, Fix, Judged, Report, SearchFault, Verdict};
use noughts_io::console::replace_control_characters;
use noughts_messages::Message;
use noughts_runner::check::CheckError;

/// With its indentation, a line fits a terminal of 80 columns.
const LINE_WIDTH: usize = 78;
/// A longer source line, such as minified code, is cut off.
const MAX_QUOTED_LENGTH: usize = 240;

pub fn format_error(error: &CheckError) -> String {
    match error {
        CheckError::Unsupported(reason) => format_in_english(reason),
        CheckError::Setup(error) => format!("{error:#}"),
        CheckError::FallbackFailed { game_reason, function_error } => format!(
            "{}\nNor could a function of it be asked. {}",
            format_in_english(game_reason),
            format_error(function_error)
        ),
        CheckError::PartlyExtracted { archive_error, check_error } => {
            format!("{archive_error:#}; of the other files: {}", format_error(check_error))
        }
        CheckError::Timeout(timeout) => {
            format!("no verdict within {} s; --time allows longer", timeout.as_secs_f64())
        }
        CheckError::Interrupted => "not checked, as the run was stopped".into(),
        CheckError::Panicked => "the checker itself failed on this program".into(),
    }
}

/// How much of a flawed program's report to show.
#[derive(Clone, Copy)]
pub struct ReportDetail {
    /// Whether a fix is shown as a diff, as opposed to its line and a hint.
    pub shows_diff: bool,
    /// Whether to show every section. Otherwise the report fits on one screen.
    pub is_verbose: bool,
}

pub fn format_report(report: &Report, palette: Palette, detail: ReportDetail) -> String {
    let is_brief = report.verdict == Verdict::Flawed && !detail.is_verbose;
    let style =
        if report.verdict == Verdict::Perfect { TextStyle::Success } else { TextStyle::Failure };
    let summary = format_in_english(&report.summary);
    let mut sections = vec![match &report.fix {
        Some(fix) => {
            let headline =
                palette.apply_style(style, &format_in_english(&describe_fix(report, fix)));
            format!("{headline}\n  {}", render_fix(fix, palette, detail.shows_diff).join("\n  "))
        }
        None => palette.apply_style(style, &summary),
    }];
    let mut add_section = |title_key: &str, lines: Vec<String>| {
        if !lines.is_empty() {
            let title =
                palette.apply_style(TextStyle::Bold, &format_in_english(&Message::new(title_key)));
            sections.push(format!("{title}\n  {}", lines.join("\n  ")));
        }
    };
    let max_count = if is_brief { 1 } else { usize::MAX };
    // A fix or a bug's name says more than the faulty call does.
    let fault = report
        .fault
        .iter()
        .filter(|_| !is_brief || report.fix.is_none() && report.diagnoses.is_empty());
    add_section(
        "fault.title",
        fault.flat_map(|fault| render_fault(fault, &report.cell_names, palette)).collect(),
    );
    let render_diagnosis = |diagnosis: &Diagnosis| {
        wrap_text(
            &diagnosis
                .list_paragraphs()
                .iter()
                .map(format_in_english)
                .collect::<Vec<_>>()
                .join(" "),
        )
    };
    let diagnoses = report
        .diagnoses
        .iter()
        .filter(|diagnosis| !is_brief || report.fix.is_none() || diagnosis.id != "crash");
    add_section("report.cause", diagnoses.take(max_count).flat_map(render_diagnosis).collect());
    let examples =
        [("report.mistake", &report.simplest_mistake), ("report.error", &report.simplest_error)];
    for (key, example) in examples
        .into_iter()
        .filter_map(|(key, example)| Some((key, example.as_ref()?)))
        .take(max_count)
    {
        add_section(key, render_example(example, palette));
    }
    add_section(
        "report.witness",
        report.witness.iter().flat_map(|witness| wrap_message(&witness.text)).collect(),
    );
    if is_brief {
        let footer = [
            report.fix.as_ref().map(|_| summary),
            Some(format_in_english(&Message::new("report.more"))),
        ];
        sections.push(
            wrap_text(&footer.into_iter().flatten().collect::<Vec<_>>().join(" ")).join("\n"),
        );
        return sections.join("\n\n");
    }
    // For a game, the witness shows the same moves as the program's own inputs.
    let losing_games = report.losing_games.iter().filter(|_| report.judged == Judged::Function);
    add_section("report.games", losing_games.flat_map(|game| wrap_message(&game.text)).collect());
    let helper_findings = report
        .helpers
        .iter()
        .map(|finding| format!("On {}: {}", finding.position, format_in_english(&finding.problem)));
    add_section("report.helpers", helper_findings.flat_map(|line| wrap_text(&line)).collect());
    add_section("report.advice", report.advice.iter().flat_map(wrap_message).collect());
    add_section("report.convention", report.reading.iter().flat_map(wrap_message).collect());
    add_section("report.protection", report.protection.iter().flat_map(wrap_message).collect());
    sections.extend(report.fix.as_ref().map(|_| wrap_text(&summary).join("\n")));
    sections.join("\n\n")
}

fn describe_fix(report: &Report, fix: &Fix) -> Message {
    let flaw = match report.mistakes {
        _ if !report.losing_games.is_empty() => "flaw.beaten",
        0 => "flaw.errors",
        _ => "flaw.mistakes",
    };
    let remedy = match fix.change_count {
        1 => "fix.found",
        _ => "fix.found-two",
    };
    Message::new("played.concatenation")
        .with_message("first", Message::new(flaw))
        .with_message("second", Message::new(remedy))
}

/// Source lines are not wrapped, so that they can be copied.
fn render_fix(fix: &Fix, palette: Palette, shows_diff: bool) -> Vec<String> {
    let format_location =
        |file: &str, line: u32| replace_control_characters(&format!("{file}:{line}"));
    if !shows_diff {
        let quote = vec![format_location(&fix.file, fix.line), quote_line(&fix.source_line)];
        return [quote, wrap_message(&fix.hint)].concat();
    }
    let all_lines = fix.hunks.iter().flat_map(|hunk| hunk.old_lines.iter().chain(&hunk.new_lines));
    let get_indent = |line: &String| line.len() - line.trim_start_matches([' ', '\t']).len();
    let indent =
        all_lines.filter(|line| !line.trim().is_empty()).map(get_indent).min().unwrap_or_default();
    let mut lines = Vec::new();
    for hunk in &fix.hunks {
        lines.push(format_location(&hunk.file, hunk.line));
        if let ([hunk], true) = (&fix.hunks[..], hunk.old_lines.is_empty()) {
            lines.push(quote_line(&fix.source_line));
            lines[0] = format_location(&hunk.file, fix.line);
        }
        for (sign, style, changed_lines) in
            [('-', TextStyle::Failure, &hunk.old_lines), ('+', TextStyle::Success, &hunk.new_lines)]
        {
            let format_line = |line: &String| {
                format!("{sign}{}", &quote_line(line.get(indent..).unwrap_or_default())[1..])
            };
            lines.extend(
                changed_lines.iter().map(|line| palette.apply_style(style, &format_line(line))),
            );
        }
    }
    lines
}

fn quote_line(line: &str) -> String {
    let line = replace_control_characters(&line.replace('\t', "    "));
    let ellipsis = if line.chars().count() > MAX_QUOTED_LENGTH { "…" } else { "" };
    format!("   {}{ellipsis}", line.chars().take(MAX_QUOTED_LENGTH).collect::<String>())
}

/// Draws `position` with the `cell_names` of its empty cells, and wraps `text` beside it.
/// `get_style` takes a cell's name in the engine's notation.
fn render_board(
    position: &str,
    cell_names: &CellNames,
    text: &str,
    palette: Palette,
    get_style: &dyn Fn(&String) -> TextStyle,
) -> Vec<String> {
    let cell_width = cell_names.0.iter().map(|name| name.chars().count()).max().unwrap_or_default();
    let marks = position.chars().filter(|&mark| mark != '/');
    let format_cell = |((mark, name), engine_name): ((char, &String), String)| match mark {
        '.' => palette.apply_style(
            get_style(&engine_name),
            &format!("{:^cell_width$}", replace_control_characters(name)),
        ),
        _ => palette
            .apply_style(TextStyle::Bold, &format!("{:^cell_width$}", mark.to_ascii_uppercase())),
    };
    let cells: Vec<String> =
        marks.zip(&cell_names.0).zip(CellNames::default().0).map(format_cell).collect();
    let board_width = 3 * cell_width + 2 * " | ".len();
    let (rows, text_lines) = (
        Vec::from_iter(cells.chunks(3).map(|row| row.join(" | "))),
        wrap_to_width(text, LINE_WIDTH.saturating_sub(board_width + 4)),
    );
    let format_line = |index: usize| {
        let row = rows.get(index).cloned().unwrap_or_else(|| " ".repeat(board_width));
        format!("{row}    {}", text_lines.get(index).map_or("", String::as_str))
            .trim_end()
            .to_owned()
    };
    (0..rows.len().max(text_lines.len())).map(format_line).collect()
}

fn render_example(example: &Example, palette: Palette) -> Vec<String> {
    let get_style = |name: &String| match name {
        _ if example.played.as_ref() == Some(name) => TextStyle::Failure,
        _ if example.right.contains(name) => TextStyle::Success,
        _ => TextStyle::Dim,
    };
    let mut lines = render_board(
        &example.position,
        &example.cell_names,
        &format_in_english(&example.text),
        palette,
        &get_style,
    );
    lines.extend(example.source_line.as_deref().map(quote_line));
    lines
}

fn render_fault(fault: &SearchFault, cell_names: &CellNames, palette: Palette) -> Vec<String> {
    let Some((introduction, explanation)) = fault.text.split_first() else { return Vec::new() };
    let explanation: Vec<String> = explanation.iter().map(format_in_english).collect();
    let board = render_board(&fault.position, cell_names, &explanation.join(" "), palette, &|_| {
        TextStyle::Dim
    });
    let quote = fault
        .source_line
        .iter()
        .zip(fault.line)
        .map(|(text, line)| format!("{line}:{}", &quote_line(text)[1..]));
    [wrap_message(introduction), board, quote.collect()].concat()
}

fn wrap_message(message: &Message) -> Vec<String> {
    wrap_text(&format_in_english(message))
}

fn wrap_text(text: &str) -> Vec<String> {
    wrap_to_width(text, LINE_WIDTH)
}

fn wrap_to_width(text: &str, width: usize) -> Vec<String> {
    // Names, paths and cells are never split, so that they can be searched for and copied.
    let options = textwrap::Options::new(width)
        .break_words(false)
        .word_separator(textwrap::WordSeparator::AsciiSpace)
        .word_splitter(textwrap::WordSplitter::NoHyphenation)
        .wrap_algorithm(textwrap::WrapAlgorithm::FirstFit);
    textwrap::wrap(&replace_control_characters(text), options)
        .into_iter()
        .map(String::from)
        .collect()
}
