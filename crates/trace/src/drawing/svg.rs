//! Renders nodes as SVG.

use super::figure::Figure;
use super::grid::estimate_width_ems;
use super::picture::{PAGE_SIZE_MILLIMETRES, PIXELS_PER_MILLIMETRE, Picture, Shape};
use super::style::{BACKGROUND_COLOUR, FOREGROUND_COLOUR, Stroke};

const HEADING_FONT_SIZE: f64 = 14.0;
const HEADING_LINE_HEIGHT: f64 = 21.0;
/// Requests landscape A4 for printing, and scales to the actual page size.
const PRINT_STYLE: &str = "<style>@page { size: A4 landscape; margin: 15mm } \
    @media print { svg:root { width: 100%; height: 100% } }</style>";

/// Escapes `text` for XML content or a double-quoted attribute. Control characters other than a
/// newline, U+FFFE and U+FFFF become spaces.
pub fn escape_xml(text: &str) -> String {
    let text =
        text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;");
    text.replace(
        |character: char| {
            character.is_control() && character != '\n'
                || character == '\u{fffe}'
                || character == '\u{ffff}'
        },
        " ",
    )
}

/// Returns an HTML document that prints each of the SVG `sheets` on its own page.
pub fn combine_svg_sheets(sheets: &[String]) -> String {
    const HEAD: &str = "<!doctype html>\n<meta charset=\"utf-8\">\n<title>Sheets</title>\n\
        <style>body { margin: 0 } svg { display: block } svg + svg { break-before: page } \
        @media print { svg { width: 100%; height: 98vh } }</style>\n";
    HEAD.to_owned() + &sheets.concat()
}

/// Returns the SVG document for `figure`: an A4 sheet if it has a heading, or else an image at its
/// natural size.
pub fn render_svg(figure: &Figure) -> String {
    let (picture, heading) = (Picture::from_figure(figure), figure.heading);
    let shapes: String = picture.shapes.iter().map(format_element).collect();
    if heading.is_empty() {
        let (width, height) = (picture.width.ceil(), picture.height.ceil());
        let size_attributes = format!(r#"width="{width}" height="{height}""#);
        return format_document(
            &size_attributes,
            (width, height),
            &format!("<g text-anchor=\"middle\">\n{shapes}</g>\n"),
        );
    }
    let (width_mm, height_mm) = PAGE_SIZE_MILLIMETRES;
    let (width, height) = (width_mm * PIXELS_PER_MILLIMETRE, height_mm * PIXELS_PER_MILLIMETRE);
    let (mut body, mut top) = (format!("{PRINT_STYLE}\n"), 0.0);
    for line in heading {
        top += HEADING_LINE_HEIGHT;
        let font_size = HEADING_FONT_SIZE.min(width / estimate_width_ems(line));
        let line = escape_xml(line);
        body += &format!(
            "<text x=\"1\" y=\"{top}\" font-size=\"{font_size:.1}\" fill=\"#{FOREGROUND_COLOUR}\">{line}</text>\n"
        );
    }
    top += HEADING_LINE_HEIGHT;
    let scale = picture.compute_fit_scale(width, height - top);
    let left = (width - picture.width * scale) / 2.0;
    body += &format!(
        "<g text-anchor=\"middle\" transform=\"translate({left:.1} {top}) scale({scale:.4})\">\n{shapes}</g>\n"
    );
    format_document(
        &format!(r#"width="{width_mm}mm" height="{height_mm}mm""#),
        (width, height),
        &body,
    )
}

fn format_document(size_attributes: &str, (width, height): (f64, f64), body: &str) -> String {
    format!(
        r##"<svg xmlns="http://www.w3.org/2000/svg" {size_attributes} viewBox="0 0 {width:.0} {height:.0}" font-family="sans-serif">
<rect width="100%" height="100%" fill="#{BACKGROUND_COLOUR}"/>
{body}</svg>
"##
    )
}

fn format_element(shape: &Shape) -> String {
    let element = match *shape {
        Shape::Line { from: (x1, y1), to: (x2, y2), stroke } => {
            format!(r#"<path d="M{x1:.1} {y1:.1}L{x2:.1} {y2:.1}" {}/>"#, format_stroke(stroke))
        }
        Shape::Box { from: (x, y), to, radius, fill, stroke } => {
            let (width, height, attributes) = (to.0 - x, to.1 - y, format_stroke(stroke));
            format!(
                r##"<rect x="{x:.1}" y="{y:.1}" width="{width:.1}" height="{height:.1}" rx="{radius}" fill="#{fill}" {attributes}/>"##
            )
        }
        Shape::Text { anchor: (x, y), font_size, colour, ref text } => {
            let text = escape_xml(text);
            format!(
                r##"<text x="{x:.1}" y="{y:.1}" font-size="{font_size}" fill="#{colour}">{text}</text>"##
            )
        }
    };
    element + "\n"
}

fn format_stroke(Stroke { colour, width, is_dashed }: Stroke) -> String {
    let dashes = if is_dashed { r#" stroke-dasharray="4 4""# } else { "" };
    format!(r##"stroke="#{colour}" stroke-width="{width}"{dashes}"##)
}
