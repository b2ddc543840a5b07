//! The `check` command: its flags, progress display and output. `noughts-runner` does the checking.

mod grade;
mod grade_table;
mod gradescope;
mod options;
mod progress;
mod row;
mod text;

use super::search::write_json;
use crate::exit::{self, Status};
use crate::terminal::Palette;
use anyhow::{Result, bail, ensure};
use noughts_io::output::{OutputFile, is_same_file};
use noughts_runner::check::check_command;
use noughts_runner::grading::check_program;
use options::Options;
use progress::create_progress_callback;
use row::Row;
use std::ffi::OsString;
use std::io::{self, Write};
use std::path::PathBuf;

const EXAMPLES: &str = "\
Examples:
  noughts check tictactoe.py
  noughts check sketch.js minimax.js
  noughts check bot.py --function choose --marks 1,2,0 --side o
  noughts check --each submissions --csv marks.csv
  noughts check --each submissions.zip --require alpha-beta --feedback feedback
  noughts check submission --gradescope results.json
  noughts check --play -- ruby game.rb
  noughts check -- ./my-bot

This runs the code, in a scratch copy of its directory. The report says what else confined it.";

/// Check a tic-tac-toe game or bot, and find its bug
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Check {
    /// A game or a bot, unchanged, or its directory: Python, a notebook, JavaScript, HTML, Java, C or C++
    #[arg(value_name = "FILE", required_unless_present = "command")]
    files: Vec<PathBuf>,

    /// A program that reads lines such as `x../.o./... x` and answers each with a cell, such as b3
    #[arg(last = true, conflicts_with_all = ["files", "each", "function", "marks", "side", "layout", "numbering", "returns"])]
    command: Vec<OsString>,

    /// Play COMMAND as a console game, through its own prompts
    #[arg(long, requires = "command")]
    play: bool,

    /// Write the table as CSV
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,

    /// Write the table as JUnit XML
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,

    /// Print one JSON object for each bot
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    options: Options,
}

impl Check {
    pub fn run(self) -> Result<Status> {
        let check_options = self.options.to_check_options(exit::create_interrupt_token())?;
        let exports = grade_table::Exports::create(self.csv.as_deref(), self.junit.as_deref())?;
        if self.options.each {
            return grade_table::grade_class(
                &self.files,
                &self.options,
                &check_options,
                self.json,
                exports,
            );
        }
        let exports = exports.validate(&self.files, &self.options)?;
        let results_file = self.create_results_file()?;
        let mut on_progress = create_progress_callback(true);
        let outcome = if self.command.is_empty() {
            check_program(&self.files, &check_options, &mut on_progress)
        } else {
            check_command(&self.command, self.play, &check_options, &mut on_progress)
        };
        let row = Row::new(outcome.files.join(" "), Vec::new(), outcome, &self.options);
        if let Some(file) = results_file {
            file.write(&gradescope::serialize_results(&row, &self.options))?;
        }
        exports.write(std::slice::from_ref(&row))?;
        if let Err(error) = &row.report {
            bail!(text::format_error(error));
        }
        let mut stdout = io::stdout();
        if self.json {
            write_json(&mut stdout, &row.to_json())?;
        } else {
            let (palette, style) = (Palette::from_stream(&stdout), self.options.get_report_style());
            writeln!(stdout, "{}", row.format_report(palette, style))?;
            if let Some(grade) = row.grade.as_ref().filter(|_| self.options.is_scored()) {
                writeln!(stdout, "\n{}", grade.format_text())?;
            }
        }
        Ok(row.get_status())
    }

    fn create_results_file(&self) -> Result<Option<OutputFile>> {
        let Some(path) = &self.options.gradescope else { return Ok(None) };
        let mut other_paths = self.csv.iter().chain(&self.junit).chain(&self.files);
        ensure!(
            !other_paths.any(|other_path| is_same_file(path, other_path)),
            "--gradescope {} names a file that is also an input or another output",
            path.display()
        );
        gradescope::create_results_file(path, self.options.force).map(Some)
    }
}
