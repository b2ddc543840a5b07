//! A game's start states, and the input paths that reach them.

use crate::gameplay::board::interface::GameInterface;
use crate::gameplay::protocol::Step;
use crate::oracle::Grid;
use noughts_engine::Side;
use noughts_messages::Message;

/// One input by the user.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum UserAction {
    Type(String),
    /// A click on the button or option with this label.
    Choose(String),
    Click {
        cell: usize,
    },
    /// Typing `text` into the field with this `label`, which may be empty.
    Fill {
        label: String,
        text: String,
    },
    /// Closing the dialog that shows this text.
    CloseDialog(String),
}

impl UserAction {
    pub fn to_message(&self) -> Message {
        match self {
            Self::Type(text) if text.is_empty() => Message::new("action.enter"),
            Self::Type(text) => Message::new("action.type").with("text", text),
            Self::Choose(label) if label.is_empty() => Message::new("action.click-window"),
            Self::Choose(label) => match label.split_once(':') {
                Some(("key", key)) => Message::new("action.key").with("key", key),
                Some(("arguments", "")) => Message::new("action.no-arguments"),
                Some(("arguments", arguments)) => {
                    Message::new("action.arguments").with("arguments", arguments)
                }
                _ => Message::new("action.click-control").with("label", label),
            },
            Self::Click { cell } => Message::new("action.click-cell")
                .with("row", cell / 3 + 1)
                .with("column", cell % 3 + 1),
            Self::Fill { label, text } if label.is_empty() => {
                Message::new("action.fill-unlabelled").with("text", text)
            }
            Self::Fill { label, text } => {
                Message::new("action.fill").with("text", text).with("label", label)
            }
            Self::CloseDialog(label) => Message::new("action.close-dialog").with("label", label),
        }
    }
}

/// The inputs from program startup to a screen.
#[derive(Clone, Debug)]
pub struct InputPath {
    pub steps: Vec<Step>,
    pub actions: Vec<UserAction>,
    /// Whether the program used randomness on this path.
    pub is_random: bool,
    /// Whether the path continues past a playable board.
    pub is_optional: bool,
}

impl InputPath {
    pub fn new() -> Self {
        Self {
            steps: vec![Step::default()],
            actions: Vec::new(),
            is_random: false,
            is_optional: false,
        }
    }

    pub fn with_step(&self, input: &str, action: UserAction) -> Self {
        let mut path = self.clone();
        path.steps.push(Step::new(0, input));
        path.actions.push(action);
        path
    }
}

/// A state in which the game waits for the human's first move.
#[derive(Clone, Debug)]
pub struct StartState {
    pub path: InputPath,
    pub interface: GameInterface,
    pub grid: Grid,
}

impl StartState {
    /// Whether the first action chooses the program's command-line arguments.
    pub fn selects_arguments(&self) -> bool {
        let first_action = self.path.actions.first();
        matches!(first_action, Some(UserAction::Choose(label)) if label.starts_with("arguments:"))
    }

    /// The human's move order (X if first) and letter. Other options, such as the level, do not
    /// affect it.
    pub fn get_side_assignment(&self) -> (Side, Option<Side>) {
        (self.interface.human_side, self.interface.marks.get_human_letter())
    }
}
