//! The perfect level. It plays the solver's move if the solver finishes, and otherwise the
//! alpha-beta search's move, after the solver has tried to refute it.

use super::choice::{Basis, Choice, Estimate};
use super::opening::restrict_opening_to_centre;
use crate::alpha_beta::{self, SearchTables};
use crate::game::{Cell, CellSet, Outcome, Position, Side};
use crate::limits::{Limits, SearchMonitor};
use crate::solver::{MoveValue, Solution, Solver};

/// With at most this many empty cells the solver often finishes, so it gets most of the budget.
const MAX_SOLVABLE_EMPTY_COUNT: usize = 64;
/// The k that the evaluation was trained for. Only there does it predict whether a proof is likely.
const TRAINED_K: usize = 5;
/// At or above this evaluation, the solver often finds a win.
const MIN_EVALUATION_TO_SOLVE: f64 = 0.5;
/// The node budget for finding other optimal moves once the distance is known.
const TIE_SEARCH_NODE_BUDGET: u64 = 20_000;
/// The score units in two logits. The expected result is the tanh of half the logit.
const UNITS_PER_TWO_LOGITS: f64 = 400.0;
/// The maximum magnitude of `Estimate::lean`, so that an estimate is never reported as certain.
const MAX_LEAN: f64 = 0.99;

/// The perfect-level player, borrowed for one move.
pub(super) struct FullStrengthPlayer<'a> {
    pub rng: &'a mut fastrand::Rng,
    pub solver: &'a mut Solver,
    pub tables: &'a mut SearchTables,
}

