//! Parses the options that a prompt offers. It relies mainly on punctuation and layout, so it
//! works in any natural language.

use super::board_sizes::is_other_size;
use super::literals::SourceLiterals;
use crate::gameplay::board::terminal;

/// The maximum number of lines in a prompt.
const MAX_PROMPT_LINE_COUNT: usize = 3;
/// The maximum number of lines in a list of options above a prompt.
const MAX_LIST_LINE_COUNT: usize = 14;
const MAX_OPTION_COUNT: usize = 12;
const CONJUNCTIONS: [&str; 4] = [" or ", " ou ", " oder ", " veya "];

#[derive(Clone, Copy, PartialEq)]
enum CharacterClass {
    Digit,
    Letter,
    /// A character of a script that does not put spaces around Latin letters.
    Ideograph,
    Other,
}

fn classify_character(character: char) -> CharacterClass {
    match character {
        '0'..='9' => CharacterClass::Digit,
        '_' => CharacterClass::Letter,
        _ if !character.is_alphabetic() => CharacterClass::Other,
        '\u{2e80}'.. => CharacterClass::Ideograph,
        _ => CharacterClass::Letter,
    }
}

/// A number or a word, with the text before and after it in its line.
struct Token<'a> {
    prefix: &'a str,
    text: &'a str,
    suffix: &'a str,
    class: CharacterClass,
}

fn tokenize(line: &str) -> Vec<Token<'_>> {
    let (mut tokens, mut start) = (Vec::new(), 0);
    while let Some(class) = line[start..].chars().next().map(classify_character) {
        let end = line[start..]
            .find(|character| classify_character(character) != class)
            .map_or(line.len(), |length| start + length);
        if class != CharacterClass::Other && line[start..end].contains(|character| character != '_')
        {
            tokens.push(Token {
                prefix: &line[..start],
                text: &line[start..end],
                suffix: &line[end..],
                class,
            });
        }
        start = end;
    }
    tokens
}

impl Token<'_> {
    fn is_short(&self) -> bool {
        self.class == CharacterClass::Digit && (self.text.len() <= 2 || self.text == "100")
            || self.class == CharacterClass::Letter && self.text.chars().count() == 1
    }

    /// Whether the token is delimited like an option, as in `yes/no`, `'hard'`, `(e)asy`, `[1]` or
    /// `(first or second)`.
    fn is_delimited(&self) -> bool {
        let (prefix, suffix) = (self.prefix.trim_end(), self.suffix.trim_start());
        let is_enclosed = self.prefix.ends_with(['(', '[', '<', '\'', '"'])
            && self.suffix.starts_with([')', ']', '>', '\'', '"']);
        let is_alternative = CONJUNCTIONS.iter().any(|conjunction| {
            let is_answer = ["yes", "no"].contains(&self.text.to_lowercase().as_str());
            (is_answer || self.prefix.ends_with('(')) && self.suffix.starts_with(conjunction)
                || (is_answer || self.suffix.starts_with(')')) && self.prefix.ends_with(conjunction)
        });
        prefix.ends_with('/') || suffix.starts_with('/') || is_enclosed || is_alternative
    }

    /// Whether the token is part of a longer word, as in `let's`, `1st` or `3x3`.
    fn is_part_of_word(&self) -> bool {
        let mut prefix =
            self.prefix.chars().rev().map(|character| (character, classify_character(character)));
        match (prefix.next(), prefix.next()) {
            (Some((_, CharacterClass::Letter | CharacterClass::Digit)), _)
            | (Some(('\'' | '’', _)), Some((_, CharacterClass::Letter))) => true,
            _ => self.suffix.strip_prefix('x').is_some_and(|remainder| {
                remainder
                    .starts_with(|character| classify_character(character) == CharacterClass::Digit)
            }),
        }
    }

    /// If the token starts a range such as `1-4`, lists its numbers except the last. Empty for a
    /// range of more than six numbers, where only the endpoints are tried.
    fn expand_range(&self) -> Vec<String> {
        let remainder = self.suffix.trim_start_matches([' ', '-', '–', '~', '.']);
        let end = tokenize(remainder)
            .first()
            .filter(|end| end.prefix.is_empty())
            .and_then(|end| end.text.parse().ok());
        match (self.text.parse::<u32>(), end) {
            (Ok(start), Some(end)) if end < start + 6 => {
                (start..end).map(|number| number.to_string()).collect()
            }
            _ => Vec::new(),
        }
    }
}

/// Parses the label of a list item such as `2) Hard`.
fn parse_list_label(line: &str) -> Option<String> {
    let tokens = tokenize(line);
    let label = tokens.iter().take(2).find(|token| token.is_short() && !token.is_part_of_word())?;
    let has_word = tokens.iter().any(|token| !token.is_short());
    let has_label_punctuation = label.class == CharacterClass::Digit
        || label
            .suffix
            .trim_start_matches([' ', '\'', '"'])
            .starts_with(['.', ')', ']', ':', '-', '=']);
    let is_mark_choice = tokens.len() == 2
        && label.class == CharacterClass::Digit
        && tokens[1].class == CharacterClass::Letter;
    (has_label_punctuation && has_word || is_mark_choice).then(|| label.text.into())
}

