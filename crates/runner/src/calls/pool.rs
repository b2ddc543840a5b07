//! A pool of bot processes that share the calls, with a timeout on each call.

use super::program::Program;
use crate::limits::Limits;
use crate::process::{ADAPTER_PREFIX, OutputLine, POLL_INTERVAL, Process};
use crate::sandbox::Sandbox;
use anyhow::{Result, anyhow};
use noughts_checker::protocol::{
    Bot, Call, CallError, Description, Failure, FailureKind, Language, Reply,
};
use noughts_engine::Rules;
use noughts_messages::Message;
use serde_json::json;
use std::collections::VecDeque;
use std::io::ErrorKind;
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::time::{Duration, Instant};

/// The default timeout of one call, by the number of empty cells: about ten times the duration of
/// plain minimax in Python.
const TIMEOUT_SECONDS_BY_EMPTY_COUNT: [u64; 10] = [2, 2, 2, 2, 2, 3, 5, 15, 45, 120];
/// With more empty cells than this, a search that exceeds the default timeout may be slow but
/// correct.
const MAX_FAST_EMPTY_COUNT: usize = 6;
/// The timeout of an endgame call that probes a calling convention.
const PROBE_TIMEOUT_SECONDS: f64 = 0.5;
/// A probe's process is killed after this long, since an adapter without a CPU timer cannot stop it.
const MAX_PROBE_DURATION: Duration = Duration::from_secs(2);
/// The timeout of one top-level statement while a file loads.
const STATEMENT_TIMEOUT_SECONDS: f64 = 1.0;
/// An adapter enforces the timeout itself, in CPU time. A blocked adapter is killed after this
/// multiple of it.
const BLOCKED_TIMEOUT_FACTOR: u32 = 8;
const STARTUP_TIMEOUT: Duration = Duration::from_secs(20);
/// After this many timeouts, or lost processes, the remaining calls are skipped.
const MAX_TIMEOUT_COUNT: usize = 4;
const MAX_LOST_PROCESS_COUNT: usize = 40;
/// A call that exceeds a shorter default timeout is retried with this one before it counts as a hang.
const EXTENDED_TIMEOUT: Duration = Duration::from_secs(15);

struct Worker {
    id: usize,
    process: Process,
    /// Whether an adapter has sent its description, or a command its first answer.
    is_ready: bool,
    /// The indices of the calls that were sent and have no reply yet.
    pending_calls: VecDeque<usize>,
}

/// Which default timeouts apply.
#[derive(Clone, Copy, PartialEq)]
enum TimeoutPhase {
    Initial,
    /// A call exceeded its entry in `TIMEOUT_SECONDS_BY_EMPTY_COUNT`, so each gets at least `EXTENDED_TIMEOUT`.
    Extended,
    /// A call exceeded `EXTENDED_TIMEOUT` too, so the shorter timeouts apply again.
    HangConfirmed,
}

pub struct Pool<'a> {
    program: &'a Program,
    sandbox: Sandbox,
    limits: Limits,
    workers: Vec<Worker>,
    next_worker_id: usize,
    sender: SyncSender<OutputLine>,
    receiver: Receiver<OutputLine>,
    timeout_count: usize,
    lost_process_count: usize,
    timeout_phase: TimeoutPhase,
    /// The stopwatch time left for all calls.
    time_budget: Duration,
}

impl<'a> Pool<'a> {
    /// Starts one process of `program`, and returns the pool with the adapter's description of the
    /// loaded code. Fails if the sandbox or the process cannot be created.
    pub fn start(program: &'a Program, limits: Limits) -> Result<(Self, Description)> {
        let (sender, receiver) = mpsc::sync_channel(256);
        let mut pool = Self {
            program,
            sandbox: program.create_sandbox()?,
            limits,
            workers: Vec::new(),
            next_worker_id: 0,
            sender,
            receiver,
            timeout_count: 0,
            lost_process_count: 0,
            timeout_phase: TimeoutPhase::Initial,
            time_budget: Duration::MAX,
        };
        pool.add_worker()?;
        let description = if pool.is_command() {
            Description { language: Language::Command, ..Description::default() }
        } else {
            pool.read_description()
        };
        Ok((pool, description))
    }

    /// Returns the report's sentences on the sandbox's protection.
    pub fn describe_protection(&self) -> Vec<Message> {
        self.sandbox.describe_protection()
    }

