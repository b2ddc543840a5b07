//! The progress that a check reports to its caller.

use noughts_checker::report::Example;

/// In each variant, `name` is the printable name of the program.
pub enum ProgressEvent<'a> {
    /// The check is learning a game's inputs and board.
    Exploring {
        name: &'a str,
    },
    GamesPlayed {
        name: &'a str,
        game_count: usize,
    },
    PositionsChecked {
        name: &'a str,
        checked_count: usize,
        total_count: usize,
    },
    /// The check is tracing the search of a game that it has played.
    Diagnosing {
        name: &'a str,
    },
    /// The check is testing candidate fixes.
    Repairing {
        name: &'a str,
    },
    FirstMistake(Box<Example>),
    /// The preceding events no longer describe the work in progress.
    PhaseFinished,
}

pub type ProgressCallback<'a> = dyn FnMut(ProgressEvent) + 'a;
