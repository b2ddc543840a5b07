//! Computes the value of every move. The moves are searched round-robin with increasing node
//! budgets, so easy values are found first, and each result is propagated to the moves that it
//! implies.

use super::progress_throttle::{MIN_NODES_FOR_PROGRESS, ProgressThrottle};
use super::solution::{Analysis, MoveValue, Solution};
use crate::game::{Cell, Outcome, Position, Side};
use crate::solver::dfpn::node::UNLIMITED;
use crate::solver::portfolio::context::SolverContext;
use crate::solver::portfolio::query::create_query;
use crate::solver::portfolio::value_search::{ValueSearch, iter_round_budgets};
use std::cmp::Reverse;

/// The node budget for the outcome after each move of the principal variation; usually a table hit.
const PV_OUTCOME_NODE_BUDGET: u64 = 3_000;
/// The node budget for the distance after each such move, if the line must have the exact length.
const EXACT_PV_NODE_BUDGET: u64 = 30_000;
/// The same budget if the distance is unknown, and a short line is only preferred.
const APPROXIMATE_PV_NODE_BUDGET: u64 = 300;

/// The values that an analysis must compute.
#[derive(Clone, Copy, PartialEq)]
pub enum AnalysisGoal {
    Outcomes,
    Distances,
}

impl AnalysisGoal {
    fn is_met_by(self, value_search: &ValueSearch) -> bool {
        match self {
            Self::Outcomes => value_search.get_outcome().is_some(),
            Self::Distances => value_search.is_complete(),
        }
    }
}

/// A move, and the proven results for the position after it.
struct Child {
    cell: usize,
    value_search: ValueSearch,
}

impl Child {
    /// Records whether `side` wins, except in a terminal position, whose result overrides any zone.
    fn record_unless_terminal(&mut self, side: Side, wins: bool) {
        if self.value_search.position.outcome().is_none() {
            self.value_search.record_win_status(side, wins);
        }
    }
}

struct MoveAnalyser<'a, 'w> {
    context: SolverContext<'a>,
    root: ValueSearch,
    /// One move from each symmetry class.
    children: Vec<Child>,
    /// For each legal move, the index of its representative in `children`.
    child_indices: Vec<usize>,
    /// Whether the opponent would win if the mover could pass.
    pass_loses: Option<bool>,
    analysis: Analysis,
    throttle: ProgressThrottle,
    on_update: &'w mut dyn FnMut(&Analysis),
}

pub fn analyse(
    context: SolverContext,
    position: &Position,
    symmetries: &[Vec<u16>],
    goal: AnalysisGoal,
    on_update: &mut dyn FnMut(&Analysis),
) -> Analysis {
    let mut analyser = MoveAnalyser::new(context, position, symmetries, on_update);
    for budget in iter_round_budgets() {
        let is_complete = goal.is_met_by(&analyser.root)
            && analyser.children.iter().all(|child| goal.is_met_by(&child.value_search));
        if is_complete || context.monitor.is_expired() {
            break;
        }
        analyser.search_outcomes(budget);
        if goal == AnalysisGoal::Distances {
            analyser.search_distances(budget);
        }
        context.monitor.check_limits();
    }
    analyser.update_analysis();
    analyser.analysis.solution.record_statistics(context.monitor);
    analyser.analysis
}

impl<'a, 'w> MoveAnalyser<'a, 'w> {
    fn new(
        context: SolverContext<'a>,
        position: &Position,
        symmetries: &[Vec<u16>],
        on_update: &'w mut dyn FnMut(&Analysis),
    ) -> Self {
        let stabilizer: Vec<_> =
            symmetries.iter().filter(|image| is_invariant(position, image)).collect();
        let mut moves = Vec::new();
        let mut children = Vec::<Child>::new();
        let mut child_indices = Vec::new();
        for cell in position.legal_moves() {
            moves.push(MoveValue { cell, outcome: None, plies: None });
            let index = position.rules().get_index(cell).expect("a legal move is on the board");
            let images = stabilizer.iter().map(|image| usize::from(image[index]));
            let canonical_cell = images.min().unwrap_or(index);
            child_indices.push(children.partition_point(|child| child.cell < canonical_cell));
            if canonical_cell == index {
                let mut child_position = position.clone();
                child_position.play_unchecked(index);
                children
                    .push(Child { cell: index, value_search: ValueSearch::new(child_position) });
            }
        }
        let root = ValueSearch::new(position.clone());
        let analysis =
            Analysis { solution: Solution::from_search(&root, context), moves, line: Vec::new() };
        Self {
            context,
            root,
            children,
            child_indices,
            pass_loses: None,
            analysis,
            throttle: ProgressThrottle::default(),
            on_update,
        }
    }

