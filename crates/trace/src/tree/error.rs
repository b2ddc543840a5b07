//! The errors of the tree parser, and their messages.

use super::limits::{MAX_CHILD_COUNT, MAX_DEPTH, MAX_LABEL_LENGTH, MAX_NODE_COUNT};
use crate::number::Number;
use noughts_messages::{Message, quote_excerpt};

#[derive(Clone, Debug, PartialEq)]
pub struct ParseError {
    pub location: Option<Location>,
    pub kind: ParseErrorKind,
}

/// A 1-based line and column.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Location {
    pub line: usize,
    pub column: usize,
}

#[derive(Clone, Debug, PartialEq)]
pub enum ParseErrorKind {
    Empty,
    TooLong,
    TooDeep,
    TooManyChildren,
    TooManyNodes,
    LabelTooLong,
    UnclosedBracket {
        missing: char,
    },
    UnmatchedBracket {
        actual: char,
    },
    MismatchedBracket {
        expected: char,
        actual: char,
    },
    UnclosedQuote,
    UnexpectedSeparator,
    ExpectedNode,
    EmptyList,
    NotANumber {
        word: String,
    },
    OutOfRange {
        word: String,
    },
    BranchingFactorTooSmall,
    AlreadyNested,
    InvalidLeafCount {
        leaf_count: usize,
        branching_factor: usize,
        lower_valid_count: usize,
        upper_valid_count: usize,
    },
    /// An adjacency dictionary refers to a node that has neither children nor a value.
    UndefinedNode {
        name: String,
    },
    DuplicateDefinition {
        name: String,
    },
    Cycle {
        name: String,
    },
    MultipleRoots {
        first: String,
        second: String,
    },
    /// A word or number may be a reference to another dictionary entry, or a leaf.
    AmbiguousReference {
        name: String,
    },
    /// A number may be an inner node's own value, or its first leaf.
    ValueAndChildren,
    UnknownField {
        name: String,
    },
    /// `label` may denote a chance node, or be only a name.
    AmbiguousChanceLabel {
        label: String,
    },
    /// Numbers may be the probabilities of a chance node, or leaves.
    AmbiguousProbabilities,
    InvalidProbability {
        word: String,
    },
    /// Only some children of a node have a probability.
    MissingProbability,
    ProbabilitySum {
        sum: f64,
    },
    /// A chance node is also declared MAX or MIN.
    PlayerAtChanceNode,
    /// A list of leaves has no branching factor. Each of `branching_factors` gives a complete tree
    /// of two or more levels.
    FlatList {
        leaf_count: usize,
        branching_factors: Vec<usize>,
    },
    MultipleTrees,
    /// Several top-level items, which may be several trees or the children of one root.
    TrailingText,
    /// Brackets around a single node, which may or may not be a level of the tree.
    AmbiguousBrackets,
    /// `text` may be one item or two.
    AmbiguousSeparator {
        text: String,
    },
    /// `text` may be one label that contains a space, or two labels.
    UnquotedLabel {
        text: String,
    },
    /// A quoted number at the start of a list may be its label or its first leaf.
    NumericLabel {
        word: String,
    },
    InvalidEscape {
        word: String,
    },
    LeafWithChildren,
    /// A node is declared MAX or MIN on the other player's level.
    WrongPlayerLevel {
        name: String,
    },
}

impl ParseErrorKind {
    /// Creates the error of this kind at the byte `offset` in `text`.
    pub(super) fn at_offset(self, text: &str, offset: usize) -> ParseError {
        let prefix = &text[..offset];
        let line = prefix.matches('\n').count() + 1;
        let column = prefix.rsplit('\n').next().unwrap_or_default().chars().count() + 1;
        ParseError { location: Some(Location { line, column }), kind: self }
    }
}

impl From<ParseErrorKind> for ParseError {
    fn from(kind: ParseErrorKind) -> Self {
        Self { location: None, kind }
    }
}

