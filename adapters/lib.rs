//! The adapters, which run beside a learner's program and speak the checker's protocols. This crate
//! embeds their source files.

#![doc(hidden)]

use include_dir::{Dir, include_dir};

/// The game adapter for Java.
pub static JAVA: Dir = include_dir!("$CARGO_MANIFEST_DIR/java");
/// `game` plays pages and console games. `calls` calls functions, in the page or in the `node` host.
pub static JAVASCRIPT: Dir = include_dir!("$CARGO_MANIFEST_DIR/javascript");
/// The game adapter for C and C++.
pub static NATIVE: Dir = include_dir!("$CARGO_MANIFEST_DIR/native");
/// `game` plays console, Tk and pygame games, and `calls` calls functions.
pub static PYTHON: Dir = include_dir!("$CARGO_MANIFEST_DIR/python");
