//! The Gomocup protocol for freestyle gomoku, with Yixin-Board's additions. See `docs/guide/gomocup.md`.

mod board;
mod input;
mod player;
mod session;
mod settings;
mod swap2;

use input::InputReader;
use session::Session;
use std::io::{self, Read, Write};
use std::time::Instant;

/// Answers commands until `END` or the end of the input.
pub fn serve(input: impl Read + Send + 'static, mut output: impl Write) -> io::Result<()> {
    let reader = InputReader::start(input)?;
    let (mut session, mut idle_since) = (Session::new(), Instant::now());
    for line in &reader.lines {
        let reply = session.handle_line(&line.text, line.received_at.max(idle_since), &line.stop);
        if reader.shutdown.is_stopped() {
            break;
        }
        if let Some(reply) = reply {
            writeln!(output, "{reply}")?;
            output.flush()?;
            idle_since = Instant::now();
        }
    }
    Ok(())
}
