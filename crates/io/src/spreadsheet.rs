//! Prepares fields for CSV output: quoting, and protection against formula injection.

use std::borrow::Cow;

/// Prefixes `field` with an apostrophe if a spreadsheet would evaluate it as a formula. Numbers
/// such as `-1` and boards such as `-x-/-o-/---` cannot call a function, and are unchanged.
#[inline]
pub fn escape_formula(field: &str) -> Cow<'_, str> {
    let first_byte = field.bytes().find(|&byte| byte != b' ');
    if matches!(first_byte, Some(b'=' | b'+' | b'-' | b'@' | b'\t' | b'\r')) && !is_inert(field) {
        format!("'{field}").into()
    } else {
        field.into()
    }
}

fn is_inert(field: &str) -> bool {
    let is_board_character = |character: char| "xoXO-+_./ ".contains(character);
    field.chars().all(is_board_character) || field.trim().parse::<f64>().is_ok()
}

/// Quotes `field` as RFC 4180 specifies, if it contains a comma, a quote or a line ending.
#[inline]
pub fn quote_csv_field(field: &str) -> Cow<'_, str> {
    if field.bytes().any(|byte| matches!(byte, b',' | b'"' | b'\r' | b'\n')) {
        add_quotes(field).into()
    } else {
        field.into()
    }
}

fn add_quotes(field: &str) -> String {
    match field.contains('"') {
        true => ["\"", &field.replace('"', "\"\""), "\""].concat(),
        false => ["\"", field, "\""].concat(),
    }
}
