//! Opens a solve's proof file and checkpoint, and converts their errors to exceptions.

use crate::errors::{self, CheckpointError, InputError};
use noughts_checkpoint::{ProofOutputError, Session};
use noughts_engine::Position;
use pyo3::exceptions::PyFileExistsError;
use pyo3::prelude::*;
use std::io;
use std::path::Path;

pub fn open_session(
    position: &Position,
    directory: Option<&Path>,
    proof_path: Option<&Path>,
    force: bool,
) -> PyResult<Session> {
    if proof_path == Some(Path::new("-")) {
        return Err(InputError::new_err(
            "proof must be a file's path, not \"-\": only `noughts solve` writes a proof to stdout",
        ));
    }
    Session::open(position, directory, proof_path, force).map_err(convert_error)
}

pub fn convert_error(error: anyhow::Error) -> PyErr {
    let Some(cause) = error.downcast_ref::<ProofOutputError>() else {
        return CheckpointError::new_err(format!("{error:#}"));
    };
    match (cause.os_error_code, cause.kind) {
        (Some(code), _) => errors::from_io_error(io::Error::from_raw_os_error(code), &cause.path),
        (None, io::ErrorKind::AlreadyExists) => {
            PyFileExistsError::new_err(format!("{cause} (in Python, force=True)"))
        }
        (None, kind) => io::Error::new(kind, cause.to_string()).into(),
    }
}
