//! The edit type, and the state and operations that the families of edits share.

use crate::repair::localization::Localization;
use crate::repair::syntax::{Code, TokenKind};
use crate::repair::value_classes::ValueClasses;
use std::ops::Range;

/// What an edit changes. It selects the hint, and for some kinds the bug's name.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum EditKind {
    Operator,
    Condition,
    Sign,
    Constant,
    Name,
    Argument,
    Copy,
    /// The repair of the winning line with this index into `LINES`.
    WinLine(usize),
    /// A test that the equal cells of a line are not empty.
    BlankGuard,
    InitialBest,
    BestUpdate,
    DepthLimit,
    DrawTest,
    /// The move of a `return` out of a loop.
    EarlyReturn,
    Undo,
    Return,
    Insertion,
    Deletion,
    Move,
    Mirror,
}

/// The replacement of a byte range of [`Code::text`].
pub type Splice = (Range<usize>, String);

#[derive(Clone, Debug)]
pub struct Edit {
    pub kind: EditKind,
    pub cost: f32,
    /// These do not overlap.
    pub splices: Vec<Splice>,
}

/// A literal, or a name with its qualifiers, such as `self.human`.
#[derive(Clone)]
pub struct Atom<'a> {
    pub text: &'a str,
    pub class: Option<String>,
    /// The first occurrence in its scope.
    pub index: usize,
    /// The scope in which it is a local variable, if it is one.
    pub scope: Option<Range<usize>>,
}

pub struct Generator<'a> {
    pub code: &'a Code,
    pub localization: &'a Localization,
    pub classes: ValueClasses,
    /// The distinct atoms of the suspicious code.
    pub atoms: Vec<Atom<'a>>,
    /// The statements of the suspicious code.
    pub statement_ids: Vec<usize>,
    pub edits: Vec<Edit>,
}

impl<'a> Generator<'a> {
    pub fn new(code: &'a Code, localization: &'a Localization) -> Self {
        let is_suspicious = |index: usize| localization.costs[index].is_finite();
        let statement_ids = (0..code.statements.len())
            .filter(|&id| is_suspicious(code.statements[id].start))
            .collect();
        let (classes, atoms, edits) = (ValueClasses::infer(code), Vec::new(), Vec::new());
        let mut generator = Self { code, localization, classes, atoms, statement_ids, edits };
        for index in (0..code.tokens.len()).filter(|&index| is_suspicious(index)) {
            generator.record_atom(index);
        }
        generator
    }

    fn record_atom(&mut self, index: usize) {
        let code = self.code;
        let is_library =
            code.is_any(index, "Math Array Arrays Object JSON Number System math copy random np");
        let Some(range) = self.find_atom(index).filter(|range| !is_library || range.len() > 1)
        else {
            return;
        };
        let (text, head) = (code.get_source(range.clone()), code.get_text(index));
        let function = code
            .functions
            .iter()
            .rfind(|function| (function.name_index..function.body.end).contains(&index));
        let scope =
            function.map(|function| function.name_index..function.body.end).filter(|scope| {
                let is_bound = |other: usize| {
                    code.get_text(other) == head
                        && (code.is_any(other + 1, "= in of : ,")
                            && !code.is_any(other.wrapping_sub(1), "( ? == === != !== =")
                            || function.is_some_and(|function| other < function.body.start))
                };
                code.is_name(index)
                    && !code.is_any(index, "self this True False true false None null")
                    && scope.clone().any(is_bound)
            });
        if !self.atoms.iter().any(|atom| atom.text == text && atom.scope == scope) {
            self.atoms.push(Atom {
                text,
                class: self.classes.find_class(code, range),
                index,
                scope,
            });
        }
    }

    /// The atom that starts at `index`. A called function and a long string are not atoms.
    pub fn find_atom(&self, index: usize) -> Option<Range<usize>> {
        let code = self.code;
        if code.has_kind(index, TokenKind::String) {
            return (code.get_text(index).len() <= 10).then_some(index..index + 1);
        }
        let mut end = index + 1;
        while code.is_any(end, ". -> ::") && code.is_name(end + 1) {
            end += 2;
        }
        if code.get_text(end) == "(" {
            end = end.saturating_sub(2);
        }
        let is_type = code.is_name(end) && !code.starts_statement(end);
        (code.is_name(index)
            && !code.is_any(index.wrapping_sub(1), ". -> ::")
            && end > index
            && !is_type)
            .then_some(index..end)
    }

