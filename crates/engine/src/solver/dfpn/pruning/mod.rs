//! Static rules that solve a node or prune its moves. Each module gives its soundness argument.

pub mod pairing;
pub mod pairing_local_search;
pub mod potential;
pub mod vcf;
pub mod zone;
