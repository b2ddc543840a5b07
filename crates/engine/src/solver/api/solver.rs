//! The solver's public interface.

use super::analysis::{self, AnalysisGoal};
use super::progress_throttle::{MIN_NODES_FOR_PROGRESS, ProgressThrottle};
use super::solution::{Analysis, Solution};
use crate::game::{CellSet, Outcome, Position, Rules, Side};
use crate::limits::{Limits, SearchMonitor};
use crate::solver::dfpn::expand::PruningOptions;
use crate::solver::dfpn::node::UNLIMITED;
use crate::solver::job_level::worker_pool::{self, ReportSink};
use crate::solver::job_level::{GuidedSearch, JobCoordinator, Lemma, Report};
use crate::solver::portfolio::context::SolverContext;
use crate::solver::portfolio::dispatch::Prover;
use crate::solver::portfolio::prover::proof_output::Claim;
use crate::solver::portfolio::query::create_query;
use crate::solver::portfolio::value_search::{ValueSearch, iter_round_budgets};
use crate::solver::proof::encoding::Encoder;
use crate::solver::proof::error::ProofError;
use std::io::{self, Write};

const HAS_THREADS: bool = !cfg!(target_family = "wasm");
/// On a sparse board, a solve switches to the guided job-level search after this many nodes.
const MAX_UNGUIDED_NODE_COUNT: u64 = 300_000;

/// Finds the exact value of positions in any m,n,k game.
///
/// A solver keeps a transposition table for the rules that it used last, so reuse one solver for a
/// whole game or batch. The table never exceeds the [memory limit](Solver::memory).
///
/// ```
/// use noughts_engine::{Limits, Outcome, Position, Side, Solver};
///
/// let empty = Position::new("6,5,4".parse()?, Side::X);
/// let solution = Solver::new().solve(&empty, &Limits::none());
/// assert_eq!(solution.outcome, Some(Outcome::Win(Side::X)));
/// # Ok::<(), noughts_engine::Error>(())
/// ```
pub struct Solver {
    memory_bytes: usize,
    thread_count: usize,
    pruning_options: PruningOptions,
    game_state: Option<GameState>,
}

/// The tables and precomputed data for one set of rules.
struct GameState {
    rules: Rules,
    prover: Prover,
    symmetries: Vec<Vec<u16>>,
    /// The latest guided search, kept so that it can be resumed or its proof written.
    guided_search: Option<GuidedSearch>,
}

impl Default for Solver {
    fn default() -> Self {
        Self::new()
    }
}

impl std::fmt::Debug for Solver {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Solver")
            .field("memory", &self.memory_bytes)
            .field("threads", &self.thread_count)
            .finish_non_exhaustive()
    }
}

impl Solver {
    /// The maximum number of threads that a solver uses.
    pub const MAX_THREADS: usize = 256;

    /// Creates a solver with one thread and a memory limit of 1 GiB.
    pub fn new() -> Self {
        Self {
            memory_bytes: 1 << 30,
            thread_count: 1,
            pruning_options: PruningOptions::ALL,
            game_state: None,
        }
    }

    /// Creates a solver that uses only the rules enabled in `pruning_options`.
    #[cfg(test)]
    pub(crate) fn with_pruning(pruning_options: PruningOptions) -> Self {
        Self { pruning_options, ..Self::new() }
    }

    /// Clears the table, and limits its size to `bytes`. It also stops growing when the system has
    /// no more memory. A full table slows the search, but changes no result.
    #[must_use]
    pub fn memory(self, bytes: usize) -> Self {
        Self { memory_bytes: bytes, game_state: None, ..self }
    }

    /// Sets the number of search threads to `threads`, clamped to the range from 1 to
    /// [`Solver::MAX_THREADS`]. Small searches, and all searches in WebAssembly, use one thread.
    #[must_use]
    pub fn threads(self, threads: usize) -> Self {
        let max_thread_count = if HAS_THREADS { Self::MAX_THREADS } else { 1 };
        Self { thread_count: threads.clamp(1, max_thread_count), ..self }
    }

    /// Returns the current size of the table, in bytes.
    pub fn memory_used(&self) -> usize {
        self.game_state.as_ref().map_or(0, |game_state| game_state.prover.count_table_bytes())
    }

    /// Clears the table if it is larger than `bytes`. Calling this between the positions of a long
    /// batch bounds the retained memory, while each position can still use the full memory limit.
    pub fn trim(&mut self, bytes: usize) {
        if self.memory_used() > bytes {
            self.game_state = None;
        }
    }

