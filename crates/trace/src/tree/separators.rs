//! Rejects a list whose separators leave the boundaries of its items ambiguous.

use super::error::ParseErrorKind;
use super::lexer::SEMICOLONS;
use super::syntax::{Item, TokenKind};

/// The separators seen so far in one list.
#[derive(Default)]
pub struct SeparatorState {
    has_comma: bool,
    /// The error to report if the list also has a comma: `[1 000, 2]` or `[3,5; 2,9]`.
    conflict: Option<(usize, ParseErrorKind)>,
}

impl SeparatorState {
    /// Records `separator`, which is between the adjacent items `left` and `right`, and is `None`
    /// for white space. An error is a byte offset and an error kind.
    pub fn check_separator(
        &mut self,
        left: Item,
        separator: Option<char>,
        right: Item,
    ) -> Result<(), (usize, ParseErrorKind)> {
        let is_comma = separator.is_some_and(|character| !SEMICOLONS.contains(&character));
        self.has_comma |= is_comma;
        if !left.is_list() {
            let source = left.get_source_through(right);
            let get_text = || source.into();
            let is_same_line = !source.contains('\n');
            let is_space = separator.is_none() && is_same_line;
            let is_bare_word =
                left.kind() == TokenKind::Word && !left.is_quoted() && !left.has_key();
            if is_space && is_bare_word && right.has_key() && !right.has_quoted_key() {
                return Err((
                    left.get_offset(),
                    ParseErrorKind::UnquotedLabel { text: get_text() },
                ));
            }
            let are_numbers = left.kind() == TokenKind::Number && right.kind() == TokenKind::Number;
            let has_digit_group = source.split_once(',').is_some_and(|(_, digits)| {
                digits.len() == 3 && digits.starts_with('0') && digits.parse::<u16>().is_ok()
            });
            if are_numbers && has_digit_group {
                return Err((
                    left.get_offset(),
                    ParseErrorKind::AmbiguousSeparator { text: get_text() },
                ));
            }
            let is_conflict = is_space && (right.has_key() || !right.is_list())
                || separator.is_some() && !is_comma && are_numbers && !right.has_key();
            if is_conflict && self.conflict.is_none() {
                self.conflict = Some((
                    left.get_offset(),
                    ParseErrorKind::AmbiguousSeparator { text: get_text() },
                ));
            }
        }
        self.conflict.take_if(|_| self.has_comma).map_or(Ok(()), Err)
    }
}
