//! The messages between the checker and a running game. `docs/internals/game-protocol.md` is the
//! specification.

use crate::protocol::{Failure, FailureKind};
use serde::Deserialize;
use serde_json::Value;
use std::time::Duration;

/// One input, and the seed for the game's random number generator after it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Step {
    pub seed: u32,
    pub input: String,
}

impl Step {
    pub fn new(seed: u32, input: impl Into<String>) -> Self {
        Self { seed, input: input.into() }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum State {
    /// The game is blocked on console input.
    Typing,
    /// The game is waiting for a click in its window.
    Clicking,
    #[default]
    Ended,
    Failed,
    /// This process cannot restart the game, so the request needs a new process.
    NeedsRestart,
    /// The check was interrupted, or its time limit expired.
    #[serde(skip)]
    Stopped,
}

#[derive(Clone, Debug, Default, Deserialize)]
pub struct Shape {
    pub kind: String,
    /// Left, top, width and height, in pixels.
    #[serde(rename = "box")]
    pub bounds: [f64; 4],
    /// The shape's text or colour.
    #[serde(default)]
    pub appearance: String,
}

impl Shape {
    pub fn get_centre(&self) -> [f64; 2] {
        let [left, top, width, height] = self.bounds;
        [left + width / 2.0, top + height / 2.0]
    }
}

/// A snapshot of a window.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct Frame {
    pub cells: Option<Vec<Vec<String>>>,
    pub size: Option<[f64; 2]>,
    pub shapes: Vec<Shape>,
}

/// A step that the adapter took for the person, which a witness must list.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct ImplicitAction {
    /// The text of the dialog that was closed, or the label of the field that was filled.
    pub label: String,
    /// The text that was typed into the field, or `None` for a dialog.
    pub text: Option<String>,
    /// Whether it was taken before the step's input.
    pub precedes_input: bool,
}

/// The game's output and state after the last step of a run.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct Screen {
    pub state: State,
    pub text: String,
    pub frames: Vec<Frame>,
    pub controls: Vec<String>,
    /// The labels of hidden or disabled controls that appear to select a difficulty level.
    pub hidden_levels: Vec<String>,
    /// A fingerprint of the game's internal state, if the adapter can compute one.
    pub fingerprint: Option<String>,
    /// Whether `controls` are the buttons of a modal dialog that the last click opened.
    pub is_dialog: bool,
    pub implicit_actions: Vec<ImplicitAction>,
    pub used_randomness: bool,
    pub failure: Option<Failure>,
    pub duration_seconds: f64,
    /// The CPU time and blocked time of the whole request, as measured by the checker.
    #[serde(skip)]
    pub elapsed: Duration,
    pub trace: Option<Value>,
}

impl Screen {
    pub fn from_state(state: State) -> Self {
        Self { state, ..Self::default() }
    }

    pub fn is_waiting(&self) -> bool {
        matches!(self.state, State::Typing | State::Clicking)
    }

    pub fn has_failure(&self, kind: FailureKind) -> bool {
        self.failure.as_ref().is_some_and(|failure| failure.kind == kind)
    }

    /// Appends the output of the following step, and adopts its state.
    pub fn append(&mut self, next_screen: Self) {
        self.state = next_screen.state;
        self.text.extend(["\n", &next_screen.text]);
        self.frames.extend(next_screen.frames);
        self.controls = next_screen.controls;
        self.used_randomness |= next_screen.used_randomness;
        self.failure = next_screen.failure.or(self.failure.take());
        self.duration_seconds += next_screen.duration_seconds;
    }

    /// A key that is equal for screens whose final output is identical.
    pub fn build_appearance_key(&self) -> String {
        format!("{:?}", (self.state, &self.text, self.frames.last(), &self.controls))
    }
}

impl From<Failure> for Screen {
    fn from(failure: Failure) -> Self {
        Self { failure: Some(failure), ..Self::from_state(State::Failed) }
    }
}

/// Whether an adapter may memoize the game's search function.
#[derive(Clone, Copy, PartialEq)]
pub enum MemoizationMode {
    Enabled,
    /// The game runs unmodified.
    Disabled,
}

/// One running instance of a game.
pub trait Game: Send {
    /// Runs `steps` from program startup, and returns the screen after the last. If there is no
    /// reply within `timeout`, the screen has a timeout failure.
    fn run(&mut self, steps: &[Step], timeout: Duration) -> Screen;
}
