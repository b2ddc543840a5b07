//! Searches and formats the rows of one job at a time.

use crate::job_queue::{JobOutput, is_small_board};
use crate::output_format::OutputFormat;
use crate::search::Search;
use crate::status::Status;
use noughts_dataset::batch::BatchRow;
use noughts_engine::{Position, Solver};
use std::collections::HashMap;

/// The transposition table size that a solver retains between jobs.
const RETAINED_TABLE_BYTES: usize = 16 << 20;
/// Exceeds the 10,956 positions of tic-tac-toe with either side first.
const MAX_CACHED_RESULT_COUNT: usize = 14_000;

pub struct Worker<'a> {
    search: &'a Search,
    output_format: OutputFormat,
    input_name: &'a str,
    solver: Solver,
    /// The formatted complete results of small boards, which a long table must repeat.
    cached_results: HashMap<Position, Vec<u8>, foldhash::fast::RandomState>,
}

impl<'a> Worker<'a> {
    /// Creates a worker whose solver uses at most `memory_bytes`. `input_name` is for messages.
    pub fn new(
        search: &'a Search,
        output_format: OutputFormat,
        input_name: &'a str,
        memory_bytes: usize,
    ) -> Self {
        let solver = Solver::new().memory(memory_bytes);
        Self { search, output_format, input_name, solver, cached_results: HashMap::default() }
    }

    /// Returns the output for `batch_rows`, up to an interruption. Each search uses `thread_count`
    /// threads.
    pub fn run_job(&mut self, batch_rows: &[BatchRow], thread_count: usize) -> JobOutput {
        self.solver.trim(RETAINED_TABLE_BYTES);
        self.solver = std::mem::take(&mut self.solver).threads(thread_count);
        let mut output = JobOutput {
            stdout_bytes: Vec::new(),
            warnings: Vec::new(),
            status: Status::Done,
            last_line: None,
            is_interrupted: false,
        };
        let stop = self.search.get_stop();
        for batch_row in batch_rows.iter().take_while(|_| !stop.is_stopped()) {
            output.last_line = Some(batch_row.line);
            output.warnings.extend(batch_row.note.map(|note| self.format_note(batch_row, note)));
            match &batch_row.position {
                Ok(position) => self.append_result(&mut output, batch_row, position),
                Err(error) => self.append_error(&mut output, batch_row, error),
            }
        }
        output.is_interrupted = stop.is_stopped();
        output
    }

    fn append_result(&mut self, output: &mut JobOutput, batch_row: &BatchRow, position: &Position) {
        let buffer = &mut output.stdout_bytes;
        if let Some(formatted_result) = self.cached_results.get(position) {
            return self.output_format.write_row(buffer, Some(batch_row), formatted_result, None);
        }
        let result = self.search.run(&mut self.solver, position);
        let (status, note) = (result.get_status(), result.describe_incomplete_result());
        let error =
            (status == Status::Incomplete).then(|| match self.search.get_stop().is_stopped() {
                true => "interrupted before the search finished",
                false => "--time expired before the search finished",
            });
        let formatted_result = self.output_format.format_result(position, &result, true);
        self.output_format.write_row(buffer, Some(batch_row), &formatted_result, error);
        output.status = output.status.max(status);
        if let Some(note) = note {
            output.warnings.push(self.format_note(batch_row, &note));
        } else if status == Status::Done
            && is_small_board(batch_row)
            && self.cached_results.len() < MAX_CACHED_RESULT_COUNT
        {
            self.cached_results.insert(position.clone(), formatted_result);
        }
    }

    fn append_error(&self, output: &mut JobOutput, batch_row: &BatchRow, error: &anyhow::Error) {
        output.status = Status::BadInput;
        output.warnings.push(format!(
            "error: {}, {}",
            self.input_name,
            batch_row.format_error(error)
        ));
        self.output_format.write_error(&mut output.stdout_bytes, batch_row, &format!("{error:#}"));
    }

    fn format_note(&self, batch_row: &BatchRow, note: &str) -> String {
        format!("note: {}, line {}: {note}", self.input_name, batch_row.line)
    }
}
