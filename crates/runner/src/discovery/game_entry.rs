//! Finds the entry points of the games among a learner's files, and ranks them.

use super::directory::{find_common_directory, list_current_sources};
use super::file_kind::{FileKind, get_file_name};
use super::source_file::{SourceFile, collect_dependencies, read_sources};
use super::unsupported::describe_unsupported_toolkit;
use super::versions::split_words;
use noughts_checker::source::Source;
use noughts_messages::Message;
use std::cmp::Reverse;
use std::path::PathBuf;

/// Code that contains none of these keywords cannot read user input, so it is not run as a game.
const PYTHON_INPUT_KEYWORDS: [&str; 7] =
    ["input", "stdin", "tkinter", "Tkinter", "pygame", "getpass", "msvcrt"];
const JAVASCRIPT_INPUT_KEYWORDS: [&str; 9] =
    ["prompt", "readline", "stdin", "document", "Canvas", "$(", "jQuery", "mouse", "inquirer"];
const SEARCH_KEYWORDS: [&str; 8] =
    ["minimax", "minmax", "min_max", "mini_max", "negamax", "alphabeta", "alpha_beta", "max_value"];
const AUXILIARY_KEYWORDS: [&str; 12] = [
    "bench",
    "benchmark",
    "example",
    "lab",
    "reference",
    "sample",
    "test",
    "tester",
    "tests",
    "train",
    "trainer",
    "training",
];

/// A candidate game: an entry point and the files that it depends on.
#[derive(Clone)]
pub struct GameEntry {
    /// The absolute directory to which the files' paths are relative.
    pub directory: PathBuf,
    /// The files to run. There are several only for scripts that share one blank page.
    pub entry_files: Vec<SourceFile>,
    /// `entry_files` and their transitive dependencies.
    pub program_files: Vec<SourceFile>,
    /// Every source file under `directory`.
    pub directory_files: Vec<SourceFile>,
}

impl GameEntry {
    /// Returns the candidate games among `paths`, which are files or one directory, best rank
    /// first. Unreadable files are skipped.
    pub fn find_all(paths: &[PathBuf]) -> Vec<Self> {
        let paths: Vec<PathBuf> =
            paths.iter().filter_map(|path| std::path::absolute(path).ok()).collect();
        let Some(directory) = find_common_directory(&paths) else { return Vec::new() };
        let all_files = read_sources(&directory);
        let paths = match &paths[..] {
            [path] if path.is_dir() => list_current_sources(path).unwrap_or_default(),
            _ => paths,
        };
        let candidate_files: Vec<SourceFile> =
            paths.iter().filter_map(|path| SourceFile::read(&directory, path)).collect();
        let create_entry = |entry_files: Vec<SourceFile>| Self {
            directory: directory.clone(),
            program_files: collect_dependencies(&entry_files, &all_files),
            entry_files,
            directory_files: all_files.clone(),
        };
        let mut entries: Vec<Self> = find_entry_points(&candidate_files, &all_files)
            .into_iter()
            .map(create_entry)
            .filter(Self::may_be_game)
            .collect();
        entries.sort_by_cached_key(Self::get_rank);
        entries
    }

    pub fn get_kind(&self) -> FileKind {
        self.entry_files[0].kind
    }

    /// Whether it is in a compiled language, whose functions cannot be called separately.
    pub fn is_compiled(&self) -> bool {
        self.get_kind().is_compiled()
    }

    /// Returns the printable relative paths of `program_files`, without headers. An entry file
    /// comes first.
    pub fn list_file_names(&self) -> Vec<String> {
        let checked_files = self.program_files.iter().filter(|file| file.kind != FileKind::Header);
        checked_files
            .map(|file| noughts_io::console::replace_control_characters(&file.get_name()))
            .collect()
    }

    /// Returns the absolute paths of `program_files`.
    pub fn list_paths(&self) -> Vec<PathBuf> {
        self.program_files.iter().map(|file| self.directory.join(&file.path)).collect()
    }

