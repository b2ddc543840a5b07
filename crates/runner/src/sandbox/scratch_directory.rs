//! A temporary directory that is removed on drop, and on Unix even if the checker is killed.

#[cfg(unix)]
use super::watchdog::CleanupWatchdog;
use anyhow::{Context, Result};
use std::path::{Path, PathBuf};
use tempfile::TempDir;

pub struct ScratchDirectory {
    path: PathBuf,
    _directory: TempDir,
    #[cfg(unix)]
    pub(super) watchdog: CleanupWatchdog,
}

impl ScratchDirectory {
    pub fn new() -> Result<Self> {
        let mut builder = tempfile::Builder::new();
        // Hidden, so that a scratch copy of the system's temporary directory excludes it.
        builder.prefix(".noughts-");
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
        let directory = builder.tempdir().context("cannot create a scratch directory")?;
        let path = std::path::absolute(directory.path())?;
        Ok(Self {
            #[cfg(unix)]
            watchdog: CleanupWatchdog::start(&path).context("cannot start /bin/sh")?,
            path,
            _directory: directory,
        })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }
}
