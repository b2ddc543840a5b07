//! Strips comments and whitespace from JavaScript, which reduces its download size by a quarter.

use anyhow::{Context, Result, ensure};
use tree_sitter::{Node, Parser};

/// Minifies `script`. Every token keeps its text and line number, so that stack traces match the
/// source.
pub fn strip_comments(script: &str) -> Result<String> {
    let mut parser = Parser::new();
    parser.set_language(&tree_sitter_javascript::LANGUAGE.into())?;
    let tree = parser.parse(script, None).context("tree-sitter returned no syntax tree")?;
    ensure!(!tree.root_node().has_error(), "the script has a JavaScript syntax error");
    let (mut stripped, mut previous_end) = (String::new(), 0);
    for token in collect_tokens(tree.root_node()) {
        let (gap, text) = (&script[previous_end..token.start_byte()], &script[token.byte_range()]);
        if gap.contains('\n') {
            stripped.extend(gap.matches('\n'));
        } else if !gap.is_empty() && needs_space(&stripped, text) {
            stripped.push(' ');
        }
        stripped.push_str(text);
        previous_end = token.end_byte();
    }
    Ok(stripped + "\n")
}

fn collect_tokens(node: Node) -> Vec<Node> {
    match node.kind() {
        "comment" => Vec::new(),
        "string" | "template_string" | "regex" => vec![node],
        // `web/js/workshop/sandbox.js` matches import statements by their exact text.
        "import_statement" => vec![node],
        _ if node.child_count() == 0 => vec![node],
        _ => node.children(&mut node.walk()).flat_map(collect_tokens).collect(),
    }
}

/// Whether `before` and `after` might tokenize differently without a space between them, as `a in
/// b`, `a - -b`, `/a/ in b` and `1 .x` would.
fn needs_space(before: &str, after: &str) -> bool {
    let is_word = |c: char| !c.is_ascii_punctuation() || "_$#.\\/".contains(c);
    let is_operator = |c: char| "+-*/<>!".contains(c);
    (before.ends_with(is_word) && after.starts_with(is_word))
        || (before.ends_with(is_operator) && after.starts_with(is_operator))
}
