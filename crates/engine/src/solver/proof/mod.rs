//! Certificates, in the format of `docs/internals/proofs.md`.

pub mod certificate;
mod defence;
pub mod encoding;
pub mod error;
pub mod replies;
mod tiles;
pub mod writer;
