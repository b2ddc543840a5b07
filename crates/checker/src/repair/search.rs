//! The search for a fix: single edits in order of cost, then second edits on top of the best.

use super::diff::{apply_hunks, compute_hunks, format_unified_diff};
use super::edits::{Edit, EditKind, list_edits};
use super::evidence::Evidence;
use super::localization::Localization;
use super::program::{ProgramFile, apply_patch, find_file};
use super::syntax::{Code, Dialect};
use crate::diagnosis::bugs::{self, Bug};
use crate::protocol::{CallError, Failure};
use crate::regression::Score;
use crate::report::Fix;
use crate::source::Hunk;
use noughts_engine::sorting::sort_by_key;
use noughts_messages::Message;
use std::collections::BTreeSet;

/// A larger file is a library or generated code.
const MAX_FILE_BYTES: usize = 200_000;
/// Edits of a higher cost are so unlikely that they are left out.
const MAX_EDIT_COST: f32 = 11.0;
/// A crash at a costlier location is too far from the search to be its fault.
const MAX_CRASH_COST: f32 = 3.0;
/// One edit rarely makes a program perfect if it has no search.
const MAX_EDIT_COUNT_WITHOUT_SEARCH: usize = 200;
/// Second edits are tried after this fraction of the budget, or this many single edits.
const SINGLE_EDIT_BUDGET: f64 = 0.6;
const SINGLE_EDIT_COUNT: usize = 700;
/// No verification starts after this fraction of the budget. It exceeds 1, so that a candidate from
/// the last batch is still verified.
const MAX_VERIFICATION_START: f64 = 1.2;
/// This many of the most likely edits, and as many of those that passed most tests, take all tests.
const RESCORED_EDIT_COUNT: usize = 24;
/// The number of first edits on which second edits are tried, and the number tried on each.
const FIRST_EDIT_COUNT: usize = 3;
const SECOND_EDIT_COUNT: usize = 500;

#[derive(Clone)]
pub struct Candidate {
    /// These are in order, and refer to the unpatched code.
    pub hunks: Vec<Hunk>,
    kinds: Vec<EditKind>,
}

impl Candidate {
    /// Whether the edit repairs state that the unpatched program corrupts, so that it cannot be
    /// tested in a game that the unpatched program began.
    pub fn repairs_state(&self) -> bool {
        self.kinds.iter().any(|kind| matches!(kind, EditKind::Undo | EditKind::Copy))
    }
}

/// Runs candidates. An error ends the search.
pub trait Validator {
    /// The number of candidates that `screen` should get at once, after `tested_count` of them.
    fn get_batch_size(&self, tested_count: usize) -> usize;

    /// Runs a few quick tests on each of `candidates`. Unless `is_exhaustive`, it may stop at a
    /// candidate's first failure.
    fn screen(
        &mut self,
        candidates: &[Candidate],
        is_exhaustive: bool,
    ) -> Result<Vec<Score>, CallError>;

    /// Whether `candidate`, which passed `screen`, passes the whole check. `patched_files` are the
    /// files that it changes.
    fn verify(
        &mut self,
        candidate: &Candidate,
        patched_files: &[ProgramFile],
    ) -> Result<bool, CallError>;

    /// The fraction of the budget that is spent. The search ends when it reaches 1.
    fn get_spent_fraction(&self) -> f64;
}

/// The edits of one version of the program, as an iterator of distinct candidates.
struct Candidates<'a> {
    files: &'a [ProgramFile],
    /// The unpatched code of each file.
    original_texts: Vec<String>,
    /// The code of each file in this version.
    texts: Vec<String>,
    base_kinds: Vec<EditKind>,
    edits: std::vec::IntoIter<Edit>,
    seen_patches: BTreeSet<String>,
}

