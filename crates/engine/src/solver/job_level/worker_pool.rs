//! Runs a coordinator's jobs on local threads that share one transposition table.

use super::coordinator::JobCoordinator;
use super::job::{Job, Report, SearchMethod, to_proof_numbers};
use super::job_context::{JobContext, WorkerResources};
use super::{dfpn_job, guided_job};
use crate::alpha_beta::SearchTables;
use crate::limits::{SearchMonitor, Stop};
use crate::solver::portfolio::context::SolverContext;
use std::io;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

/// Writing a proof recurses deeper than the default thread stack allows.
const STACK_BYTES: usize = 8 << 20;
/// The interval between limit checks and progress callbacks.
const POLL_INTERVAL: Duration = Duration::from_millis(10);

/// Stores a report, and returns the byte offset of its steps in the store.
pub type ReportSink<'a> = dyn FnMut(&Report) -> io::Result<u64> + Send + 'a;

/// Runs `job`. Returns `None` if `resources.stop` is cancelled before it finishes.
pub fn run_job(resources: WorkerResources, job: &Job, tables: &mut SearchTables) -> Option<Report> {
    let mut context = JobContext::new(resources, job);
    let result = match job.method {
        SearchMethod::Evaluation => {
            guided_job::evaluate_node(&mut context, tables);
            Ok(())
        }
        SearchMethod::Guided => guided_job::run_guided_search(&mut context, tables),
        SearchMethod::Dfpn { thresholds, node_budget } => {
            dfpn_job::run_dfpn_search(&mut context, to_proof_numbers(thresholds), node_budget)
        }
    };
    (result.is_ok() && !resources.stop.is_stopped()).then(|| context.into_report())
}

struct SharedState<'a, 'k> {
    coordinator: &'a mut JobCoordinator,
    store_report: &'a mut ReportSink<'k>,
    store_error: Option<io::Error>,
}

struct WorkerPool<'a, 'k> {
    shared: Mutex<SharedState<'a, 'k>>,
    /// Notified after each report, which may have created new jobs.
    job_available: Condvar,
    resources: WorkerResources<'a>,
    monitor: &'a SearchMonitor,
    thread_count: usize,
}

/// Runs jobs until `coordinator` has an outcome, `context.monitor` reaches a limit, or
/// `store_report` fails. The proofs being written use at most `memory_bytes` in total.
///
/// # Errors
///
/// Returns the error of `store_report`, or of starting the first thread.
pub fn run_jobs(
    coordinator: &mut JobCoordinator,
    context: SolverContext,
    memory_bytes: usize,
    store_report: &mut ReportSink,
    on_progress: &mut dyn FnMut(&JobCoordinator),
) -> io::Result<()> {
    let SolverContext { prover, monitor, thread_count } = context;
    let (geometry, stop) = (coordinator.geometry.clone(), Stop::new());
    let pool = WorkerPool {
        shared: Mutex::new(SharedState { coordinator, store_report, store_error: None }),
        job_available: Condvar::new(),
        resources: WorkerResources {
            prover,
            geometry: &geometry,
            proof_memory_bytes: memory_bytes / thread_count,
            stop: &stop,
        },
        monitor,
        thread_count,
    };
    std::thread::scope(|scope| {
        let spawn_worker = |_| {
            let builder = std::thread::Builder::new().stack_size(STACK_BYTES);
            builder.spawn_scoped(scope, || pool.run_worker_loop())
        };
        let first_thread = spawn_worker(0)?;
        // The other threads are optional, so a failure to start one is ignored.
        let other_threads: Vec<_> =
            (1..thread_count).map_while(|index| spawn_worker(index).ok()).collect();
        let has_thread_exited = || {
            first_thread.is_finished() || other_threads.iter().any(|thread| thread.is_finished())
        };
        while !has_thread_exited() && !monitor.check_limits() {
            std::thread::sleep(POLL_INTERVAL);
            on_progress(pool.lock_state().coordinator);
        }
        stop.stop();
        pool.lock_state().store_error.take().map_or(Ok(()), Err)
    })
}

impl<'a, 'k> WorkerPool<'a, 'k> {
    fn lock_state(&self) -> MutexGuard<'_, SharedState<'a, 'k>> {
        self.shared.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn run_worker_loop(&self) {
        let mut tables = SearchTables::default();
        while let Some(job) = self.wait_for_job() {
            let report = run_job(self.resources, &job, &mut tables);
            let shared = &mut *self.lock_state();
            match report.map(|report| ((shared.store_report)(&report), report)) {
                Some((Ok(steps_offset), report)) => {
                    self.monitor.add_nodes(report.node_count);
                    shared.coordinator.accept_report(&report, steps_offset);
                    self.job_available.notify_all();
                }
                failure => {
                    shared.coordinator.abandon_job(&job.path);
                    shared.store_error = shared
                        .store_error
                        .take()
                        .or(failure.and_then(|(store_result, _)| store_result.err()));
                    return;
                }
            }
        }
    }

    fn wait_for_job(&self) -> Option<Job> {
        let mut shared = self.lock_state();
        while shared.coordinator.get_outcome().is_none()
            && !self.resources.stop.is_stopped()
            && !self.monitor.check_limits()
        {
            if let Some(job) = shared.coordinator.assign_job(self.thread_count) {
                return Some(job);
            }
            shared = self
                .job_available
                .wait_timeout(shared, POLL_INTERVAL)
                .unwrap_or_else(PoisonError::into_inner)
                .0;
        }
        None
    }
}
