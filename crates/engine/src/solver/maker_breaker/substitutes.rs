//! Substitute cells, which let one pairing refute many attacks.
//!
//! A pair's *substitute* ("stand-in" in the proof format) is a third cell on all the lines that the
//! pair blocks. If the attacker takes a cell of the pair, the substitute replaces it. A substitute
//! may belong to a pair that received its own substitute earlier, so the chain of replacements ends
//! at an unpaired cell. One block and one pairing thus refute every attack except those on the
//! pairs with no substitute.

use super::game::Game;
use super::hypergraph::Hypergraph;
use crate::bits::BitSet;

/// Moves the `pairs` that have a substitute to the front, in dependency order, and stores their
/// substitutes in `substitutes`. Returns the cells of the other pairs.
#[inline(always)]
pub fn assign_substitutes<const C: usize, const L: usize>(
    hypergraph: &Hypergraph<C, L>,
    game: &Game<C, L>,
    pairs: &mut [BitSet<C>],
    substitutes: &mut Vec<BitSet<C>>,
) -> BitSet<C> {
    let (mut lines, mut fixed_cells) = (game.lines, BitSet::EMPTY);
    substitutes.clear();
    for &pair in pairs.iter() {
        let blocked_lines = hypergraph.filter_lines_containing(pair, lines);
        substitutes.push(hypergraph.find_common_cells(blocked_lines, game.cells));
        lines -= blocked_lines;
        fixed_cells |= pair;
    }
    debug_assert!(lines.is_empty(), "every line must contain a pair");
    let mut substituted_count = 0;
    loop {
        let previous_count = substituted_count;
        for index in previous_count..pairs.len() {
            if let Some(cell) = (substitutes[index] - fixed_cells).first() {
                fixed_cells -= pairs[index];
                pairs.swap(substituted_count, index);
                substitutes[index] = substitutes[substituted_count];
                substitutes[substituted_count] = BitSet::from_index(cell);
                substituted_count += 1;
            }
        }
        if substituted_count == previous_count {
            substitutes.truncate(substituted_count);
            return fixed_cells;
        }
    }
}
