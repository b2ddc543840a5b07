//! The CPU time and scheduling state of a process tree.

use std::time::Duration;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Usage {
    /// User and system time of all threads and descendants.
    pub cpu_time: Duration,
    /// Whether a thread is running or is kept from running: queued, suspended or paging.
    pub is_runnable: bool,
}

/// Whether the process state `code`, as in `ps`, counts as [`Usage::is_runnable`].
#[cfg(unix)]
fn is_runnable_state(code: &str) -> bool {
    code.starts_with(['R', 'D', 'U', 'T', 't'])
}

#[cfg(target_os = "linux")]
pub use procfs::{is_thread_runnable, list_threads, read_usage};

#[cfg(target_os = "linux")]
mod procfs {
    use super::{Usage, is_runnable_state};
    use std::fs;
    use std::path::{Path, PathBuf};
    use std::time::Duration;

    /// `USER_HZ` is 100 on every supported architecture.
    const CLOCK_TICK: Duration = Duration::from_millis(10);

    /// The `/proc` directories of all threads of `process_id` and of its descendants.
    pub fn list_threads(process_id: u32) -> Vec<PathBuf> {
        let mut threads = Vec::new();
        for entry in
            fs::read_dir(format!("/proc/{process_id}/task")).into_iter().flatten().flatten()
        {
            let children = fs::read_to_string(entry.path().join("children")).unwrap_or_default();
            threads.extend(children.split_whitespace().flat_map(str::parse).flat_map(list_threads));
            threads.push(entry.path());
        }
        threads
    }

    /// The fields of `directory/stat` after the command name, which may contain spaces.
    fn read_stat_fields(directory: &Path) -> Vec<String> {
        let bytes = fs::read(directory.join("stat")).unwrap_or_default();
        let text = String::from_utf8_lossy(&bytes);
        text.rsplit(')').next().unwrap_or_default().split_whitespace().map(String::from).collect()
    }

    pub fn is_thread_runnable(thread: &Path) -> bool {
        read_stat_fields(thread).first().is_some_and(|state| is_runnable_state(state))
    }

    pub fn read_usage(process_id: u32) -> Usage {
        let threads = list_threads(process_id);
        let mut usage = Usage::default();
        for thread in &threads {
            usage.is_runnable = usage.is_runnable || is_thread_runnable(thread);
            let process = thread.ancestors().nth(2);
            if let Some(process) = process.filter(|path| path.file_name() == thread.file_name()) {
                // utime, stime, cutime and cstime.
                let fields = read_stat_fields(process);
                let ticks = fields.iter().skip(11).take(4).flat_map(|field| field.parse::<u32>());
                usage.cpu_time += CLOCK_TICK * ticks.sum::<u32>();
            }
        }
        usage
    }
}

#[cfg(all(unix, not(target_os = "linux")))]
pub fn read_usage(group_id: u32) -> Usage {
    let arguments = ["-A", "-S", "-o", "pgid=", "-o", "state=", "-o", "time="];
    let output = std::process::Command::new("/bin/ps").args(arguments).output();
    let table = output.map(|output| output.stdout).unwrap_or_default();
    parse_ps_table(&String::from_utf8_lossy(&table), group_id)
}

/// Sums the rows `PGID STATE [HOURS:]MINUTES:SECONDS` of `table` whose PGID is `group_id`.
#[cfg(all(unix, any(test, not(target_os = "linux"))))]
fn parse_ps_table(table: &str, group_id: u32) -> Usage {
    let mut usage = Usage::default();
    for row in table.lines() {
        if let [group, state, time] = row.split_whitespace().collect::<Vec<_>>()[..]
            && group.parse() == Ok(group_id)
        {
            let parts = time.split(':').flat_map(str::parse::<f64>);
            let seconds = parts.fold(0.0, |total, part| total * 60.0 + part);
            usage.cpu_time += Duration::try_from_secs_f64(seconds).unwrap_or_default();
            usage.is_runnable |= is_runnable_state(state);
        }
    }
    usage
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn ps_rows_are_summed_for_one_process_group() {
        let table = "   7 Ss   1:02.50\n   7 R+   0:00.25\n  70 R    9:00.00\n   8 S    0:01.00\n";
        let expected = Usage { cpu_time: Duration::from_millis(62_750), is_runnable: true };
        assert_eq!(parse_ps_table(table, 7), expected);
        assert!(!parse_ps_table(table, 8).is_runnable);
    }
}
