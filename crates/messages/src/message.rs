//! The message type and its formatting.

use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use ts_rs::TS;

/// A catalogue key, and the arguments for the `{name}` placeholders of its template.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize, TS)]
pub struct Message {
    pub key: String,
    #[ts(optional, as = "Option<_>")]
    pub args: BTreeMap<String, Argument>,
}

#[derive(Clone, Debug, PartialEq, Deserialize, Serialize, TS)]
#[serde(untagged)]
pub enum Argument {
    /// Text that is not translated: a number, a cell, a name or user input.
    Text(String),
    Message(Message),
}

impl Message {
    pub fn new(key: impl Into<String>) -> Self {
        Self { key: key.into(), args: BTreeMap::new() }
    }

    /// Sets the placeholder `name` to `value`, which is not translated. For translated text, use
    /// [`Message::with_message`].
    #[must_use]
    pub fn with(mut self, name: &str, value: impl ToString) -> Self {
        self.args.insert(name.into(), Argument::Text(value.to_string()));
        self
    }

    /// Sets the placeholder `name` to a nested `message`.
    #[must_use]
    pub fn with_message(mut self, name: &str, message: impl Into<Self>) -> Self {
        self.args.insert(name.into(), Argument::Message(message.into()));
        self
    }

    /// Formats the message with its template in `catalogue`, or with `key` as the template if there
    /// is none. Placeholders in arguments are not expanded.
    pub fn format_text(&self, catalogue: &BTreeMap<String, String>) -> String {
        let mut segments = catalogue.get(&self.key).unwrap_or(&self.key).split('{');
        let mut text = segments.next().unwrap_or_default().to_owned();
        for segment in segments {
            let substitution = segment
                .split_once('}')
                .and_then(|(name, suffix)| Some((self.args.get(name)?, suffix)));
            match substitution {
                Some((Argument::Text(value), suffix)) => text.extend([value, suffix]),
                Some((Argument::Message(nested_message), suffix)) => {
                    text.extend([&nested_message.format_text(catalogue), suffix])
                }
                None => text.extend(["{", segment]),
            }
        }
        text
    }
}

/// Quotes and escapes the first 40 characters of `text`, so that user input keeps a message on one
/// short, printable line.
pub fn quote_excerpt(text: &str) -> String {
    let prefix: String = text.chars().take(40).collect();
    format!("{:?}", if prefix.len() < text.len() { prefix + "…" } else { prefix })
}
