//! Extracts zip archives, within limits, and never outside the target directory.

use super::encoding::{RawName, decode_names};
use crate::discovery::{get_extension, get_file_name, is_visible, list_files_recursively};
use anyhow::{Context, Result, anyhow, ensure};
use std::collections::VecDeque;
use std::fs::{self, File};
use std::io::{self, BufReader, Read};
use std::path::{Path, PathBuf};
use zip::ZipArchive;

/// The maximum depth of nested archives, counting the student's outermost one.
const MAX_NESTING_DEPTH: usize = 3;
const MAX_FILE_COUNT: usize = 5_000;
const MAX_TOTAL_MIB: u64 = 100;
/// Bit 11 of an entry's general purpose flags.
const UTF8_FLAG: u16 = 1 << 11;

/// The number of files and bytes extracted for one submission. Bytes are counted as they are
/// written, since the sizes in an archive's headers may be false.
#[derive(Default)]
pub struct ExtractionQuota {
    file_count: usize,
    total_bytes: u64,
}

impl ExtractionQuota {
    fn copy_file(&mut self, source: impl Read, target: &Path) -> Result<()> {
        self.file_count += 1;
        ensure!(self.file_count <= MAX_FILE_COUNT, "it holds more than {MAX_FILE_COUNT} files");
        if let Some(directory) = target.parent() {
            fs::create_dir_all(directory)?;
        }
        let remaining_bytes = (MAX_TOTAL_MIB << 20) - self.total_bytes;
        let copied_bytes =
            io::copy(&mut source.take(remaining_bytes + 1), &mut File::create(target)?)?;
        self.total_bytes += copied_bytes.min(remaining_bytes);
        ensure!(copied_bytes <= remaining_bytes, "it unpacks to more than {MAX_TOTAL_MIB} MiB");
        Ok(())
    }
}

/// Whether `path` has the extension `zip` and is not a directory.
pub fn is_zip(path: &Path) -> bool {
    get_extension(path) == "zip" && !path.is_dir()
}

/// An archive entry to extract.
#[derive(Clone)]
pub struct Member {
    index: usize,
    /// The components of its path.
    pub path: Vec<String>,
    pub is_directory: bool,
}

pub struct Archive {
    zip: ZipArchive<BufReader<File>>,
}

impl Archive {
    pub fn open(path: &Path) -> Result<Self> {
        let zip = ZipArchive::new(BufReader::new(File::open(path)?));
        Ok(Self { zip: zip.context("it is damaged, or not a zip archive")? })
    }

    /// Lists the entries, without hidden and generated files. Symbolic links are also omitted,
    /// since a later entry could be written through one.
    pub fn list_members(&self) -> Result<Vec<Member>> {
        let entries = (0..self.zip.len()).map(|index| self.zip.by_index_data(index));
        let entries = entries.collect::<Result<Vec<_>, _>>()?;
        let mut raw_names = Vec::new();
        for entry in &entries {
            raw_names.push(RawName {
                bytes: entry.name_raw(),
                lossless: entry.name()?.into(),
                is_declared_utf8: entry.flags().as_u16() & UTF8_FLAG != 0,
            });
        }
        let mut members = Vec::new();
        for (index, (entry, name)) in entries.iter().zip(decode_names(&raw_names)).enumerate() {
            // Old Windows tools write backslashes.
            let components =
                name.split(['/', '\\']).filter(|component| !matches!(*component, "" | "."));
            let path: Vec<String> = components.map(String::from).collect();
            let is_included =
                path.iter().all(|component| component == ".." || is_visible(component));
            if is_included && !path.is_empty() && !entry.is_symlink() {
                members.push(Member { index, path, is_directory: name.ends_with(['/', '\\']) });
            }
        }
        Ok(members)
    }

    /// Writes `member` under `directory`. Fails if it is encrypted or damaged, would leave
    /// `directory`, or exceeds `quota`.
    pub fn extract_member(
        &mut self,
        member: &Member,
        directory: &Path,
        quota: &mut ExtractionQuota,
    ) -> Result<()> {
        if member.is_directory {
            return Ok(());
        }
        quota.copy_file(self.open_member(member)?, &join_within(directory, &member.path)?)
    }

    /// Fails if `member` is encrypted or damaged.
    pub fn open_member(&mut self, member: &Member) -> Result<impl Read> {
        ensure!(!self.zip.by_index_data(member.index)?.encrypted(), "it needs a password");
        Ok(self.zip.by_index(member.index)?)
    }
}

/// Joins `components` to `directory`. Fails for `..`. On Windows, colons are replaced, since `C:`
/// would leave `directory`.
pub fn join_within(directory: &Path, components: &[String]) -> Result<PathBuf> {
    let mut path = directory.to_owned();
    for component in components.iter().filter(|component| !component.is_empty()) {
        ensure!(
            component != "..",
            "{} would be written outside its directory",
            components.join("/")
        );
        path.push(if cfg!(windows) { component.replace(':', "_") } else { component.clone() });
    }
    Ok(path)
}

/// Replaces each archive under `directory`, recursively, with a directory of the same name. The
/// output of an archive that fails is removed. The others are still extracted, and the first error
/// is returned.
pub fn extract_nested_archives(directory: &Path, quota: &mut ExtractionQuota) -> Result<()> {
    let mut queue = VecDeque::from([(directory.to_owned(), 1)]);
    let mut result = Ok(());
    while let Some((directory, depth)) = queue.pop_front() {
        for path in list_files_recursively(&directory)?.into_iter().filter(|path| is_zip(path)) {
            let name = get_file_name(&path);
            let extraction_result = match depth {
                ..=MAX_NESTING_DEPTH => extract_in_place(&path, quota),
                _ => Err(anyhow!("archives are nested more than {MAX_NESTING_DEPTH} deep")),
            };
            if extraction_result.is_ok() {
                queue.push_back((path, depth + 1));
            } else {
                fs::remove_dir_all(&path).ok();
            }
            result = result.and(extraction_result.with_context(|| format!("cannot unpack {name}")));
        }
    }
    result
}

fn extract_in_place(path: &Path, quota: &mut ExtractionQuota) -> Result<()> {
    // A hidden name, so that the archive is not listed again.
    let renamed_archive = path.with_file_name(".archive");
    fs::rename(path, &renamed_archive)?;
    fs::create_dir(path)?;
    let mut archive = Archive::open(&renamed_archive)?;
    for member in archive.list_members()? {
        archive.extract_member(&member, path, quota)?;
    }
    drop(archive);
    Ok(fs::remove_file(renamed_archive)?)
}

/// Copies the file or directory `original` to `target`, counting it against `quota`.
pub fn copy_recursively(original: &Path, target: &Path, quota: &mut ExtractionQuota) -> Result<()> {
    if !original.is_dir() {
        let file = File::open(original);
        return quota.copy_file(
            file.with_context(|| format!("cannot read {}", original.display()))?,
            target,
        );
    }
    for file in list_files_recursively(original)? {
        copy_recursively(&file, &target.join(file.strip_prefix(original)?), quota)?;
    }
    Ok(())
}
