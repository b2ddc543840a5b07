//! The result of a check, and the reasons why it may have no report.

use noughts_checker::report::Report;
use noughts_messages::{Argument, Message};
use std::time::Duration;

pub struct CheckOutcome {
    /// The printable names of the files that were checked or attempted.
    pub files: Vec<String>,
    pub report: Result<Report, CheckError>,
}

impl CheckOutcome {
    /// Creates an outcome, and copies `files` into the report if there is one.
    pub(super) fn new(files: Vec<String>, report: Result<Report, CheckError>) -> Self {
        Self { report: report.map(|report| Report { files: files.clone(), ..report }), files }
    }

    /// Creates the outcome of a check that failed before any file was selected.
    pub(crate) fn from_error(error: CheckError) -> Self {
        Self { files: Vec::new(), report: Err(error) }
    }
}

#[derive(Debug)]
pub enum CheckError {
    /// The checker cannot play the game or call the function, for this reason.
    Unsupported(Message),
    /// The program cannot be found, read, extracted or started.
    Setup(anyhow::Error),
    /// The game cannot be played, and the fallback to its function failed too.
    FallbackFailed {
        game_reason: Message,
        function_error: Box<Self>,
    },
    /// An archive cannot be extracted, and the check of the files outside it failed too.
    PartlyExtracted {
        archive_error: anyhow::Error,
        check_error: Box<Self>,
    },
    /// `check_timeout`, with this value, expired first.
    Timeout(Duration),
    Interrupted,
    /// The checker itself panicked.
    Panicked,
}

impl CheckError {
    /// Whether the check was ended early, so that the error is not the program's fault.
    pub fn is_cancellation(&self) -> bool {
        matches!(self, Self::Timeout(_) | Self::Interrupted)
    }

    /// Applies `transform` to all free text in the error, which is where paths occur.
    pub(crate) fn map_text(self, transform: &dyn Fn(&str) -> String) -> Self {
        match self {
            Self::Unsupported(reason) => Self::Unsupported(map_arguments(reason, transform)),
            Self::Setup(error) => Self::Setup(anyhow::Error::msg(transform(&format!("{error:#}")))),
            Self::FallbackFailed { game_reason, function_error } => Self::FallbackFailed {
                game_reason: map_arguments(game_reason, transform),
                function_error: Box::new(function_error.map_text(transform)),
            },
            Self::PartlyExtracted { archive_error, check_error } => Self::PartlyExtracted {
                archive_error,
                check_error: Box::new(check_error.map_text(transform)),
            },
            Self::Timeout(_) | Self::Interrupted | Self::Panicked => self,
        }
    }
}

impl From<anyhow::Error> for CheckError {
    fn from(error: anyhow::Error) -> Self {
        Self::Setup(error)
    }
}

fn map_arguments(message: Message, transform: &dyn Fn(&str) -> String) -> Message {
    let map_argument = |(name, argument)| match argument {
        Argument::Text(text) => (name, Argument::Text(transform(&text))),
        Argument::Message(nested) => (name, Argument::Message(map_arguments(nested, transform))),
    };
    Message { key: message.key, args: message.args.into_iter().map(map_argument).collect() }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn map_text_reaches_nested_messages_and_errors() {
        let create_reason = |path: &str| {
            let cause = Message::new("unplayed.build-failed").with("reason", path);
            Message::new("unplayed.in-file").with_message("reason", cause)
        };
        let error = CheckError::FallbackFailed {
            game_reason: create_reason("scratch/game.py"),
            function_error: Box::new(anyhow::anyhow!("scratch/bot.py").context("outer").into()),
        };
        let CheckError::FallbackFailed { game_reason, function_error } =
            error.map_text(&|text| text.replace("scratch/", ""))
        else {
            panic!("map_text changed the variant");
        };
        assert_eq!(game_reason, create_reason("game.py"));
        assert!(
            matches!(*function_error, CheckError::Setup(error) if error.to_string() == "outer: bot.py")
        );
    }
}
