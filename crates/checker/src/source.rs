//! Preprocessing of a learner's source file for an adapter.

use serde::{Deserialize, Serialize};
use serde_json::Value;
use ts_rs::TS;

#[derive(Clone, Debug, Deserialize, Serialize, TS)]
#[ts(optional_fields = nullable)]
pub struct Source {
    pub name: String,
    pub text: String,
    /// `text` with typographic quotes, dashes and spaces replaced by ASCII, if it contains any.
    #[serde(default)]
    pub repaired_text: Option<String>,
}

/// A replacement of consecutive lines in the `text` of a [`Source`].
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, TS)]
pub struct Hunk {
    /// The `name` of the source.
    pub file: String,
    /// The 1-based number of the first of `old_lines`, or of the line that an insertion precedes.
    pub line: u32,
    pub old_lines: Vec<String>,
    pub new_lines: Vec<String>,
}

impl Source {
    /// Normalizes the line endings of `text`, and extracts the code if it is an HTML page or a
    /// Jupyter notebook. `name` is the file name.
    pub fn new(name: &str, text: &str) -> Self {
        let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n");
        let is_html =
            text.trim_start().starts_with('<') && text.to_ascii_lowercase().contains("<script");
        let text = if is_html {
            extract_scripts(&text)
        } else {
            extract_notebook_code(&text).unwrap_or(text)
        };
        let normalized: String = text.chars().filter_map(normalize_character).collect();
        Self { name: name.into(), repaired_text: (normalized != text).then_some(normalized), text }
    }
}

fn normalize_character(character: char) -> Option<char> {
    match character {
        '‘' | '’' | '‚' | '′' => Some('\''),
        '“' | '”' | '„' | '″' => Some('"'),
        '–' | '−' => Some('-'),
        '\u{a0}' | '\u{2002}'..='\u{200a}' | '\u{202f}' | '\u{3000}' => Some(' '),
        '\u{200b}' | '\u{feff}' => None,
        _ => Some(character),
    }
}

/// Extracts the inline scripts of `html`, preserving their line numbers.
fn extract_scripts(html: &str) -> String {
    let lowercase_html = html.to_ascii_lowercase();
    let find_from = |needle: &str, start: usize| {
        lowercase_html[start..].find(needle).map(|index| start + index)
    };
    let (mut code, mut offset) = (String::new(), 0);
    while let Some(start) = find_from("<script", offset).and_then(|tag| find_from(">", tag)) {
        let end = find_from("</script", start).unwrap_or(html.len());
        code.extend(html[offset..start].matches('\n'));
        code.extend([";", &html[start + 1..end]]);
        offset = end;
    }
    code
}

/// Concatenates the code cells of a Jupyter notebook. Returns `None` if `text` is not a notebook.
fn extract_notebook_code(text: &str) -> Option<String> {
    let notebook: Value = serde_json::from_str(text).ok()?;
    let cells = notebook.get("cells").or_else(|| notebook.pointer("/worksheets/0/cells"))?;
    let mut code = String::new();
    for cell in cells.as_array()?.iter().filter(|cell| cell["cell_type"] == "code") {
        let source: String = match cell.get("source").unwrap_or(&cell["input"]) {
            Value::Array(lines) => lines.iter().filter_map(Value::as_str).collect(),
            value => value.as_str().unwrap_or_default().into(),
        };
        let magic = source.split_whitespace().next().and_then(|word| word.strip_prefix("%%"));
        if magic.is_none_or(|magic| ["time", "capture", "writefile"].contains(&magic)) {
            code.extend(source.lines().map(|line| strip_magic(line) + "\n"));
        }
    }
    Some(code)
}

/// Replaces a shell escape or line magic with `pass`. For `%time`, keeps the timed statement.
fn strip_magic(line: &str) -> String {
    let (indent, content) = line.split_at(line.len() - line.trim_start().len());
    let is_magic = content.strip_prefix(['!', '%']).is_some_and(|word| {
        word.starts_with(|character: char| character.is_alphabetic() || character == '%')
    });
    match content.strip_prefix("%time ") {
        Some(statement) => format!("{indent}{statement}"),
        None if is_magic => format!("{indent}pass"),
        None => line.into(),
    }
}

#[cfg(test)]
mod tests {
    use super::Source;
    use serde_json::json;

    #[test]
    fn converts_notebook_code_cells_to_python() {
        let build_cell = |kind, source| json!({ "cell_type": kind, "source": source });
        let cells = [
            build_cell("markdown", json!("# Title")),
            build_cell("code", json!(["!pip install numpy\n", "a = (7\n", "  % 2)"])),
            build_cell("code", json!("%%html\n<p>")),
            build_cell("code", json!("%time play()")),
        ];
        let source = Source::new("bot.ipynb", &json!({ "cells": cells }).to_string());
        assert_eq!(source.text, "pass\na = (7\n  % 2)\nplay()\n");
    }
}
