use crate::exit::Status;
use crate::terminal::format::format_with_separators;
use anyhow::{Context, Result};
use hmac_sha256::Hash as Sha256;
use noughts_io::console::print_to_stderr;
use noughts_io::{text::open_bytes, units};
use noughts_verify::{Error, Proved};
use serde_json::{Value, json};
use std::io::{self, BufReader, Read, Write};
use std::path::PathBuf;

/// The verifier recurses up to 512 deep, which overflows the main thread's stack on some systems.
const STACK_BYTES: usize = 16 << 20;

/// Check a proof that `solve --proof` wrote
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  noughts solve --game 5,5,4 --proof draw.proof && noughts verify draw.proof"
)]
pub struct Verify {
    /// The proof; `-` is stdin
    file: PathBuf,

    /// The most memory for the check, such as 512M or 4G [default: 1G, plus 10 times the bytes read]
    #[arg(long, value_name = "SIZE", value_parser = units::parse_byte_size)]
    memory: Option<usize>,

    /// Print one JSON object, which includes the SHA-256 of a valid proof
    #[arg(long)]
    json: bool,
}

impl Verify {
    pub fn run(self) -> Result<Status> {
        let (mut stdout, name) = (io::stdout(), self.file.display());
        let mut hasher = Sha256::new();
        match self.verify_file(self.json.then_some(&mut hasher))? {
            Ok(proved) if self.json => writeln!(stdout, "{}", to_json(&proved, hasher.finalize()))?,
            Ok(proved) => {
                writeln!(
                    stdout,
                    "Proved: {proved}.\n{} steps checked.",
                    format_with_separators(proved.steps)
                )?;
                if let Some(message) = describe_coverage(&proved) {
                    writeln!(stdout, "{message}")?;
                }
            }
            Err(Error::Invalid(reason)) => {
                print_to_stderr(format_args!("{name} is invalid, and proves nothing: {reason}"));
                if self.json {
                    writeln!(stdout, "{}", json!({ "valid": false, "reason": reason })).ok();
                }
                return Ok(Status::Flawed);
            }
            Err(limit @ Error::OutOfMemory) => {
                print_to_stderr(format_args!(
                    "{name} was not checked to its end: {limit}; see --memory"
                ));
                if self.json {
                    writeln!(stdout, "{}", json!({ "valid": null, "reason": limit.to_string() }),)?;
                }
                return Ok(Status::Incomplete);
            }
            Err(error) => return Err(error).with_context(|| format!("cannot read {name}")),
        }
        Ok(Status::Done)
    }

    fn verify_file(&self, hasher: Option<&mut Sha256>) -> Result<Result<Proved, Error>> {
        run_with_large_stack(|| {
            let bytes = BufReader::with_capacity(
                1 << 16,
                HashingReader { input: open_bytes(&self.file)?, hasher },
            );
            Ok(match self.memory {
                Some(max_bytes) => noughts_verify::verify_within(bytes, max_bytes),
                None => noughts_verify::verify(bytes),
            })
        })
    }
}

/// Passes each byte that is read to `hasher`, if there is one.
struct HashingReader<'a> {
    input: Box<dyn Read + Send>,
    hasher: Option<&'a mut Sha256>,
}

impl Read for HashingReader<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let byte_count = self.input.read(buffer)?;
        if let Some(hasher) = &mut self.hasher {
            hasher.update(&buffer[..byte_count]);
        }
        Ok(byte_count)
    }
}

pub fn run_with_large_stack<T: Send>(function: impl FnOnce() -> Result<T> + Send) -> Result<T> {
    std::thread::scope(|scope| {
        let thread =
            std::thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, function);
        let result = thread.context("cannot start the check")?.join();
        result.unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}

/// For a draw from the empty board, says whether the proof extends to other games.
fn describe_coverage(proved: &Proved) -> Option<String> {
    let Proved { cols, rows, k, .. } = proved;
    if proved.covers_smaller_boards {
        return Some(format!(
            "It never uses the defender's lines, so every board that fits within {cols}×{rows} is \
             also a draw, with k = {k} or more."
        ));
    }
    (proved.winner.is_none() && !proved.position.contains(['x', 'o']))
        .then(|| "It uses the defender's lines, so it does not cover smaller boards.".into())
}

fn to_json(proved: &Proved, sha256: [u8; 32]) -> Value {
    json!({
        "valid": true,
        "game": { "cols": proved.cols, "rows": proved.rows, "k": proved.k },
        "position": proved.position,
        "turn": proved.turn,
        "result": proved.winner.map_or("draw".into(), String::from),
        "steps": proved.steps,
        "covers_smaller_boards": proved.covers_smaller_boards,
        "sha256": sha256.map(|byte| format!("{byte:02x}")).concat(),
    })
}
