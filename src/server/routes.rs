//! Validates the `Host` and `Origin` headers, and routes requests.

use super::api::{Api, RequestError};
use super::pyodide::Pyodide;
use super::response::{PLAIN_TEXT, Response, build_response, build_text_response};
use crate::assets;
use http_body_util::Full;
use hyper::body::{Bytes, Incoming};
use hyper::header::{self, HeaderMap, HeaderValue};
use hyper::{Method, Request, StatusCode};

const COMMON_HEADERS: [(header::HeaderName, &str); 3] = [
    (header::CONTENT_SECURITY_POLICY, "frame-ancestors 'self'"),
    (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    (header::CACHE_CONTROL, "no-cache"),
];

pub struct ServerState {
    api: Api,
    pyodide: Pyodide,
    /// The allowed `Host` values. Rejecting all others prevents DNS rebinding.
    allowed_hosts: [String; 2],
}

impl ServerState {
    pub fn new(port: u16, pyodide: Pyodide) -> Self {
        let suffix = if port == 80 { String::new() } else { format!(":{port}") };
        let allowed_hosts = ["127.0.0.1", "localhost"].map(|name| format!("{name}{suffix}"));
        Self { api: Api::new(), pyodide, allowed_hosts }
    }

    fn is_trusted(&self, headers: &HeaderMap) -> bool {
        let get_header = |name| headers.get(name).map(|value| value.to_str().unwrap_or_default());
        let is_allowed_host = |host: &str| {
            self.allowed_hosts.iter().any(|allowed_host| allowed_host.eq_ignore_ascii_case(host))
        };
        let is_allowed_origin =
            |origin: &str| origin.strip_prefix("http://").is_some_and(is_allowed_host);
        get_header(header::HOST).is_some_and(is_allowed_host)
            && get_header(header::ORIGIN).is_none_or(is_allowed_origin)
    }
}

pub async fn handle_request(state: &ServerState, request: Request<Incoming>) -> Response {
    let (head, body) = request.into_parts();
    let mut response = match (&head.method, head.uri.path()) {
        _ if !state.is_trusted(&head.headers) => {
            build_text_response(StatusCode::FORBIDDEN, "noughts answers only its own page\n")
        }
        (&Method::POST, "/api") => {
            state.api.handle_request(body).await.unwrap_or_else(RequestError::into_response)
        }
        (&Method::GET | &Method::HEAD, path) => serve_asset(path, &state.pyodide),
        _ => build_text_response(StatusCode::METHOD_NOT_ALLOWED, ""),
    };
    for (name, value) in COMMON_HEADERS {
        response.headers_mut().insert(name, HeaderValue::from_static(value));
    }
    response
}

fn serve_asset(path: &str, pyodide: &Pyodide) -> Response {
    let name = if path == "/" { "index.html" } else { path.trim_start_matches('/') };
    let content_type = match name.rsplit('.').next() {
        Some("html") => "text/html; charset=utf-8",
        Some("js") => "text/javascript; charset=utf-8",
        Some("css") => "text/css; charset=utf-8",
        Some("json") => "application/json",
        Some("webmanifest") => "application/manifest+json",
        Some("svg") => "image/svg+xml",
        Some("png") => "image/png",
        Some("book" | "wasm" | "zip") => "application/octet-stream",
        _ => PLAIN_TEXT,
    };
    match assets::get_file(name).map(Bytes::from_static).or_else(|| pyodide.get_file(name)) {
        Some(bytes) => build_response(content_type, Full::from(bytes)),
        None => build_text_response(StatusCode::NOT_FOUND, ""),
    }
}
