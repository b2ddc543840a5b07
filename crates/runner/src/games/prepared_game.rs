//! A game that is ready to run: copied to a sandbox, compiled if necessary, and linked to its
//! adapter.

use super::adapter::{Adapter, LaunchConfig};
use super::arguments::{ArgumentMenu, Arguments};
use super::compiler::Compiler;
use super::logging::{LoggingGame, SHOW_PLAY_VARIABLE};
use super::{java, native};
use crate::discovery::{FileKind, GameEntry, SourceFile, read_source};
use crate::limits::Limits;
use crate::sandbox::Sandbox;
use crate::{adapter_files, interpreter};
use anyhow::{Context, Result, ensure};
use noughts_checker::gameplay::GameSettings;
use noughts_checker::gameplay::protocol::{Game, MemoizationMode};
use noughts_checker::source::Source;
use noughts_messages::Message;
use serde_json::json;
use std::ffi::OsString;
use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::Arc;
use std::time::Duration;

/// Many times the duration of plain minimax on the empty board, in Python and in the other
/// languages.
const PYTHON_OPENING_TIMEOUT: Duration = Duration::from_secs(120);
const DEFAULT_OPENING_TIMEOUT: Duration = Duration::from_secs(60);

#[derive(Clone)]
pub struct PreparedGame {
    launch_config: Arc<LaunchConfig>,
    /// The sources that the adapter loads, or `None` for a user's command, which has no adapter.
    sources: Option<Vec<Source>>,
    source: String,
    has_outside_choices: bool,
    /// The argument lists that its first menu offers, if any.
    argument_lists: Vec<Vec<String>>,
    opening_timeout: Duration,
    limits: Limits,
}

impl PreparedGame {
    /// Copies `entry` to a new sandbox and installs its adapter. Fails if the copy or the
    /// compilation fails, or if the language's runtime is not installed.
    pub fn build(entry: &GameEntry, limits: &Limits) -> Result<Self> {
        let sandbox = Sandbox::new(Some(&entry.directory))?;
        // Outside the program's directory, so that these files are not mistaken for the learner's.
        let tool_directory = sandbox.working_directory().with_file_name(".noughts");
        let compiler = Compiler { sandbox: &sandbox, build_directory: &tool_directory, limits };
        let mut command_line = match entry.get_kind() {
            FileKind::Python => {
                adapter_files::write_python(&tool_directory)?;
                vec![
                    interpreter::create_python_command()?.get_program().into(),
                    tool_directory.join("noughts_main.py").into(),
                ]
            }
            FileKind::JavaScript | FileKind::Html => prepare_node_command(&tool_directory)?,
            FileKind::Java => {
                adapter_files::write_files(&noughts_adapters::JAVA, &tool_directory.join("java"))?;
                java::build_game(entry, &compiler)?
            }
            FileKind::Native | FileKind::Header => {
                adapter_files::write_files(
                    &noughts_adapters::NATIVE,
                    &tool_directory.join("native"),
                )?;
                native::build_game(entry, &compiler)?
            }
        };
        let entry_file = &entry.entry_files[0];
        let to_source = |file: &SourceFile| {
            let name = file
                .path
                .strip_prefix(entry_file.path.parent().unwrap_or(Path::new("")))
                .map_or_else(|_| sandbox.working_directory().join(&file.path), Path::to_owned);
            let name = name.to_string_lossy().into_owned();
            // `Source::new` would extract the scripts, and the adapter needs the whole page.
            if file.kind == FileKind::Html {
                Source { name, text: file.text.clone(), repaired_text: None }
            } else {
                Source::new(&name, &file.text)
            }
        };
        let sources =
            entry.entry_files.iter().filter(|_| !entry.is_compiled()).map(to_source).collect();
        let working_directory = sandbox
            .working_directory()
            .join(&entry_file.path)
            .parent()
            .context("the file has no parent directory")?
            .to_owned();
        Ok(Self {
            launch_config: Arc::new(LaunchConfig {
                program: command_line.remove(0),
                arguments: command_line,
                working_directory,
                sandbox,
            }),
            sources: Some(sources),
            source: entry.concatenate_sources(),
            has_outside_choices: entry.reads_external_settings(),
            argument_lists: Vec::new(),
            opening_timeout: if entry_file.kind == FileKind::Python {
                PYTHON_OPENING_TIMEOUT
            } else {
                DEFAULT_OPENING_TIMEOUT
            },
            limits: limits.clone(),
        })
    }