    /// Lists the atoms that the code at `index` can refer to.
    pub fn list_visible_atoms(&self, index: usize) -> Vec<Atom<'a>> {
        let is_visible = |atom: &&Atom| {
            atom.scope.as_ref().is_none_or(|scope| scope.contains(&index) && atom.index < index)
        };
        self.atoms.iter().filter(is_visible).cloned().collect()
    }

    /// Lists the values that subscripted expressions are compared with, and that may therefore mean
    /// an empty cell. Those nearest to `index` come first.
    pub fn list_blank_values(&self, index: usize) -> Vec<&'a str> {
        let code = self.code;
        let mut values: Vec<(usize, &str)> = Vec::new();
        for operator in
            (0..code.tokens.len()).filter(|&operator| code.is_any(operator, "== === != !== = is"))
        {
            let value = code.find_operand_after(
                operator + 1 + usize::from(code.get_text(operator + 1) == "not"),
            );
            if code.get_previous(operator) == "]" && code.find_any(value.clone(), "[ (").is_none() {
                let text = code.get_source(value);
                let is_typical = ["", "_", "-", ".", "0", "none", "null"]
                    .contains(&text.to_lowercase().trim_matches(['"', '\'', ' ']))
                    || ["empty", "blank"].iter().any(|word| text.to_lowercase().contains(word));
                values.push((operator.abs_diff(index) + if is_typical { 0 } else { 10_000 }, text));
            }
        }
        noughts_engine::sorting::sort_by_key(&mut values, |value| value.0);
        crate::value::deduplicate(values.into_iter().map(|value| value.1))
    }

    /// The first call of the search in `range`.
    pub fn find_search_call(&self, mut range: Range<usize>) -> Option<usize> {
        range.find(|&index| self.localization.is_search_call(self.code, index))
    }

    /// Adds an edit that is located at the token `index`, unless no edit is tried there.
    pub fn add_splices(&mut self, kind: EditKind, cost: f32, index: usize, splices: Vec<Splice>) {
        let cost = cost + self.localization.costs.get(index).unwrap_or(&f32::INFINITY);
        if cost.is_finite() && !splices.is_empty() {
            self.edits.push(Edit { kind, cost, splices });
        }
    }

    /// Adds an edit that replaces the tokens in `range`. An empty range inserts before its start.
    pub fn add_replacement(&mut self, kind: EditKind, cost: f32, range: Range<usize>, text: &str) {
        if self.code.get_source(range.clone()) != text {
            self.add_splices(
                kind,
                cost,
                range.start,
                vec![(self.code.get_bytes(range), text.into())],
            );
        }
    }

    /// Adds an edit that inserts `suffix` directly after the token at `index`.
    pub fn add_suffix(&mut self, kind: EditKind, cost: f32, index: usize, suffix: &str) {
        let end = self.code.get_bytes(index..index + 1).end;
        self.add_splices(kind, cost, index, vec![(end..end, suffix.into())]);
    }

    /// Adds an edit that exchanges the tokens in `left` with those in `right`.
    pub fn add_swap(&mut self, kind: EditKind, cost: f32, left: Range<usize>, right: Range<usize>) {
        let code = self.code;
        let build_splice = |target: &Range<usize>, source: &Range<usize>| {
            (code.get_bytes(target.clone()), code.get_source(source.clone()).into())
        };
        self.add_splices(
            kind,
            cost,
            left.start,
            vec![build_splice(&left, &right), build_splice(&right, &left)],
        );
    }

    /// The text of the statement `id`, with its first line's indentation removed from the others.
    pub fn get_dedented_source(&self, id: usize) -> String {
        let range = self.code.get_range(id);
        self.code
            .get_source(range.clone())
            .replace(&format!("\n{}", self.code.get_indent(range.start)), "\n")
    }

    /// Ends the statement `text` with a semicolon, if the program uses them.
    pub fn terminate_statement(&self, text: &str) -> String {
        let code = self.code;
        let uses_semicolons = !code.is_python()
            && self
                .statement_ids
                .iter()
                .any(|&id| code.get_previous(code.statements[id].end) == ";");
        format!("{text}{}", if uses_semicolons { ";" } else { "" })
    }

    /// Inserts the statement `text` before the statement `id`, in the same block.
    pub fn insert_before(&self, id: usize, text: &str) -> Splice {
        let start = self.code.statements[id].start;
        let (offset, newline) =
            (self.code.tokens[start].start, format!("\n{}", self.code.get_indent(start)));
        (offset..offset, text.replace('\n', &newline) + &newline)
    }

    /// Inserts the statement `text` after the statement `id`, in the same block.
    pub fn insert_after(&self, id: usize, text: &str) -> Splice {
        let (code, range) = (self.code, self.code.get_range(id));
        let (end, newline) =
            (code.get_bytes(range.clone()).end, format!("\n{}", code.get_indent(range.start)));
        let line_end = code.text[end..].find('\n').map_or(code.text.len(), |length| end + length);
        if code.get_bytes(range.end..range.end).start < line_end {
            (end..end, format!(" {text}"))
        } else {
            (line_end..line_end, newline.clone() + &text.replace('\n', &newline))
        }
    }

    /// Deletes the statement `id`, with its lines if nothing else is on them.
    pub fn delete_statement(&self, id: usize) -> Splice {
        let (code, range) = (self.code, self.code.get_range(id));
        let bytes = code.get_bytes(range.clone());
        let is_unbraced_body = code.statements[id]
            .parent
            .is_some_and(|parent| code.statements[parent].header_end == range.start);
        if is_unbraced_body && code.list_siblings(id).len() == 1 {
            return (bytes, code.select_spelling("pass", "{}").into());
        }
        let line_end =
            code.text[bytes.end..].find('\n').map_or(code.text.len(), |length| bytes.end + length);
        match code.text[..bytes.start].trim_end_matches([' ', '\t']).strip_suffix('\n') {
            Some(before) if code.get_bytes(range.end..range.end).start >= line_end => {
                (before.len()..line_end, String::new())
            }
            _ => (bytes, String::new()),
        }
    }
}