    /// Leaves calls unanswered once they have taken `time_budget` in total, by the stopwatch.
    pub fn set_time_budget(&mut self, time_budget: Duration) {
        self.time_budget = time_budget;
    }

    fn is_command(&self) -> bool {
        matches!(self.program, Program::Command(_))
    }

    fn add_worker(&mut self) -> Result<()> {
        let command = self.program.build_command(&self.sandbox)?;
        let name = command.get_program().to_string_lossy().into_owned();
        let prefix = if self.is_command() { "" } else { ADAPTER_PREFIX };
        let process = Process::spawn(
            command,
            &self.sandbox,
            self.next_worker_id,
            prefix,
            self.sender.clone(),
        )
        .map_err(|error| match error.kind() {
            ErrorKind::NotFound => {
                anyhow!("{name} is needed to run this bot, and is not installed or not on the PATH")
            }
            _ => anyhow!("cannot run {name}: {error}"),
        })?;
        if let Program::Script { sources, sibling_modules, .. } = self.program {
            let extend_to_timeout =
                |seconds: f64| self.limits.timeout.unwrap_or_default().as_secs_f64().max(seconds);
            let setup = json!({
                "files": sources,
                "sibling_modules": sibling_modules,
                "statement_timeout_seconds": extend_to_timeout(STATEMENT_TIMEOUT_SECONDS),
                "probe_timeout_seconds": extend_to_timeout(PROBE_TIMEOUT_SECONDS),
                "call_timeouts_seconds": (0..=9).map(|empty_count| self.get_call_timeout(empty_count).as_secs_f64()).collect::<Vec<_>>(),
            });
            process.send(format!("{setup}\n"));
        }
        self.workers.push(Worker {
            id: self.next_worker_id,
            process,
            is_ready: false,
            pending_calls: VecDeque::new(),
        });
        self.next_worker_id += 1;
        Ok(())
    }

    fn read_description(&mut self) -> Description {
        let describe_load_failure = |message: String| Description {
            load_failure: Some(Failure::new(FailureKind::Crash, message)),
            ..Description::default()
        };
        let timeout = self.get_startup_timeout();
        let start_time = Instant::now();
        while self.workers[0].process.measure_elapsed(true) < timeout && !self.should_stop(false) {
            match self.receiver.recv_timeout(POLL_INTERVAL) {
                Ok((id, None)) => {
                    return describe_load_failure(self.workers[id].process.describe_exit());
                }
                Ok((id, Some(line))) => {
                    self.workers[id].is_ready = true;
                    return serde_json::from_str(&line)
                        .unwrap_or_else(|error| describe_load_failure(error.to_string()));
                }
                Err(_) => {}
            }
        }
        let flag = if self.should_stop(false) { "--time" } else { "--timeout" };
        describe_load_failure(format!(
            "it was still loading after {:.0} s; {flag} allows longer",
            start_time.elapsed().as_secs_f64()
        ))
    }

    fn get_startup_timeout(&self) -> Duration {
        STARTUP_TIMEOUT + self.limits.timeout.unwrap_or_default() * 2
    }

    fn get_call_timeout(&self, empty_count: usize) -> Duration {
        let is_extended = self.timeout_phase == TimeoutPhase::Extended;
        let minimum = if is_extended { EXTENDED_TIMEOUT } else { Duration::ZERO };
        self.limits.timeout.unwrap_or(
            Duration::from_secs(TIMEOUT_SECONDS_BY_EMPTY_COUNT[empty_count]).max(minimum),
        )
    }

    /// Whether to skip the remaining calls. The few calls that confirm and explain a flaw set
    /// `is_for_report`, and are made even when the limits are exhausted.
    fn should_stop(&self, is_for_report: bool) -> bool {
        let is_exhausted = self.limits.is_past_deadline()
            || self.time_budget.is_zero()
            || self.timeout_count >= MAX_TIMEOUT_COUNT
            || self.lost_process_count >= MAX_LOST_PROCESS_COUNT;
        let is_starved = self.workers.iter().any(|worker| worker.process.stopwatch.is_starved());
        self.limits.stop.is_stopped() || is_starved || is_exhausted && !is_for_report
    }

