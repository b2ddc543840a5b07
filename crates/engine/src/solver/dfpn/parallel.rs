//! Shared-table parallel df-pn. All threads search the same query from the root. Threads that meet
//! at a node select different moves, and each abandons subtrees that another has made obsolete.
//! Results are proven independently of the schedule, so the answer is deterministic.

use super::allocation_guard;
use super::node::Key;
use super::state::StateTable;
use crate::bits::BitSet;
use crate::game::Rules;
use crate::limits::SearchMonitor;
use std::panic::resume_unwind;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// The number of steps between limit checks: well under a millisecond on small boards.
const STEPS_PER_LIMIT_CHECK: u32 = 1024;
/// The cost of a node in steps of the static rules. Both scale with the bit-set width.
const STEPS_PER_NODE: u32 = 4;
/// One frame for each cell of the largest board, plus the root.
const MAX_DEPTH: usize = Rules::MAX_SIDE.pow(2) + 1;
/// Nine bits suffice for the 400 cells of the largest board.
const CELL_MASK: u64 = 0x1ff;

/// The state shared by the threads that search one query.
pub struct ThreadGroup<'a> {
    pub monitor: &'a SearchMonitor,
    /// The node count of `monitor` at which the threads stop.
    node_limit: AtomicU64,
    /// For each thread and depth, the move being searched, or 0. Collisions affect only scheduling.
    ///
    /// ```text
    /// | the node's hash: 55 bits | the cell: 9 bits |
    /// ```
    paths: Vec<Vec<AtomicU64>>,
}

impl<'a> ThreadGroup<'a> {
    pub fn new(monitor: &'a SearchMonitor, node_budget: u64, thread_count: usize) -> Self {
        let path = |_| (0..MAX_DEPTH).map(|_| AtomicU64::new(0)).collect();
        let paths =
            if thread_count > 1 { (0..thread_count).map(path).collect() } else { Vec::new() };
        Self {
            monitor,
            node_limit: monitor.get_node_count().saturating_add(node_budget).into(),
            paths,
        }
    }

    /// Checks the limits and the node budget, and returns whether the threads must stop.
    pub fn is_exhausted(&self) -> bool {
        self.monitor.check_limits()
            || self.monitor.get_node_count() >= self.node_limit.load(Relaxed)
    }

    #[inline(always)]
    pub fn is_parallel(&self) -> bool {
        !self.paths.is_empty()
    }

    /// Runs `work` on each thread with its index, and stops all once one returns. Returns every
    /// result.
    pub fn run_parallel<T: Send>(
        &self,
        on_progress: &mut dyn FnMut(),
        work: &(dyn Fn(usize, &mut dyn FnMut()) -> T + Sync),
    ) -> Vec<T> {
        let run = |index: usize, on_progress: &mut dyn FnMut()| {
            let result = work(index, on_progress);
            self.stop_threads();
            result
        };
        if cfg!(target_family = "wasm") || !self.is_parallel() {
            return vec![run(0, on_progress)];
        }
        std::thread::scope(|scope| {
            let mut helpers = Vec::new();
            for index in 1..self.paths.len() {
                // Helper threads are optional, so continue with fewer if memory is low.
                if !allocation_guard::can_allocate(0) {
                    break;
                }
                let run_helper = move || run(index, &mut || ());
                if let Ok(helper) = std::thread::Builder::new().spawn_scoped(scope, run_helper) {
                    helpers.push(helper);
                }
            }
            let mut results = vec![run(0, on_progress)];
            for helper in helpers {
                results.push(helper.join().unwrap_or_else(|panic| resume_unwind(panic)));
            }
            results
        })
    }

    /// Tells every thread to stop.
    fn stop_threads(&self) {
        self.node_limit.store(0, Relaxed);
    }
}

