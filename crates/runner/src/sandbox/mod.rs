//! The sandbox for learners' code. Every process of a check, including compilers, is spawned here.

#[cfg(windows)]
mod accounting;
#[cfg(not(target_os = "linux"))]
mod fallback;
#[cfg(windows)]
mod job_object;
#[cfg(target_os = "linux")]
mod linux;
#[cfg(unix)]
mod process_group;
mod protection;
mod scratch_copy;
mod scratch_directory;
#[cfg(target_os = "linux")]
mod seccomp;
pub mod usage;
#[cfg(unix)]
mod watchdog;

#[cfg(windows)]
pub use job_object::SandboxedProcess;
#[cfg(unix)]
pub use process_group::SandboxedProcess;
pub use scratch_directory::ScratchDirectory;
pub use usage::Usage;

use anyhow::{Context, Result};
#[cfg(not(target_os = "linux"))]
use fallback::SandboxPolicy;
#[cfg(target_os = "linux")]
use linux::SandboxPolicy;
use noughts_messages::Message;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;
use std::{env, fs, io};

/// Setting this variable to 1 disables the kernel's restrictions, for an interpreter that cannot
/// start under them, such as a snap.
const UNCONFINED_VARIABLE: &str = "NOUGHTS_UNCONFINED";

pub struct Sandbox {
    scratch: Arc<ScratchDirectory>,
    working_directory: PathBuf,
    /// The directory for temporary files, or `None` for the user's command, which runs in the
    /// current directory.
    temp_directory: Option<PathBuf>,
    policy: SandboxPolicy,
    /// The entries that the scratch copy lacks.
    omitted_paths: Vec<PathBuf>,
}

impl Sandbox {
    /// Creates a sandbox with every protection that this system supports. Its working directory is
    /// a scratch copy of `original`, or empty for `None`. Fails if the copy or the policy cannot be
    /// created.
    pub fn new(original: Option<&Path>) -> Result<Self> {
        let scratch = ScratchDirectory::new()?;
        let temp_directory = scratch.path().join("tmp");
        let parent_directory = scratch.path().join("work");
        fs::create_dir(&temp_directory)?;
        fs::create_dir(&parent_directory)?;
        let (working_directory, omitted_paths) = match original {
            Some(original) => {
                let copy = scratch_copy::ScratchCopy::create(&parent_directory, original)
                    .with_context(|| format!("cannot copy {}", original.display()))?;
                (copy.path, copy.omitted_paths)
            }
            None => (parent_directory, Vec::new()),
        };
        let policy = if is_unconfined() {
            SandboxPolicy::default()
        } else {
            SandboxPolicy::with_all_restrictions(scratch.path())?
        };
        Ok(Self {
            scratch: Arc::new(scratch),
            working_directory,
            temp_directory: Some(temp_directory),
            policy,
            omitted_paths,
        })
    }

    /// Creates a sandbox for a user's command, such as `cargo run`, which may need their directory,
    /// caches and network. It only ensures that the processes end with the check.
    pub fn for_user_command() -> Result<Self> {
        let policy =
            if is_unconfined() { SandboxPolicy::default() } else { SandboxPolicy::group_only() };
        let scratch = Arc::new(ScratchDirectory::new()?);
        Ok(Self {
            scratch,
            working_directory: PathBuf::from("."),
            temp_directory: None,
            policy,
            omitted_paths: Vec::new(),
        })
    }

    /// The directory in which processes start and may write.
    pub fn working_directory(&self) -> &Path {
        &self.working_directory
    }

    /// Returns the report's sentences on which protections apply.
    pub fn describe_protection(&self) -> Vec<Message> {
        if self.temp_directory.is_none() {
            return vec![Message::new("protection.user-command")];
        }
        let omission = self.omitted_paths.first().map(|path| {
            Message::new("protection.omitted")
                .with("count", self.omitted_paths.len())
                .with("path", path.display().to_string())
        });
        self.policy.get_protection().to_messages().into_iter().chain(omission).collect()
    }

    /// Starts `command` in a new session. A working directory, streams or variables that are set on
    /// `command` are preserved.
    pub fn spawn(&self, mut command: Command) -> io::Result<SandboxedProcess> {
        if let Some(temp_directory) = &self.temp_directory {
            if command.get_current_dir().is_none() {
                command.current_dir(&self.working_directory);
            }
            for name in ["TMPDIR", "TMP", "TEMP", "XDG_CACHE_HOME", "MPLCONFIGDIR"] {
                set_default_variable(&mut command, name, temp_directory.as_os_str());
            }
            // numpy's per-core buffers would exceed the memory limit on a machine with many cores.
            set_default_variable(&mut command, "OPENBLAS_NUM_THREADS", "1".as_ref());
        }
        SandboxedProcess::start(command, &self.scratch, |command| self.policy.apply_to(command))
    }
}

fn is_unconfined() -> bool {
    env::var_os(UNCONFINED_VARIABLE).is_some_and(|value| value == "1")
}

fn set_default_variable(command: &mut Command, name: &str, value: &std::ffi::OsStr) {
    if command.get_envs().all(|(variable_name, _)| variable_name != name) {
        command.env(name, value);
    }
}
