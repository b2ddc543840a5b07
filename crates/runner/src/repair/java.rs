//! Plays the candidates of a Java game. One JVM compiles them, so that `javac` stays warm, and
//! another loads their classes over the game's own.

use super::worker::{Context, SCREENING_TIMEOUT, Worker, get_build_directory};
use crate::discovery::SourceFile;
use crate::games::compiler::BUILD_TIMEOUT;
use crate::games::java::{JVM_FLAGS, get_source_path, redirect_calls};
use crate::process::{ADAPTER_PREFIX, OutputLine, POLL_INTERVAL, Process};
use noughts_checker::gameplay::protocol::{Game, MemoizationMode};
use noughts_checker::regression::{GameTests, PatchedGame, Score};
use noughts_checker::repair::{Candidate, apply_patch};
use std::process::Command;
use std::sync::mpsc::{self, Receiver};

pub struct JavaWorker<'a> {
    context: Context<'a>,
    index: usize,
    compiled_count: usize,
    /// The process of `Recompiler.java`, once it has started.
    recompiler: Option<(Process, Receiver<OutputLine>)>,
    instance: Box<dyn Game>,
}

impl<'a> JavaWorker<'a> {
    /// `index` must differ between the workers of one game.
    pub fn new(context: Context<'a>, index: usize) -> Self {
        let instance = context.game.open(MemoizationMode::Enabled, &[]);
        Self { context, index, compiled_count: 0, recompiler: None, instance }
    }

    fn start_recompiler(&self) -> Option<(Process, Receiver<OutputLine>)> {
        let mut command = Command::new("java");
        command
            .current_dir(get_build_directory(self.context.game))
            .args(JVM_FLAGS)
            .arg("java/noughts/Recompiler.java");
        let (sender, receiver) = mpsc::sync_channel(4);
        Some((
            Process::spawn(command, self.context.game.get_sandbox(), 0, ADAPTER_PREFIX, sender)
                .ok()?,
            receiver,
        ))
    }

    /// Compiles `candidate`, and returns the name of the directory with its classes, or `None` if
    /// that fails.
    fn compile_candidate(&mut self, candidate: &Candidate) -> Option<String> {
        self.compiled_count += 1;
        let mut fields = vec![format!("patch-{}-{}", self.index, self.compiled_count)];
        for patched_file in apply_patch(self.context.files, &candidate.hunks)? {
            let file = self
                .context
                .entry
                .program_files
                .iter()
                .find(|file| file.get_name() == patched_file.name)?;
            let path =
                get_source_path(&SourceFile { text: patched_file.text.clone(), ..file.clone() });
            fields.extend([
                path.file_name()?.to_string_lossy().into(),
                redirect_calls(&patched_file.text),
            ]);
        }
        let (mut process, receiver) = self.recompiler.take().or_else(|| self.start_recompiler())?;
        process.send(fields.join("\u{1}") + "\0");
        process.stopwatch.restart();
        let reply = loop {
            match receiver.recv_timeout(POLL_INTERVAL) {
                Ok((_, line)) => break line?,
                Err(_)
                    if self.context.limits.is_cancelled()
                        || process.measure_elapsed(true) > BUILD_TIMEOUT =>
                {
                    return None;
                }
                Err(_) => {}
            }
        };
        self.recompiler = Some((process, receiver));
        (reply == "true").then(|| fields.swap_remove(0))
    }
}

impl Worker for JavaWorker<'_> {
    fn get_batch_size(&self, _: usize) -> usize {
        4
    }

    fn screen(
        &mut self,
        tests: &GameTests,
        candidates: &[Candidate],
        is_exhaustive: bool,
    ) -> Vec<Score> {
        let score_candidate = |candidate: &Candidate| {
            let Some(selector) = self.compile_candidate(candidate) else { return Score::INVALID };
            let mut game = PatchedGame { game: &mut self.instance, step_index: 0, selector };
            tests.score_game(&mut game, is_exhaustive, SCREENING_TIMEOUT)
        };
        candidates.iter().map(score_candidate).collect()
    }

    fn open_instances(
        &mut self,
        candidate: &Candidate,
        instance_count: usize,
    ) -> Option<Vec<Box<dyn Game>>> {
        let selector = self.compile_candidate(candidate)?;
        let open_instance = |_| -> Box<dyn Game> {
            let game = self.context.game.open(MemoizationMode::Enabled, &[]);
            Box::new(PatchedGame { game, step_index: 0, selector: selector.clone() })
        };
        Some((0..instance_count).map(open_instance).collect())
    }
}
