//! The command line's checkpoint, for a solve whose jobs run on remote workers.

use crate::errors::{self, CheckpointError};
use crate::interrupt;
use crate::jobs::{Job, Report};
use crate::position::Position;
use crate::session::{convert_error, open_session};
use crate::solver::to_json;
use noughts_api::values::SolutionJson;
use noughts_checkpoint::{self as checkpoint, Request, Session};
use noughts_engine::Solver;
use pyo3::prelude::*;
use std::path::PathBuf;
use std::time::Duration;

/// The session is `None` after `close`.
#[pyclass(module = "noughts._native")]
pub struct Checkpoint(Option<Session>);

#[pymethods]
impl Checkpoint {
    /// Without `directory`, the checkpoint is named after `proof_path`, or else temporary.
    #[new]
    #[pyo3(signature = (directory, position, proof_path = None, force = false))]
    fn new(
        py: Python,
        directory: Option<PathBuf>,
        position: &Position,
        proof_path: Option<PathBuf>,
        force: bool,
    ) -> PyResult<Self> {
        py.detach(|| {
            let mut session =
                open_session(&position.0, directory.as_deref(), proof_path.as_deref(), force)?;
            session.ensure_checkpoint().map_err(convert_error)?;
            Ok(Self(Some(session)))
        })
    }

    fn take_notices(&mut self) -> PyResult<Vec<String>> {
        Ok(self.get_session()?.take_notices())
    }

    fn format_progress(&mut self) -> PyResult<String> {
        Ok(checkpoint::format_progress(self.get_checkpoint()?.plan()))
    }

    fn is_solved(&mut self) -> PyResult<bool> {
        Ok(self.get_checkpoint()?.plan().get_outcome().is_some())
    }

    fn take_next_job(
        &mut self,
        worker_count: usize,
        last_job: Option<&Job>,
    ) -> PyResult<Option<Job>> {
        Ok(self.get_checkpoint()?.take_next_job(worker_count, last_job.map(|job| &job.0)).map(Job))
    }

    fn requeue_job(&mut self, job: &Job) -> PyResult<()> {
        self.get_checkpoint()?.requeue_job(&job.0);
        Ok(())
    }

    /// Stores a `report` that has passed `Job.validate_report`.
    fn add_report(&mut self, report: &Report) -> PyResult<()> {
        self.get_checkpoint()?
            .add_report(&report.0)
            .map_err(errors::map_to_exception(CheckpointError::new_err))
    }

    /// Returns the solution so far as the command's JSON and as its text.
    fn format_result(&mut self, py: Python, elapsed_seconds: f64) -> PyResult<(String, String)> {
        let plan = self.get_checkpoint()?.plan();
        let mut solution = interrupt::run_interruptibly(py, |_| Solver::new().get_solution(plan))?;
        solution.elapsed = Duration::from_secs_f64(elapsed_seconds);
        let position = plan.position();
        Ok((
            to_json(&SolutionJson::new(position, &solution)),
            checkpoint::format_result(position, &solution),
        ))
    }

    /// Writes the proof of a solved position. Returns `false` if no proof was requested.
    fn write_proof(&mut self, py: Python) -> PyResult<bool> {
        let session = self.get_session()?;
        let is_written = interrupt::run_interruptibly(py, |stop| {
            let request = Request { stop: stop.clone(), ..Request::default() };
            session.write_proof(&mut Solver::new(), &request)
        })?;
        is_written.map_err(convert_error)
    }

    /// Releases the directory. If unfinished work remains there, returns a message that names it.
    fn close(&mut self) -> Option<String> {
        self.0.take()?.close()
    }
}

impl Checkpoint {
    fn get_session(&mut self) -> PyResult<&mut Session> {
        self.0.as_mut().ok_or_else(|| CheckpointError::new_err("the checkpoint is closed"))
    }

    fn get_checkpoint(&mut self) -> PyResult<&mut checkpoint::Checkpoint> {
        self.get_session()?.ensure_checkpoint().map_err(convert_error)
    }
}
