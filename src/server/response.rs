//! Constructors for HTTP responses.

use http_body_util::combinators::UnsyncBoxBody;
use http_body_util::{BodyExt, Full};
use hyper::StatusCode;
use hyper::body::{Body, Bytes};
use hyper::header::{CONTENT_TYPE, HeaderValue};
use std::convert::Infallible;

pub const PLAIN_TEXT: &str = "text/plain; charset=utf-8";

pub type Response = hyper::Response<UnsyncBoxBody<Bytes, Infallible>>;

/// Builds a response with status 200.
pub fn build_response(
    content_type: &'static str,
    body: impl Body<Data = Bytes, Error = Infallible> + Send + 'static,
) -> Response {
    let mut response = Response::new(body.boxed_unsync());
    response.headers_mut().insert(CONTENT_TYPE, HeaderValue::from_static(content_type));
    response
}

pub fn build_text_response(status: StatusCode, text: &'static str) -> Response {
    let mut response = build_response(PLAIN_TEXT, Full::from(text));
    *response.status_mut() = status;
    response
}
