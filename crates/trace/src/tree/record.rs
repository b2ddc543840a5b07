//! Parses a node with named fields: `{"name": "A", "children": […]}`, or `Node("D", value=3)`.

use super::chance::{has_fractional_value, is_role_label};
use super::error::{ParseError, ParseErrorKind};
use super::lexer::is_one_of;
use super::syntax::{Item, TokenKind};

const NAME_KEYS: [&str; 3] = ["name", "label", "id"];
const VALUE_KEYS: [&str; 4] = ["value", "val", "score", "utility"];
const CHILDREN_KEYS: [&str; 1] = ["children"];
const ROLE_KEYS: [&str; 4] = ["type", "player", "kind", "node_type"];
pub const PROBABILITY_KEYS: [&str; 5] =
    ["prob", "probs", "probability", "probabilities", "weights"];
/// Keys that mark a record only with a fractional value, since they may also be labels.
const SHORT_PROBABILITY_KEYS: [&str; 2] = ["p", "weight"];
/// The keys of the node that a probability leads to, as in `{"p": 0.5, "node": …}`.
const OUTCOME_KEYS: [&str; 4] = ["node", "child", "outcome", "v"];
/// Fields that are not modelled. They mark a record, so that they are rejected by name.
const METADATA_KEYS: [&str; 13] = [
    "depth",
    "max_depth",
    "level",
    "branching",
    "branching_factor",
    "parent",
    "is_max",
    "maximizing",
    "maxDepth",
    "isMax",
    "is_maximizing",
    "isMaximizing",
    "maximizingPlayer",
];
const EDGE_KEYS: [&str; 2] = ["edges", "links"];

#[derive(Default)]
pub struct Record<'a> {
    pub name: Option<Item<'a>>,
    pub value: Option<Item<'a>>,
    pub children: Option<Item<'a>>,
    /// The word `MAX`, `MIN`, `chance` or `leaf`.
    pub role: Option<Item<'a>>,
    /// The probability of this node, and the list of its children's probabilities.
    pub probability: Option<Item<'a>>,
    pub child_probabilities: Option<Item<'a>>,
    /// The node itself, if the record only adds a probability to it.
    pub outcome: Option<Item<'a>>,
}

/// Whether `list` has a key that denotes a field, and is therefore not a child's label.
pub fn is_record(list: Item) -> bool {
    let is_field = |field: Item| {
        let is_scalar_field = [&NAME_KEYS[..], &VALUE_KEYS, &ROLE_KEYS, &METADATA_KEYS]
            .iter()
            .any(|keys| field.has_key_in(keys));
        is_scalar_field && !field.is_list()
            || field.has_key_in(&CHILDREN_KEYS)
            || field.has_key_in(&EDGE_KEYS)
            || field.has_key_in(&PROBABILITY_KEYS)
            || field.has_key_in(&SHORT_PROBABILITY_KEYS) && has_fractional_value(field)
    };
    matches!(list.kind(), TokenKind::Braces | TokenKind::Call) && list.iter_items().any(is_field)
}

fn is_role(word: &str) -> bool {
    is_role_label(word) || is_one_of(word, &["leaf", "terminal"])
}

impl<'a> Record<'a> {
    /// Parses the fields of `list`. An unknown field is an error, since it may change the
    /// node's value.
    pub fn from_list(list: Item<'a>) -> Result<Self, ParseError> {
        let mut record = Self::default();
        for field in list.iter_items().filter(|field| !field.is_empty()) {
            let is_name = field.has_key_in(&NAME_KEYS) || !field.has_key() && field.is_quoted();
            let slot = if is_name && !field.is_list() {
                &mut record.name
            } else if field.has_key_in(&VALUE_KEYS) && !field.is_list() {
                &mut record.value
            } else if (field.has_key_in(&CHILDREN_KEYS) || field.has_key_in(&["outcomes"]))
                && field.is_list()
            {
                &mut record.children
            } else if field.has_key_in(&ROLE_KEYS) && is_role(&field.get_word()) {
                &mut record.role
            } else if field.has_key_in(&PROBABILITY_KEYS)
                || field.has_key_in(&SHORT_PROBABILITY_KEYS)
            {
                if field.is_list() {
                    &mut record.child_probabilities
                } else {
                    &mut record.probability
                }
            } else if field.has_key_in(&OUTCOME_KEYS) {
                &mut record.outcome
            } else {
                let name = field.get_key().unwrap_or_else(|| field.get_word()).into();
                return Err(field.create_error(ParseErrorKind::UnknownField { name }));
            };
            if slot.replace(field).is_some() {
                let name = field.get_key().unwrap_or_else(|| field.get_word()).into();
                return Err(field.create_error(ParseErrorKind::DuplicateDefinition { name }));
            }
        }
        if let (Some(role), Some(_)) = (record.role, record.children)
            && !is_role_label(&role.get_word())
        {
            return Err(role.create_error(ParseErrorKind::LeafWithChildren));
        }
        let has_own_content = record.value.is_some() || record.children.is_some();
        let unusable_outcome =
            record.outcome.filter(|_| has_own_content || record.probability.is_none());
        let unusable_list = record.child_probabilities.filter(|_| record.children.is_none());
        if let Some(field) = unusable_outcome.or(unusable_list) {
            let name = field.get_key().unwrap_or_default().into();
            return Err(field.create_error(ParseErrorKind::UnknownField { name }));
        }
        Ok(record)
    }
}
