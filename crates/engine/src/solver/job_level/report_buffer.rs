//! An in-memory buffer for the reports of a guided search inside an ordinary solve. It holds them
//! until the proof is written, or a checkpoint takes them.

use super::coordinator::JobCoordinator;
use super::job::Report;
use super::worker_pool;
use crate::game::{Outcome, Position};
use crate::solver::portfolio::context::SolverContext;
use crate::solver::portfolio::value_search::ValueSearch;
use crate::solver::proof::error::ProofError;
use std::io::{Cursor, Write};

/// A job-level search with no checkpoint, whose reports are buffered.
pub struct GuidedSearch {
    coordinator: JobCoordinator,
    buffer: ReportBuffer,
}

#[derive(Default)]
struct ReportBuffer {
    /// Each report without its steps, and the length of those.
    reports: Vec<(Report, usize)>,
    /// The steps of all `reports`, concatenated.
    steps: Vec<u8>,
    byte_count: usize,
    /// Whether a report was dropped. The outcome can still be found, but not the proof.
    has_overflowed: bool,
}

impl ReportBuffer {
    /// Adds `report` unless the buffer would exceed `max_bytes`. Returns the offset of its steps.
    fn push(&mut self, report: &Report, max_bytes: usize) -> u64 {
        let (offset, length) = (self.steps.len(), report.steps.len());
        self.byte_count = self.byte_count.saturating_add(
            length
                + size_of::<Report>()
                + size_of_val(&report.results[..])
                + size_of_val(&report.estimates[..]),
        );
        self.has_overflowed = self.has_overflowed
            || self.byte_count > max_bytes
            || self.steps.try_reserve(length).is_err();
        if !self.has_overflowed {
            self.steps.extend_from_slice(&report.steps);
            self.reports.push((Report { steps: Vec::new(), ..report.clone() }, length));
        }
        offset as u64
    }
}

impl GuidedSearch {
    /// Returns `None` unless `position` is sparse enough for a guided search.
    pub fn from_sparse_position(position: &Position) -> Option<Self> {
        let coordinator = JobCoordinator::new(position.clone());
        coordinator.is_guided().then(|| Self { coordinator, buffer: ReportBuffer::default() })
    }

    pub fn is_for_position(&self, position: &Position) -> bool {
        self.coordinator.position() == position
    }

    pub fn has_solved(&self, position: &Position) -> bool {
        self.is_for_position(position) && self.coordinator.get_outcome().is_some()
    }

    pub fn has_overflowed(&self) -> bool {
        self.buffer.has_overflowed
    }

    /// Searches until the outcome is proven or a limit is reached, buffering at most
    /// `memory_bytes` of reports. Returns `false` if no worker thread could be started.
    pub fn search_outcome(
        &mut self,
        value_search: &mut ValueSearch,
        context: SolverContext,
        memory_bytes: usize,
        on_progress: &mut dyn FnMut(),
    ) -> bool {
        let Self { coordinator, buffer } = self;
        let mut store_report = |report: &Report| Ok(buffer.push(report, memory_bytes));
        // A guided job's own proofs are short, and need little memory to write.
        let run_result = worker_pool::run_jobs(
            coordinator,
            context,
            memory_bytes / 8,
            &mut store_report,
            &mut |_| on_progress(),
        );
        coordinator.copy_results_to(value_search);
        run_result.is_ok()
    }

    pub fn write_proof(&self, output: impl Write) -> Result<Outcome, ProofError> {
        if self.buffer.has_overflowed {
            return Err(ProofError::OutOfMemory);
        }
        self.coordinator.write_proof(Cursor::new(&self.buffer.steps), output)
    }

    /// Returns the buffered reports with their steps, in the order in which they were accepted.
    pub fn into_reports(self) -> impl Iterator<Item = Report> {
        let ReportBuffer { reports, steps, .. } = self.buffer;
        let mut offset = 0;
        reports.into_iter().map(move |(report, length)| {
            offset += length;
            Report { steps: steps[offset - length..offset].to_vec(), ..report }
        })
    }
}
