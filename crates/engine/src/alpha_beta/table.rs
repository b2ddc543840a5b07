//! The transposition table of the alpha-beta search. Keys are hashes, so collisions are possible;
//! they can affect only an estimate.

use super::score::DECISIVE_SCORE;

/// Each bucket has two 16-byte slots, for a total of 4 MiB.
const BUCKET_COUNT: usize = 1 << 17;
pub const NO_MOVE: u16 = u16::MAX;
/// The infinite upper bound. Its negation is the infinite lower bound.
pub const UNBOUNDED: i16 = i16::MAX;

#[derive(Clone, Copy, Default)]
pub struct Entry {
    /// Bounds on the score. Win distances are relative to the node, not to the root.
    pub lower_bound: i16,
    pub upper_bound: i16,
    pub depth: i16,
    pub best_move: u16,
}

impl Entry {
    /// Returns a score if the stored bounds lie outside the window from `alpha` to `beta`.
    pub fn find_cutoff_score(&self, alpha: i32, beta: i32, ply: usize) -> Option<i32> {
        let lower_bound = adjust_win_distance(self.lower_bound.into(), -(ply as i32));
        let upper_bound = adjust_win_distance(self.upper_bound.into(), -(ply as i32));
        if lower_bound >= beta {
            Some(lower_bound)
        } else {
            (upper_bound <= alpha).then_some(upper_bound)
        }
    }
}

/// Converts a root-relative `score` found at `ply` to a node-relative score.
pub fn to_table_score(score: i32, ply: usize) -> i16 {
    adjust_win_distance(score, ply as i32) as i16
}

/// Increases the magnitude of a decisive `score` by `plies`.
fn adjust_win_distance(score: i32, plies: i32) -> i32 {
    if score.abs() > DECISIVE_SCORE { score + plies * score.signum() } else { score }
}

#[derive(Clone, Copy, Default)]
struct Slot {
    /// The high 32 bits of the key. The low bits select the bucket.
    signature: u32,
    /// The number of stones at the root of the search that wrote the entry.
    age: u32,
    entry: Entry,
}

/// A depth-preferred slot for the current search, and an always-replace slot.
#[derive(Clone, Copy, Default)]
#[repr(align(32))]
struct Bucket([Slot; 2]);

#[derive(Default)]
pub struct Table {
    buckets: Vec<Bucket>,
    /// The number of stones at the root.
    pub age: u32,
}

impl Table {
    pub fn new() -> Self {
        Self { buckets: vec![Bucket::default(); BUCKET_COUNT], age: 0 }
    }

    pub fn get(&self, key: u64) -> Option<Entry> {
        let Bucket(slots) = &self.buckets[key as usize % BUCKET_COUNT];
        slots.iter().find(|slot| slot.signature == compute_signature(key)).map(|slot| slot.entry)
    }

    pub fn put(&mut self, key: u64, entry: Entry) {
        let Bucket([depth_preferred, always_replace]) =
            &mut self.buckets[key as usize % BUCKET_COUNT];
        let slot = Slot { signature: compute_signature(key), age: self.age, entry };
        if depth_preferred.signature == slot.signature {
            *depth_preferred = slot;
        } else if depth_preferred.age != self.age || depth_preferred.entry.depth <= entry.depth {
            *always_replace = std::mem::replace(depth_preferred, slot);
        } else {
            *always_replace = slot;
        }
    }
}

/// Returns a nonzero signature of `key`. Zero marks an unused slot.
fn compute_signature(key: u64) -> u32 {
    (key >> 32) as u32 | 1
}
