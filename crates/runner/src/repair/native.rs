//! Plays the candidates of a C or C++ game, which it builds together as mutant schemata.

use super::worker::{Context, SCREENING_TIMEOUT, Worker, get_build_directory};
use crate::discovery::GameEntry;
use crate::games::compiler::Compiler;
use crate::games::{PreparedGame, native};
use noughts_checker::gameplay::protocol::{Game, MemoizationMode};
use noughts_checker::regression::{GameTests, Score};
use noughts_checker::repair::{Candidate, ProgramFile, Schemata, apply_patch};
use std::fs;

/// A compiler may report only some of the invalid candidates in one run.
const MAX_BUILD_ATTEMPT_COUNT: usize = 5;
/// The number of candidates in a batch that get a build of their own, because they change code
/// outside any function.
const MAX_SEPARATE_BUILD_COUNT: usize = 2;

pub struct NativeWorker<'a> {
    context: Context<'a>,
    /// The game whose executable this worker overwrites, once it exists.
    game: Option<PreparedGame>,
    has_argument_menu: bool,
}

impl<'a> NativeWorker<'a> {
    /// The worker whose `index` is 0 takes over the build directory of `context.game`.
    pub fn new(context: Context<'a>, index: usize, tests: &GameTests) -> Self {
        Self {
            context,
            has_argument_menu: tests.selects_arguments(),
            game: (index == 0).then(|| context.game.clone()),
        }
    }

    fn get_game(&mut self) -> Option<PreparedGame> {
        if self.game.is_none() {
            let game = PreparedGame::build(self.context.entry, self.context.limits).ok()?;
            self.game =
                Some(game.with_arguments().filter(|_| self.has_argument_menu).unwrap_or(game));
        }
        self.game.clone()
    }

    /// Rebuilds `game` with `patched_files` in place of the originals, and returns whether it compiles.
    fn rebuild(&self, game: &PreparedGame, patched_files: &[ProgramFile]) -> bool {
        let mut entry: GameEntry = self.context.entry.clone();
        for file in entry
            .entry_files
            .iter_mut()
            .chain(&mut entry.program_files)
            .chain(&mut entry.directory_files)
        {
            if let Some(patched_file) =
                patched_files.iter().find(|patched_file| patched_file.name == file.get_name())
            {
                file.text.clone_from(&patched_file.text);
            }
        }
        let compiler = Compiler {
            sandbox: game.get_sandbox(),
            build_directory: &get_build_directory(game),
            limits: self.context.limits,
        };
        native::build_game(&entry, &compiler).is_ok()
    }

    /// Builds `schemata`, and removes the candidates that do not compile. Returns `None` on failure.
    fn build_schemata(&self, game: &PreparedGame, schemata: &mut Schemata) -> Option<()> {
        let directory = get_build_directory(game);
        let prelude = format!(
            "#define NOUGHTS_VARIANT_PATH {:?}\n{}",
            directory.join("variant"),
            noughts_adapters::NATIVE.get_file("variant.h")?.contents_utf8()?
        );
        for _ in 0..MAX_BUILD_ATTEMPT_COUNT {
            if self.rebuild(game, &schemata.render_files(&prelude)) {
                return Some(());
            }
            let log = fs::read(directory.join("log")).ok()?;
            (schemata.remove_invalid(&String::from_utf8_lossy(&log))
                && !self.context.is_out_of_time())
            .then_some(())?;
        }
        None
    }
}

impl Worker for NativeWorker<'_> {
    fn get_batch_size(&self, tested_count: usize) -> usize {
        (30 + tested_count).min(150)
    }

    fn screen(
        &mut self,
        tests: &GameTests,
        candidates: &[Candidate],
        is_exhaustive: bool,
    ) -> Vec<Score> {
        let mut scores = vec![Score::INVALID; candidates.len()];
        let Some(game) = self.get_game() else { return scores };
        let score_game = || {
            tests.score_game(
                game.open(MemoizationMode::Enabled, &[]).as_mut(),
                is_exhaustive,
                SCREENING_TIMEOUT,
            )
        };
        let mut schemata = Schemata::new(self.context.files, candidates);
        if self.build_schemata(&game, &mut schemata).is_some() {
            for index in (0..candidates.len()).filter(|&index| schemata.contains(index)) {
                if !self.context.is_out_of_time()
                    && fs::write(get_build_directory(&game).join("variant"), index.to_string())
                        .is_ok()
                {
                    scores[index] = score_game();
                }
            }
        }
        for &index in schemata.separate_indices.iter().take(MAX_SEPARATE_BUILD_COUNT) {
            let patched_files = apply_patch(self.context.files, &candidates[index].hunks);
            let is_outranked = scores[..index].iter().any(|score| !score.has_failed);
            if !is_outranked
                && !self.context.is_out_of_time()
                && patched_files.is_some_and(|files| self.rebuild(&game, &files))
            {
                scores[index] = score_game();
            }
        }
        scores
    }

    fn open_instances(
        &mut self,
        candidate: &Candidate,
        instance_count: usize,
    ) -> Option<Vec<Box<dyn Game>>> {
        let game = self.get_game()?;
        self.rebuild(&game, &apply_patch(self.context.files, &candidate.hunks)?).then_some(())?;
        Some((0..instance_count).map(|_| game.open(MemoizationMode::Enabled, &[])).collect())
    }
}
