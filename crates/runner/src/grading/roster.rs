//! Splits a class's directory or archive into one submission for each student.

use super::archive::{Archive, Member, is_zip};
use super::encoding::{RawName, decode_names};
use super::gradescope_metadata::METADATA_FILE_NAME;
use super::student_names::{
    apply_classroom_usernames, apply_gradescope_metadata, parse_download_name,
};
use super::submission::{ItemSource, Submission, SubmissionItem};
use super::upload_name;
use crate::discovery::{get_extension, get_file_name, is_source_file, list_visible_entries};
use anyhow::{Context, Result};
use noughts_io::output::resolve_links;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

/// The extensions of files that an instructor keeps with the submissions, such as earlier grades.
const INSTRUCTOR_EXTENSIONS: [&str; 7] = ["csv", "tsv", "xlsx", "xml", "json", "jsonl", "log"];

/// Lists the submissions in `paths`, which are files, directories or one archive of a class.
/// `output_paths`, which this run will write, are excluded. Fails if one of `paths` is unreadable.
pub fn list_submissions(paths: &[PathBuf], output_paths: &[PathBuf]) -> Result<Vec<Submission>> {
    let (mut items, is_only_input) = (Vec::new(), paths.len() == 1);
    for path in paths {
        path.metadata().with_context(|| format!("cannot read {}", path.display()))?;
        let mut path_items = list_items(path, is_only_input)?;
        apply_gradescope_metadata(&mut path_items)?;
        path_items.retain(|item| !output_paths.iter().any(|file| item.is_same_file(file)));
        items.extend(path_items);
    }
    decode_file_names(&mut items);
    Ok(group_by_student(items))
}

/// `unzip` leaves names in the archive's encoding, and their lossy forms may all be the same.
fn decode_file_names(items: &mut [SubmissionItem]) {
    let get_os_name = |item: &SubmissionItem| match &item.source {
        ItemSource::Disk(path) => path.file_name().unwrap_or_default().to_owned(),
        ItemSource::Archive(..) => item.name.clone().into(),
    };
    let file_names: Vec<_> = items.iter().map(get_os_name).collect();
    let raw_names: Vec<_> = file_names.iter().map(|name| RawName::from_file_name(name)).collect();
    for (item, name) in items.iter_mut().zip(decode_names(&raw_names)) {
        if item.name != name {
            item.label = Path::new(&item.label).with_file_name(&name).display().to_string();
            item.name = name;
        }
    }
}

fn list_items(path: &Path, is_only_input: bool) -> Result<Vec<SubmissionItem>> {
    let create_item = |path: &Path, label: &Path| {
        let source = ItemSource::Disk(path.to_owned());
        SubmissionItem::new(get_file_name(path), label.display().to_string(), source)
    };
    if is_zip(path) && is_only_input {
        return list_archive_items(path).with_context(|| format!("cannot read {}", path.display()));
    }
    if !path.is_dir() {
        return Ok(vec![create_item(path, path)]);
    }
    let mut entries = list_visible_entries(path)?;
    entries.retain(|entry| entry.is_dir() || may_be_submission(entry));
    if let [only_entry] = &entries[..]
        && is_bulk_download(only_entry)
    {
        return list_items(only_entry, is_only_input);
    }
    let get_label = |entry: &Path| {
        entry.strip_prefix(path).ok().filter(|_| is_only_input).unwrap_or(entry).to_owned()
    };
    let mut items: Vec<_> =
        entries.iter().map(|entry| create_item(entry, &get_label(entry))).collect();
    apply_classroom_usernames(&mut items, &get_file_name(&resolve_links(path)));
    Ok(items)
}

fn may_be_submission(file: &Path) -> bool {
    let name = get_file_name(file);
    let is_instructor_file = INSTRUCTOR_EXTENSIONS.contains(&get_extension(file).as_str())
        || name.to_lowercase().starts_with("readme")
        || name == "desktop.ini";
    is_source_file(file) || upload_name::parse_upload_name(&name).is_some() || !is_instructor_file
}

