use crate::errors::{self, IllegalMoveError};
use crate::interrupt;
use crate::position::{Position, to_index};
use noughts_engine::{self as engine, Level};
use pyo3::prelude::*;
use std::time::Duration;

#[pyclass(module = "noughts._native")]
pub struct Opponent {
    player: engine::Opponent,
    level: Level,
}

#[pymethods]
impl Opponent {
    #[new]
    fn new(level: &str, seed: u64) -> PyResult<Self> {
        let level = level.parse().map_err(errors::from_engine_error)?;
        Ok(Self {
            player: engine::Opponent::new(level, seed).with_book(&noughts::BOOK, None),
            level,
        })
    }

    #[getter]
    fn get_level(&self) -> String {
        self.level.to_string()
    }

    fn choose_move(
        &mut self,
        py: Python,
        position: &Position,
        timeout_seconds: Option<f64>,
        max_nodes: Option<u64>,
    ) -> PyResult<usize> {
        let Position(position) = position;
        let choice = interrupt::run_search(py, position, |stop| {
            let limits = interrupt::create_limits(
                timeout_seconds.map(Duration::from_secs_f64),
                max_nodes,
                stop,
            );
            self.player.choose(position, &limits)
        })?;
        let choice = choice
            .ok_or_else(|| IllegalMoveError::new_err("there is no move: the game is over"))?;
        Ok(to_index(position.rules(), choice.cell))
    }
}
