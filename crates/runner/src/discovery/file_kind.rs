//! Classifies a learner's files by name, and reads them.

use anyhow::Result;
use noughts_checker::protocol::Language;
use std::path::Path;

const MAX_SOURCE_BYTES: usize = 1 << 20;
const LIBRARY_PREFIXES: [&str; 3] = ["p5.", "jquery", "bootstrap"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileKind {
    /// Includes notebooks.
    Python,
    /// Includes TypeScript and JSX.
    JavaScript,
    Html,
    Java,
    /// C or C++.
    Native,
    /// A C or C++ header.
    Header,
}

impl FileKind {
    /// Returns the kind for the extension of `path`, or `None` if it is not supported.
    pub fn from_path(path: &Path) -> Option<Self> {
        match get_extension(path).as_str() {
            "py" | "pyw" | "ipynb" => Some(Self::Python),
            "js" | "mjs" | "cjs" | "jsx" | "ts" | "mts" | "cts" | "tsx" => Some(Self::JavaScript),
            "html" | "htm" => Some(Self::Html),
            "java" => Some(Self::Java),
            "c" | "cpp" | "cc" | "cxx" => Some(Self::Native),
            "h" | "hpp" => Some(Self::Header),
            _ => None,
        }
    }

    pub fn is_compiled(self) -> bool {
        matches!(self, Self::Java | Self::Native)
    }
}

/// Returns the language of the call adapter that can load `path`, if there is one.
pub fn get_call_language(path: &Path) -> Option<Language> {
    match FileKind::from_path(path)? {
        FileKind::Python => Some(Language::Python),
        FileKind::JavaScript | FileKind::Html => Some(Language::JavaScript),
        FileKind::Java | FileKind::Native | FileKind::Header => None,
    }
}

/// Whether `path` has the extension of a program that can be checked.
pub fn is_source_file(path: &Path) -> bool {
    FileKind::from_path(path).is_some_and(|kind| kind != FileKind::Header)
}

/// Whether the file name of `path` starts like that of a well-known JavaScript library.
pub fn has_library_prefix(path: &Path) -> bool {
    let name = get_file_name(path).to_lowercase();
    LIBRARY_PREFIXES.iter().any(|prefix| name.starts_with(prefix))
}

/// Whether `path` is a minified script, or a `.js` file of a well-known library.
pub fn is_library_script(path: &Path) -> bool {
    let name = get_file_name(path).to_lowercase();
    name.ends_with(".min.js") || (has_library_prefix(path) && name.ends_with(".js"))
}

/// Returns the extension of `path` in lowercase, or an empty string if it has none.
pub fn get_extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// Returns the last component of `path`, or an empty string if it has none.
pub fn get_file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

/// Reads the text at `path`. Fails if it is unreadable or larger than `MAX_SOURCE_BYTES`.
pub fn read_source(path: &Path) -> Result<String> {
    noughts_io::text::read_text_file(path, MAX_SOURCE_BYTES)
}
