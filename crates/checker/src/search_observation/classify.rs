//! Classifies one turn's call tree, by comparing its branching with the number of legal moves.

use super::game_tree::{Deduplication, count_nodes_by_ply};
use super::recursion::{Recursion, list_recursions};
use crate::oracle::Grid;
use crate::protocol::CallTree;
use noughts_engine::Side;
use std::collections::BTreeMap;

/// A turn with more operations could contain a search that is iterative, or in a library.
const MAX_RULE_OPERATION_COUNT: u64 = 20_000;
/// A recursive copy of a board has three levels. A deeper recursion could be a faulty search.
const MAX_RULE_RECURSION_DEPTH: usize = 3;
/// The search's outermost calls are on the root, on its children or on its grandchildren.
const MAX_FIRST_PLY: usize = 2;

/// What one turn shows, from the weakest evidence to the strongest. Each number is a node count.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Finding {
    NoSearch,
    Unknown,
    /// Moves were skipped, but a transposition table can account for all of them.
    NoCutoff(u64),
    Exhaustive(u64),
    Cutoff(u64),
}

impl Finding {
    pub fn get_node_count(self) -> Option<u64> {
        match self {
            Self::NoSearch | Self::Unknown => None,
            Self::NoCutoff(count) | Self::Exhaustive(count) | Self::Cutoff(count) => Some(count),
        }
    }
}

/// Classifies `tree`, which was recorded while the program chose a move for `turn` in `root`.
pub fn classify_turn(tree: &CallTree, root: Grid, turn: Side) -> Finding {
    let Some(cycles) = list_recursions(tree) else { return Finding::Unknown };
    let is_deep = |recursion: &Recursion| {
        recursion.count_by_depth(MAX_RULE_RECURSION_DEPTH + 1).len() > MAX_RULE_RECURSION_DEPTH
    };
    let is_trivial =
        tree.operation_count <= MAX_RULE_OPERATION_COUNT && !cycles.iter().flatten().any(is_deep);
    // One cycle may build the whole game tree, which another then searches with cutoffs.
    let findings = cycles.iter().filter_map(|hypotheses| classify_cycle(hypotheses, root, turn));
    findings.max().unwrap_or(if is_trivial { Finding::NoSearch } else { Finding::Unknown })
}

/// A wrong hypothesis can make an exhaustive search appear pruned, but not the reverse, so any
/// hypothesis without cutoffs takes precedence.
fn classify_cycle(hypotheses: &[Recursion], root: Grid, turn: Side) -> Option<Finding> {
    let align = |recursion| AlignedSearch::new(recursion, root.count_empty_cells());
    let searches: Vec<AlignedSearch> = hypotheses.iter().filter_map(align).collect();
    let find_largest = |predicate: &dyn Fn(&AlignedSearch) -> bool| {
        searches.iter().filter(|search| predicate(search)).map(AlignedSearch::count_nodes).max()
    };
    let is_exhaustive =
        |search: &AlignedSearch| search.expands_every_move() || search.matches_model(root, turn);
    if let Some(node_count) = find_largest(&is_exhaustive) {
        return Some(Finding::Exhaustive(node_count));
    }
    let has_no_cutoff =
        |search: &AlignedSearch| !search.has_cutoff() && search.covers_positions(root, turn);
    (find_largest(&has_no_cutoff).map(Finding::NoCutoff)).or_else(|| {
        find_largest(&|search| search.has_cutoff() && search.is_plausible()).map(Finding::Cutoff)
    })
}

/// A recursion whose depths correspond to plies of the game.
struct AlignedSearch<'a> {
    recursion: &'a Recursion,
    /// The ply of the outermost calls.
    first_ply: usize,
    root_empty_count: usize,
    /// The number of calls with each subtree index, by depth.
    levels: Vec<BTreeMap<usize, u64>>,
}

