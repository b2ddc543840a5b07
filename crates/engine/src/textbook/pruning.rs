//! The variants of alpha-beta.

/// Options that select among the textbook variants of alpha-beta. None changes the root's value.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Pruning {
    /// Cut off only when α > β, and not when they are equal.
    pub strict: bool,
    /// Return values clamped to the window, instead of the best value seen.
    pub fail_hard: bool,
    /// Search each root move with an infinite window, instead of carrying α or β over.
    pub fresh_root_window: bool,
}

impl Pruning {
    /// Returns whether the window from `alpha` to `beta` causes a cutoff.
    pub fn closes(self, alpha: f64, beta: f64) -> bool {
        if self.strict { alpha > beta } else { alpha >= beta }
    }
}
