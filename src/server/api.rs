//! The `/api` endpoint, with limits on the time and memory that requests can use.
//!
//! A request counts towards the limits from its headers until its last reply is sent, so a stalled
//! upload or download counts too. Once read, it queues with the requests of the same operation, or
//! with the large requests.

use super::response::{Response, build_response, build_text_response};
use http_body_util::{BodyExt, Limited};
use hyper::StatusCode;
use hyper::body::{Body, Bytes, Frame, Incoming};
use hyper::header::{self, HeaderValue};
use noughts_api::Service;
use noughts_engine::Stop;
use std::collections::HashMap;
use std::convert::Infallible;
use std::pin::Pin;
use std::sync::{Arc, Mutex, PoisonError};
use std::task::{Context, Poll};
use std::time::Duration;
use tokio::sync::{OwnedSemaphorePermit, Semaphore, mpsc};

const MAX_REQUEST_COUNT: usize = 64;
const MAX_BODY_BYTES: usize = 4 << 20;
/// The maximum size of a small body. Small requests never queue behind large ones, so play stays
/// responsive.
const MAX_SMALL_BODY_BYTES: usize = 64 << 10;
/// The limit on the total size of all large bodies.
const MAX_TOTAL_LARGE_BODY_BYTES: usize = 32 << 20;
const UPLOAD_TIMEOUT: Duration = Duration::from_secs(10);
/// Large requests run one at a time, because a parsed tree uses many times the memory of its text.
const MAX_CONCURRENT_LARGE_REQUESTS: usize = 1;
/// The concurrency limit for small requests is per operation, so that long searches do not block
/// other operations.
const MAX_CONCURRENT_PER_OPERATION: usize = 8;
/// The number of progress updates buffered for a slow client. Further updates are dropped, since
/// later ones supersede them.
const UPDATE_BUFFER_CAPACITY: usize = 4;

pub enum RequestError {
    TooLarge,
    Timeout,
    Busy,
    Malformed,
}

impl RequestError {
    pub fn into_response(self) -> Response {
        let (status, message) = match self {
            Self::TooLarge => (StatusCode::PAYLOAD_TOO_LARGE, "a request may be at most 4 MiB\n"),
            Self::Timeout => (StatusCode::REQUEST_TIMEOUT, "a request must arrive within 10 s\n"),
            Self::Busy => (StatusCode::SERVICE_UNAVAILABLE, "too many requests at once\n"),
            Self::Malformed => (StatusCode::BAD_REQUEST, "the request is not a JSON object\n"),
        };
        let mut response = build_text_response(status, message);
        response.headers_mut().insert(header::CONNECTION, HeaderValue::from_static("close"));
        response
    }
}

#[derive(serde::Deserialize)]
struct RequestEnvelope {
    #[serde(default)]
    op: String,
}

/// A request's semaphore permits. Dropping it, as when the client disconnects, also cancels the
/// search.
struct RequestGuard {
    stop: Stop,
    _permits: [OwnedSemaphorePermit; 2],
}

impl Drop for RequestGuard {
    fn drop(&mut self) {
        self.stop.stop();
    }
}

/// A response body of JSON lines, which holds the request's `RequestGuard` until it is dropped.
struct ReplyStream {
    lines: mpsc::Receiver<String>,
    _guard: RequestGuard,
}

impl Body for ReplyStream {
    type Data = Bytes;
    type Error = Infallible;

    fn poll_frame(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
    ) -> Poll<Option<Result<Frame<Bytes>, Infallible>>> {
        let to_frame = |line: String| Ok(Frame::data((line + "\n").into()));
        self.lines.poll_recv(context).map(|line| line.map(to_frame))
    }
}

pub struct Api {
    service: Arc<Service>,
    request_permits: Arc<Semaphore>,
    body_byte_permits: Arc<Semaphore>,
    large_request_permits: Arc<Semaphore>,
    permits_by_operation: Mutex<HashMap<String, Arc<Semaphore>>>,
}

impl Api {
    pub fn new() -> Self {
        noughts_api::book::install_book(&crate::assets::BOOK);
        Self {
            service: Arc::default(),
            request_permits: Semaphore::new(MAX_REQUEST_COUNT).into(),
            body_byte_permits: Semaphore::new(MAX_TOTAL_LARGE_BODY_BYTES).into(),
            large_request_permits: Semaphore::new(MAX_CONCURRENT_LARGE_REQUESTS).into(),
            permits_by_operation: Mutex::default(),
        }
    }

    pub async fn handle_request(&self, body: Incoming) -> Result<Response, RequestError> {
        let guard = self.admit_request(&body)?;
        let request =
            tokio::time::timeout(UPLOAD_TIMEOUT, Limited::new(body, MAX_BODY_BYTES).collect())
                .await
                .map_err(|_| RequestError::Timeout)?
                .map_err(|_| RequestError::TooLarge)?
                .to_bytes();
        let execution_permit = self
            .get_execution_semaphore(&request)?
            .acquire_owned()
            .await
            .map_err(|_| RequestError::Busy)?;
        Ok(self.stream_replies(request, guard, execution_permit))
    }

    fn admit_request(&self, body: &Incoming) -> Result<RequestGuard, RequestError> {
        let body_bytes = body.size_hint().exact().unwrap_or(MAX_BODY_BYTES as u64);
        if body_bytes > MAX_BODY_BYTES as u64 {
            return Err(RequestError::TooLarge);
        }
        let reserved_bytes =
            if body_bytes <= MAX_SMALL_BODY_BYTES as u64 { 0 } else { body_bytes as u32 };
        let acquire_permits = |semaphore: &Arc<Semaphore>, permit_count: u32| {
            semaphore.clone().try_acquire_many_owned(permit_count).map_err(|_| RequestError::Busy)
        };
        let permits = [
            acquire_permits(&self.request_permits, 1)?,
            acquire_permits(&self.body_byte_permits, reserved_bytes)?,
        ];
        Ok(RequestGuard { stop: Stop::new(), _permits: permits })
    }

    fn get_execution_semaphore(&self, request: &[u8]) -> Result<Arc<Semaphore>, RequestError> {
        let RequestEnvelope { op } =
            serde_json::from_slice(request).map_err(|_| RequestError::Malformed)?;
        if request.len() > MAX_SMALL_BODY_BYTES {
            return Ok(self.large_request_permits.clone());
        }
        let mut semaphores =
            self.permits_by_operation.lock().unwrap_or_else(PoisonError::into_inner);
        // Operation names come from the client, so remove unused entries to bound the map.
        semaphores.retain(|_, semaphore| Arc::strong_count(semaphore) > 1);
        Ok(semaphores
            .entry(op)
            .or_insert_with(|| Semaphore::new(MAX_CONCURRENT_PER_OPERATION).into())
            .clone())
    }

    /// Runs `request` on a blocking thread, and streams its replies as JSON lines.
    fn stream_replies(
        &self,
        request: Bytes,
        guard: RequestGuard,
        execution_permit: OwnedSemaphorePermit,
    ) -> Response {
        let (sender, lines) = mpsc::channel::<String>(UPDATE_BUFFER_CAPACITY);
        let (service, stop) = (self.service.clone(), guard.stop.clone());
        tokio::task::spawn_blocking(move || {
            let mut send_update = |line| drop(sender.try_send(line));
            let final_reply =
                service.handle_request(&String::from_utf8_lossy(&request), &stop, &mut send_update);
            drop((request, execution_permit));
            sender.blocking_send(final_reply).ok();
        });
        build_response("application/x-ndjson", ReplyStream { lines, _guard: guard })
    }
}
