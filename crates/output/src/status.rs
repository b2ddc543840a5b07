//! The outcome of a command, which determines its exit status.

/// Ordered by severity, so that a batch can return the maximum.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    Done,
    Incomplete,
    Flawed,
    BadInput,
}
