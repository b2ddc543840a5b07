//! Every position reachable when X moves first, solved by retrograde analysis.

use super::grid::{Grid, to_engine_cell};
use noughts_engine::{Position, Rules, Side};
use std::sync::LazyLock;

pub static ORACLE: LazyLock<Oracle> = LazyLock::new(Oracle::new);

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct MoveValue {
    /// The outcome for the side that makes the move: +1 (win), 0 (draw) or −1 (loss).
    pub score: i32,
    /// The number of plies after the move until the win or loss, with optimal play. 0 for a draw.
    pub plies: u32,
}

impl MoveValue {
    /// Selects the fastest win, otherwise a draw, otherwise the slowest loss.
    fn select_best(moves: impl Iterator<Item = Self>) -> Self {
        let get_rank = |move_value: &Self| {
            (move_value.score, -i64::from(move_value.score) * i64::from(move_value.plies))
        };
        moves.max_by_key(get_rank).expect("a non-terminal position has a legal move")
    }

    /// Negamax backup: the value of the preceding move, if `self` is the value of its best reply.
    fn back_up(self) -> Self {
        Self { score: -self.score, plies: if self.score == 0 { 0 } else { self.plies + 1 } }
    }
}

/// A non-terminal position with its solution.
#[derive(Debug)]
pub struct TestPosition {
    pub grid: Grid,
    pub turn: Side,
    pub empty_count: usize,
    /// The value of the move to each cell, or `None` if the cell is occupied.
    pub move_values: [Option<MoveValue>; 9],
    /// The best `MoveValue::score` for `turn`.
    pub score: i32,
}

impl TestPosition {
    /// Lists the names of the cells that preserve the position's outcome, such as `b2`.
    pub fn list_optimal_moves(&self) -> Vec<String> {
        let optimal_cells = (0..9).filter(|&cell| self.is_optimal(cell));
        optimal_cells.map(|cell| to_engine_cell(cell).to_string()).collect()
    }

    /// Whether the move to `cell` preserves the position's outcome.
    pub fn is_optimal(&self, cell: usize) -> bool {
        self.move_values[cell].is_some_and(|move_value| move_value.score == self.score)
    }
}

pub struct Oracle {
    /// The 4,520 non-terminal positions, by ascending `empty_count`. The last is the empty board.
    pub positions: Vec<TestPosition>,
    /// The 958 terminal positions.
    pub terminal_grids: Vec<Grid>,
    /// Indices into `positions` of a sample of endgames, for both sides, that have a suboptimal
    /// move.
    pub probe_indices: Vec<usize>,
    indices_by_encoding: Vec<Option<usize>>,
}

impl Oracle {
    fn new() -> Self {
        let (mut grids, mut is_visited) = (vec![Grid([None; 9])], vec![false; Grid::STATE_COUNT]);
        let get_turn =
            |grid: &Grid| if grid.count_marks().is_multiple_of(2) { Side::X } else { Side::O };
        let mut next_index = 0;
        while let Some(&grid) = grids.get(next_index) {
            if !grid.is_terminal() {
                let turn = get_turn(&grid);
                for cell in grid.iter_empty_cells() {
                    let child = grid.with_mark(cell, turn);
                    if !std::mem::replace(&mut is_visited[child.encode()], true) {
                        grids.push(child);
                    }
                }
            }
            next_index += 1;
        }
        let mut oracle = Self {
            positions: Vec::new(),
            terminal_grids: Vec::new(),
            probe_indices: Vec::new(),
            indices_by_encoding: vec![None; Grid::STATE_COUNT],
        };
        // Reverse breadth-first order solves each position's children before the position itself.
        let mut move_values_by_grid = vec![MoveValue { score: 0, plies: 0 }; Grid::STATE_COUNT];
        for &grid in grids.iter().rev() {
            let turn = get_turn(&grid);
            if grid.is_terminal() {
                move_values_by_grid[grid.encode()].score = i32::from(grid.find_winner().is_some());
                oracle.terminal_grids.push(grid);
                continue;
            }
            let move_values: [Option<MoveValue>; 9] = std::array::from_fn(|cell| {
                grid.0[cell]
                    .is_none()
                    .then(|| move_values_by_grid[grid.with_mark(cell, turn).encode()])
            });
            let best = MoveValue::select_best(move_values.into_iter().flatten());
            move_values_by_grid[grid.encode()] = best.back_up();
            let position = TestPosition {
                grid,
                turn,
                empty_count: grid.count_empty_cells(),
                move_values,
                score: best.score,
            };
            oracle.indices_by_encoding[grid.encode()] = Some(oracle.positions.len());
            oracle.positions.push(position);
        }
        let has_suboptimal_move = |position: &TestPosition| {
            (2..=4).contains(&position.empty_count)
                && position.grid.iter_empty_cells().any(|cell| !position.is_optimal(cell))
        };
        oracle.probe_indices = (0..oracle.positions.len())
            .filter(|&index| has_suboptimal_move(&oracle.positions[index]))
            .step_by(47)
            .collect();
        oracle
    }

    /// The index of `grid` in `positions`, or `None` if it is terminal or illegal.
    pub fn find_index(&self, grid: &Grid) -> Option<usize> {
        self.indices_by_encoding[grid.encode()]
    }

    fn find_by_grid(&self, grid: &Grid) -> Option<&TestPosition> {
        self.find_index(grid).map(|index| &self.positions[index])
    }

    /// Finds `grid` with `turn` to move. If O moved first, finds the equivalent with the marks
    /// swapped.
    pub fn find_for_either_starter(&self, grid: &Grid, turn: Side) -> Option<&TestPosition> {
        [(*grid, turn), (grid.swap_marks(), turn.other())].into_iter().find_map(|(grid, turn)| {
            self.find_by_grid(&grid).filter(|position| position.turn == turn)
        })
    }

    /// Returns `None` if `position` is terminal or is not 3×3 tic-tac-toe.
    pub fn find_by_position(&self, position: &Position) -> Option<&TestPosition> {
        let is_three_by_three = position.rules() == Rules::TIC_TAC_TOE;
        is_three_by_three.then(|| {
            self.find_for_either_starter(&Grid::from_position(position), position.turn())
        })?
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use noughts_engine::{Limits, Solver};
    use std::collections::HashSet;

    #[test]
    fn move_values_match_solver_scores_and_plies() {
        let (mut solver, mut visited) = (Solver::new(), HashSet::new());
        let mut stack = vec![Position::new(Rules::TIC_TAC_TOE, Side::X)];
        while let Some(engine_position) = stack.pop() {
            let Some(position) = ORACLE.find_by_position(&engine_position) else { continue };
            for cell in position.grid.iter_empty_cells() {
                let child = engine_position.after(to_engine_cell(cell)).unwrap();
                let solution = solver.solve(&child, &Limits::none());
                let score = solution.outcome.unwrap().score_for(position.turn);
                let plies = solution.plies.unwrap_or(0);
                assert_eq!(position.move_values[cell], Some(MoveValue { score, plies }), "{child}");
                stack.extend(visited.insert(child.clone()).then_some(child));
            }
        }
        assert_eq!(visited.len(), 5477);
    }
}
