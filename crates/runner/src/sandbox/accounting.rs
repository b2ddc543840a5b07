//! The CPU time of a process tree on Windows, from a job object that is used only for accounting.

use super::usage::Usage;
use std::ffi::c_void;
use std::os::windows::io::{AsRawHandle, FromRawHandle, OwnedHandle};
use std::time::{Duration, Instant};
use std::{io, ptr};

const PROCESS_SET_QUOTA_AND_TERMINATE: u32 = 0x0100 | 0x0001;
const BASIC_ACCOUNTING_INFORMATION: i32 = 1;
const NANOSECONDS_PER_TICK: u64 = 100;

#[link(name = "kernel32")]
unsafe extern "system" {
    fn CreateJobObjectW(attributes: *const c_void, name: *const u16) -> *mut c_void;
    fn OpenProcess(access: u32, inherit: i32, process_id: u32) -> *mut c_void;
    fn AssignProcessToJobObject(job: *mut c_void, process: *mut c_void) -> i32;
    fn QueryInformationJobObject(
        job: *mut c_void,
        class: i32,
        information: *mut c_void,
        length: u32,
        returned_length: *mut u32,
    ) -> i32;
    fn GetSystemTimes(idle: *mut u64, kernel: *mut u64, user: *mut u64) -> i32;
}

pub struct Accounting {
    job: OwnedHandle,
    sampled_at: Instant,
    system_idle_time: Duration,
}

impl Accounting {
    pub fn attach(process_id: u32) -> io::Result<Self> {
        let take_ownership = |handle: *mut c_void| {
            if handle.is_null() {
                return Err(io::Error::last_os_error());
            }
            // SAFETY: the handle was just created, and has no other owner.
            Ok(unsafe { OwnedHandle::from_raw_handle(handle) })
        };
        // SAFETY: null attributes and a null name are allowed, and both handles are open.
        let job = unsafe {
            let job = take_ownership(CreateJobObjectW(ptr::null(), ptr::null()))?;
            let process =
                take_ownership(OpenProcess(PROCESS_SET_QUOTA_AND_TERMINATE, 0, process_id))?;
            // This fails for a process that has already exited, which needs no accounting.
            AssignProcessToJobObject(job.as_raw_handle(), process.as_raw_handle());
            job
        };
        Ok(Self { job, sampled_at: Instant::now(), system_idle_time: read_system_idle_time() })
    }

    /// A job has no scheduling state, so it counts as runnable unless a core was mostly idle.
    pub fn read_usage(&mut self) -> Usage {
        // JOBOBJECT_BASIC_ACCOUNTING_INFORMATION: 48 bytes, starting with user and kernel time.
        let mut fields = [0_u64; 6];
        // SAFETY: the buffer has the size and alignment of that structure.
        unsafe {
            QueryInformationJobObject(
                self.job.as_raw_handle(),
                BASIC_ACCOUNTING_INFORMATION,
                fields.as_mut_ptr().cast(),
                48,
                ptr::null_mut(),
            );
        }
        let idle_time = read_system_idle_time();
        let is_runnable =
            idle_time.saturating_sub(self.system_idle_time) < self.sampled_at.elapsed() / 2;
        (self.sampled_at, self.system_idle_time) = (Instant::now(), idle_time);
        let cpu_time = Duration::from_nanos((fields[0] + fields[1]) * NANOSECONDS_PER_TICK);
        Usage { cpu_time, is_runnable }
    }
}

fn read_system_idle_time() -> Duration {
    let mut ticks = 0;
    // SAFETY: a FILETIME fits in a `u64`, and the other two outputs are optional.
    unsafe { GetSystemTimes(&mut ticks, ptr::null_mut(), ptr::null_mut()) };
    Duration::from_nanos(ticks * NANOSECONDS_PER_TICK)
}
