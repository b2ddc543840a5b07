//! The files under repair, and the mapping from their code back to their stored text.

use super::diff::{apply_hunks, compute_hunks};
use crate::report::Report;
use crate::source::{Hunk, Source};
use serde_json::Value;

#[derive(Clone, Debug)]
pub struct ProgramFile {
    /// The path relative to the program's directory, with `/` as the separator.
    pub name: String,
    /// The text as it is stored, which may be a page or a notebook.
    pub text: String,
}

impl ProgramFile {
    /// The text that an adapter loads, to which a [`Hunk`] refers.
    pub fn extract_code(&self) -> String {
        Source::new(&self.name, &self.text).text
    }

    /// Returns `text` with `hunks` applied, or `None` if one cannot be located in it.
    fn apply_hunks(&self, hunks: &[Hunk]) -> Option<String> {
        let code = self.extract_code();
        if self.name.to_lowercase().ends_with(".ipynb") {
            return patch_notebook(
                &self.text,
                &code,
                &compute_hunks("", &code, &apply_hunks(&self.name, &code, hunks)),
            );
        }
        let mut lines: Vec<String> = self.text.split('\n').map(String::from).collect();
        let carriage_return = if self.text.contains("\r\n") { "\r" } else { "" };
        for hunk in hunks.iter().rev().filter(|hunk| hunk.file == self.name) {
            let range = hunk.line as usize - 1..hunk.line as usize - 1 + hunk.old_lines.len();
            let stored_text = lines.get(range.clone())?.join("\n");
            let separator = format!("{carriage_return}\n");
            let [old_text, new_text] =
                [&hunk.old_lines, &hunk.new_lines].map(|lines| lines.join(&separator));
            if hunk.old_lines.is_empty()
                || hunk.new_lines.is_empty() && stored_text.trim_end() == old_text.trim_end()
            {
                lines.splice(
                    range,
                    hunk.new_lines.iter().map(|line| format!("{line}{carriage_return}")),
                );
            } else {
                // A page's script may share a line with markup, which `Source` replaces with `;`.
                let [old_text, new_text] =
                    [&old_text, &new_text].map(|text| text.trim_start_matches(';'));
                let (before, after) = stored_text.split_once(old_text)?;
                lines.splice(range, [format!("{before}{new_text}{after}")]);
            }
        }
        Some(lines.join("\n"))
    }
}

/// Applies `hunks`, which refer to `code`, to the JSON `text` of its notebook. Returns `None` unless
/// the changed cells store each line as a string of its own, as Jupyter does.
fn patch_notebook(text: &str, code: &str, hunks: &[Hunk]) -> Option<String> {
    let encode_line = |line: &str| {
        let literal = Value::from(line).to_string();
        literal[..literal.len() - 1].to_owned()
    };
    // For each line of `code`, the bytes of its string without the newline and the closing quote.
    let mut cursor = 0;
    let locate_line = |line: &str| {
        let literal = encode_line(line);
        let is_source_line = |&(offset, _): &(usize, &str)| {
            let (before, after) =
                (&text[..cursor + offset], &text[cursor + offset + literal.len()..]);
            before.trim_end().ends_with(['[', ','])
                && (after.starts_with("\\n\"") || after.starts_with('"') && !line.is_empty())
                && before.rfind("\"source\"") > before.rfind("\"outputs\"")
        };
        let start = cursor + text[cursor..].match_indices(&literal).find(is_source_line)?.0;
        cursor = start + literal.len();
        Some(start..cursor)
    };
    let code_lines: Vec<&str> = code.split('\n').collect();
    let spans: Vec<_> = code_lines.iter().copied().map(locate_line).collect();
    let mut patched_text = text.to_owned();
    for hunk in hunks.iter().rev() {
        // An insertion or a deletion also rewrites the preceding line, which is in the same cell.
        let anchor_count = usize::from(hunk.old_lines.is_empty() || hunk.new_lines.is_empty());
        let first = (hunk.line as usize - 1).checked_sub(anchor_count)?;
        let last = first + anchor_count + hunk.old_lines.len() - 1;
        let bytes = spans[first].clone()?.start..spans[last].clone()?.end;
        let indent = &text[text[..bytes.start].trim_end().len()..bytes.start];
        let lines = code_lines[first..first + anchor_count]
            .iter()
            .copied()
            .chain(hunk.new_lines.iter().map(String::as_str));
        patched_text.replace_range(
            bytes,
            &lines.map(encode_line).collect::<Vec<_>>().join(&format!("\\n\",{indent}")),
        );
    }
    Some(patched_text)
}

