//! Groups tokens into a tree of statements, and finds the functions.

use super::token::{Dialect, Token, TokenKind};
use std::ops::Range;

/// Statements nested deeper than this are not parsed, which bounds the recursion.
const MAX_NESTING_DEPTH: usize = 40;

/// All positions are token indices. An `else` or `elif` is a sibling of its `if`.
#[derive(Clone, Debug, Default)]
pub struct Statement {
    pub start: usize,
    /// The end of a control statement's header, or `end` for any other statement.
    pub header_end: usize,
    pub end: usize,
    pub parent: Option<usize>,
    /// The statements of its body, or of the functions and classes that it contains.
    pub children: Vec<usize>,
}

/// A named function. `body` is a range of token indices, without its braces.
#[derive(Clone, Debug)]
pub struct Function {
    pub name: String,
    pub name_index: usize,
    /// The index of the `(` before the parameters, if there is one.
    pub parameters_start: Option<usize>,
    pub body: Range<usize>,
}

pub struct Parser<'a> {
    pub text: &'a str,
    pub dialect: Dialect,
    pub tokens: &'a [Token],
    /// For each bracket the index of its partner, and for any other token its own.
    pub partners: &'a [usize],
    pub statements: Vec<Statement>,
    pub functions: Vec<Function>,
}

impl<'a> Parser<'a> {
    /// Parses the tokens in `range` as the children of `parent`, at nesting depth `depth`.
    pub fn parse_block(&mut self, range: Range<usize>, parent: Option<usize>, depth: usize) {
        let mut index = range.start;
        while index < range.end && depth < MAX_NESTING_DEPTH {
            index = self.parse_statement(index..range.end, parent, depth);
        }
    }

