//! The files that a learner hands in.

use super::versions;
use anyhow::{Context, Result, ensure};
use noughts_io::text;
use std::collections::VecDeque;
use std::path::{Path, PathBuf};

const CODE: [&str; 18] = [
    "py", "pyw", "ipynb", "js", "mjs", "cjs", "jsx", "ts", "mts", "cts", "tsx", "html", "htm",
    "java", "c", "cpp", "cc", "cxx",
];

const COMPILED: [&str; 5] = ["java", "c", "cpp", "cc", "cxx"];

/// What tools leave, which holds none of the learner's own work.
const TOOLS: [&str; 7] = [
    "__pycache__",
    "__MACOSX",
    "node_modules",
    "bower_components",
    "site-packages",
    "CMakeFiles",
    "Thumbs.db",
];
const LIBRARIES: [&str; 3] = ["p5.", "jquery", "bootstrap"];
/// The most files and folders that are looked through for one program.
const MOST_ENTRIES: usize = 5_000;
const LARGEST_FILE: usize = 1 << 20;

/// In lower case, and empty if there is none.
pub fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// Whether the name is that of a program which can be checked.
pub fn is_code(path: &Path) -> bool {
    CODE.contains(&extension(path).as_str())
}

/// Whether a person, and not a tool, put a file or folder of this name there.
pub fn is_visible(name: &str) -> bool {
    !name.starts_with('.') && !name.starts_with("~$") && !TOOLS.contains(&name)
}

/// A folder's entries in order, without hidden ones and those that tools leave.
pub fn visible_entries(folder: &Path) -> Result<Vec<PathBuf>> {
    let entries =
        std::fs::read_dir(folder).with_context(|| format!("cannot read {}", folder.display()))?;
    let mut paths: Vec<PathBuf> = entries
        .flatten()
        .filter(|entry| is_visible(&entry.file_name().to_string_lossy()))
        .map(|entry| entry.path())
        .collect();
    paths.sort();
    Ok(paths)
}

/// Every visible file at any depth, the shallowest first. Links to folders are not followed.
pub fn files_within(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut waiting = VecDeque::from(visible_entries(folder)?);
    let (mut files, mut seen) = (Vec::new(), 0);
    while let Some(path) = waiting.pop_front() {
        seen += 1;
        ensure!(
            seen <= MOST_ENTRIES,
            "{} holds more than {MOST_ENTRIES} files; name the program's own",
            folder.display()
        );
        if path.is_file() {
            files.push(path);
        } else if !path.is_symlink() && !path.join("pyvenv.cfg").exists() {
            waiting.extend(visible_entries(&path).unwrap_or_default());
        }
    }
    Ok(files)
}

/// The learner's current source files at any depth, the shallowest first: no libraries, and no
/// tests or earlier attempts unless a current file imports them, or needs them to start.
pub fn code_files(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut files = files_within(folder)?;
    files.retain(|path| is_code(path) && !is_library(path));
    let inside = |path: &PathBuf| path.strip_prefix(folder).unwrap_or(path).to_owned();
    let is_needed = |path: &Path, current: &[&PathBuf]| {
        let has_namesake = current.iter().any(|other| other.file_name() == path.file_name());
        let is_imported = || current.iter().any(|user| imports(&folder.join(user), path));
        !has_namesake && (is_imported() || is_only_start(folder, path, current))
    };
    let current = versions::current(&files.iter().map(inside).collect::<Vec<_>>(), is_needed);
    Ok(current.iter().map(|path| folder.join(path)).collect())
}

/// Whether Java, C or C++ code defines `main`.
pub fn has_main(code: &str) -> bool {
    let mut calls =
        code.match_indices("main").map(|(place, _)| (&code[..place], &code[place + 4..]));
    calls.any(|(before, after)| {
        let line = before.rsplit('\n').next().unwrap_or_default();
        let is_typed =
            ["int", "void", "int32_t"].iter().any(|kind| before.trim_end().ends_with(kind));
        after.trim_start().starts_with('(') && (is_typed || line.is_empty()) && !line.contains("//")
    })
}

/// Courses often call the class that starts a program its "test".
fn is_only_start(folder: &Path, file: &Path, current: &[&PathBuf]) -> bool {
    let starts = |path: &Path| {
        has_main(&text::read_whole(&folder.join(path), LARGEST_FILE).unwrap_or_default())
    };
    let alike: Vec<_> = current.iter().filter(|path| extension(path) == extension(file)).collect();
    COMPILED.contains(&extension(file).as_str())
        && !alike.is_empty()
        && !alike.iter().any(|path| starts(path))
        && starts(file)
}

fn is_library(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    let is_known = LIBRARIES.iter().any(|library| name.starts_with(library));
    name.ends_with(".min.js") || (is_known && name.ends_with(".js"))
}

/// Whether a line of `user` that loads other files names `file`.
fn imports(user: &Path, file: &Path) -> bool {
    let stem = file.file_stem().unwrap_or_default().to_string_lossy();
    let loads = |line: &&str| {
        let line = line.trim_start();
        ["import ", "from ", "#include", "<script"].iter().any(|start| line.starts_with(start))
            || line.contains("require(")
    };
    let is_in_name = |c: char| c.is_alphanumeric() || "_-".contains(c);
    let code = text::read_whole(user, LARGEST_FILE).unwrap_or_default();
    code.lines().filter(loads).any(|line| line.split(|c| !is_in_name(c)).any(|word| word == stem))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_test_is_kept_only_if_nothing_else_starts_the_program() {
        let folder = tempfile::tempdir().unwrap();
        let write =
            |name: &str, code: &str| std::fs::write(folder.path().join(name), code).unwrap();
        let is_kept =
            || code_files(folder.path()).unwrap().contains(&folder.path().join("GameTest.java"));
        write("Game.java", "class Game {}");
        write("GameTest.java", "class GameTest { public static void main (String[] args) {} }");
        assert!(is_kept());
        write("Main.java", "class Main { public static void main(String[] args) {} }");
        assert!(!is_kept());
    }
}
