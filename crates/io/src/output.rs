//! Output files that are validated before the work starts, and replaced atomically after it.

use anyhow::{Context, Result, ensure};
use std::fs::{self, File};
use std::io::{self, BufReader, ErrorKind, Read, Seek, Write};
use std::path::{Path, PathBuf};

/// Linux's limit on the symbolic links in one path.
const MAX_LINK_COUNT: usize = 40;

/// The format of an output file.
#[derive(Clone, Copy, Debug)]
pub struct Format {
    /// The name in error messages, with its article, such as "a proof".
    pub name: &'static str,
    /// Returns whether the contents of a file that is not empty are in this format.
    pub matches: fn(&mut dyn Read) -> bool,
}

/// A path that has been validated for writing.
///
/// A symbolic link is written through, and an existing file keeps its permissions.
#[derive(Clone, Debug)]
pub struct OutputFile {
    path: PathBuf,
    /// The format that an existing file must have to be replaced; `None` replaces any file.
    required_format: Option<Format>,
}

impl OutputFile {
    /// Validates `path` without changing any file.
    ///
    /// Fails if `path` cannot be written or, unless `force` is set, if it is a file that is neither
    /// empty nor in `format`.
    pub fn new(path: &Path, format: Format, force: bool) -> Result<Self> {
        let output =
            Self { required_format: (!force).then_some(format), ..Self::new_forced(path)? };
        output.ensure_replaceable()?;
        Ok(output)
    }

    /// Like [`Self::new`] with `force` set, for a caller with its own rule on what to replace.
    pub fn new_forced(path: &Path) -> Result<Self> {
        ensure_writable(path).with_context(|| format!("cannot write {}", path.display()))?;
        Ok(Self { path: path.into(), required_format: None })
    }

    /// The path as the user gave it.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Replaces the file's contents with `bytes`.
    pub fn write(&self, bytes: &[u8]) -> Result<()> {
        self.replace_contents(&mut io::Cursor::new(bytes))
    }

    /// Creates an anonymous file for [`Self::commit`], on the output's file system if possible.
    /// The operating system deletes it when it is closed, even if the process is killed.
    pub fn create_staging_file(&self) -> Result<File> {
        let sibling = find_rename_target(&self.path)
            .and_then(|target| tempfile::tempfile_in(target.parent()?).ok());
        sibling.map_or_else(tempfile::tempfile, Ok).context("cannot create a temporary file")
    }

    /// Replaces the file's contents with all of `staging_file`.
    pub fn commit(&self, mut staging_file: File) -> Result<()> {
        self.replace_contents(&mut staging_file)
    }

    fn replace_contents(&self, contents: &mut (impl Read + Seek)) -> Result<()> {
        // The file may have changed during the work.
        self.ensure_replaceable()?;
        replace_file(&self.path, contents)
            .with_context(|| format!("cannot write {}", self.path.display()))
    }

    fn ensure_replaceable(&self) -> Result<()> {
        let Some(format) = self.required_format.filter(|_| has_contents(&self.path)) else {
            return Ok(());
        };
        let name = self.path.display();
        let file = File::open(&self.path).with_context(|| format!("cannot read {name}"))?;
        ensure!(
            (format.matches)(&mut BufReader::new(file)),
            "{name} is not {}, and was kept; --force replaces it",
            format.name
        );
        Ok(())
    }
}

/// Returns whether `reader` starts with `prefix`, such as a format's magic bytes.
pub fn has_prefix(reader: &mut dyn Read, prefix: &[u8]) -> bool {
    let mut actual = vec![0; prefix.len()];
    reader.read_exact(&mut actual).is_ok() && actual == prefix
}

/// Returns whether `path` is a regular file that is not empty.
pub fn has_contents(path: &Path) -> bool {
    path.metadata().is_ok_and(|metadata| metadata.is_file() && metadata.len() > 0)
}

/// Returns the canonical path of the file that a write to `path` reaches, which need not exist.
pub fn resolve_links(path: &Path) -> PathBuf {
    let mut path = std::path::absolute(path).unwrap_or_else(|_| path.into());
    for _ in 0..MAX_LINK_COUNT {
        let Ok(target) = path.read_link() else { break };
        path = path.with_file_name("").join(target);
    }
    match (path.parent().map(Path::canonicalize), path.file_name()) {
        (Some(Ok(directory)), Some(name)) => directory.join(name),
        _ => path,
    }
}

/// Returns whether both paths reach the same regular file, which need not exist.
pub fn is_same_file(first: &Path, second: &Path) -> bool {
    #[cfg(unix)]
    if let (Ok(first), Ok(second)) = (first.metadata(), second.metadata()) {
        use std::os::unix::fs::MetadataExt;
        return first.is_file() && (first.dev(), first.ino()) == (second.dev(), second.ino());
    }
    resolve_links(first) == resolve_links(second)
}

fn ensure_writable(path: &Path) -> Result<()> {
    let text = path.to_string_lossy();
    let has_directory_suffix = text.trim_end_matches('.').ends_with(std::path::is_separator);
    ensure!(!has_directory_suffix && !path.is_dir(), "it names a directory; add a file name");
    match path.metadata() {
        Ok(metadata) if metadata.is_file() => drop(File::options().write(true).open(path)?),
        // Opening a FIFO blocks until it has a reader, and closing it ends that reader's input.
        Ok(_) => {}
        Err(error) if error.kind() == ErrorKind::NotFound => {
            // Only the file system knows which names are valid.
            let target = resolve_links(path);
            File::create_new(&target)?;
            fs::remove_file(&target)?;
        }
        Err(error) => return Err(error.into()),
    }
    Ok(())
}

