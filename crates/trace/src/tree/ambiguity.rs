//! Rejects nested lists whose structure has a second interpretation, with a different tree.

use super::error::{ParseError, ParseErrorKind};
use super::lexer::{is_one_of, split_label};
use super::record::is_record;
use super::syntax::{Item, TokenKind};
use std::collections::HashSet;

/// Whether the key of `item` names a whole tree, as `tree`, `game_tree` and `Tree 2` do.
pub fn has_tree_key(item: Item) -> bool {
    item.get_key().is_some_and(|key| {
        let mut words = split_label(&key).filter(|word| !is_one_of(word, &["game"]));
        words.next().is_some_and(|word| is_one_of(word, &["tree"])) && words.next().is_none()
    })
}

/// Checks a root whose brackets are omitted: `top` must hold only leaves, or only lists of leaves.
/// Anything else may be several trees, or a tree and trailing text.
pub fn check_unbracketed_root(top: Item) -> Result<(), ParseError> {
    let is_list_of_leaves =
        |item: Item| item.is_list() && !item.is_assigned() && !item.iter_items().any(Item::is_list);
    let is_valid = if top.iter_items().any(Item::is_list) {
        top.iter_items().all(|item| is_list_of_leaves(item) && !has_tree_key(item))
    } else {
        // In `B: 3 5  C: 2 9`, a key may label one leaf or its whole line.
        top.iter_items().all(Item::has_key) || !top.iter_items().skip(1).any(Item::has_key)
    };
    match top.iter_items().nth(1) {
        Some(second_item) if !is_valid => {
            Err(second_item.create_error(ParseErrorKind::TrailingText))
        }
        _ => Ok(()),
    }
}

/// Rejects a `root` that holds whole trees, or a tree beside its metadata.
pub fn check_single_tree(root: Item) -> Result<(), ParseError> {
    let is_whole_tree = |item: Item| {
        let is_inner_record =
            is_record(item) && item.iter_items().any(|field| !field.is_empty() && field.is_list());
        let is_dictionary = item.kind() == TokenKind::Braces
            && (item.get_only_item().is_some_and(|entry| entry.has_key() && entry.is_list())
                || item.iter_items().any(|entry| entry.has_key() && entry.get_head().is_some()));
        !item.has_key() && (is_inner_record || is_dictionary || item.iter_items().any(has_tree_key))
    };
    let is_tree_list = !root.is_empty()
        && root.kind() == TokenKind::List
        && (!root.has_key() || root.is_assigned())
        && root.iter_items().all(is_whole_tree);
    if is_tree_list
        || root.is_list() && root.has_key_in(&["trees"])
        || root.iter_items().filter(|&item| item.is_list() && has_tree_key(item)).count() > 1
    {
        return Err(root.create_error(ParseErrorKind::MultipleTrees));
    }
    let is_tree = |item: &Item| {
        item.is_list() && (has_tree_key(*item) || item.has_key_in(&["root", "trees", "leaves"]))
    };
    if root.iter_items().any(|item| is_tree(&item))
        && let Some((field, name)) = root
            .iter_items()
            .filter(|item| !is_tree(item))
            .find_map(|item| Some((item, item.get_key()?)))
    {
        return Err(field.create_error(ParseErrorKind::UnknownField { name: name.into() }));
    }
    Ok(())
}

/// Checks the items of `list`, which is a node and not a record.
pub fn check_list(list: Item) -> Result<(), ParseError> {
    // `([3, 5])` and `[{'B': [3, 5]}]` have one level fewer to a programmer than their brackets do.
    let is_wrapper = list.get_only_item().filter(|inner| inner.is_list()).is_some_and(|inner| {
        let is_grouping = list.kind() == TokenKind::List && list.is_parenthesized();
        is_grouping && !inner.has_key() && !inner.is_parenthesized()
            || list.kind() == TokenKind::Braces && !list.has_key() && inner.has_key()
    });
    if is_wrapper {
        return Err(list.create_error(ParseErrorKind::AmbiguousBrackets));
    }
    if let Some(first) = list.iter_items().next().filter(|first| !first.has_key())
        && first.kind() == TokenKind::Number
    {
        let is_quoted_number = |item: Item| item.kind() == TokenKind::Number && item.is_quoted();
        if first.is_quoted() && !list.iter_items().all(is_quoted_number) {
            return Err(
                first.create_error(ParseErrorKind::NumericLabel { word: first.get_word().into() })
            );
        }
        let is_child_argument = |item: Item| item.is_list() && !item.is_empty();
        if list.kind() == TokenKind::Call && list.iter_items().any(is_child_argument) {
            return Err(first.create_error(ParseErrorKind::ValueAndChildren));
        }
    }
    check_duplicate_keys(list)
}

/// Rejects two equal quoted keys in braces, of which Python and JavaScript keep only the last.
pub fn check_duplicate_keys(list: Item) -> Result<(), ParseError> {
    let mut keys = HashSet::new();
    for item in
        list.iter_items().filter(|item| list.kind() == TokenKind::Braces && item.has_quoted_key())
    {
        if let Some(name) = keys.replace(item.get_key().unwrap_or_default()) {
            return Err(
                item.create_error(ParseErrorKind::DuplicateDefinition { name: name.into() })
            );
        }
    }
    Ok(())
}
