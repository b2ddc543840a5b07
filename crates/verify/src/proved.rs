use std::fmt;

/// Exactly what a valid proof establishes.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Proved {
    /// The width of the board.
    pub cols: usize,
    /// The height of the board.
    pub rows: usize,
    /// The number of consecutive stones that wins.
    pub k: usize,
    /// Rows from the top, joined by `/`, of `x`, `o` and `.`.
    pub position: String,
    /// The side to move: `'x'` or `'o'`.
    pub turn: char,
    /// The side that can force a win; `None` if neither can.
    pub winner: Option<char>,
    /// The number of steps verified, which is 0 if the game is already over.
    pub steps: u64,
    /// The version of the format that the proof is written in.
    pub version: u8,
    /// Whether the proof also establishes a draw on every empty board that fits within this one,
    /// with this `k` or a greater one. True for a draw from the empty board in which the defender
    /// never completes or threatens a line: such a strategy wins the Maker-Breaker game.
    pub covers_smaller_boards: bool,
}

impl fmt::Display for Proved {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { cols, rows, k, position, .. } = self;
        let turn = self.turn.to_ascii_uppercase();
        write!(f, "in the game {cols},{rows},{k}, from {position} with {turn} to move, ")?;
        match self.winner.map(|side| side.to_ascii_uppercase()) {
            Some(winner) if self.steps == 0 => write!(f, "{winner} has already won"),
            Some(winner) => write!(f, "{winner} can force a win"),
            None => write!(f, "neither side can force a win: it is a draw"),
        }
    }
}
