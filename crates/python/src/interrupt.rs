//! Runs tasks with the GIL released, and cancels them on Ctrl-C.

use noughts_engine::{Limits, Position, Stop};
use pyo3::prelude::*;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;
use std::{panic, thread};

/// The searches and the proof verifier overflow the default thread stack of some platforms.
pub const THREAD_STACK_BYTES: usize = 16 << 20;
const SIGNAL_POLL_INTERVAL: Duration = Duration::from_millis(20);
/// With at most this many empty cells, a search takes less time than spawning a thread.
const MAX_INLINE_SEARCH_CELLS: usize = 9;

/// Runs `task` on a new thread. Python runs signal handlers only on its main thread, so the caller
/// polls for signals while it waits. If a handler raises, `task` is cancelled and the exception is
/// returned.
pub fn run_interruptibly<T: Send>(py: Python, task: impl FnOnce(&Stop) -> T + Send) -> PyResult<T> {
    let stop = &Stop::new();
    py.detach(|| {
        thread::scope(|scope| {
            let (completion_sender, completion_receiver) = mpsc::channel::<()>();
            let worker = thread::Builder::new().stack_size(THREAD_STACK_BYTES).spawn_scoped(
                scope,
                move || {
                    let _completion_guard = completion_sender;
                    task(stop)
                },
            )?;
            let mut signal_result = Ok(());
            while signal_result.is_ok()
                && completion_receiver.recv_timeout(SIGNAL_POLL_INTERVAL)
                    == Err(RecvTimeoutError::Timeout)
            {
                // Attaching fails while the interpreter shuts down, when no signal can be handled.
                signal_result = Python::try_attach(|py| py.check_signals()).unwrap_or(Ok(()));
            }
            stop.stop();
            let result = worker.join().unwrap_or_else(|payload| panic::resume_unwind(payload));
            signal_result.map(|()| result)
        })
    })
}

/// [`run_interruptibly`] for a search of `position`. A trivial search runs on the calling thread.
pub fn run_search<T: Send>(
    py: Python,
    position: &Position,
    task: impl FnOnce(&Stop) -> T + Send,
) -> PyResult<T> {
    if position.legal_moves().nth(MAX_INLINE_SEARCH_CELLS).is_none() {
        return Ok(py.detach(|| task(&Stop::new())));
    }
    run_interruptibly(py, task)
}

pub fn create_limits(timeout: Option<Duration>, max_nodes: Option<u64>, stop: &Stop) -> Limits {
    let mut limits = Limits::none().stop(stop.clone());
    if let Some(timeout) = timeout {
        limits = limits.time(timeout);
    }
    if let Some(max_nodes) = max_nodes {
        limits = limits.nodes(max_nodes);
    }
    limits
}
