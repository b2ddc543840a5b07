//! A bot that is called with positions, and the command that runs it.

use crate::discovery::{FunctionFiles, get_call_language, read_source, select_function_files};
use crate::sandbox::Sandbox;
use crate::{adapter_files, interpreter};
use anyhow::{Context, Result, bail};
use noughts_checker::protocol::Language;
use noughts_checker::source::Source;
use std::ffi::OsString;
use std::path::PathBuf;
use std::process::Command;

pub enum Program {
    Script {
        language: Language,
        sources: Vec<Source>,
        /// Other Python files of the project, each to be loaded as a module of its own.
        sibling_modules: Vec<Source>,
        directory: PathBuf,
    },
    Command(Vec<OsString>),
}

fn detect_language(text: &str) -> Option<Language> {
    let has_python = text.lines().any(|line| line.starts_with("def "));
    has_python
        .then_some(Language::Python)
        .or((text.contains("function") || text.contains("=>")).then_some(Language::JavaScript))
}

impl Program {
    /// Reads the program at `paths`, which are its files or one directory. Fails if a file is
    /// unreadable, or unless all are Python or all are JavaScript.
    pub fn from_files(paths: &[PathBuf]) -> Result<Self> {
        let FunctionFiles { directory, files, sibling_modules } = select_function_files(paths)?;
        let load_source = |path: &PathBuf| -> Result<Source> {
            let absolute_path = std::path::absolute(path)?;
            let name = absolute_path.strip_prefix(&directory).unwrap_or(path).to_string_lossy();
            Ok(Source::new(&name, &read_source(path)?))
        };
        let sources: Vec<Source> = files.iter().map(load_source).collect::<Result<_>>()?;
        let get_language = |(path, source): (&PathBuf, &Source)| {
            get_call_language(path).or_else(|| detect_language(&source.text)).with_context(|| {
                format!(
                    "{} is neither Python nor JavaScript; check any other bot with: \
                         noughts check -- COMMAND",
                    path.display()
                )
            })
        };
        let mut languages: Vec<Language> =
            files.iter().zip(&sources).map(get_language).collect::<Result<_>>()?;
        languages.dedup();
        let [language] = languages[..] else {
            bail!("one bot cannot be both Python and JavaScript; to check them apart, add --each")
        };
        let sibling_modules =
            sibling_modules.iter().filter_map(|path| load_source(path).ok()).collect();
        Ok(Self::Script { language, sources, sibling_modules, directory })
    }

    /// Returns the printable name of each file, or the command line.
    pub fn list_names(&self) -> Vec<String> {
        let names = match self {
            Self::Script { sources, .. } => {
                sources.iter().map(|source| source.name.clone()).collect()
            }
            Self::Command(command_line) => {
                vec![command_line.join(" ".as_ref()).to_string_lossy().into_owned()]
            }
        };
        names.iter().map(|name| noughts_io::console::replace_control_characters(name)).collect()
    }

    pub fn get_name(&self) -> String {
        self.list_names().join(" ")
    }

    /// Creates the program's sandbox, and writes its adapter there.
    pub(super) fn create_sandbox(&self) -> Result<Sandbox> {
        let Self::Script { directory, language, .. } = self else {
            return Sandbox::for_user_command();
        };
        let sandbox = Sandbox::new(Some(directory))?;
        let directory = get_adapter_directory(&sandbox);
        let result = match language {
            Language::Python => adapter_files::write_python(&directory),
            _ => adapter_files::write_javascript(&directory).map(drop),
        };
        result.context("cannot write the adapter")?;
        Ok(sandbox)
    }

    pub(super) fn build_command(&self, sandbox: &Sandbox) -> Result<Command> {
        let adapter_directory = get_adapter_directory(sandbox);
        let mut command;
        match self {
            Self::Command(command_line) => {
                command = Command::new(&command_line[0]);
                // Python buffers its output when it writes to a pipe.
                command.args(&command_line[1..]).env("PYTHONUNBUFFERED", "1");
            }
            Self::Script { language: Language::Python, .. } => {
                command = interpreter::create_python_command()?;
                command
                    .arg(adapter_directory.join("noughts_adapter.py"))
                    .env("PYTHONHASHSEED", "0");
            }
            Self::Script { .. } => {
                command = Command::new("node");
                command.arg(adapter_directory.join("adapters/javascript/node/host.js"));
            }
        }
        Ok(command)
    }
}

/// Returns a sibling of the scratch copy, so that the adapter is not mistaken for the learner's
/// code.
fn get_adapter_directory(sandbox: &Sandbox) -> PathBuf {
    sandbox.working_directory().with_file_name(".noughts-calls")
}
