//! Chooses which of a learner's files to check.
//!
//! `directory` and `versions` list the current source files. From those, `game_entry` finds and
//! ranks the candidate games, and `game_selection` selects one by its result. If no game can be
//! played, `function_files` selects the files of the function that chooses a move. `unsupported`
//! names the toolkit or language of a program that is refused.

mod directory;
mod file_kind;
mod function_files;
mod game_entry;
mod game_selection;
mod source_file;
mod unsupported;
mod versions;

pub use file_kind::is_source_file;
pub use game_selection::find_selection_note;

pub(crate) use directory::{
    is_visible, list_current_sources, list_files_recursively, list_visible_entries,
};
pub(crate) use file_kind::{
    FileKind, get_call_language, get_extension, get_file_name, read_source,
};
pub(crate) use function_files::{FunctionFiles, select_function_files};
pub(crate) use game_entry::GameEntry;
pub(crate) use game_selection::{GamePlayer, UnplayableGame, select_game};
pub(crate) use source_file::{SourceFile, collect_dependencies, read_sources};
pub(crate) use unsupported::describe_unsupported_language;
