use libc::c_int;
use signal_hook::consts::{SIGCONT, SIGHUP, SIGINT, SIGTERM, SIGTSTP, SIGXFSZ};
use signal_hook::iterator::Signals;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::{io, mem, ptr};

/// Small, because the listener thread only waits and the address space may be limited.
const LISTENER_STACK_BYTES: usize = 128 << 10;

/// Calls `handler` on a dedicated thread after SIGINT, SIGTERM or SIGHUP.
///
/// A SIGHUP that was ignored at startup stays ignored, as `nohup` requires. SIGINT is handled even
/// if it was ignored: a shell script starts background jobs that way, and still uses SIGINT to stop
/// them.
pub fn set_termination_handler(handler: impl Fn() + Send + 'static) -> io::Result<()> {
    let mut handled_signals = vec![SIGINT, SIGTERM];
    if !is_ignored(SIGHUP) {
        handled_signals.push(SIGHUP);
    }
    let mut signals = Signals::new::<_, c_int>([])?;
    let handle = signals.handle();
    std::thread::Builder::new().stack_size(LISTENER_STACK_BYTES).spawn(move || {
        if signals.forever().next().is_some() {
            handler();
        }
    })?;
    // Registered after the thread starts, because a signal caught without a listener would be lost.
    handled_signals.into_iter().try_for_each(|signal| handle.add_signal(signal))
}

/// Makes a write beyond `RLIMIT_FSIZE` fail with `EFBIG`, where SIGXFSZ would kill the process.
///
/// It installs a handler because child processes would inherit `SIG_IGN`.
pub fn catch_file_size_signal() -> io::Result<()> {
    signal_hook::flag::register(SIGXFSZ, Arc::default()).map(drop)
}

fn is_ignored(signal: c_int) -> bool {
    get_signal_action(signal).sa_sigaction == libc::SIG_IGN
}

fn get_signal_action(signal: c_int) -> libc::sigaction {
    // SAFETY: all zeros are a valid `sigaction`, and with no new action the call only fills it in.
    unsafe {
        let mut action = mem::zeroed();
        libc::sigaction(signal, ptr::null(), &mut action);
        action
    }
}

/// Handles SIGTSTP and SIGCONT, so that the terminal can be restored before the process suspends.
pub struct JobControl {
    is_suspend_requested: Arc<AtomicBool>,
    has_continued: Arc<AtomicBool>,
}

impl JobControl {
    pub fn install_handlers() -> io::Result<Self> {
        let control = Self { is_suspend_requested: Arc::default(), has_continued: Arc::default() };
        if !is_ignored(SIGTSTP) {
            signal_hook::flag::register(SIGTSTP, control.is_suspend_requested.clone())?;
        }
        signal_hook::flag::register(SIGCONT, control.has_continued.clone())?;
        Ok(control)
    }

    /// Returns whether SIGTSTP was received since the last call.
    pub fn take_suspend_request(&self) -> bool {
        self.is_suspend_requested.swap(false, Relaxed)
    }

    /// Returns whether SIGCONT was received since the last call.
    pub fn has_continued(&self) -> bool {
        self.has_continued.swap(false, Relaxed)
    }

    /// Suspends the process group, as Ctrl-Z does, and returns after SIGCONT. The kernel does not
    /// suspend an orphaned process group.
    pub fn suspend(&self) {
        if is_ignored(SIGTSTP) {
            return;
        }
        let previous_action = get_signal_action(SIGTSTP);
        // SAFETY: this sets the default action for SIGTSTP, and then restores `previous_action`
        // unchanged.
        unsafe {
            libc::signal(SIGTSTP, libc::SIG_DFL);
            libc::killpg(libc::getpgrp(), SIGTSTP);
            libc::sigaction(SIGTSTP, &previous_action, ptr::null_mut());
        }
    }
}