/// Returns those of `files` that `hunks` change, with their new text. Returns `None` if the stored
/// text cannot be changed to match.
pub fn apply_patch(files: &[ProgramFile], hunks: &[Hunk]) -> Option<Vec<ProgramFile>> {
    let patch_file = |file: &ProgramFile| {
        let patched_file = ProgramFile { name: file.name.clone(), text: file.apply_hunks(hunks)? };
        let expected_code = apply_hunks(&file.name, &file.extract_code(), hunks);
        (patched_file.extract_code() == expected_code).then_some(patched_file)
    };
    files
        .iter()
        .filter(|file| hunks.iter().any(|hunk| hunk.file == file.name))
        .map(patch_file)
        .collect()
}

/// Finds the file that an adapter calls `name`, which may lack its directory or have a longer one.
pub fn find_file(files: &[ProgramFile], name: &str) -> Option<usize> {
    let get_base_name = |name: &'_ str| name.rsplit(['/', '\\']).next().map(String::from);
    let exact_match = files.iter().position(|file| file.name == name);
    exact_match
        .or_else(|| files.iter().position(|file| get_base_name(&file.name) == get_base_name(name)))
}

/// Adds to `report` the text of each line of `files` that it points to.
pub fn quote_source_lines(report: &mut Report, files: &[ProgramFile]) {
    let quote_line = |name: &Option<String>, line: Option<u32>| {
        let code = files[find_file(files, name.as_ref()?)?].extract_code();
        Some(code.split('\n').nth(line?.checked_sub(1)? as usize)?.trim().to_owned())
    };
    if let Some(fault) = &mut report.fault {
        fault.source_line = quote_line(&fault.file, fault.line);
    }
    if let Some(example) = &mut report.simplest_error {
        example.source_line =
            example.failure.as_ref().and_then(|failure| quote_line(&failure.file, failure.line));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn replace_in_code(name: &str, text: &str, old: &str, new: &str) -> String {
        let file = ProgramFile { name: name.into(), text: text.into() };
        let hunks =
            compute_hunks(name, &file.extract_code(), &file.extract_code().replace(old, new));
        apply_patch(&[file], &hunks).unwrap().remove(0).text
    }

    #[test]
    fn patch_keeps_markup_and_line_endings() {
        let page = "<p>a</p>\r\n<script>f(1)\r\ng()\r\n</script>\r\n";
        assert_eq!(replace_in_code("a.html", page, "f(1)", "f(2)"), page.replace("f(1)", "f(2)"));
        assert_eq!(
            replace_in_code("a.html", page, "g()", "g()\nh()"),
            page.replace("g()", "g()\r\nh()")
        );
    }

    #[test]
    fn patch_changes_a_notebook_cell_and_not_its_output() {
        let notebook = r#"{"cells": [{"cell_type": "code", "outputs": [{"text": ["a = 1\n"]}], "source": ["a = 1\n", "f(\"x\")"]}]}"#;
        let expected =
            notebook.replace(r#""a = 1\n", "f(\"x\")""#, r#""a = 2\n", "f(\"x\")\n", "g()""#);
        assert_eq!(
            replace_in_code("a.ipynb", notebook, "1\nf(\"x\")", "2\nf(\"x\")\ng()")
                .replace("\",\"", "\", \""),
            expected
        );
    }
}
