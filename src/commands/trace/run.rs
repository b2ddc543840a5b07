//! Selects the output of `noughts trace`.

use super::directory::OutputDirectory;
use super::flags::{Format, Trace};
use super::homework::write_homework;
use super::render::{
    create_limit_error, get_renderer, render_search, suggest_smaller_search, write_slides,
};
use super::source::Source;
use super::{json, text};
use crate::exit::Status;
use anyhow::{Result, ensure};
use noughts_trace::{MAX_COUNTED_NODE_COUNT, comparison, summarise_search};
use std::io::{self, BufWriter, Write};

impl Trace {
    pub fn run(self) -> Result<Status> {
        let mut output = BufWriter::new(io::stdout().lock());
        if let Some(path) = &self.output {
            let directory = OutputDirectory::new(path, self.force)?;
            let description = match &self.students {
                Some(roster_path) => write_homework(&self, roster_path, &directory)?,
                None => write_slides(
                    &Source::from_flags(&self)?.problem,
                    self.get_format(),
                    &directory,
                )?,
            };
            write!(output, "Wrote {}. {description}", path.display())?;
        } else {
            self.write_search(Source::from_flags(&self)?, &mut output)?;
        }
        output.flush()?;
        Ok(Status::Done)
    }

    fn write_search(&self, mut source: Source, output: &mut impl Write) -> Result<()> {
        let format = self.get_format();
        let (is_drawing, is_json) = (get_renderer(format).is_some(), format == Format::Json);
        ensure!(
            is_drawing || !self.sheet,
            "--sheet requires a drawing format: add --format svg or --format tikz"
        );
        for (is_set, flag) in [(self.summary, "--summary"), (self.compare, "--compare")] {
            ensure!(
                !(is_set && is_drawing),
                "{flag} cannot be drawn: remove it, or use --format text or --format json"
            );
        }
        if self.compare {
            let counts: Vec<_> =
                comparison::count_nodes_by_variant(&source.problem, MAX_COUNTED_NODE_COUNT)
                    .collect();
            let write_output =
                if is_json { json::write_comparison } else { text::write_comparison };
            return write_output(output, &source, &counts);
        }
        if self.summary {
            let summary =
                summarise_search(&mut source.problem, MAX_COUNTED_NODE_COUNT).map_err(|limit| {
                    create_limit_error(&limit, suggest_smaller_search(&source.problem))
                })?;
            let write_output = if is_json { json::write_summary } else { text::write_summary };
            return write_output(output, &source, &summary);
        }
        let is_sheet = self.sheet || self.blank || source.seed.is_some();
        render_search(output, &source, format, self.blank, is_sheet)
    }
}
