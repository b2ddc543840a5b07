//! One student's submission: its files are collected in a directory, extracted and checked.

use super::archive::{self, Archive, ExtractionQuota, Member, is_zip};
use super::upload_name;
use crate::check::{CheckError, CheckOptions, CheckOutcome, ProgressCallback, check_files};
use crate::discovery::{
    describe_unsupported_language, get_extension, get_file_name, is_source_file,
    list_current_sources, list_files_recursively,
};
use crate::sandbox::ScratchDirectory;
use anyhow::{Result, bail};
use noughts_io::output::{is_same_file, resolve_links};
use std::path::{Path, PathBuf};

/// The maximum number of files that the error lists when a submission has no program.
const MAX_LISTED_FILE_COUNT: usize = 5;
const UNSUPPORTED_ARCHIVE_EXTENSIONS: [&str; 6] = ["7z", "gz", "rar", "tar", "tgz", "xz"];

#[derive(Clone)]
pub enum ItemSource {
    Disk(PathBuf),
    /// The class's archive and the item's members, whose paths are relative to the item.
    Archive(PathBuf, Vec<Member>),
}

/// A top-level file or directory of a class's directory or archive.
#[derive(Clone)]
pub struct SubmissionItem {
    pub name: String,
    /// Its name in the table of grades.
    pub label: String,
    pub source: ItemSource,
    /// The name that a platform's metadata gives it, which replaces `label`.
    pub student_name: Option<String>,
    pub emails: Vec<String>,
}

impl SubmissionItem {
    pub fn new(name: String, label: String, source: ItemSource) -> Self {
        Self { name, label, source, student_name: None, emails: Vec::new() }
    }

    pub fn is_directory(&self) -> bool {
        match &self.source {
            ItemSource::Disk(path) => path.is_dir(),
            ItemSource::Archive(_, members) => {
                members.iter().any(|member| member.is_directory || !member.path.is_empty())
            }
        }
    }

    /// The file or directory on disk that holds it.
    pub fn get_source_path(&self) -> &Path {
        let (ItemSource::Disk(path) | ItemSource::Archive(path, _)) = &self.source;
        path
    }

    pub fn is_same_file(&self, file: &Path) -> bool {
        let ItemSource::Disk(path) = &self.source else { return false };
        is_same_file(path, file) || path.is_dir() && resolve_links(path) == resolve_links(file)
    }

    /// Copies or extracts the item into `directory`, under its original name.
    fn copy_into(&self, directory: &Path, quota: &mut ExtractionQuota) -> Result<()> {
        let name = match upload_name::parse_upload_name(&self.name) {
            Some(upload) if upload.is_online_text => return Ok(()),
            Some(upload) if upload.upload_id > 0 => {
                upload_name::strip_resubmission_suffix(&upload.name)
            }
            Some(upload) => upload.name,
            None if self.is_directory() => String::new(),
            None => self.name.clone(),
        };
        let target = archive::join_within(directory, &[name])?;
        match &self.source {
            ItemSource::Disk(path) => archive::copy_recursively(path, &target, quota),
            ItemSource::Archive(path, members) => {
                let mut archive = Archive::open(path)?;
                members.iter().try_for_each(|member| archive.extract_member(member, &target, quota))
            }
        }
    }
}

pub struct Submission {
    /// Its name in the table of grades.
    pub name: String,
    pub(super) items: Vec<SubmissionItem>,
}

impl Submission {
    /// Treats the file or directory `path` as one submission.
    pub(super) fn from_path(path: &Path) -> Self {
        let source = ItemSource::Disk(path.into());
        let item = SubmissionItem::new(get_file_name(path), path.display().to_string(), source);
        Self { name: item.label.clone(), items: vec![item] }
    }

    /// Returns the students' email addresses, if the download has them.
    pub fn list_emails(&self) -> Vec<String> {
        self.items.iter().flat_map(|item| item.emails.clone()).collect()
    }

    /// Returns the files and directories on disk that hold it.
    pub fn list_source_paths(&self) -> Vec<PathBuf> {
        self.items.iter().map(|item| item.get_source_path().to_owned()).collect()
    }

    pub(super) fn check(
        &self,
        options: &CheckOptions,
        on_progress: &mut ProgressCallback,
    ) -> CheckOutcome {
        match self.get_in_place_path() {
            Some(path) => check_files(&[path.to_owned()], options, on_progress),
            None => self
                .extract_and_check(options, on_progress)
                .unwrap_or_else(|error| CheckOutcome::from_error(error.into())),
        }
    }

