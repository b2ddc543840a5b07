//! Job-level search: a long solve as a tree of independent jobs. The guided search of sparse
//! boards, checkpoints and clusters all use the same tree. See `docs/internals/job-level-search.md`.
//!
//! `coordinator` owns the `tree`, and `scheduler` selects the node for each `job`. A `worker_pool`
//! thread or a remote `worker` runs it as a `dfpn_job` or a `guided_job`.

mod coordinator;
mod dfpn_job;
mod guided_job;
mod job;
mod job_context;
mod joiner;
mod progress;
mod report_buffer;
mod scheduler;
mod tree;
mod validation;
mod worker;
pub(super) mod worker_pool;

pub use coordinator::JobCoordinator;
pub use job::{Job, NodePath, ProvenResult, RelativeNode, Report};
pub use joiner::{Joiner, Lemma};
pub use progress::{NodeProgress, Progress};
pub(super) use report_buffer::GuidedSearch;
pub use validation::ResultClaim;
pub use worker::Worker;
