//! Lexical helpers: brackets, quotes, words and numbers.

use super::error::ParseErrorKind;
use noughts_engine::textbook::Player;
use std::borrow::Cow;

const BRACKETS: [(char, char); 6] =
    [('[', ']'), ('(', ')'), ('{', '}'), ('<', '>'), ('（', '）'), ('【', '】')];
const QUOTES: [(char, char); 4] = [('"', '"'), ('\'', '\''), ('“', '”'), ('‘', '’')];
pub const COMMAS: [char; 5] = [',', ';', '，', '；', '、'];
pub const SEMICOLONS: [char; 2] = [';', '；'];
pub const COLONS: [char; 3] = [':', '=', '：'];

fn find_closing_delimiter(pairs: &[(char, char)], opener: char) -> Option<char> {
    pairs.iter().find(|pair| pair.0 == opener).map(|pair| pair.1)
}

/// Returns the bracket that closes `opener`, or `None` if `opener` is not an opening bracket.
pub fn find_closing_bracket(opener: char) -> Option<char> {
    find_closing_delimiter(&BRACKETS, opener)
}

pub fn is_closing_bracket(character: char) -> bool {
    BRACKETS.iter().any(|pair| pair.1 == character)
}

pub fn is_quoted(text: &str) -> bool {
    text.starts_with(|character| find_closing_delimiter(&QUOTES, character).is_some())
}

/// Returns the word that `text` starts with, and its length in `text` in bytes. A quoted word has
/// JSON's escape sequences, and may also escape its own quotation mark.
pub fn parse_first_word(text: &str) -> Result<(Cow<'_, str>, usize), ParseErrorKind> {
    let mut characters = text.char_indices();
    let Some(closing_quote) =
        characters.next().and_then(|(_, character)| find_closing_delimiter(&QUOTES, character))
    else {
        let length = text.find(is_word_boundary).unwrap_or(text.len());
        return Ok((text[..length].into(), length));
    };
    let mut json_string = String::from('"');
    while let Some((offset, character)) = characters.next() {
        match character {
            _ if character == closing_quote => {
                let length = offset + closing_quote.len_utf8();
                let word = serde_json::from_str::<String>(&(json_string + "\""));
                let word = word
                    .map_err(|_| ParseErrorKind::InvalidEscape { word: text[..length].into() })?;
                return Ok((word.into(), length));
            }
            '\\' => match characters.next().ok_or(ParseErrorKind::UnclosedQuote)?.1 {
                quote @ ('\'' | '”' | '’') => json_string.push(quote),
                escaped => json_string.extend(['\\', escaped]),
            },
            '"' => json_string.push_str("\\\""),
            '\0'..' ' => json_string.push(' '),
            _ => json_string.push(character),
        }
    }
    Err(ParseErrorKind::UnclosedQuote)
}

fn is_word_boundary(character: char) -> bool {
    let is_punctuation = || {
        COMMAS.contains(&character)
            || COLONS.contains(&character)
            || is_closing_bracket(character)
            || find_closing_bracket(character).is_some()
    };
    !character.is_ascii_alphanumeric() && (character.is_whitespace() || is_punctuation())
}

/// Parses `word` as a decimal, a fraction such as `1/4`, or a percentage such as `25%`.
pub fn parse_number(word: &str) -> Option<f64> {
    parse_decimal(word).or_else(|| match word.split_once('/') {
        Some((numerator, denominator)) => {
            Some(parse_decimal(numerator)? / parse_decimal(denominator)?)
        }
        None => Some(parse_decimal(word.strip_suffix('%')?)? / 100.0),
    })
}

/// Parses `word` as a decimal. It accepts typographic minus signs, full-width forms and `∞`.
fn parse_decimal(word: &str) -> Option<f64> {
    /// The code point offset from ASCII characters to their full-width forms.
    const FULL_WIDTH_OFFSET: u32 = 0xfee0;
    if word.is_ascii() {
        return word.parse().ok();
    }
    let to_ascii = |character: char| match character {
        '−' | '–' | '—' | '‑' => '-',
        '！'..='～' => char::from_u32(character as u32 - FULL_WIDTH_OFFSET).unwrap_or(character),
        _ => character,
    };
    word.chars().map(to_ascii).collect::<String>().replace('∞', "inf").parse().ok()
}

pub fn is_one_of(word: &str, names: &[&str]) -> bool {
    names.iter().any(|name| name.eq_ignore_ascii_case(word))
}

/// Iterates over the alphabetic words of `label`, which may be in snake case or camel case.
pub fn split_label(label: &str) -> impl Iterator<Item = &str> {
    let mut remaining_text = label;
    std::iter::from_fn(move || {
        remaining_text =
            remaining_text.trim_start_matches(|character: char| !character.is_alphabetic());
        let tail = remaining_text
            .trim_start_matches(|character: char| character.is_ascii_uppercase())
            .trim_start_matches(|character: char| {
                character.is_alphabetic() && !character.is_ascii_uppercase()
            });
        let word = &remaining_text[..remaining_text.len() - tail.len()];
        remaining_text = tail;
        (!word.is_empty()).then_some(word)
    })
}

/// Returns the player that `label` denotes, as `MAX`, `min_2`, `MinNode` and `B (MIN)` do.
pub fn parse_player(label: &str) -> Option<Player> {
    let mut words =
        split_label(label).filter(|word| word.len() > 1 && !is_one_of(word, &["node", "player"]));
    let word = words.next().filter(|_| words.next().is_none())?;
    if is_one_of(word, &["max", "maximizer", "maximiser", "maximizing", "maximising"]) {
        Some(Player::Max)
    } else {
        is_one_of(word, &["min", "minimizer", "minimiser", "minimizing", "minimising"])
            .then_some(Player::Min)
    }
}