impl<'a> Candidates<'a> {
    fn new(
        files: &'a [ProgramFile],
        dialect: Dialect,
        evidence: &Evidence,
        base: &Candidate,
    ) -> Self {
        let original_texts: Vec<String> = files.iter().map(ProgramFile::extract_code).collect();
        let texts: Vec<String> = files
            .iter()
            .zip(&original_texts)
            .map(|(file, text)| apply_hunks(&file.name, text, &base.hunks))
            .collect();
        // The evidence may be about the bug that `base` fixes.
        let general_evidence =
            Evidence { entry_function: evidence.entry_function.clone(), ..Evidence::default() };
        let evidence = if base.hunks.is_empty() { evidence } else { &general_evidence };
        let code = Code::parse(texts.join("\n"), dialect);
        let localization = Localization::new(
            &code,
            evidence,
            evidence.crash.as_ref().and_then(|crash| locate_crash(crash, files, &texts)),
        );
        let mut edits = list_edits(&code, &localization);
        edits.retain(|edit| edit.cost <= MAX_EDIT_COST);
        if localization.search_names.is_empty() {
            edits.truncate(MAX_EDIT_COUNT_WITHOUT_SEARCH);
        }
        Self {
            files,
            original_texts,
            texts,
            base_kinds: base.kinds.clone(),
            edits: edits.into_iter(),
            seen_patches: BTreeSet::new(),
        }
    }

    fn build_candidate(&self, mut edit: Edit) -> Option<Candidate> {
        sort_by_key(&mut edit.splices, |splice| (splice.0.start, splice.0.end));
        edit.splices.windows(2).all(|pair| pair[0].0.end <= pair[1].0.start).then_some(())?;
        let (mut hunks, mut offset) = (Vec::new(), 0);
        for ((file, original_text), text) in
            self.files.iter().zip(&self.original_texts).zip(&self.texts)
        {
            let mut patched_text = text.clone();
            let splices = edit
                .splices
                .iter()
                .rev()
                .filter(|splice| (offset..=offset + text.len()).contains(&splice.0.start));
            for (bytes, replacement) in splices {
                text.get(bytes.start - offset..bytes.end.checked_sub(offset)?)?;
                patched_text.replace_range(bytes.start - offset..bytes.end - offset, replacement);
            }
            if patched_text != *original_text {
                hunks.extend(compute_hunks(&file.name, original_text, &patched_text));
            }
            offset += text.len() + 1;
        }
        Some(Candidate { hunks, kinds: [&self.base_kinds[..], &[edit.kind]].concat() })
    }
}

impl Iterator for Candidates<'_> {
    type Item = Candidate;

    fn next(&mut self) -> Option<Candidate> {
        loop {
            let edit = self.edits.next()?;
            if let Some(candidate) = self.build_candidate(edit)
                && !candidate.hunks.is_empty()
                && self.seen_patches.insert(format!("{:?}", candidate.hunks))
            {
                return Some(candidate);
            }
        }
    }
}

/// The 0-based line of `crash`, counted through `texts`, the code of `files`.
fn locate_crash(crash: &Failure, files: &[ProgramFile], texts: &[String]) -> Option<usize> {
    let earlier_texts = &texts[..find_file(files, crash.file.as_ref()?)?];
    let line_offset: usize = earlier_texts.iter().map(|text| text.split('\n').count()).sum();
    Some(line_offset + crash.line?.checked_sub(1)? as usize)
}

fn detect_dialect(files: &[ProgramFile]) -> Option<Dialect> {
    let ProgramFile { name, text } = files.first()?;
    let default = if text.contains("def ") { Dialect::Python } else { Dialect::JavaScript };
    Some(Dialect::from_file_name(name).unwrap_or(default))
}

/// Lists the indices of those `crashes` that the search in `files` may have caused, the likeliest
/// first. Returns `None` if the program has no search.
pub fn rank_crashes(files: &[ProgramFile], crashes: &[&Failure]) -> Option<Vec<usize>> {
    let texts: Vec<String> = files.iter().map(ProgramFile::extract_code).collect();
    let code = Code::parse(texts.join("\n"), detect_dialect(files)?);
    let localization = Localization::new(&code, &Evidence::default(), None);
    let get_cost = |index: usize| match locate_crash(crashes[index], files, &texts) {
        Some(line) => {
            let costs =
                code.tokens.iter().zip(&localization.costs).filter(|(token, _)| token.line == line);
            costs.fold(f32::INFINITY, |min_cost, (_, &cost)| min_cost.min(cost))
        }
        None => MAX_CRASH_COST,
    };
    let mut indices: Vec<usize> =
        (0..crashes.len()).filter(|&index| get_cost(index) <= MAX_CRASH_COST).collect();
    sort_by_key(&mut indices, |&index| (get_cost(index) * 100.0) as i32);
    (!localization.search_names.is_empty()).then_some(indices)
}

