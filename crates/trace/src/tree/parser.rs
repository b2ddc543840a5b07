//! Builds a tree's nodes from its syntax.

use super::ambiguity::{
    check_duplicate_keys, check_list, check_single_tree, check_unbracketed_root, has_tree_key,
};
use super::chance::{
    LabelKind, ListContext, Outcome, classify_label, has_probability_tuples, is_role_label,
    parse_outcomes, parse_probability,
};
use super::dictionary::AdjacencyDictionary;
use super::error::{ParseError, ParseErrorKind};
use super::lexer;
use super::limits::{MAX_DEPTH, MAX_LABEL_LENGTH, MAX_LEAF_VALUE, MAX_NODE_COUNT, MAX_TEXT_BYTES};
use super::nodes::{Tree, TreeBuilder};
use super::record::{PROBABILITY_KEYS, Record, is_record};
use super::syntax::{Item, TokenKind};
use super::tokenizer::tokenize;

/// Parses `text` as a tree. With `branching_factor`, the text is a flat list of leaves, which is
/// grouped into a complete tree. Fails if the text is malformed, is ambiguous or exceeds a limit in
/// `limits`.
pub fn parse_tree(text: &str, branching_factor: Option<usize>) -> Result<Tree, ParseError> {
    if text.len() > MAX_TEXT_BYTES {
        return Err(ParseErrorKind::TooLong.into());
    }
    let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n");
    let mut builder = parse_nodes(&text)?;
    if let Some(branching_factor) = branching_factor {
        builder = builder.group_leaves(branching_factor)?;
    }
    Ok(builder.build_tree()?)
}

fn parse_nodes(text: &str) -> Result<TreeBuilder, ParseError> {
    let syntax = tokenize(text)?;
    let top = syntax.get_top();
    if top.is_empty() {
        return Err(ParseErrorKind::Empty.into());
    }
    let dictionary = AdjacencyDictionary::from_syntax(top)?;
    let root = top.get_only_item().unwrap_or(top);
    let mut parser = TreeParser {
        builder: TreeBuilder::default(),
        dictionary: dictionary.as_ref().map(|(dictionary, _)| dictionary),
        allows_bare_labels: root.get_head().is_some() || dictionary.is_some(),
        has_probability_tuples: has_probability_tuples(top),
    };
    if let Some((_, name)) = &dictionary {
        parser.add_entry(name, top, MAX_DEPTH)?;
    } else if top.get_only_item().is_none() {
        check_unbracketed_root(top)?;
        // In `CHANCE: 1 20 9`, the key may label the line or its first leaf.
        if let Some(first) = top.iter_items().next().filter(|first| !first.is_list())
            && let Some(label) =
                first.get_key().filter(|key| classify_label(key) != LabelKind::Name)
            && !top.iter_items().all(Item::has_key)
        {
            return Err(
                first.create_error(ParseErrorKind::AmbiguousChanceLabel { label: label.into() })
            );
        }
        // The root's brackets are omitted, so they do not count as a level.
        parser.add_subtree(top, None, MAX_DEPTH + 1)?;
    } else {
        let root = std::iter::successors(Some(root), |&outer| unwrap_named_root(outer))
            .last()
            .unwrap_or(root);
        check_single_tree(root)?;
        parser.add_subtree(root, None, MAX_DEPTH)?;
    }
    Ok(parser.builder)
}

/// Returns the root inside wrapping braces, such as A in `{'A': {…}}`. The braces are a level of
/// the tree only if they have a label other than `tree`.
fn unwrap_named_root(outer: Item) -> Option<Item> {
    let is_labelled = outer.has_key() && !outer.is_assigned() && !has_tree_key(outer);
    let is_wrapper = outer.kind() == TokenKind::Braces && !is_record(outer) && !is_labelled;
    outer.get_only_item().filter(|inner| is_wrapper && inner.has_key() && inner.is_list())
}

/// Returns the list in `{"chance": […]}`. Such braces name a node's role, and are not a level.
fn unwrap_role(outer: Item) -> Option<Item> {
    let inner = outer.get_only_item().filter(|inner| inner.is_list())?;
    let is_wrapper = outer.kind() == TokenKind::Braces && !outer.has_key();
    (is_wrapper && is_role_label(&inner.get_key()?)).then_some(inner)
}

struct TreeParser<'a> {
    builder: TreeBuilder,
    dictionary: Option<&'a AdjacencyDictionary<'a>>,
    /// Whether a list may start with an unquoted label. In a tree of plain lists, `[l2, 4, 6]` is a
    /// typing error.
    allows_bare_labels: bool,
    has_probability_tuples: bool,
}

