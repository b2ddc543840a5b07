//! The tokens of a tree's text: nested lists, words and numbers.

use super::error::{ParseError, ParseErrorKind};
use super::lexer::{self, is_one_of};
use std::borrow::Cow;

#[derive(Clone, Copy, PartialEq)]
pub enum TokenKind {
    Number,
    Word,
    /// `None` or `null`.
    Null,
    List,
    /// In braces, or `dict(…)`.
    Braces,
    /// The arguments of a constructor, as in `Node(…)`.
    Call,
}

/// A token stores byte offsets instead of strings, so that half a million tokens take 8 MB.
struct Token {
    kind: TokenKind,
    offset: u32,
    /// The byte offset of the token's key, or `offset` if it has none.
    key_offset: u32,
    /// The index of the first token after this token's contents.
    subtree_end: u32,
}

/// The tokens of `text` in pre-order. Token 0 is the implicit list of all top-level items.
pub struct Syntax<'a> {
    pub text: &'a str,
    tokens: Vec<Token>,
}

impl<'a> Syntax<'a> {
    /// Creates the syntax of `text` with only token 0, which is still to be closed.
    pub fn new(text: &'a str) -> Self {
        Self {
            text,
            tokens: vec![Token { kind: TokenKind::List, offset: 0, key_offset: 0, subtree_end: 0 }],
        }
    }

    /// Appends a token at the byte `offset`, and returns its index.
    pub fn push_token(
        &mut self,
        kind: TokenKind,
        offset: usize,
        key_offset: Option<usize>,
    ) -> usize {
        let index = self.tokens.len();
        let key_offset = key_offset.unwrap_or(offset) as u32;
        self.tokens.push(Token {
            kind,
            offset: offset as u32,
            key_offset,
            subtree_end: index as u32 + 1,
        });
        index
    }

    /// Makes all tokens after `index` the contents of the list at `index`.
    pub fn close_list(&mut self, index: usize) {
        self.tokens[index].subtree_end = self.tokens.len() as u32;
    }

    pub fn get_top(&self) -> Item<'_> {
        self.get_item(0)
    }

    pub fn get_token_count(&self) -> usize {
        self.tokens.len()
    }

    pub fn get_item(&self, index: usize) -> Item<'_> {
        Item { syntax: self, index: index as u32, is_key_hidden: false }
    }

    pub fn has_words(&self) -> bool {
        self.tokens.iter().any(|token| token.kind == TokenKind::Word)
    }
}

/// A list, word or number, with an optional key: `key: item`.
#[derive(Clone, Copy)]
pub struct Item<'a> {
    syntax: &'a Syntax<'a>,
    index: u32,
    is_key_hidden: bool,
}

impl<'a> Item<'a> {
    fn get_token(self) -> &'a Token {
        &self.syntax.tokens[self.index as usize]
    }

    fn get_item_at(self, index: u32) -> Self {
        Self { syntax: self.syntax, index, is_key_hidden: false }
    }

    fn parse_word_at(self, offset: u32) -> Cow<'a, str> {
        lexer::parse_first_word(&self.syntax.text[offset as usize..]).unwrap_or_default().0
    }

    pub fn kind(self) -> TokenKind {
        self.get_token().kind
    }

    pub fn is_list(self) -> bool {
        matches!(self.kind(), TokenKind::List | TokenKind::Braces | TokenKind::Call)
    }

    pub fn has_key(self) -> bool {
        !self.is_key_hidden && self.get_token().key_offset != self.get_token().offset
    }

    /// Whether the item's key is followed by `=`, as in a variable assignment.
    pub fn is_assigned(self) -> bool {
        let key_text = &self.syntax.text
            [self.get_token().key_offset as usize..self.get_token().offset as usize];
        key_text.trim_end_matches("dict").trim_end().ends_with('=')
    }

    /// Returns the same item with its key hidden.
    pub fn hide_key(self) -> Self {
        Self { is_key_hidden: true, ..self }
    }

    pub fn get_key(self) -> Option<Cow<'a, str>> {
        self.has_key().then(|| self.parse_word_at(self.get_token().key_offset))
    }

    pub fn has_key_in(self, names: &[&str]) -> bool {
        self.get_key().is_some_and(|key| is_one_of(&key, names))
    }

    /// Returns the text of a word or number, without quotation marks.
    pub fn get_word(self) -> Cow<'a, str> {
        self.parse_word_at(self.get_token().offset)
    }

    pub fn is_quoted(self) -> bool {
        lexer::is_quoted(&self.syntax.text[self.get_token().offset as usize..])
    }

    pub fn has_quoted_key(self) -> bool {
        self.has_key()
            && lexer::is_quoted(&self.syntax.text[self.get_token().key_offset as usize..])
    }

    pub fn get_offset(self) -> usize {
        self.get_token().offset as usize
    }

    pub fn is_top(self) -> bool {
        self.index == 0
    }

    pub fn is_parenthesized(self) -> bool {
        !self.is_top()
            && self.syntax.text[self.get_token().offset as usize..].starts_with(['(', '（'])
    }

    /// Returns the source text from this item to the end of the first word or key of `later_item`.
    pub fn get_source_through(self, later_item: Self) -> &'a str {
        let (text, offset) = (self.syntax.text, later_item.get_token().key_offset as usize);
        let length = lexer::parse_first_word(&text[offset..]).map_or(0, |(_, length)| length);
        &text[self.get_token().offset as usize..offset + length]
    }

    /// Iterates over the direct children of this list.
    pub fn iter_items(self) -> impl Iterator<Item = Self> + Clone {
        let keep_in_list =
            move |index| (index < self.get_token().subtree_end).then_some(self.get_item_at(index));
        std::iter::successors(keep_in_list(self.index + 1), move |item| {
            keep_in_list(item.get_token().subtree_end)
        })
    }

    /// Iterates over the descendants of this list, in pre-order.
    pub fn iter_descendants(self) -> impl Iterator<Item = Self> {
        (self.index + 1..self.get_token().subtree_end).map(move |index| self.get_item_at(index))
    }

    pub fn get_only_item(self) -> Option<Self> {
        self.iter_items()
            .next()
            .filter(|first| first.get_token().subtree_end == self.get_token().subtree_end)
    }

    /// Returns the word at the start of this list, such as `B` in `['B', 3, 5]`.
    pub fn get_head(self) -> Option<Self> {
        self.iter_items().next().filter(|first| first.kind() == TokenKind::Word && !first.has_key())
    }

    /// Whether the item is `None` or an empty list.
    pub fn is_empty(self) -> bool {
        self.kind() == TokenKind::Null || self.is_list() && self.iter_items().next().is_none()
    }

    pub fn create_error(self, kind: ParseErrorKind) -> ParseError {
        kind.at_offset(self.syntax.text, self.get_token().offset as usize)
    }
}