/// Returns the directory entry to rename onto, or `None` if `path` is a device, a pipe or the
/// descriptor of a deleted file.
fn find_rename_target(path: &Path) -> Option<PathBuf> {
    let target = resolve_links(path);
    (!path.exists() || target.is_file()).then_some(target)
}

fn replace_file(path: &Path, contents: &mut (impl Read + Seek)) -> io::Result<()> {
    if let Some(target) = find_rename_target(path) {
        contents.rewind()?;
        match replace_by_rename(&target, contents) {
            // A writable file in a read-only directory, or one that is itself a mount point, can
            // only be written in place.
            Err(error)
                if matches!(
                    error.kind(),
                    ErrorKind::PermissionDenied
                        | ErrorKind::ReadOnlyFilesystem
                        | ErrorKind::ResourceBusy
                ) => {}
            result => return result,
        }
    }
    contents.rewind()?;
    let mut file = File::create(path)?;
    io::copy(contents, &mut file)?;
    file.flush()
}

fn replace_by_rename(target: &Path, contents: &mut impl Read) -> io::Result<()> {
    let directory = target.parent().ok_or(ErrorKind::IsADirectory)?;
    // `make_in` gives the default permissions of a new file, where `tempfile_in` gives 0600.
    let mut temporary =
        tempfile::Builder::new().make_in(directory, |path| File::create_new(path))?;
    if let Ok(metadata) = target.metadata() {
        #[cfg(unix)]
        {
            use std::os::unix::fs::{MetadataExt, fchown};
            // Any member of the group can keep the group, but only root can keep the owner.
            fchown(temporary.as_file(), None, Some(metadata.gid())).ok();
            fchown(temporary.as_file(), Some(metadata.uid()), None).ok();
        }
        temporary.as_file().set_permissions(metadata.permissions())?;
    }
    io::copy(contents, temporary.as_file_mut())?;
    temporary.as_file().sync_all()?;
    temporary.persist(target)?;
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    const FORMAT: Format = Format { name: "a table", matches: |file| has_prefix(file, b"table") };

    fn count_entries(directory: &Path) -> usize {
        fs::read_dir(directory).unwrap().count()
    }

    #[test]
    fn replaces_only_empty_or_matching_files_unless_forced() {
        let directory = tempfile::tempdir().unwrap();
        let path = directory.path().join("output");
        for (contents, force, is_replaced) in [
            ("", false, true),
            ("table 1", false, true),
            ("tab", false, false),
            ("my notes", false, false),
            ("my notes", true, true),
        ] {
            fs::write(&path, contents).unwrap();
            let output = OutputFile::new(&path, FORMAT, force);
            assert_eq!(output.is_ok(), is_replaced, "{contents}");
            assert_eq!(fs::read_to_string(&path).unwrap(), contents);
            if let Ok(output) = output {
                output.write(b"table 2").unwrap();
                assert_eq!(fs::read(&path).unwrap(), b"table 2");
            }
            assert_eq!(count_entries(directory.path()), 1);
        }
    }

    #[test]
    fn keeps_file_created_during_the_work() {
        let directory = tempfile::tempdir().unwrap();
        let path = directory.path().join("output");
        let output = OutputFile::new(&path, FORMAT, false).unwrap();
        fs::write(&path, "my notes").unwrap();
        assert!(output.write(b"table").unwrap_err().to_string().contains("--force"));
        assert_eq!(fs::read(&path).unwrap(), b"my notes");
    }

    #[test]
    fn creates_no_directory_entry_before_commit() {
        let directory = tempfile::tempdir().unwrap();
        let output = OutputFile::new(&directory.path().join("output"), FORMAT, false).unwrap();
        let mut staging_file = output.create_staging_file().unwrap();
        staging_file.write_all(b"table").unwrap();
        #[cfg(unix)]
        assert_eq!(count_entries(directory.path()), 0);
        output.commit(staging_file).unwrap();
        assert_eq!(fs::read(output.path()).unwrap(), b"table");
        assert_eq!(count_entries(directory.path()), 1);
    }

    #[test]
    fn rejects_unwritable_paths_even_when_forced() {
        let directory = tempfile::tempdir().unwrap();
        for name in ["", "missing/", "missing/output"] {
            assert!(OutputFile::new_forced(&directory.path().join(name)).is_err(), "{name}");
        }
        assert_eq!(count_entries(directory.path()), 0);
    }

    #[cfg(unix)]
    #[test]
    fn writes_through_symbolic_links_and_keeps_permissions() {
        use std::os::unix::fs::{PermissionsExt, symlink};
        let directory = tempfile::tempdir().unwrap();
        let [link, target, cycle] =
            ["link", "target", "cycle"].map(|name| directory.path().join(name));
        symlink("target", &link).unwrap();
        let output = OutputFile::new(&link, FORMAT, false).unwrap();
        assert!(!target.exists());
        output.write(b"table 1").unwrap();
        fs::set_permissions(&target, fs::Permissions::from_mode(0o640)).unwrap();
        output.write(b"table 2").unwrap();
        assert!(link.is_symlink());
        assert_eq!(fs::read(&target).unwrap(), b"table 2");
        assert_eq!(target.metadata().unwrap().permissions().mode() & 0o777, 0o640);

        symlink("cycle", &cycle).unwrap();
        assert!(OutputFile::new_forced(&cycle).is_err());
    }

    #[cfg(target_os = "linux")]
    #[test]
    fn writes_to_pipes_in_place() {
        use std::os::fd::AsRawFd;
        let (reader, writer) = io::pipe().unwrap();
        let path = PathBuf::from(format!("/dev/fd/{}", writer.as_raw_fd()));
        OutputFile::new(&path, FORMAT, false).unwrap().write(b"table").unwrap();
        drop(writer);
        assert_eq!(io::read_to_string(reader).unwrap(), "table");
    }
}
