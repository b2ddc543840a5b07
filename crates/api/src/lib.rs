//! The JSON API through which the web page calls the engine, the traces and the checker. A request
//! has one final reply, and may have provisional replies before it. The server and the WebAssembly
//! worker both call [`Service::handle_request`].
//!
//! The command line and the Python binding also use `values`, `analysis` and `book`.
//!
//! This crate is internal to the program, and its API is not stable. Use `noughts-engine` instead.

#![forbid(unsafe_code)]
#![doc(hidden)]

pub mod analysis;
pub mod book;
mod game;
mod lessons;
mod operation;
mod play;
mod service;
mod typescript;
pub mod values;
mod workshop;

pub use service::Service;

use operation::Registry;

fn register_operations(registry: &mut impl Registry) {
    play::register_operations(registry);
    lessons::register_operations(registry);
    workshop::register_operations(registry);
    workshop::register_python_operations(registry);
}

/// The static site loads the play, lesson and Python operations as separate modules, so that a game starts
/// sooner.
impl Service {
    pub fn for_play() -> Self {
        let mut service = Self::create_empty();
        play::register_operations(&mut service);
        service
    }

    pub fn for_lessons() -> Self {
        let mut service = Self::create_empty();
        lessons::register_operations(&mut service);
        workshop::register_operations(&mut service);
        service
    }

    pub fn for_python() -> Self {
        let mut service = Self::create_empty();
        workshop::register_python_operations(&mut service);
        service
    }
}

impl Default for Service {
    fn default() -> Self {
        let mut service = Self::create_empty();
        register_operations(&mut service);
        service
    }
}

/// Returns the contents of `web/js/types.d.ts`: the TypeScript type of every request and reply.
pub fn generate_typescript() -> String {
    let mut declarations = typescript::Declarations::new();
    register_operations(&mut declarations);
    declarations.into_source()
}

/// Returns a random seed that differs between runs.
pub fn generate_seed() -> u64 {
    use std::hash::BuildHasher;
    std::hash::RandomState::new().hash_one(0)
}
