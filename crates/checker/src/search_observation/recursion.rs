//! Extracts the recursions from a call tree.
//!
//! A search may take several calls per ply, as `value` and `max_value` do, or alternate between two
//! functions. Each subset of the functions in a call cycle is therefore a hypothesis about which
//! calls are the search's nodes.

use crate::protocol::CallTree;
use noughts_engine::sorting::sort_by_key;
use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

/// Of a longer cycle, only the functions with the most distinct subtrees can be nodes.
const MAX_CYCLE_LENGTH: usize = 6;
/// More outermost calls than iterative deepening makes on nine moves.
const MAX_CHILD_COUNT: usize = 200;

/// The calls of some mutually recursive functions, with all other calls contracted.
pub struct Recursion {
    /// The outermost calls, as indices into `children`.
    pub roots: Vec<usize>,
    /// The nearest calls below each subtree of the call tree.
    pub children: Vec<Vec<usize>>,
}

impl Recursion {
    /// Contracts `tree` to the calls of `functions`. Each list of calls is truncated after
    /// `MAX_CHILD_COUNT`.
    fn contract(tree: &CallTree, functions: &[usize]) -> Self {
        let collect_calls = |subtrees: &[usize], children: &[Vec<usize>]| {
            let mut calls = Vec::new();
            for &subtree in subtrees {
                if functions.contains(&tree.subtrees[subtree][0]) {
                    calls.push(subtree);
                } else if calls.len() <= MAX_CHILD_COUNT {
                    calls.extend_from_slice(&children[subtree]);
                }
            }
            calls.truncate(MAX_CHILD_COUNT + 1);
            calls
        };
        let mut children = Vec::new();
        for subtree in &tree.subtrees {
            children.push(collect_calls(&subtree[1..], &children));
        }
        Self { roots: collect_calls(&tree.roots, &children), children }
    }

    /// For each of the first `max_depth` depths, the number of calls with each subtree index.
    pub fn count_by_depth(&self, max_depth: usize) -> Vec<BTreeMap<usize, u64>> {
        let mut levels = Vec::new();
        let mut calls: Vec<(usize, u64)> = self.roots.iter().map(|&root| (root, 1)).collect();
        while !calls.is_empty() && levels.len() < max_depth {
            let mut level = BTreeMap::<usize, u64>::new();
            for (subtree, count) in calls {
                let total_count = level.entry(subtree).or_default();
                *total_count = total_count.saturating_add(count);
            }
            calls = Vec::new();
            for (&subtree, &count) in &level {
                calls.extend(self.children[subtree].iter().map(|&child| (child, count)));
            }
            levels.push(level);
        }
        levels
    }

    pub fn is_truncated(&self) -> bool {
        self.roots.len() > MAX_CHILD_COUNT
    }
}

/// Lists the hypotheses for each call cycle in `tree`. Returns `None` if `tree` is malformed.
pub fn list_recursions(tree: &CallTree) -> Option<Vec<Vec<Recursion>>> {
    let is_well_formed = |(index, subtree): (usize, &Vec<usize>)| {
        subtree.split_first().is_some_and(|(_, calls)| calls.iter().all(|&call| call < index))
    };
    if !tree.subtrees.iter().enumerate().all(is_well_formed)
        || tree.roots.iter().any(|&root| root >= tree.subtrees.len())
    {
        return None;
    }
    let list_hypotheses = |mut cycle: Vec<usize>| {
        let count_subtrees =
            |function: usize| tree.subtrees.iter().filter(|subtree| subtree[0] == function).count();
        sort_by_key(&mut cycle, |&function| Reverse(count_subtrees(function)));
        cycle.truncate(MAX_CYCLE_LENGTH);
        let contract_to_subset = |mask: usize| {
            let indices = (0..cycle.len()).filter(|index| mask >> index & 1 == 1);
            Recursion::contract(tree, &indices.map(|index| cycle[index]).collect::<Vec<_>>())
        };
        (1..1 << cycle.len()).map(contract_to_subset).collect()
    };
    Some(find_cycles(tree).into_iter().map(list_hypotheses).collect())
}

/// Finds the strongly connected components of the observed call graph that contain a cycle.
fn find_cycles(tree: &CallTree) -> BTreeSet<Vec<usize>> {
    let mut callees = BTreeMap::<usize, BTreeSet<usize>>::new();
    for subtree in &tree.subtrees {
        let functions = subtree[1..].iter().map(|&call| tree.subtrees[call][0]);
        callees.entry(subtree[0]).or_default().extend(functions);
    }
    let find_reachable = |function: usize| {
        let (mut reachable, mut stack) = (BTreeSet::new(), vec![function]);
        while let Some(caller) = stack.pop() {
            stack.extend(callees[&caller].iter().filter(|&&callee| reachable.insert(callee)));
        }
        (function, reachable)
    };
    let reachable: BTreeMap<_, _> = callees.keys().copied().map(find_reachable).collect();
    let find_component = |(function, reached): (&usize, &BTreeSet<usize>)| -> Vec<usize> {
        reached.iter().copied().filter(|other| reachable[other].contains(function)).collect()
    };
    reachable.iter().map(find_component).filter(|cycle| !cycle.is_empty()).collect()
}
