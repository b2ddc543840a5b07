//! Localizable messages: a key into the catalogues in `web/locales`, and named arguments. The
//! checker, the traces and the page's API return messages, which the caller formats in the user's
//! language.
//!
//! This crate is internal to the program, and its API is not stable.

#![forbid(unsafe_code)]
#![doc(hidden)]

mod engine_error;
mod message;

pub use engine_error::describe_cause;
pub use message::{Argument, Message, quote_excerpt};
