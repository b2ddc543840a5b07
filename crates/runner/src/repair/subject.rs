//! The program that a report is about, and patched copies of it.

use crate::calls::Program;
use crate::discovery::{GameEntry, SourceFile, collect_dependencies, read_source, read_sources};
use crate::games::PreparedGame;
use crate::sandbox::Sandbox;
use anyhow::{Context, Result, ensure};
use noughts_checker::repair::ProgramFile;
use std::fs;
use std::path::PathBuf;

pub enum Runtime {
    Function(Program),
    Game(Box<GameEntry>, Box<PreparedGame>),
}

pub struct Subject {
    pub runtime: Runtime,
    /// The absolute directory to which the names of `files` are relative.
    directory: PathBuf,
    pub files: Vec<ProgramFile>,
}

fn to_program_file(file: &SourceFile) -> ProgramFile {
    ProgramFile { name: file.get_name(), text: file.text.clone() }
}

impl Subject {
    pub fn from_game(entry: GameEntry, game: PreparedGame) -> Self {
        let files = entry.program_files.iter().map(to_program_file).collect();
        Self {
            directory: entry.directory.clone(),
            files,
            runtime: Runtime::Game(entry.into(), game.into()),
        }
    }

    /// Includes the modules that `program` imports. Returns `None` for a command, which has no source.
    pub fn from_function(program: Program) -> Option<Self> {
        let Program::Script { sources, sibling_modules, directory, .. } = &program else {
            return None;
        };
        let paths = sources
            .iter()
            .chain(sibling_modules)
            .map(|source| (source, directory.join(&source.name)));
        let loaded_files: Vec<SourceFile> =
            paths.clone().filter_map(|(_, path)| SourceFile::read(directory, &path)).collect();
        let mut files: Vec<ProgramFile> =
            collect_dependencies(&loaded_files, &read_sources(directory))
                .iter()
                .map(to_program_file)
                .collect();
        if files.is_empty() {
            // These files have no known extension.
            files.extend(paths.filter_map(|(source, path)| {
                Some(ProgramFile { name: source.name.clone(), text: read_source(&path).ok()? })
            }));
        }
        Some(Self { directory: directory.clone(), files, runtime: Runtime::Function(program) })
    }

    /// Copies the program's directory, and writes `patched_files` into the copy. Returns the copy,
    /// which is deleted when dropped, and the paths in it that correspond to `paths`.
    pub fn create_patched_copy(
        &self,
        paths: &[PathBuf],
        patched_files: &[ProgramFile],
    ) -> Result<(Sandbox, Vec<PathBuf>)> {
        let copy = Sandbox::new(Some(&self.directory))?;
        let root = copy.working_directory().canonicalize()?;
        for file in patched_files {
            // An entry of the copy may be a link to the learner's own, which must stay intact.
            let path = root.join(&file.name);
            let parent = path.parent().context("the file has no parent directory")?;
            ensure!(parent.canonicalize()?.starts_with(&root), "{} is outside the copy", file.name);
            fs::remove_file(&path)?;
            fs::write(path, &file.text)?;
        }
        let map_path = |path: &PathBuf| {
            Ok(root.join(std::path::absolute(path)?.strip_prefix(&self.directory)?))
        };
        Ok((copy, paths.iter().map(map_path).collect::<Result<_>>()?))
    }
}
