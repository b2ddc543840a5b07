//! A job-level search plan, and the directory that persists the reports of its jobs.

use crate::job_log::JobLog;
use crate::manifest::Manifest;
use crate::progress::{ProgressLog, format_progress};
use anyhow::{Context, Result, bail, ensure};
use noughts_engine::job_level::{Job, JobCoordinator, Report};
use noughts_engine::{Limits, Outcome, Position, ProofError, Solution, Solver};
use std::fs::{self, File, TryLockError};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

const MANIFEST_FILE_NAME: &str = "checkpoint.txt";
const JOB_LOG_FILE_NAME: &str = "jobs.bin";
const PROGRESS_LOG_FILE_NAME: &str = "progress.log";

pub struct Checkpoint {
    directory: PathBuf,
    plan: JobCoordinator,
    job_log: JobLog,
    progress_log: ProgressLog,
    /// Messages for the user about the state of the directory when it was opened.
    pub notices: Vec<String>,
}

impl Checkpoint {
    /// Creates a checkpoint for `position` in `directory`, or resumes the existing one. The
    /// directory is locked until the checkpoint is dropped.
    ///
    /// # Errors
    /// Fails if `directory` is locked, cannot be written, or belongs to another position or format
    /// version.
    pub fn open(directory: &Path, position: &Position) -> Result<Self> {
        Self::lock_and_load(directory, position).with_context(|| describe_open_error(directory))
    }

    /// [`Checkpoint::open`] for a checkpoint that will be removed. It refuses a `directory` that
    /// contains only unrelated files.
    pub(crate) fn open_exclusive(directory: &Path, position: &Position) -> Result<Self> {
        let has_files = fs::read_dir(directory).is_ok_and(|mut entries| entries.next().is_some());
        ensure!(
            !has_files
                || [MANIFEST_FILE_NAME, JOB_LOG_FILE_NAME]
                    .iter()
                    .any(|name| directory.join(name).exists()),
            "{}: it contains other files",
            describe_open_error(directory)
        );
        Self::open(directory, position)
    }

    /// Deletes the checkpoint's own files, and then its directory if that is empty.
    pub(crate) fn remove(self) {
        let directory = self.directory.clone();
        // The lock is still held, so no other solve is reading these files.
        for name in [PROGRESS_LOG_FILE_NAME, JOB_LOG_FILE_NAME, MANIFEST_FILE_NAME] {
            fs::remove_file(directory.join(name)).ok();
        }
        drop(self);
        fs::remove_dir(directory).ok();
    }

    fn lock_and_load(directory: &Path, position: &Position) -> Result<Self> {
        ensure!(directory.is_dir() || !directory.exists(), "it is not a directory");
        fs::create_dir_all(directory)?;
        let manifest = Manifest::from_position(position);
        let stored_manifest = match fs::read(directory.join(MANIFEST_FILE_NAME)) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => String::new(),
            bytes => String::from_utf8_lossy(&bytes?).into_owned(),
        };
        manifest.check_compatibility(&stored_manifest)?;
        let mut options = File::options();
        let file =
            options.read(true).write(true).create(true).open(directory.join(JOB_LOG_FILE_NAME))?;
        // The operating system releases this lock even if the process is killed.
        match file.try_lock() {
            Err(TryLockError::WouldBlock) => bail!("another solve is using it"),
            result => result?,
        }

