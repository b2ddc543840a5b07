//! The flags that control how each bot is checked.

use super::grade::{Requirement, Weights};
use super::text::ReportDetail;
use anyhow::{Context, Result, bail};
use clap::ValueEnum;
use noughts_checker::{BoardLayout, Numbering, Overrides, PlayableSides, ReturnKind};
use noughts_engine::{Side, Stop};
use noughts_io::units;
use noughts_runner::check::CheckOptions;
use serde_json::Value;
use std::path::PathBuf;
use std::time::Duration;

const FIX_TIME_VARIABLE: &str = "NOUGHTS_FIX_TIME";
const DEFAULT_FIX_TIME_BUDGET: Duration = Duration::from_secs(45);

#[derive(clap::Args)]
pub struct Options {
    /// Check each student's work in a directory or zip archive, into one table
    #[arg(long)]
    pub each: bool,

    /// Let an output replace a file that noughts did not write, was edited, or has more grades
    #[arg(long)]
    pub force: bool,

    /// Fail a perfect bot that was not observed to search in this way
    #[arg(long, value_enum, value_name = "SEARCH", help_heading = "Grading")]
    pub require: Option<Requirement>,

    /// The points for partial credit [default: helpers=10,legal-moves=15,takes-wins=15,blocks=15,never-loses=15,perfect=20,prunes=10]
    #[arg(long, value_name = "NAME=POINTS,…", value_parser = Weights::parse, help_heading = "Grading")]
    pub weights: Option<Weights>,

    /// Write Gradescope's results.json for one bot
    #[arg(long, value_name = "FILE", conflicts_with = "each", help_heading = "Grading")]
    pub gradescope: Option<PathBuf>,

    /// Write one report file for each student into this directory
    #[arg(long, value_name = "DIR", requires = "each", help_heading = "Grading")]
    pub feedback: Option<PathBuf>,

    /// How to show a fix [default: hint for --feedback and --gradescope, otherwise diff]
    #[arg(long, value_enum, help_heading = "Grading")]
    fix: Option<FixFlag>,

    /// The function that chooses the move
    #[arg(long, value_name = "NAME", help_heading = "How to call the bot")]
    function: Option<String>,

    /// How the board spells X, O and an empty cell, such as X,O,None or 1,-1,0; `index` for a cell's own number
    #[arg(long, value_name = "X,O[,EMPTY]", allow_hyphen_values = true, value_parser = parse_marks, help_heading = "How to call the bot")]
    marks: Option<([Value; 2], Option<Value>)>,

    /// The side that the bot plays
    #[arg(long, value_enum, ignore_case = true, help_heading = "How to call the bot")]
    side: Option<SideFlag>,

    /// board[row][column], board[column][row], or nine cells in one list
    #[arg(long, value_enum, help_heading = "How to call the bot")]
    layout: Option<LayoutFlag>,

    /// How the bot counts its move; `swapped` is against the board's own order
    #[arg(long, value_enum, help_heading = "How to call the bot")]
    numbering: Option<NumberingFlag>,

    /// Whether the function gives a move, or a value that is positive if O wins
    #[arg(long, value_enum, help_heading = "How to call the bot")]
    returns: Option<ReturnsFlag>,

    /// The most time for one move; a new process gets 10 s more to start [default: up to 120 on the empty board, and less later]
    #[arg(long, value_name = "SECONDS", value_parser = units::parse_duration)]
    timeout: Option<Duration>,

    /// The most time for one bot's whole check
    #[arg(long, value_name = "SECONDS", value_parser = units::parse_duration)]
    time: Option<Duration>,

    /// The most time to search for the fix of a flawed bot; 0 skips the search [default: NOUGHTS_FIX_TIME, or 45]
    #[arg(long, value_name = "SECONDS", value_parser = units::parse_duration)]
    fix_time: Option<Duration>,

    /// Print every section of the report
    #[arg(long)]
    verbose: bool,

    /// Copies of the bot to run at once, from 1 to 256 [default: one for each core]
    #[arg(long, visible_alias = "jobs", value_name = "N", value_parser = clap::value_parser!(u16).range(1..=256))]
    threads: Option<u16>,
}

