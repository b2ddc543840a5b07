//! Line patterns: what a stone on an empty cell would form in one direction, for any k.

use std::collections::HashMap;
use std::sync::OnceLock;

/// The names follow gomoku, but count missing stones: a "four" needs one more, and a "three" two.
/// An open pattern has space at both ends, and a wide pattern has additional space.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Pattern {
    Dead,
    One,
    OpenOne,
    Two,
    OpenTwo,
    WideTwo,
    WidestTwo,
    Three,
    OpenThree,
    WideThree,
    Four,
    OpenFour,
    Five,
}

pub const PATTERN_COUNT: usize = Pattern::Five as usize + 1;

/// For each run of `k` cells through the centre of a window of 2k − 1 cells, yields the mask of its
/// empty cells after playing the centre, or `None` if it contains one of `blocked_cells`.
pub fn compute_gap_masks(
    own_stones: u64,
    blocked_cells: u64,
    k: usize,
) -> impl Iterator<Item = Option<u64>> + Clone {
    let runs = (0..k).map(move |start| ((1 << k) - 1) << start);
    runs.map(move |run| (run & blocked_cells == 0).then_some(run & !own_stones & !(1 << (k - 1))))
}

fn classify_window(own_stones: u64, blocked_cells: u64, k: usize) -> Pattern {
    let runs = compute_gap_masks(own_stones, blocked_cells, k);
    let Some(min_gap_count) = runs.clone().flatten().map(u64::count_ones).min() else {
        return Pattern::Dead;
    };
    let best_runs = runs.map(|run| run.filter(|gap_mask| gap_mask.count_ones() == min_gap_count));
    let neighbours = best_runs.clone().zip(best_runs.clone().skip(1));
    let openness = neighbours.filter(|pair| matches!(pair, (Some(a), Some(b)) if a != b)).count();
    match (min_gap_count, openness) {
        (0, _) => Pattern::Five,
        (1, _)
            if best_runs.flatten().fold(0, |union, gap_mask| union | gap_mask).count_ones() > 1 =>
        {
            Pattern::OpenFour
        }
        (1, _) => Pattern::Four,
        (2, 0) => Pattern::Three,
        (2, 1) => Pattern::OpenThree,
        (2, _) => Pattern::WideThree,
        (3, 0) => Pattern::Two,
        (3, 1) => Pattern::OpenTwo,
        (3, 2) => Pattern::WideTwo,
        (3, _) => Pattern::WidestTwo,
        (_, 1..) if min_gap_count == 4 || min_gap_count as usize + 1 < k => Pattern::OpenOne,
        _ => Pattern::One,
    }
}

/// Returns X's pattern in the low four bits and O's in the high four bits.
fn classify_both_sides([x, o]: [u64; 2], k: usize) -> u8 {
    classify_window(x, o, k) as u8 | (classify_window(o, x, k) as u8) << 4
}

/// The largest k with a precomputed table, and the window width for that k.
const MAX_TABULATED_K: usize = 5;
const TABLE_WINDOW_WIDTH: usize = 2 * MAX_TABULATED_K - 1;

/// Both sides' patterns for every window with an empty centre.
pub struct PatternTable(Box<[u8; 1 << (2 * TABLE_WINDOW_WIDTH)]>);

impl PatternTable {
    fn new(k: usize) -> Self {
        let (full_mask, middle) = ((1 << (2 * k - 1)) - 1, 1_u64 << (k - 1));
        let mut table = vec![0; 1 << (2 * TABLE_WINDOW_WIDTH)];
        let stone_masks = (0..=full_mask).filter(|stones| stones & middle == 0);
        for x in stone_masks.clone() {
            for o in stone_masks.clone() {
                // Off-board cells occur only at the ends, so the on-board cells must be contiguous.
                let on_board_mask = full_mask & !(x & o);
                if ((on_board_mask >> on_board_mask.trailing_zeros()) + 1).is_power_of_two() {
                    table[Self::compute_index([x, o])] = classify_both_sides([x, o], k);
                }
            }
        }
        Self(table.try_into().expect("the vector has the array's length"))
    }

    #[inline(always)]
    pub fn get(&self, window: [u64; 2]) -> u8 {
        self.0[Self::compute_index(window)]
    }

    /// The modulo does not change the value; it eliminates a bounds check.
    #[inline(always)]
    fn compute_index([x, o]: [u64; 2]) -> usize {
        (x << TABLE_WINDOW_WIDTH | o) as usize % (1 << (2 * TABLE_WINDOW_WIDTH))
    }
}

/// Maps a window to both sides' patterns, by a precomputed table for small k and otherwise by a
/// cache. An off-board cell is encoded as a stone of both sides.
pub struct PatternCache {
    k: usize,
    pub table: Option<&'static PatternTable>,
    cache: HashMap<[u64; 2], u8>,
}

impl PatternCache {
    const MAX_CACHE_SIZE: usize = 100_000;

    pub fn new(k: usize) -> Self {
        static TABLES: [OnceLock<PatternTable>; MAX_TABULATED_K] =
            [const { OnceLock::new() }; MAX_TABULATED_K];
        let table = TABLES.get(k - 1).map(|table| table.get_or_init(|| PatternTable::new(k)));
        Self { k, table, cache: HashMap::new() }
    }

    /// Returns X's pattern in the low four bits and O's in the high four. The centre must be empty.
    #[inline(always)]
    pub fn get(&mut self, [x, o]: [u64; 2]) -> u8 {
        match self.table {
            Some(table) => table.get([x, o]),
            None => self.classify_cached(x, o),
        }
    }

    #[cold]
    fn classify_cached(&mut self, x: u64, o: u64) -> u8 {
        if self.cache.len() >= Self::MAX_CACHE_SIZE {
            self.cache.clear();
        }
        *self.cache.entry([x, o]).or_insert_with(|| classify_both_sides([x, o], self.k))
    }
}
