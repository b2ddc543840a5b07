//! A learner's source files, and the dependencies between them.

use super::directory::{has_main, list_files_recursively, list_visible_entries};
use super::file_kind::{
    FileKind, get_extension, get_file_name, has_library_prefix, is_library_script, read_source,
};
use std::path::{Path, PathBuf};

const MAX_FILE_COUNT: usize = 300;

#[derive(Clone, Debug)]
pub struct SourceFile {
    /// Relative to the program's directory.
    pub path: PathBuf,
    pub kind: FileKind,
    pub text: String,
}

impl SourceFile {
    /// Reads `path`, which is under `directory`. Returns `None` if it is not a readable source file
    /// or header.
    pub fn read(directory: &Path, path: &Path) -> Option<Self> {
        let kind = FileKind::from_path(path)?;
        let text = read_source(path).ok()?;
        Some(Self { path: path.strip_prefix(directory).ok()?.into(), kind, text })
    }

    /// Returns `path` with `/` as the separator on every system.
    pub fn get_name(&self) -> String {
        self.path.to_string_lossy().replace('\\', "/")
    }

    pub fn get_stem(&self) -> String {
        self.path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
    }

    /// Whether it is a JavaScript library, or a build tool's configuration.
    pub fn is_library(&self) -> bool {
        let is_configuration = get_file_name(&self.path).to_lowercase().contains(".config.");
        self.kind == FileKind::JavaScript
            && (has_library_prefix(&self.path) || is_library_script(&self.path) || is_configuration)
    }

    /// Whether it is an `__init__.py` with only imports. Any other file with only imports may start
    /// a game by importing it.
    pub fn is_package_initializer(&self) -> bool {
        self.get_stem() == "__init__"
            && self.text.lines().all(|line| line.trim().is_empty() || line.contains("import "))
    }

    pub fn has_main(&self) -> bool {
        has_main(&self.text)
    }

    /// Whether this file imports, includes, loads or names `other`.
    pub fn depends_on(&self, other: &Self) -> bool {
        let stem = other.get_stem();
        let is_named_on_line_with = |keywords: &[&str]| {
            self.text.lines().any(|line| {
                keywords.iter().any(|keyword| line.contains(keyword))
                    && contains_identifier(line, &stem)
            })
        };
        self.path != other.path
            && match (self.kind, other.kind) {
                (FileKind::Python, FileKind::Python) => {
                    get_extension(&other.path) != "ipynb"
                        && self.get_stem() != stem
                        && self.text.to_lowercase().lines().any(|line| {
                            line.contains("import ")
                                && contains_identifier(line, &stem.to_lowercase())
                        })
                }
                (FileKind::JavaScript, FileKind::JavaScript) => {
                    is_named_on_line_with(&["require(", "import ", "from '", "from \""])
                }
                (FileKind::Html, FileKind::JavaScript) => {
                    [format!("{stem}.js"), get_file_name(&other.path)]
                        .iter()
                        .any(|name| self.text.contains(name))
                        && self.is_in_scope(other)
                }
                (FileKind::Java, FileKind::Java) => {
                    contains_identifier(&self.text, &stem) && self.get_stem() != stem
                }
                (FileKind::Native | FileKind::Header, FileKind::Native | FileKind::Header) => {
                    let stem = stem.to_lowercase();
                    self.text.lines().any(|line| {
                        line.contains("#include")
                            && line.contains('"')
                            && contains_identifier(&line.to_lowercase(), &stem)
                    })
                }
                _ => false,
            }
    }

    /// Whether `other` is under this page's directory, or the page refers to a parent directory.
    fn is_in_scope(&self, other: &Self) -> bool {
        let directory = self.path.parent().unwrap_or(Path::new(""));
        other.path.starts_with(directory) || self.text.contains("\"../")
    }

    /// Returns the number of edges between this file and `other` in the directory tree.
    pub fn get_path_distance(&self, other: &Self) -> usize {
        let common_count = self
            .path
            .components()
            .zip(other.path.components())
            .take_while(|(left, right)| left == right)
            .count();
        self.path.components().count() + other.path.components().count() - 2 * common_count
    }
}

/// Whether `identifier` occurs in `text`, other than as a part of a longer identifier.
pub fn contains_identifier(text: &str, identifier: &str) -> bool {
    let is_identifier_character = |character: char| character.is_alphanumeric() || character == '_';
    text.match_indices(identifier).any(|(index, _)| {
        !text[..index].ends_with(is_identifier_character)
            && !text[index + identifier.len()..].starts_with(is_identifier_character)
    })
}

/// Reads up to `MAX_FILE_COUNT` source files under `directory`, in breadth-first order. If the tree
/// is too large to list, as a downloads directory may be, only its top level is read.
pub fn read_sources(directory: &Path) -> Vec<SourceFile> {
    let paths = list_files_recursively(directory)
        .or_else(|_| list_visible_entries(directory))
        .unwrap_or_default();
    paths.iter().filter_map(|path| SourceFile::read(directory, path)).take(MAX_FILE_COUNT).collect()
}

/// Returns `entry_files` and their transitive dependencies in `all_files`. Of several files with
/// one name, the nearest to the importer is chosen.
pub fn collect_dependencies(
    entry_files: &[SourceFile],
    all_files: &[SourceFile],
) -> Vec<SourceFile> {
    let mut program_files = entry_files.to_vec();
    let mut next_index = 0;
    while let Some(importer) = program_files.get(next_index).cloned() {
        let mut dependencies: Vec<&SourceFile> = all_files
            .iter()
            .filter(|file| !file.is_library() && importer.depends_on(file))
            .collect();
        dependencies.sort_by_key(|file| importer.get_path_distance(file));
        for file in dependencies {
            let is_other_program = file.kind == FileKind::Native && file.has_main();
            if !is_other_program
                && program_files
                    .iter()
                    .all(|program_file| program_file.path.file_name() != file.path.file_name())
            {
                program_files.push(file.clone());
            }
        }
        next_index += 1;
    }
    program_files
}
