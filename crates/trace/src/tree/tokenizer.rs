//! Tokenizes a tree's text into nested lists, words and numbers.

use super::error::{ParseError, ParseErrorKind};
use super::json::parse_json;
use super::lexer::{self, COLONS, COMMAS, find_closing_bracket, is_closing_bracket, is_one_of};
use super::limits::MAX_BRACKET_DEPTH;
use super::separators::SeparatorState;
use super::syntax::{Syntax, TokenKind};

/// JavaScript declaration keywords, which the tokenizer skips.
const DECLARATIONS: [&str; 3] = ["const", "let", "var"];
const CONSTRUCTORS: [&str; 8] =
    ["Node", "TreeNode", "GameNode", "Leaf", "list", "array", "np.array", "numpy.array"];
const NULL_WORDS: [&str; 3] = ["None", "null", "nil"];

/// Tokenizes `text`. In `A[B[1,2], C[3,4]]` a word labels the following list, but in `(A (B 1
/// 2) (C 3 4))` it labels the enclosing list. The first interpretation applies only if it
/// leaves no word unused.
pub fn tokenize(text: &str) -> Result<Syntax<'_>, ParseError> {
    if let Some(result) = parse_json(text) {
        return result;
    }
    let syntax = Tokenizer::tokenize_text(text, true)?;
    if syntax.has_words() { Tokenizer::tokenize_text(text, false) } else { Ok(syntax) }
}

struct Tokenizer<'a> {
    text: &'a str,
    offset: usize,
    syntax: Syntax<'a>,
    /// Whether a word directly before an opening bracket is that list's key.
    allows_implicit_keys: bool,
}

impl<'a> Tokenizer<'a> {
    fn tokenize_text(text: &'a str, allows_implicit_keys: bool) -> Result<Syntax<'a>, ParseError> {
        let mut tokenizer =
            Self { text, offset: 0, syntax: Syntax::new(text), allows_implicit_keys };
        tokenizer.parse_items(None, 0)?;
        tokenizer.syntax.close_list(0);
        Ok(tokenizer.syntax)
    }

    /// Parses items up to the closing bracket, or up to the end of the text if `open_bracket` is
    /// `None`. `open_bracket` holds the offset of the opening bracket and the expected closing one.
    fn parse_items(
        &mut self,
        open_bracket: Option<(usize, char)>,
        depth: usize,
    ) -> Result<(), ParseError> {
        let mut separator_state = SeparatorState::default();
        let (mut previous_index, mut separator) = (None, None);
        while let Some(actual) = self.peek_character() {
            if is_closing_bracket(actual) {
                let kind = match open_bracket {
                    Some((_, expected)) if expected == actual => {
                        self.offset += actual.len_utf8();
                        return Ok(());
                    }
                    Some((_, expected)) => ParseErrorKind::MismatchedBracket { expected, actual },
                    None => ParseErrorKind::UnmatchedBracket { actual },
                };
                return Err(kind.at_offset(self.text, self.offset));
            } else if !COMMAS.contains(&actual) {
                let index = self.syntax.get_token_count();
                self.parse_item(depth)?;
                if let Some(previous_index) = previous_index.replace(index) {
                    let [left, right] =
                        [previous_index, index].map(|index| self.syntax.get_item(index));
                    separator_state
                        .check_separator(left, separator.take(), right)
                        .map_err(|(offset, kind)| kind.at_offset(self.text, offset))?;
                }
            } else if previous_index.is_some() && separator.is_none() {
                self.offset += actual.len_utf8();
                separator = Some(actual);
            } else {
                return Err(ParseErrorKind::UnexpectedSeparator.at_offset(self.text, self.offset));
            }
        }
        match open_bracket {
            Some((offset, missing)) => {
                Err(ParseErrorKind::UnclosedBracket { missing }.at_offset(self.text, offset))
            }
            None => Ok(()),
        }
    }

    fn parse_item(&mut self, depth: usize) -> Result<(), ParseError> {
        let mut key_offset = None;
        loop {
            let (next, start) = (self.peek_character(), self.offset);
            if let Some(opening_bracket) =
                next.filter(|&character| find_closing_bracket(character).is_some())
            {
                let kind = if opening_bracket == '{' { TokenKind::Braces } else { TokenKind::List };
                return self.parse_list(kind, key_offset, depth);
            }
            let (word, length) = lexer::parse_first_word(&self.text[start..])
                .map_err(|kind| kind.at_offset(self.text, start))?;
            if word.is_empty() {
                return Err(ParseErrorKind::ExpectedNode.at_offset(self.text, start));
            }
            self.offset += length;
            let is_bare = !lexer::is_quoted(&self.text[start..]);
            if is_bare && self.text[self.offset..].starts_with('(') {
                if is_one_of(&word, &["dict"]) {
                    return self.parse_list(TokenKind::Braces, key_offset, depth);
                } else if is_one_of(&word, &CONSTRUCTORS) {
                    return self.parse_list(TokenKind::Call, key_offset, depth);
                }
            }
            let next = self.peek_character();
            let is_number = lexer::parse_number(&word).is_some();
            if depth == 0 && DECLARATIONS.contains(&&*word) && next.is_some_and(char::is_alphabetic)
            {
                continue;
            }
            if let Some(colon) =
                next.filter(|character| key_offset.is_none() && COLONS.contains(character))
            {
                self.offset += colon.len_utf8();
                key_offset = Some(start);
                continue;
            }
            let is_before_list = next.and_then(find_closing_bracket).is_some();
            if is_before_list && self.allows_implicit_keys && key_offset.is_none() && !is_number {
                key_offset = Some(start);
                continue;
            }
            let kind = if is_number {
                TokenKind::Number
            } else if is_bare && is_one_of(&word, &NULL_WORDS) {
                TokenKind::Null
            } else {
                TokenKind::Word
            };
            self.syntax.push_token(kind, start, key_offset);
            return Ok(());
        }
    }

    /// Parses the list that starts at the next character.
    fn parse_list(
        &mut self,
        kind: TokenKind,
        key_offset: Option<usize>,
        depth: usize,
    ) -> Result<(), ParseError> {
        let start = self.offset;
        if depth == MAX_BRACKET_DEPTH {
            return Err(ParseErrorKind::TooDeep.at_offset(self.text, start));
        }
        let opening_bracket = self.peek_character().unwrap_or_default();
        self.offset += opening_bracket.len_utf8();
        let index = self.syntax.push_token(kind, start, key_offset);
        self.parse_items(
            find_closing_bracket(opening_bracket).map(|closing_bracket| (start, closing_bracket)),
            depth + 1,
        )?;
        self.syntax.close_list(index);
        Ok(())
    }

    /// Skips white space and comments, and returns the next character without consuming it.
    fn peek_character(&mut self) -> Option<char> {
        let mut remaining_text = self.text[self.offset..].trim_start();
        while remaining_text.starts_with('#') || remaining_text.starts_with("//") {
            remaining_text = remaining_text
                .split_once('\n')
                .map_or("", |(_, remaining_text)| remaining_text)
                .trim_start();
        }
        self.offset = self.text.len() - remaining_text.len();
        remaining_text.chars().next()
    }
}
