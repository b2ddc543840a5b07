//! Generates non-trivial random positions. Uniformly random stones almost always leave an immediate
//! win or no open line, so hill climbing swaps stones to avoid both.

use crate::game::{Position, Rules, Side};
use fastrand::Rng;

/// The number of hill-climbing passes over all lines.
const PASS_COUNT: usize = 12;

pub fn get_round_count() -> usize {
    std::env::var("NOUGHTS_ROUNDS").map_or(1, |round_count| round_count.parse().unwrap())
}

struct PositionBuilder {
    k: usize,
    marks: Vec<Option<Side>>,
    lines: Vec<Vec<usize>>,
    /// For each cell, the indices in `lines` of the lines through it.
    cell_lines: Vec<Vec<usize>>,
    /// X's and O's stones in each line.
    stone_counts: Vec<[usize; 2]>,
}

impl PositionBuilder {
    fn new(rules: Rules, marks: Vec<Option<Side>>) -> Self {
        let lines: Vec<Vec<usize>> = rules.iter_line_indices().map(Iterator::collect).collect();
        let mut cell_lines = vec![Vec::new(); rules.cell_count()];
        let mut stone_counts = vec![[0; 2]; lines.len()];
        for (line, cells) in lines.iter().enumerate() {
            for &cell in cells {
                cell_lines[cell].push(line);
                if let Some(side) = marks[cell] {
                    stone_counts[line][side as usize] += 1;
                }
            }
        }
        Self { k: rules.k(), marks, lines, cell_lines, stone_counts }
    }

    /// Returns a penalty if `line` is complete or has one gap, and a bonus if it is otherwise open.
    fn score_line(&self, line: usize) -> i32 {
        match self.stone_counts[line] {
            [0, stones] | [stones, 0] => match self.k - stones {
                0 | 1 => -20,
                2 => 1,
                _ => 2,
            },
            _ => 0,
        }
    }

    /// Changes the owner of the stone at `cell`, and returns the change in the total score.
    fn flip_stone(&mut self, cell: usize) -> i32 {
        let side = self.marks[cell].unwrap();
        self.marks[cell] = Some(side.other());
        let mut gain = 0;
        for index in 0..self.cell_lines[cell].len() {
            let line = self.cell_lines[cell][index];
            gain -= self.score_line(line);
            self.stone_counts[line][side as usize] -= 1;
            self.stone_counts[line][side.other() as usize] += 1;
            gain += self.score_line(line);
        }
        gain
    }

    /// Swaps a random stone of `line` with an opposite stone, unless that lowers the total score.
    fn try_swap(&mut self, line: usize, rng: &mut Rng) {
        let [first_cell, second_cell] =
            [*rng.choice(&self.lines[line]).unwrap(), rng.usize(..self.marks.len())];
        let are_opposite = self.marks[first_cell].is_some()
            && self.marks[second_cell] == self.marks[first_cell].map(Side::other);
        if are_opposite && self.flip_stone(first_cell) + self.flip_stone(second_cell) < 0 {
            self.flip_stone(first_cell);
            self.flip_stone(second_cell);
        }
    }

    fn optimize_marks(mut self, rng: &mut Rng) -> Vec<Option<Side>> {
        for _ in 0..PASS_COUNT {
            for line in 0..self.lines.len() {
                let has_gap = self.stone_counts[line].iter().sum::<usize>() < self.k;
                let attempt_count =
                    if self.score_line(line) < 0 { 8 } else { usize::from(has_gap) };
                for _ in 0..attempt_count {
                    self.try_swap(line, rng);
                }
            }
        }
        self.marks
    }
}

/// Generates a non-terminal position with at most `empty_count` clustered empty cells. On a board
/// of at most 30 cells, one position in three is symmetric instead.
pub fn generate_position(rules: Rules, empty_count: usize, rng: &mut Rng) -> Position {
    let is_symmetric = rules.cell_count() <= 30 && rng.u8(..3) == 0;
    loop {
        let empty_count = empty_count.min(rules.cell_count().saturating_sub(rng.usize(..3))).max(1);
        let mut marks = generate_random_marks(rules, empty_count, rng);
        if is_symmetric {
            let image = rng.choice(rules.compute_symmetries()).unwrap();
            for cell in 0..marks.len() {
                marks[cell] = marks[cell.min(image[cell].into())];
            }
        } else {
            marks = PositionBuilder::new(rules, marks).optimize_marks(rng);
        }
        let turn = if rng.bool() { Side::X } else { Side::O };
        if let Ok(position) = Position::from_marks(rules, &marks, Some(turn))
            && position.outcome().is_none()
            && position.get_empty_cells().len() <= empty_count
        {
            return position;
        }
    }
}

/// Fills all but `empty_count` cells near a random centre with stones, balanced to within one.
fn generate_random_marks(rules: Rules, empty_count: usize, rng: &mut Rng) -> Vec<Option<Side>> {
    let (row, col) = (rng.usize(..rules.rows()), rng.usize(..rules.cols()));
    let distance =
        |cell: usize| (cell / rules.cols()).abs_diff(row).max((cell % rules.cols()).abs_diff(col));
    let mut cells: Vec<usize> = (0..rules.cell_count()).collect();
    cells.sort_by_cached_key(|&cell| 2 * distance(cell) + rng.usize(..4));
    let mut sides = [Side::X, Side::O];
    rng.shuffle(&mut sides);
    rng.shuffle(&mut cells[empty_count..]);
    let mut marks = vec![None; rules.cell_count()];
    for (&cell, side) in cells[empty_count..].iter().zip(sides.into_iter().cycle()) {
        marks[cell] = Some(side);
    }
    marks
}
