//! The HTTP server for the page and its API, on the loopback interface only.

mod api;
mod connections;
mod pyodide;
mod response;
mod routes;

pub use connections::run;
pub use pyodide::Pyodide;
