//! Reads the submitters from the `submission_metadata.yml` of a Gradescope export.
//!
//! Only the block style that Gradescope writes is read, line by line. A real export can have
//! document markers between its submissions, which YAML libraries reject.

use std::collections::BTreeMap;

pub const METADATA_FILE_NAME: &str = "submission_metadata.yml";

#[derive(Debug, Default, PartialEq)]
pub struct Submitter {
    pub name: String,
    pub email: String,
}

/// Returns the submitters of each submission in `text`, by the name of its directory.
pub fn parse_submitters(text: &str) -> BTreeMap<String, Vec<Submitter>> {
    let is_content = |line: &&str| !line.trim().is_empty() && !line.trim_start().starts_with('#');
    let lines: Vec<&str> = text.lines().filter(is_content).collect();
    let parse_submission = |block: &[&str]| {
        let (directory_name, _) = split_entry(block[0])?;
        // The entries of `:history` have submitters too, at a greater depth.
        let list = split_blocks(&block[1..], |line| !line.starts_with("- "))
            .find(|field| split_entry(field[0]).is_some_and(|(key, _)| key == "submitters"))?;
        let items = split_blocks(&list[1..], |_| true);
        Some((directory_name, items.map(parse_submitter).collect()))
    };
    split_blocks(&lines, |line| line.contains(':')).filter_map(parse_submission).collect()
}

fn measure_indent(line: &str) -> usize {
    line.len() - line.trim_start_matches(' ').len()
}

/// Splits `lines` before each that has the first line's indent, and whose text satisfies `can_start`.
fn split_blocks<'a>(
    lines: &'a [&'a str],
    can_start: fn(&str) -> bool,
) -> impl Iterator<Item = &'a [&'a str]> {
    let indent = lines.first().map_or(0, |line| measure_indent(line));
    lines.chunk_by(move |_, line| measure_indent(line) != indent || !can_start(line.trim_start()))
}

fn parse_submitter(item: &[&str]) -> Submitter {
    let first_line = item[0].replacen('-', " ", 1);
    let lines = [&[&first_line[..]], &item[1..]].concat();
    let lines = &lines[usize::from(first_line.trim().is_empty())..];
    let mut submitter = Submitter::default();
    for field in split_blocks(lines, |_| true) {
        // A long value is folded over several lines. In double quotes, `\` escapes the line break.
        let trimmed_lines: Vec<&str> = field.iter().map(|line| line.trim()).collect();
        let text = trimmed_lines.join("\n").replace("\\\n", "").replace('\n', " ");
        match split_entry(&text) {
            Some((key, value)) if key == "name" => submitter.name = parse_scalar(value),
            Some((key, value)) if key == "email" => submitter.email = parse_scalar(value),
            _ => {}
        }
    }
    submitter
}

/// Splits `key: value`. The key loses its quotes, and the colon of a Ruby symbol.
fn split_entry(line: &str) -> Option<(String, &str)> {
    let line = line.trim();
    let (key, value) = line.split_once(": ").or_else(|| Some((line.strip_suffix(':')?, "")))?;
    Some((parse_scalar(key).trim_start_matches(':').into(), value))
}

/// Returns the string that `text` denotes. It is empty for null, a tagged value or an alias.
fn parse_scalar(text: &str) -> String {
    let text = text.trim();
    let strip_quotes = |quote: char| text.strip_prefix(quote)?.strip_suffix(quote);
    if let Some(content) = strip_quotes('\'') {
        content.replace("''", "'")
    } else if let Some(content) = strip_quotes('"') {
        unescape_text(content)
    } else if text.starts_with(['|', '>']) {
        text.split_once(' ').map_or("", |(_, content)| content).into()
    } else if matches!(text, "~" | "null") || text.starts_with(['!', '*']) {
        String::new()
    } else {
        text.into()
    }
}

fn unescape_text(content: &str) -> String {
    let (mut characters, mut text) = (content.chars(), String::new());
    while let Some(character) = characters.next() {
        if character != '\\' {
            text.push(character);
            continue;
        }
        let digit_count = match characters.next() {
            Some('x') => 2,
            Some('u') => 4,
            Some('U') => 8,
            literal => {
                // The other escapes denote white space or control characters.
                text.push(literal.filter(|literal| r#""\/"#.contains(*literal)).unwrap_or(' '));
                continue;
            }
        };
        let digits: String = characters.by_ref().take(digit_count).collect();
        let decoded = u32::from_str_radix(&digits, 16).ok().and_then(char::from_u32);
        text.push(decoded.unwrap_or(char::REPLACEMENT_CHARACTER));
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    const METADATA: &str = r#"---
submission_1:
  :submitters:
  - :name: Ada
      Lovelace
    :sid: '01'
    :email: ada@example.edu
  - :email:
    :name: 'Alan O''Turing: II'
  :results:
    output: |
      ...
      :submitters:
      - :name: Output
  :history:
  - :submitters:
    - :name: Earlier
...
submission_2:
  :history:
  - :submitters: []
  ':submitters':
    - ':name': "Emmy N\xF6ther \u674E\
        \ \"E\""
submission_3:
  :submitters: []
"#;

    #[test]
    fn reads_current_submitters_in_each_scalar_style() {
        for text in [METADATA.into(), METADATA.replace('\n', "\r\n")] {
            let submitters = parse_submitters(&text);
            let list_names = |key: &str| {
                submitters[key].iter().map(|submitter| &submitter.name).collect::<Vec<_>>()
            };
            assert_eq!(list_names("submission_1"), ["Ada Lovelace", "Alan O'Turing: II"]);
            assert_eq!(list_names("submission_2"), ["Emmy Nöther 李 \"E\""]);
            assert!(list_names("submission_3").is_empty());
            assert_eq!(submitters["submission_1"][0].email, "ada@example.edu");
        }
    }
}
