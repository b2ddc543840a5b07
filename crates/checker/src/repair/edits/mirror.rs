//! Edits that turn code for one player into code for the other, as when a copied branch was not
//! adapted.

use super::generator::{EditKind, Generator, Splice};
use crate::repair::syntax::{Code, TokenKind};
use std::ops::Range;

const ANTONYMS: [(&str, &str); 7] = [
    ("max", "min"),
    ("Max", "Min"),
    ("MAX", "MIN"),
    ("alpha", "beta"),
    ("ALPHA", "BETA"),
    ("POSITIVE", "NEGATIVE"),
    ("high", "low"),
];

/// The opposite of the token at `index`, such as `min` for `max` or `"O"` for `"X"`. A name of the
/// program's own must already occur in it.
pub fn find_antonym(code: &Code, index: usize) -> Option<String> {
    let text = code.get_text(index);
    let swap = |(left, right): &(&str, &str)| match text {
        _ if text.contains(left) => Some(text.replace(left, right)),
        _ => text.contains(right).then(|| text.replace(right, left)),
    };
    if code.has_kind(index, TokenKind::String) {
        return [("X", "O"), ("x", "o")].iter().find_map(swap).filter(|_| text.len() == 3);
    }
    let is_built_in = code.is_any(index, "max min fmax fmin INT_MAX INT_MIN MAX_VALUE MIN_VALUE POSITIVE_INFINITY NEGATIVE_INFINITY argmax argmin");
    ANTONYMS.iter().find_map(swap).filter(|antonym| {
        is_built_in || code.is_name(index) && code.find_any(0..code.tokens.len(), antonym).is_some()
    })
}

/// Lists the splices that reverse the objective in `range`: its comparisons of scores, its maxima
/// and the signs of its constants. With `swaps_marks`, they also exchange the players.
fn list_mirror_splices(
    generator: &Generator,
    range: Range<usize>,
    swaps_marks: bool,
) -> Vec<Splice> {
    let code = generator.code;
    let mut splices = Vec::new();
    for index in range.clone() {
        let Some(id) = code.get_statement_id(index).filter(|&id| !code.has_keyword(id, "for"))
        else {
            continue;
        };
        let (text, previous) = (code.get_text(index), index.wrapping_sub(1));
        let is_cutoff = code.find_any(code.get_header(id), "alpha").is_some()
            && code.find_any(code.get_header(id), "beta").is_some();
        let is_signed_value = |index: usize| {
            let operand = code.get_source(code.find_operand_after(index)).to_lowercase();
            operand.parse::<u32>().is_ok_and(|number| number > 0)
                || operand.contains("inf") && !operand.contains("_inf")
        };
        let replacement = match text {
            _ if is_cutoff => None,
            "<" | "<=" => Some(text.replace('<', ">")),
            ">" | ">=" => Some(text.replace('>', "<")),
            "-" if code.is_any(previous, "= return == === :") && is_signed_value(index + 1) => {
                Some(String::new())
            }
            _ if code.is_any(previous, "= return == === :") && is_signed_value(index) => {
                Some(format!("-{text}"))
            }
            _ if code.has_kind(index, TokenKind::String) => {
                find_antonym(code, index).filter(|_| swaps_marks)
            }
            _ if code.is_call(index) && code.find_function(text).is_some() => None,
            _ => find_antonym(code, index)
                .filter(|_| {
                    code.get_text(index + 1) == "("
                        || text.to_uppercase() == text
                        || code.is_any(index, "alpha beta")
                        || swaps_marks
                })
                .or_else(|| find_other_player(generator, index).filter(|_| swaps_marks)),
        };
        splices
            .extend(replacement.map(|replacement| (code.get_bytes(index..index + 1), replacement)));
    }
    splices
}

