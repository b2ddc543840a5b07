//! Parses games, durations and byte sizes in the syntax of the command's flags.

use crate::errors::{self, InputError};
use noughts_engine::Rules;
use noughts_io::units;
use pyo3::prelude::*;
use std::sync::LazyLock;

#[pyfunction]
pub fn parse_game(text: &str) -> PyResult<(usize, usize, usize)> {
    let rules = Rules::read(text).map_err(errors::from_engine_error)?;
    Ok((rules.cols(), rules.rows(), rules.k()))
}

#[pyfunction]
pub fn parse_seconds(text: &str) -> PyResult<f64> {
    let duration = units::parse_duration(text);
    Ok(duration
        .map_err(|error| InputError::new_err(format!("time={text}: {error}")))?
        .as_secs_f64())
}

#[pyfunction]
pub fn parse_byte_size(text: &str) -> PyResult<usize> {
    units::parse_byte_size(text)
        .map_err(|error| InputError::new_err(format!("memory={text}: {error}")))
}

/// Returns the number of available cores. It is cached, because the query takes longer than a small
/// search.
#[pyfunction]
pub fn get_core_count() -> usize {
    static CORE_COUNT: LazyLock<usize> = LazyLock::new(|| units::resolve_thread_count(None));
    *CORE_COUNT
}
