//! The scratch copy of a program's directory.
//!
//! A single file may be in a very large downloads directory, so the copy has limits. Entries beyond
//! the limits, and installed packages, are linked instead, so that the program can still read them.

use crate::discovery::is_source_file;
use std::collections::VecDeque;
use std::path::{Path, PathBuf};
use std::{fs, io};

/// Both limits are many times the size of a learner's project, including its images and sounds.
const MAX_ENTRY_COUNT: usize = 1_000;
const MAX_TOTAL_BYTES: u64 = 32 << 20;
/// The maximum number of the directory's siblings that are linked, for a program that imports from
/// `..`.
const MAX_SIBLING_COUNT: usize = 100;

const NODE_MODULES: &str = "node_modules";

/// Creates a link to its first argument at its second.
type CreateLink = fn(&Path, &Path) -> io::Result<()>;

pub struct ScratchCopy {
    pub path: PathBuf,
    /// The readable entries that could be neither copied nor linked.
    pub omitted_paths: Vec<PathBuf>,
    create_link: CreateLink,
}

impl ScratchCopy {
    /// Copies `original` into `parent_directory`, under its own name.
    pub fn create(parent_directory: &Path, original: &Path) -> io::Result<Self> {
        Self::create_with_links(parent_directory, original, create_link)
    }

    fn create_with_links(
        parent_directory: &Path,
        original: &Path,
        create_link: CreateLink,
    ) -> io::Result<Self> {
        let original = if original.as_os_str().is_empty() { Path::new(".") } else { original };
        let original = original.canonicalize()?;
        let path = parent_directory.join(original.file_name().unwrap_or("root".as_ref()));
        fs::create_dir(&path)?;
        let mut copy = Self { path, omitted_paths: Vec::new(), create_link };
        copy.copy_tree(&original)?;
        copy.link_siblings(&original, parent_directory);
        Ok(copy)
    }

    /// Copies `original` in breadth-first order, source files first. An unreadable entry is
    /// skipped, since the program could not have read it either.
    fn copy_tree(&mut self, original: &Path) -> io::Result<()> {
        let mut queue = VecDeque::from([(original.to_owned(), self.path.clone())]);
        let (mut entry_count, mut total_bytes) = (0, 0);
        while let Some((source_directory, target_directory)) = queue.pop_front() {
            if entry_count >= MAX_ENTRY_COUNT && fs::remove_dir(&target_directory).is_ok() {
                self.link_entry(&source_directory, &target_directory);
                continue;
            }
            for path in list_entries(&source_directory) {
                let (Some(name), Ok(metadata)) = (path.file_name(), path.metadata()) else {
                    continue;
                };
                let target = target_directory.join(name);
                entry_count += 1;
                let is_within_limit = entry_count <= MAX_ENTRY_COUNT;
                if metadata.is_dir() {
                    if is_within_limit && !path.is_symlink() && !is_package_directory(&path) {
                        fs::create_dir(&target)?;
                        queue.push_back((path, target));
                    } else {
                        self.link_entry(&path, &target);
                    }
                } else if metadata.is_file() && fs::File::open(&path).is_ok() {
                    if is_within_limit && total_bytes + metadata.len() <= MAX_TOTAL_BYTES {
                        total_bytes += metadata.len();
                        fs::copy(&path, &target)?;
                    } else {
                        self.link_entry(&path, &target);
                    }
                }
            }
        }
        Ok(())
    }

    /// Links the siblings of `original` and the nearest `node_modules` into `parent_directory`, so
    /// that imports such as `../helpers.py` still resolve.
    fn link_siblings(&mut self, original: &Path, parent_directory: &Path) {
        let Some(parent) = original.parent() else { return };
        let mut packages = parent.ancestors().map(|directory| directory.join(NODE_MODULES));
        if let Some(packages) = packages.find(|path| path.is_dir()) {
            self.link_entry(&packages, &parent_directory.join(NODE_MODULES));
        }
        for path in list_entries(parent).iter().take(MAX_SIBLING_COUNT) {
            if let Some(name) = path.file_name() {
                self.link_entry(path, &parent_directory.join(name));
            }
        }
    }

    /// Links `target` to `source`, unless it exists. Where links are refused, a file is copied.
    fn link_entry(&mut self, source: &Path, target: &Path) {
        if target.symlink_metadata().is_ok() || (self.create_link)(source, target).is_ok() {
            return;
        }
        let is_small_file = source
            .metadata()
            .is_ok_and(|metadata| metadata.is_file() && metadata.len() <= MAX_TOTAL_BYTES);
        if !is_small_file || fs::copy(source, target).is_err() {
            self.omitted_paths.push(source.to_owned());
        }
    }
}

/// Returns the entries of `directory`, source files first, without hidden directories such as
/// `.git`.
fn list_entries(directory: &Path) -> Vec<PathBuf> {
    let mut paths = Vec::new();
    for entry in fs::read_dir(directory).into_iter().flatten().flatten() {
        let is_hidden = entry.file_name().as_encoded_bytes().starts_with(b".");
        if !(is_hidden && entry.path().is_dir()) {
            paths.push(entry.path());
        }
    }
    paths.sort_by_cached_key(|path| (!is_source_file(path), path.clone()));
    paths
}

fn is_package_directory(directory: &Path) -> bool {
    directory.ends_with(NODE_MODULES) || directory.join("pyvenv.cfg").exists()
}

#[cfg(unix)]
fn create_link(source: &Path, target: &Path) -> io::Result<()> {
    std::os::unix::fs::symlink(source, target)
}

/// Symbolic links need a privilege that most users lack. Junctions and hard links need none.
#[cfg(windows)]
fn create_link(source: &Path, target: &Path) -> io::Result<()> {
    use std::os::windows::fs::{symlink_dir, symlink_file};
    use std::os::windows::process::CommandExt;
    if !source.is_dir() {
        return symlink_file(source, target).or_else(|_| fs::hard_link(source, target));
    }
    symlink_dir(source, target).or_else(|error| {
        let source = source.to_string_lossy();
        // `cmd` expands each variable once, inside quotes, so no path is parsed as a command.
        let output = std::process::Command::new("cmd")
            .raw_arg(r#"/d /v:off /c mklink /J "%NOUGHTS_LINK%" "%NOUGHTS_SOURCE%""#)
            .env("NOUGHTS_LINK", target)
            .env("NOUGHTS_SOURCE", source.trim_start_matches(r"\\?\"))
            .output()?;
        if output.status.success() { Ok(()) } else { Err(error) }
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn copies_files_and_lists_omitted_directories_when_linking_fails() {
        let [source, scratch] = [(); 2].map(|()| tempfile::tempdir().unwrap());
        let root = source.path().canonicalize().unwrap();
        fs::create_dir_all(root.join("game/node_modules")).unwrap();
        fs::write(root.join("helpers.py"), "SIZE = 3").unwrap();
        let refuse_link: CreateLink = |_, _| Err(io::ErrorKind::PermissionDenied.into());
        let copy = ScratchCopy::create_with_links(scratch.path(), &root.join("game"), refuse_link)
            .unwrap();
        assert_eq!(fs::read_to_string(copy.path.join("../helpers.py")).unwrap(), "SIZE = 3");
        assert_eq!(copy.omitted_paths[0], root.join("game/node_modules"));
    }
}
