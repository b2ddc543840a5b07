//! Renders nodes as Graphviz DOT. Graphviz computes the layout.

use super::figure::Figure;
use super::style::{CURRENT_FILL, get_fill_colour, get_stroke};
use crate::view::Node;

/// Returns the DOT source for `figure`, with its heading or caption as the graph's label.
pub fn render_dot(figure: &Figure) -> String {
    let heading = &[figure.heading, figure.caption].concat();
    let mut output =
        String::from("digraph search {\n  ordering=out;\n  node [fontname=\"monospace\"];\n");
    if !heading.is_empty() {
        output += &format!("  labelloc=t;\n  label={};\n", quote_label(heading));
    }
    for (index, node) in figure.nodes.iter().enumerate() {
        let (stroke, label) = (get_stroke(node), quote_label(&collect_label_lines(node)));
        let fill =
            if figure.current_index == Some(index) { CURRENT_FILL } else { get_fill_colour(node) };
        let shape = if node.player == "chance" && !node.is_leaf { "ellipse" } else { "box" };
        let style = if stroke.is_dashed { "dashed" } else { "solid" };
        let attributes = format!("color=\"#{}\", penwidth={}", stroke.colour, stroke.width);
        output += &format!(
            "  n{index} [label={label}, shape={shape}, style=\"filled,{style}\", fillcolor=\"#{fill}\", {attributes}];\n"
        );
        if let Some(parent) = node.parent {
            let edge_label = node
                .probability
                .as_ref()
                .map(|text| format!(", label=\"{text}\""))
                .unwrap_or_default();
            output +=
                &format!("  n{parent} -> n{index} [style={style}, {attributes}{edge_label}];\n");
        }
    }
    output + "}\n"
}

fn collect_label_lines(node: &Node) -> Vec<String> {
    let mut lines = Vec::from_iter(node.name.clone());
    if !node.is_leaf {
        lines.push(node.title.clone());
    }
    if let Some(board) = &node.board {
        lines.extend(board.split('/').map(String::from));
    }
    lines.extend(node.value.clone());
    if let Some([alpha, beta]) = &node.window {
        lines.push(format!("α={alpha} β={beta}"));
    }
    lines.extend(node.arithmetic.iter().filter(|line| !line.is_empty()).cloned());
    lines
}

/// Joins `lines` into a quoted label. Graphviz interprets backslashes and HTML entities, so they
/// are escaped.
fn quote_label(lines: &[String]) -> String {
    let escape_line =
        |line: &String| line.replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;");
    format!("\"{}\"", lines.iter().map(escape_line).collect::<Vec<_>>().join("\\n"))
}
