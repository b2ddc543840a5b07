//! The files of `--csv` and `--junit`, and what they may replace.

use super::formats::{Format, StoredRow};
use crate::commands::check::options::Options;
use crate::commands::check::row::Row;
use crate::exit::Status;
use anyhow::{Result, bail, ensure};
use noughts_io::console::print_to_stderr;
use noughts_io::output::{OutputFile, has_contents, is_same_file, resolve_links};
use noughts_runner::discovery::is_source_file;
use noughts_runner::grading::is_zip;
use std::fs::File;
use std::io::{BufReader, Read};
use std::path::{Path, PathBuf};

/// The maximum number of bytes parsed from an existing file, to test whether it is a table.
const MAX_TABLE_BYTES: u64 = 256 << 20;

struct Export {
    format: Format,
    file: OutputFile,
}

impl Export {
    /// The rows that the file holds now, or `None` if it holds something else.
    fn read_rows(&self) -> Option<Vec<StoredRow>> {
        if !has_contents(self.file.path()) {
            return Some(Vec::new());
        }
        self.format
            .parse_rows(BufReader::new(File::open(self.file.path()).ok()?.take(MAX_TABLE_BYTES)))
    }

    /// How many stored grades `rows` would remove: those of students who have no row and, if the run
    /// was interrupted or graded nobody, no new grade.
    fn count_lost_grades(&self, rows: &[Row], is_interrupted: bool) -> Result<usize> {
        let serialized = self.format.serialize_rows(rows)?;
        let mut new_rows = self.format.parse_rows(&serialized[..]).unwrap_or_default();
        if is_interrupted || !new_rows.iter().any(|row| row.is_graded) {
            new_rows.retain(|row| row.is_graded);
        }
        let is_lost = |stored_row: &&StoredRow| {
            stored_row.is_graded && !new_rows.iter().any(|row| row.name == stored_row.name)
        };
        Ok(self.read_rows().unwrap_or_default().iter().filter(is_lost).count())
    }
}

/// The files to write at the end.
pub struct Exports {
    exports: Vec<Export>,
    force: bool,
    is_class: bool,
}

impl Exports {
    /// Refuses the paths that even `--force` does not allow. No file is changed.
    pub fn create(csv: Option<&Path>, junit: Option<&Path>) -> Result<Self> {
        if let Some((csv, junit)) = csv.zip(junit) {
            let name = csv.display();
            ensure!(!is_same_file(csv, junit), "--csv and --junit name the same file, {name}");
        }
        let mut exports = Vec::new();
        for (format, path) in [(Format::Csv, csv), (Format::Junit, junit)] {
            let Some(path) = path else { continue };
            let flag = format.get_flag();
            ensure!(path != Path::new("-"), "{flag} needs a file's name; --json writes to stdout");
            let (name, target) = (path.display(), resolve_links(path));
            ensure!(
                !is_source_file(&target),
                "{name} is a program's name, and would be overwritten"
            );
            ensure!(!is_zip(&target), "{name} is an archive's name, and would be overwritten");
            exports.push(Export { format, file: OutputFile::new_forced(path)? });
        }
        Ok(Self { exports, force: false, is_class: false })
    }

    /// Applies `--force` and `--each`, and refuses before the check what would be refused after it.
    /// `inputs` are the submissions' files and directories.
    pub fn validate(mut self, inputs: &[PathBuf], options: &Options) -> Result<Self> {
        (self.force, self.is_class) = (options.force, options.each);
        for export in &self.exports {
            let (path, flag) = (export.file.path(), export.format.get_flag());
            let contains_export = |input: &PathBuf| {
                is_same_file(path, input) || resolve_links(path).starts_with(resolve_links(input))
            };
            if export.read_rows().is_none() && inputs.iter().any(contains_export) {
                bail!("{flag} {} is a submission's file, and would be overwritten", path.display());
            }
            self.ensure_replaceable(export)?;
        }
        Ok(self)
    }

    pub fn is_empty(&self) -> bool {
        self.exports.is_empty()
    }

    /// The paths that are empty or hold an earlier table, and so are nobody's submission.
    pub fn find_tables(&self) -> Vec<PathBuf> {
        let tables = self.exports.iter().filter(|export| export.read_rows().is_some());
        tables.map(|export| export.file.path().into()).collect()
    }

    pub fn write(&self, rows: &[Row]) -> Result<()> {
        self.write_rows(rows, false)
    }

    pub fn write_rows(&self, rows: &[Row], is_interrupted: bool) -> Result<()> {
        // A failure of one file does not prevent the other.
        let write = |export| self.write_export(export, rows, is_interrupted);
        self.exports.iter().map(write).collect::<Vec<_>>().into_iter().collect()
    }

    fn write_export(&self, export: &Export, rows: &[Row], is_interrupted: bool) -> Result<()> {
        self.ensure_replaceable(export)?;
        let name = export.file.path().display();
        let lost_count = export.count_lost_grades(rows, is_interrupted)?;
        if lost_count > 0 && !self.force {
            let message = format!(
                "{name} was kept, since this run has no grade for {lost_count} of its graded \
                 rows; --force replaces it"
            );
            // A run that graded everybody would otherwise exit with 0 or 1, as if it wrote the file.
            let is_graded = |row: &Row| matches!(row.get_status(), Status::Done | Status::Flawed);
            ensure!(!rows.iter().all(is_graded), message);
            print_to_stderr(format_args!("{message}"));
            return Ok(());
        }
        export.file.write(&export.format.serialize_rows(rows)?)
    }

    fn ensure_replaceable(&self, export: &Export) -> Result<()> {
        let (name, flag) = (export.file.path().display(), export.format.get_flag());
        match export.read_rows() {
            _ if self.force => Ok(()),
            None => bail!("{name} is not a table that {flag} wrote; --force replaces it"),
            Some(rows) if rows.len() > 1 && !self.is_class => bail!(
                "{name} has {} rows, and this check gives one; --each checks a class, and --force \
                 replaces the file",
                rows.len()
            ),
            Some(_) => Ok(()),
        }
    }
}
