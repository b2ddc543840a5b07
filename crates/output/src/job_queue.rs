//! Groups the rows of a batch into jobs, and reserves a slot in the output queue for each.

use crate::status::Status;
use noughts_dataset::batch::BatchRow;
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::thread;
use std::time::Duration;

/// Rows per job for small boards, which take less time to solve than to pass between threads.
pub const CHUNK_SIZE: usize = 256;
const MAX_CHUNKED_CELL_COUNT: usize = 9;
/// How long a job waits for a row that the reader may be about to send.
const LOOKAHEAD_TIMEOUT: Duration = Duration::from_millis(2);
/// How long a job of small boards sleeps while the reader fills the queue. A blocking receive would
/// instead make the reader wake this thread for each row.
const CHUNK_FILL_DELAY: Duration = Duration::from_micros(200);

/// The output of one job.
pub struct JobOutput {
    pub stdout_bytes: Vec<u8>,
    pub warnings: Vec<String>,
    pub status: Status,
    /// The input line number of the last row in `stdout_bytes`.
    pub last_line: Option<usize>,
    /// Whether the job was interrupted. No later output may then be printed.
    pub is_interrupted: bool,
}

/// A job's reserved slot in the output queue.
pub struct OutputSlot {
    pub line: usize,
    pub receiver: Receiver<JobOutput>,
}

pub struct JobQueue {
    pub batch_rows: Receiver<BatchRow>,
    /// The lookahead row, received from `batch_rows` but not yet assigned to a job.
    pub lookahead_row: Option<BatchRow>,
    pub slot_sender: SyncSender<OutputSlot>,
}

pub struct Job {
    pub batch_rows: Vec<BatchRow>,
    /// Whether no further row is queued, in which case this job uses all threads.
    pub is_queue_empty: bool,
    pub sender: SyncSender<JobOutput>,
}

impl JobQueue {
    /// Waits for the next job. Returns `None` after the last row, or if the output has ended.
    pub fn take_job(&mut self) -> Option<Job> {
        let mut batch_rows =
            vec![self.lookahead_row.take().or_else(|| self.batch_rows.recv().ok())?];
        if is_small_board(&batch_rows[0]) {
            self.fill_chunk(&mut batch_rows);
            if self.lookahead_row.is_none() {
                thread::sleep(CHUNK_FILL_DELAY);
                self.fill_chunk(&mut batch_rows);
            }
        } else {
            self.lookahead_row = self.batch_rows.recv_timeout(LOOKAHEAD_TIMEOUT).ok();
        }
        let (sender, receiver) = mpsc::sync_channel(1);
        self.slot_sender.send(OutputSlot { line: batch_rows[0].line, receiver }).ok()?;
        Some(Job { batch_rows, is_queue_empty: self.lookahead_row.is_none(), sender })
    }

    /// Moves queued small boards to `chunk`. A row that does not fit becomes the lookahead row.
    fn fill_chunk(&mut self, chunk: &mut Vec<BatchRow>) {
        chunk.reserve(CHUNK_SIZE - chunk.len());
        for batch_row in self.batch_rows.try_iter() {
            if chunk.len() == CHUNK_SIZE || !is_small_board(&batch_row) {
                self.lookahead_row = Some(batch_row);
                break;
            }
            chunk.push(batch_row);
        }
    }
}

/// Whether `batch_row` takes almost no time to answer, which includes an invalid row.
pub fn is_small_board(batch_row: &BatchRow) -> bool {
    (batch_row.position.as_ref().ok())
        .is_none_or(|position| position.rules().cells().len() <= MAX_CHUNKED_CELL_COUNT)
}
