/// The reason that a proof was not written. The output then contains an incomplete proof.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ProofError {
    /// A limit was reached first.
    #[error("a limit was reached before the proof was complete")]
    Unfinished,
    /// The subproofs of a guided solve, which are buffered in memory, exceeded their memory limit.
    #[error("the proof needs more memory than it was allowed")]
    OutOfMemory,
    /// The output could not be written.
    #[error(transparent)]
    Io(#[from] std::io::Error),
}
