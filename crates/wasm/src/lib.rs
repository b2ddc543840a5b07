//! The WebAssembly entry points that handle the page's API requests in a Web Worker.

#![cfg(feature = "play")]

use noughts_api::Service;
use noughts_engine::book::Book;
use noughts_engine::{Rules, Stop};
use std::sync::LazyLock;
use wasm_bindgen::prelude::*;

static SERVICE: LazyLock<Service> = LazyLock::new(if cfg!(feature = "lessons") {
    Service::for_lessons
} else if cfg!(feature = "python") {
    Service::for_python
} else {
    Service::for_play
});

/// Handles the JSON `request`. Calls `update` with each intermediate reply, and returns the final
/// reply.
#[wasm_bindgen]
pub fn handle_request(request: &str, update: &js_sys::Function) -> String {
    SERVICE.handle_request(request, &Stop::new(), &mut |line| {
        drop(update.call1(&JsValue::NULL, &line.into()))
    })
}

/// Installs `bytes`, the contents of `gomoku.book`. Returns whether they are a valid book.
#[wasm_bindgen]
pub fn install_book(bytes: Vec<u8>) -> bool {
    let book = Book::new(Rules::GOMOKU, bytes);
    book.map(|book| noughts_api::book::install_book(Box::leak(Box::new(book)))).is_some()
}
