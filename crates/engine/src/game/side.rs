use std::fmt;

/// One of the two players.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Side {
    /// Crosses.
    X,
    /// Noughts.
    O,
}

impl Side {
    /// The opponent.
    #[must_use]
    pub fn other(self) -> Self {
        match self {
            Self::X => Self::O,
            Self::O => Self::X,
        }
    }

    /// `"x"` or `"o"`, as in a written position.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::X => "x",
            Self::O => "o",
        }
    }
}

/// `X` or `O`, as in a sentence.
impl fmt::Display for Side {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(if *self == Self::X { "X" } else { "O" })
    }
}

/// How a game ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Outcome {
    /// This side completes a line.
    Win(Side),
    /// The board is full, and neither side has a line.
    Draw,
}

impl Outcome {
    /// The winner, unless the game is drawn.
    pub fn winner(self) -> Option<Side> {
        match self {
            Self::Win(side) => Some(side),
            Self::Draw => None,
        }
    }

    /// +1 if `side` wins, −1 if it loses, 0 for a draw.
    pub fn score_for(self, side: Side) -> i32 {
        self.winner().map_or(0, |winner| if winner == side { 1 } else { -1 })
    }
}
