//! A watchdog process that cleans up after the checker, however the checker exits.
//!
//! It reads process group IDs from a pipe. The kernel closes that pipe when the checker exits, even
//! by SIGKILL, and the watchdog then kills the groups and removes the scratch directory. It is a
//! shell, so killing every `noughts` by name or by process group does not kill it.
//!
//! A process ID may be reused once its process is reaped. So a group is released before that, and
//! the watchdog only holds groups whose leaders are the checker's unreaped children.

use std::io::{self, Write};
use std::os::fd::AsRawFd;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Child, ChildStdin, Command, Stdio};
use std::sync::atomic::{AtomicU64, Ordering};

/// The line `HANDLE GROUP_ID` registers a group, and `HANDLE` alone releases it.
const SCRIPT: &str = r#"
trap '' HUP INT TERM
PATH=/usr/bin:/bin:$PATH
registered=
while read -r handle group_id; do
    remaining=
    for entry in $registered; do
        [ "${entry%:*}" = "$handle" ] || remaining="$remaining $entry"
    done
    registered="$remaining ${group_id:+$handle:$group_id}"
done
for entry in $registered; do kill -s KILL -- "-${entry#*:}"; done
if [ -d "$1" ]; then
  rm -rf -- "$1" || { sleep 1; chmod -R u+rwx "$1"; rm -rf -- "$1"; }
fi
"#;

/// Identifies a group to the watchdog. The group ID cannot, because a failed spawn does not return
/// it.
#[derive(Clone, Copy)]
pub struct ProcessGroupHandle(u64);

pub struct CleanupWatchdog {
    shell: Child,
    next_handle: AtomicU64,
}

impl CleanupWatchdog {
    pub fn start(scratch_path: &Path) -> io::Result<Self> {
        let shell = Command::new("/bin/sh")
            .args(["-c", SCRIPT, "watchdog"])
            .arg(scratch_path)
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .process_group(0)
            .spawn()?;
        Ok(Self { shell, next_handle: AtomicU64::new(0) })
    }

    fn get_pipe(&self) -> &ChildStdin {
        self.shell.stdin.as_ref().expect("the watchdog's stdin is piped, and closed only on drop")
    }

    /// Makes `command` lead a new session and process group, which is registered with the watchdog.
    /// The child registers itself before exec, so it is never running unregistered. It has no
    /// controlling terminal, so it cannot inject input into the user's shell.
    pub fn register(&self, command: &mut Command) -> ProcessGroupHandle {
        let (pipe, handle) =
            (self.get_pipe().as_raw_fd(), self.next_handle.fetch_add(1, Ordering::Relaxed));
        let report_group = move || {
            let mut line = io::Cursor::new([0; 48]);
            writeln!(line, "{handle} {}", std::process::id())?;
            // SAFETY: raw system calls. The pointer and length are those of `line`.
            let has_failed = unsafe {
                libc::setsid() < 0
                    || libc::write(pipe, line.get_ref().as_ptr().cast(), line.position() as usize)
                        < 0
            };
            if has_failed { Err(io::Error::last_os_error()) } else { Ok(()) }
        };
        // SAFETY: `report_group` takes no lock and allocates nothing, so it may run between fork and exec.
        unsafe { command.pre_exec(report_group) };
        ProcessGroupHandle(handle)
    }

    pub fn release(&self, ProcessGroupHandle(handle): ProcessGroupHandle) {
        // One write, so that it cannot interleave with another thread's.
        self.get_pipe().write_all(format!("{handle}\n").as_bytes()).ok();
    }
}

impl Drop for CleanupWatchdog {
    fn drop(&mut self) {
        // `wait` closes the pipe first, which ends the script's loop.
        self.shell.wait().ok();
    }
}
