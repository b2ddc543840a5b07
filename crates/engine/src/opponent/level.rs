use crate::game::Error;
use crate::notation::truncate_input;
use std::fmt;
use std::str::FromStr;

/// The playing strength of the computer.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Level {
    /// Extends its own lines, and often misses the opponent's threats, especially diagonal ones.
    Easy,
    /// Always takes a win and blocks one, but often misses a fork.
    Medium,
    /// Detects forks, and slightly longer forced wins on large boards.
    Hard,
    /// Plays optimally if it solves the position within the limits, and otherwise by heuristic
    /// search.
    #[default]
    Perfect,
}

impl Level {
    const NAMES: [(Self, &str); 4] = [
        (Self::Easy, "easy"),
        (Self::Medium, "medium"),
        (Self::Hard, "hard"),
        (Self::Perfect, "perfect"),
    ];
}

impl fmt::Display for Level {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(Self::NAMES[*self as usize].1)
    }
}

impl FromStr for Level {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let matching_entry =
            Self::NAMES.into_iter().find(|(_, name)| name.eq_ignore_ascii_case(text.trim()));
        matching_entry
            .map(|(level, _)| level)
            .ok_or_else(|| Error::InvalidLevel { text: truncate_input(text) })
    }
}
