//! The clock for every timeout on a checked program. Machine load does not advance it.
//!
//! It counts the CPU time of the process tree, and the wall time during which all of the tree is
//! blocked while a reply is due. Time spent queued for a core, or suspended, is not counted.

use super::sandbox::{SandboxedProcess, Usage};
use std::time::{Duration, Instant};

/// Without procfs, each sample on Unix starts `ps`.
const SAMPLE_INTERVAL: Duration =
    Duration::from_millis(if cfg!(all(unix, not(target_os = "linux"))) { 250 } else { 50 });
/// The interval doubles up to this while the tree mostly waits for a core. A sample reads several
/// files for each process, and on a loaded machine would cost more than the tree itself.
const MAX_SAMPLE_INTERVAL: Duration = Duration::from_millis(400);
/// A runnable process that gets no CPU time for this long is abandoned, without a verdict.
const STARVATION_TIMEOUT: Duration = Duration::from_secs(60);

pub struct Stopwatch {
    elapsed: Duration,
    starved_time: Duration,
    /// The tree's total at the last sample.
    cpu_time: Duration,
    sample_interval: Duration,
    sampled_at: Instant,
    restarted_at: Instant,
}

impl Stopwatch {
    /// Starts a stopwatch for a process that has just been spawned.
    pub fn start() -> Self {
        let (zero, now) = (Duration::ZERO, Instant::now());
        Self {
            elapsed: zero,
            starved_time: zero,
            cpu_time: zero,
            sample_interval: SAMPLE_INTERVAL,
            sampled_at: now,
            restarted_at: now,
        }
    }

    pub fn restart(&mut self) {
        (self.elapsed, self.starved_time) = (Duration::ZERO, Duration::ZERO);
        self.restarted_at = Instant::now();
    }

    /// The time since the last restart, accurate to the CPU time of one sample interval.
    pub fn get_elapsed(&self) -> Duration {
        self.elapsed
    }

    pub fn is_starved(&self) -> bool {
        self.starved_time > STARVATION_TIMEOUT
    }

    /// Samples `process` if a sample is due. Blocked time counts only if `is_reply_due`.
    pub fn update(&mut self, process: &mut SandboxedProcess, is_reply_due: bool) {
        if self.sampled_at.elapsed() >= self.sample_interval {
            let wall_time = self.sampled_at.max(self.restarted_at).elapsed();
            let wall_time = if is_reply_due { wall_time } else { Duration::ZERO };
            self.add_sample(process.read_usage(), wall_time);
            self.sampled_at = Instant::now();
        }
    }

    fn add_sample(&mut self, usage: Usage, wall_time: Duration) {
        // A longer interval means that the checker itself was not scheduled, and observed nothing.
        let wall_time = wall_time.min(2 * self.sample_interval);
        let cpu_delta = usage.cpu_time.saturating_sub(self.cpu_time);
        self.cpu_time = usage.cpu_time;
        let blocked_time = wall_time.min(2 * SAMPLE_INTERVAL);
        self.elapsed += if usage.is_runnable { cpu_delta } else { cpu_delta.max(blocked_time) };
        let is_blocked = !usage.is_runnable && !wall_time.is_zero();
        self.sample_interval = if !is_blocked && cpu_delta * 4 < self.sample_interval {
            MAX_SAMPLE_INTERVAL.min(2 * self.sample_interval)
        } else {
            SAMPLE_INTERVAL
        };
        let is_stalled = usage.is_runnable && cpu_delta.is_zero();
        self.starved_time = if is_stalled { self.starved_time + wall_time } else { Duration::ZERO };
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Feeds 100 s of wall time, in which the tree uses `cpu_milliseconds` of each 50.
    fn simulate_run(cpu_milliseconds: u64, is_runnable: bool) -> (u64, bool) {
        let mut stopwatch = Stopwatch::start();
        for index in 1..=2_000 {
            let cpu_time = Duration::from_millis(index * cpu_milliseconds);
            stopwatch.add_sample(Usage { cpu_time, is_runnable }, Duration::from_millis(50));
        }
        (stopwatch.get_elapsed().as_secs(), stopwatch.is_starved())
    }

    #[test]
    fn samples_are_rarer_only_while_the_tree_is_queued() {
        let mut stopwatch = Stopwatch::start();
        for _ in 0..4 {
            stopwatch.add_sample(Usage { is_runnable: true, ..Usage::default() }, SAMPLE_INTERVAL);
        }
        assert_eq!(stopwatch.sample_interval, MAX_SAMPLE_INTERVAL);
        stopwatch.add_sample(Usage::default(), SAMPLE_INTERVAL);
        assert_eq!(stopwatch.sample_interval, SAMPLE_INTERVAL);
    }

    #[test]
    fn cpu_time_and_blocked_time_count_and_queued_time_does_not() {
        assert_eq!(simulate_run(50, true), (100, false));
        assert_eq!(simulate_run(5, true), (10, false));
        assert_eq!(simulate_run(0, false), (100, false));
        assert_eq!(simulate_run(0, true), (0, true));
    }
}
