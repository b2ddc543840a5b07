//! Runs a batch on a worker pool, and prints the results in input order.
//!
//! One thread reads rows. Each worker takes a chunk of rows and at the same time reserves a slot in
//! the output queue. Both queues are bounded, so memory does not grow with the file.

use crate::job_queue::{CHUNK_SIZE, JobQueue, OutputSlot};
use crate::output_format::OutputFormat;
use crate::output_progress::OutputProgress;
use crate::progress_display::ProgressDisplay;
use crate::search::Search;
use crate::status::Status;
use crate::worker::Worker;
use anyhow::{Context, Result};
use noughts_dataset::batch::Batch;
use noughts_engine::Stop;
use noughts_io::console::print_to_stderr;
use std::io::{self, BufWriter, Write};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread;
use std::time::Duration;

/// The capacity of the output queue per worker, which limits how far workers run ahead of a slow
/// row.
const OUTPUT_SLOTS_PER_WORKER: usize = 64;
/// The maximum time for which output stays buffered while no result is ready.
const FLUSH_TIMEOUT: Duration = Duration::from_millis(2);
const PROGRESS_DELAY: Duration = Duration::from_millis(300);

#[derive(Clone)]
pub struct WorkerPool {
    pub thread_count: usize,
    pub memory_bytes: usize,
    pub output_format: OutputFormat,
    pub stop: Stop,
    pub progress: Arc<OutputProgress>,
}

impl WorkerPool {
    /// Runs `search` on every row of `batch`, and returns the most severe exit status. Fails on a
    /// read or write error.
    pub fn run_batch(self, mut batch: Batch, search: Search) -> Result<Status> {
        let mut writer = BufWriter::with_capacity(1 << 16, io::stdout().lock());
        let mut header = Vec::new();
        self.output_format.write_header(
            &mut header,
            batch.get_column_names(),
            batch.get_header_bytes(),
        );
        writer.write_all(&header)?;
        let worker_count = if batch.has_one_row() { 1 } else { self.thread_count };
        let (row_sender, batch_rows) = mpsc::sync_channel(4 * CHUNK_SIZE * worker_count);
        let (slot_sender, slot_receiver) =
            mpsc::sync_channel(OUTPUT_SLOTS_PER_WORKER * worker_count);
        let shared_state = Arc::new((
            Mutex::new(JobQueue { batch_rows, lookahead_row: None, slot_sender }),
            search,
            batch.name().to_owned(),
        ));
        for _ in 0..worker_count {
            let (pool, shared_state) = (self.clone(), Arc::clone(&shared_state));
            let worker_main = move || {
                let (queue, search, input_name) = &*shared_state;
                let memory_bytes = pool.memory_bytes / worker_count;
                pool.run_worker(
                    queue,
                    Worker::new(search, pool.output_format, input_name, memory_bytes),
                );
            };
            // The search recurses as deeply on a worker as on the main thread, so it needs the same
            // stack size.
            thread::Builder::new()
                .stack_size(8 << 20)
                .spawn(worker_main)
                .context("cannot start a thread")?;
        }
        drop(shared_state);
        // The reader and the workers are not scoped threads: after Ctrl-C, the reader may be
        // blocked in a read.
        let reader = thread::Builder::new().spawn(move || -> Result<()> {
            while let Some(batch_row) = batch.read_row()? {
                if row_sender.send(batch_row).is_err() {
                    break;
                }
            }
            Ok(())
        });
        let reader = reader.context("cannot start a thread")?;
        let status = self.print_results(&slot_receiver, &mut writer)?;
        if self.stop.is_stopped() {
            self.progress.report_interruption();
            return Ok(status.max(Status::Incomplete));
        }
        reader.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))?;
        Ok(status)
    }

    fn run_worker(&self, queue: &Mutex<JobQueue>, mut worker: Worker) {
        loop {
            let Some(job) = queue.lock().unwrap_or_else(PoisonError::into_inner).take_job() else {
                break;
            };
            let thread_count = if job.is_queue_empty { self.thread_count } else { 1 };
            job.sender.send(worker.run_job(&job.batch_rows, thread_count)).ok();
        }
        // Process exit frees a large table faster than dropping it.
        std::mem::forget(worker);
    }

    fn print_results(
        &self,
        slot_receiver: &Receiver<OutputSlot>,
        writer: &mut impl Write,
    ) -> Result<Status> {
        let (mut status, mut live) = (Status::Done, ProgressDisplay::new());
        while let Some(slot) =
            receive_with_flush(slot_receiver, &mut || self.flush_output(writer), || {})?
        {
            let show_progress = || live.show(|| vec![format!("Working on line {}…", slot.line)]);
            let job_output = receive_with_flush(
                &slot.receiver,
                &mut || self.flush_output(writer),
                show_progress,
            )?
            .context("a worker failed")?;
            live.clear();
            if job_output.last_line.is_some_and(|line| !self.progress.begin_write(line)) {
                break;
            }
            writer.write_all(&job_output.stdout_bytes)?;
            if !job_output.warnings.is_empty() {
                writer.flush()?;
                job_output.warnings.into_iter().for_each(print_to_stderr);
            }
            status = status.max(job_output.status);
            if job_output.is_interrupted {
                break;
            }
        }
        self.flush_output(writer)?;
        Ok(status)
    }

    fn flush_output(&self, writer: &mut impl Write) -> io::Result<()> {
        writer.flush()?;
        self.progress.record_flush();
        Ok(())
    }
}

/// Receives the next of `items`, or `None` if the channel is closed. Calls `flush` after
/// `FLUSH_TIMEOUT`, and `on_long_wait` after a further `PROGRESS_DELAY`.
fn receive_with_flush<T>(
    items: &Receiver<T>,
    flush: &mut dyn FnMut() -> io::Result<()>,
    on_long_wait: impl FnOnce(),
) -> io::Result<Option<T>> {
    match items.recv_timeout(FLUSH_TIMEOUT) {
        Err(RecvTimeoutError::Timeout) => flush()?,
        received => return Ok(received.ok()),
    }
    match items.recv_timeout(PROGRESS_DELAY) {
        Err(RecvTimeoutError::Timeout) => on_long_wait(),
        received => return Ok(received.ok()),
    }
    Ok(items.recv().ok())
}