    /// Sends calls from `queue` to the idle workers. Fast calls are batched, so that the pipe is
    /// not the bottleneck.
    fn dispatch_calls(&mut self, calls: &[Call], queue: &mut VecDeque<usize>) {
        let is_command = self.is_command();
        let idle_workers = self
            .workers
            .iter_mut()
            .filter(|worker| worker.pending_calls.is_empty() && (worker.is_ready || is_command));
        for worker in idle_workers {
            let Some(&next_index) = queue.front() else { return };
            let is_fast = |&index: &usize| calls[index].empty_count <= 5;
            let batch_size = if is_command || !is_fast(&next_index) {
                1
            } else {
                queue.iter().take(32).take_while(|index| is_fast(index)).count()
            };
            worker.pending_calls.extend(queue.drain(..batch_size));
            let format_request = |&index: &usize| match &calls[index] {
                call if is_command => format!(
                    "{} {}\n",
                    call.board.as_str().unwrap_or_default(),
                    call.args[1].as_str().unwrap_or_default()
                ),
                call => serde_json::to_string(call).unwrap_or_default() + "\n",
            };
            worker.process.send(worker.pending_calls.iter().map(format_request).collect());
            worker.process.stopwatch.restart();
        }
    }

    /// Returns the reply in `line`, and whether the worker's process can be reused. `line` is
    /// `None` if the process closed its output.
    fn parse_reply(&mut self, worker_index: usize, line: Option<String>) -> (Option<Reply>, bool) {
        let (is_command, worker) = (self.is_command(), &mut self.workers[worker_index]);
        let elapsed = worker.process.measure_elapsed(false);
        worker.process.stopwatch.restart();
        self.time_budget = self.time_budget.saturating_sub(elapsed);
        let seconds = elapsed.as_secs_f64();
        let was_ready = std::mem::replace(&mut worker.is_ready, true);
        match line {
            // A command may exit after each answer.
            None if is_command && was_ready && worker.process.has_succeeded() => (None, false),
            None => {
                self.lost_process_count += 1;
                (
                    Some(Failure::new(FailureKind::Crash, worker.process.describe_exit()).into()),
                    false,
                )
            }
            // After a line that is not a cell, later lines might be matched with the wrong calls.
            Some(line) if is_command => {
                let is_synchronized = Rules::TIC_TAC_TOE.parse_cell(&line).is_ok()
                    && !worker.pending_calls.is_empty();
                self.lost_process_count += usize::from(!is_synchronized);
                (
                    Some(Reply {
                        value: line.into(),
                        duration_seconds: seconds,
                        ..Reply::default()
                    }),
                    is_synchronized,
                )
            }
            Some(_) if !was_ready => (None, true),
            Some(line) => (
                Some(serde_json::from_str(&line).unwrap_or_else(|_| {
                    Failure::new(FailureKind::Illegal, "something unreadable").into()
                })),
                true,
            ),
        }
    }

    fn find_timed_out_worker(&mut self, calls: &[Call]) -> Option<usize> {
        for worker in &mut self.workers {
            worker.process.measure_elapsed(!worker.is_ready || !worker.pending_calls.is_empty());
        }
        self.workers.iter().enumerate().find_map(|(worker_index, worker)| {
            let has_adapter_timer = cfg!(unix) && !self.is_command();
            let get_timeout = |&index: &usize| {
                if calls[index].is_probe && !self.is_command() && self.limits.timeout.is_none() {
                    return MAX_PROBE_DURATION;
                }
                self.get_call_timeout(calls[index].empty_count)
                    * if has_adapter_timer { BLOCKED_TIMEOUT_FACTOR } else { 1 }
            };
            let timeout = if worker.is_ready {
                worker.pending_calls.front().map(get_timeout)?
            } else {
                self.get_startup_timeout()
            };
            let is_working = !worker.pending_calls.is_empty() || !self.is_command();
            (is_working && worker.process.stopwatch.get_elapsed() > timeout).then_some(worker_index)
        })
    }

    /// The phase that follows if `reply` is a default timeout of `call` that would count as a flaw.
    fn get_next_phase(&self, reply: &Reply, call: &Call) -> Option<TimeoutPhase> {
        reply.failure.as_ref().filter(|failure| failure.kind == FailureKind::Timeout)?;
        let is_probe = call.is_probe && !self.is_command();
        match self.timeout_phase {
            _ if is_probe
                || !call.patch.is_empty()
                || call.empty_count > MAX_FAST_EMPTY_COUNT
                || self.limits.timeout.is_some() =>
            {
                None
            }
            TimeoutPhase::Initial => Some(TimeoutPhase::Extended),
            TimeoutPhase::Extended => Some(TimeoutPhase::HangConfirmed),
            TimeoutPhase::HangConfirmed => None,
        }
    }