    pub fn concatenate_sources(&self) -> String {
        let get_code = |file: &SourceFile| {
            if file.kind == FileKind::Python {
                Source::new("", &file.text).text
            } else {
                file.text.clone()
            }
        };
        self.program_files.iter().map(get_code).collect::<Vec<_>>().join("\n")
    }

    /// Whether it is a page that reads settings which another page may have put in its URL or in
    /// storage.
    pub fn reads_external_settings(&self) -> bool {
        let page_count =
            self.directory_files.iter().filter(|file| file.kind == FileKind::Html).count();
        let source = self.concatenate_sources();
        let reads_settings = ["location.search", "URLSearchParams", "Storage.getItem"]
            .iter()
            .any(|keyword| source.contains(keyword));
        self.get_kind() == FileKind::Html && page_count > 1 && reads_settings
    }

    /// Returns the directory's other HTML candidates, if this is a page that links to any other
    /// page.
    pub fn list_other_pages(&self) -> Vec<Self> {
        let source = self.concatenate_sources();
        let is_linked = |file: &SourceFile| {
            self.is_other_page(file) && source.contains(&get_file_name(&file.path))
        };
        if self.get_kind() != FileKind::Html || !self.directory_files.iter().any(is_linked) {
            return Vec::new();
        }
        let mut entries = Self::find_all(std::slice::from_ref(&self.directory));
        entries.retain(|entry| self.is_other_page(&entry.entry_files[0]));
        entries
    }

    /// Returns the page that links to this one, if this one reads settings which that page may store.
    pub fn find_launcher(&self) -> Option<Self> {
        let name = self.entry_files[0].path.file_name()?.to_string_lossy();
        let pages = self
            .directory_files
            .iter()
            .filter(|file| self.reads_external_settings() && self.is_other_page(file));
        let launchers = pages.map(|page| Self {
            entry_files: vec![page.clone()],
            program_files: collect_dependencies(std::slice::from_ref(page), &self.directory_files),
            ..self.clone()
        });
        launchers
            .filter(|page| page.concatenate_sources().contains(&*name))
            .min_by_key(|page| !page.has_entry_point_name())
    }

    pub fn is_other_page(&self, file: &SourceFile) -> bool {
        file.kind == FileKind::Html && file.path != self.entry_files[0].path
    }

    /// Whether it has browser scripts and no page, so that a crash may be due to missing elements.
    pub fn lacks_page(&self) -> bool {
        self.get_kind() == FileKind::JavaScript
            && self.contains_any(&["document", "Canvas", "$(", "jQuery", "mouse"])
    }

    /// Returns the error message that names its toolkit, if the checker cannot play that toolkit.
    pub fn describe_unsupported_toolkit(&self) -> Option<Message> {
        describe_unsupported_toolkit(&self.program_files)
    }

    /// Whether its source may read input in a way that an adapter supports.
    pub fn may_read_input(&self) -> bool {
        self.contains_any(match self.get_kind() {
            FileKind::Python => &PYTHON_INPUT_KEYWORDS,
            FileKind::JavaScript => &JAVASCRIPT_INPUT_KEYWORDS,
            FileKind::Html => &["<script", "<SCRIPT", "<Script"],
            FileKind::Java => &["System.in", "System.console", "IO.read"],
            FileKind::Native | FileKind::Header => &["scanf", "cin", "getchar", "gets", "stdin"],
        })
    }

    fn may_be_game(&self) -> bool {
        // A course provides this `runner.py`, and grades the module that it imports.
        let is_course_runner = self.entry_files[0].get_stem() == "runner"
            && self.contains_any(&["def minimax(board)"])
            && self.contains_any(&["pygame"]);
        !is_course_runner
            && (self.is_compiled()
                || self.may_read_input()
                || self.describe_unsupported_toolkit().is_some())
    }

    fn contains_any(&self, keywords: &[&str]) -> bool {
        let source = self.concatenate_sources();
        keywords.iter().any(|keyword| source.contains(keyword))
    }

