//! Decodes the text of each cell of a typed board into a mark.

use super::normalize::{normalize, truncate_input};
use super::number::parse_integer;
use crate::game::{Error, Side};

const SIDES: [Side; 2] = [Side::X, Side::O];
/// Placeholders, from Unicode's private use area, for custom marks that are symbols. Without them,
/// `-`, `+` or `⬜` would be parsed as a blank or as part of the grid.
const PLACEHOLDERS: [&str; 2] = ["\u{e000}", "\u{e001}"];

/// Custom spellings of the marks and the blank, which take precedence over the defaults.
#[derive(Clone, Debug, Default)]
pub(super) struct Alphabet {
    /// The spellings of X and O in normalized text.
    marks: Option<[String; 2]>,
    /// The original symbols that `PLACEHOLDERS` replace.
    symbols: [Option<String>; 2],
    blank: Option<String>,
}

#[derive(Clone, Copy, PartialEq)]
enum Token {
    Mark(Side),
    Blank,
    Number(i32),
}

impl Alphabet {
    pub fn set_marks(&mut self, x: &str, o: &str) {
        let raw_marks = [x, o].map(|name| name.trim().replace('\u{fe0f}', ""));
        let mut marks = [normalize(&raw_marks[0]), normalize(&raw_marks[1])];
        let are_indistinguishable = marks[0] == marks[1];
        for side in 0..2 {
            let is_symbol = !marks[side].is_empty() && !marks[side].contains(char::is_alphanumeric);
            self.symbols[side] =
                (is_symbol || are_indistinguishable).then(|| raw_marks[side].clone());
            if self.symbols[side].is_some() {
                marks[side] = PLACEHOLDERS[side].into();
            }
        }
        self.marks = Some(marks);
    }

    pub fn set_blank(&mut self, blank: &str) {
        self.blank = Some(normalize(blank.trim()));
    }

    pub fn is_default(&self) -> bool {
        self.marks.is_none() && self.blank.is_none()
    }

    /// Substitutes the placeholders and normalizes `text`. The other methods expect this form.
    pub fn normalize_input(&self, text: &str) -> String {
        let mut text = std::borrow::Cow::from(text);
        for (symbol, placeholder) in self.symbols.iter().zip(PLACEHOLDERS) {
            if let Some(symbol) = symbol {
                text = text.replace(symbol, placeholder).into();
            }
        }
        normalize(&text)
    }

    pub fn is_cell(&self, text: &str) -> bool {
        self.parse_token(text).is_some()
    }

    pub fn is_blank(&self, text: &str) -> bool {
        self.parse_token(text) == Some(Token::Blank)
    }

    pub fn is_mark(&self, text: &str) -> bool {
        matches!(self.parse_token(text), Some(Token::Mark(_)))
    }

    /// Decodes `cells` into marks, with `None` for a blank.
    pub fn decode(&self, cells: &[&str]) -> Result<Vec<Option<Side>>, Error> {
        let make_mark_error =
            |index: usize| Error::InvalidMark { text: self.restore_excerpt(cells[index]) };
        let mut tokens = Vec::with_capacity(cells.len());
        for (index, cell) in cells.iter().enumerate() {
            tokens.push(self.parse_token(cell).ok_or_else(|| make_mark_error(index))?);
        }
        // A plain `x` or `o` is ambiguous on a board that also has custom marks.
        if cells
            .iter()
            .any(|cell| self.find_custom_side(cell).is_some_and(|_| !is_plain_mark(cell)))
            && let Some(index) = (cells.iter())
                .position(|cell| self.is_mark(cell) && self.find_custom_side(cell).is_none())
        {
            return Err(make_mark_error(index));
        }
        // If the board has another blank, `b` more likely means Black or the opponent, so it is
        // rejected.
        let is_letter_blank = |cell: &&str| {
            cell.len() == 1 && cell.contains(char::is_alphabetic) && self.is_blank(cell)
        };
        if let Some(index) = cells.iter().position(is_letter_blank)
            && cells.iter().any(|cell| self.is_blank(cell) && *cell != cells[index])
        {
            return Err(make_mark_error(index));
        }
        let number_side = self.infer_number_side(&tokens, make_mark_error)?;
        let decode_token = |token| match token {
            Token::Mark(side) => Some(side),
            Token::Blank => None,
            Token::Number(_) => number_side,
        };
        Ok(tokens.into_iter().map(decode_token).collect())
    }

