//! Renders nodes as LaTeX with TikZ. The output compiles on its own, and also works with `\input`.

use super::figure::Figure;
use super::grid::Point;
use super::picture::{PAGE_SIZE_MILLIMETRES, PIXELS_PER_MILLIMETRE, Picture, Shape};
use super::style::{COLOURS, Stroke};

const POINTS_PER_PIXEL: f64 = 0.75;
/// The size of LaTeX's `\normalsize` here, in points.
const FONT_SIZE_POINTS: f64 = 10.0;
/// The height of one heading line, in pixels.
const HEADING_LINE_HEIGHT: f64 = 22.0;

const PREAMBLE: &str = r"% Compile this file by itself, or \input it into a document that loads tikz.
\expandafter\ifx\csname @nodocument\endcsname\relax
  \def\noughtsend{}
\else
  \documentclass{article}
  \usepackage[a4paper,landscape,margin=15mm]{geometry}
  \usepackage{tikz}
  \pagestyle{empty}
  \def\noughtsend{\end{document}}
  \begin{document}
\fi
";
const POSTAMBLE: &str = "\\noughtsend\n";

/// The non-ASCII letters that every LaTeX engine can typeset without additional packages.
const ACCENTED_LETTERS: &str = "ÀÁÂÃÄÅÆÇÈÉÊËÌÍÎÏÑÒÓÔÕÖØÙÚÛÜÝßàáâãäåæçèéêëìíîïñòóôõöøùúûüýÿ\
    ĆćČčĎďĚěĞğİıŁłŃńŇňŐőŒœŘřŚśŞşŠšŤťŮůŰűŹźŻżŽž";

/// Returns one LaTeX document with each of `sheets`, which `render_tikz` made, on its own page.
pub fn combine_tikz_sheets(sheets: &[String]) -> String {
    let bodies: Vec<&str> = sheets
        .iter()
        .map(|sheet| sheet.trim_start_matches(PREAMBLE).trim_end_matches(POSTAMBLE))
        .collect();
    [PREAMBLE, &bodies.join("\\clearpage\n"), POSTAMBLE].concat()
}

/// Returns the LaTeX source for `figure`, scaled to fit an A4 page.
pub fn render_tikz(figure: &Figure) -> String {
    let (picture, heading) = (Picture::from_figure(figure), figure.heading);
    let (width_mm, height_mm) = PAGE_SIZE_MILLIMETRES;
    let available_height =
        height_mm * PIXELS_PER_MILLIMETRE - (heading.len() + 2) as f64 * HEADING_LINE_HEIGHT;
    // Coordinates are scaled here, since TeX cannot represent lengths above about five metres.
    let scale = picture.compute_fit_scale(width_mm * PIXELS_PER_MILLIMETRE, available_height)
        * POINTS_PER_PIXEL;
    let mut output = String::from(PREAMBLE);
    output += "\\begingroup\n\\setlength{\\parindent}{0pt}\\setlength{\\parskip}{3pt}\n";
    for colour in COLOURS {
        output += &format!("\\definecolor{{noughts{colour}}}{{HTML}}{{{colour}}}\n");
    }
    for line in heading {
        output += &format!("{}\\par\n", escape_latex(line));
    }
    output += r"\medskip\centering
\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%
\begin{tikzpicture}[x=1pt, y=-1pt, inner sep=0pt, anchor=base, font=\fontsize{10}{12}\sffamily]
";
    for shape in &picture.shapes {
        output += &format_command(shape, scale);
    }
    output + "\\end{tikzpicture}}\\par\n\\endgroup\n" + POSTAMBLE
}

fn format_command(shape: &Shape, scale: f64) -> String {
    let format_point = |(x, y): Point| format!("({:.2},{:.2})", x * scale, y * scale);
    let format_stroke = |Stroke { colour, width, is_dashed }| {
        let dashes = if is_dashed { ", densely dashed" } else { "" };
        format!("draw=noughts{colour}, line width={:.2}pt{dashes}", width * scale)
    };
    match *shape {
        Shape::Line { from, to, stroke } => {
            format!(
                "\\path[{}] {} -- {};\n",
                format_stroke(stroke),
                format_point(from),
                format_point(to)
            )
        }
        Shape::Box { from, to, radius, fill, stroke } => {
            let attributes = format!("fill=noughts{fill}, rounded corners={:.2}pt", radius * scale);
            format!(
                "\\path[{}, {attributes}] {} rectangle {};\n",
                format_stroke(stroke),
                format_point(from),
                format_point(to)
            )
        }
        Shape::Text { anchor, font_size, colour, ref text } => {
            let attributes =
                format!("text=noughts{colour}, scale={:.4}", font_size * scale / FONT_SIZE_POINTS);
            format!(
                "\\node[{attributes}] at {} {{{}}};\n",
                format_point(anchor),
                escape_latex(text)
            )
        }
    }
}

/// Escapes `text` so that LaTeX prints it literally and executes none of it.
fn escape_latex(text: &str) -> String {
    let mut output = String::new();
    let mut previous = ' ';
    for character in text.chars() {
        let format_math = |expression: &str| format!("\\ensuremath{{{expression}}}");
        output += &match character {
            '-' if matches!(previous, ' ' | '(') => format_math("-"),
            '#' | '$' | '%' | '&' | '{' | '}' | '_' => format!("\\{character}"),
            '\\' | '^' | '~' | '"' | '`' => {
                format!("\\texttt{{\\symbol{{{}}}}}", u32::from(character))
            }
            '<' | '>' | '|' => format_math(&character.to_string()),
            '−' => format_math("-"),
            'α' => format_math(r"\alpha"),
            'β' => format_math(r"\beta"),
            '≤' => format_math(r"\le"),
            '≥' => format_math(r"\ge"),
            '≈' => format_math(r"\approx"),
            '∞' => format_math(r"\infty"),
            '·' => format_math(r"\cdot"),
            '×' => format_math(r"\times"),
            '₁' => format_math("_1"),
            '₂' => format_math("_2"),
            '…' => r"\dots{}".into(),
            _ if character.is_control() => " ".into(),
            _ if character.is_ascii() || ACCENTED_LETTERS.contains(character) => character.into(),
            // pdfLaTeX fails on this character, so it prints the code point instead.
            _ => format!(
                "\\ifdefined\\Umathcode {character}\\else[U+{:04X}]\\fi{{}}",
                u32::from(character)
            ),
        };
        previous = character;
    }
    output
}
