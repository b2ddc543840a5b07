//! A program's search tree, reconstructed from a trace of its calls.

use super::encoding::TraceEncoding;
use crate::oracle::{Grid, ORACLE};
use crate::protocol::{Failure, Trace, TracedFunction, Visit};
use crate::value::strip_tags;
use noughts_engine::Side;
use serde_json::Value;

/// A position that the search visited.
#[derive(Clone)]
pub struct Node {
    pub grid: Grid,
    /// The number of moves from the root.
    pub depth: usize,
    /// The move from the parent, or `None` if the boards do not differ by exactly one new mark.
    pub last_move: Option<(usize, Side)>,
    /// The call that evaluated this position. `None` at a root whose own function was not traced.
    pub call: Option<(TracedFunction, Visit)>,
    /// The call's untagged return value, or `None` if it did not return.
    pub value: Option<Value>,
    pub children: Vec<Node>,
}

impl Node {
    /// Lists this node and the descendants reached by single moves from positions with no winner.
    pub fn list_reachable(&self) -> Vec<&Self> {
        let has_no_winner = self.grid.find_winner().is_none();
        let children =
            self.children.iter().filter(|child| has_no_winner && child.last_move.is_some());
        std::iter::once(self).chain(children.flat_map(Self::list_reachable)).collect()
    }

    /// The side whose moves were searched from this node.
    pub fn get_mover(&self) -> Option<Side> {
        self.children.first()?.last_move.map(|(_, side)| side)
    }

    pub fn is_partial(&self) -> bool {
        self.call.as_ref().is_some_and(|(_, visit)| visit.is_partial)
    }

    /// Attaches the `calls` made from this node as children. A call on the same position only
    /// delegates, so its children are attached in its place.
    fn attach_calls(&mut self, calls: Vec<Self>) {
        let is_delegated = matches!(&calls[..], [only_call] if only_call.grid == self.grid);
        for mut child in calls {
            if child.grid == self.grid {
                if is_delegated {
                    (self.call, self.value) = (child.call, child.value);
                }
                self.children.append(&mut child.children);
                continue;
            }
            let mut changed_cells = (0..9).filter(|&cell| child.grid.0[cell] != self.grid.0[cell]);
            if let (Some(cell), None) = (changed_cells.next(), changed_cells.next()) {
                let mark = child.grid.0[cell].filter(|_| self.grid.0[cell].is_none());
                child.last_move = mark.map(|side| (cell, side));
            }
            self.children.push(child);
        }
    }
}

/// One turn of the program, with the search that it performed.
#[derive(Clone)]
pub struct SearchTree {
    pub root: Node,
    pub turn: Side,
    pub played_cell: Option<usize>,
    pub failure: Option<Failure>,
    /// Whether the root should return a value, like the other calls, instead of a move.
    pub returns_value: bool,
}

impl SearchTree {
    /// Builds the tree of `trace` from the root `grid`, with `turn` to move. Returns `None` if a
    /// call has no board that extends `grid`.
    pub fn new(trace: &Trace, encoding: &TraceEncoding, grid: Grid, turn: Side) -> Option<Self> {
        let mut root =
            Node { grid, depth: 0, last_move: None, call: None, value: None, children: Vec::new() };
        let mut visits = trace.visits.iter().peekable();
        build_subtree(&mut root, 0, &mut visits, &|visit| {
            Some((encoding.find_grid(visit, &grid)?, trace.functions.get(visit.function)?.clone()))
        })?;
        Some(Self { root, turn, played_cell: None, failure: None, returns_value: false })
    }

    pub fn list_descendants(&self) -> Vec<&Node> {
        self.root.list_reachable().split_off(1)
    }

    /// The side to move at `node` according to the rules.
    pub fn get_turn_at(&self, node: &Node) -> Side {
        if node.depth.is_multiple_of(2) { self.turn } else { self.turn.other() }
    }

    /// The game-theoretic outcome of `node` (+1, 0 or −1) for the side to move at the root, or
    /// `None` if the position is illegal.
    pub fn get_true_outcome(&self, node: &Node) -> Option<i32> {
        let get_root_outcome = |side: Side| if side == self.turn { 1 } else { -1 };
        if node.grid.is_terminal() {
            return Some(node.grid.find_winner().map_or(0, get_root_outcome));
        }
        let turn = self.get_turn_at(node);
        ORACLE
            .find_for_either_starter(&node.grid, turn)
            .map(|position| position.score * get_root_outcome(turn))
    }

    /// Whether any call searched a move for the side that is not to move.
    pub fn has_move_out_of_turn(&self) -> bool {
        let is_out_of_turn =
            |node: &&Node| node.get_mover() == Some(self.get_turn_at(node).other());
        self.root.list_reachable().iter().any(is_out_of_turn)
    }

    /// Whether adjacent siblings have the same board but different arguments or results. This
    /// occurs with iterative deepening, or when each call makes its own move. A call's board is
    /// then not the position that it evaluates, so its score cannot be checked.
    pub fn has_duplicate_moves(&self) -> bool {
        let get_arguments =
            |node: &'_ Node| node.call.as_ref().map(|(_, visit)| visit.arguments.clone());
        let has_duplicate_children = |node: &&Node| {
            let is_duplicate = |pair: &[Node]| {
                pair[0].grid == pair[1].grid
                    && (pair[0].value != pair[1].value
                        || get_arguments(&pair[0]) != get_arguments(&pair[1]))
            };
            node.children.windows(2).any(is_duplicate)
        };
        self.root.list_reachable().iter().any(has_duplicate_children)
    }

    /// Whether the program made no move or a suboptimal one.
    pub fn is_faulty(&self) -> bool {
        let position = ORACLE.find_for_either_starter(&self.root.grid, self.turn);
        self.played_cell.zip(position).is_none_or(|(cell, position)| !position.is_optimal(cell))
    }
}

fn build_subtree<'a>(
    node: &mut Node,
    call_depth: usize,
    visits: &mut std::iter::Peekable<impl Iterator<Item = &'a Visit>>,
    decode_visit: &dyn Fn(&Visit) -> Option<(Grid, TracedFunction)>,
) -> Option<()> {
    /// The adapters' own depth limit. It prevents a stack overflow on a forged trace.
    const MAX_CALL_DEPTH: usize = 40;
    let mut calls = Vec::new();
    while let Some(visit) =
        visits.next_if(|visit| visit.depth >= call_depth && call_depth < MAX_CALL_DEPTH)
    {
        let (grid, function) = decode_visit(visit)?;
        let mut child = Node {
            grid,
            depth: node.depth + usize::from(grid != node.grid),
            last_move: None,
            call: Some((function, visit.clone())),
            value: visit.has_returned.then(|| strip_tags(&visit.value)),
            children: Vec::new(),
        };
        build_subtree(&mut child, call_depth + 1, visits, decode_visit)?;
        calls.push(child);
    }
    node.attach_calls(calls);
    Some(())
}
