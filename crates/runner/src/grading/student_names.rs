//! Names the submissions of Gradescope's and Classroom 50's downloads after their students.

use super::archive::Archive;
use super::gradescope_metadata::{METADATA_FILE_NAME, parse_submitters};
use super::submission::{ItemSource, SubmissionItem};
use crate::discovery::get_file_name;
use anyhow::{Context, Result, ensure};
use std::fs::File;
use std::io::Read;
use std::path::Path;

const MAX_METADATA_MIB: u64 = 256;
/// Classroom 50 writes this file to each student's repository.
const CLASSROOM_FILE_NAME: &str = ".classroom50.yaml";
const MAX_CLASSROOM_FILE_BYTES: u64 = 1 << 16;

/// Removes Gradescope's metadata file from `items`, and labels each item that it lists with its
/// submitters. Fails if that file cannot be read, or lists nobody.
pub fn apply_gradescope_metadata(items: &mut Vec<SubmissionItem>) -> Result<()> {
    let Some(index) = items.iter().position(|item| item.name == METADATA_FILE_NAME) else {
        return Ok(());
    };
    let metadata = items.remove(index);
    let text = read_item(&metadata).with_context(|| format!("cannot read {METADATA_FILE_NAME}"))?;
    let submitters_by_directory = parse_submitters(&text);
    ensure!(
        items.is_empty() || !submitters_by_directory.is_empty(),
        "{METADATA_FILE_NAME} lists no `:submitters:`; remove it to name the rows by directory"
    );
    for item in items {
        let Some(submitters) = submitters_by_directory.get(&item.name) else { continue };
        let names = submitters.iter().filter_map(|submitter| {
            [&submitter.name[..], &submitter.email].into_iter().find(|text| !text.is_empty())
        });
        let names: Vec<&str> = names.collect();
        item.student_name = (!names.is_empty()).then(|| names.join(", "));
        item.emails = submitters.iter().map(|submitter| submitter.email.clone()).collect();
        item.emails.retain(|email| !email.is_empty());
    }
    Ok(())
}

fn read_item(item: &SubmissionItem) -> Result<String> {
    let max_bytes = MAX_METADATA_MIB << 20;
    let bytes = match &item.source {
        ItemSource::Disk(path) => read_prefix(File::open(path)?, max_bytes + 1)?,
        ItemSource::Archive(path, members) => {
            read_prefix(Archive::open(path)?.open_member(&members[0])?, max_bytes + 1)?
        }
    };
    ensure!(bytes.len() as u64 <= max_bytes, "it is larger than {MAX_METADATA_MIB} MiB");
    Ok(noughts_io::text::decode_text(&bytes))
}

fn read_prefix(reader: impl Read, max_bytes: u64) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    reader.take(max_bytes).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// Returns `CLASSROOM-ASSIGNMENT` if `name` is that of a directory from `gh teacher download`,
/// which continues with `_submissions_` and a timestamp.
pub fn parse_download_name(name: &str) -> Option<&str> {
    let (prefix, timestamp) = name.rsplit_once("_submissions_")?;
    timestamp.starts_with(|character: char| character.is_ascii_digit()).then_some(prefix)
}

/// Labels each of Classroom 50's `CLASSROOM-ASSIGNMENT-USERNAME` directories in `items` with its
/// username. `directory_name` is the name of the directory that holds them.
pub fn apply_classroom_usernames(items: &mut [SubmissionItem], directory_name: &str) {
    let download_prefix = parse_download_name(directory_name).map(String::from);
    let prefix = download_prefix.or_else(|| {
        items.iter().find_map(|item| {
            let ItemSource::Disk(path) = &item.source else { return None };
            read_repository_prefix(path)
        })
    });
    let Some(prefix) = prefix.map(|prefix| prefix.to_lowercase() + "-") else { return };
    for item in items.iter_mut().filter(|item| item.is_directory()) {
        let parts = item.name.split_at_checked(prefix.len());
        if let Some((_, username)) = parts.filter(|(start, _)| start.to_lowercase() == prefix) {
            item.student_name = Some(username.into());
        }
    }
}

/// Returns `CLASSROOM-ASSIGNMENT` from the metadata in `repository`, if its name starts with that.
fn read_repository_prefix(repository: &Path) -> Option<String> {
    let path = repository.join(CLASSROOM_FILE_NAME);
    let file = path.is_file().then(|| File::open(path))?.ok()?;
    let text = String::from_utf8(read_prefix(file, MAX_CLASSROOM_FILE_BYTES).ok()?).ok()?;
    let find_value = |key: &str| {
        let value = text.lines().find_map(|line| line.strip_prefix(key))?;
        Some(value.trim().trim_matches(['"', '\'']))
    };
    let prefix = format!("{}-{}", find_value("classroom:")?, find_value("assignment:")?);
    get_file_name(repository).to_lowercase().starts_with(&prefix.to_lowercase()).then_some(prefix)
}