/// Parses a quoted example with several tokens, such as `'3x3'`.
fn parse_quoted_example(line: &str) -> Option<String> {
    let mut quoted = line.split(['\'', '"']).skip(1).step_by(2);
    quoted
        .find(|text| tokenize(text).len() > 1 && text.len() <= 8 && !text.contains(' '))
        .map(String::from)
}

/// Lists the last `MAX_OPTION_COUNT` distinct options in `text`, spelled as in `literals` where
/// possible.
pub fn parse_options(text: &str, literals: &SourceLiterals) -> Vec<String> {
    let lines = terminal::render_nonblank_lines(text);
    let mut options = Vec::new();
    for (distance_from_end, line) in lines.iter().rev().take(MAX_LIST_LINE_COUNT).enumerate().rev()
    {
        if parse_list_label(line).is_some() && is_other_size(line) {
            continue;
        }
        options.extend(parse_list_label(line));
        options.extend(parse_quoted_example(line).filter(|_| distance_from_end == 0));
        let tokens = tokenize(line);
        // A board row has many short tokens and no words.
        let is_board =
            tokens.len() > 2 && tokens.iter().all(Token::is_short) && distance_from_end > 0;
        // Next to delimited options, a single letter is a word, such as English "a" or Portuguese
        // "o".
        let has_options = tokens.iter().filter(|token| token.is_delimited()).count() >= 2;
        let is_prose = |token: &Token| {
            let is_lowercase_letter =
                token.is_short() && token.text.chars().all(char::is_lowercase);
            token.is_part_of_word() || has_options && is_lowercase_letter && !token.is_delimited()
        };
        for token in tokens.iter().filter(|token| !is_prose(token) && !is_board) {
            let literal = literals.find_spelling(token.text);
            if token.class == CharacterClass::Digit
                && token.is_short()
                && (distance_from_end < MAX_PROMPT_LINE_COUNT || token.is_delimited())
            {
                options.extend(token.expand_range());
                options.push(token.text.into());
            } else if token.class != CharacterClass::Digit {
                let is_bare_letter = literals.values.is_empty() && token.is_short();
                let is_listed = literal.is_some() && tokens.len() <= 3 && !token.is_short();
                if distance_from_end < MAX_PROMPT_LINE_COUNT
                    && (literal.is_some() || is_bare_letter)
                    || token.is_delimited()
                    || is_listed
                {
                    options.push(literal.unwrap_or(token.text).into());
                }
            }
        }
    }
    let mut unique_options: Vec<String> = Vec::new();
    for option in options {
        if unique_options.iter().all(|existing| existing.to_lowercase() != option.to_lowercase()) {
            unique_options.push(option);
        }
    }
    unique_options.split_off(unique_options.len().saturating_sub(MAX_OPTION_COUNT))
}

/// Whether `text` resembles a menu more than a move prompt. This only determines what is tried
/// first.
pub fn is_choice(text: &str, literals: &SourceLiterals) -> bool {
    let lines = terminal::render_nonblank_lines(text);
    let last_lines = &lines[lines.len().saturating_sub(4)..];
    let options = parse_options(last_lines.last().map_or("", String::as_str), literals);
    let numbers: Vec<u32> = options.iter().filter_map(|option| option.parse().ok()).collect();
    let is_list = last_lines.iter().filter_map(|line| parse_list_label(line)).count() >= 2;
    let has_cell_numbers =
        numbers.len() > 2 || numbers.iter().any(|&number| number > 2) || numbers == [0, 2];
    is_list || options.len() >= 2 && !has_cell_numbers
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn parses_options_in_any_language() {
        let literals = SourceLiterals::from_source(
            "if a == 'X' or a == 'O' or b == 'leicht' or b == \"schwer\" or c == 's'".into(),
        );
        let cases: [(&str, &[&str]); 11] = [
            ("1. Small, 3x3\n2. Large, 5x5\n> ", &["1"]),
            ("Escolha o tipo: ['h', 'c']: ", &["h", "c"]),
            ("Let's play 3x3! Do you want X or O? ", &["X", "O"]),
            ("¿Empiezas tú? (S/N) ", &["s", "N"]),
            ("Stufe, Leicht oder Schwer: ", &["leicht", "schwer"]),
            ("输入1先手,输入2后手:", &["1", "2"]),
            ("Menu\n1) Kolay\n2) Orta\n3) Zor\n\nPick one\nof these\n> ", &["1", "2", "3"]),
            ("Go first? (Yes or No)", &["Yes", "No"]),
            ("Go first, yes or no? ", &["yes", "no"]),
            ("Level (1-4): ", &["1", "2", "3", "4"]),
            ("1 | 2 | 3\n4 | 5 | 6\nYour name: ", &[]),
        ];
        for (text, expected) in cases {
            assert_eq!(parse_options(text, &literals), expected, "{text}");
        }
    }
}
