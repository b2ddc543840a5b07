//! Runs jobs for a coordinator in another process.

use super::job::{Job, Report};
use super::job_context::WorkerResources;
use super::worker_pool;
use crate::alpha_beta::SearchTables;
use crate::game::Rules;
use crate::limits::Stop;
use crate::solver::dfpn::expand::PruningOptions;
use crate::solver::portfolio::dispatch::Prover;
use crate::solver::proof::replies::WideGeometry;
use std::sync::{Mutex, MutexGuard, PoisonError};

/// The prover for one set of rules, which any number of threads may share.
pub struct Worker {
    prover: Prover,
    geometry: WideGeometry,
    proof_memory_bytes: usize,
    /// The alpha-beta tables that no job is using.
    idle_tables: Mutex<Vec<SearchTables>>,
}

impl Worker {
    /// Creates a worker for `rules`. The table gets two thirds of `memory_bytes`, and the proofs of
    /// `thread_count` concurrent jobs share the rest.
    pub fn new(rules: Rules, memory_bytes: usize, thread_count: usize) -> Self {
        Self {
            prover: Prover::new(rules, memory_bytes / 3 * 2, PruningOptions::ALL),
            geometry: WideGeometry::new(rules),
            proof_memory_bytes: memory_bytes / 3 / thread_count.max(1),
            idle_tables: Mutex::default(),
        }
    }

    /// Runs `job`, which must have this worker's rules. The calling thread needs 8 MiB of stack.
    /// Returns `None` if `stop` is cancelled before the job finishes.
    pub fn run_job(&self, job: &Job, stop: &Stop) -> Option<Report> {
        let (prover, geometry) = (&self.prover, &self.geometry);
        let resources =
            WorkerResources { prover, geometry, proof_memory_bytes: self.proof_memory_bytes, stop };
        let mut tables = self.lock_idle_tables().pop().unwrap_or_default();
        let report = worker_pool::run_job(resources, job, &mut tables);
        self.lock_idle_tables().push(tables);
        report
    }

    fn lock_idle_tables(&self) -> MutexGuard<'_, Vec<SearchTables>> {
        self.idle_tables.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