    /// If `reply` is a timeout, counts it and puts its duration in the message. Returns `None` for
    /// a timeout that does not indicate a flaw.
    fn record_timeout(&mut self, mut reply: Reply, call: &Call) -> Option<Reply> {
        let Some(failure) =
            reply.failure.as_mut().filter(|failure| failure.kind == FailureKind::Timeout)
        else {
            return Some(reply);
        };
        if !call.patch.is_empty() {
            return Some(reply);
        }
        self.timeout_count += 1;
        let timeout = self.get_call_timeout(call.empty_count).as_secs_f64();
        let is_probe = call.is_probe && !self.is_command();
        let seconds = if is_probe {
            self.limits.timeout.map_or(PROBE_TIMEOUT_SECONDS, |_| timeout)
        } else {
            timeout
        };
        failure.message = format!("{seconds} s");
        (call.empty_count <= MAX_FAST_EMPTY_COUNT || self.limits.timeout.is_some()).then_some(reply)
    }
}

impl Bot for Pool<'_> {
    fn execute_calls(
        &mut self,
        calls: &[Call],
        on_reply: &mut dyn FnMut(usize, &Reply),
    ) -> Result<(), CallError> {
        let mut queue: VecDeque<usize> = (0..calls.len()).collect();
        let needs_new_process = calls.iter().any(|call| call.is_isolated);
        let is_traced = |call: &Call| {
            !call.is_probe
                && call.trace_request.as_ref().is_some_and(|request| request.max_visit_count > 0)
        };
        let is_for_report =
            needs_new_process || self.lost_process_count == 0 && calls.iter().all(is_traced);
        if needs_new_process {
            self.workers.clear();
        }
        // More processes repay their startup time only for a long list of calls.
        let is_long = calls.len() > 200 || calls.iter().any(|call| !call.patch.is_empty());
        let process_count = if is_long { self.limits.process_count } else { 1 };
        let initial_timeout_count = self.timeout_count;
        while !queue.is_empty()
            || self.workers.iter().any(|worker| !worker.pending_calls.is_empty())
        {
            if self.should_stop(is_for_report && self.timeout_count == initial_timeout_count) {
                self.workers.clear();
                break;
            }
            if self.workers.len() < process_count && !queue.is_empty() && self.add_worker().is_err()
            {
                self.lost_process_count += 1;
            }
            self.dispatch_calls(calls, &mut queue);
            let received = self.receiver.recv_timeout(POLL_INTERVAL).ok().and_then(|(id, line)| {
                Some((self.workers.iter().position(|worker| worker.id == id)?, line))
            });
            let (worker_index, (reply, is_reusable)) =
                match (received, self.find_timed_out_worker(calls)) {
                    (Some((worker_index, line)), _) => {
                        (worker_index, self.parse_reply(worker_index, line))
                    }
                    (None, Some(worker_index)) => {
                        let elapsed = self.workers[worker_index].process.stopwatch.get_elapsed();
                        self.time_budget = self.time_budget.saturating_sub(elapsed);
                        (worker_index, (Some(Failure::new(FailureKind::Timeout, "").into()), false))
                    }
                    (None, None) => continue,
                };
            let next_phase = (reply.as_ref().zip(self.workers[worker_index].pending_calls.front()))
                .and_then(|(reply, &index)| self.get_next_phase(reply, &calls[index]));
            if let Some(reply) = reply.filter(|_| next_phase != Some(TimeoutPhase::Extended))
                && let Some(index) = self.workers[worker_index].pending_calls.pop_front()
                && let Some(reply) = self.record_timeout(reply, &calls[index])
            {
                on_reply(index, &reply);
            }
            // An adapter reads its timeouts at startup, so a new phase replaces every worker.
            self.timeout_phase = next_phase.unwrap_or(self.timeout_phase);
            let removed_range = match next_phase {
                Some(_) => 0..self.workers.len(),
                None => worker_index..worker_index + usize::from(!is_reusable),
            };
            for removed_worker in self.workers.drain(removed_range) {
                removed_worker
                    .pending_calls
                    .iter()
                    .rev()
                    .for_each(|&index| queue.push_front(index));
            }
        }
        // A probe that hangs under a wrong calling convention ends its own batch, and does not
        // count against the bot.
        if calls.iter().all(|call| call.is_probe) {
            self.timeout_count = initial_timeout_count;
        }
        Ok(())
    }
}