impl<'a> AlignedSearch<'a> {
    /// Chooses the maximum `first_ply` at which no call has more children than legal moves, since
    /// that minimizes the skipped moves. Returns `None` if there is none, or if the recursion
    /// never branches below the root.
    fn new(recursion: &'a Recursion, root_empty_count: usize) -> Option<Self> {
        let levels = recursion.count_by_depth(root_empty_count + 2);
        let fits_game = |&first_ply: &usize| {
            levels.iter().zip(first_ply..).all(|(level, ply)| {
                level.keys().all(|&call| ply + recursion.children[call].len() <= root_empty_count)
            })
        };
        let max_first_ply =
            if recursion.roots.len() > root_empty_count { MAX_FIRST_PLY } else { 1 };
        let first_ply = (0..=max_first_ply).rev().find(fits_game)?;
        let search = Self { recursion, first_ply, root_empty_count, levels };
        let has_branch = search.iter_interior_nodes().any(|(_, child_count)| child_count > 1);
        (has_branch && !recursion.is_truncated()).then_some(search)
    }

    /// Yields the numbers of legal moves and of children, for each distinct interior node below
    /// the root.
    fn iter_interior_nodes(&self) -> impl Iterator<Item = (usize, usize)> {
        let levels = self.levels.iter().zip(self.first_ply..).filter(|&(_, ply)| ply > 0);
        let nodes = levels.flat_map(move |(level, ply)| {
            let move_count = self.root_empty_count - ply;
            level.keys().map(move |&call| (move_count, self.recursion.children[call].len()))
        });
        nodes.filter(|&(_, child_count)| child_count > 0)
    }

    /// Yields each ply with its number of calls.
    fn iter_call_counts(&self) -> impl Iterator<Item = (usize, u64)> {
        (self.first_ply..).zip(self.levels.iter().map(|level| level.values().sum()))
    }

    /// Includes the root, even if no recursive call was made on it.
    fn count_nodes(&self) -> u64 {
        self.iter_call_counts().map(|(_, count)| count).sum::<u64>() + u64::from(self.first_ply > 0)
    }

    fn expands_every_move(&self) -> bool {
        self.iter_interior_nodes().all(|(move_count, child_count)| child_count == move_count)
    }

    /// Whether every ply has the number of calls of one search that does not prune.
    fn matches_model(&self, root: Grid, turn: Side) -> bool {
        use Deduplication::{SymmetricMoves, SymmetricTranspositions, Transpositions};
        let models = [Deduplication::None, Transpositions, SymmetricTranspositions, SymmetricMoves];
        models.into_iter().any(|deduplication| {
            let ranges = count_nodes_by_ply(root, turn, deduplication);
            self.iter_call_counts()
                .all(|(ply, count)| ranges.get(ply).is_some_and(|range| range.contains(&count)))
        })
    }

    /// Whether every ply has at least as many calls as distinct non-terminal positions.
    fn covers_positions(&self, root: Grid, turn: Side) -> bool {
        let ranges = count_nodes_by_ply(root, turn, Deduplication::Transpositions);
        self.iter_call_counts()
            .all(|(ply, count)| ranges.get(ply).is_some_and(|range| count >= *range.start()))
    }

    /// Whether a move was skipped that neither a transposition table nor a test for a win explains.
    ///
    /// The grandchildren of a node on the leftmost path are distinct, and were not visited before.
    /// With six or more empty cells no move wins, and with four or five at most one does.
    fn has_cutoff(&self) -> bool {
        let mut siblings = &self.recursion.roots;
        for ply in self.first_ply..self.root_empty_count.saturating_sub(3) {
            let move_count = self.root_empty_count - ply;
            let min_child_count = move_count - usize::from(move_count < 6);
            let mut interior_nodes = (siblings.iter().map(|&call| &self.recursion.children[call]))
                .filter(|children| !children.is_empty());
            if ply > 0 && interior_nodes.clone().any(|children| children.len() < min_child_count) {
                return true;
            }
            let Some(leftmost_children) = interior_nodes.next() else { break };
            siblings = leftmost_children;
        }
        false
    }

    /// A search that prunes still tries every move in some nodes at several plies. One that loses
    /// moves through a bug, such as a missing undo, does not.
    fn is_plausible(&self) -> bool {
        let mut complete_nodes = self
            .iter_interior_nodes()
            .filter(|&(move_count, child_count)| child_count == move_count && move_count > 1);
        let first_node = complete_nodes.next();
        complete_nodes.any(|node| Some(node) != first_node)
            && self.count_nodes() >= self.root_empty_count.pow(2) as u64
    }
}