        let mut plan = JobCoordinator::new(position.clone());
        let is_new = stored_manifest.is_empty() && file.metadata()?.len() == 0;
        let (job_log, damaged_region_count) =
            JobLog::open(file, manifest.compute_checksum(), |report, steps_offset| {
                plan.accept_report(report, steps_offset)
            })?;
        ensure!(
            is_new
                || Manifest::is_manifest(&stored_manifest)
                || plan.compute_progress().job_count > 0,
            "its {MANIFEST_FILE_NAME} or {JOB_LOG_FILE_NAME} is not a checkpoint's, and would be overwritten"
        );
        job_log.truncate_invalid_tail()?;
        if stored_manifest != manifest.to_text() {
            fs::write(directory.join(MANIFEST_FILE_NAME), manifest.to_text())?;
        }
        let mut notices = Vec::new();
        if damaged_region_count > 0 && plan.get_outcome().is_none() {
            notices.push(format!(
                "Skipped {damaged_region_count} damaged part(s) of {JOB_LOG_FILE_NAME}; any jobs still needed are done again."
            ));
        }
        if !is_new && plan.compute_progress().job_count == 0 {
            notices.push(format!(
                "{JOB_LOG_FILE_NAME} holds no finished job, so the solve starts afresh."
            ));
        }
        if plan.compute_progress().job_count > 0 {
            notices.push(format!("Going on from {}.", format_progress(&plan)));
        }
        let mut progress_log = ProgressLog::new(
            File::options()
                .append(true)
                .create(true)
                .open(directory.join(PROGRESS_LOG_FILE_NAME))?,
        );
        progress_log.log_message("Started.");
        notices.iter().for_each(|notice| progress_log.log_message(notice));
        Ok(Self { directory: directory.into(), plan, job_log, progress_log, notices })
    }

    /// Fails if `proof_path` is one of the checkpoint's own files.
    pub fn validate_proof_path(&self, proof_path: &Path) -> Result<()> {
        let Ok(target) = fs::canonicalize(proof_path) else { return Ok(()) };
        let is_target = |name| {
            fs::canonicalize(self.directory.join(name)).is_ok_and(|own_path| own_path == target)
        };
        ensure!(
            ![MANIFEST_FILE_NAME, JOB_LOG_FILE_NAME, PROGRESS_LOG_FILE_NAME]
                .into_iter()
                .any(is_target),
            "cannot write the proof to {}: the checkpoint needs that file",
            proof_path.display()
        );
        Ok(())
    }

    pub fn plan(&self) -> &JobCoordinator {
        &self.plan
    }

    pub(crate) fn skip_root_search(&mut self) {
        self.plan.skip_root_search();
    }

    /// Runs jobs on `solver`'s threads until the position is solved or one of `limits` is reached.
    /// Fails if a report cannot be written.
    pub fn run_jobs(
        &mut self,
        solver: &mut Solver,
        limits: &Limits,
        mut on_progress: impl FnMut(&JobCoordinator),
    ) -> Result<Solution> {
        let Self { plan, job_log, progress_log, .. } = self;
        let solution = solver.run_jobs(
            plan,
            limits,
            &mut |report| job_log.append_report(report),
            &mut |plan| {
                progress_log.log_progress_if_due(plan);
                on_progress(plan);
            },
        );
        solution.with_context(|| self.describe_write_error())
    }

    /// Returns a job for one of `worker_count` remote workers, preferring one near that worker's
    /// `last_job`. Returns `None` if no job is currently available.
    pub fn take_next_job(&mut self, worker_count: usize, last_job: Option<&Job>) -> Option<Job> {
        self.plan.assign_job_near(worker_count, last_job.map_or(&[], |job| &job.path.moves))
    }

    /// Makes `job` available again, when its report will never arrive.
    pub fn requeue_job(&mut self, job: &Job) {
        self.plan.abandon_job(&job.path);
    }

    /// Appends a validated `report` to the job log, and applies it to the plan.
    pub fn add_report(&mut self, report: &Report) -> Result<()> {
        let steps_offset =
            self.job_log.append_report(report).with_context(|| self.describe_write_error())?;
        self.plan.accept_report(report, steps_offset);
        self.progress_log.log_progress_if_due(&self.plan);
        Ok(())
    }

    /// Merges the jobs' subproofs into one proof, and writes it to `output`.
    pub fn write_proof(&self, output: impl Write) -> Result<Outcome, ProofError> {
        self.plan.write_proof(self.job_log.file(), output)
    }

    fn describe_write_error(&self) -> String {
        let directory = self.directory.display();
        format!("cannot add to the checkpoint {directory}, from which the same command will go on")
    }
}

fn describe_open_error(directory: &Path) -> String {
    format!("cannot use {} as a checkpoint", directory.display())
}

impl Drop for Checkpoint {
    fn drop(&mut self) {
        self.job_log.file().sync_data().ok();
        self.progress_log.log_message(&format!("Ended with {}.", format_progress(&self.plan)));
    }
}
