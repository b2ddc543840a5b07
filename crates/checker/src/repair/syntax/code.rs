//! A parsed program, with the queries that the edits need. Every index and range is in tokens,
//! unless its name says bytes. A query outside the program returns an empty result.

use super::statement::{Function, Parser, Statement};
use super::token::{Dialect, Token, TokenKind, tokenize};
use std::ops::Range;

pub struct Code {
    /// The texts of all files, joined by newlines.
    pub text: String,
    pub dialect: Dialect,
    pub tokens: Vec<Token>,
    /// For each bracket the index of its partner, and for any other token its own.
    pub partners: Vec<usize>,
    /// In source order, so a parent precedes its children.
    pub statements: Vec<Statement>,
    pub functions: Vec<Function>,
    /// For each token, the innermost statement that contains it.
    statement_ids: Vec<Option<usize>>,
    /// For each token, the innermost function whose body contains it.
    function_ids: Vec<Option<usize>>,
}

impl Code {
    pub fn parse(text: String, dialect: Dialect) -> Self {
        let tokens = tokenize(&text, dialect);
        let (mut partners, mut open_indices) = (Vec::from_iter(0..tokens.len()), Vec::new());
        for (index, token) in tokens.iter().enumerate() {
            match &text[token.start..token.end] {
                "(" | "[" | "{" => open_indices.push(index),
                ")" | "]" | "}" => {
                    let open_index = open_indices.pop().unwrap_or(index);
                    partners.swap(open_index, index);
                }
                _ => {}
            }
        }
        let (statements, functions) = (Vec::new(), Vec::new());
        let mut parser = Parser {
            text: &text,
            dialect,
            tokens: &tokens,
            partners: &partners,
            statements,
            functions,
        };
        parser.parse_block(0..tokens.len(), None, 0);
        let Parser { statements, functions, .. } = parser;
        let index_ranges = |ranges: &mut dyn Iterator<Item = Range<usize>>| {
            let mut ids = vec![None; tokens.len()];
            for (id, range) in ranges.enumerate() {
                ids.get_mut(range).unwrap_or_default().fill(Some(id));
            }
            ids
        };
        let statement_ids =
            index_ranges(&mut statements.iter().map(|statement| statement.start..statement.end));
        let function_ids =
            index_ranges(&mut functions.iter().map(|function| function.body.clone()));
        Self { text, dialect, tokens, partners, statements, functions, statement_ids, function_ids }
    }

    pub fn is_python(&self) -> bool {
        self.dialect == Dialect::Python
    }

    /// Returns `python` in a Python program, and otherwise `other`.
    pub fn select_spelling<'a>(&self, python: &'a str, other: &'a str) -> &'a str {
        if self.is_python() { python } else { other }
    }

    pub fn get_text(&self, index: usize) -> &str {
        self.tokens.get(index).map_or("", |token| &self.text[token.start..token.end])
    }

    pub fn get_previous(&self, index: usize) -> &str {
        self.get_text(index.wrapping_sub(1))
    }

    /// Whether the token at `index` is one of the space-separated `words`.
    pub fn is_any(&self, index: usize, words: &str) -> bool {
        let text = self.get_text(index);
        words.contains(text) && words.split(' ').any(|word| word == text)
    }

    pub fn has_kind(&self, index: usize, kind: TokenKind) -> bool {
        self.tokens.get(index).is_some_and(|token| token.kind == kind)
    }

    pub fn is_name(&self, index: usize) -> bool {
        self.has_kind(index, TokenKind::Name)
    }

    /// The first token in `range` that is one of the space-separated `words`.
    pub fn find_any(&self, mut range: Range<usize>, words: &str) -> Option<usize> {
        range.find(|&index| self.is_any(index, words))
    }

    /// As [`Self::find_any`], outside the brackets in `range`.
    pub fn find_outermost(&self, range: Range<usize>, words: &str) -> Option<usize> {
        let mut index = range.start;
        while index < range.end && !self.is_any(index, words) {
            index = self.skip_token(index);
        }
        (index < range.end).then_some(index)
    }

    /// The index after the token at `index`, or after its partner if it opens a bracket.
    pub fn skip_token(&self, index: usize) -> usize {
        self.partners.get(index).map_or(index, |&partner| partner.max(index)) + 1
    }

    pub fn get_bytes(&self, range: Range<usize>) -> Range<usize> {
        let start = self.tokens.get(range.start).map_or(self.text.len(), |token| token.start);
        let last = self.tokens.get(range.end.wrapping_sub(1));
        start..last.map_or(start, |token| token.end.max(start))
    }

    pub fn get_source(&self, range: Range<usize>) -> &str {
        &self.text[self.get_bytes(range)]
    }

    /// Splits `range` at each of the space-separated `separators` outside brackets.
    pub fn split_range(&self, mut range: Range<usize>, separators: &str) -> Vec<Range<usize>> {
        let mut parts = Vec::new();
        while !range.is_empty() {
            let end = self.find_outermost(range.clone(), separators).unwrap_or(range.end);
            parts.extend((end > range.start).then_some(range.start..end));
            range.start = end + 1;
        }
        parts
    }

    /// The comma-separated items in the bracket that opens at `index`.
    pub fn list_items(&self, index: usize) -> Vec<Range<usize>> {
        self.split_range(index + 1..self.skip_token(index) - 1, ",")
    }

    /// Whether the token at `index` ends an operand, so that a following `-` or `[` is binary.
    pub fn ends_operand(&self, index: usize) -> bool {
        let is_value =
            |token: &Token| !matches!(token.kind, TokenKind::Keyword | TokenKind::Symbol);
        self.tokens.get(index).is_some_and(is_value) || self.is_any(index, ") ]")
    }

