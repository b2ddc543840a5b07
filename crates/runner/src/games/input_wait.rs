//! Detects whether a program without an adapter is waiting for input.

use std::time::Duration;

/// Where the kernel does not report system calls, a blocked program that has written nothing for
/// this stopwatch time is assumed to wait for input.
const BLOCKED_THRESHOLD: Duration = Duration::from_millis(400);

#[cfg(not(target_os = "linux"))]
pub fn is_waiting_for_input(process_id: u32, _: Duration, stopwatch_idle_time: Duration) -> bool {
    stopwatch_idle_time > BLOCKED_THRESHOLD
        && !crate::sandbox::usage::read_usage(process_id).is_runnable
}

#[cfg(target_os = "linux")]
pub use linux::is_waiting_for_input;

#[cfg(target_os = "linux")]
mod linux {
    use super::BLOCKED_THRESHOLD;
    use crate::sandbox::usage::{is_thread_runnable, list_threads};
    use std::fs;
    use std::path::Path;
    use std::time::Duration;

    /// An event loop may be between two events, so it has to stay idle for this long.
    const EVENT_LOOP_IDLE_THRESHOLD: Duration = Duration::from_millis(8);
    const INFINITE_TIMEOUT: u64 = u32::MAX as u64;

    #[derive(PartialEq)]
    enum ThreadState {
        ReadingTerminal,
        /// In a polling system call without a timeout.
        Polling,
        Running,
        Other,
        Unknown,
    }

    /// `wall_idle_time` is the wall time since the last output, and `stopwatch_idle_time` is the
    /// same interval on the program's stopwatch.
    pub fn is_waiting_for_input(
        process_id: u32,
        wall_idle_time: Duration,
        stopwatch_idle_time: Duration,
    ) -> bool {
        let threads = list_threads(process_id);
        let states: Vec<ThreadState> =
            threads.iter().map(|thread| read_thread_state(thread)).collect();
        let has_state = |state| states.contains(&state);
        // Of several threads that poll, only a process's main thread is likely to poll the
        // terminal.
        let is_main_thread = |thread: &Path| {
            thread.file_name() == thread.ancestors().nth(2).and_then(Path::file_name)
        };
        let is_polling = threads
            .iter()
            .zip(&states)
            .any(|(thread, state)| *state == ThreadState::Polling && is_main_thread(thread));
        let is_long_idle = stopwatch_idle_time > BLOCKED_THRESHOLD;
        if has_state(ThreadState::Running) {
            // The runnable thread may have more output to write, or may be a background loop.
            return has_state(ThreadState::ReadingTerminal) && is_long_idle;
        }
        has_state(ThreadState::ReadingTerminal)
            || is_polling && wall_idle_time > EVENT_LOOP_IDLE_THRESHOLD
            || has_state(ThreadState::Unknown) && is_long_idle
    }

    fn read_thread_state(thread: &Path) -> ThreadState {
        let syscall_line = fs::read_to_string(thread.join("syscall"));
        // A suspended thread still shows the system call from which it was returning.
        if is_thread_runnable(thread) {
            return ThreadState::Running;
        }
        let Ok(syscall_line) = syscall_line else { return ThreadState::Unknown };
        let mut fields = syscall_line.split_whitespace();
        let Some(Ok(syscall_number)) = fields.next().map(str::parse::<libc::c_long>) else {
            return ThreadState::Running;
        };
        let arguments: Vec<u64> = fields
            .filter_map(|field| u64::from_str_radix(field.strip_prefix("0x")?, 16).ok())
            .collect();
        let is_terminal = |descriptor| {
            fs::read_link(thread.join(format!("fd/{descriptor}")))
                .is_ok_and(|target| target.starts_with("/dev/pts"))
        };
        match (syscall_number, &arguments[..]) {
            (libc::SYS_read | libc::SYS_readv, [descriptor, ..]) if is_terminal(descriptor) => {
                ThreadState::ReadingTerminal
            }
            (libc::SYS_epoll_pwait, [_, _, _, timeout, ..])
                if timeout & INFINITE_TIMEOUT == INFINITE_TIMEOUT =>
            {
                ThreadState::Polling
            }
            (libc::SYS_ppoll, [_, _, 0, ..]) | (libc::SYS_pselect6, [_, _, _, _, 0, ..]) => {
                ThreadState::Polling
            }
            #[cfg(target_arch = "x86_64")]
            (libc::SYS_poll, [_, _, timeout, ..])
            | (libc::SYS_epoll_wait, [_, _, _, timeout, ..])
                if timeout & INFINITE_TIMEOUT == INFINITE_TIMEOUT =>
            {
                ThreadState::Polling
            }
            _ => ThreadState::Other,
        }
    }
}