struct Search<'a> {
    files: &'a [ProgramFile],
    validator: &'a mut dyn Validator,
    /// Each rejected candidate, in order, with the number of tests that it passed.
    rejections: Vec<(usize, Candidate)>,
}

impl Search<'_> {
    /// Tests `candidates` until one is verified, or until `max_spent_fraction` of the budget is spent.
    fn test_candidates(
        &mut self,
        candidates: &mut dyn Iterator<Item = Candidate>,
        is_exhaustive: bool,
        max_spent_fraction: f64,
    ) -> Result<Option<Candidate>, CallError> {
        while self.validator.get_spent_fraction() < max_spent_fraction {
            let batch: Vec<Candidate> =
                candidates.take(self.validator.get_batch_size(self.rejections.len())).collect();
            if batch.is_empty() {
                break;
            }
            let scores = self.validator.screen(&batch, is_exhaustive)?;
            for (candidate, score) in batch.into_iter().zip(scores) {
                if !score.has_failed
                    && !candidate.hunks.is_empty()
                    && self.validator.get_spent_fraction() < MAX_VERIFICATION_START
                    && let Some(patched_files) = apply_patch(self.files, &candidate.hunks)
                    && self.validator.verify(&candidate, &patched_files)?
                {
                    return Ok(Some(candidate));
                }
                self.rejections.push((score.pass_count, candidate));
            }
        }
        Ok(None)
    }

    fn find_candidate(
        &mut self,
        dialect: Dialect,
        evidence: &Evidence,
    ) -> Result<Option<Candidate>, CallError> {
        let original = Candidate { hunks: Vec::new(), kinds: Vec::new() };
        let mut single_edits = Candidates::new(self.files, dialect, evidence, &original);
        let mut likeliest = single_edits.by_ref().take(SINGLE_EDIT_COUNT);
        if let Some(candidate) = self.test_candidates(&mut likeliest, false, SINGLE_EDIT_BUDGET)? {
            return Ok(Some(candidate));
        }
        let mut promising = self.rejections.clone();
        sort_by_key(promising.get_mut(RESCORED_EDIT_COUNT..).unwrap_or_default(), |rejection| {
            std::cmp::Reverse(rejection.0)
        });
        let promising =
            promising.into_iter().take(2 * RESCORED_EDIT_COUNT).map(|rejection| rejection.1);
        let first_rescored = self.rejections.len();
        if let Some(candidate) =
            self.test_candidates(&mut std::iter::once(original).chain(promising), true, 1.0)?
        {
            return Ok(Some(candidate));
        }
        let mut first_edits = self.rejections[first_rescored..].to_vec();
        let original_pass_count = first_edits.first().map_or(0, |rejection| rejection.0);
        first_edits.retain(|rejection| rejection.0 > original_pass_count);
        sort_by_key(&mut first_edits, |rejection| std::cmp::Reverse(rejection.0));
        let build_queue =
            |(_, base): &(usize, Candidate)| Candidates::new(self.files, dialect, evidence, base);
        let mut queues: Vec<Candidates> =
            first_edits.iter().take(FIRST_EDIT_COUNT).map(build_queue).collect();
        // Single edits go on beside the pairs, since they are preferred.
        queues.insert(0, single_edits);
        let queue_count = queues.len();
        let mut interleaved = (0..SECOND_EDIT_COUNT * queue_count)
            .filter_map(|turn| queues[turn % queue_count].next());
        match self.test_candidates(&mut interleaved, false, 1.0)? {
            None => self.test_candidates(&mut queues[0], false, 1.0),
            candidate => Ok(candidate),
        }
    }
}

