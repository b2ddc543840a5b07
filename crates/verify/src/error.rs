/// The reason that a proof was not accepted.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The bytes are not a valid proof.
    #[error("{0}")]
    Invalid(String),
    /// The bytes could not be read.
    #[error(transparent)]
    Io(#[from] std::io::Error),
    /// Verification exceeded its memory limit, or an allocation failed. The proof may be valid.
    #[error("the check needs more memory than it may have")]
    OutOfMemory,
}

impl Error {
    /// Prefixes the reason of an [`Error::Invalid`] with the number of the step.
    pub(crate) fn add_step(self, step_number: u64) -> Self {
        match self {
            Self::Invalid(reason) => Self::Invalid(format!("at step {step_number}, {reason}")),
            error => error,
        }
    }
}

pub fn ensure(condition: bool, reason: &str) -> Result<(), Error> {
    if condition { Ok(()) } else { Err(create_invalid_error(reason)) }
}

#[cold]
#[inline(never)]
pub fn create_invalid_error(reason: &str) -> Error {
    Error::Invalid(reason.into())
}
