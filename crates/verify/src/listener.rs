//! The events that the verifier reports to a listener, one for each finished step of a win.

/// A finished step or branch. Sets of cells are bit sets in row-major order, 64 cells to a word.
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs)]
pub enum Event {
    Same {
        steps_back: usize,
        symmetry: usize,
    },
    Move {
        cell: usize,
        completes_line: bool,
    },
    Pass,
    /// The last step was a branch, which refutes these moves.
    Answers([u64; 7]),
    /// A `replies` step. `answered` has every move that it refutes. If it has threats, `blocks` has
    /// the moves that stop all of them.
    Replies {
        branches: usize,
        answered: [u64; 7],
        blocks: Option<[u64; 7]>,
    },
}

/// Receives each step that is valid so far. The proof as a whole may still be rejected.
pub type Listener<'a> = dyn FnMut(Event) + 'a;