    /// Finds the outcome of `position` and a move that achieves it, and also the distance of a win
    /// if that takes few nodes. If `limits` end the search first, the solution has no
    /// [`outcome`](Solution::outcome).
    pub fn solve(&mut self, position: &Position, limits: &Limits) -> Solution {
        self.solve_watched(position, limits, |_| ())
    }

    /// Like [`Solver::solve`], and calls `on_progress` with the proven results about every 100 ms.
    pub fn solve_watched(
        &mut self,
        position: &Position,
        limits: &Limits,
        mut on_progress: impl FnMut(&Solution),
    ) -> Solution {
        self.run_search(position, limits, AnalysisGoal::Outcomes, &mut on_progress)
    }

    /// Like [`Solver::solve`], but continues until the distance of a win is proven too.
    ///
    /// That can take far longer than the outcome. If `limits` end the search between the two, the
    /// solution has the outcome and no [`plies`](Solution::plies).
    pub fn solve_with_distance(&mut self, position: &Position, limits: &Limits) -> Solution {
        self.solve_with_distance_watched(position, limits, |_| ())
    }

    /// Like [`Solver::solve_with_distance`], and calls `on_progress` with the proven results about
    /// every 100 ms.
    pub fn solve_with_distance_watched(
        &mut self,
        position: &Position,
        limits: &Limits,
        mut on_progress: impl FnMut(&Solution),
    ) -> Solution {
        self.run_search(position, limits, AnalysisGoal::Distances, &mut on_progress)
    }

    /// Finds the outcome and the distance, in plies, after every legal move of `position`. Values
    /// that are not proven within `limits` are `None`.
    ///
    /// On a large board the distances can take far longer than the outcomes, so set a limit.
    pub fn analyse(&mut self, position: &Position, limits: &Limits) -> Analysis {
        self.analyse_watched(position, limits, |_| ())
    }

    /// Like [`Solver::analyse`], and calls `on_progress` with the proven values about every 100 ms.
    pub fn analyse_watched(
        &mut self,
        position: &Position,
        limits: &Limits,
        mut on_progress: impl FnMut(&Analysis),
    ) -> Analysis {
        let monitor = SearchMonitor::start(limits);
        let (context, symmetries) = self.prepare_context(position.rules(), &monitor);
        analysis::analyse(context, position, symmetries, AnalysisGoal::Distances, &mut on_progress)
    }

    /// Solves `position`, writes a proof to `output` for the `noughts-verify` crate to check, and
    /// returns the outcome. In addition to the table, this uses up to half the memory limit.
    ///
    /// # Errors
    ///
    /// [`ProofError::Unfinished`] if `limits` end the search or the writing,
    /// [`ProofError::OutOfMemory`] if the proof needs more memory, and [`ProofError::Io`] if
    /// writing fails.
    pub fn prove(
        &mut self,
        position: &Position,
        limits: &Limits,
        mut output: impl Write,
    ) -> Result<Outcome, ProofError> {
        let monitor = SearchMonitor::start(limits);
        let outcome = self.solve(position, limits).outcome.ok_or(ProofError::Unfinished)?;
        if let Some(guided_search) =
            self.game_state.as_ref().and_then(|game_state| game_state.guided_search.as_ref())
            && guided_search.has_solved(position)
        {
            return guided_search.write_proof(output);
        }
        let turn = position.turn();
        let attackers = match outcome {
            _ if position.outcome().is_some() => vec![],
            Outcome::Win(winner) => vec![winner],
            Outcome::Draw => vec![turn, turn.other()],
        };
        let mut claims = Vec::new();
        for attacker in attackers {
            let attacker_wins = outcome == Outcome::Win(attacker);
            let query = create_query(position, attacker, UNLIMITED);
            claims.push(Claim { query, attacker_wins, minimizes_zone: false });
        }
        let (header, memory_bytes) = (Some((position, outcome)), self.memory_bytes / 2);
        let (context, _) = self.prepare_context(position.rules(), &monitor);
        context.prover.write_proof(
            header,
            &claims,
            memory_bytes,
            &monitor,
            Encoder(&mut output),
        )?;
        output.flush()?;
        Ok(outcome)
    }

    /// Proves whether `attacker` can force a win in `position`, for a [`Joiner`](crate::Joiner).
    /// Returns `None` if `position` is terminal, or if `limits` end the search. They do not apply
    /// to writing the proof steps.
    pub fn lemma(&mut self, position: &Position, attacker: Side, limits: &Limits) -> Option<Lemma> {
        if position.outcome().is_some() {
            return None;
        }
        let (monitor, memory_bytes) = (SearchMonitor::start(limits), self.memory_bytes / 2);
        Lemma::prove_query(
            self.prepare_context(position.rules(), &monitor).0,
            memory_bytes,
            position,
            attacker,
        )
    }