impl From<ParseErrorKind> for Message {
    fn from(kind: ParseErrorKind) -> Self {
        let create_message = |key: &str| Self::new(format!("tree-error.{key}"));
        let create_quoting_message =
            |key: &str, word: String| create_message(key).with("text", quote_excerpt(&word));
        match kind {
            ParseErrorKind::Empty => create_message("empty"),
            ParseErrorKind::TooLong => create_message("too-long"),
            ParseErrorKind::TooDeep => create_message("too-deep").with("max", MAX_DEPTH),
            ParseErrorKind::TooManyChildren => {
                create_message("too-many-children").with("max", MAX_CHILD_COUNT)
            }
            ParseErrorKind::TooManyNodes => {
                create_message("too-many-nodes").with("max", MAX_NODE_COUNT)
            }
            ParseErrorKind::LabelTooLong => {
                create_message("label-too-long").with("max", MAX_LABEL_LENGTH)
            }
            ParseErrorKind::UnclosedBracket { missing } => {
                create_message("unclosed-bracket").with("bracket", missing)
            }
            ParseErrorKind::UnmatchedBracket { actual } => {
                create_message("unmatched-bracket").with("bracket", actual)
            }
            ParseErrorKind::MismatchedBracket { expected, actual } => {
                create_message("mismatched-bracket")
                    .with("expected", expected)
                    .with("actual", actual)
            }
            ParseErrorKind::UnclosedQuote => create_message("unclosed-quote"),
            ParseErrorKind::UnexpectedSeparator => create_message("unexpected-separator"),
            ParseErrorKind::ExpectedNode => create_message("expected-node"),
            ParseErrorKind::EmptyList => create_message("empty-list"),
            ParseErrorKind::NotANumber { word } => create_quoting_message("not-a-number", word),
            ParseErrorKind::OutOfRange { word } => create_quoting_message("out-of-range", word),
            ParseErrorKind::BranchingFactorTooSmall => create_message("branching-too-small"),
            ParseErrorKind::AlreadyNested => create_message("already-nested"),
            ParseErrorKind::InvalidLeafCount {
                leaf_count,
                branching_factor,
                lower_valid_count,
                upper_valid_count,
            } => create_message("leaf-count")
                .with("count", leaf_count)
                .with("branching", branching_factor)
                .with("lower", lower_valid_count)
                .with("upper", upper_valid_count),
            ParseErrorKind::UndefinedNode { name } => {
                create_quoting_message("undefined-node", name)
            }
            ParseErrorKind::DuplicateDefinition { name } => {
                create_quoting_message("duplicate-definition", name)
            }
            ParseErrorKind::Cycle { name } => create_quoting_message("cycle", name),
            ParseErrorKind::MultipleRoots { first, second } => create_message("multiple-roots")
                .with("first", quote_excerpt(&first))
                .with("second", quote_excerpt(&second)),
            ParseErrorKind::AmbiguousReference { name } => {
                create_quoting_message("node-or-leaf", name)
            }
            ParseErrorKind::ValueAndChildren => create_message("value-and-children"),
            ParseErrorKind::UnknownField { name } => create_quoting_message("unknown-field", name),
            ParseErrorKind::AmbiguousChanceLabel { label } => {
                create_quoting_message("chance-label", label)
            }
            ParseErrorKind::AmbiguousProbabilities => create_message("probabilities"),
            ParseErrorKind::InvalidProbability { word } => {
                create_quoting_message("invalid-probability", word)
            }
            ParseErrorKind::MissingProbability => create_message("missing-probability"),
            ParseErrorKind::ProbabilitySum { sum } => {
                create_message("probability-sum").with("sum", Number(sum))
            }
            ParseErrorKind::PlayerAtChanceNode => create_message("player-at-chance-node"),
            ParseErrorKind::FlatList { leaf_count, branching_factors } => {
                let factors: Vec<String> = branching_factors.iter().map(usize::to_string).collect();
                create_message(if factors.is_empty() { "flat-list-uneven" } else { "flat-list" })
                    .with("count", leaf_count)
                    .with("factors", factors.join(", "))
            }
            ParseErrorKind::MultipleTrees => create_message("multiple-trees"),
            ParseErrorKind::TrailingText => create_message("trailing-text"),
            ParseErrorKind::AmbiguousBrackets => create_message("ambiguous-brackets"),
            ParseErrorKind::AmbiguousSeparator { text } => {
                create_quoting_message("ambiguous-separator", text)
            }
            ParseErrorKind::UnquotedLabel { text } => {
                create_quoting_message("unquoted-label", text)
            }
            ParseErrorKind::NumericLabel { word } => create_quoting_message("numeric-label", word),
            ParseErrorKind::InvalidEscape { word } => {
                create_quoting_message("invalid-escape", word)
            }
            ParseErrorKind::LeafWithChildren => create_message("leaf-with-children"),
            ParseErrorKind::WrongPlayerLevel { name } => {
                create_quoting_message("wrong-player-level", name)
            }
        }
    }
}

impl From<ParseError> for Message {
    fn from(ParseError { location, kind }: ParseError) -> Self {
        let reason = match location {
            Some(Location { line, column }) => Self::new("tree-error.location")
                .with("line", line)
                .with("column", column)
                .with_message("cause", kind),
            None => kind.into(),
        };
        Self::new("tree-error.tree").with_message("cause", reason)
    }
}