enum Children<'a> {
    Plain(Vec<Item<'a>>),
    Outcomes(Vec<Outcome<'a>>),
}

impl<'a> TreeParser<'a> {
    /// Adds `item` and its subtree, which may be `remaining_depth` levels deep.
    fn add_subtree(
        &mut self,
        item: Item<'a>,
        name: Option<&str>,
        remaining_depth: usize,
    ) -> Result<(), ParseError> {
        let key = item.get_key();
        let label = name.or(key.as_deref());
        if item.has_key_in(&PROBABILITY_KEYS) {
            return Err(item.create_error(ParseErrorKind::AmbiguousProbabilities));
        } else if name.is_some() {
            self.record_role(key.as_deref());
        }
        let is_entry = |dictionary: &AdjacencyDictionary| {
            !item.has_key() && dictionary.get_entry(&item.get_word()).is_some()
        };
        match item.kind() {
            TokenKind::Word if self.dictionary.is_some() => {
                self.add_entry(&item.get_word(), item, remaining_depth)
            }
            TokenKind::Number if self.dictionary.is_some_and(is_entry) => {
                self.add_entry(&item.get_word(), item, remaining_depth)
            }
            TokenKind::Number | TokenKind::Word | TokenKind::Null => self.add_leaf(item, label),
            _ if is_record(item) => self.add_record(item, label, remaining_depth),
            _ => match unwrap_role(item) {
                Some(inner) => self.add_subtree(inner, name, remaining_depth),
                None => self.add_list(item, label, remaining_depth),
            },
        }
    }

    /// Adds the dictionary entry `name`, to which `reference` refers. An entry with two parents is
    /// added under both.
    fn add_entry(
        &mut self,
        name: &str,
        reference: Item<'a>,
        remaining_depth: usize,
    ) -> Result<(), ParseError> {
        let Some(entry) = self.dictionary.and_then(|dictionary| dictionary.get_entry(name)) else {
            return Err(reference.create_error(ParseErrorKind::UndefinedNode { name: name.into() }));
        };
        let label = Some(name);
        match entry.items[..] {
            [value] if value.kind() == TokenKind::Number => self.add_leaf(value, label),
            [record] if is_record(record) => self.add_record(record, label, remaining_depth),
            [list] if list.is_list() => {
                check_duplicate_keys(list)?;
                self.add_inner_node(list, label, list.iter_items(), remaining_depth)
            }
            _ => {
                let children = entry.items.iter().map(|child| child.hide_key());
                self.add_inner_node(entry.items[0], label, children, remaining_depth)
            }
        }
    }

    fn add_list(
        &mut self,
        list: Item<'a>,
        label: Option<&str>,
        remaining_depth: usize,
    ) -> Result<(), ParseError> {
        check_list(list)?;
        let head = list.get_head().filter(|head| head.is_quoted() || self.allows_bare_labels);
        if head.is_none() && list.kind() != TokenKind::Call {
            return self.add_inner_node(list, label, list.iter_items(), remaining_depth);
        }
        let name = head.map(Item::get_word);
        self.record_role(label);
        let label = name.as_deref().or(label);
        // In `('B', 'chance', […])`, the second word is the node's role.
        let role = list.iter_items().nth(1).filter(|role| {
            let is_word = role.kind() == TokenKind::Word && !role.has_key();
            head.is_some()
                && is_word
                && self.dictionary.is_none()
                && is_role_label(&role.get_word())
        });
        self.record_role(role.map(Item::get_word).as_deref());
        // In `('A', None, …)`, `None` is the absent value of an inner node.
        let after_head =
            list.iter_items().skip(usize::from(head.is_some()) + usize::from(role.is_some()));
        let remaining_items = after_head.skip_while(|item| item.kind() == TokenKind::Null);
        let is_value = |item: Item| item.kind() == TokenKind::Number && !item.has_key();
        let is_unnamed_list = |item: Item| {
            item.kind() == TokenKind::List && !item.has_key() && item.get_head().is_none()
        };
        match remaining_items.clone().take(3).collect::<Vec<_>>()[..] {
            [] => Err(match head {
                Some(head) => head
                    .create_error(ParseErrorKind::UndefinedNode { name: head.get_word().into() }),
                None => list.create_error(ParseErrorKind::EmptyList),
            }),
            [value] if is_value(value) => self.add_leaf(value, label),
            [value, no_children] if is_value(value) && no_children.is_empty() => {
                self.add_leaf(value, label)
            }
            [children] if is_unnamed_list(children) => {
                self.add_inner_node(children, label, children.iter_items(), remaining_depth)
            }
            [value, children] if is_value(value) && is_unnamed_list(children) => {
                Err(value.create_error(ParseErrorKind::ValueAndChildren))
            }
            _ => self.add_inner_node(list, label, remaining_items, remaining_depth),
        }
    }

    fn add_record(
        &mut self,
        list: Item<'a>,
        key: Option<&str>,
        remaining_depth: usize,
    ) -> Result<(), ParseError> {
        let record = Record::from_list(list)?;
        self.record_role(record.role.map(Item::get_word).as_deref());
        self.record_role(key);
        if let Some(item) = record.probability {
            self.record_probability(item)?;
        }
        let name = record.name.map(Item::get_word);
        let label = name.as_deref().or(key);
        match (record.children, record.value, record.outcome) {
            // The search reads only leaf values, so an inner node's `value` is ignored.
            (Some(children), ..) => {
                check_duplicate_keys(children)?;
                let Some(probabilities) = record.child_probabilities else {
                    return self.add_inner_node(
                        children,
                        label,
                        children.iter_items(),
                        remaining_depth,
                    );
                };
                if probabilities.iter_items().count() != children.iter_items().count() {
                    return Err(probabilities.create_error(ParseErrorKind::MissingProbability));
                }
                let mut outcomes = Vec::new();
                for (item, child) in probabilities.iter_items().zip(children.iter_items()) {
                    if item.has_key() && item.get_key() != child.get_key() {
                        return Err(item.create_error(ParseErrorKind::AmbiguousProbabilities));
                    }
                    let probability = parse_probability(&item.get_word(), item)?;
                    outcomes.push(Outcome { probability, label: None, child });
                }
                self.add_parent(children, label, Children::Outcomes(outcomes), remaining_depth)
            }
            (None, Some(value), _) => self.add_leaf(value, label),
            (None, None, Some(outcome)) => {
                self.add_subtree(outcome.hide_key(), label, remaining_depth)
            }
            (None, None, None) => Err(list.create_error(ParseErrorKind::EmptyList)),
        }
    }

    /// Adds the node for `list`, whose `children` may be written with probabilities.
    fn add_inner_node(
        &mut self,
        list: Item<'a>,
        label: Option<&str>,
        children: impl Iterator<Item = Item<'a>>,
        remaining_depth: usize,
    ) -> Result<(), ParseError> {
        self.record_role(label);
        let children: Vec<Item> = children.collect();
        let context = ListContext {
            is_root: self.builder.node_count() == 0,
            is_declared: self.builder.is_chance_node_declared(),
            has_other_tuples: self.has_probability_tuples,
        };
        let is_reference =
            |item: Item| self.dictionary.is_some_and(|entries| entries.is_reference(item));
        let outcomes = parse_outcomes(list, &children, context, &is_reference)?;
        let children = outcomes.map_or(Children::Plain(children), Children::Outcomes);
        self.add_parent(list, label, children, remaining_depth)
    }

    fn add_parent(
        &mut self,
        list: Item<'a>,
        label: Option<&str>,
        children: Children<'a>,
        remaining_depth: usize,
    ) -> Result<(), ParseError> {
        if list.is_empty() {
            return Err(list.create_error(ParseErrorKind::EmptyList));
        } else if remaining_depth == 0 {
            return Err(list.create_error(ParseErrorKind::TooDeep));
        }
        self.record_role(label);
        let node = self.add_node(list, label, 0.0)?;
        match children {
            Children::Plain(children) => {
                for child in children {
                    self.add_subtree(child, None, remaining_depth - 1)?;
                }
            }
            Children::Outcomes(outcomes) => {
                for Outcome { probability, label, child } in outcomes {
                    self.builder.declare_probability(probability)?;
                    self.add_subtree(child, label.as_deref(), remaining_depth - 1)?;
                }
            }
        }
        self.builder.close_node(node);
        self.builder.resolve_chance_node(node).map_err(|kind| list.create_error(kind))?;
        let has_role = self.builder.has_role(node);
        match label.filter(|label| !has_role && classify_label(label) == LabelKind::Ambiguous) {
            Some(label) => {
                Err(list.create_error(ParseErrorKind::AmbiguousChanceLabel { label: label.into() }))
            }
            None => Ok(()),
        }
    }

    /// Records the role that `label` denotes, if any, for the node that is added next.
    fn record_role(&mut self, label: Option<&str>) {
        if let Some(player) = label.and_then(lexer::parse_player) {
            self.builder.declare_player(player);
        } else if label.map(classify_label) == Some(LabelKind::Chance) {
            self.builder.declare_chance_node();
        }
    }

    /// Records the probability in `item` for the node that is added next.
    fn record_probability(&mut self, item: Item) -> Result<(), ParseError> {
        let probability = parse_probability(&item.get_word(), item)?;
        self.builder.declare_probability(probability).map_err(|kind| item.create_error(kind))
    }

    fn add_leaf(&mut self, item: Item, label: Option<&str>) -> Result<(), ParseError> {
        let word = item.get_word();
        match lexer::parse_number(&word) {
            Some(value) if value.abs() <= MAX_LEAF_VALUE => {
                self.add_node(item, label, value).map(drop)
            }
            Some(_) => Err(item.create_error(ParseErrorKind::OutOfRange { word: word.into() })),
            None => Err(item.create_error(ParseErrorKind::NotANumber { word: word.into() })),
        }
    }

    fn add_node(&mut self, item: Item, label: Option<&str>, value: f64) -> Result<u32, ParseError> {
        if label.is_some_and(|label| label.chars().count() > MAX_LABEL_LENGTH) {
            return Err(item.create_error(ParseErrorKind::LabelTooLong));
        } else if self.builder.node_count() == MAX_NODE_COUNT {
            return Err(ParseErrorKind::TooManyNodes.into());
        }
        Ok(self.builder.add_node(label, value))
    }
}
