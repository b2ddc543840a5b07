use std::io;

/// Calls `handler` on a dedicated thread after Ctrl-C, or when the console closes.
pub fn set_termination_handler(handler: impl Fn() + Send + 'static) -> io::Result<()> {
    ctrlc::set_handler(handler).map_err(io::Error::other)
}

/// This system has no SIGXFSZ.
pub fn catch_file_size_signal() -> io::Result<()> {
    Ok(())
}

/// A no-op, because this platform has no job control.
pub struct JobControl;

impl JobControl {
    pub fn install_handlers() -> io::Result<Self> {
        Ok(Self)
    }

    pub fn take_suspend_request(&self) -> bool {
        false
    }

    pub fn has_continued(&self) -> bool {
        false
    }

    pub fn suspend(&self) {}
}
