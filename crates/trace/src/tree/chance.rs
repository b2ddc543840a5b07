//! Recognizes chance nodes: by their label, or by the probabilities beside their children.

use super::error::{ParseError, ParseErrorKind};
use super::lexer::{self, parse_player, split_label};
use super::syntax::{Item, TokenKind};

/// The words that denote a chance node if the label has no other word.
const CHANCE_TERMS: &str = "chance expectation expect expected exp average avg mean random rand \
    rastgele şans 机会 随机 期望 概率 平均";
/// The words that suggest a chance node, but may also name a move or a whole tree.
const AMBIGUOUS_TERMS: &str =
    "expecti expectimax expectiminimax stochastic probabilistic dice nature";
/// The words for "node", which do not change a label's meaning.
const NODE_TERMS: [&str; 3] = ["node", "düğümü", "节点"];
/// A column of numbers within this distance of 1, such as three of 0.33, resembles probabilities.
const SUM_TOLERANCE: f64 = 0.021;

#[derive(Clone, Copy, PartialEq)]
pub enum LabelKind {
    Name,
    /// Such as `CHANCE`, `chance_1`, `RandomNode` and `B (chance)`.
    Chance,
    /// Such as `dice` and `last chance`.
    Ambiguous,
}

pub fn classify_label(label: &str) -> LabelKind {
    let words: Vec<String> = split_label(label)
        .filter(|word| word.len() > 1)
        .map(|word| {
            NODE_TERMS.iter().fold(word.to_lowercase(), |word, term| word.replace(term, ""))
        })
        .filter(|word| !word.is_empty())
        .collect();
    let terms = || CHANCE_TERMS.split(' ');
    // Chinese has no word separators, so its terms are also matched as substrings.
    let contains_term = |term: &str| {
        let is_chinese = term.starts_with(|character| character >= '\u{4e00}');
        words.iter().any(|word| word == term || is_chinese && word.contains(term))
    };
    match &words[..] {
        [] => LabelKind::Name,
        // `split_label` would split mixed case, as in `cHaNcE`.
        _ if label.eq_ignore_ascii_case("chance") => LabelKind::Chance,
        [word] if terms().any(|term| term == word) => LabelKind::Chance,
        // A variable name, such as `random_tree`.
        _ if contains_term("tree") => LabelKind::Name,
        _ if terms().chain(AMBIGUOUS_TERMS.split(' ')).any(contains_term) => LabelKind::Ambiguous,
        _ => LabelKind::Name,
    }
}

/// Whether `label` denotes MAX, MIN or a chance node.
pub fn is_role_label(label: &str) -> bool {
    parse_player(label).is_some() || classify_label(label) == LabelKind::Chance
}

/// A child of a chance node, as the input writes it.
pub struct Outcome<'a> {
    pub probability: f64,
    /// The label of the pair, as in `('D', 0.25, 4)` or `D:(0.25, 4)`.
    pub label: Option<String>,
    pub child: Item<'a>,
}

/// The evidence, beside its children, of whether a list is a chance node.
#[derive(Clone, Copy, Default)]
pub struct ListContext {
    pub is_root: bool,
    /// The list is labelled as a chance node.
    pub is_declared: bool,
    /// Another list of the tree has pairs such as `(0.25, 4)`.
    pub has_other_tuples: bool,
}

/// Parses `word`, which is at `item`, as a number from 0 to 1.
pub fn parse_probability(word: &str, item: Item) -> Result<f64, ParseError> {
    lexer::parse_number(word)
        .filter(|number| is_probability(*number))
        .ok_or_else(|| item.create_error(ParseErrorKind::InvalidProbability { word: word.into() }))
}

/// Whether `item` is a number strictly between 0 and 1, or a label and such a number.
pub fn has_fractional_value(item: Item) -> bool {
    let value = item.get_head().and_then(|_| item.iter_items().nth(1)).unwrap_or(item);
    get_number(value.hide_key()).is_some_and(is_fractional)
}

