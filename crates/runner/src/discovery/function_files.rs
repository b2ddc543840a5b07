//! Selects the files to load in order to call the function that chooses a move.

use super::directory::{find_common_directory, list_current_sources, list_files_recursively};
use super::file_kind::{FileKind, get_call_language, get_extension, get_file_name, read_source};
use super::unsupported::describe_unsupported_language;
use anyhow::{Context, Result, bail};
use noughts_checker::protocol::Language;
use std::cmp::Reverse;
use std::path::{Path, PathBuf};

const MAX_FILE_COUNT: usize = 24;
const SEARCH_FUNCTION_NAMES: [&str; 8] =
    ["minimax", "minmax", "negamax", "alphabeta", "maxvalue", "bestmove", "computermove", "aimove"];

pub struct FunctionFiles {
    /// The absolute directory that contains all the files.
    pub directory: PathBuf,
    pub files: Vec<PathBuf>,
    /// Other Python files, each to be loaded as a module of its own.
    pub sibling_modules: Vec<PathBuf>,
}

/// Selects all of `paths` if they are files. If `paths` is one directory, selects the file with the
/// search and the files that it needs. Fails if the directory is unreadable or has no Python or
/// JavaScript, or if a file is in an unsupported language.
pub fn select_function_files(paths: &[PathBuf]) -> Result<FunctionFiles> {
    let directory = match paths {
        [directory] if directory.is_dir() => directory,
        _ => {
            if let Some(error_message) = describe_unsupported_language(paths) {
                bail!(error_message);
            }
            let absolute_paths: Vec<PathBuf> =
                paths.iter().map(std::path::absolute).collect::<Result<_, _>>()?;
            return Ok(FunctionFiles {
                directory: find_common_directory(&absolute_paths)
                    .context("the files have no directory in common")?,
                files: paths.to_vec(),
                sibling_modules: Vec::new(),
            });
        }
    };
    let mut sources: Vec<(PathBuf, String)> = (list_current_sources(directory)?.into_iter())
        .filter(|path| get_call_language(path).is_some())
        .map(|path| {
            let text = read_source(&path).unwrap_or_default();
            (path, text)
        })
        .collect();
    let best_source = sources
        .iter()
        .min_by_key(|(_, text)| Reverse((count_search_mentions(text), defines_search(text))));
    let main_path = best_source.map(|(path, _)| path.clone()).with_context(|| {
        let files = list_files_recursively(directory).unwrap_or_default();
        describe_unsupported_language(&files).unwrap_or_else(|| {
            format!(
                "{} holds no program: no Python or JavaScript, and no Java, C or C++ with a main \
                 function",
                directory.display()
            )
        })
    })?;
    sources.retain(|(path, _)| get_call_language(path) == get_call_language(&main_path));
    let (files, sibling_modules) = match get_call_language(&main_path) {
        Some(Language::Python) => {
            (vec![main_path.clone()], select_sibling_modules(&main_path, &sources))
        }
        _ => (select_scripts(&main_path, &sources), Vec::new()),
    };
    Ok(FunctionFiles { directory: std::path::absolute(directory)?, files, sibling_modules })
}

/// Counts the mentions of a search function in `text`, up to 3. A search is defined and calls
/// itself, so its file has the most.
fn count_search_mentions(text: &str) -> usize {
    let normalized_text = text.to_lowercase().replace('_', "");
    let count_calls = |name: &&str| normalized_text.matches(&format!("{name}(")).count();
    SEARCH_FUNCTION_NAMES.iter().map(count_calls).max().unwrap_or_default().min(3)
}

/// Whether `text` defines a search function. This breaks ties where a search recurses under other
/// names, so that its file mentions it no more often than its caller's does.
fn defines_search(text: &str) -> bool {
    let normalized_text = text.to_lowercase().replace('_', "");
    let is_defined = |name: &&str| {
        ["def", "function"]
            .iter()
            .any(|keyword| normalized_text.contains(&format!("{keyword} {name}(")))
    };
    SEARCH_FUNCTION_NAMES.iter().any(is_defined)
}

/// Selects the Python files that `main_path` may not import but needs: the search's callers, and
/// the classes of its arguments.
fn select_sibling_modules(main_path: &Path, sources: &[(PathBuf, String)]) -> Vec<PathBuf> {
    let stem = main_path.file_stem().unwrap_or_default().to_string_lossy();
    let imports_main = |line: &str| {
        line.contains("import ")
            && line
                .split(|character: char| !character.is_alphanumeric() && character != '_')
                .any(|word| word == stem)
    };
    let is_caller = |text: &str| text.lines().any(imports_main) && text.contains("def ");
    let is_needed = |(path, text): &&(PathBuf, String)| {
        path != main_path
            && get_extension(path) == "py"
            && (is_caller(text) || text.contains("class ") && count_search_mentions(text) < 2)
    };
    sources.iter().filter(is_needed).take(MAX_FILE_COUNT).map(|(path, _)| path.clone()).collect()
}

/// Returns the scripts of the page that loads `main_path`, in document order, and then the page.
/// Without such a page, returns the scripts in the directory of `main_path`.
fn select_scripts(main_path: &Path, sources: &[(PathBuf, String)]) -> Vec<PathBuf> {
    let is_page = |path: &Path| FileKind::from_path(path) == Some(FileKind::Html);
    let loads_main = |(path, text): &&(PathBuf, String)| {
        is_page(path)
            && (path == main_path
                || !is_page(main_path) && text.contains(&get_file_name(main_path)))
    };
    let scripts = sources
        .iter()
        .map(|(path, _)| path)
        .filter(|path| !is_page(path) && !get_file_name(path).contains(".config."));
    let Some((page, markup)) = sources.iter().find(loads_main) else {
        return scripts
            .filter(|path| path.parent() == main_path.parent())
            .take(MAX_FILE_COUNT)
            .cloned()
            .collect();
    };
    let find_offset = |path: &Path| {
        ["/", "\"", "'"]
            .iter()
            .find_map(|delimiter| markup.find(&format!("{delimiter}{}", get_file_name(path))))
    };
    let mut loaded_paths: Vec<PathBuf> =
        scripts.filter(|path| find_offset(path).is_some()).cloned().collect();
    loaded_paths.sort_by_key(|path| find_offset(path));
    loaded_paths.push(page.clone());
    loaded_paths
}
