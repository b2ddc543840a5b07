//! Guards optional allocations against exhausting the process's memory.
//!
//! Under a limit such as `ulimit -v`, a table that grew until allocation failed would leave no
//! memory for small allocations or stack growth, which cannot fail gracefully. So an optional
//! allocation is preceded by a much larger probe allocation, which is freed immediately.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

/// The memory reserved for the rest of the program. At this size glibc always calls `mmap`. The
/// probe is never written, so it takes microseconds.
pub const RESERVED_BYTES: usize = 32 << 20;
/// The number of bytes of growth between probes.
const PROBE_INTERVAL_BYTES: usize = 1 << 20;

/// Returns whether `bytes` plus `RESERVED_BYTES` can be allocated.
pub fn can_allocate(bytes: usize) -> bool {
    let mut probe = Vec::<u8>::new();
    let is_allocated = probe.try_reserve_exact(bytes.saturating_add(RESERVED_BYTES)).is_ok();
    // Prevents the compiler from eliding the unused allocation.
    std::hint::black_box(&probe);
    is_allocated
}

/// Permits incremental growth until the first probe fails, and denies it permanently after that.
#[derive(Default)]
pub struct AllocationGuard {
    bytes: AtomicUsize,
    is_exhausted: AtomicBool,
}

impl AllocationGuard {
    pub fn try_grow(&self, bytes: usize) -> bool {
        if self.is_exhausted.load(Relaxed) {
            return false;
        }
        let previous_bytes = self.bytes.fetch_add(bytes, Relaxed);
        let should_probe = previous_bytes % PROBE_INTERVAL_BYTES + bytes >= PROBE_INTERVAL_BYTES;
        if should_probe && !can_allocate(bytes) {
            self.is_exhausted.store(true, Relaxed);
            return false;
        }
        true
    }
}