    /// The operand that starts at `start`, with its sign, members, subscripts and calls.
    pub fn find_operand_after(&self, start: usize) -> Range<usize> {
        let mut end = self.skip_token(start + usize::from(self.is_any(start, "- + ! not")));
        while end < self.tokens.len() && !self.starts_statement(end) {
            match self.get_text(end) {
                "." | "->" | "::" | "?." if self.is_name(end + 1) => end += 2,
                "(" | "[" => end = self.skip_token(end),
                _ => break,
            }
        }
        start..end.min(self.tokens.len()).max(start)
    }

    /// The operand that ends at `end`, without its sign.
    pub fn find_operand_before(&self, end: usize) -> Range<usize> {
        let mut start = end;
        while start > 0 {
            start = self.partners[start - 1].min(start - 1);
            let previous = start.wrapping_sub(1);
            if self.is_any(previous, ". -> :: ?.") {
                start -= 1;
            } else if !self.is_any(start, "( [")
                || !self.ends_operand(previous)
                || self.starts_statement(start)
            {
                break;
            }
        }
        start..end
    }

    pub fn get_statement_id(&self, index: usize) -> Option<usize> {
        *self.statement_ids.get(index)?
    }

    pub fn starts_statement(&self, index: usize) -> bool {
        self.get_statement_id(index).is_some_and(|id| self.statements[id].start == index)
    }

    pub fn get_function_id(&self, index: usize) -> Option<usize> {
        *self.function_ids.get(index)?
    }

    /// The body of the function around `index`, or outside any function its outermost statement.
    pub fn get_scope(&self, index: usize) -> Range<usize> {
        match (self.get_function_id(index), self.iter_ancestors(index).last()) {
            (Some(id), _) => self.functions[id].body.clone(),
            (None, Some(id)) => self.get_range(id),
            (None, None) => index..index,
        }
    }

    /// Iterates over the statements that contain the token at `index`, innermost first.
    pub fn iter_ancestors(&self, index: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(self.get_statement_id(index), |&id| self.statements[id].parent)
    }

    pub fn get_range(&self, id: usize) -> Range<usize> {
        self.statements[id].start..self.statements[id].end
    }

    pub fn get_header(&self, id: usize) -> Range<usize> {
        self.statements[id].start..self.statements[id].header_end
    }

    /// The tokens of the statement `id`, without its semicolon.
    pub fn get_expression(&self, id: usize) -> Range<usize> {
        let Range { start, end } = self.get_range(id);
        start..end - usize::from(self.get_previous(end) == ";")
    }

    /// Whether the statement `id` starts with one of the space-separated `keywords`.
    pub fn has_keyword(&self, id: usize, keywords: &str) -> bool {
        self.is_any(self.statements[id].start, keywords)
    }

    pub fn is_simple(&self, id: usize) -> bool {
        self.statements[id].children.is_empty()
    }

    /// The condition of the statement `id`, if it is an `if`, an `else if` or a `while`.
    pub fn get_condition(&self, id: usize) -> Option<Range<usize>> {
        let header = self.get_header(id);
        let keyword_index =
            self.find_any(header.start..header.end.min(header.start + 2), "if elif while")?;
        let start = keyword_index + if self.is_python() { 1 } else { 2 };
        Some(start..header.end - 1)
            .filter(|range| !range.is_empty() && self.has_keyword(id, "if elif else while"))
    }

    /// The target and the value of the statement `id`, if it is an assignment or a declaration.
    pub fn get_assignment(&self, id: usize) -> Option<(Range<usize>, Range<usize>)> {
        let range = self.get_expression(id);
        let index = self.find_outermost(range.clone(), "=").filter(|_| self.is_simple(id))?;
        Some((self.find_operand_before(index), index + 1..range.end))
    }

    /// The statements of the block that contains the statement `id`, or none at the top level.
    pub fn list_siblings(&self, id: usize) -> &[usize] {
        self.statements[id].parent.map_or(&[], |parent| &self.statements[parent].children)
    }

    /// The statement that is `offset` after the statement `id` in its block.
    pub fn find_sibling(&self, id: usize, offset: isize) -> Option<usize> {
        let siblings = self.list_siblings(id);
        let position = siblings.iter().position(|&sibling| sibling == id)?;
        siblings.get(position.checked_add_signed(offset)?).copied()
    }

    /// The names of the parameters of `function`, without Python's `self`.
    pub fn list_parameters(&self, function: &Function) -> Vec<&str> {
        let items =
            function.parameters_start.map(|start| self.list_items(start)).unwrap_or_default();
        let find_name = |item: Range<usize>| {
            let end = self.find_outermost(item.clone(), "= : [").unwrap_or(item.end);
            (item.start..end).rfind(|&index| self.is_name(index)).map(|index| self.get_text(index))
        };
        items
            .into_iter()
            .filter_map(find_name)
            .filter(|name| !["self", "cls"].contains(name))
            .collect()
    }

    pub fn find_function(&self, name: &str) -> Option<&Function> {
        self.functions.iter().find(|function| function.name == name)
    }

    /// Whether the token at `index` is the name in a call, as opposed to a definition.
    pub fn is_call(&self, index: usize) -> bool {
        self.is_name(index)
            && self.get_text(index + 1) == "("
            && self.functions.iter().all(|function| function.name_index != index)
    }

    /// The white space that starts the line of the token at `index`.
    pub fn get_indent(&self, index: usize) -> &str {
        let offset = self.get_bytes(index..index).start;
        let line =
            &self.text[self.text[..offset].rfind('\n').map_or(0, |newline| newline + 1)..offset];
        &line[..line.len() - line.trim_start().len()]
    }
}