    /// Checks the submission in a scratch directory, whose path is removed from any error.
    fn extract_and_check(
        &self,
        options: &CheckOptions,
        on_progress: &mut ProgressCallback,
    ) -> Result<CheckOutcome> {
        // In a subdirectory, so that the program has no siblings to be linked into its sandbox.
        let scratch = ScratchDirectory::new()?;
        let directory = scratch.path().join("submission");
        std::fs::create_dir(&directory)?;
        let archive_error = self.collect_files(&directory)?;
        let mut outcome = check_files(std::slice::from_ref(&directory), options, on_progress);
        let scratch_path = directory.display().to_string();
        let scratch_prefix = format!("{scratch_path}{}", std::path::MAIN_SEPARATOR);
        let remove_scratch_path =
            |text: &str| text.replace(&scratch_prefix, "").replace(&scratch_path, &self.name);
        outcome.report = outcome.report.map_err(|error| {
            let error = error.map_text(&remove_scratch_path);
            match archive_error {
                Some(archive_error) if !error.is_cancellation() => {
                    CheckError::PartlyExtracted { archive_error, check_error: Box::new(error) }
                }
                _ => error,
            }
        });
        Ok(outcome)
    }

    /// Returns the path of a program that needs no extraction or renaming. It is checked in place,
    /// so that its imports from parent directories resolve.
    fn get_in_place_path(&self) -> Option<&Path> {
        let [SubmissionItem { name, source: ItemSource::Disk(path), .. }] = &self.items[..] else {
            return None;
        };
        let is_checkable = if path.is_dir() {
            let has_archive = list_files_recursively(path)
                .is_ok_and(|files| files.iter().any(|file| is_zip(file)));
            !has_archive && list_current_sources(path).is_ok_and(|files| !files.is_empty())
        } else {
            is_source_file(path) || ["", "txt"].contains(&get_extension(path).as_str())
        };
        let is_renamed = upload_name::parse_upload_name(name)
            .is_some_and(|upload| upload.is_online_text || !path.is_dir());
        (is_checkable && !is_renamed && path.to_str().is_some()).then_some(path)
    }

    /// Copies and extracts all items into `directory`. Fails if they contain no program. If an
    /// archive cannot be extracted but there is a source file outside it, returns `Ok` with the
    /// archive's error.
    fn collect_files(&self, directory: &Path) -> Result<Option<anyhow::Error>> {
        let mut quota = ExtractionQuota::default();
        // Of two uploads with one name, the later is copied last and overwrites the earlier.
        let mut items: Vec<&SubmissionItem> = self.items.iter().collect();
        items.sort_by_key(|item| {
            upload_name::parse_upload_name(&item.name).map(|upload| upload.upload_id)
        });
        for item in items {
            item.copy_into(directory, &mut quota)?;
        }
        let has_unarchived_source = !list_current_sources(directory)?.is_empty();
        match archive::extract_nested_archives(directory, &mut quota) {
            Err(error) if has_unarchived_source => return Ok(Some(error)),
            extraction_result => extraction_result?,
        }
        if list_current_sources(directory)?.is_empty() {
            let files = list_files_recursively(directory)?;
            bail!(describe_unsupported_language(&files).unwrap_or_else(|| {
                format!("no program was handed in{}", self.describe_other_files(&files))
            }));
        }
        Ok(None)
    }

    fn describe_other_files(&self, files: &[PathBuf]) -> String {
        let mut names: Vec<String> =
            files.iter().take(MAX_LISTED_FILE_COUNT).map(|path| get_file_name(path)).collect();
        if files.len() > MAX_LISTED_FILE_COUNT {
            names.push(format!("{} more files", files.len() - MAX_LISTED_FILE_COUNT));
        }
        let mut uploads =
            self.items.iter().filter_map(|item| upload_name::parse_upload_name(&item.name));
        if uploads.any(|upload| upload.is_online_text) {
            names.push("a text or a link".into());
        }
        let is_unsupported_archive =
            |path: &PathBuf| UNSUPPORTED_ARCHIVE_EXTENSIONS.contains(&get_extension(path).as_str());
        let hint = if files.iter().any(is_unsupported_archive) {
            "; of archives, only zip is opened"
        } else {
            ""
        };
        if names.is_empty() { String::new() } else { format!(", only {}{hint}", names.join(", ")) }
    }
}