    /// The root's value has priority, so its budget is the sum of the children's budgets.
    fn compute_root_budget(&self, budget: u64) -> u64 {
        budget.saturating_mul(self.children.len() as u64)
    }

    fn search_outcomes(&mut self, budget: u64) {
        let (context, mover) = (self.context, self.root.position.turn());
        let root_budget = self.compute_root_budget(budget);
        self.run_task(|root, _, on_progress| {
            root.search_outcome(context, root_budget, on_progress);
        });
        let has_unresolved_child = self
            .children
            .iter()
            .any(|child| child.value_search.get_win_status(mover.other()).is_none());
        if self.pass_loses.is_none() && has_unresolved_child {
            self.search_null_move(root_budget);
        }
        self.propagate_root_bounds();
        for index in 0..self.children.len() {
            self.run_task(|_, children, on_progress| {
                let query_results =
                    children[index].value_search.search_outcome(context, budget, on_progress);
                for (attacker, query_result) in query_results.into_iter().flatten() {
                    let favours_mover = (attacker == mover) == query_result.attacker_wins;
                    if favours_mover {
                        continue;
                    }
                    // A refutation of this move also refutes every move outside its relevance zone.
                    for child in
                        children.iter_mut().filter(|child| !query_result.zone.contains(child.cell))
                    {
                        child.record_unless_terminal(attacker, query_result.attacker_wins);
                    }
                }
            });
        }
    }

    fn search_distances(&mut self, budget: u64) {
        let (context, root_budget) = (self.context, self.compute_root_budget(budget));
        self.run_task(|root, _, on_progress| {
            root.search_distance(context, root_budget, on_progress)
        });
        for index in 0..self.children.len() {
            self.run_task(|_, children, on_progress| {
                children[index].value_search.search_distance(context, budget, on_progress);
            });
        }
    }

    /// Searches a null move. No move is worse than a pass, and a move outside the zone is no
    /// better.
    fn search_null_move(&mut self, node_budget: u64) {
        let opponent = self.root.position.turn().other();
        let pass = create_query(&self.root.position, opponent, UNLIMITED).with_pass();
        let (context, mut query_result) = (self.context, None);
        self.run_task(|_, _, on_progress| {
            query_result = context.solve_query(&pass, node_budget, on_progress)
        });
        let Some(query_result) = query_result else { return };
        self.pass_loses = Some(query_result.attacker_wins);
        for child in &mut self.children {
            let is_in_zone = query_result.attacker_wins && query_result.zone.contains(child.cell);
            if !is_in_zone {
                child.record_unless_terminal(opponent, query_result.attacker_wins);
            }
        }
    }

    /// Bounds each child by the root: no move has a better value than the position.
    fn propagate_root_bounds(&mut self) {
        let mover = self.root.position.turn();
        for child in &mut self.children {
            if self.root.get_win_status(mover.other()) == Some(true) {
                child.value_search.record_win_status(mover.other(), true);
            } else if self.root.get_win_status(mover) == Some(false) {
                child.value_search.record_win_status(mover, false);
            }
        }
    }

