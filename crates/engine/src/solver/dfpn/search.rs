//! The df-pn main loop. It descends into the child with the minimum weighted proof number, until
//! that exceeds the runner-up's by a factor, or the node's numbers reach their thresholds. Each
//! stack frame stores its children's numbers, and its thresholds only increase, so the search
//! terminates regardless of table evictions.

use super::expand::{self, NodeExpander};
use super::node::Node;
use super::numbers::ProofNumbers;
use super::ordering::{self, Child};
use super::parallel::SearchThread;
use super::selection::ChildSummary;
use super::state::{State, StateTable, Status};
use crate::bits::BitSet;

/// After this many nodes, a frame merges its state with the table after every child.
const MIN_NODES_TO_SHARE: u32 = 32;

/// One thread's search.
pub struct Search<'a, const C: usize, const L: usize> {
    pub expander: NodeExpander<'a, C, L>,
    pub table: &'a StateTable<C>,
    pub thread: SearchThread<'a, C>,
    /// A stack of the children of every node on the current path.
    children: Vec<Child>,
    /// Reusable heap nodes. On the stack, 400 plies of the largest board would overflow.
    node_pool: Vec<Box<Node<C, L>>>,
}

/// Searches `node`, which must have no complete line. The returned state is one of:
///
/// * Solved: a proven result, independent of `thresholds`.
/// * Open, with a proof or disproof number at or above its threshold: the most-proving node is now
///   in another subtree.
/// * Open, because this thread must stop.
///
/// `is_contended` indicates that another thread is searching the same node.
#[multiversion::multiversion(targets("x86_64+avx2+bmi1+bmi2+popcnt"))]
pub fn search_node<const C: usize, const L: usize>(
    search: &mut Search<C, L>,
    node: &Node<C, L>,
    thresholds: ProofNumbers,
    mut is_contended: bool,
) -> State<C> {
    debug_assert!(!node.is_won(), "the search never plays a winning move");
    debug_assert!(ProofNumbers::ZERO.are_below(thresholds), "the thresholds leave room to search");
    let initial_node_count =
        search.thread.count_node(search.table, std::mem::take(&mut search.expander.step_count));
    let mut state = match search.table.get(&node.key) {
        Some(cached_entry)
            if !cached_entry.is_open() || !cached_entry.numbers.are_below(thresholds) =>
        {
            return cached_entry;
        }
        Some(cached_entry) => cached_entry,
        None => expand::evaluate_node(&mut search.expander, node),
    };
    if state.is_open() {
        let first_child = search.children.len();
        let stabilizer = search.expand_children(node, &mut state);
        let mut child = search.allocate_node(node);
        while state.is_open() && !state.moves.is_empty() {
            let busy_moves =
                if is_contended { search.thread.find_busy_moves(&node.key) } else { BitSet::EMPTY };
            let Some((index, child_thresholds)) =
                search.select_child(&mut state, first_child, thresholds, busy_moves)
            else {
                break;
            };
            let cell = search.children[index].cell.into();
            *child = *node;
            child.play(search.expander.geometry, cell);
            search.thread.enter_move(&node.key, cell);
            let child_state = search_node(
                search,
                &child,
                child_thresholds.to_opponent_view(),
                busy_moves.contains(cell),
            );
            let is_obsolete = search.thread.leave_move();
            search.apply_child_state(node, &mut state, index, &child_state, stabilizer);
            is_contended |= search.thread.is_parallel()
                && search.thread.count_nodes_since(initial_node_count) > MIN_NODES_TO_SHARE;
            if is_contended || is_obsolete {
                search.table.merge_and_store(&node.key, &mut state, 0);
            }
        }
        if state.is_open() && state.moves.is_empty() {
            state = state.compute_failure(search.expander.geometry, node);
        }
        search.node_pool.push(child);
        search.children.truncate(first_child);
    }
    search.table.merge_and_store(
        &node.key,
        &mut state,
        search.thread.count_nodes_since(initial_node_count),
    );
    state
}

impl<'a, const C: usize, const L: usize> Search<'a, C, L> {
    pub fn new(
        expander: NodeExpander<'a, C, L>,
        table: &'a StateTable<C>,
        thread: SearchThread<'a, C>,
    ) -> Self {
        Self { expander, table, thread, children: Vec::new(), node_pool: Vec::new() }
    }

    /// Searches until `node` is solved or the thread must stop.
    #[inline(never)]
    pub fn solve_node(&mut self, node: &Node<C, L>) -> State<C> {
        search_node(self, node, ProofNumbers::UNBOUNDED, self.thread.is_parallel())
    }

    #[inline(never)]
    fn allocate_node(&mut self, template: &Node<C, L>) -> Box<Node<C, L>> {
        self.node_pool.pop().unwrap_or_else(|| Box::new(*template))
    }

    /// Pushes one child for each symmetry class of moves, and returns the node's stabilizer.
    #[inline(always)]
    fn expand_children(&mut self, node: &Node<C, L>, state: &mut State<C>) -> BitSet<1> {
        let geometry = self.expander.geometry;
        let first_child = self.children.len();
        let uses_symmetry = self.expander.pruning_options.symmetry && state.moves.len() > 1;
        let stabilizer =
            if uses_symmetry { geometry.find_stabilizer(&node.key.stones) } else { BitSet::EMPTY };
        state.apply_symmetries(geometry, stabilizer);
        let mut canonical_moves = state.moves;
        for symmetry in stabilizer {
            let image = |cell: usize| usize::from(geometry.symmetries[symmetry][cell]);
            canonical_moves =
                canonical_moves.into_iter().filter(|&cell| image(cell) >= cell).collect();
        }
        ordering::create_children(&mut self.expander, node, &canonical_moves, &mut self.children);
        for index in first_child..self.children.len() {
            let cell = self.children[index].cell.into();
            if state.tried.contains(cell)
                && state.moves.contains(cell)
                && let Some(child_state) = self.table.get(&node.key.with_move(cell))
            {
                self.apply_child_state(node, state, index, &child_state, stabilizer);
            }
        }
        stabilizer
    }

    /// Updates `state` with `child_state`, the state of the child at `index`.
    #[inline(always)]
    fn apply_child_state(
        &mut self,
        node: &Node<C, L>,
        state: &mut State<C>,
        index: usize,
        child_state: &State<C>,
        stabilizer: BitSet<1>,
    ) {
        let cell = usize::from(self.children[index].cell);
        match child_state.status {
            Status::Open => {
                state.tried = state.tried.with(cell);
                self.children[index].numbers = child_state.numbers.to_opponent_view();
            }
            Status::Fails => *state = State::from_success(cell, child_state.zone),
            Status::Succeeds(_) => {
                state.refute_move(node, cell, child_state.zone);
                state.apply_symmetries(self.expander.geometry, stabilizer);
            }
        }
    }

    /// Updates `state.numbers`, and returns the child to search with its thresholds, or `None` if
    /// the node must return. The node's children start at index `first_child`.
    #[inline(always)]
    fn select_child(
        &mut self,
        state: &mut State<C>,
        first_child: usize,
        thresholds: ProofNumbers,
        busy_moves: BitSet<C>,
    ) -> Option<(usize, ProofNumbers)> {
        let summary = ChildSummary::from_children(&mut self.children, first_child, &state.moves);
        state.numbers = summary.numbers;
        if !state.numbers.are_below(thresholds) || self.thread.should_stop() {
            return None;
        }
        let selected = summary.select_child(&self.children, first_child, thresholds, busy_moves);
        Some((
            selected.index,
            summary.compute_child_thresholds(&selected, self.children[selected.index], thresholds),
        ))
    }
}