/// Searches for a fix of the flawed program in `files`, and returns the first that `validator`
/// verifies. Returns an error only if `validator` does.
pub fn search_fix(
    files: &[ProgramFile],
    evidence: &Evidence,
    validator: &mut dyn Validator,
) -> Result<Option<Fix>, CallError> {
    let files: Vec<ProgramFile> =
        files.iter().filter(|file| file.extract_code().len() <= MAX_FILE_BYTES).cloned().collect();
    let Some(dialect) = detect_dialect(&files) else { return Ok(None) };
    let mut search = Search { files: &files, validator, rejections: Vec::new() };
    Ok(search
        .find_candidate(dialect, evidence)?
        .and_then(|candidate| build_fix(&files, &candidate)))
}

fn build_fix(files: &[ProgramFile], candidate: &Candidate) -> Option<Fix> {
    let format_diff = |patched_file: &ProgramFile| {
        let file = &files[find_file(files, &patched_file.name)?];
        Some(format_unified_diff(&file.name, &file.text, &patched_file.text))
    };
    let first_hunk = candidate
        .hunks
        .iter()
        .find(|hunk| !hunk.old_lines.is_empty())
        .or(candidate.hunks.first())?;
    // An inserted statement is located by the line before it.
    let line = (first_hunk.line - u32::from(first_hunk.old_lines.is_empty())).max(1);
    let code = files[find_file(files, &first_hunk.file)?].extract_code();
    Some(Fix {
        diff: apply_patch(files, &candidate.hunks)?
            .iter()
            .map(format_diff)
            .collect::<Option<_>>()?,
        file: first_hunk.file.clone(),
        line,
        source_line: code.split('\n').nth(line as usize - 1)?.trim().into(),
        hint: Message::new(match candidate.kinds[..] {
            [kind] => select_hint(kind),
            _ => "hint.several",
        }),
        change_count: if candidate.kinds == [EditKind::Mirror] { 2 } else { candidate.kinds.len() },
        hunks: candidate.hunks.clone(),
        bug: name_bug(candidate.kinds[0]).filter(|_| candidate.kinds.len() == 1),
    })
}

fn select_hint(kind: EditKind) -> &'static str {
    match kind {
        EditKind::Operator => "hint.operator",
        EditKind::Condition | EditKind::BlankGuard => "hint.condition",
        EditKind::Sign => "hint.sign",
        EditKind::Constant | EditKind::InitialBest | EditKind::DepthLimit => "hint.constant",
        EditKind::Name => "hint.name",
        EditKind::Argument => "hint.argument",
        EditKind::Copy => "hint.copy",
        EditKind::WinLine(_) => "hint.win-line",
        EditKind::Return => "hint.return",
        EditKind::Undo | EditKind::BestUpdate | EditKind::DrawTest | EditKind::Insertion => {
            "hint.insertion"
        }
        EditKind::Deletion => "hint.deletion",
        EditKind::Move | EditKind::EarlyReturn => "hint.move",
        EditKind::Mirror => "hint.several",
    }
}

/// The bug that a verified edit of `kind` establishes, if the kind is specific to one.
fn name_bug(kind: EditKind) -> Option<Bug> {
    Some(Bug::new(match kind {
        EditKind::WinLine(line) => return Some(Bug::from_missing_lines(1 << line)),
        EditKind::BlankGuard => bugs::EMPTY_LINE_HIDES_WIN,
        EditKind::InitialBest => bugs::WRONG_INITIAL_BEST,
        EditKind::DepthLimit => bugs::DEPTH_LIMIT,
        EditKind::Undo => bugs::MOVE_NOT_UNDONE,
        EditKind::BestUpdate => bugs::BEST_NEVER_UPDATED,
        EditKind::DrawTest => bugs::DRAW_NOT_SCORED,
        EditKind::EarlyReturn => bugs::EARLY_RETURN,
        _ => return None,
    }))
}
