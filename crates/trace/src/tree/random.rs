//! Generates random trees. Practice seeds depend on the order of the calls to `rng`.

/// Returns the text of a tree of `depth` levels whose inner nodes have two or three children. If
/// `is_unbalanced`, some branches end early.
pub fn generate_random_tree(rng: &mut fastrand::Rng, depth: usize, is_unbalanced: bool) -> String {
    if depth == 0 {
        return rng.i32(-9..=20).to_string();
    }
    // Three children are less likely near the root, where they widen the tree most.
    let ternary_odds = if depth > 2 { 4 } else { 2 };
    let child_count = if rng.u32(..ternary_odds) == 0 { 3 } else { 2 };
    let mut children = Vec::new();
    for child_index in 0..child_count {
        let ends_early = is_unbalanced && child_index > 0 && rng.u32(..5) == 0;
        children.push(generate_random_tree(
            rng,
            if ends_early { 0 } else { depth - 1 },
            is_unbalanced,
        ));
    }
    format!("[{}]", children.join(","))
}

/// Returns the text of a complete tree of `depth` levels with `branching_factor` children per node,
/// in which every second level has chance nodes. `branching_factor` must be from 2 to 20.
pub fn generate_chance_tree(
    rng: &mut fastrand::Rng,
    depth: usize,
    branching_factor: usize,
) -> String {
    generate_chance_subtree(rng, depth, branching_factor, false)
}

fn generate_chance_subtree(
    rng: &mut fastrand::Rng,
    depth: usize,
    branching_factor: usize,
    is_chance_node: bool,
) -> String {
    if depth == 0 {
        return rng.i32(-9..=20).to_string();
    }
    let mut children: Vec<String> = (0..branching_factor)
        .map(|_| generate_chance_subtree(rng, depth - 1, branching_factor, !is_chance_node))
        .collect();
    if is_chance_node {
        // Tenths keep the arithmetic short. Cuts at distinct points make each probability positive.
        let denominator = if branching_factor <= 5 { 10 } else { 20 };
        let mut cuts: Vec<u32> = (1..denominator).collect();
        shuffle_portably(rng, &mut cuts);
        cuts.truncate(branching_factor - 1);
        cuts.extend([0, denominator]);
        cuts.sort_unstable();
        for (child, ends) in children.iter_mut().zip(cuts.windows(2)) {
            *child = format!("({},{child})", f64::from(ends[1] - ends[0]) / f64::from(denominator));
        }
    }
    format!("[{}]", children.join(","))
}

/// Shuffles `items`. `Rng::shuffle` draws a `usize`, and so gives another order in WebAssembly.
pub fn shuffle_portably<T>(rng: &mut fastrand::Rng, items: &mut [T]) {
    for index in 1..items.len() {
        items.swap(index, rng.u32(..=index as u32) as usize);
    }
}
