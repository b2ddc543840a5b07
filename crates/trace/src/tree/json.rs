//! Tokenizes a tree that is valid JSON, in linear time. `serde_json` validates the text. One further
//! pass records each token's offset for error messages, and keeps duplicate keys for the parser to
//! reject.

use super::error::{ParseError, ParseErrorKind};
use super::lexer;
use super::limits::MAX_BRACKET_DEPTH;
use super::syntax::{Syntax, TokenKind};
use serde::de::IgnoredAny;

/// Returns `None` if `text` is not one JSON value.
pub fn parse_json(text: &str) -> Option<Result<Syntax<'_>, ParseError>> {
    serde_json::from_str::<IgnoredAny>(text).ok()?;
    Some(tokenize_valid_json(text))
}

fn tokenize_valid_json(text: &str) -> Result<Syntax<'_>, ParseError> {
    let mut syntax = Syntax::new(text);
    let mut open_lists = Vec::new();
    let (mut offset, mut key_offset) = (0, None);
    while let Some(&byte) = text.as_bytes().get(offset) {
        let mut length = 1;
        match byte {
            b' ' | b'\t' | b'\n' | b'\r' | b',' | b':' => {}
            b'[' | b'{' => {
                if open_lists.len() == MAX_BRACKET_DEPTH {
                    return Err(ParseErrorKind::TooDeep.at_offset(text, offset));
                }
                let kind = if byte == b'[' { TokenKind::List } else { TokenKind::Braces };
                open_lists.push(syntax.push_token(kind, offset, key_offset.take()));
            }
            b']' | b'}' => {
                syntax.close_list(open_lists.pop().expect("valid JSON has balanced brackets"));
            }
            _ => {
                let word;
                (word, length) = lexer::parse_first_word(&text[offset..])
                    .map_err(|kind| kind.at_offset(text, offset))?;
                let is_key = text[offset + length..].trim_start().starts_with(':');
                if is_key {
                    key_offset = Some(offset);
                } else {
                    let kind = match byte {
                        b'n' => TokenKind::Null,
                        _ if lexer::parse_number(&word).is_some() => TokenKind::Number,
                        _ => TokenKind::Word,
                    };
                    syntax.push_token(kind, offset, key_offset.take());
                }
            }
        }
        offset += length;
    }
    syntax.close_list(0);
    Ok(syntax)
}