    /// Returns the side that undeclared numbers in `tokens` denote, or `None` if they are blanks.
    fn infer_number_side(
        &self,
        tokens: &[Token],
        make_mark_error: impl Fn(usize) -> Error,
    ) -> Result<Option<Side>, Error> {
        let mut numbers = Vec::new();
        for (index, token) in tokens.iter().enumerate() {
            if let Token::Number(number) = *token {
                numbers.push((index, number));
            }
        }
        let Some(&(first_index, first)) = numbers.first() else { return Ok(None) };
        let find_other_number = |expected| numbers.iter().find(|(_, number)| *number != expected);
        let has_marks = tokens.iter().any(|token| matches!(token, Token::Mark(_)));
        if self.blank.is_none() && is_numbering(&numbers, tokens) {
            Ok(None)
        } else if self.marks.is_some() {
            // One additional number is the blank, unless the blank already has another spelling.
            let has_blank = self.blank.is_some() || first != 0 && tokens.contains(&Token::Blank);
            match find_other_number(first) {
                _ if has_blank => Err(make_mark_error(first_index)),
                Some(&(index, _)) => Err(make_mark_error(index)),
                None => Ok(None),
            }
        } else {
            match find_other_number(0) {
                None if self.blank.is_some() => Ok(Some(Side::O)),
                None => Ok(infer_zero_side(tokens)),
                Some(&(index, _)) if has_marks => Err(make_mark_error(index)),
                Some(_) => Err(Error::AmbiguousNumericMarks),
            }
        }
    }

    fn parse_token(&self, text: &str) -> Option<Token> {
        if let Some(side) = self.find_custom_side(text) {
            return Some(Token::Mark(side));
        }
        if self.blank.as_deref().is_some_and(|blank| is_same_spelling(blank, text)) {
            return Some(Token::Blank);
        }
        match strip_qualifier(text) {
            "x" => Some(Token::Mark(Side::X)),
            "o" => Some(Token::Mark(Side::O)),
            "" | "." | "_" | "-" | "*" | "#" | "?" | "~" | "+" | "b" | "e" | "null" | "none"
            | "nil" | "nan" | "empty" | "blank" | "undefined" => Some(Token::Blank),
            name => parse_integer(name).map(Token::Number),
        }
    }

    fn find_custom_side(&self, text: &str) -> Option<Side> {
        let side = self.marks.as_ref()?.iter().position(|name| is_same_spelling(name, text))?;
        Some(SIDES[side])
    }

    fn restore_excerpt(&self, text: &str) -> String {
        let mut text = text.to_owned();
        for (symbol, placeholder) in self.symbols.iter().zip(PLACEHOLDERS) {
            text = text.replace(placeholder, symbol.as_deref().unwrap_or(placeholder));
        }
        truncate_input(&text)
    }
}

fn is_plain_mark(text: &str) -> bool {
    matches!(text, "x" | "o")
}

/// Numbers are compared by value, as `1` is often saved as `1.0`.
fn is_same_spelling(name: &str, text: &str) -> bool {
    name == text
        || name == strip_qualifier(text)
        || parse_integer(name).is_some_and(|number| parse_integer(text) == Some(number))
}

/// Strips the qualifier from a name such as `Cell.EMPTY` or `Mark::X`.
fn strip_qualifier(text: &str) -> &str {
    let is_qualifier = |qualifier: &str| {
        qualifier.len() > 3 && qualifier.chars().all(|c| c.is_alphabetic() || c == ':')
    };
    match text.rsplit_once(['.', ':']) {
        Some((qualifier, name)) if is_qualifier(qualifier) && !name.is_empty() => name,
        _ => text,
    }
}

/// Whether each number equals its cell's index: 0-based, 1-based, or in numeric keypad order.
fn is_numbering(numbers: &[(usize, i32)], tokens: &[Token]) -> bool {
    let matches_numbering = |get_cell_number: &dyn Fn(usize) -> usize| {
        numbers.iter().all(|&(index, number)| get_cell_number(index) as i32 == number)
    };
    // If the board has other blanks, a number up to 2 is more likely a mark that equals its index
    // by coincidence.
    let is_ambiguous =
        tokens.contains(&Token::Blank) && numbers.iter().all(|&(_, number)| number <= 2);
    !is_ambiguous
        && (matches_numbering(&|index| index)
            || matches_numbering(&|index| index + 1)
            || tokens.len() == 9 && matches_numbering(&|index| 7 - index / 3 * 3 + index % 3))
}

/// Returns `Some(Side::O)` if `0` is a mistyped O: the board has another blank, or the mark counts
/// balance only that way.
fn infer_zero_side(tokens: &[Token]) -> Option<Side> {
    let count_tokens = |expected: Token| tokens.iter().filter(|&&token| token == expected).count();
    let (x_count, o_count) =
        (count_tokens(Token::Mark(Side::X)), count_tokens(Token::Mark(Side::O)));
    let balances_counts = x_count.abs_diff(o_count + count_tokens(Token::Number(0))) <= 1
        && x_count.abs_diff(o_count) > 1;
    (count_tokens(Token::Blank) > 0 || balances_counts).then_some(Side::O)
}
