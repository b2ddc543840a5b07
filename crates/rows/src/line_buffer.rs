//! A buffer of input lines that a background thread fills. It lets the sniffer sample a pipe with a
//! timeout, so a writer that waits for each result does not cause a deadlock.

use crate::source_bytes::SourceBytes;
use anyhow::Result;
use noughts_io::text::{LegacyEncodingDetector, LineReader};
use std::cell::RefCell;
use std::collections::{BTreeMap, VecDeque};
use std::io;
use std::ops::RangeInclusive;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, SyncSender};
use std::time::Duration;

#[derive(Clone)]
pub struct Line {
    /// The 1-based line number.
    pub number: usize,
    pub text: String,
}

type LineBatch = io::Result<Vec<(Line, SourceBytes)>>;

#[derive(Default)]
pub struct LineBuffer {
    buffered_lines: VecDeque<Line>,
    /// `None` after the end of the input or a read error.
    receiver: Option<Receiver<LineBatch>>,
    read_error: Option<io::Error>,
    /// The original bytes of the lines that are not UTF-8, keyed by line number.
    source_bytes: BTreeMap<usize, SourceBytes>,
    /// The number of the last line that was read and not pushed back.
    last_line_number: usize,
    pub is_worksheet: bool,
}

impl LineBuffer {
    pub fn spawn_reader(lines: LineReader) -> Result<Self> {
        let (sender, receiver) = mpsc::sync_channel(2);
        std::thread::Builder::new().spawn(move || {
            if let Err(error) = send_lines(lines, &sender) {
                sender.send(Err(error)).ok();
            }
        })?;
        Ok(Self { receiver: Some(receiver), ..Self::default() })
    }

    pub fn from_text(text: &str) -> Self {
        let lines =
            (1..).zip(text.lines()).map(|(number, text)| Line { number, text: text.into() });
        Self { buffered_lines: lines.collect(), ..Self::default() }
    }

    pub fn from_worksheet(lines: Vec<Line>) -> Self {
        Self { buffered_lines: lines.into(), is_worksheet: true, ..Self::default() }
    }

    /// Returns the original bytes of the lines in `line_numbers`.
    pub fn get_source_bytes(&self, line_numbers: RangeInclusive<usize>) -> SourceBytes {
        let mut merged_bytes = SourceBytes::default();
        for (_, bytes) in self.source_bytes.range(line_numbers) {
            merged_bytes.append(bytes);
        }
        merged_bytes
    }

    /// Returns the original bytes of the row just read, which starts on line `first_line`, and
    /// discards those of earlier lines.
    pub fn take_row_bytes(&mut self, first_line: usize) -> SourceBytes {
        if self.source_bytes.is_empty() {
            return SourceBytes::default();
        }
        self.source_bytes = self.source_bytes.split_off(&first_line);
        self.get_source_bytes(first_line..=first_line.max(self.last_line_number))
    }

    /// Returns a copy of the first `max_line_count` buffered lines, for a trial parse.
    pub fn clone_prefix(&self, max_line_count: usize) -> Self {
        Self {
            buffered_lines: self.buffered_lines.iter().take(max_line_count).cloned().collect(),
            ..Self::default()
        }
    }

    pub fn buffered_lines(&self) -> &VecDeque<Line> {
        &self.buffered_lines
    }

    /// Whether any buffered line contains `byte`.
    pub fn contains_byte(&self, byte: u8) -> bool {
        self.buffered_lines.iter().any(|line| line.text.as_bytes().contains(&byte))
    }

    pub fn has_ended(&self) -> bool {
        self.receiver.is_none()
    }

    /// Waits up to `timeout` for more lines, or indefinitely if it is `None`. Returns whether any
    /// were received.
    pub fn wait_for_lines(&mut self, timeout: Option<Duration>) -> bool {
        let Some(receiver) = &self.receiver else { return false };
        let line_batch = match timeout {
            Some(timeout) => receiver.recv_timeout(timeout),
            None => receiver.recv().map_err(RecvTimeoutError::from),
        };
        match line_batch {
            Ok(Ok(lines)) => {
                for (line, source_bytes) in lines {
                    if !source_bytes.is_empty() {
                        self.source_bytes.insert(line.number, source_bytes);
                    }
                    self.buffered_lines.push_back(line);
                }
                return true;
            }
            Ok(Err(error)) => (self.read_error, self.receiver) = (Some(error), None),
            Err(RecvTimeoutError::Disconnected) => self.receiver = None,
            Err(RecvTimeoutError::Timeout) => {}
        }
        false
    }

    pub fn read_line(&mut self) -> Option<Line> {
        if self.buffered_lines.is_empty() {
            self.wait_for_lines(None);
        }
        self.buffered_lines.pop_front().inspect(|line| self.last_line_number = line.number)
    }

    /// Pushes `line` back, so that [`Self::read_line`] returns it next.
    pub fn unread(&mut self, line: Line) {
        self.last_line_number = line.number - 1;
        self.buffered_lines.push_front(line);
    }

    /// Discards the remaining lines, and records `error` for [`Self::take_error`].
    pub fn abort(&mut self, error: io::Error) {
        self.buffered_lines.clear();
        (self.read_error, self.receiver) = (Some(error), None);
    }

    /// Returns and clears the error that ended the input early, if any.
    pub fn take_error(&mut self) -> io::Result<()> {
        self.read_error.take().map_or(Ok(()), Err)
    }
}

/// Sends `lines` to `sender` in batches, flushing before each read that might block.
fn send_lines(mut lines: LineReader, sender: &SyncSender<LineBatch>) -> io::Result<()> {
    let pending_lines = RefCell::new(Vec::new());
    let mut detector = LegacyEncodingDetector::default();
    let mut flush = || match pending_lines.take() {
        lines if lines.is_empty() => Ok(()),
        lines => (sender.send(Ok(decode_lines(lines, &mut detector))))
            .map_err(|_| io::ErrorKind::BrokenPipe.into()),
    };
    while let Some(bytes) = lines.read_line_bytes(&mut flush)? {
        pending_lines.borrow_mut().push((lines.line_number, bytes));
    }
    flush()
}

/// Decodes `numbered_lines` after feeding them all to `detector`, which has seen the earlier lines.
fn decode_lines(
    numbered_lines: Vec<(usize, Vec<u8>)>,
    detector: &mut LegacyEncodingDetector,
) -> Vec<(Line, SourceBytes)> {
    let is_legacy = |bytes: &[u8]| !bytes.is_ascii() && str::from_utf8(bytes).is_err();
    for (_, bytes) in numbered_lines.iter().filter(|(_, bytes)| is_legacy(bytes)) {
        detector.feed_line(bytes);
    }
    let legacy_encoding = detector.guess_encoding();
    let decode_line = |(number, bytes): (usize, Vec<u8>)| {
        let (text, source_bytes) = SourceBytes::decode_line(bytes, legacy_encoding);
        // Concatenated files can contain a byte-order mark or a DOS end-of-file mark on any line.
        let text = match text.contains(['\u{feff}', '\u{1a}']) {
            true => text.replace(['\u{feff}', '\u{1a}'], ""),
            false => text,
        };
        (Line { number, text }, source_bytes)
    };
    numbered_lines.into_iter().map(decode_line).collect()
}
