//! Candidate input formats for selecting a cell.

use super::canvas::{self, CanvasGrid};
use super::extractor::BoardExtractor;
use crate::gameplay::protocol::{Screen, State};

/// The inputs for each of the nine cells, in row-major or column-major order.
#[derive(Clone, Debug, PartialEq)]
pub struct KeyMap {
    pub inputs: [Vec<String>; 9],
    /// For clicks, the extractor of the clicked board. `None` for typed input, whose board must be
    /// inferred.
    pub extractor: Option<BoardExtractor>,
}

impl KeyMap {
    /// Lists the key maps that may work on `screen`, the most common first. `literals` are the
    /// string literals in the program's source.
    pub fn list_candidates(screen: &Screen, literals: &[String]) -> Vec<Self> {
        if screen.state == State::Typing {
            return list_typed_key_maps(literals);
        }
        let Some(frame) = screen.frames.last() else { return Vec::new() };
        let widget_map = frame.cells.as_ref().map(|_| Self {
            inputs: std::array::from_fn(|cell| vec![format!("cell {cell}")]),
            extractor: Some(BoardExtractor::Widgets),
        });
        let canvas_maps =
            CanvasGrid::list_candidates(frame).into_iter().map(Self::from_canvas_grid);
        widget_map.into_iter().chain(canvas_maps).collect()
    }

    /// Returns the key map that clicks the centre of each cell of `canvas_grid`.
    pub fn from_canvas_grid(canvas_grid: CanvasGrid) -> Self {
        let format_input = |cell| vec![canvas::format_click(canvas_grid.get_cell_centre(cell))];
        Self {
            inputs: std::array::from_fn(format_input),
            extractor: Some(BoardExtractor::Canvas(canvas_grid)),
        }
    }

    fn from_fn(get_inputs: impl Fn(usize) -> Vec<String>) -> Self {
        Self { inputs: std::array::from_fn(get_inputs), extractor: None }
    }
}

/// Digits come before letters, which send many C programs into an infinite loop. One-based
/// numbering comes before zero-based, because a one-based Python game turns the input 0 into the
/// valid index -1.
fn list_typed_key_maps(literals: &[String]) -> Vec<KeyMap> {
    let get_character = |characters: &str, index: usize| characters[index..=index].to_owned();
    let build_single_map =
        |characters: &str| KeyMap::from_fn(|cell| vec![get_character(characters, cell)]);
    // In `pattern`, `#` is the row, `@` is the column, and a newline separates two inputs.
    let build_pair_map = |pattern: &str, rows: &str, columns: &str| {
        KeyMap::from_fn(|cell| {
            let text = pattern
                .replace('#', &get_character(rows, cell / 3))
                .replace('@', &get_character(columns, cell % 3));
            text.split('\n').map(String::from).collect()
        })
    };
    let mut key_maps = vec![build_single_map("123456789"), build_single_map("012345678")];
    for pattern in ["# @", "#\n@", "#,@", "#@", "#, @", "(#,@)", "#-@", "#.@", "#;@", "#:@"] {
        key_maps.extend(["123", "012"].map(|digits| build_pair_map(pattern, digits, digits)));
    }
    for pattern in ["#@", "@#", "# @", "@ #", "#\n@", "@\n#", "#,@", "@,#"] {
        for letters in ["abc", "ABC"] {
            key_maps.extend(["123", "012"].map(|digits| build_pair_map(pattern, letters, digits)));
        }
    }
    key_maps.extend(["abcdefghi", "ABCDEFGHI", "qweasdzxc", "QWEASDZXC"].map(build_single_map));
    // Cell names such as `top-L`, which appear as nine consecutive literals.
    let are_multi_character = |names: &&[String]| names.iter().all(|name| name.chars().count() > 1);
    let name_lists =
        literals.windows(9).filter(are_multi_character).filter(|names| has_row_affixes(names));
    key_maps
        .extend(name_lists.take(3).map(|names| KeyMap::from_fn(|cell| vec![names[cell].clone()])));
    key_maps
}

/// Whether the three `names` of a row share their first character, or their last, in at least two
/// rows.
fn has_row_affixes(names: &[String]) -> bool {
    let has_common_affix = |get_affix: fn(&String) -> Option<char>| {
        names
            .chunks(3)
            .filter(|row| row.iter().all(|name| get_affix(name) == get_affix(&row[0])))
            .count()
            >= 2
    };
    has_common_affix(|name| name.chars().next())
        || has_common_affix(|name| name.chars().next_back())
}
