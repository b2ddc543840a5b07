use crate::interrupt;
use crate::position::Position;
use crate::session::{convert_error, open_session};
use noughts_api::analysis;
use noughts_api::values::{AnalysisJson, SolutionJson};
use noughts_checkpoint::{Event, Request};
use noughts_engine as engine;
use pyo3::prelude::*;
use std::path::PathBuf;
use std::time::Duration;
use std::{mem, thread};

/// A larger table is freed on a background thread, so that the caller does not block.
const BACKGROUND_DROP_THRESHOLD_BYTES: usize = 16 << 20;

#[pyclass(module = "noughts._native")]
pub struct Solver(engine::Solver);

#[pymethods]
impl Solver {
    #[new]
    fn new(thread_count: usize, memory_bytes: usize) -> Self {
        Self(engine::Solver::new().threads(thread_count).memory(memory_bytes))
    }

    fn solve(
        &mut self,
        py: Python,
        position: &Position,
        timeout_seconds: Option<f64>,
        max_nodes: Option<u64>,
        needs_plies: bool,
    ) -> PyResult<String> {
        let Position(position) = position;
        let solution = interrupt::run_search(py, position, |stop| {
            let limits = interrupt::create_limits(
                timeout_seconds.map(Duration::from_secs_f64),
                max_nodes,
                stop,
            );
            if needs_plies {
                self.0.solve_with_distance(position, &limits)
            } else {
                self.0.solve(position, &limits)
            }
        })?;
        Ok(to_json(&SolutionJson::new(position, &solution)))
    }

    fn analyse(
        &mut self,
        py: Python,
        position: &Position,
        timeout_seconds: f64,
    ) -> PyResult<String> {
        let (Position(position), timeout) = (position, Duration::from_secs_f64(timeout_seconds));
        let (analysis, estimate) = interrupt::run_search(py, position, |stop| {
            analysis::analyse_position(&mut self.0, position, timeout, stop, &mut |_, _| {})
        })?;
        Ok(to_json(&AnalysisJson::new(position, &analysis, estimate.as_ref())))
    }

    /// Returns the solution's JSON, and whether the proof was written to `path`. `on_notice` is called
    /// with each message about the checkpoint.
    #[expect(clippy::too_many_arguments)]
    fn solve_with_proof(
        &mut self,
        py: Python,
        position: &Position,
        timeout_seconds: Option<f64>,
        max_nodes: Option<u64>,
        needs_plies: bool,
        path: PathBuf,
        force: bool,
        on_notice: Py<PyAny>,
    ) -> PyResult<(String, bool)> {
        let (Position(position), solver) = (position, &mut self.0);
        let show_notice = |notice: &str| {
            Python::try_attach(|py| {
                if let Err(error) = on_notice.call1(py, (notice,)) {
                    error.write_unraisable(py, None);
                }
            });
        };
        interrupt::run_interruptibly(py, |stop| {
            let timeout = timeout_seconds.map(Duration::from_secs_f64);
            let request = Request { timeout, max_nodes, stop: stop.clone(), needs_plies };
            let mut session = open_session(position, None, Some(&path), force)?;
            let solution = session.solve(solver, &request, &mut |event| {
                if let Event::Notice(notice) = event {
                    show_notice(notice);
                }
            });
            let result = solution.and_then(|solution| {
                let is_written =
                    solution.outcome.is_some() && session.write_proof(solver, &request)?;
                Ok((to_json(&SolutionJson::new(position, &solution)), is_written))
            });
            session
                .take_notices()
                .iter()
                .chain(&session.close())
                .for_each(|text| show_notice(text));
            result.map_err(convert_error)
        })?
    }
}

impl Drop for Solver {
    fn drop(&mut self) {
        if self.0.memory_used() > BACKGROUND_DROP_THRESHOLD_BYTES {
            let solver = mem::take(&mut self.0);
            // If spawning fails, the closure is dropped here, which frees the table.
            thread::Builder::new().spawn(move || drop(solver)).ok();
        }
    }
}

pub fn to_json(value: &impl serde::Serialize) -> String {
    serde_json::to_string(value).expect("all map keys are strings")
}
