//! The network's input features for a kernel. Each is scaled to the order of 1.

use super::game::Game;
use super::hypergraph::Hypergraph;
use super::matching::Matching;
use super::network::Features;
use super::potentials::{CellPotentials, LINE_WEIGHTS};
use crate::bits::BitSet;

const SIZE_CLASS_COUNT: usize = LINE_WEIGHTS.len();

/// Returns the features of the kernel `game`. `matching` must have been computed for `game`.
#[inline(always)]
pub fn extract_features<const C: usize, const L: usize>(
    hypergraph: &Hypergraph<C, L>,
    game: &Game<C, L>,
    matching: &Matching<C>,
) -> Features {
    // Indexed by the number of free cells in a line: the line count, and the cells covered once and
    // twice.
    let mut line_counts = [0_u16; SIZE_CLASS_COUNT];
    let (mut covered_once, mut covered_twice) =
        ([BitSet::<C>::EMPTY; SIZE_CLASS_COUNT], [BitSet::<C>::EMPTY; SIZE_CLASS_COUNT]);
    // A run is a sequence of overlapping collinear lines. These are the cells in 1, 2 and 3 runs.
    let [mut covered, mut crossed_twice, mut crossed_thrice, mut previous_gaps] =
        [BitSet::EMPTY; 4];
    let (mut run_count, mut potential) = (0_u16, 0);
    for line in game.lines {
        let gaps = game.get_free_cells(hypergraph, line);
        let size = gaps.len().min(SIZE_CLASS_COUNT - 1);
        line_counts[size] += 1;
        potential += u32::from(LINE_WEIGHTS[size]);
        covered_twice[size] |= covered_once[size] & gaps;
        covered_once[size] |= gaps;
        let continues_run = (gaps & previous_gaps).len() >= 2;
        let new_cells = if continues_run { gaps - previous_gaps } else { gaps };
        run_count += u16::from(!continues_run);
        crossed_thrice |= crossed_twice & new_cells;
        crossed_twice |= covered & new_cells;
        covered |= new_cells;
        previous_gaps = gaps;
    }
    let potentials = CellPotentials::from_game(hypergraph, game);
    let (mut max_potential, mut second_potential, mut sum_of_squares, mut sum_of_cubes) =
        (0, 0, 0, 0);
    for cell in crossed_twice {
        let weight = i64::from(potentials.get(cell));
        second_potential = second_potential.max(weight.min(max_potential));
        max_potential = max_potential.max(weight);
        sum_of_squares += weight * weight;
        sum_of_cubes += weight * weight * weight;
    }
    let contention = matching.compute_contention();
    let groups = matching.groups.iter();
    let minimal_core_count =
        groups.filter(|group| matching.is_contested(group) & (group.core.len() == 2)).count();
    let count_cells = |cells: BitSet<C>| cells.len() as f32;
    let scale_count = |cells: BitSet<C>| count_cells(cells).sqrt() / 2.0;
    [
        (matching.deficiency as f32).sqrt(),
        matching.deficiency as f32 / 4.0,
        scale_count(game.cells),
        scale_count(crossed_twice),
        scale_count(crossed_thrice),
        scale_count(matching.contested & game.cells),
        f32::from(run_count).sqrt(),
        f32::from(line_counts[2]),
        f32::from(line_counts[3]) / 3.0,
        f32::from(line_counts[4]) / 8.0,
        f32::from(line_counts[5]) / 16.0,
        potential as f32 / 128.0,
        max_potential as f32 / 64.0,
        second_potential as f32 / 64.0,
        (sum_of_squares as f32).sqrt() / 128.0,
        (sum_of_cubes as f32).sqrt() / 1024.0,
        count_cells(covered_once[2] & covered_once[3]),
        count_cells(covered_twice[3]) / 3.0,
        count_cells(covered_once[3] & covered_once[4] & crossed_twice) / 4.0,
        count_cells(covered_twice[4] & crossed_twice) / 8.0,
        scale_count(contention[1]),
        scale_count(contention[2]),
        scale_count(contention[3]),
        minimal_core_count as f32 / 4.0,
    ]
}