    /// Like [`Solver::analyse`], without the distances.
    pub(crate) fn analyse_outcomes(&mut self, position: &Position, limits: &Limits) -> Analysis {
        let monitor = SearchMonitor::start(limits);
        let (context, symmetries) = self.prepare_context(position.rules(), &monitor);
        analysis::analyse(context, position, symmetries, AnalysisGoal::Outcomes, &mut |_| ())
    }

    /// If the side to move is proven to win, returns the relevance zone: the only cells where an
    /// extra stone could save the other side.
    pub(crate) fn find_winning_zone(
        &mut self,
        position: &Position,
        monitor: &SearchMonitor,
    ) -> Option<CellSet> {
        let (context, _) = self.prepare_context(position.rules(), monitor);
        let query_result = context.solve_query(
            &create_query(position, position.turn(), UNLIMITED),
            u64::MAX,
            &mut || (),
        )?;
        query_result.attacker_wins.then_some(query_result.zone)
    }

    /// Returns whether `attacker` can force a win in the non-terminal `position`, within `horizon`
    /// own moves if given, and the move by which the side to move succeeds. Returns `None` if
    /// `node_budget` or a limit of `monitor` is reached first.
    pub(crate) fn solve_query(
        &mut self,
        position: &Position,
        attacker: Side,
        horizon: Option<u8>,
        monitor: &SearchMonitor,
        node_budget: u64,
    ) -> Option<(bool, Option<usize>)> {
        let (context, _) = self.prepare_context(position.rules(), monitor);
        let query_result = context.solve_query(
            &create_query(position, attacker, horizon.unwrap_or(UNLIMITED)),
            node_budget,
            &mut || (),
        )?;
        Some((query_result.attacker_wins, query_result.cell))
    }

    /// Runs the jobs of `coordinator` on this solver's threads until it has an outcome or `limits`
    /// are reached, and returns its proven results. Passes each report to `store_report`, and calls
    /// `on_progress` about every 100 ms.
    ///
    /// # Errors
    ///
    /// Returns the error of `store_report`, or of starting the first worker thread.
    #[doc(hidden)]
    pub fn run_jobs(
        &mut self,
        coordinator: &mut JobCoordinator,
        limits: &Limits,
        store_report: &mut ReportSink,
        on_progress: &mut dyn FnMut(&JobCoordinator),
    ) -> io::Result<Solution> {
        let (monitor, memory_bytes) = (SearchMonitor::start(limits), self.memory_bytes / 2);
        let (context, _) = self.prepare_context(coordinator.position().rules(), &monitor);
        if coordinator.get_outcome().is_none() {
            let mut throttle = ProgressThrottle::default();
            worker_pool::run_jobs(
                coordinator,
                context,
                memory_bytes,
                store_report,
                &mut |coordinator| {
                    if throttle.is_due(&monitor) {
                        on_progress(coordinator);
                    }
                },
            )?;
        }
        Ok(self.build_solution(coordinator, &monitor))
    }

    /// Returns whether the latest solve was guided, and dropped reports that its proof needs
    /// because they exceeded the memory limit.
    #[doc(hidden)]
    pub fn has_dropped_reports(&self) -> bool {
        self.game_state
            .as_ref()
            .and_then(|game_state| game_state.guided_search.as_ref())
            .is_some_and(GuidedSearch::has_overflowed)
    }

    /// Removes and returns the reports that a guided solve of `position` has buffered, so that
    /// another coordinator can continue from them.
    #[doc(hidden)]
    pub fn take_reports(&mut self, position: &Position) -> impl Iterator<Item = Report> + use<> {
        let guided_search = self
            .get_game_state(position.rules())
            .guided_search
            .take_if(|guided_search| guided_search.is_for_position(position));
        guided_search.into_iter().flat_map(GuidedSearch::into_reports)
    }

    /// Searches within `limits` for the distance of the win that `coordinator` has proven, and
    /// calls `on_progress` about every 100 ms. The solution counts only the nodes and the time of
    /// this search.
    #[doc(hidden)]
    pub fn find_distance(
        &mut self,
        coordinator: &JobCoordinator,
        limits: &Limits,
        mut on_progress: impl FnMut(&Solution),
    ) -> Solution {
        let monitor = SearchMonitor::start(limits);
        let (context, _) = self.prepare_context(coordinator.position().rules(), &monitor);
        let mut value_search = ValueSearch::new(coordinator.position().clone());
        coordinator.copy_results_to(&mut value_search);
        let (mut partial_solution, mut throttle) =
            (Solution::from_search(&value_search, context), ProgressThrottle::default());
        value_search.search_distance(context, u64::MAX, &mut || {
            if throttle.is_due(&monitor) {
                partial_solution.record_statistics(&monitor);
                on_progress(&partial_solution);
            }
        });
        let mut solution = Solution::from_search(&value_search, context);
        solution.record_statistics(&monitor);
        solution
    }

