//! The notations in which a function returns its move.

use super::overrides::Numbering;
use crate::oracle::transpose_cell;
use crate::protocol::Reply;
use crate::value::{deduplicate, list_pointers, strip_tags};
use noughts_engine::Rules;
use serde_json::Value;

/// A JSON `pointer` into a call's return value, or into the output `variable` if one is set.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ReplyPointer {
    pub variable: Option<String>,
    pub pointer: String,
}

impl ReplyPointer {
    pub fn get_root<'a>(&self, reply: &'a Reply) -> Option<&'a Value> {
        self.variable.as_ref().map_or(Some(&reply.value), |path| reply.variables.get(path))
    }

    pub fn resolve(&self, reply: &Reply) -> Option<Value> {
        match self.get_root(reply)? {
            root @ (Value::Array(_) | Value::Object(_)) => {
                strip_tags(root).pointer_mut(&self.pointer).map(Value::take)
            }
            scalar => self.pointer.is_empty().then(|| scalar.clone()),
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum MoveNotation {
    /// The function writes its mark into the board that it received.
    InPlace,
    /// The function returns a new board that includes its mark.
    NewBoard(ReplyPointer),
    Index(ReplyPointer, Numbering),
    Pair([ReplyPointer; 2], Numbering),
    /// A key of the dictionary that holds the board.
    Key(ReplyPointer),
    /// A cell name such as `b3`.
    Name(ReplyPointer),
}

impl MoveNotation {
    /// Lists the notations that could explain `replies`, the simplest first.
    pub fn list_candidates(replies: &[&Reply], numberings: &[Numbering]) -> Vec<Self> {
        let mut candidates = Vec::new();
        for reply in replies {
            let variables = reply.variables.iter().map(|(path, value)| (Some(path.clone()), value));
            for (variable, value) in std::iter::once((None, &reply.value)).chain(variables) {
                let value = strip_tags(value);
                let build_pointer =
                    |pointer: String| ReplyPointer { variable: variable.clone(), pointer };
                let is_unsigned = |reply_pointer: &ReplyPointer| {
                    value.pointer(&reply_pointer.pointer).and_then(parse_unsigned).is_some()
                };
                let pointers: Vec<ReplyPointer> =
                    list_pointers(&value).into_iter().take(16).map(build_pointer).collect();
                let integer_pointers: Vec<ReplyPointer> = pointers
                    .iter()
                    .filter(|reply_pointer| is_unsigned(reply_pointer))
                    .cloned()
                    .collect();
                for &numbering in numberings {
                    let pairs =
                        integer_pointers.windows(2).map(|pair| order_row_first(&pair[0], &pair[1]));
                    candidates.extend(pairs.map(|pair| Self::Pair(pair, numbering)));
                    candidates.extend(
                        integer_pointers
                            .iter()
                            .map(|reply_pointer| Self::Index(reply_pointer.clone(), numbering)),
                    );
                }
                for build_notation in [Self::Key, Self::NewBoard, Self::Name] {
                    candidates.extend(pointers.iter().cloned().map(build_notation));
                }
            }
        }
        let has_modified_board = replies.iter().any(|reply| reply.board.is_some());
        deduplicate(has_modified_board.then_some(Self::InPlace).into_iter().chain(candidates))
    }

    pub fn get_numbering(&self) -> Numbering {
        match self {
            Self::Index(_, numbering) | Self::Pair(_, numbering) => *numbering,
            _ => Numbering::default(),
        }
    }

    pub fn get_pointer(&self) -> Option<&ReplyPointer> {
        match self {
            Self::InPlace => None,
            Self::Pair([reply_pointer, _], _) | Self::Index(reply_pointer, _) => {
                Some(reply_pointer)
            }
            Self::NewBoard(reply_pointer)
            | Self::Key(reply_pointer)
            | Self::Name(reply_pointer) => Some(reply_pointer),
        }
    }

    /// Decodes the move in `reply` as an index into the program's flattened board. `keys` are the
    /// board's dictionary keys. Returns `None` for `InPlace` and `NewBoard`.
    pub fn decode_index(&self, reply: &Reply, keys: &[Value]) -> Option<usize> {
        let Numbering { is_one_based: from_one, is_transposed: swapped } = self.get_numbering();
        let parse_index = |reply_pointer: &ReplyPointer, length: usize| {
            let number = parse_unsigned(&reply_pointer.resolve(reply)?)?;
            number.checked_sub(from_one.into()).filter(|&index| index < length)
        };
        let index = match self {
            Self::Index(reply_pointer, _) => parse_index(reply_pointer, 9)?,
            Self::Pair([row, column], _) => parse_index(row, 3)? * 3 + parse_index(column, 3)?,
            Self::Key(reply_pointer) => {
                let key = reply_pointer.resolve(reply)?;
                keys.iter().position(|board_key| *board_key == key)?
            }
            Self::Name(reply_pointer) => {
                let cell =
                    Rules::TIC_TAC_TOE.parse_cell(reply_pointer.resolve(reply)?.as_str()?).ok()?;
                Rules::TIC_TAC_TOE.row_col(cell).map(|(row, column)| row * 3 + column)?
            }
            Self::InPlace | Self::NewBoard(_) => return None,
        };
        Some(if swapped { transpose_cell(index) } else { index })
    }

    /// The same notation without its enclosing structure, as a hard-coded opening move may return
    /// it.
    pub fn to_unwrapped(&self) -> Option<Self> {
        let build_pointer =
            |pointer: &str| ReplyPointer { variable: None, pointer: pointer.into() };
        match *self {
            Self::Index(_, numbering) => Some(Self::Index(build_pointer(""), numbering)),
            Self::Pair(_, numbering) => {
                Some(Self::Pair([build_pointer("/0"), build_pointer("/1")], numbering))
            }
            _ => None,
        }
    }
}

/// Parses a non-negative integer from a JSON number or string.
fn parse_unsigned(value: &Value) -> Option<usize> {
    value.as_u64().or_else(|| value.as_str()?.trim().parse().ok())?.try_into().ok()
}

/// Orders two pointers as row, then column, because an object's fields may be in either order.
fn order_row_first(first: &ReplyPointer, second: &ReplyPointer) -> [ReplyPointer; 2] {
    let is_reversed = second.pointer.to_lowercase().ends_with("row");
    if is_reversed { [second.clone(), first.clone()] } else { [first.clone(), second.clone()] }
}