/// Parses `X,O[,EMPTY]` into the two marks and the optional value of an empty cell.
fn parse_marks(text: &str) -> Result<([Value; 2], Option<Value>)> {
    let parse_value = |text: &str| match text.trim() {
        "None" | "none" | "undefined" => Value::Null,
        "" => text.into(),
        trimmed => {
            serde_json::from_str(&trimmed.replace('\'', "\"")).unwrap_or_else(|_| trimmed.into())
        }
    };
    match &text.split(',').map(parse_value).collect::<Vec<_>>()[..] {
        [x_mark, o_mark, blank @ ..] if x_mark != o_mark && blank.len() < 2 => {
            Ok(([x_mark.clone(), o_mark.clone()], blank.first().cloned()))
        }
        _ => {
            bail!("give different marks for X and O, and perhaps the empty cell, such as X,O,None")
        }
    }
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum FixFlag {
    /// The line before and after the change
    Diff,
    /// The line, and the kind of change that it needs
    Hint,
}

#[derive(Clone, Copy, ValueEnum)]
enum SideFlag {
    X,
    O,
    Both,
}

#[derive(Clone, Copy, ValueEnum)]
enum LayoutFlag {
    Rows,
    Columns,
    Flat,
}

#[derive(Clone, Copy, ValueEnum)]
enum NumberingFlag {
    #[value(name = "from-0")]
    From0,
    #[value(name = "from-1")]
    From1,
    Swapped,
    #[value(name = "swapped-from-1")]
    SwappedFrom1,
}

#[derive(Clone, Copy, ValueEnum)]
enum ReturnsFlag {
    Move,
    Value,
}

impl Options {
    /// The style for the person who runs the check.
    pub fn get_report_style(&self) -> ReportDetail {
        ReportDetail { shows_diff: self.fix != Some(FixFlag::Hint), is_verbose: self.verbose }
    }

    /// The style for the files that students receive.
    pub fn get_student_style(&self) -> ReportDetail {
        ReportDetail { shows_diff: self.fix == Some(FixFlag::Diff), is_verbose: self.verbose }
    }

    pub fn get_weights(&self) -> Weights {
        self.weights.clone().unwrap_or_default()
    }

    /// Whether the flags ask for points, and not only for a verdict.
    pub fn is_scored(&self) -> bool {
        self.each || self.weights.is_some() || self.gradescope.is_some()
    }

    /// Converts the flags to the runner's settings, with `stop` as the cancellation token.
    /// Fails if `NOUGHTS_FIX_TIME` is not a duration.
    pub fn to_check_options(&self, stop: Stop) -> Result<CheckOptions> {
        let fix_time_budget = match (self.fix_time, std::env::var(FIX_TIME_VARIABLE)) {
            (Some(budget), _) => budget,
            (None, Ok(text)) => units::parse_duration(&text).context(FIX_TIME_VARIABLE)?,
            (None, Err(_)) => DEFAULT_FIX_TIME_BUDGET,
        };
        Ok(CheckOptions {
            overrides: self.to_overrides(),
            process_count: units::resolve_thread_count(self.threads),
            move_timeout: self.timeout,
            check_timeout: self.time,
            fix_time_budget,
            counts_all_faults: self.is_scored(),
            stop,
        })
    }

    fn to_overrides(&self) -> Overrides {
        let (marks, blank) = self.marks.clone().unzip();
        Overrides {
            function: self.function.clone(),
            marks,
            blank: blank.flatten(),
            sides: self.side.map(|side| match side {
                SideFlag::X => PlayableSides::Only(Side::X),
                SideFlag::O => PlayableSides::Only(Side::O),
                SideFlag::Both => PlayableSides::Both,
            }),
            layout: self.layout.map(|layout| match layout {
                LayoutFlag::Rows => BoardLayout::Rows,
                LayoutFlag::Columns => BoardLayout::Columns,
                LayoutFlag::Flat => BoardLayout::Flat,
            }),
            numbering: self.numbering.map(|flag| Numbering {
                is_one_based: matches!(flag, NumberingFlag::From1 | NumberingFlag::SwappedFrom1),
                is_transposed: matches!(flag, NumberingFlag::Swapped | NumberingFlag::SwappedFrom1),
            }),
            returns: self.returns.map(|returns| match returns {
                ReturnsFlag::Move => ReturnKind::Move,
                ReturnsFlag::Value => ReturnKind::Value,
            }),
            ..Overrides::default()
        }
    }
}