/// Whether any list under `top` is a chance node by its pairs alone.
pub fn has_probability_tuples(top: Item) -> bool {
    let starts_with_tuple =
        |list: &Item| list.iter_items().take(2).any(|item| item.is_parenthesized());
    top.iter_descendants().filter(starts_with_tuple).any(|list| {
        let children: Vec<Item> =
            list.iter_items().skip(usize::from(list.get_head().is_some())).collect();
        matches!(parse_pairs(list, &children, ListContext::default(), &|_| false), Ok(Some(_)))
    })
}

/// Returns the `children` of `list` as outcomes, if they are written with probabilities:
/// `{0.25: 4, 0.75: 16}` or `[(0.25, 4), (0.75, 16)]`. `is_reference` tells whether a word names an
/// entry of an adjacency dictionary. Fails if the children may also be plain subtrees.
pub fn parse_outcomes<'a>(
    list: Item<'a>,
    children: &[Item<'a>],
    context: ListContext,
    is_reference: &dyn Fn(Item) -> bool,
) -> Result<Option<Vec<Outcome<'a>>>, ParseError> {
    let parse_key = |child: &Item| lexer::parse_number(&child.get_key()?);
    let keys: Option<Vec<f64>> = children.iter().map(parse_key).collect();
    let has_probability_keys = match keys {
        Some(keys) if keys.iter().copied().all(is_probability) => {
            keys.iter().copied().any(is_fractional) || context.is_declared && sums_to_one(&keys)
        }
        _ => context.is_declared && children.iter().filter_map(parse_key).any(is_fractional),
    };
    if !has_probability_keys {
        return parse_pairs(list, children, context, is_reference);
    }
    let outcomes = children.iter().map(|&child| {
        let key = child
            .get_key()
            .ok_or_else(|| child.create_error(ParseErrorKind::MissingProbability))?;
        let probability = parse_probability(&key, child)?;
        Ok(Outcome { probability, label: None, child: child.hide_key() })
    });
    outcomes.collect::<Result<_, _>>().map(Some)
}

/// Parses `[(0.25, 4), (0.75, 16)]`, with the probability first or second.
fn parse_pairs<'a>(
    list: Item<'a>,
    children: &[Item<'a>],
    context: ListContext,
    is_reference: &dyn Fn(Item) -> bool,
) -> Result<Option<Vec<Outcome<'a>>>, ParseError> {
    let pairs: Vec<Pair> =
        children.iter().filter_map(|&child| get_pair(child, is_reference)).collect();
    let is_tuple = |pair: &Pair| pair.list.is_parenthesized() && !list.is_parenthesized();
    if pairs.is_empty() || pairs.len() < children.len() {
        let is_outcome = |pair: &Pair| is_tuple(pair) && has_fractional_value(pair.items[0]);
        if (context.is_declared || context.has_other_tuples) && pairs.iter().any(is_outcome) {
            return Err(list.create_error(ParseErrorKind::MissingProbability));
        }
        return Ok(None);
    }
    let are_tuples = pairs.iter().all(is_tuple);
    let Some(column) = find_probability_column(&pairs, are_tuples, context) else {
        return Ok(None);
    };
    if !context.is_declared && !pairs.iter().any(|pair| pair.list.is_parenthesized()) {
        // Square brackets alone are also the notation of a plain tree.
        if context.is_root || are_fractional_evaluations(&pairs) {
            return Ok(None);
        }
        return Err(list.create_error(ParseErrorKind::AmbiguousProbabilities));
    }
    let outcomes = pairs.into_iter().map(|Pair { label, items, .. }| {
        let probability = parse_probability(&items[column].get_word(), items[column])?;
        Ok(Outcome { probability, label, child: items[1 - column] })
    });
    outcomes.collect::<Result<_, _>>().map(Some)
}

