//! VCF (victory by continuous fours), generalized to any k: each attacking move threatens an
//! immediate win, so the defender's reply is forced, until a double threat wins. Only the
//! attacker's moves are restricted, so the search is sound but incomplete.

use super::zone::Zone;
use crate::bits::BitSet;
use crate::solver::dfpn::geometry::Geometry;
use crate::solver::dfpn::node::Node;

/// Returns the first move and the relevance zone of a VCF win for the side to move, which must have
/// no immediate win. A sequence continues only along `linked_lines`, and visits at most
/// `remaining_steps` positions.
#[multiversion::multiversion(targets("x86_64+avx2+bmi1+bmi2+popcnt"))]
pub fn find_vcf<const C: usize, const L: usize>(
    geometry: &Geometry<C, L>,
    node: &Node<C, L>,
    linked_lines: &BitSet<L>,
    remaining_steps: &mut u32,
) -> Option<(usize, Zone<C>)> {
    let mover = node.key.mover();
    debug_assert!(!node.can_win_in_one(mover), "the mover must have no immediate win");
    // A stone on one of these lines makes a threat.
    let two_gap_lines = node.find_lines_with_gaps(mover, 2);
    let [covered_once, covered_twice] =
        geometry.collect_cells_by_multiplicity(two_gap_lines).map(|cells| cells & node.empty);
    if covered_once.is_empty() {
        return None;
    }
    // A block can make a counter-threat, and then the attacker must play there.
    let counter_threats = node.find_gap_cells(geometry, mover ^ 1, 1);
    let candidates = match counter_threats.len() {
        0 => (geometry.collect_cells(two_gap_lines & *linked_lines) & node.empty) | covered_twice,
        1 => covered_once & counter_threats,
        _ => return None,
    };
    let find_threats_after = |cell: usize| {
        (geometry.collect_cells(two_gap_lines & geometry.cell_lines[cell]) & node.empty)
            .without(cell)
    };
    // Two threats at once win.
    for cell in candidates & covered_twice {
        let mut threats = find_threats_after(cell).into_iter();
        if let (Some(first_threat), Some(second_threat)) = (threats.next(), threats.next()) {
            let zone = Zone::from_counter_threats(geometry, &node.with_move(geometry, cell));
            return Some((cell, zone.with(cell).with(first_threat).with(second_threat)));
        }
    }
    // Try a single threat only if it prepares another, or also blocks a counter-threat.
    let three_gap_lines = node.find_lines_with_gaps(mover, 3);
    for cell in candidates {
        if *remaining_steps == 0 {
            break;
        }
        if counter_threats.is_empty() && (three_gap_lines & geometry.cell_lines[cell]).is_empty() {
            continue;
        }
        *remaining_steps -= 1;
        let block = find_threats_after(cell).first()?;
        let after_threat = node.with_move(geometry, cell);
        let after_block = after_threat.with_move(geometry, block);
        let linked_lines = if counter_threats.is_empty() {
            geometry.cell_lines[cell]
        } else {
            *linked_lines | geometry.cell_lines[cell]
        };
        if let Some((_, zone)) = find_vcf(geometry, &after_block, &linked_lines, remaining_steps) {
            let zone = zone.join(Zone::from_counter_threats(geometry, &after_threat));
            return Some((cell, zone.with(cell).with(block)));
        }
    }
    None
}