/// The name of the other player, if the name at `index` is one of the usual ones for a player.
fn find_other_player(generator: &Generator, index: usize) -> Option<String> {
    const PLAYER_WORDS: [[&str; 6]; 2] = [
        ["ai", "comp", "bot", "cpu", "o", "player"],
        ["hu", "user", "opp", "person", "x", "player"],
    ];
    let code = generator.code;
    let has_word = |name: &str, words: &[&str]| {
        let name = name.to_lowercase();
        words.iter().any(|word| {
            name == *word
                || word.len() > 1 && name.starts_with(word)
                || name.ends_with(&format!("_{word}"))
        })
    };
    let name = code.get_text(index);
    let side =
        PLAYER_WORDS.iter().position(|words| code.is_name(index) && has_word(name, words))?;
    let class = generator.classes.find_class(code, index..index + 1);
    let other_names = generator
        .atoms
        .iter()
        .filter(|atom| atom.class == class && atom.scope.is_none())
        .filter_map(|atom| atom.text.rsplit('.').next());
    let mut other_names = other_names.filter(|other| *other != name);
    other_names
        .clone()
        .find(|other| has_word(other, &PLAYER_WORDS[1 - side]))
        .or_else(|| other_names.find(|other| has_word(other, &PLAYER_WORDS[side])))
        .map(String::from)
}

/// The text of `range` with the objective reversed, and with `swaps_marks` the players too.
pub fn mirror_source(generator: &Generator, range: Range<usize>, swaps_marks: bool) -> String {
    let bytes = generator.code.get_bytes(range.clone());
    let mut text = generator.code.text[bytes.clone()].to_owned();
    for (splice, replacement) in
        list_mirror_splices(generator, range, swaps_marks).into_iter().rev()
    {
        text.replace_range(splice.start - bytes.start..splice.end - bytes.start, &replacement);
    }
    text
}

pub fn add_edits(generator: &mut Generator, id: usize) {
    let code = generator.code;
    let (range, header) = (code.get_range(id), code.get_header(id));
    let is_branch = code.has_keyword(id, "if else elif");
    if is_branch && generator.find_search_call(range.clone()).is_some() {
        add_pair(
            generator,
            2.5,
            list_mirror_splices(generator, header.end..range.end, false),
            range.start,
        );
    } else if code.has_keyword(id, "if")
        && code.find_any(range.clone(), "return").is_some()
        && range.len() < 30
    {
        let indent = format!("\n{}", code.get_indent(range.start));
        let splice = generator.insert_before(
            id,
            &mirror_source(generator, range.clone(), true).replace(&indent, "\n"),
        );
        generator.add_splices(EditKind::Insertion, 3.5, range.start, vec![splice]);
    }
    let Some(function) = code.functions.iter().find(|function| function.body.start == range.start)
    else {
        return;
    };
    let body = function.body.clone();
    let all_splices = list_mirror_splices(generator, body.clone(), true);
    let objective_splices = list_mirror_splices(generator, body.clone(), false);
    let is_in_return = |splice: &Splice| {
        code.text[..splice.0.start].rsplit('\n').next().is_some_and(|line| line.contains("return"))
    };
    let (score_splices, selection_splices): (Vec<Splice>, Vec<Splice>) =
        objective_splices.iter().cloned().partition(is_in_return);
    let mark_splices =
        all_splices.into_iter().filter(|splice| !objective_splices.contains(splice)).collect();
    for splices in [score_splices, selection_splices, mark_splices] {
        add_pair(generator, 3.0, splices, range.start);
    }
    // The same mistake may have been made in both branches.
    for (pattern, replacement) in [(">=", ">"), ("<=", "<")] {
        let indices = body.clone().filter(|&index| code.get_text(index) == pattern);
        add_pair(
            generator,
            4.0,
            indices.map(|index| (code.get_bytes(index..index + 1), replacement.into())).collect(),
            range.start,
        );
    }
}

/// Adds `splices` as one edit if they change two lines, which is the most that a fix may.
fn add_pair(generator: &mut Generator, cost: f32, splices: Vec<Splice>, index: usize) {
    let text = &generator.code.text;
    let line_break_count = splices
        .windows(2)
        .filter(|pair| text[pair[0].0.end..pair[1].0.start].contains('\n'))
        .count();
    if splices.len() > 1 && line_break_count <= 1 {
        generator.add_splices(EditKind::Mirror, cost, index, splices);
    }
}
