use crate::errors::{self, InvalidProofError};
use crate::interrupt;
use noughts_engine::Stop;
use noughts_verify::Error;
use pyo3::exceptions::PyMemoryError;
use pyo3::prelude::*;
use std::fs::File;
use std::io::{self, BufReader, Read};
use std::path::PathBuf;

/// A file whose reads fail once `Stop` is set. The verifier reads continuously, so that cancels it.
struct CancellableReader<'a>(File, &'a Stop);

impl Read for CancellableReader<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.1.is_stopped() { Err(io::Error::other("stopped")) } else { self.0.read(buffer) }
    }
}

/// Returns the position as complete text, the winner, the step count, and whether the proof covers
/// smaller boards. `memory_bytes` is a limit in bytes; `None` selects the verifier's default.
#[pyfunction]
pub fn verify_proof(
    py: Python,
    path: PathBuf,
    memory_bytes: Option<usize>,
) -> PyResult<(String, Option<char>, u64, bool)> {
    let result = interrupt::run_interruptibly(py, |stop| {
        let input = BufReader::new(CancellableReader(File::open(&path)?, stop));
        match memory_bytes {
            Some(max_bytes) => noughts_verify::verify_within(input, max_bytes),
            None => noughts_verify::verify(input),
        }
    })?;
    let name = path.display();
    let proved = result.map_err(|error| match error {
        Error::Io(error) => errors::from_io_error(error, &path),
        Error::OutOfMemory => PyMemoryError::new_err(format!(
            "{name} was not checked to its end: {error}; see memory="
        )),
        _ => InvalidProofError::new_err(format!("{name} is invalid, and proves nothing: {error}")),
    })?;
    let (cols, rows, k) = (proved.cols, proved.rows, proved.k);
    let position = format!("{cols},{rows},{k} {} {}", proved.position, proved.turn);
    Ok((position, proved.winner, proved.steps, proved.covers_smaller_boards))
}
