//! The units of scores and of depth. A score is for the side to move.

/// The score of a win at the root. A win at ply n scores n less.
pub const WIN_SCORE: i32 = 30_000;
/// A score of greater magnitude than this is a win or a loss.
pub const DECISIVE_SCORE: i32 = WIN_SCORE - 1_000;
/// The maximum magnitude of a static evaluation.
pub const MAX_EVALUATION: i32 = DECISIVE_SCORE / 2;
/// The number of depth units in one ply. Fractional depth lets forcing moves consume less.
pub const PLY: i32 = 32;
/// The maximum distance from the root in plies, including extensions.
pub const MAX_PLY: usize = 100;

/// Returns the score of a win that is `plies` from the root.
pub fn score_win_in(plies: usize) -> i32 {
    WIN_SCORE - plies as i32
}
