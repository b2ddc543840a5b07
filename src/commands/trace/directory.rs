//! The directory that `--output` names.

use anyhow::{Context, Result, ensure};
use noughts_io::output::OutputFile;
use std::fs;
use std::path::Path;

pub struct OutputDirectory<'a>(&'a Path);

impl<'a> OutputDirectory<'a> {
    /// Validates `path` without creating it. Fails if it is a file or, unless `force` is set, a
    /// directory that is not empty.
    pub fn new(path: &'a Path, force: bool) -> Result<Self> {
        if path.exists() {
            let name = path.display();
            let mut entries =
                fs::read_dir(path).with_context(|| format!("cannot use {name} as a directory"))?;
            ensure!(
                force || entries.next().is_none(),
                "{name} is not empty, and was kept: name another directory, or add --force to replace files in it"
            );
        }
        Ok(Self(path))
    }

    /// Writes `contents` to `relative_path`, and creates its directories.
    pub fn write_file(&self, relative_path: &str, contents: &str) -> Result<()> {
        let path = self.0.join(relative_path);
        let parent = path.parent().unwrap_or(self.0);
        fs::create_dir_all(parent)
            .with_context(|| format!("cannot create {}", parent.display()))?;
        OutputFile::new_forced(&path)?.write(contents.as_bytes())
    }
}
