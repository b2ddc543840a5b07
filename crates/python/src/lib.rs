//! `noughts._native`, the compiled part of the Python package. It takes primitive values and
//! returns the command's JSON. The public types, and this module's stub, are in `../noughts`.

#![forbid(unsafe_code)]

mod batch;
mod checkpoint;
mod command;
mod errors;
mod interrupt;
mod jobs;
mod opponent;
mod parser;
mod position;
mod session;
mod solver;
mod units;
mod verify;

#[pyo3::pymodule]
mod _native {
    #[pymodule_export]
    use crate::{
        batch::solve_batch,
        checkpoint::Checkpoint,
        command::run_command,
        jobs::{Job, Report, Worker},
        opponent::Opponent,
        parser::PositionParser,
        position::Position,
        solver::Solver,
        units::{get_core_count, parse_byte_size, parse_game, parse_seconds},
        verify::verify_proof,
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
    #[pymodule_export]
    const NO_VALUE: i8 = crate::batch::NO_VALUE;
}
