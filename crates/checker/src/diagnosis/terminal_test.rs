//! Names the bug in a terminal test, if the boards on which it fails match that bug exactly.

use super::bugs::{self, Bug};
use crate::oracle::{Grid, LINES};

/// A board, and whether the terminal test failed on it.
pub type TerminalSample = (Grid, bool);

pub fn classify_bug(samples: &[TerminalSample]) -> Option<Bug> {
    let iter_failed_grids =
        || samples.iter().filter(|(_, has_failed)| *has_failed).map(|(grid, _)| grid);
    let all_failures_satisfy =
        |predicate: &dyn Fn(&Grid) -> bool| iter_failed_grids().all(predicate);
    let compute_failure_rate = |predicate: &dyn Fn(&Grid) -> bool| {
        let sample_count = samples.iter().filter(|(grid, _)| predicate(grid)).count();
        iter_failed_grids().filter(|grid| predicate(grid)).count() as f64
            / sample_count.max(1) as f64
    };
    let winner = iter_failed_grids().next()?.find_winner();
    if all_failures_satisfy(&|grid| grid.find_winner().is_none() && grid.is_full()) {
        return Some(Bug::new(bugs::DRAW_NOT_SCORED));
    }
    if all_failures_satisfy(&|grid| grid.find_winner().is_some()) {
        if all_failures_satisfy(&|grid| grid.find_winner() == winner)
            && compute_failure_rate(&|grid| grid.find_winner() == winner && !grid.is_full()) == 1.0
        {
            return Some(Bug::new(bugs::ONE_SIDE_WIN));
        } else if all_failures_satisfy(&|grid| {
            (0..LINES.len()).any(|line_index| grid.get_uniform_content(line_index) == Some(None))
        }) {
            return Some(Bug::new(bugs::EMPTY_LINE_HIDES_WIN));
        } else if all_failures_satisfy(&Grid::is_full)
            && compute_failure_rate(&|grid| grid.is_full() && grid.find_winner().is_some()) == 1.0
        {
            return Some(Bug::new(bugs::DRAW_BEFORE_WIN));
        }
    }
    let missing_mask = (0..LINES.len())
        .filter(|&line_index| {
            compute_failure_rate(&|grid| get_winning_line_mask(grid) == 1 << line_index) == 1.0
        })
        .fold(0, |line_mask, line_index| line_mask | 1 << line_index);
    let has_only_missing_lines = |grid: &Grid| {
        grid.find_winner().is_some() && get_winning_line_mask(grid) & !missing_mask == 0
    };
    (missing_mask != u8::MAX && all_failures_satisfy(&has_only_missing_lines))
        .then(|| Bug::from_missing_lines(missing_mask))
}

fn get_winning_line_mask(grid: &Grid) -> u8 {
    let winning_lines = (0..LINES.len())
        .filter(|&line_index| grid.get_uniform_content(line_index).flatten().is_some());
    winning_lines.fold(0, |line_mask, line_index| line_mask | 1 << line_index)
}
