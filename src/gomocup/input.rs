//! Reads input on a separate thread, so that `STOP` and `END` take effect during a search.

use noughts_engine::Stop;
use std::io::{self, BufRead, BufReader, Read};
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::time::{Duration, Instant};

/// Longer lines are truncated to this many bytes.
const MAX_LINE_BYTES: u64 = 4096;
/// Sufficient for a few full boards. The sender blocks when the channel is full.
const CHANNEL_CAPACITY: usize = 1024;
/// An `END` received within this interval of the previous line is taken to come from a script.
const SCRIPTED_INPUT_INTERVAL: Duration = Duration::from_millis(20);
/// How long a script's earlier commands are still answered after `END`. The protocol allows 1 s.
const SHUTDOWN_GRACE_PERIOD: Duration = Duration::from_millis(600);

pub struct Line {
    /// In upper case, and trimmed.
    pub text: String,
    pub received_at: Instant,
    /// Set when a later `STOP` or `END` is read.
    pub stop: Stop,
}

pub struct InputReader {
    pub lines: Receiver<Line>,
    /// Set when no more output may be written.
    pub shutdown: Stop,
}

impl InputReader {
    pub fn start(input: impl Read + Send + 'static) -> io::Result<Self> {
        let (sender, lines) = mpsc::sync_channel(CHANNEL_CAPACITY);
        let reader = Self { lines, shutdown: Stop::new() };
        let shutdown = reader.shutdown.clone();
        std::thread::Builder::new().spawn(move || read_commands(input, sender, &shutdown))?;
        Ok(reader)
    }
}

fn read_commands(input: impl Read, sender: SyncSender<Line>, shutdown: &Stop) {
    let mut input = BufReader::new(input);
    let (mut stop, mut received_at) = (Stop::new(), Instant::now());
    loop {
        let was_buffered = !input.buffer().is_empty();
        let Some(text) = read_line(&mut input) else { return };
        let is_scripted = was_buffered || received_at.elapsed() < SCRIPTED_INPUT_INTERVAL;
        received_at = Instant::now();
        match text.as_str() {
            "" => {}
            "STOP" | "YXSTOP" => std::mem::take(&mut stop).stop(),
            "END" => {
                if is_scripted {
                    drop(sender);
                    std::thread::sleep(SHUTDOWN_GRACE_PERIOD);
                }
                shutdown.stop();
                return stop.stop();
            }
            _ => {
                if sender.send(Line { text, received_at, stop: stop.clone() }).is_err() {
                    return;
                }
            }
        }
    }
}

fn read_line(input: &mut impl BufRead) -> Option<String> {
    let mut bytes = Vec::new();
    if input.take(MAX_LINE_BYTES).read_until(b'\n', &mut bytes).ok()? == 0 {
        return None;
    }
    if !bytes.ends_with(b"\n") && input.skip_until(b'\n').ok()? > 1 {
        // The ellipsis keeps a truncated line from parsing as other numbers.
        bytes.extend(b"...");
    }
    Some(String::from_utf8_lossy(&bytes).trim_start_matches('\u{feff}').trim().to_uppercase())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn truncated_line_does_not_end_in_a_number() {
        let text = format!("TURN 7,{}12\nABOUT", "0".repeat(5_000));
        let mut input = text.as_bytes();
        assert!(read_line(&mut input).unwrap().ends_with("0..."));
        assert_eq!(read_line(&mut input).unwrap(), "ABOUT");
    }
}
