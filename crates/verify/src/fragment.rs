//! Verifies a proof fragment: a single step, as a job of a long solve writes it.

use crate::board::Geometry;
use crate::cell_set::CellSet;
use crate::error::{Error, ensure};
use crate::reader::{MemoryLimit, NumberReader};
use crate::steps::{self, Goal, Node};

/// A claim about one node. Sets of cells are bit sets in row-major order, 64 cells to a word.
#[derive(Clone, Copy, Debug)]
pub struct ProofFragment {
    /// Columns, rows and k.
    pub size: [usize; 3],
    /// The attacker's stones, and the defender's.
    pub stones: [[u64; 7]; 2],
    /// Whether the attacker is to move.
    pub attacker_moves: bool,
    /// Whether the step proves a win; otherwise it proves that the attacker cannot win.
    pub attacker_wins: bool,
    /// The version of the format that the step is in.
    pub version: u8,
}

impl ProofFragment {
    /// Verifies that `steps` prove the claim, and returns their relevance zone as `[inner, outer]`.
    /// Fails with [`Error::Invalid`] if the claim is malformed or the steps do not prove it.
    pub fn verify(&self, mut steps: &[u8]) -> Result<[[u64; 7]; 2], Error> {
        let [cols, rows, k] = self.size;
        ensure(self.size.iter().all(|size| (1..=20).contains(size)), "there is no such game")?;
        ensure((1..=2).contains(&self.version), "the format's version is not known here")?;
        let (geometry, stones) = (Geometry::new(cols, rows, k), self.stones.map(CellSet));
        let is_valid_side = |side: &CellSet<7>| {
            side.iter().all(|cell| cell < geometry.area()) && !geometry.has_line(*side)
        };
        ensure(
            !stones[0].intersects(stones[1]) && stones.iter().all(is_valid_side),
            "the stones make no unfinished position",
        )?;
        let node = Node { stones, mover: usize::from(!self.attacker_moves) };
        let goal = Goal { proves_win: self.attacker_wins, version: self.version };
        let mut reader = NumberReader::new(&mut steps, MemoryLimit::from_bytes(usize::MAX));
        let zone = steps::verify_roots(geometry, goal, &[node], &mut reader, None)?.last_zone;
        ensure(!reader.has_bytes()?, "there are bytes after the end of the step")?;
        Ok([zone.inner.0, zone.outer.0])
    }
}
