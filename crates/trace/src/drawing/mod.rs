//! Renders a finished search, one of its steps, or an exercise as SVG, TikZ or Graphviz DOT.
//!
//! `picture` converts a [`Figure`] to shapes, which `svg` and `tikz` serialize. Given a heading, both
//! produce a sheet that fills one landscape A4 page.

mod dot;
mod figure;
mod grid;
mod picture;
mod style;
mod svg;
mod tikz;

pub use dot::render_dot;
pub use figure::{Figure, Slides};
pub use svg::{combine_svg_sheets, escape_xml, render_svg};
pub use tikz::{combine_tikz_sheets, render_tikz};