    /// Runs `task` on the root and the children, and periodically passes the analysis to
    /// `on_update`.
    fn run_task(&mut self, task: impl FnOnce(&mut ValueSearch, &mut [Child], &mut dyn FnMut())) {
        let monitor = self.context.monitor;
        let initial_node_count = monitor.get_node_count();
        task(&mut self.root, &mut self.children, &mut || {
            if self.throttle.is_due(monitor) {
                self.analysis.solution.record_statistics(monitor);
                (self.on_update)(&self.analysis);
            }
        });
        // A short task ends before the search's own periodic limit check.
        if monitor.get_node_count() > initial_node_count
            && !monitor.check_limits()
            && monitor.get_node_count() > MIN_NODES_FOR_PROGRESS
        {
            self.update_analysis();
            if self.throttle.is_due(monitor) {
                self.analysis.solution.record_statistics(monitor);
                (self.on_update)(&self.analysis);
            }
        }
    }

    /// Copies the proven results of the root and the children into `analysis`.
    fn update_analysis(&mut self) {
        let Analysis { solution, moves, line } = &mut self.analysis;
        for (value, &child) in moves.iter_mut().zip(&self.child_indices) {
            let value_search = &self.children[child].value_search;
            value.outcome = value_search.get_outcome();
            value.plies = value_search.plies.map(|plies| plies + 1);
        }
        let previous_result = (solution.best, solution.plies);
        let is_stale =
            (solution.outcome, solution.plies) != (self.root.get_outcome(), self.root.plies);
        if is_stale || solution.outcome.is_none() {
            *solution = Solution::from_search(&self.root, self.context);
        }
        if solution.plies.is_none() {
            derive_solution_from_moves(solution, moves, self.root.position.turn());
        }
        if let Some(value) = moves.iter_mut().find(|value| Some(value.cell) == solution.best) {
            value.outcome = solution.outcome;
            value.plies = value.plies.or(solution.plies);
        }
        if previous_result != (solution.best, solution.plies)
            && let (Some(Outcome::Win(winner)), Some(best)) = (solution.outcome, solution.best)
        {
            let is_exact = solution.plies.is_some();
            *line = extract_winning_line(self.context, &self.root.position, winner, best, is_exact);
        }
    }
}

/// Returns whether `position` is invariant under the cell permutation `image`.
fn is_invariant(position: &Position, image: &[u16]) -> bool {
    [Side::X, Side::O].into_iter().all(|side| {
        let stones = position.stones(side);
        stones.into_iter().all(|cell| stones.contains(image[cell].into()))
    })
}

/// Completes `solution` from `moves`, which may determine it before the root search does.
fn derive_solution_from_moves(solution: &mut Solution, moves: &[MoveValue], mover: Side) {
    let Some(best_value) = moves.iter().min_by_key(|value| Reverse(value.compute_sort_key(mover)))
    else {
        return;
    };
    let are_all_solved = moves.iter().all(|value| value.outcome.is_some());
    if solution.outcome.is_none()
        && (are_all_solved || best_value.outcome == Some(Outcome::Win(mover)))
    {
        (solution.outcome, solution.best) = (best_value.outcome, Some(best_value.cell));
    }
    let mut tied_moves = moves.iter().filter(|value| value.outcome == best_value.outcome);
    if are_all_solved && tied_moves.all(|value| value.plies.is_some()) {
        (solution.plies, solution.best) = (best_value.plies, Some(best_value.cell));
    }
}

/// Returns a winning line that starts with `first_move`. If `is_exact`, it ends at the first
/// position whose distance is not proven.
fn extract_winning_line(
    context: SolverContext,
    position: &Position,
    winner: Side,
    first_move: Cell,
    is_exact: bool,
) -> Vec<Cell> {
    let distance_node_budget =
        if is_exact { EXACT_PV_NODE_BUDGET } else { APPROXIMATE_PV_NODE_BUDGET };
    let mut line = vec![first_move];
    let Ok(mut position) = position.after(first_move) else { return line };
    while position.outcome().is_none() {
        let mut value_search = ValueSearch::new(position.clone());
        value_search.record_win_status(winner.other(), false);
        value_search.search_outcome(context, PV_OUTCOME_NODE_BUDGET, &mut || ());
        value_search.search_distance(context, distance_node_budget, &mut || ());
        let Some(next_move) = value_search
            .find_best_move(context)
            .filter(|_| !is_exact || value_search.plies.is_some())
        else {
            break;
        };
        line.push(position.rules().get_cell_at(next_move));
        position.play_unchecked(next_move);
    }
    line
}
