//! The events that a search reports to its observer.

/// One step of a search. Minimax has no window, and reports an infinite one.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Event<M> {
    /// A node is visited.
    Enter {
        /// The value that MAX is already guaranteed.
        alpha: f64,
        /// The value that MIN is already guaranteed.
        beta: f64,
    },
    /// The node is a leaf, with this score.
    Leaf(f64),
    /// A move is made, and its node is visited next.
    Try(M),
    /// The move is undone, and its value is compared with the best so far.
    Undo {
        /// The move.
        choice: M,
        /// The value returned by the child node.
        value: f64,
        /// The node's best value now.
        best: f64,
        /// The node's α now.
        alpha: f64,
        /// The node's β now.
        beta: f64,
    },
    /// The window is empty, so the node's remaining moves, if any, are pruned.
    CutOff,
    /// The node returns this value to its parent.
    Return(f64),
    /// The transposition table determines the node's result, so the node is not searched.
    Recall {
        /// The value that the node returns.
        value: f64,
        /// The lower bound on its minimax value.
        least: f64,
        /// The upper bound on its minimax value.
        most: f64,
    },
}
