//! Detects an adjacency dictionary, in which each entry gives one node's children or its value:
//! `{'A': ['B', 'C'], 'B': [3, 5], 'C': 2}`. The values may be in a second dictionary.
//!
//! `{'B': [3, 5], 'C': [2, 9]}` is instead a root with two labelled children, because no entry
//! refers to another.

use super::chance::{ListContext, has_fractional_value, parse_outcomes};
use super::error::{ParseError, ParseErrorKind};
use super::record::{PROBABILITY_KEYS, is_record};
use super::syntax::{Item, TokenKind};
use std::borrow::Cow;
use std::collections::{HashMap, HashSet};

/// The keys that declare the root node, as in `root = 'A'`.
const ROOT_KEYS: [&str; 5] = ["root", "start", "initial", "root_node", "start_node"];

type Name<'a> = Cow<'a, str>;

pub struct Entry<'a> {
    pub name: Name<'a>,
    /// A single list or number, or the children in a line without brackets such as `A: B C`.
    pub items: Vec<Item<'a>>,
}

#[derive(Default)]
pub struct AdjacencyDictionary<'a> {
    entries: Vec<Entry<'a>>,
    entry_indices: HashMap<Name<'a>, usize>,
    declared_root: Option<Item<'a>>,
    duplicate_key: Option<Item<'a>>,
}

impl<'a> AdjacencyDictionary<'a> {
    /// Returns the adjacency dictionary in `top` and the name of its root, or `None` if the text
    /// uses another notation.
    pub fn from_syntax(top: Item<'a>) -> Result<Option<(Self, Name<'a>)>, ParseError> {
        let Some(dictionary) = Self::collect_entries(top) else { return Ok(None) };
        let (mut has_named_child, mut ambiguous_child, mut has_plain_leaf) = (false, None, false);
        for child in dictionary.entries.iter().flat_map(|entry| dictionary.collect_children(entry))
        {
            let referenced_name = dictionary.resolve_reference(child);
            match (child.kind(), referenced_name) {
                (TokenKind::Word, _) => has_named_child = true,
                (TokenKind::Number, None) => has_plain_leaf = true,
                (_, Some(name)) => ambiguous_child = ambiguous_child.or(Some((child, name))),
                _ => {}
            }
        }
        // If no child is a word, the text is an adjacency dictionary only if its entries form one
        // tree.
        if !has_named_child && (ambiguous_child.is_none() || !dictionary.is_single_tree()) {
            return Ok(None);
        }
        if let Some(item) = dictionary.duplicate_key {
            let name = item.get_key().unwrap_or_default().into();
            return Err(item.create_error(ParseErrorKind::DuplicateDefinition { name }));
        }
        // Numbers may name nodes only if no number is also used as a leaf value.
        if let Some((child, name)) = ambiguous_child
            && (has_plain_leaf && !child.is_quoted() || child.is_list() || child.has_key())
        {
            if has_fractional_value(child) {
                return Err(child.create_error(ParseErrorKind::AmbiguousProbabilities));
            }
            return Err(
                child.create_error(ParseErrorKind::AmbiguousReference { name: name.into() })
            );
        }
        let root = dictionary.find_root()?;
        Ok(Some((dictionary, root)))
    }