    fn get_text(&self, index: usize) -> &'a str {
        self.tokens.get(index).map_or("", |token| &self.text[token.start..token.end])
    }

    fn is_name(&self, index: usize) -> bool {
        self.tokens.get(index).is_some_and(|token| token.kind == TokenKind::Name)
    }

    /// The index after the token at `index`, or after its partner if it opens a bracket.
    fn skip_token(&self, index: usize) -> usize {
        self.partners[index].max(index) + 1
    }

    fn get_gap_before(&self, index: usize) -> &'a str {
        let start = index.checked_sub(1).map_or(0, |previous| self.tokens[previous].end);
        &self.text[start..self.tokens[index].start]
    }

    /// Parses the statement that starts `range`, and returns its end.
    fn parse_statement(
        &mut self,
        range: Range<usize>,
        parent: Option<usize>,
        depth: usize,
    ) -> usize {
        if self.get_text(range.start) == ";" {
            return range.start + 1;
        }
        let id = self.statements.len();
        self.statements.push(Statement { start: range.start, parent, ..Statement::default() });
        if let Some(parent) = parent {
            self.statements[parent].children.push(id);
        }
        let (header_end, end) = match self.dialect {
            Dialect::Python => self.parse_indented(range, id, depth + 1),
            _ => self.parse_braced(range, id, depth + 1),
        };
        (self.statements[id].header_end, self.statements[id].end) = (header_end, end);
        end
    }

    fn parse_indented(&mut self, range: Range<usize>, id: usize, depth: usize) -> (usize, usize) {
        let start = range.start;
        let get_indent = |index: usize| {
            let gap = self.get_gap_before(index);
            let (before, indent) = gap.rsplit_once('\n').or((index == 0).then_some(("", gap)))?;
            (!before.ends_with('\\')).then_some(indent.len())
        };
        let find_token = |predicate: &dyn Fn(usize) -> bool| {
            let mut index = self.skip_token(start);
            while index < range.end && !predicate(index) {
                index = self.skip_token(index);
            }
            index.min(range.end)
        };
        let line_end = find_token(&|index| get_indent(index).is_some());
        let keywords = "if elif else for while try except finally with def class async";
        if !keywords.split(' ').any(|keyword| keyword == self.get_text(start)) {
            return (line_end, line_end);
        }
        let header_end = (find_token(&|index| self.get_text(index) == ":") + 1).min(line_end);
        let own_indent = get_indent(start);
        let end =
            find_token(&|index| get_indent(index).is_some() && get_indent(index) <= own_indent);
        let end = end.max(line_end);
        if self.get_text(start) == "def" {
            self.add_function(start + 1, Some(start + 2), header_end..end);
        }
        self.parse_block(header_end..end, Some(id), depth);
        (header_end, end)
    }

    fn parse_braced(&mut self, range: Range<usize>, id: usize, depth: usize) -> (usize, usize) {
        let start = range.start;
        let keyword_index =
            start + usize::from(self.get_text(start) == "else" && self.get_text(start + 1) == "if");
        let header_end = match self.get_text(keyword_index) {
            "if" | "for" | "while" | "switch" | "catch"
                if self.get_text(keyword_index + 1) == "(" =>
            {
                self.skip_token(keyword_index + 1)
            }
            "else" | "do" | "try" | "finally" | "catch" => start + 1,
            "{" => start,
            _ => {
                let end = self.parse_simple(range, id, depth);
                return (end, end);
            }
        };
        if header_end >= range.end || depth >= MAX_NESTING_DEPTH {
            (range.end, range.end)
        } else if self.get_text(header_end) == "{" {
            self.parse_block(header_end + 1..self.partners[header_end], Some(id), depth);
            (header_end, self.skip_token(header_end))
        } else {
            (header_end, self.parse_statement(header_end..range.end, Some(id), depth))
        }
    }

    /// Parses an expression statement or a declaration, with any bodies in it, and returns its end.
    fn parse_simple(&mut self, range: Range<usize>, id: usize, depth: usize) -> usize {
        let (start, mut index) = (range.start, range.start);
        // `bracket_end` is the end of the outermost bracket so far.
        let (mut bracket_end, mut is_assignment, mut is_class) = (0, false, false);
        while index < range.end {
            let (text, is_outermost) = (self.get_text(index), index >= bracket_end);
            if is_outermost && index > start && self.is_implicit_end(start, index) {
                break;
            }
            let is_label = ["case", "default", "public", "private", "protected"]
                .contains(&self.get_text(start))
                && text == ":";
            if is_outermost && (text == ";" || is_label) {
                return index + 1;
            }
            is_assignment |= is_outermost && ["=", "return"].contains(&text);
            is_class |= ["class", "struct", "namespace"].contains(&text) && !is_assignment;
            let end = self.skip_token(index);
            let header = (text == "{").then(|| self.find_function_header(start, index)).flatten();
            if header.is_some() || text == "{" && is_class && is_outermost {
                if let Some(header_start) = header {
                    self.add_named_function(header_start, index + 1..end - 1);
                }
                self.parse_block(index + 1..end - 1, Some(id), depth);
                if is_outermost && !is_assignment {
                    return end;
                }
                index = end;
                continue;
            }
            if text == "=>" && is_outermost && self.get_text(index + 1) != "{" {
                let mut body_end = index + 1;
                while body_end < range.end
                    && self.get_text(body_end) != ";"
                    && !self.is_implicit_end(start, body_end)
                {
                    body_end = self.skip_token(body_end);
                }
                self.add_named_function(self.partners[index.max(1) - 1], index + 1..body_end);
            }
            bracket_end = bracket_end.max(end);
            index += 1;
        }
        index
    }

    /// Whether the statement from `start` ends before `index` although it has no semicolon.
    fn is_implicit_end(&self, start: usize, index: usize) -> bool {
        let previous = self.get_text(index - 1);
        let is_complete =
            !matches!(self.tokens[index - 1].kind, TokenKind::Symbol | TokenKind::Keyword)
                || [")", "]", "}", "++", "--", "return", "break", "continue"].contains(&previous);
        let is_continued = self.tokens[index].kind == TokenKind::Symbol || !is_complete;
        self.get_gap_before(index).contains('\n')
            && (self.get_text(start) == "#define"
                || self.dialect == Dialect::JavaScript && !is_continued)
    }

    /// If the `{` at `index` opens a function's body, returns the start of its parameters.
    fn find_function_header(&self, start: usize, index: usize) -> Option<usize> {
        let mut previous = index.checked_sub(1)?;
        if ["=>", "->"].contains(&self.get_text(previous)) {
            return Some(self.partners[previous.checked_sub(1)?]);
        }
        // Skip `const`, `throws IOException` or a TypeScript return type.
        while previous > start && self.get_text(previous) != ")" {
            let text = self.get_text(previous);
            let is_type =
                self.dialect == Dialect::JavaScript && [":", "|", "[", "]"].contains(&text);
            let is_word = self.is_name(previous) || ["const", "void", "boolean"].contains(&text);
            if !is_type && !is_word || text == ":" && previous + 1 == index {
                return None;
            }
            previous -= 1;
        }
        (self.get_text(previous) == ")").then(|| self.partners[previous])
    }

    /// Records the function whose parameters start at `header_start`, unless it is a callback.
    fn add_named_function(&mut self, header_start: usize, body: Range<usize>) {
        let mut name_index = header_start.wrapping_sub(1);
        while ["function", "async"].contains(&self.get_text(name_index)) {
            name_index = name_index.wrapping_sub(1);
        }
        if ["=", ":"].contains(&self.get_text(name_index)) {
            name_index = name_index.wrapping_sub(1);
        }
        if self.is_name(name_index) {
            self.add_function(name_index, Some(header_start), body);
        }
    }

    fn add_function(&mut self, name_index: usize, header_start: Option<usize>, body: Range<usize>) {
        self.functions.push(Function {
            name: self.get_text(name_index).into(),
            name_index,
            parameters_start: header_start.filter(|&index| self.get_text(index) == "("),
            body,
        });
    }
}
