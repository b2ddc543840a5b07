//! The flags that `solve` and `analyse` share.

use crate::exit::Status;
use anyhow::Result;
use noughts_dataset::batch::Batch;
use noughts_dataset::{LayoutArgs, PositionArgs, SourceBytes};
use noughts_engine::{Position, Solver};
use noughts_io::console::print_to_stderr;
use noughts_io::units;
use noughts_output::{OutputFormat, OutputProgress, Palette, Search, SearchResult, WorkerPool};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

#[derive(clap::Args)]
pub struct SearchArgs {
    #[command(flatten)]
    pub position_args: PositionArgs,

    /// Read many positions: one a line; a CSV, TSV, .xlsx, ARFF or JSON table; drawings; or .psq or
    /// SGF records. `-` is stdin
    #[arg(long, short, value_name = "FILE", conflicts_with_all = ["position", "moves"])]
    pub input: Option<PathBuf>,

    #[command(flatten)]
    layout: LayoutArgs,

    /// The most time for each position, such as 90, 90s, 15m or 2h [default: none for solve, 10 for
    /// analyse]
    #[arg(long, value_name = "TIME", value_parser = units::parse_duration)]
    pub time: Option<Duration>,

    /// From 1 to 256 [default: every core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=256))]
    threads: Option<u16>,

    /// The most memory for the search, such as 512M or 4G
    #[arg(long, value_name = "SIZE", default_value = "1G", value_parser = units::parse_byte_size)]
    pub memory: usize,

    /// Print one JSON object a line
    #[arg(long)]
    json: bool,

    /// Print a CSV row for each row: its own columns, then game, position, turn, result, best, plies
    /// and error
    #[arg(long, conflicts_with = "json")]
    csv: bool,
}

impl SearchArgs {
    /// Creates a solver for a single position, with a limit of `memory_bytes`. It is never dropped.
    pub fn create_solver(&self, memory_bytes: usize) -> &'static mut Solver {
        let thread_count = units::resolve_thread_count(self.threads);
        // Freeing a large table piece by piece would overrun the time limit; exiting frees it at once.
        Box::leak(Box::new(Solver::new().threads(thread_count).memory(memory_bytes)))
    }

    fn get_output_format(&self, palette: Palette) -> OutputFormat {
        match (self.json, self.csv) {
            (true, _) => OutputFormat::Json,
            (_, true) => OutputFormat::Csv,
            _ => OutputFormat::Text(palette),
        }
    }

    /// Writes `result` for `position` to `writer`, and returns the exit status.
    pub fn print_result(
        &self,
        writer: &mut dyn Write,
        palette: Palette,
        position: &Position,
        result: &SearchResult,
    ) -> Result<Status> {
        let (output_format, mut buffer) = (self.get_output_format(palette), Vec::new());
        output_format.write_header(&mut buffer, Vec::new(), &SourceBytes::default());
        let formatted_result = output_format.format_result(position, result, false);
        output_format.write_row(&mut buffer, None, &formatted_result, None);
        writer.write_all(&buffer)?;
        writer.flush()?;
        if let Some(message) = result.describe_incomplete_result() {
            print_to_stderr(message);
        }
        Ok(result.get_status())
    }

    /// Runs `search` on each row of the file at `path`. An invalid row is reported, and does not
    /// stop the batch.
    pub fn run_batch(&self, path: &Path, search: Search) -> Result<Status> {
        let stop = search.get_stop();
        let progress = OutputProgress::start_monitor(stop.clone())?;
        let batch = Batch::open(path, &self.position_args, &self.layout)?;
        let pool = WorkerPool {
            thread_count: units::resolve_thread_count(self.threads),
            memory_bytes: self.memory,
            output_format: self.get_output_format(Palette::from_stream(&io::stdout())),
            stop: stop.clone(),
            progress,
        };
        pool.run_batch(batch, search)
    }
}

/// Writes `value` as one line of JSON, in a single write.
pub fn write_json(writer: &mut dyn Write, value: &impl serde::Serialize) -> io::Result<()> {
    writer.write_all((serde_json::to_string(value)? + "\n").as_bytes())
}
