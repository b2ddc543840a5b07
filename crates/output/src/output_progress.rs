//! Reports where the output of an interrupted batch stops.

use noughts_engine::Stop;
use noughts_io::console::print_to_stderr;
use std::io;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Once};
use std::thread;
use std::time::Duration;

const POLL_INTERVAL: Duration = Duration::from_millis(50);
/// Shorter than the time after which an interrupted process exits unconditionally.
const REPORT_TIMEOUT: Duration = Duration::from_secs(1);

pub struct OutputProgress {
    /// The input line number of the last row that was passed to stdout, or 0.
    last_line: AtomicUsize,
    is_flushed: AtomicBool,
    report_once: Once,
}

impl OutputProgress {
    /// Starts a thread that reports after `stop` is set, in case the batch is blocked on a pipe.
    pub fn start_monitor(stop: Stop) -> io::Result<Arc<Self>> {
        let progress = Arc::new(Self {
            last_line: AtomicUsize::new(0),
            is_flushed: AtomicBool::new(true),
            report_once: Once::new(),
        });
        let monitor_progress = Arc::clone(&progress);
        thread::Builder::new().spawn(move || {
            while !stop.is_stopped() {
                thread::sleep(POLL_INTERVAL);
            }
            thread::sleep(REPORT_TIMEOUT);
            monitor_progress.report_interruption();
        })?;
        Ok(progress)
    }

    /// Records that the rows up to the one on `line` are about to be written. Returns `false` if the
    /// interruption has been reported, after which no row may be written.
    pub fn begin_write(&self, line: usize) -> bool {
        if self.report_once.is_completed() {
            return false;
        }
        self.is_flushed.store(false, Relaxed);
        self.last_line.store(line, Relaxed);
        true
    }

    pub fn record_flush(&self) {
        self.is_flushed.store(true, Relaxed);
    }

    /// Prints where the output stopped to stderr. Later calls do nothing.
    pub fn report_interruption(&self) {
        self.report_once.call_once(|| {
            match (self.last_line.load(Relaxed), self.is_flushed.load(Relaxed)) {
                (0, _) => print_to_stderr("Interrupted: the output stopped before the first row."),
                (line, true) => print_to_stderr(format_args!(
                    "Interrupted: the output stopped after the row on line {line}. No later row was written."
                )),
                (line, false) => print_to_stderr(format_args!(
                    "Interrupted while stdout was blocked: the output stopped at or before the row on line {line}, and its last row may be incomplete."
                )),
            }
        });
    }
}