    pub fn get_entry(&self, name: &str) -> Option<&Entry<'a>> {
        self.entry_indices.get(name).map(|&index| &self.entries[index])
    }

    /// Whether `item` is a word that names an entry.
    pub fn is_reference(&self, item: Item) -> bool {
        item.kind() == TokenKind::Word && self.entry_indices.contains_key(&item.get_word())
    }

    /// Returns the children of `entry`, each without its probability: `B` for `(0.5, 'B')`.
    fn collect_children(&self, entry: &Entry<'a>) -> Vec<Item<'a>> {
        let children = entry.collect_items();
        let is_reference = |item: Item| self.is_reference(item);
        let context = ListContext { has_other_tuples: true, ..ListContext::default() };
        match parse_outcomes(entry.items[0], &children, context, &is_reference) {
            Ok(Some(outcomes)) => outcomes.into_iter().map(|outcome| outcome.child).collect(),
            _ => children,
        }
    }

    /// Collects the entries in `top`. Returns `None` if it contains anything else.
    fn collect_entries(top: Item<'a>) -> Option<Self> {
        // In `tree = ['A', ['B', 3]]`, `A` is a label and not a reference.
        let is_nested_list = |only_item: Item| {
            only_item.kind() == TokenKind::List && only_item.iter_items().any(Item::is_list)
        };
        if top.get_only_item().is_some_and(is_nested_list) {
            return None;
        }
        let outer =
            top.get_only_item().filter(|only_item| is_dictionary(*only_item)).unwrap_or(top);
        if !outer.iter_items().next()?.has_key() && !outer.iter_items().all(is_dictionary) {
            return None;
        }
        let references = outer.iter_descendants().filter(|item| match item.kind() {
            TokenKind::Number => !item.has_key(),
            kind => kind == TokenKind::Word,
        });
        let references: HashSet<Name> = references.map(Item::get_word).collect();
        let mut dictionary = Self::default();
        let mut items = outer.iter_items().peekable();
        while let Some(item) = items.next() {
            let mut line_items = vec![item];
            while let Some(next_item) = items.next_if(|next| !next.has_key() && !next.is_list()) {
                line_items.push(next_item);
            }
            if line_items.len() == 1 && is_section(item, &references) {
                for entry in item.iter_items() {
                    dictionary.add_entry(vec![entry])?;
                }
            } else {
                dictionary.add_entry(line_items)?;
            }
        }
        Some(dictionary)
    }

    fn add_entry(&mut self, items: Vec<Item<'a>>) -> Option<()> {
        let (first, is_single_item) = (items[0], items.len() == 1);
        let name = first.get_key()?;
        if is_single_item && first.kind() == TokenKind::Word && first.has_key_in(&ROOT_KEYS) {
            if self.declared_root.replace(first).is_some() {
                self.duplicate_key = self.duplicate_key.or(Some(first));
            }
        } else if is_single_item && first.is_empty() {
            // `'D': []` only declares that D is a leaf. Another entry has its value.
        } else if self.entry_indices.contains_key(&name) {
            self.duplicate_key = self.duplicate_key.or(Some(first));
        } else {
            self.entry_indices.insert(name.clone(), self.entries.len());
            self.entries.push(Entry { name, items });
        }
        Some(())
    }

    /// Returns the name of the entry to which `child` may refer: by its word or number, or else by
    /// its label.
    fn resolve_reference(&self, child: Item<'a>) -> Option<Name<'a>> {
        let name = match child.kind() {
            TokenKind::Word => child.get_word(),
            TokenKind::Number if !child.has_key() => child.get_word(),
            _ => child.get_key().or_else(|| child.get_head().map(Item::get_word))?,
        };
        self.entry_indices.contains_key(&name).then_some(name)
    }

    /// Returns, for each entry, the number of children that refer to it.
    fn count_references(&self) -> Vec<usize> {
        let mut counts = vec![0; self.entries.len()];
        for child in self.entries.iter().flat_map(|entry| self.collect_children(entry)) {
            if let Some(name) = self.resolve_reference(child) {
                counts[self.entry_indices[&name]] += 1;
            }
        }
        counts
    }

    /// Whether exactly one entry has no parent, and there is no cycle.
    fn is_single_tree(&self) -> bool {
        self.find_unreferenced_entries().len() == 1 && self.find_entry_in_cycle().is_none()
    }

    fn find_unreferenced_entries(&self) -> Vec<usize> {
        let reference_counts = self.count_references();
        (0..self.entries.len()).filter(|&index| reference_counts[index] == 0).collect()
    }

    /// Returns the index of an entry in a cycle, if there is one. Kahn's algorithm removes
    /// unreferenced entries, so each remaining entry is in a cycle or descends from one.
    fn find_entry_in_cycle(&self) -> Option<usize> {
        let (mut reference_counts, mut unreferenced) =
            (self.count_references(), self.find_unreferenced_entries());
        let iterate_children = |index: usize| {
            let referenced_children = self.collect_children(&self.entries[index]).into_iter();
            referenced_children
                .filter_map(|child| Some(self.entry_indices[&self.resolve_reference(child)?]))
        };
        while let Some(index) = unreferenced.pop() {
            for child in iterate_children(index) {
                reference_counts[child] -= 1;
                if reference_counts[child] == 0 {
                    unreferenced.push(child);
                }
            }
        }
        let mut parents = HashMap::new();
        for index in (0..self.entries.len()).filter(|&index| reference_counts[index] > 0) {
            parents.extend(iterate_children(index).map(|child| (child, index)));
        }
        // Following parents from any remaining entry reaches a cycle.
        let mut index = reference_counts.iter().position(|&count| count > 0)?;
        let mut visited = HashSet::new();
        while visited.insert(index) {
            index = parents[&index];
        }
        Some(index)
    }

    fn find_root(&self) -> Result<Name<'a>, ParseError> {
        let get_name = |index: usize| self.entries[index].name.clone();
        if let Some(index) = self.find_entry_in_cycle() {
            return Err(ParseErrorKind::Cycle { name: get_name(index).into() }.into());
        }
        match self.find_unreferenced_entries()[..] {
            // A declared root may select a subtree, but a second parentless entry would be ignored.
            [_] if let Some(declared_root) = self.declared_root => Ok(declared_root.get_word()),
            ref indices @ [_, _, ..] if let Some(declared_root) = self.declared_root => {
                let unused_name = indices
                    .iter()
                    .rev()
                    .map(|&index| get_name(index))
                    .find(|name| *name != declared_root.get_word());
                Err(ParseErrorKind::UnknownField { name: unused_name.unwrap_or_default().into() }
                    .into())
            }
            [] => Err(ParseErrorKind::Empty.into()),
            [root] => Ok(get_name(root)),
            [first, second, ..] => {
                let (first, second) = (get_name(first).into(), get_name(second).into());
                Err(ParseErrorKind::MultipleRoots { first, second }.into())
            }
        }
    }
}

