//! The program's call graph. Calls are resolved by name only, so it is an over-approximation.

use crate::protocol::{Description, Function};
use crate::value::deduplicate;
use noughts_engine::sorting::sort_by_key;
use std::collections::BTreeSet;

/// A function that references one of these names blocks on user input.
const INPUT_NAMES: [&str; 4] = ["input", "raw_input", "prompt", "question"];
/// Names that indicate a graphical user interface.
const UI_NAMES: [&str; 8] =
    ["document", "$", "createCanvas", "useState", "pygame", "mainloop", "Button", "turtle"];

pub struct CallGraph<'a> {
    functions: &'a [Function],
    /// The transitive closure: for each function, the indices of its direct and indirect callees.
    reachable: Vec<BTreeSet<usize>>,
    /// The indices of the functions that belong to a recursive search.
    search_indices: BTreeSet<usize>,
}

impl<'a> CallGraph<'a> {
    pub fn new(description: &'a Description) -> Self {
        let functions = &description.functions[..];
        let indices = 0..functions.len();
        let find_by_names = |names: &[String]| -> Vec<usize> {
            indices.clone().filter(|&index| names.contains(&functions[index].name)).collect()
        };
        let callees: Vec<_> =
            functions.iter().map(|function| find_by_names(&function.read_names)).collect();
        // A search recurses from inside a loop. So does a "play again?" prompt, but that cycle
        // passes through user input.
        let reachable_without_input =
            compute_transitive_closure(&callees, |index| !reads_input(&functions[index]));
        let recurses_in_loop = |&index: &usize| {
            let calls_back = |callee: usize| reachable_without_input[callee].contains(&index);
            !reads_input(&functions[index])
                && find_by_names(&functions[index].loop_read_names).into_iter().any(calls_back)
        };
        let recursive_indices: Vec<usize> = indices.clone().filter(recurses_in_loop).collect();
        let is_in_search_cycle = |index: &usize| {
            recursive_indices.iter().any(|other_index| {
                reachable_without_input[*other_index].contains(index)
                    && reachable_without_input[*index].contains(other_index)
            })
        };
        Self {
            functions,
            search_indices: indices.clone().filter(is_in_search_cycle).collect(),
            reachable: compute_transitive_closure(&callees, |_| true),
        }
    }

    /// Lists the names of the search functions. Includes a counterpart such as `min_value` that a
    /// bug has left outside the recursion.
    pub fn list_search_names(&self) -> Vec<String> {
        let names = self.search_indices.iter().map(|&index| self.functions[index].name.clone());
        let names: Vec<String> = deduplicate(names);
        let calls_search_in_loop = |function: &&Function| {
            !reads_input(function)
                && function.loop_read_names.iter().any(|name| names.contains(name))
        };
        let iter_callers = || self.functions.iter().filter(calls_search_in_loop);
        let counterparts = iter_callers().filter(|counterpart| {
            iter_callers().any(|caller| caller.loop_read_names.contains(&counterpart.name))
        });
        deduplicate(
            names.iter().cloned().chain(counterparts.map(|counterpart| counterpart.name.clone())),
        )
    }

    /// Iterates over the function at `index`, then over its direct and indirect callees.
    pub fn iter_reachable(&self, index: usize) -> impl Iterator<Item = &'a Function> + Clone {
        let other_indices =
            self.reachable[index].iter().filter(move |&&other_index| other_index != index);
        let functions = self.functions;
        std::iter::once(&functions[index])
            .chain(other_indices.map(move |&other_index| &functions[other_index]))
    }

    pub fn can_reach(&self, index: usize, other_index: usize) -> bool {
        self.reachable[index].contains(&other_index)
    }

    pub fn can_reach_search(&self, index: usize) -> bool {
        !self.reachable[index].is_disjoint(&self.search_indices)
    }

    /// Lists the indices of the callable functions, outermost first. If the program has a search,
    /// lists only those that reach it.
    pub fn list_entry_points(&self) -> Vec<usize> {
        let mut entry_indices: Vec<usize> = (0..self.functions.len())
            .filter(|&index| {
                self.functions[index].path.is_some() && self.functions[index].name != "setup"
            })
            .filter(|&index| self.search_indices.is_empty() || self.can_reach_search(index))
            .collect();
        let count_callers = |index: usize| {
            let is_not_callee = |other_index: &usize| !self.can_reach(index, *other_index);
            (0..self.functions.len())
                .filter(is_not_callee)
                .filter(|&other_index| self.functions[other_index].path.is_some())
                .filter(|&other_index| self.can_reach(other_index, index))
                .count()
        };
        sort_by_key(&mut entry_indices, |&index| count_callers(index));
        entry_indices
    }

    /// Whether the search is reachable after startup from code other than the function at `path`
    /// and its callees. True if the program has no search.
    pub fn is_search_used_outside(&self, path: &str) -> bool {
        let entry_index =
            self.functions.iter().position(|function| function.path.as_deref() == Some(path));
        let is_caller = |(index, function): (usize, &Function)| {
            let is_entry_or_callee = entry_index.is_some_and(|entry_index| {
                entry_index == index || self.can_reach(entry_index, index)
            });
            let is_search_callback = |other_index: usize| {
                function.loop_read_names.contains(&self.functions[other_index].name)
                    && self.can_reach_search(other_index)
            };
            let is_called_after_startup = match function.name.as_str() {
                "" => (0..self.functions.len()).any(is_search_callback),
                name => name != "setup",
            };
            !is_entry_or_callee && is_called_after_startup && self.can_reach_search(index)
        };
        self.search_indices.is_empty() || self.functions.iter().enumerate().any(is_caller)
    }

    /// Whether the program has a user interface, which a direct function call leaves uninitialized.
    pub fn has_user_interface(&self) -> bool {
        let mut mentions = self.functions.iter().flat_map(|function| &function.read_names);
        mentions
            .any(|name| INPUT_NAMES.contains(&name.as_str()) || UI_NAMES.contains(&name.as_str()))
    }
}

/// Lists the names of the search functions in `description`, which an adapter should trace.
pub fn list_search_functions(description: &Description) -> Vec<String> {
    CallGraph::new(description).list_search_names()
}

fn reads_input(function: &Function) -> bool {
    function.read_names.iter().any(|name| INPUT_NAMES.contains(&name.as_str()))
}

/// For each function, the functions reachable through one or more edges of `callees`. Only
/// functions that satisfy `is_traversable` are expanded.
fn compute_transitive_closure(
    callees: &[Vec<usize>],
    is_traversable: impl Fn(usize) -> bool,
) -> Vec<BTreeSet<usize>> {
    let traverse_from = |start: usize| {
        let (mut reachable, mut stack) = (BTreeSet::new(), vec![start]);
        while let Some(index) = stack.pop() {
            if is_traversable(index) {
                stack.extend(callees[index].iter().filter(|&&callee| reachable.insert(callee)));
            }
        }
        reachable
    };
    (0..callees.len()).map(traverse_from).collect()
}