/// Returns the column of `pairs` that is meant as probabilities, even if they are invalid. The
/// evidence is a chance label, tuple syntax, or a sum of 1. A tree whose values all lie between 0
/// and 1 needs two of these.
fn find_probability_column(
    pairs: &[Pair],
    are_tuples: bool,
    context: ListContext,
) -> Option<usize> {
    let columns = [0, 1].map(|column| {
        pairs.iter().map(|pair| get_number(pair.items[column])).collect::<Option<Vec<f64>>>()
    });
    let is_in_range = |numbers: &[f64]| numbers.iter().copied().all(is_probability);
    let are_all_in_range =
        columns.iter().all(|numbers| numbers.as_deref().is_some_and(is_in_range));
    let is_expected = context.is_declared || are_tuples && context.has_other_tuples;
    let is_probability_column = |column: usize, numbers: &[f64]| {
        let has_fraction = numbers.iter().any(|number| number.fract() != 0.0);
        let evidence_count =
            usize::from(is_expected) + usize::from(are_tuples) + usize::from(sums_to_one(numbers));
        match (is_in_range(numbers), has_fraction) {
            (true, true) => {
                (pairs.len() > 1 || is_expected) && evidence_count > usize::from(are_all_in_range)
            }
            (true, false) => evidence_count == 3,
            (false, true) => column == 0 && are_tuples && evidence_count > 1,
            (false, false) => false,
        }
    };
    let candidates = (0..2).filter_map(|column| Some((column, columns[column].as_deref()?)));
    candidates
        .filter(|&(column, numbers)| is_probability_column(column, numbers))
        .min_by_key(|(_, numbers)| (!is_in_range(numbers), !sums_to_one(numbers)))
        .map(|(column, _)| column)
}

/// Whether all values of `pairs` lie between -1 and 1, with a non-integer in each column. Integers
/// beside probabilities, as in `[[0.5, 1], [0.5, -1]]`, are the outcomes of a chance node.
fn are_fractional_evaluations(pairs: &[Pair]) -> bool {
    [0, 1].into_iter().all(|column| {
        let mut values = pairs.iter().map(|pair| get_number(pair.items[column].hide_key()));
        values.clone().all(|value| value.is_some_and(|value| value.abs() <= 1.0))
            && values.any(|value| value.is_some_and(|value| value.fract() != 0.0))
    })
}

/// A list of two items, after its label if it has one.
struct Pair<'a> {
    list: Item<'a>,
    label: Option<String>,
    items: [Item<'a>; 2],
}

/// Returns `None` unless `list` is a pair. A list that is labelled with a role is a node.
fn get_pair<'a>(list: Item<'a>, is_reference: &dyn Fn(Item) -> bool) -> Option<Pair<'a>> {
    let head = list.get_head().filter(|&head| !is_reference(head));
    let mut items = list.iter_items().skip(usize::from(head.is_some()));
    let (Some(first), Some(second), None) = (items.next(), items.next(), items.next()) else {
        return None;
    };
    let label = head.map(Item::get_word).or_else(|| list.get_key()).map(String::from);
    let is_pair = list.kind() == TokenKind::List && !label.as_deref().is_some_and(is_role_label);
    is_pair.then_some(Pair { list, label, items: [first, second] })
}

/// Returns the value of `item` if it is an unlabelled number.
fn get_number(item: Item) -> Option<f64> {
    let is_plain_number = item.kind() == TokenKind::Number && !item.has_key();
    is_plain_number.then(|| lexer::parse_number(&item.get_word()))?
}

fn is_probability(number: f64) -> bool {
    (0.0..=1.0).contains(&number)
}

fn is_fractional(probability: f64) -> bool {
    0.0 < probability && probability < 1.0
}

fn sums_to_one(probabilities: &[f64]) -> bool {
    (probabilities.iter().sum::<f64>() - 1.0).abs() < SUM_TOLERANCE
}
