//! Plays the candidates of a Python or JavaScript game, whose adapter applies each patch itself.

use super::worker::{Context, SCREENING_TIMEOUT, Worker};
use crate::discovery::FileKind;
use noughts_checker::gameplay::protocol::{Game, MemoizationMode};
use noughts_checker::regression::{GameTests, PatchedGame, Score, TurnTest, encode_patch};
use noughts_checker::repair::{Candidate, apply_patch, compute_hunks};
use noughts_checker::source::Hunk;
use std::time::Duration;

/// The timeout of a Python candidate's step after a reload. The adapter enforces it, so that its
/// process survives.
const PYTHON_STEP_TIMEOUT: Duration = Duration::from_secs(6);
/// A program that mentions one of these may hold results of the unpatched search.
const CACHE_KEYWORDS: [&str; 5] = ["memo", "cache", "transposition", "table", "seen"];

pub struct ScriptWorker<'a> {
    context: Context<'a>,
    initial_tests: &'a GameTests,
    instance: Box<dyn Game>,
    allows_hot_patches: bool,
    /// The tests for hot patches, once they have been collected.
    turns: Option<Vec<TurnTest<'a>>>,
}

impl<'a> ScriptWorker<'a> {
    pub fn new(context: Context<'a>, initial_tests: &'a GameTests) -> Self {
        let source = context.entry.concatenate_sources().to_lowercase();
        let has_cache = CACHE_KEYWORDS.iter().any(|keyword| {
            source.contains(&format!("{keyword}[")) || source.contains(&format!("@{keyword}"))
        }) || source.contains("lru_cache");
        let allows_hot_patches = cfg!(unix)
            && context.entry.get_kind() == FileKind::Python
            && !has_cache
            && initial_tests.is_playable();
        let instance = context.game.open(MemoizationMode::Enabled, &[]);
        Self { context, initial_tests, instance, allows_hot_patches, turns: None }
    }

    /// The hunks of `candidate` for the adapter: with paths from the entry file's directory, and for
    /// a page in terms of its whole text.
    fn convert_hunks(&self, candidate: &Candidate) -> Vec<Hunk> {
        let Context { entry, files, .. } = self.context;
        let mut hunks = Vec::new();
        for (file, source_file) in files.iter().zip(&entry.program_files) {
            let own_hunks: Vec<Hunk> =
                candidate.hunks.iter().filter(|hunk| hunk.file == file.name).cloned().collect();
            if source_file.kind != FileKind::Html {
                hunks.extend(own_hunks);
            } else if let Some([patched_file]) = apply_patch(files, &own_hunks).as_deref() {
                let [old_text, new_text] =
                    [file, patched_file].map(|file| file.text.replace('\r', ""));
                hunks.extend(compute_hunks(&file.name, &old_text, &new_text));
            }
        }
        let root = "../".repeat(entry.entry_files[0].path.components().count() - 1);
        hunks
            .into_iter()
            .map(|hunk| Hunk { file: format!("{root}{}", hunk.file), ..hunk })
            .collect()
    }

    /// Scores `candidates` on single turns. The result is `None` for one that needs a reload.
    fn screen_hot_patches(&mut self, candidates: &[Candidate]) -> Vec<Option<Score>> {
        let patches: Vec<Vec<Hunk>> =
            candidates.iter().map(|candidate| self.convert_hunks(candidate)).collect();
        let timeout = 5 * PYTHON_STEP_TIMEOUT;
        let turns = self
            .turns
            .get_or_insert_with(|| self.initial_tests.list_turns(self.instance.as_mut(), timeout));
        let mut scores: Vec<Option<Score>> = candidates
            .iter()
            .map(|candidate| (!candidate.repairs_state()).then(Score::default))
            .collect();
        // With the turns in the outer loop, the adapter reaches each snapshot once.
        for turn in turns.iter() {
            for (hunks, result) in patches.iter().zip(&mut scores) {
                if let Some(score) = result
                    .as_mut()
                    .filter(|score| !score.has_failed && !self.context.is_out_of_time())
                    && !turn.run_hot_patch(&mut self.instance, hunks, timeout, score)
                {
                    *result = None;
                }
            }
        }
        scores
    }
}

impl Worker for ScriptWorker<'_> {
    fn get_batch_size(&self, tested_count: usize) -> usize {
        if self.allows_hot_patches { (12 + tested_count / 2).min(60) } else { 4 }
    }

    fn screen(
        &mut self,
        tests: &GameTests,
        candidates: &[Candidate],
        is_exhaustive: bool,
    ) -> Vec<Score> {
        let hot_scores = match self.allows_hot_patches && !is_exhaustive {
            true => self.screen_hot_patches(candidates),
            false => vec![None; candidates.len()],
        };
        let is_python = self.context.entry.get_kind() == FileKind::Python;
        let timeout =
            if is_python { PYTHON_STEP_TIMEOUT + SCREENING_TIMEOUT } else { SCREENING_TIMEOUT };
        let mut has_survivor = false;
        let score_candidate = |(candidate, hot_score): (&Candidate, Option<Score>)| match hot_score
        {
            Some(score) if score.has_failed => score,
            _ if self.context.is_out_of_time() => Score::INVALID,
            // A reload is slow, and is wasted if the earlier survivor is verified.
            Some(score) if has_survivor => score,
            _ => {
                let selector =
                    encode_patch(&self.convert_hunks(candidate), PYTHON_STEP_TIMEOUT.as_secs_f64());
                let mut game = PatchedGame { game: &mut self.instance, step_index: 0, selector };
                let score = tests.score_game(&mut game, is_exhaustive, timeout);
                has_survivor |= !score.has_failed;
                Score {
                    pass_count: score.pass_count + hot_score.map_or(0, |score| score.pass_count),
                    ..score
                }
            }
        };
        candidates.iter().zip(hot_scores).map(score_candidate).collect()
    }

    fn open_instances(
        &mut self,
        candidate: &Candidate,
        instance_count: usize,
    ) -> Option<Vec<Box<dyn Game>>> {
        let selector = encode_patch(&self.convert_hunks(candidate), 0.0);
        let open_instance = |_| -> Box<dyn Game> {
            let game = self.context.game.open(MemoizationMode::Enabled, &[]);
            Box::new(PatchedGame { game, step_index: 0, selector: selector.clone() })
        };
        Some((0..instance_count).map(open_instance).collect())
    }
}
