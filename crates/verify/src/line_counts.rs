//! The number of stones of each side in each line, updated as the verifier descends and returns.

use crate::board::Geometry;
use crate::cell_set::{CellSet, MAX_WORD_COUNT};

pub const ATTACKER: usize = 0;
pub const DEFENDER: usize = 1;

/// The most empty cells that a line can have and still affect a win proof's zone.
const MAX_COUNTERPLAY_GAP_COUNT: usize = 3;

pub struct LineCounts<'a> {
    geometry: &'a Geometry,
    /// For each line, the number of the attacker's stones and of the defender's.
    counts: Vec<[u8; 2]>,
    /// A stack of the lines that had `MAX_COUNTERPLAY_GAP_COUNT` gaps or fewer while they were open
    /// to the defender. The attacker may have blocked some of them since.
    counterplay_lines: Vec<u16>,
}

/// The argument of [`LineCounts::remove_stone`], which undoes [`LineCounts::add_stone`].
pub struct Undo {
    side: usize,
    cell: usize,
    counterplay_line_count: usize,
}

impl<'a> LineCounts<'a> {
    /// Creates the counts of the empty board.
    pub fn new(geometry: &'a Geometry) -> Self {
        let line_count = geometry.line_cells.len();
        let short_line_count = if geometry.k <= MAX_COUNTERPLAY_GAP_COUNT { line_count } else { 0 };
        let counterplay_lines = (0..short_line_count as u16).collect();
        Self { geometry, counts: vec![[0; 2]; line_count], counterplay_lines }
    }

    /// Creates the counts for the attacker's `stones` and the defender's.
    pub fn from_stones(geometry: &'a Geometry, stones: [CellSet<MAX_WORD_COUNT>; 2]) -> Self {
        let mut line_counts = Self::new(geometry);
        for side in [ATTACKER, DEFENDER] {
            for cell in stones[side].iter() {
                line_counts.add_stone(side, cell);
            }
        }
        line_counts
    }

    pub fn add_stone(&mut self, side: usize, cell: usize) -> Undo {
        let undo = Undo { side, cell, counterplay_line_count: self.counterplay_lines.len() };
        let (counts, k) = (&mut self.counts[..], self.geometry.k);
        for &line in &self.geometry.lines_by_cell[cell] {
            let count = &mut counts[usize::from(line)];
            count[side] += 1;
            if side == DEFENDER
                && (count[ATTACKER] == 0)
                    & (usize::from(count[DEFENDER]) + MAX_COUNTERPLAY_GAP_COUNT == k)
            {
                self.counterplay_lines.push(line);
            }
        }
        undo
    }

    /// Removes the stone that was added last.
    pub fn remove_stone(&mut self, Undo { side, cell, counterplay_line_count }: Undo) {
        let counts = &mut self.counts[..];
        for &line in &self.geometry.lines_by_cell[cell] {
            counts[usize::from(line)][side] -= 1;
        }
        self.counterplay_lines.truncate(counterplay_line_count);
    }

    fn get_count(&self, line: usize, side: usize) -> usize {
        usize::from(self.counts[line][side])
    }

    /// Returns whether a stone of `side` on the empty `cell` would complete a line.
    pub fn completes_line(&self, side: usize, cell: usize) -> bool {
        let lines = self.geometry.lines_by_cell[cell].iter();
        lines.fold(false, |found, &line| {
            found | (self.get_count(line.into(), side) + 1 == self.geometry.k)
        })
    }

    /// Returns whether `cell` is on a line that is open to either side.
    pub fn is_on_open_line(&self, cell: usize) -> bool {
        let mut lines = self.geometry.lines_by_cell[cell].iter();
        lines.any(|&line| matches!(self.counts[usize::from(line)], [0, _] | [_, 0]))
    }

    /// Returns the total weight of the attacker's open lines after the best move among `cells`. A
    /// line with n stones weighs 2ⁿ.
    pub fn compute_max_potential(&self, cells: &mut dyn Iterator<Item = usize>) -> u64 {
        let get_weight = |[attacker_count, defender_count]: [u8; 2]| {
            u64::from(defender_count == 0) << attacker_count
        };
        let compute_gain = |cell: usize| {
            let lines = self.geometry.lines_by_cell[cell].iter();
            lines.map(|&line| get_weight(self.counts[usize::from(line)])).sum()
        };
        let potential: u64 = self.counts.iter().copied().map(get_weight).sum();
        potential + cells.map(compute_gain).max().unwrap_or(0)
    }

    /// Iterates over the lines open to the defender that have at most three gaps, as pairs of the
    /// line's index and its number of gaps.
    pub fn iter_counterplay_lines(&self) -> impl Iterator<Item = (usize, usize)> {
        let lines = self.counterplay_lines.iter().map(|&line| usize::from(line));
        lines
            .filter(|&line| self.get_count(line, ATTACKER) == 0)
            .map(|line| (line, self.geometry.k - self.get_count(line, DEFENDER)))
    }
}