    /// Returns the results that `coordinator` has proven, with the distance of a win if that takes
    /// few nodes.
    #[doc(hidden)]
    pub fn get_solution(&mut self, coordinator: &JobCoordinator) -> Solution {
        self.build_solution(coordinator, &SearchMonitor::start(&Limits::none()))
    }

    fn build_solution(
        &mut self,
        coordinator: &JobCoordinator,
        monitor: &SearchMonitor,
    ) -> Solution {
        let (context, _) = self.prepare_context(coordinator.position().rules(), monitor);
        let mut value_search = ValueSearch::new(coordinator.position().clone());
        coordinator.copy_results_to(&mut value_search);
        value_search.search_distance(
            SolverContext { thread_count: 1, ..context },
            MIN_NODES_FOR_PROGRESS,
            &mut || (),
        );
        let solution = Solution::from_search(&value_search, context);
        Solution {
            nodes: coordinator.compute_progress().node_count,
            elapsed: monitor.elapsed(),
            ..solution
        }
    }

    fn run_search(
        &mut self,
        position: &Position,
        limits: &Limits,
        goal: AnalysisGoal,
        on_progress: &mut dyn FnMut(&Solution),
    ) -> Solution {
        let (monitor, memory_bytes) = (SearchMonitor::start(limits), self.memory_bytes / 2);
        let game_state = self.get_game_state(position.rules());
        let mut guided_search = game_state
            .guided_search
            .take()
            .filter(|guided_search| guided_search.is_for_position(position));
        let (context, _) = self.prepare_context(position.rules(), &monitor);
        let mut value_search = ValueSearch::new(position.clone());
        let mut throttle = ProgressThrottle::default();
        let mut report_progress = |partial_solution: &mut Solution| {
            if throttle.is_due(&monitor) {
                partial_solution.record_statistics(&monitor);
                on_progress(partial_solution);
            }
        };
        for node_budget in iter_round_budgets() {
            let mut partial_solution = Solution::from_search(&value_search, context);
            let report_partial_solution = &mut || report_progress(&mut partial_solution);
            if HAS_THREADS
                && guided_search.is_none()
                && monitor.get_node_count() >= MAX_UNGUIDED_NODE_COUNT
            {
                guided_search = GuidedSearch::from_sparse_position(position);
            }
            let was_guided = HAS_THREADS
                && guided_search.as_mut().is_some_and(|guided_search| {
                    guided_search.search_outcome(
                        &mut value_search,
                        context,
                        memory_bytes,
                        report_partial_solution,
                    )
                });
            if !was_guided {
                value_search.search_outcome(context, node_budget, report_partial_solution);
            }
            if value_search.get_outcome().is_some() || monitor.check_limits() {
                break;
            }
        }
        // The distance is always included if it takes few nodes.
        value_search.search_distance(
            SolverContext { thread_count: 1, ..context },
            MIN_NODES_FOR_PROGRESS,
            &mut || (),
        );
        if goal == AnalysisGoal::Distances && !value_search.is_complete() && !monitor.check_limits()
        {
            let mut partial_solution = Solution::from_search(&value_search, context);
            value_search
                .search_distance(context, u64::MAX, &mut || report_progress(&mut partial_solution));
        }
        let mut solution = Solution::from_search(&value_search, context);
        solution.record_statistics(&monitor);
        self.get_game_state(position.rules()).guided_search = guided_search;
        solution
    }

    /// Returns the context and the board symmetries for `rules`.
    fn prepare_context<'a>(
        &'a mut self,
        rules: Rules,
        monitor: &'a SearchMonitor,
    ) -> (SolverContext<'a>, &'a [Vec<u16>]) {
        let thread_count = self.thread_count;
        let game_state = self.get_game_state(rules);
        (
            SolverContext { prover: &game_state.prover, monitor, thread_count },
            &game_state.symmetries,
        )
    }

    /// Returns the state for `rules`, and discards the state of any other rules.
    fn get_game_state(&mut self, rules: Rules) -> &mut GameState {
        self.game_state.take_if(|game_state| game_state.rules != rules);
        self.game_state.get_or_insert_with(|| GameState {
            rules,
            prover: Prover::new(rules, self.memory_bytes, self.pruning_options),
            symmetries: rules.compute_symmetries(),
            guided_search: None,
        })
    }
}
