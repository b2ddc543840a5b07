//! Dispatches JSON requests to operations.

use super::operation::{Registry, RequestContext};
use noughts_engine::Stop;
use noughts_messages::Message;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

type Handler = dyn Fn(&str, &Stop, &mut dyn FnMut(String)) -> Result<String, Message> + Send + Sync;

pub struct Service {
    handlers: Vec<(&'static str, Box<Handler>)>,
}

#[derive(Deserialize)]
struct Envelope {
    op: String,
}

#[derive(Serialize)]
struct ErrorReply {
    error: Message,
}

impl Service {
    pub(super) fn create_empty() -> Self {
        Self { handlers: Vec::new() }
    }

    /// Runs the operation that the JSON `request` names in `op`, and returns its final reply.
    /// `send_update` receives provisional replies. An error is returned as `{"error": message}`.
    pub fn handle_request(
        &self,
        request: &str,
        stop: &Stop,
        send_update: &mut dyn FnMut(String),
    ) -> String {
        let reply = parse_request(request).and_then(|Envelope { op }| {
            let entry = self.handlers.iter().find(|(name, _)| *name == op);
            let (_, handler) = entry.ok_or_else(create_request_error)?;
            handler(request, stop, send_update)
        });
        reply.unwrap_or_else(|error| to_json(&ErrorReply { error }))
    }
}

impl Registry for Service {
    fn add_operation<Request, Reply>(
        &mut self,
        name: &'static str,
        operation: impl Fn(Request, RequestContext<Reply>) -> Result<Reply, Message>
        + Send
        + Sync
        + 'static,
    ) where
        Request: DeserializeOwned + TS + 'static,
        Reply: Serialize + TS + 'static,
    {
        let handler = move |request: &str, stop: &Stop, send_json: &mut dyn FnMut(String)| {
            let send_update = &mut |reply: Reply| send_json(to_json(&reply));
            Ok(to_json(&operation(parse_request(request)?, RequestContext { stop, send_update })?))
        };
        self.handlers.push((name, Box::new(handler)));
    }
}

fn parse_request<T: DeserializeOwned>(request: &str) -> Result<T, Message> {
    serde_json::from_str(request).map_err(|_| create_request_error())
}

fn create_request_error() -> Message {
    Message::new("error.request")
}

fn to_json(reply: &impl Serialize) -> String {
    serde_json::to_string(reply).expect("every map in a reply has string keys")
}