/// One thread's node count, search path and stop condition.
pub struct SearchThread<'a, const C: usize> {
    thread_group: &'a ThreadGroup<'a>,
    index: usize,
    on_progress: &'a mut dyn FnMut(),
    /// The nodes from the root, each with the move being searched. Empty in a single-threaded
    /// search.
    path: Vec<(Key<C>, usize)>,
    node_count: u64,
    /// The number of nodes already added to the monitor.
    reported_count: u64,
    /// The number of steps since the last limit check.
    step_count: u32,
    /// Frames deeper than this must return.
    unwind_depth: usize,
    is_halted: bool,
}

impl<'a, const C: usize> SearchThread<'a, C> {
    pub fn new(
        thread_group: &'a ThreadGroup<'a>,
        index: usize,
        on_progress: &'a mut dyn FnMut(),
    ) -> Self {
        let path = Vec::new();
        Self {
            thread_group,
            index,
            on_progress,
            path,
            node_count: 0,
            reported_count: 0,
            step_count: 0,
            unwind_depth: usize::MAX,
            is_halted: false,
        }
    }

    /// Counts one node and `step_count` steps, and periodically checks the limits. Returns this
    /// thread's node count.
    #[inline(always)]
    pub fn count_node(&mut self, table: &StateTable<C>, step_count: u32) -> u64 {
        self.node_count += 1;
        self.step_count += (step_count + STEPS_PER_NODE) * C as u32;
        if self.step_count >= STEPS_PER_LIMIT_CHECK {
            self.check_limits(table);
        }
        self.node_count
    }

    fn check_limits(&mut self, table: &StateTable<C>) {
        self.step_count = 0;
        self.flush_node_count();
        (self.on_progress)();
        self.is_halted = self.thread_group.is_exhausted();
        if self.is_parallel() {
            let is_obsolete = |&(key, cell): &(Key<C>, usize)| {
                table.get(&key).is_some_and(|cached_entry| !cached_entry.moves.contains(cell))
            };
            self.unwind_depth =
                self.unwind_depth.min(self.path.iter().position(is_obsolete).unwrap_or(usize::MAX));
        }
    }

    fn flush_node_count(&mut self) {
        self.thread_group.monitor.add_nodes(self.node_count - self.reported_count);
        self.reported_count = self.node_count;
    }

    #[inline(always)]
    pub fn count_nodes_since(&self, initial_count: u64) -> u32 {
        (self.node_count - initial_count).try_into().unwrap_or(u32::MAX)
    }

    #[inline(always)]
    pub fn is_parallel(&self) -> bool {
        self.thread_group.is_parallel()
    }

    #[inline(always)]
    pub fn should_stop(&self) -> bool {
        self.is_halted || self.path.len() > self.unwind_depth
    }

    /// Publishes to the other threads that this thread is searching `cell` at `key`.
    #[inline(always)]
    pub fn enter_move(&mut self, key: &Key<C>, cell: usize) {
        if self.is_parallel() {
            let slot = &self.thread_group.paths[self.index][self.path.len()];
            slot.store(key.compute_hash() & !CELL_MASK | cell as u64, Relaxed);
            self.path.push((*key, cell));
        }
    }

    /// Pops the current move, and returns whether another thread has made it obsolete.
    #[inline(always)]
    pub fn leave_move(&mut self) -> bool {
        if self.path.pop().is_none() {
            return false;
        }
        self.thread_group.paths[self.index][self.path.len()].store(0, Relaxed);
        let is_obsolete = self.path.len() == self.unwind_depth;
        if is_obsolete {
            self.unwind_depth = usize::MAX;
        }
        is_obsolete
    }

    /// Returns the moves that other threads are searching at `key`.
    pub fn find_busy_moves(&self, key: &Key<C>) -> BitSet<C> {
        let mut cells = BitSet::EMPTY;
        for path in &self.thread_group.paths {
            let entry = path[self.path.len()].load(Relaxed);
            if entry != 0 && entry & !CELL_MASK == key.compute_hash() & !CELL_MASK {
                cells = cells.with((entry & CELL_MASK) as usize);
            }
        }
        cells
    }
}

impl<const C: usize> Drop for SearchThread<'_, C> {
    fn drop(&mut self) {
        self.flush_node_count();
    }
}
