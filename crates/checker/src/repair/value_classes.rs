//! Groups names and literals that hold the same kind of value, such as marks, scores or indices.
//!
//! This is unification-based type inference, as in Steensgaard's analysis: whatever is assigned,
//! compared, passed or returned together shares a class. Scopes are ignored.

use super::syntax::{Code, TokenKind};
use std::collections::BTreeMap;
use std::ops::Range;

/// The key of the class of subscripts.
const INDEX_KEY: &str = "[]";

pub struct ValueClasses {
    /// A union-find forest over the keys that [`build_key`] returns.
    parents: BTreeMap<String, String>,
}

impl ValueClasses {
    pub fn infer(code: &Code) -> Self {
        let mut classes = Self { parents: BTreeMap::new() };
        for index in 0..code.tokens.len() {
            let get_key = |range: Range<usize>| build_key(code, range);
            let get_next_key = || get_key(code.find_operand_after(index + 1));
            match code.get_text(index) {
                "=" | "==" | "===" | "!=" | "!==" | "<" | ">" | "<=" | ">=" | "is" => {
                    let left_key = get_key(code.find_operand_before(index));
                    let value = index + 1
                        ..code
                            .get_statement_id(index)
                            .map_or(index, |id| code.get_expression(id).end);
                    match list_branches(code, value).filter(|_| code.get_text(index) == "=") {
                        Some(branches) => branches
                            .into_iter()
                            .for_each(|branch| classes.unite(left_key.clone(), get_key(branch))),
                        None => classes.unite(left_key, get_next_key()),
                    }
                }
                "return" => {
                    let function = code.get_function_id(index).map(|id| &code.functions[id]);
                    classes.unite(
                        function.map(|function| format!("{}()", function.name)),
                        get_next_key(),
                    );
                }
                "[" if code.ends_operand(index.wrapping_sub(1)) && code.is_name(index + 1) => {
                    classes.unite(Some(INDEX_KEY.into()), get_next_key());
                }
                name if code.is_call(index) => {
                    let parameters = code
                        .find_function(name)
                        .map(|function| code.list_parameters(function))
                        .unwrap_or_default();
                    for (position, argument) in code.list_items(index + 1).into_iter().enumerate() {
                        let is_selection = ["max", "min"].contains(&name);
                        let key = if is_selection {
                            Some("max()")
                        } else {
                            parameters.get(position).copied()
                        };
                        let branches =
                            list_branches(code, argument.clone()).map_or(vec![argument], Vec::from);
                        for branch in branches {
                            classes.unite(
                                key.map(String::from),
                                get_key(code.find_operand_after(branch.start)),
                            );
                        }
                    }
                }
                _ => {}
            }
        }
        classes.unite(Some("max()".into()), Some("min()".into()));
        classes
    }

    /// The representative of the class of the operand in `range`. Numbers have none.
    pub fn find_class(&self, code: &Code, range: Range<usize>) -> Option<String> {
        build_key(code, range).map(|key| self.find_root(key))
    }

    pub fn find_root(&self, mut key: String) -> String {
        while let Some(parent) = self.parents.get(&key) {
            key.clone_from(parent);
        }
        key
    }

    fn unite(&mut self, left: Option<String>, right: Option<String>) {
        if let (Some(left), Some(right)) = (left, right) {
            let (left, right) = (self.find_root(left), self.find_root(right));
            if left != right {
                self.parents.insert(right, left);
            }
        }
    }
}

/// The two values of the conditional expression in `range`, if it is one.
pub fn list_branches(code: &Code, range: Range<usize>) -> Option<[Range<usize>; 2]> {
    let first = code.find_outermost(range.clone(), code.select_spelling("if", "?"))?;
    let second = code.find_outermost(first..range.end, code.select_spelling("else", ":"))?;
    Some([
        if code.is_python() { range.start..first } else { first + 1..second },
        second + 1..range.end,
    ])
}

/// Names the operand in `range` by its last identifier and the brackets after it, as in
/// `board[][]`. Null and numbers have no key, since they would join unrelated classes.
fn build_key(code: &Code, range: Range<usize>) -> Option<String> {
    let (mut key, mut index) = (String::new(), range.start);
    while index < range.end {
        match code.get_text(index) {
            "(" if !key.is_empty() => key.push_str("()"),
            "[" if !key.is_empty() => key.push_str("[]"),
            "None" | "null" | "undefined" | "NULL" => return None,
            text if code.has_kind(index, TokenKind::String) => key = text.replace('\'', "\""),
            text if code.is_name(index) => key = text.into(),
            _ => {}
        }
        index = code.skip_token(index);
    }
    (!key.is_empty()).then_some(key)
}
