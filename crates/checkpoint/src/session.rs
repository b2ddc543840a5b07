//! The lifecycle of one solve: when its checkpoint is created, resumed and removed.

use crate::manifest::Manifest;
use crate::progress::format_progress;
use crate::proof_output::ProofOutput;
use crate::request::Request;
use crate::store::Checkpoint;
use anyhow::{Context, Result, anyhow};
use noughts_engine::job_level::JobCoordinator;
use noughts_engine::{Position, Side, Solution, Solver};
use noughts_io::output::resolve_links;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};
use tempfile::TempDir;

/// The time after which a solve with a proof creates a checkpoint.
const CHECKPOINT_DELAY: Duration = Duration::from_secs(10);

pub enum Event<'a> {
    /// A message for the user about the checkpoint.
    Notice(&'a str),
    SearchProgress(&'a Solution),
    JobProgress(&'a JobCoordinator),
}

enum Location {
    /// The user's directory, which is never removed.
    Explicit(PathBuf),
    /// A directory named after the proof, which is removed on success.
    Automatic(PathBuf),
    /// For jobs that have no other directory. It cannot be resumed.
    Temporary { _directory: TempDir },
}

pub struct Session {
    position: Position,
    proof: Option<ProofOutput>,
    // Declared before `location`, so that it is closed before a temporary directory is removed.
    checkpoint: Option<Checkpoint>,
    location: Option<Location>,
    notices: Vec<String>,
    start_time: Instant,
    /// Whether the checkpoint was opened at the start, and not created later.
    is_resumed: bool,
    has_written_proof: bool,
    /// Whether `solve` ended before its request was satisfied.
    is_incomplete: bool,
}

impl Session {
    /// Opens the checkpoint in `directory`, or else the one that an earlier solve left for
    /// `proof_path`. Refuses an unusable checkpoint or `proof_path` before any search.
    pub fn open(
        position: &Position,
        directory: Option<&Path>,
        proof_path: Option<&Path>,
        force: bool,
    ) -> Result<Self> {
        // The checkpoint is opened first, because `proof_path` may be inside `directory`.
        let mut checkpoint = directory.map(|path| Checkpoint::open(path, position)).transpose()?;
        if let (Some(checkpoint), Some(proof_path)) = (&checkpoint, proof_path) {
            checkpoint.validate_proof_path(proof_path)?;
        }
        let proof = proof_path.map(|path| ProofOutput::from_path(path, force)).transpose()?;
        let mut location = directory.map(|path| Location::Explicit(path.into()));
        if let (None, Some(proof)) = (&location, &proof) {
            let path = get_automatic_directory(proof, position);
            if path.exists() {
                checkpoint = Some(open_automatic_checkpoint(&path, position)?);
            }
            location = Some(Location::Automatic(path));
        }
        let mut notices =
            checkpoint.as_ref().map_or(Vec::new(), |checkpoint| checkpoint.notices.clone());
        if let (Some(_), Some(Location::Automatic(path))) = (&checkpoint, &location) {
            notices.insert(0, format!("Resuming from the checkpoint {}.", path.display()));
        }
        Ok(Self {
            position: position.clone(),
            proof,
            is_resumed: checkpoint.is_some(),
            checkpoint,
            location,
            notices,
            start_time: Instant::now(),
            has_written_proof: false,
            is_incomplete: false,
        })
    }

    /// Removes and returns the messages that the user has not been shown.
    pub fn take_notices(&mut self) -> Vec<String> {
        std::mem::take(&mut self.notices)
    }

    /// Returns the checkpoint, which is created if there is none yet.
    pub fn ensure_checkpoint(&mut self) -> Result<&mut Checkpoint> {
        let checkpoint = match self.checkpoint.take() {
            Some(checkpoint) => checkpoint,
            None => self.create_checkpoint()?,
        };
        Ok(self.checkpoint.insert(checkpoint))
    }

    fn create_checkpoint(&mut self) -> Result<Checkpoint> {
        if let Some(Location::Automatic(path)) = &self.location {
            match open_automatic_checkpoint(path, &self.position) {
                Ok(checkpoint) => {
                    self.notices.push(format!(
                        "Saving the work in the checkpoint {} until the proof is written.",
                        path.display()
                    ));
                    return Ok(checkpoint);
                }
                Err(error) => self.notices.push(format!(
                    "warning: this solve will not be resumable after an interruption: {error:#}"
                )),
            }
        }
        let directory = TempDir::with_prefix("noughts-").context("cannot create a checkpoint")?;
        let checkpoint = Checkpoint::open(directory.path(), &self.position)?;
        self.location = Some(Location::Temporary { _directory: directory });
        Ok(checkpoint)
    }

    /// Solves on `solver`'s threads. A solve with a proof that exceeds `CHECKPOINT_DELAY`, or whose
    /// reports exceed the solver's memory, continues as jobs with the same transposition table.
    /// Fails if the checkpoint cannot be written.
    pub fn solve(
        &mut self,
        solver: &mut Solver,
        request: &Request,
        on_event: &mut dyn FnMut(Event),
    ) -> Result<Solution> {
        let solution = if self.checkpoint.is_some() {
            self.run_jobs(solver, request, 0, on_event)?
        } else {
            self.search_then_run_jobs(solver, request, on_event)?
        };
        self.is_incomplete = !request.is_satisfied_by(&solution);
        Ok(solution)
    }

    fn search_then_run_jobs(
        &mut self,
        solver: &mut Solver,
        request: &Request,
        on_event: &mut dyn FnMut(Event),
    ) -> Result<Solution> {
        let show_progress = |solution: &Solution| on_event(Event::SearchProgress(solution));
        if self.proof.is_none() {
            return Ok(request.search(solver, &self.position, show_progress));
        }
        let timeout = request.timeout.unwrap_or(Duration::MAX).min(CHECKPOINT_DELAY);
        let initial_request = Request { timeout: Some(timeout), ..request.clone() };
        let mut initial_solution = initial_request.search(solver, &self.position, show_progress);
        let is_long_running =
            !request.is_satisfied_by(&initial_solution) && self.has_delay_elapsed();
        if !is_long_running && !solver.has_dropped_reports() {
            return Ok(initial_solution);
        }
        let saved_node_count = self.save_reports(solver)?;
        self.ensure_checkpoint()?.skip_root_search();
        let mut solution = self.run_jobs(solver, request, initial_solution.nodes, on_event)?;
        solution.nodes += initial_solution.nodes.saturating_sub(saved_node_count);
        // A limit may end the jobs before they have proved again what the search had found.
        if count_proved_results(&initial_solution) > count_proved_results(&solution) {
            (initial_solution.nodes, initial_solution.elapsed) = (solution.nodes, solution.elapsed);
            return Ok(initial_solution);
        }
        Ok(solution)
    }

    /// Moves the reports in `solver`'s memory to the checkpoint, and returns their node count.
    fn save_reports(&mut self, solver: &mut Solver) -> Result<u64> {
        let (reports, mut node_count) = (solver.take_reports(&self.position), 0);
        let checkpoint = self.ensure_checkpoint()?;
        for report in reports {
            checkpoint.add_report(&report)?;
            node_count += report.node_count;
        }
        Ok(node_count)
    }

    /// `used_node_count` is the part of the request's node limit that is already used.
    fn run_jobs(
        &mut self,
        solver: &mut Solver,
        request: &Request,
        used_node_count: u64,
        on_event: &mut dyn FnMut(Event),
    ) -> Result<Solution> {
        self.take_notices().iter().for_each(|notice| on_event(Event::Notice(notice)));
        let start_time = self.start_time;
        let checkpoint = self.ensure_checkpoint()?;
        let earlier_node_count = checkpoint.plan().compute_progress().node_count;
        let limits = request.get_remaining_limits(start_time.elapsed(), used_node_count);
        let mut solution =
            checkpoint.run_jobs(solver, &limits, |plan| on_event(Event::JobProgress(plan)))?;
        if request.lacks_plies(&solution) {
            let job_node_count = solution.nodes;
            let used_node_count = used_node_count + job_node_count - earlier_node_count;
            let limits = request.get_remaining_limits(start_time.elapsed(), used_node_count);
            solution = solver.find_distance(checkpoint.plan(), &limits, |solution| {
                on_event(Event::SearchProgress(solution));
            });
            solution.nodes += job_node_count;
        }
        solution.elapsed = start_time.elapsed();
        Ok(solution)
    }

    /// Writes the proof of a known outcome, completely or not at all. Returns `false` if `request`
    /// was stopped or timed out first. The timeout does not apply to copying from a checkpoint.
    pub fn write_proof(&mut self, solver: &mut Solver, request: &Request) -> Result<bool> {
        let Some(proof) = &self.proof else { return Ok(false) };
        let request = Request { max_nodes: None, ..request.clone() };
        let limits = request.get_remaining_limits(self.start_time.elapsed(), 0);
        self.has_written_proof =
            proof.write_proof(&request.stop, |output| match &self.checkpoint {
                Some(checkpoint) => checkpoint.write_proof(output),
                None => solver.prove(&self.position, &limits, output),
            })?;
        if !self.has_written_proof && self.has_delay_elapsed() {
            // The next run then works in jobs, and does not time out at the same point.
            self.save_reports(solver)?;
        }
        Ok(self.has_written_proof)
    }

    /// Removes an automatic checkpoint that is no longer needed. If a checkpoint of unfinished
    /// work remains, returns a message that names it.
    pub fn close(mut self) -> Option<String> {
        let checkpoint = self.checkpoint.take()?;
        let is_finished = !self.is_incomplete
            && checkpoint.plan().get_outcome().is_some()
            && (self.has_written_proof || self.proof.is_none());
        let is_unused = !self.is_resumed
            && checkpoint.plan().compute_progress().job_count == 0
            && !self.has_delay_elapsed();
        match &self.location {
            Some(Location::Automatic(_)) if is_finished || is_unused => {
                checkpoint.remove();
                None
            }
            Some(Location::Automatic(path) | Location::Explicit(path)) if !is_finished => {
                let (path, progress) = (path.display(), format_progress(checkpoint.plan()));
                Some(format!("Kept in {path}: {progress}. The same command goes on from there."))
            }
            _ => None,
        }
    }

    fn has_delay_elapsed(&self) -> bool {
        self.start_time.elapsed() >= CHECKPOINT_DELAY
    }
}

/// A proof on stdout has no path, so its checkpoint is named after the position.
fn get_automatic_directory(proof: &ProofOutput, position: &Position) -> PathBuf {
    match proof.get_path() {
        Some(path) if path.is_symlink() => resolve_links(path).with_added_extension("checkpoint"),
        Some(path) => path.with_added_extension("checkpoint"),
        None => format!(
            "noughts-{:08x}.checkpoint",
            Manifest::from_position(position).compute_checksum()
        )
        .into(),
    }
}

fn open_automatic_checkpoint(directory: &Path, position: &Position) -> Result<Checkpoint> {
    Checkpoint::open_exclusive(directory, position).map_err(|error| {
        anyhow!("{error:#}. It was not changed: move it, or choose another path for the proof")
    })
}

/// Counts the sides that cannot win, and the outcome if it is known.
fn count_proved_results(solution: &Solution) -> usize {
    let no_win_results = [solution.cannot_win(Side::X), solution.cannot_win(Side::O)];
    no_win_results
        .into_iter()
        .chain([solution.outcome.is_some()])
        .filter(|&is_known| is_known)
        .count()
}
