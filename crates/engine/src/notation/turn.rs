//! Parses a side to move that is written next to the board.

use crate::game::Side;

/// Words that introduce the side to move, as in `turn: o` or `"currentPlayer": "O"`.
const TURN_KEYWORDS: [&str; 6] = ["turn", "player", "move", "next", "side", "current"];
/// Words showing that the named side is not the side to move, as in `last player: x` or `player x
/// wins`.
const NON_TURN_KEYWORDS: [&str; 6] = ["last", "prev", "first", "start", "wins", "won"];

/// Splits normalized `text` into the board and the side to move, if it specifies one.
pub(super) fn split_turn(text: &str) -> Option<(&str, Side)> {
    let text = text.trim_end();
    // The list parser ignores text outside the brackets, so `text` is returned whole.
    if let (Some(start), Some(end)) = (text.find('['), text.rfind(']')) {
        let (before, after) = (&text[..start], &text[end + 1..]);
        let side = parse_single_side(after)
            .or_else(|| parse_turn_phrase(after))
            .or_else(|| parse_turn_phrase(before))?;
        return Some((text, side));
    }
    if let Some((board, last_line)) = text.rsplit_once('\n')
        && let Some(side) = parse_turn_phrase(last_line)
    {
        return Some((board, side));
    }
    let (board, remainder) = text.trim_start().split_once([' ', '\t'])?;
    if let Some(side) =
        parse_turn_phrase(remainder).filter(|_| !remainder.contains(['/', '|', '\n', '.']))
    {
        return Some((board.trim_end_matches([',', ';']), side));
    }
    // Without slashes, a trailing mark may be a cell, unless it follows a complete square board.
    let length = board.chars().count();
    let is_complete_board = board.contains('/') || length >= 9 && length.isqrt().pow(2) == length;
    Some((board, Side::read(remainder).ok().filter(|_| is_complete_board)?))
}

fn split_words(text: &str) -> Vec<&str> {
    text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect()
}

fn parse_side_word(word: &str) -> Option<Side> {
    Side::read(word).ok().filter(|_| word != "0")
}

fn parse_single_side(text: &str) -> Option<Side> {
    match split_words(text)[..] {
        [word] => parse_side_word(word),
        _ => None,
    }
}

/// Parses the side in a phrase such as `x to move`, `x's turn` or `turn: x`.
fn parse_turn_phrase(text: &str) -> Option<Side> {
    let words = split_words(text);
    let has_non_turn_keyword =
        words.iter().any(|word| NON_TURN_KEYWORDS.iter().any(|keyword| word.starts_with(keyword)));
    (0..words.len()).find_map(|index| {
        let (before, after) = (&words[..index], &words[index + 1..]);
        let is_turn_keyword =
            |word: &&str| TURN_KEYWORDS.iter().any(|keyword| word.ends_with(keyword));
        let has_turn_prefix = before.last().is_some_and(is_turn_keyword) && !has_non_turn_keyword;
        let has_turn_suffix = matches!(after, ["to", "move" | "play", ..] | ["s", "turn", ..]);
        parse_side_word(words[index]).filter(|_| has_turn_prefix || has_turn_suffix)
    })
}