/// Whether `path`, a directory's only entry, is the download of a whole class and not one
/// submission.
fn is_bulk_download(path: &Path) -> bool {
    let name = get_file_name(path);
    let has_uploads = || {
        let items = if is_zip(path) || path.is_dir() { list_items(path, true).ok() } else { None };
        items.iter().flatten().any(|item| {
            item.name == METADATA_FILE_NAME || upload_name::parse_upload_name(&item.name).is_some()
        })
    };
    let is_named_submissions =
        path.file_stem().is_some_and(|stem| stem.to_string_lossy().ends_with("submissions"))
            || parse_download_name(&name).is_some();
    upload_name::parse_upload_name(&name).is_none()
        && !path.is_symlink()
        && ((is_named_submissions && path.is_dir()) || has_uploads())
}

/// Lists the archive's top-level entries, skipping any wrapper directories.
fn list_archive_items(path: &Path) -> Result<Vec<SubmissionItem>> {
    let mut items = group_by_first_component(path, Archive::open(path)?.list_members()?);
    while let [only_entry @ SubmissionItem { source: ItemSource::Archive(_, members), .. }] =
        &items[..]
        && only_entry.is_directory()
        && only_entry.student_name.is_none()
        && upload_name::parse_upload_name(&only_entry.name).is_none()
    {
        let directory_name = only_entry.name.clone();
        items = group_by_first_component(path, members.clone());
        apply_classroom_usernames(&mut items, &directory_name);
    }
    Ok(items)
}

fn group_by_first_component(archive: &Path, members: Vec<Member>) -> Vec<SubmissionItem> {
    let mut members_by_name: BTreeMap<String, Vec<Member>> = BTreeMap::new();
    for mut member in members.into_iter().filter(|member| !member.path.is_empty()) {
        members_by_name.entry(member.path.remove(0)).or_default().push(member);
    }
    let items = members_by_name.into_iter().map(|(name, members)| {
        SubmissionItem::new(name.clone(), name, ItemSource::Archive(archive.to_owned(), members))
    });
    items.filter(|item| item.is_directory() || may_be_submission(Path::new(&item.name))).collect()
}

/// Groups Moodle and Canvas uploads by student. Any other item is a submission by itself.
fn group_by_student(items: Vec<SubmissionItem>) -> Vec<Submission> {
    // Canvas never repeats an upload ID, so `hw_1_2024_ada.py` and `hw_1_2024_ben.py` are not
    // uploads by a student `hw_1`.
    let uploads: Vec<_> =
        items.iter().filter_map(|item| upload_name::parse_upload_name(&item.name)).collect();
    let has_unique_id = |upload: &upload_name::Upload| {
        let has_same_id = |other: &upload_name::Upload| {
            other.student == upload.student
                && other.upload_id == upload.upload_id
                && other != upload
        };
        upload.upload_id == 0 || !uploads.iter().any(has_same_id)
    };
    let mut submissions: Vec<Submission> = Vec::new();
    for item in items.iter().filter(|item| !items.iter().any(|other| is_attachment_of(item, other)))
    {
        let student = upload_name::parse_upload_name(&item.name)
            .filter(has_unique_id)
            .map(|upload| upload.student);
        match submissions.iter_mut().find(|other| Some(&other.name) == student.as_ref()) {
            Some(submission) => submission.items.push(item.clone()),
            None => {
                let name = student.unwrap_or_else(|| get_unique_name(item, &items));
                submissions.push(Submission { name, items: vec![item.clone()] });
            }
        }
    }
    submissions
}

/// Returns the name of `item`'s student, with its label added if another of `items` has that name.
fn get_unique_name(item: &SubmissionItem, items: &[SubmissionItem]) -> String {
    let Some(name) = &item.student_name else { return item.label.clone() };
    let has_name =
        |other: &&SubmissionItem| other.student_name.as_ref().unwrap_or(&other.label) == name;
    if items.iter().filter(has_name).count() > 1 {
        format!("{name} ({})", item.label)
    } else {
        name.clone()
    }
}

/// Whether `item` is a document about `program_item`, as `ada.pdf` is for `ada.py`, or an archive
/// of it, as `ada.zip` is for `ada/`.
fn is_attachment_of(item: &SubmissionItem, program_item: &SubmissionItem) -> bool {
    let (path, program_path) = (Path::new(&item.label), Path::new(&program_item.label));
    if item.is_directory()
        || is_source_file(path)
        || upload_name::parse_upload_name(&item.name).is_some()
    {
        return false;
    }
    if program_item.is_directory() {
        return path.with_extension("") == program_path;
    }
    let is_program = is_source_file(program_path) || is_zip(program_path);
    is_program && !is_zip(path) && path.with_extension("") == program_path.with_extension("")
}
