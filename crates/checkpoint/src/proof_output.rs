//! The file or stream to which a solve writes its proof.

use anyhow::{Context, Result, ensure};
use noughts_engine::{Outcome, ProofError, Stop};
use noughts_io::output::{Format, OutputFile, has_prefix};
use std::fmt;
use std::fs::File;
use std::io::{self, BufWriter, ErrorKind, IsTerminal, Seek, Write};
use std::path::{Path, PathBuf};

const PROOF_FORMAT: Format =
    Format { name: "a proof", matches: |file| has_prefix(file, b"noughts-proof ") };

/// An error about the proof's file, with the details from which Python builds an `OSError`.
#[derive(Debug)]
pub struct ProofOutputError {
    pub path: PathBuf,
    pub kind: ErrorKind,
    pub os_error_code: Option<i32>,
    message: String,
}

impl ProofOutputError {
    /// `default_kind` applies if no I/O error caused `error`.
    fn new(path: &Path, error: &anyhow::Error, default_kind: ErrorKind) -> Self {
        let cause = error.downcast_ref::<io::Error>();
        Self {
            path: path.into(),
            kind: cause.map_or(default_kind, io::Error::kind),
            os_error_code: cause.and_then(io::Error::raw_os_error),
            message: format!("{error:#}"),
        }
    }
}

impl fmt::Display for ProofOutputError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.message)
    }
}

impl std::error::Error for ProofOutputError {}

pub enum ProofOutput {
    Stdout,
    File(OutputFile),
}

impl ProofOutput {
    /// Refuses a `path` that cannot be written, or whose content must not be replaced without
    /// `force`. `-` is stdout.
    pub fn from_path(path: &Path, force: bool) -> Result<Self> {
        if path == Path::new("-") {
            ensure!(
                !io::stdout().is_terminal(),
                "a proof is not text: send it to a file, or through a pipe as in `--proof - | noughts verify -`"
            );
            return Ok(Self::Stdout);
        }
        let convert_error = |kind| move |error| ProofOutputError::new(path, &error, kind);
        OutputFile::new_forced(path).map_err(convert_error(ErrorKind::IsADirectory))?;
        ensure_regular_file(path).map_err(convert_error(ErrorKind::InvalidInput))?;
        let file = OutputFile::new(path, PROOF_FORMAT, force);
        Ok(Self::File(file.map_err(convert_error(ErrorKind::AlreadyExists))?))
    }

    pub fn get_path(&self) -> Option<&Path> {
        match self {
            Self::Stdout => None,
            Self::File(file) => Some(file.path()),
        }
    }

    /// Writes the proof completely or not at all. Returns `false` if `stop` was set, or `generate_proof`
    /// reached a limit.
    pub fn write_proof(
        &self,
        stop: &Stop,
        generate_proof: impl FnOnce(&mut dyn Write) -> Result<Outcome, ProofError>,
    ) -> Result<bool> {
        let write_to_file =
            |file: &File| match generate_proof(&mut BufWriter::new(CancellableWriter {
                file,
                stop,
            })) {
                Ok(_) => Ok(true),
                Err(ProofError::Unfinished) => Ok(false),
                Err(_) if stop.is_stopped() => Ok(false),
                Err(ProofError::Io(error)) => Err(error),
                Err(error) => Err(io::Error::other(error)),
            };
        match self {
            Self::Stdout => {
                let mut file = tempfile::tempfile().context("cannot make a temporary file")?;
                let is_complete =
                    write_to_file(&file).context("cannot write the proof to a temporary file")?;
                if is_complete {
                    file.rewind()?;
                    io::copy(&mut file, &mut io::stdout())?;
                    io::stdout().flush()?;
                }
                Ok(is_complete)
            }
            Self::File(output) => {
                let write_atomically = || -> Result<bool> {
                    let staging_file = output.create_staging_file()?;
                    let is_complete = write_to_file(&staging_file)
                        .with_context(|| format!("cannot write {}", output.path().display()))?;
                    if is_complete {
                        output.commit(staging_file)?;
                    }
                    Ok(is_complete)
                };
                let convert_error =
                    |error| ProofOutputError::new(output.path(), &error, ErrorKind::Other);
                Ok(write_atomically().map_err(convert_error)?)
            }
        }
    }
}

/// A device or a pipe has no directory for a checkpoint, and may be the stream of the result.
fn ensure_regular_file(path: &Path) -> Result<()> {
    ensure!(
        !path.exists() || path.is_file(),
        "cannot write the proof to {}: it is not a regular file",
        path.display()
    );
    Ok(())
}

/// Fails once `stop` is set, so that an interrupted write is cleaned up before the process exits.
struct CancellableWriter<'a> {
    file: &'a File,
    stop: &'a Stop,
}

impl Write for CancellableWriter<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.stop.is_stopped() {
            return Err(io::Error::other("the solve was interrupted"));
        }
        self.file.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}
