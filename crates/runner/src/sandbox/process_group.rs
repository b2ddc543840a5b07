//! A sandboxed process on Unix. It leads a process group, which is killed on drop.

use super::scratch_directory::ScratchDirectory;
use super::usage::{self, Usage};
use super::watchdog::ProcessGroupHandle;
use std::io;
use std::os::unix::process::ExitStatusExt;
use std::process::{Child, ChildStderr, ChildStdin, ChildStdout, Command, ExitStatus};
use std::sync::Arc;

pub struct SandboxedProcess {
    pub stdin: Option<ChildStdin>,
    pub stdout: Option<ChildStdout>,
    pub stderr: Option<ChildStderr>,
    /// Reaped only on drop. Until then its process ID, which is also the group ID, cannot be
    /// reused.
    child: Child,
    group_handle: ProcessGroupHandle,
    /// Keeps the scratch directory until every process that uses it has ended.
    scratch: Arc<ScratchDirectory>,
}

impl SandboxedProcess {
    pub(super) fn start(
        mut command: Command,
        scratch: &Arc<ScratchDirectory>,
        apply_policy: impl FnOnce(&mut Command),
    ) -> io::Result<Self> {
        // The watchdog's hook must run first, since the policy disables `setsid`.
        let group_handle = scratch.watchdog.register(&mut command);
        apply_policy(&mut command);
        let mut child = command.spawn().inspect_err(|_| scratch.watchdog.release(group_handle))?;
        let (stdin, stdout, stderr) =
            (child.stdin.take(), child.stdout.take(), child.stderr.take());
        Ok(Self { stdin, stdout, stderr, child, group_handle, scratch: Arc::clone(scratch) })
    }

    pub fn id(&self) -> u32 {
        self.child.id()
    }

    pub fn read_usage(&mut self) -> Usage {
        usage::read_usage(self.id())
    }

    /// Returns the exit status if the process has exited, without reaping it.
    pub fn try_wait(&mut self) -> io::Result<Option<ExitStatus>> {
        let wait_options = libc::WEXITED | libc::WNOHANG | libc::WNOWAIT;
        // SAFETY: all zeros is a valid `siginfo_t`, and `waitid` fills in the fields that are read.
        let (process_id, reason_code, status) = unsafe {
            let mut info: libc::siginfo_t = std::mem::zeroed();
            if libc::waitid(libc::P_PID, self.id() as libc::id_t, &mut info, wait_options) < 0 {
                return Err(io::Error::last_os_error());
            }
            (info.si_pid(), info.si_code, info.si_status())
        };
        // A wait status has an exit code in its second byte, or else a signal in its first.
        let wait_status =
            if reason_code == libc::CLD_EXITED { (status & 0xFF) << 8 } else { status };
        Ok((process_id != 0).then(|| ExitStatus::from_raw(wait_status)))
    }
}

impl Drop for SandboxedProcess {
    fn drop(&mut self) {
        // SAFETY: the call takes no pointer, and targets the group that this unreaped child leads.
        unsafe { libc::killpg(self.id() as libc::pid_t, libc::SIGKILL) };
        self.scratch.watchdog.release(self.group_handle);
        self.child.wait().ok();
    }
}