impl<'a> Entry<'a> {
    fn collect_items(&self) -> Vec<Item<'a>> {
        match self.items[..] {
            [record] if is_record(record) => record
                .iter_items()
                .filter(|field| field.is_list() && !field.has_key_in(&PROBABILITY_KEYS))
                .flat_map(Item::iter_items)
                .collect(),
            [list] if list.is_list() => list.iter_items().collect(),
            [value] if value.kind() == TokenKind::Number => Vec::new(),
            _ => {
                // The entry's key is not the label of its first child.
                self.items.iter().map(|item| item.hide_key()).collect()
            }
        }
    }
}

fn is_dictionary(item: Item) -> bool {
    item.kind() == TokenKind::Braces && item.iter_items().all(Item::has_key) && !is_record(item)
}

/// Whether `item` contains entries, like `values = {'D': 3}`, instead of being an entry, like `A =
/// {'left': 'B'}`.
fn is_section(item: Item, references: &HashSet<Name>) -> bool {
    let is_entry = |inner: Item| {
        let key = inner.get_key().unwrap_or_default();
        let is_numbered_parent = key.parse::<u64>().is_ok() && inner.is_list();
        let has_named_child = inner.iter_items().any(|child| child.kind() == TokenKind::Word);
        references.contains(&key) || has_named_child || is_numbered_parent
    };
    let is_referenced = item.get_key().is_some_and(|key| references.contains(&key));
    is_dictionary(item) && !is_referenced && item.iter_items().any(is_entry)
}
