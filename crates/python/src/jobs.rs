//! The jobs and reports of a job-level search, and the worker that runs them.

use crate::errors::{self, InputError, InvalidProofError};
use crate::interrupt;
use noughts_checkpoint::{decode_job, decode_report, encode_job, encode_report, validate_report};
use noughts_engine::{Rules, Stop, job_level};
use pyo3::prelude::*;

/// Identifies a node of the plan: the attacker, and the moves from the root.
type NodeId = (&'static str, Vec<u16>);

#[pyclass(frozen, module = "noughts._native")]
pub struct Job(pub job_level::Job);

#[pymethods]
impl Job {
    #[new]
    fn new(bytes: &[u8]) -> PyResult<Self> {
        decode_job(bytes).map(Self).map_err(errors::map_to_exception(InputError::new_err))
    }

    fn to_bytes(&self) -> PyResult<Vec<u8>> {
        encode_job(&self.0).map_err(errors::map_to_exception(InputError::new_err))
    }

    #[getter]
    fn get_game(&self) -> (usize, usize, usize) {
        let rules = self.0.position.rules();
        (rules.cols(), rules.rows(), rules.k())
    }

    #[getter]
    fn get_node_id(&self) -> NodeId {
        to_node_id(&self.0.path)
    }

    /// Raises `InvalidProofError` unless `report` matches this job and all its proofs are valid.
    fn validate_report(&self, py: Python, report: &Report) -> PyResult<()> {
        interrupt::run_interruptibly(py, |_| validate_report(&self.0, &report.0))?
            .map_err(errors::map_to_exception(InvalidProofError::new_err))
    }
}

#[pyclass(frozen, module = "noughts._native")]
pub struct Report(pub job_level::Report);

#[pymethods]
impl Report {
    #[new]
    fn new(bytes: &[u8]) -> PyResult<Self> {
        decode_report(bytes).map(Self).map_err(errors::map_to_exception(InvalidProofError::new_err))
    }

    #[getter]
    fn get_node_id(&self) -> NodeId {
        to_node_id(&self.0.path)
    }

    #[getter]
    fn get_node_count(&self) -> u64 {
        self.0.node_count
    }

    #[getter]
    fn get_elapsed_seconds(&self) -> f32 {
        self.0.seconds
    }
}

#[pyclass(frozen, module = "noughts._native")]
pub struct Worker {
    worker: job_level::Worker,
    stop: Stop,
}

#[pymethods]
impl Worker {
    #[new]
    fn new(
        game: (usize, usize, usize),
        memory_bytes: usize,
        thread_count: usize,
    ) -> PyResult<Self> {
        let rules = Rules::new(game.0, game.1, game.2).map_err(errors::from_engine_error)?;
        Ok(Self {
            worker: job_level::Worker::new(rules, memory_bytes, thread_count),
            stop: Stop::new(),
        })
    }

    /// Runs `job`, which must be of this worker's game. Returns the encoded report, or `None` after
    /// `cancel_jobs`.
    fn run_job(&self, py: Python, job: &Job) -> PyResult<Option<Vec<u8>>> {
        let report = interrupt::run_interruptibly(py, |_| self.worker.run_job(&job.0, &self.stop))?;
        let bytes = report.as_ref().map(encode_report).transpose();
        bytes.map_err(errors::map_to_exception(InvalidProofError::new_err))
    }

    fn cancel_jobs(&self) {
        self.stop.stop();
    }
}

fn to_node_id(node: &job_level::NodePath) -> NodeId {
    (node.attacker.as_str(), node.moves.clone())
}