impl FullStrengthPlayer<'_> {
    pub fn choose_move(&mut self, position: &Position, monitor: &SearchMonitor) -> Choice {
        let solution = self.try_solve(position, monitor);
        let (Some(outcome), Some(best)) = (solution.outcome, solution.best) else {
            let estimate = self.estimate_with_verification(position, monitor);
            return Choice { cell: estimate.line[0], basis: Basis::Estimated(estimate) };
        };
        let (cell, plies) = match outcome {
            Outcome::Draw => (self.choose_drawing_move(position, monitor), None),
            Outcome::Win(winner) => self.choose_decisive_move(position, winner, solution, monitor),
        };
        Choice { cell: cell.unwrap_or(best), basis: Basis::Proved { outcome, plies } }
    }

    /// Runs the solver with a fraction of the budget that depends on its probability of finishing.
    fn try_solve(&mut self, position: &Position, monitor: &SearchMonitor) -> Solution {
        if position.get_empty_cells().len() <= MAX_SOLVABLE_EMPTY_COUNT {
            return self.solve(position, 0.6, monitor);
        }
        if position.rules().k() != TRAINED_K || find_forced_block(position).is_some() {
            return self.solve(position, 0.2, monitor);
        }
        let solution = self.solve(position, 0.05, monitor);
        if solution.outcome.is_some() {
            return solution;
        }
        // The later search reuses this work through the transposition table.
        let shallow_estimate = self.estimate(
            position,
            position.get_empty_cells(),
            &scale_remaining_limits(monitor, 0.2),
            monitor,
        );
        let advantage = shallow_estimate.get_evaluation_for(position.turn());
        if advantage < MIN_EVALUATION_TO_SOLVE {
            solution
        } else {
            self.solve(position, 0.35, monitor)
        }
    }

    fn solve(&mut self, position: &Position, fraction: f64, monitor: &SearchMonitor) -> Solution {
        let solution = self.solver.solve(position, &scale_remaining_limits(monitor, fraction));
        monitor.add_nodes(solution.nodes);
        solution
    }

    /// Returns the shortest win or the longest loss if one is found, and its length in plies if
    /// known.
    fn choose_decisive_move(
        &mut self,
        position: &Position,
        winner: Side,
        solution: Solution,
        monitor: &SearchMonitor,
    ) -> (Option<Cell>, Option<u32>) {
        let limits = match solution.plies {
            Some(_) => scale_remaining_limits(monitor, 0.1).with_max_nodes(TIE_SEARCH_NODE_BUDGET),
            None => scale_remaining_limits(monitor, 0.5),
        };
        let analysis = self.solver.analyse(position, &limits);
        monitor.add_nodes(analysis.solution.nodes);
        let best_solution =
            if analysis.solution.plies.is_some() { analysis.solution } else { solution };
        let is_losing = winner != position.turn();
        let mut cell = None;
        if best_solution.plies.is_some() {
            let mut optimal_moves = analysis.moves;
            optimal_moves.retain(|value| {
                (value.outcome, value.plies) == (best_solution.outcome, best_solution.plies)
            });
            cell = self.choose_random(optimal_moves).map(|value| value.cell).or(best_solution.best);
        } else if is_losing {
            let limits = scale_remaining_limits(monitor, 0.8);
            cell =
                Some(self.estimate(position, position.get_empty_cells(), &limits, monitor).line[0]);
        }
        // Block a threat even in a lost position, because users report an unblocked threat as a
        // bug.
        if is_losing && best_solution.plies.is_none_or(|plies| plies <= 2) {
            cell = find_forced_block(position).or(cell);
        }
        (cell, best_solution.plies)
    }

    /// Returns a proven drawing move that maximizes the number of losing replies.
    fn choose_drawing_move(
        &mut self,
        position: &Position,
        monitor: &SearchMonitor,
    ) -> Option<Cell> {
        let mut analyse_outcomes = |position: &Position, fraction: f64| -> Vec<MoveValue> {
            let analysis =
                self.solver.analyse_outcomes(position, &scale_remaining_limits(monitor, fraction));
            monitor.add_nodes(analysis.solution.nodes);
            analysis.moves
        };
        let mut drawing_moves = analyse_outcomes(position, 0.4);
        drawing_moves.retain(|value| value.outcome == Some(Outcome::Draw));
        let (mut max_losing_reply_count, mut best_moves) = (0, Vec::new());
        for (move_index, value) in drawing_moves.iter().enumerate() {
            if move_index > 0 && monitor.check_limits() {
                break;
            }
            let fraction = 0.8 / (drawing_moves.len() - move_index) as f64;
            let replies = analyse_outcomes(&position.after(value.cell).ok()?, fraction);
            let win = Some(Outcome::Win(position.turn()));
            let losing_reply_count = replies.iter().filter(|reply| reply.outcome == win).count();
            if losing_reply_count > max_losing_reply_count {
                max_losing_reply_count = losing_reply_count;
                best_moves.clear();
            }
            if losing_reply_count == max_losing_reply_count {
                best_moves.push(value.cell);
            }
        }
        self.choose_random(best_moves)
    }

    /// Returns the alpha-beta search's move. While the solver refutes it and other candidates
    /// remain, searches again.
    pub fn estimate_with_verification(
        &mut self,
        position: &Position,
        monitor: &SearchMonitor,
    ) -> Estimate {
        let mut allowed_moves = restrict_opening_to_centre(position, position.get_empty_cells());
        if allowed_moves != position.get_empty_cells() {
            allowed_moves = self
                .choose_random(allowed_moves.into_iter().collect())
                .map_or(allowed_moves, CellSet::from_index);
        }
        let initial_fraction = if find_forced_block(position).is_some() { 0.1 } else { 0.85 };
        let initial_estimate = self.estimate(
            position,
            allowed_moves,
            &scale_remaining_limits(monitor, initial_fraction),
            monitor,
        );
        let mut current_estimate = initial_estimate.clone();
        while let Some(zone) =
            self.find_refutation_zone(position, current_estimate.line[0], monitor)
        {
            let refuted_cell =
                position.rules().get_index(current_estimate.line[0]).expect("the move is legal");
            // The search returns a move outside `allowed_moves` only if all of those lose
            // immediately.
            let was_allowed = allowed_moves.contains(refuted_cell);
            allowed_moves &= zone.without(refuted_cell);
            if allowed_moves.is_empty() || !was_allowed {
                return initial_estimate;
            }
            current_estimate = self.estimate(
                position,
                allowed_moves,
                &scale_remaining_limits(monitor, 0.4),
                monitor,
            );
        }
        current_estimate
    }

    /// If `cell` is proven to lose, returns the relevance zone outside which every move also loses.
    fn find_refutation_zone(
        &mut self,
        position: &Position,
        cell: Cell,
        monitor: &SearchMonitor,
    ) -> Option<CellSet> {
        let child = position.after(cell).ok()?;
        if child.outcome().is_some() || monitor.check_limits() {
            return None;
        }
        let fraction = if find_forced_block(position).is_some() { 0.0 } else { 0.6 };
        let child_meter = SearchMonitor::start(&scale_remaining_limits(monitor, fraction));
        let zone = self.solver.find_winning_zone(&child, &child_meter);
        monitor.add_nodes(child_meter.get_node_count());
        zone
    }

    pub fn estimate(
        &mut self,
        position: &Position,
        allowed_moves: CellSet,
        limits: &Limits,
        monitor: &SearchMonitor,
    ) -> Estimate {
        let child_meter = SearchMonitor::start(limits);
        let result =
            alpha_beta::search_position(position, allowed_moves, self.tables, &child_meter);
        monitor.add_nodes(child_meter.get_node_count());
        let line = result
            .principal_variation
            .iter()
            .map(|&index| position.rules().get_cell_at(index))
            .collect();
        let mover_lean = (f64::from(result.score) / UNITS_PER_TWO_LOGITS).tanh();
        let lean = if position.turn() == Side::X { mover_lean } else { -mover_lean };
        Estimate { lean: lean.clamp(-MAX_LEAN, MAX_LEAN), depth: result.depth, line }
    }

    fn choose_random<T>(&mut self, options: Vec<T>) -> Option<T> {
        // Sample a `u32`, so that a seed gives the same game on 32-bit and 64-bit platforms.
        let index = self.rng.u32(..options.len().max(1) as u32);
        options.into_iter().nth(index as usize)
    }
}

/// Returns `fraction` of the remaining time and nodes of `monitor`.
fn scale_remaining_limits(monitor: &SearchMonitor, fraction: f64) -> Limits {
    monitor.get_remaining_limits().scale_by(fraction)
}

fn find_forced_block(position: &Position) -> Option<Cell> {
    let opponent = position.turn().other();
    let mut cells = position.get_empty_cells().into_iter();
    let threat = cells.find(|&cell| position.completes_line(opponent, cell))?;
    Some(position.rules().get_cell_at(threat))
}