    /// As [`Self::build`], with every page but the entry's own removed from the scratch copy.
    pub fn build_without_other_pages(entry: &GameEntry, limits: &Limits) -> Result<Self> {
        let game = Self::build(entry, limits)?;
        let root = game.launch_config.sandbox.working_directory().canonicalize()?;
        for page in entry.directory_files.iter().filter(|file| entry.is_other_page(file)) {
            let path = root.join(&page.path);
            // A directory of the copy may be a link to the original, which must stay intact.
            let directory = path.parent().and_then(|directory| directory.canonicalize().ok());
            if directory.is_some_and(|directory| directory.starts_with(&root)) {
                fs::remove_file(path)?;
            }
        }
        Ok(game)
    }

    /// Prepares the user's `command_line`, which is played through a pseudo-terminal. Fails on
    /// Windows.
    pub fn from_command(command_line: &[OsString], limits: &Limits) -> Result<Self> {
        ensure!(cfg!(unix), "--play needs a terminal of Linux or macOS; on Windows, use WSL");
        let sandbox = Sandbox::for_user_command()?;
        let launch_config = LaunchConfig {
            program: command_line[0].clone(),
            arguments: command_line[1..].to_vec(),
            working_directory: sandbox.working_directory().into(),
            sandbox,
        };
        // The source of a script among its arguments indicates which inputs it expects.
        let scripts = command_line.iter().map(Path::new).filter(|path| path.is_file());
        let source = scripts.filter_map(|path| read_source(path).ok()).collect();
        Ok(Self {
            launch_config: Arc::new(launch_config),
            sources: None,
            source,
            has_outside_choices: false,
            argument_lists: Vec::new(),
            opening_timeout: PYTHON_OPENING_TIMEOUT,
            limits: limits.clone(),
        })
    }

    /// The same game with a choice of command-line arguments, if its source reads any.
    pub fn with_arguments(&self) -> Option<Self> {
        self.sources.as_ref()?;
        let Arguments { lists, is_partial } = Arguments::infer_from_source(&self.source)?;
        let has_outside_choices = self.has_outside_choices || is_partial;
        Some(Self { argument_lists: lists, has_outside_choices, ..self.clone() })
    }

    /// Opens a new instance of the game, which traces the calls to `traced_functions`.
    pub fn open(&self, memoization: MemoizationMode, traced_functions: &[String]) -> Box<dyn Game> {
        let game = self.open_without_logging(memoization, traced_functions);
        if std::env::var_os(SHOW_PLAY_VARIABLE).is_some() {
            Box::new(LoggingGame(game))
        } else {
            game
        }
    }

    fn open_without_logging(
        &self,
        memoization: MemoizationMode,
        traced_functions: &[String],
    ) -> Box<dyn Game> {
        let (launch_config, limits) = (Arc::clone(&self.launch_config), self.limits.clone());
        #[cfg(unix)]
        if self.sources.is_none() {
            return Box::new(super::terminal::TerminalGame::new(launch_config, limits));
        }
        let allows_memoization = memoization == MemoizationMode::Enabled;
        let setup = json!({ "files": self.sources, "traced_functions": traced_functions, "allows_memoization": allows_memoization });
        let create_adapter = move |arguments: &[String]| -> Box<dyn Game> {
            Box::new(Adapter::new(
                Arc::clone(&launch_config),
                arguments,
                setup.to_string(),
                limits.clone(),
            ))
        };
        if self.argument_lists.is_empty() {
            create_adapter(&[])
        } else {
            Box::new(ArgumentMenu::new(self.argument_lists.clone(), Box::new(create_adapter)))
        }
    }

    pub fn get_settings(&self) -> GameSettings {
        GameSettings {
            instance_count: self.limits.process_count,
            timeout: self.limits.timeout,
            startup_timeout: self.opening_timeout,
            source: self.source.clone(),
            has_external_options: self.has_outside_choices,
            counts_all_faults: self.limits.counts_all_faults,
        }
    }

    pub fn get_sandbox(&self) -> &Sandbox {
        &self.launch_config.sandbox
    }

    pub fn describe_protection(&self) -> Vec<Message> {
        self.launch_config.sandbox.describe_protection()
    }
}

fn prepare_node_command(tool_directory: &Path) -> Result<Vec<OsString>> {
    let status = Command::new("node").arg("--version").stdout(Stdio::null()).status();
    status
        .ok()
        .context("node is needed to run this game, and is not installed or not on the PATH")?;
    let adapter = adapter_files::write_javascript(tool_directory)?.join("game");
    // A search allocates many short-lived objects, and the other cores run instances of their own.
    let flags = ["--min-semi-space-size=16", "--single-threaded-gc"].map(OsString::from);
    Ok([&["node".into()], &flags[..], &[adapter.join("main.js").into()]].concat())
}
