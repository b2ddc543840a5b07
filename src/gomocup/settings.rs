//! The settings from `INFO` lines: time limits, memory limits and the rule.

use std::time::Duration;

const MEBIBYTE: i64 = 1 << 20;
pub const MAX_TABLE_BYTES: i64 = 1024 * MEBIBYTE;
const DEFAULT_TABLE_BYTES: i64 = 256 * MEBIBYTE;
/// Tournament managers limit address space, of which the code, stacks and allocator use this much.
const OVERHEAD_BYTES: i64 = 48 * MEBIBYTE;
/// The value of `time_left` that managers send when there is no limit.
const NO_LIMIT: i64 = i32::MAX as i64;
const DEFAULT_TURN_TIMEOUT_MS: i64 = 5_000;
/// A move may take the remaining game time divided by this number.
const MOVES_TO_GO: i64 = 16;

/// For limits other than times, zero or less means no limit.
#[derive(Default)]
pub struct Settings {
    turn_timeout_ms: i64,
    match_timeout_ms: i64,
    time_left_ms: Option<i64>,
    /// Whether the manager has sent `time_left` since the engine's last move.
    is_time_left_current: bool,
    max_memory_bytes: i64,
    table_kibibytes: i64,
    max_node_count: i64,
    thread_count: i64,
    rule: i64,
    /// The error from an invalid `INFO` line, which is reported at the next move request.
    pending_error: Option<String>,
}

impl Settings {
    pub fn new() -> Self {
        Self { turn_timeout_ms: DEFAULT_TURN_TIMEOUT_MS, ..Self::default() }
    }

    pub fn set(&mut self, info: &str) {
        let (key, value) = info.split_once(char::is_whitespace).unwrap_or((info, ""));
        let setting = match key {
            "TIMEOUT_TURN" => &mut self.turn_timeout_ms,
            "TIMEOUT_MATCH" => &mut self.match_timeout_ms,
            "TIME_LEFT" => {
                self.is_time_left_current = true;
                self.time_left_ms.get_or_insert(NO_LIMIT)
            }
            "MAX_MEMORY" => &mut self.max_memory_bytes,
            "HASH_SIZE" => &mut self.table_kibibytes,
            "MAX_NODE" => &mut self.max_node_count,
            "THREAD_NUM" => &mut self.thread_count,
            "RULE" => &mut self.rule,
            _ => return,
        };
        match value.trim().parse() {
            Ok(number) => *setting = number,
            Err(_) => {
                self.pending_error =
                    Some(format!("INFO {} needs a whole number", key.to_lowercase()))
            }
        }
    }

    /// Fails if `rule` is unsupported, or once after an invalid `INFO` line.
    pub fn validate(&mut self) -> Result<(), String> {
        if self.rule != 0 {
            let rule = self.rule;
            return Err(format!("rule {rule} is not played: only rule 0, five or more in a row"));
        }
        self.pending_error.take().map_or(Ok(()), Err)
    }

    /// Resets the game clock unless `time_left` was just sent: Yixin-Board sends it before `START`,
    /// even in the middle of a game.
    pub fn reset_clock(&mut self) {
        if !self.is_time_left_current {
            self.time_left_ms = None;
        }
    }

    /// Returns the search time limit, less a margin of 20 to 300 ms for pipe latency and system
    /// load.
    pub fn compute_time_limit(&self) -> Duration {
        let clock_budget_ms =
            self.get_time_left_ms().map_or(NO_LIMIT, |time_left_ms| time_left_ms / MOVES_TO_GO);
        let budget_ms = self.turn_timeout_ms.min(clock_budget_ms).clamp(0, NO_LIMIT);
        let margin_ms = (20 + budget_ms / 16).min(300);
        Duration::from_millis((budget_ms - margin_ms).max(budget_ms / 3).unsigned_abs())
    }

    /// Deducts `elapsed` and a 2 ms margin from the game clock, for managers that omit `time_left`.
    pub fn deduct_time(&mut self, elapsed: Duration) {
        self.time_left_ms = self
            .get_time_left_ms()
            .map(|time_left_ms| time_left_ms.saturating_sub(elapsed.as_millis() as i64 + 2));
        self.is_time_left_current = false;
    }

    /// Returns the size of the solver's transposition table in bytes.
    pub fn compute_table_bytes(&self) -> usize {
        let requested_bytes =
            (self.table_kibibytes > 0).then(|| self.table_kibibytes.saturating_mul(1024));
        let available_bytes = (self.max_memory_bytes > 0)
            .then(|| (self.max_memory_bytes / 2 - OVERHEAD_BYTES).max(self.max_memory_bytes / 16));
        let bytes =
            requested_bytes.into_iter().chain(available_bytes).min().unwrap_or(DEFAULT_TABLE_BYTES);
        bytes.min(MAX_TABLE_BYTES) as usize
    }

    pub fn get_node_limit(&self) -> Option<u64> {
        (self.max_node_count > 0).then_some(self.max_node_count.unsigned_abs())
    }

    pub fn get_thread_count(&self) -> usize {
        self.thread_count.try_into().unwrap_or(1)
    }

    fn get_time_left_ms(&self) -> Option<i64> {
        self.time_left_ms
            .filter(|&time_left_ms| time_left_ms < NO_LIMIT)
            .or((self.match_timeout_ms > 0).then_some(self.match_timeout_ms))
    }
}
