//! A sandboxed process on Windows. It runs in a job object, whose processes are killed on drop.

use super::accounting::Accounting;
use super::scratch_directory::ScratchDirectory;
use super::usage::Usage;
use process_wrap::std::{ChildWrapper, CommandWrap, JobObject};
use std::io;
use std::process::{ChildStderr, ChildStdin, ChildStdout, Command, ExitStatus};
use std::sync::Arc;

pub struct SandboxedProcess {
    pub stdin: Option<ChildStdin>,
    pub stdout: Option<ChildStdout>,
    pub stderr: Option<ChildStderr>,
    child: Box<dyn ChildWrapper>,
    accounting: Accounting,
    /// Keeps the scratch directory until every process that uses it has ended.
    _scratch: Arc<ScratchDirectory>,
}

impl SandboxedProcess {
    pub(super) fn start(
        mut command: Command,
        scratch: &Arc<ScratchDirectory>,
        apply_policy: impl FnOnce(&mut Command),
    ) -> io::Result<Self> {
        apply_policy(&mut command);
        let mut child = CommandWrap::from(command).wrap(JobObject).spawn()?;
        let accounting = Accounting::attach(child.id()).inspect_err(|_| {
            child.start_kill().ok();
        })?;
        let (stdin, stdout, stderr) =
            (child.stdin().take(), child.stdout().take(), child.stderr().take());
        Ok(Self { stdin, stdout, stderr, child, accounting, _scratch: Arc::clone(scratch) })
    }

    pub fn read_usage(&mut self) -> Usage {
        self.accounting.read_usage()
    }

    /// Returns the exit status if the process has exited.
    pub fn try_wait(&mut self) -> io::Result<Option<ExitStatus>> {
        self.child.try_wait()
    }
}

impl Drop for SandboxedProcess {
    fn drop(&mut self) {
        self.child.start_kill().ok();
        self.child.wait().ok();
    }
}
