//! Checks a proof of who wins an m,n,k position. It shares no code with the solver and searches
//! for nothing: it follows the steps in the file and tests each. `docs/internals/proofs.md` gives the format.
//!
//! ```
//! // X completes the top row: a `move` step (1) on cell 2.
//! let proof = b"noughts-proof 1\n3,3,3 xx./oo./... x x\n\x11";
//! let proved = noughts_verify::verify(&proof[..])?;
//! assert_eq!(proved.to_string(), "in the game 3,3,3, from xx./oo./... with X to move, X can force a win");
//! # Ok::<(), noughts_verify::Error>(())
//! ```

#![forbid(unsafe_code)]
#![deny(missing_docs)]

mod board;
mod cell_set;
mod defences;
mod delta_list;
mod error;
mod family;
mod fragment;
mod header;
mod line_counts;
mod listener;
mod proved;
mod reader;
mod steps;

pub use error::Error;
/// For the `noughts` program alone, and free to change in any release.
#[doc(hidden)]
pub use fragment::ProofFragment;
#[doc(hidden)]
pub use listener::{Event, Listener};
pub use proved::Proved;

use board::Geometry;
use error::ensure;
use reader::{MemoryLimit, NumberReader};
use std::io::BufRead;
use steps::{Goal, Node};

/// Verifies the proof in `input`, in time and memory proportional to its length.
///
/// The memory limit is 1 GiB plus 10 bytes for each byte read. [`verify_within`] sets another.
///
/// # Errors
///
/// [`Error::Invalid`] if the proof is rejected. [`Error::Io`] and [`Error::OutOfMemory`] mean that
/// it was neither accepted nor rejected.
pub fn verify(input: impl BufRead) -> Result<Proved, Error> {
    verify_with_listener(input, |_| None)
}

/// Like [`verify`], but retains at most `memory` bytes of verified steps.
pub fn verify_within(mut input: impl BufRead, memory: usize) -> Result<Proved, Error> {
    verify_proof(&mut input, MemoryLimit::from_bytes(memory), Box::new(|_| None))
}

/// Like [`verify`], and reports each step to the listener that `create_listener` returns for the
/// claim, if any.
#[doc(hidden)]
pub fn verify_with_listener<'a>(
    mut input: impl BufRead,
    create_listener: impl FnOnce(&Proved) -> Option<Box<Listener<'a>>>,
) -> Result<Proved, Error> {
    verify_proof(&mut input, MemoryLimit::DEFAULT, Box::new(create_listener))
}

type ListenerFactory<'a, 'b> = Box<dyn FnOnce(&Proved) -> Option<Box<Listener<'a>>> + 'b>;

/// It is not generic, so it is compiled in this crate and at this crate's optimisation level.
fn verify_proof<'a>(
    input: &mut dyn BufRead,
    memory_limit: MemoryLimit,
    create_listener: ListenerFactory<'a, '_>,
) -> Result<Proved, Error> {
    let (mut proved, cells_by_side) = header::read_header(input)?;
    let mut reader = NumberReader::new(input, memory_limit);
    let geometry = Geometry::new(proved.cols, proved.rows, proved.k);
    let get_side_index = |side: char| usize::from(side == 'o');
    let (turn, winner) = (get_side_index(proved.turn), proved.winner.map(get_side_index));
    let stones_by_side = cells_by_side.each_ref().map(|cells| cells.iter().copied().collect());
    let has_line = stones_by_side.map(|stones| geometry.has_line(stones));
    let stone_count = cells_by_side[0].len() + cells_by_side[1].len();
    ensure(!has_line[turn], "the side to move already has a line")?;
    if has_line[1 - turn] || stone_count == geometry.area() {
        ensure(
            winner == has_line[1 - turn].then_some(1 - turn),
            "the game is over, with another result",
        )?;
    } else {
        let create_root = |attacker: usize| Node {
            stones: [stones_by_side[attacker], stones_by_side[1 - attacker]],
            mover: usize::from(attacker != turn),
        };
        let attackers = winner.map_or(vec![turn, 1 - turn], |winner| vec![winner]);
        let roots: Vec<_> = attackers.into_iter().map(create_root).collect();
        let goal = Goal { proves_win: winner.is_some(), version: proved.version };
        let mut listener = create_listener(&proved);
        let listener = listener.as_deref_mut().map(|listener| listener as _);
        let summary = steps::verify_roots(geometry, goal, &roots, &mut reader, listener)?;
        proved.steps = summary.step_count;
        proved.covers_smaller_boards =
            stone_count == 0 && winner.is_none() && !summary.uses_prover_lines;
    }
    ensure(!reader.has_bytes()?, "there are bytes after the end of the proof")?;
    Ok(proved)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The default limit, scaled down so that a small proof exceeds its base.
    const SCALED_LIMIT: MemoryLimit = MemoryLimit { base_bytes: 1_000, ..MemoryLimit::DEFAULT };

    #[test]
    fn default_limit_grows_with_the_steps_read() {
        // O replies on cell 0 and X wins on cell 3, many times; then two threats end the step.
        let header = b"noughts-proof 1\n4,2,3 .xx./o... o x\n";
        let steps = [&[5][..], &[1, 25, 0].repeat(2_000), &[12, 0]].concat();
        let proof = [&header[..], &steps].concat();
        let fixed_limit = MemoryLimit::from_bytes(SCALED_LIMIT.base_bytes);
        let verify_under = |limit| verify_proof(&mut &proof[..], limit, Box::new(|_| None));
        assert!(matches!(verify_under(fixed_limit), Err(Error::OutOfMemory)));
        assert_eq!(verify_under(SCALED_LIMIT).unwrap().steps, 2_001);
    }
}
