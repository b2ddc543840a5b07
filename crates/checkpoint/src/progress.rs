//! Formats the progress of a job-level search, and appends it to `progress.log`.

use noughts_engine::job_level::{JobCoordinator, NodeProgress};
use noughts_engine::{Position, Solution};
use noughts_io::format::{self, format_with_separators};
use std::fs::File;
use std::io::Write;
use std::time::{Duration, Instant, SystemTime};

const LOG_INTERVAL: Duration = Duration::from_secs(10);

/// Formats the progress of `plan` as one line. It has no estimate of the remaining time, because
/// the cost of moves varies too widely.
pub fn format_progress(plan: &JobCoordinator) -> String {
    let progress = plan.compute_progress();
    let mut parts = vec![format!(
        "{} done, with {} nodes in {:.0} s",
        format_count(progress.job_count, "job"),
        format_with_separators(progress.node_count),
        progress.seconds
    )];
    if plan.get_outcome().is_none() {
        let (proved, waiting) = (
            format_count(progress.proven_count, "position"),
            format_with_separators(progress.pending_leaf_count),
        );
        parts.push(format!("{proved} proved, {waiting} waiting"));
    }
    parts.extend(progress.and_nodes.iter().map(format_stage));
    if plan.get_outcome().is_some() {
        parts.push("all is settled".into());
    }
    parts.join("; ")
}

/// Formats `solution` as `noughts solve` does, without the board.
pub fn format_result(position: &Position, solution: &Solution) -> String {
    [
        format::format_heading(position),
        format::format_solution(position, solution),
        format::format_search_statistics(solution),
    ]
    .join("\n")
}

fn format_count(count: u64, noun: &str) -> String {
    format!("{} {noun}{}", format_with_separators(count), if count == 1 { "" } else { "s" })
}

fn format_stage(
    NodeProgress { line, refuted_count: answered, move_count: moves }: &NodeProgress,
) -> String {
    let cell_names: Vec<String> = line.iter().map(ToString::to_string).collect();
    let prefix_text = if cell_names.is_empty() {
        String::new()
    } else {
        format!(" after {}", cell_names.join(" "))
    };
    format!("{answered} of {moves} moves settled{prefix_text}")
}

pub struct ProgressLog {
    file: File,
    last_write_time: Instant,
}

impl ProgressLog {
    pub fn new(file: File) -> Self {
        Self { file, last_write_time: Instant::now() }
    }

    /// Appends `text` with a UTC timestamp. Write errors are ignored, because resuming does not
    /// need this log.
    pub fn log_message(&mut self, text: &str) {
        let timestamp = humantime::format_rfc3339_seconds(SystemTime::now());
        writeln!(self.file, "{timestamp} {text}").ok();
        self.last_write_time = Instant::now();
    }

    pub fn log_progress_if_due(&mut self, plan: &JobCoordinator) {
        if self.last_write_time.elapsed() >= LOG_INTERVAL {
            self.log_message(&format_progress(plan));
        }
    }
}
