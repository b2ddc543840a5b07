//! Seeds for the generators of exercises and moves.

/// Hashes `text` to a numeric seed. Shared links depend on this function, so it must never change.
pub fn hash_seed(text: &str) -> u64 {
    text.bytes().fold(0, |hash, byte| hash.wrapping_mul(131).wrapping_add(byte.into()))
}
