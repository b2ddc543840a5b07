//! An operation is a function from a typed request to a typed reply.

use noughts_engine::Stop;
use noughts_messages::Message;
use serde::Serialize;
use serde::de::DeserializeOwned;
use ts_rs::TS;

/// The cancellation token and reply channel of a request in progress.
pub struct RequestContext<'a, Reply> {
    /// Set when the page cancels the request or disconnects.
    pub stop: &'a Stop,
    /// Sends a provisional reply.
    pub send_update: &'a mut dyn FnMut(Reply),
}

/// Receives the list of operations. The request dispatcher and the TypeScript generator both
/// implement it, so the declared types match the served ones.
pub trait Registry {
    /// Registers `handler` for requests whose `op` is `name`.
    fn add_operation<Request, Reply>(
        &mut self,
        name: &'static str,
        handler: impl Fn(Request, RequestContext<Reply>) -> Result<Reply, Message>
        + Send
        + Sync
        + 'static,
    ) where
        Request: DeserializeOwned + TS + 'static,
        Reply: Serialize + TS + 'static;
}
