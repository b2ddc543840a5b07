//! Reads the names of a class, and derives a file name from each.

use anyhow::{Context, Result, bail, ensure};
use noughts_io::text::read_text_file;
use std::collections::HashSet;
use std::path::Path;

const MAX_ROSTER_BYTES: usize = 1 << 20;
const MAX_STUDENT_COUNT: usize = 2_000;
/// In characters. A sheet's heading has the name on one line.
const MAX_NAME_LENGTH: usize = 100;
/// In characters of up to four bytes. Most file systems allow 255 bytes.
const MAX_FILE_STEM_LENGTH: usize = 50;
/// The headers of a name's columns, in lower case and without separators, in order of preference.
const NAME_HEADERS: [&[&str]; 8] = [
    &["name"],
    &["fullname"],
    &["studentname"],
    &["student"],
    &["firstname", "lastname"],
    &["firstname", "surname"],
    &["adsoyad"],
    &["姓名"],
];

pub struct Student {
    pub name: String,
    /// Unique in the class, even on a file system that ignores case.
    pub file_stem: String,
}

/// Reads one name per line from `path`, or the name column of a `.csv` or `.tsv` file. Fails if
/// there is no name, or if one is repeated, since two students would then get the same tree.
pub fn read_roster(path: &Path) -> Result<Vec<Student>> {
    let text = read_text_file(path, MAX_ROSTER_BYTES)?;
    let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
    let lines = if extension == "csv" || extension == "tsv" {
        parse_name_column(&text).with_context(|| format!("cannot read {}", path.display()))?
    } else {
        text.split(['\r', '\n']).map(String::from).collect()
    };
    let names: Vec<String> = lines
        .iter()
        .map(|line| line.split_whitespace().collect::<Vec<_>>().join(" "))
        .filter(|name| !name.is_empty())
        .collect();
    let path = path.display();
    ensure!(
        (1..=MAX_STUDENT_COUNT).contains(&names.len()),
        "{path} must have from 1 to {MAX_STUDENT_COUNT} names, one on each line, but has {}",
        names.len()
    );
    let (mut used_names, mut used_stems, mut students) =
        (HashSet::new(), HashSet::new(), Vec::new());
    for name in names {
        ensure!(
            name.chars().count() <= MAX_NAME_LENGTH,
            "{path} has a name longer than the limit of {MAX_NAME_LENGTH} characters"
        );
        ensure!(
            used_names.insert(name.clone()),
            "{path} has {name:?} twice: add an initial or a number to one of them"
        );
        let base_stem = create_file_stem(&name);
        let (mut file_stem, mut suffix) = (base_stem.clone(), 1);
        while !used_stems.insert(file_stem.to_lowercase()) {
            suffix += 1;
            file_stem = format!("{base_stem}-{suffix}");
        }
        students.push(Student { name, file_stem });
    }
    Ok(students)
}

/// Returns the names in a table: the columns in `NAME_HEADERS`, below any title rows, or else its only
/// column.
fn parse_name_column(text: &str) -> Result<Vec<String>> {
    let delimiter = ['\t', ';', ','].into_iter().max_by_key(|&mark| text.matches(mark).count());
    let rows: Vec<csv::StringRecord> = csv::ReaderBuilder::new()
        .delimiter(delimiter.unwrap_or(',') as u8)
        .has_headers(false)
        .flexible(true)
        .from_reader(text.as_bytes())
        .into_records()
        .collect::<Result<_, _>>()?;
    let normalize = |header: &str| header.to_lowercase().replace([' ', '_', '-'], "");
    let find_name_columns = |(index, row): (usize, &csv::StringRecord)| {
        let find_column = |name: &&str| row.iter().position(|header| normalize(header) == *name);
        let columns =
            NAME_HEADERS.iter().find_map(|names| names.iter().map(find_column).collect())?;
        Some((columns, index + 1))
    };
    let (columns, header_count): (Vec<usize>, _) =
        match rows.iter().enumerate().find_map(find_name_columns) {
            Some(header) => header,
            None if rows.iter().all(|row| row.len() == 1) => (vec![0], 0),
            None => {
                bail!("it has several columns, and none has the header \"name\" or \"student\"")
            }
        };
    let join_fields = |row: &csv::StringRecord| {
        columns.iter().filter_map(|&column| row.get(column)).collect::<Vec<_>>().join(" ")
    };
    Ok(rows[header_count..].iter().map(join_fields).collect())
}

/// Joins the alphanumeric words of `name` with hyphens. The result is a valid file name on every
/// platform.
fn create_file_stem(name: &str) -> String {
    let words: Vec<&str> = name
        .split(|character: char| !character.is_alphanumeric())
        .filter(|word| !word.is_empty())
        .collect();
    let stem: String = words.join("-").chars().take(MAX_FILE_STEM_LENGTH).collect();
    let device_name =
        stem.trim_end_matches(|character: char| character.is_ascii_digit()).to_lowercase();
    // Windows reserves these names, with any extension.
    let is_reserved = ["con", "prn", "aux", "nul", "com", "lpt"].contains(&&*device_name);
    if stem.is_empty() || is_reserved { format!("student-{stem}") } else { stem }
}
