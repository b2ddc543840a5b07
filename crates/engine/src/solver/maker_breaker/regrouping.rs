//! Local search for a grouping with a smaller deficiency. Splitting a group enlarges both cores,
//! but requires one more pair. For any grouping, a matching with zero deficiency is a pairing.

use super::matching::Matching;
use fastrand::Rng;

/// The maximum number of changes that `run_hill_climbing` tries.
const MAX_ATTEMPT_COUNT: u32 = 12;

/// Applies promising changes to `matching` while they reduce its deficiency.
#[inline(always)]
pub fn run_hill_climbing<const C: usize>(matching: &mut Matching<C>) {
    let mut remaining_attempts = MAX_ATTEMPT_COUNT;
    while matching.deficiency > 0 && try_improve(matching, &mut remaining_attempts) {}
}

#[inline(always)]
fn try_improve<const C: usize>(matching: &mut Matching<C>, remaining_attempts: &mut u32) -> bool {
    let reachable_cells = matching.find_reachable_cells();
    for index in 0..matching.groups.len() {
        let group = matching.groups[index];
        if !matching.is_contested(&group) {
            continue;
        }
        let line_range = group.line_range();
        let can_widen = !(group.span & reachable_cells).is_empty();
        // The value `line_range.start` denotes merging the group with the next one.
        for split_index in
            line_range.start..if can_widen { line_range.end } else { line_range.start + 1 }
        {
            let next_group = matching.groups.get(index + 1);
            let change = if split_index == line_range.start {
                let can_merge = next_group.is_some_and(|next_group| {
                    matching.is_contested(next_group) && (next_group.core & group.core).len() >= 2
                });
                can_merge.then_some((index..index + 2, None))
            } else {
                let (head, tail) = (
                    matching.compute_core(line_range.start..split_index),
                    matching.compute_core(split_index..line_range.end),
                );
                let (head_gain, tail_gain) =
                    ((head & reachable_cells).len(), (tail & reachable_cells).len());
                let previous_group = matching.groups.get(index.wrapping_sub(1));
                if tail_gain > 0
                    && previous_group.is_some_and(|neighbour| (neighbour.core & head).len() >= 2)
                {
                    Some((index - 1..index + 1, Some(split_index)))
                } else if head_gain > 0
                    && next_group.is_some_and(|neighbour| (neighbour.core & tail).len() >= 2)
                {
                    Some((index..index + 2, Some(split_index)))
                } else {
                    is_split_profitable(head_gain, tail_gain)
                        .then_some((index..index + 1, Some(split_index)))
                }
            };
            let Some((groups, split_index)) = change else { continue };
            if *remaining_attempts == 0 {
                return false;
            }
            *remaining_attempts -= 1;
            if matching.try_split(groups, split_index, matching.deficiency) {
                return true;
            }
        }
    }
    false
}

/// A new pair consumes two cells, so a split must gain at least three uncontested cells.
#[inline(always)]
fn is_split_profitable(head_gain: usize, tail_gain: usize) -> bool {
    head_gain.min(2) + tail_gain.min(2) > 2
}

/// Tries `step_count` random changes, and accepts those that do not increase the deficiency, to
/// escape plateaus.
#[multiversion::multiversion(targets("x86_64+avx2+bmi1+bmi2+popcnt"))]
pub fn run_random_walk<const C: usize>(matching: &mut Matching<C>, step_count: u32, rng: &mut Rng) {
    for _ in 0..step_count {
        if matching.deficiency == 0 {
            return;
        }
        let index = rng.u32(..matching.groups.len() as u32) as usize;
        let group = matching.groups[index];
        let next_group = matching.groups.get(index + 1);
        let next_group =
            next_group.filter(|next_group| (next_group.span & group.span).len() >= 2 && rng.bool());
        let groups = index..index + 1 + usize::from(next_group.is_some());
        let (start, end) =
            (group.line_range().start, next_group.unwrap_or(&group).line_range().end);
        let split_index = if next_group
            .is_some_and(|next_group| (next_group.core & group.core).len() >= 2)
            && rng.bool()
        {
            None
        } else if end - start >= 3 && (next_group.is_some() || matching.is_contested(&group)) {
            let split_index = rng.u32(start as u32 + 1..end as u32) as usize;
            let (head, tail) = (
                matching.compute_core(start..split_index),
                matching.compute_core(split_index..end),
            );
            let is_useful = match next_group {
                Some(_) => {
                    split_index != group.line_range().end && head.len() >= 2 && tail.len() >= 2
                }
                None => is_split_profitable(
                    (head - matching.contested).len(),
                    (tail - matching.contested).len(),
                ),
            };
            if !is_useful {
                continue;
            }
            Some(split_index)
        } else {
            continue;
        };
        matching.try_split(groups, split_index, matching.deficiency + 1);
    }
}