    /// Whether its source contains one of `SEARCH_KEYWORDS`.
    pub fn mentions_search(&self) -> bool {
        contains_search_keyword(&self.concatenate_sources())
    }

    /// Whether its entry file has a conventional entry point name, such as `main`.
    pub fn has_entry_point_name(&self) -> bool {
        ["main", "index", "runner", "app"]
            .contains(&self.entry_files[0].get_stem().to_lowercase().as_str())
    }

    /// Whether its entry file is named like a test, benchmark, trainer or sample.
    pub fn is_auxiliary(&self) -> bool {
        split_words(&self.entry_files[0].get_stem())
            .iter()
            .any(|word| AUXILIARY_KEYWORDS.contains(&word.as_str()))
    }

    /// Whether `other` includes all of its entry files.
    pub fn is_part_of(&self, other: &Self) -> bool {
        self.entry_files.iter().all(|entry_file| {
            other.program_files.iter().any(|program_file| program_file.path == entry_file.path)
        })
    }

    /// Returns a sort key. A candidate with a lower rank is more likely to be the intended game.
    fn get_rank(&self) -> impl Ord + use<> {
        (
            !self.mentions_search(),
            self.is_auxiliary(),
            self.get_kind() == FileKind::JavaScript,
            !contains_search_keyword(&self.entry_files[0].get_name()),
            !self.has_entry_point_name(),
            Reverse(self.concatenate_sources().len()),
        )
    }
}

fn contains_search_keyword(text: &str) -> bool {
    let text = text.to_lowercase();
    SEARCH_KEYWORDS.iter().any(|keyword| text.contains(keyword))
}

/// Returns the entry points among `candidate_files`, each as the list of files to run. Browser
/// scripts that no page loads form one entry point, on a blank page.
fn find_entry_points(
    candidate_files: &[SourceFile],
    all_files: &[SourceFile],
) -> Vec<Vec<SourceFile>> {
    let mut entry_points: Vec<Vec<SourceFile>> = Vec::new();
    let is_imported = |file: &SourceFile| {
        candidate_files
            .iter()
            .any(|importer| importer.depends_on(file) && !file.depends_on(importer))
    };
    for file in candidate_files {
        let is_entry_point = match file.kind {
            FileKind::Python if file.is_package_initializer() => false,
            FileKind::Python => !is_imported(file) || file.text.contains("__main__"),
            FileKind::Html => true,
            FileKind::Java | FileKind::Native => file.has_main(),
            FileKind::JavaScript | FileKind::Header => false,
        };
        entry_points.extend(is_entry_point.then(|| vec![file.clone()]));
    }
    let scripts: Vec<&SourceFile> = candidate_files
        .iter()
        .filter(|file| file.kind == FileKind::JavaScript && !file.is_library())
        .collect();
    let loads_all_scripts = |page: &&SourceFile| {
        let program_files = collect_dependencies(std::slice::from_ref(page), all_files);
        page.kind == FileKind::Html
            && scripts.iter().all(|script| {
                program_files.iter().any(|program_file| program_file.path == script.path)
            })
    };
    if entry_points.is_empty()
        && !scripts.is_empty()
        && let Some(page) = all_files.iter().find(loads_all_scripts)
    {
        return vec![vec![page.clone()]];
    }
    let unimported_scripts: Vec<SourceFile> =
        scripts.into_iter().filter(|file| !is_imported(file)).cloned().collect();
    let is_for_node = |file: &SourceFile| {
        file.text.contains("require(")
            || file.text.contains("import ")
            || file.text.contains("process.")
    };
    let (node_scripts, browser_scripts): (Vec<SourceFile>, Vec<SourceFile>) =
        unimported_scripts.into_iter().partition(is_for_node);
    entry_points.extend(node_scripts.into_iter().map(|file| vec![file]));
    entry_points.extend((!browser_scripts.is_empty()).then_some(browser_scripts));
    entry_points
}
