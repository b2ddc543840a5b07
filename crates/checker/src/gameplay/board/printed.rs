//! Locates a board in printed text.
//!
//! No board format is built in. Each line is tokenized in several ways, and any evenly spaced
//! tokens on evenly spaced lines are a candidate board. Probe moves then identify the real one.

use super::features::BoardFeatures;

/// The maximum number of lines from one row to the next.
const MAX_LINE_STRIDE: usize = 8;
/// The maximum number of characters from one cell to the next.
const MAX_CELL_STRIDE: usize = 16;
/// The number of spaces appended to each line, because programs may omit trailing spaces.
const TRAILING_PADDING: usize = 3;
const BARS: [char; 7] = ['|', '│', '┃', '║', '¦', '｜', '\t'];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Tokenizer {
    /// `X | O |  `, where every cell is one character in a fixed column.
    Characters,
    /// `[-1  0  1]`
    Words,
    /// `(0,0) | X | (0,2)`
    Bars,
    /// `['X', '', None]`
    Commas,
}

impl Tokenizer {
    const ALL: [Self; 4] = [Self::Characters, Self::Words, Self::Bars, Self::Commas];

    fn tokenize(self, line: &str) -> Vec<&str> {
        let is_bracket_or_quote =
            |character: char| character.is_whitespace() || "[](){}'\"".contains(character);
        match self {
            Self::Characters => {
                let characters = line.split_inclusive(|_| true);
                // An underscore represents an empty cell.
                characters
                    .map(|character| if character == "_" { " " } else { character })
                    .chain([" "; TRAILING_PADDING])
                    .collect()
            }
            Self::Words => {
                let is_separator = |character: char| {
                    ",;:".contains(character) || ('\u{2500}'..='\u{257f}').contains(&character)
                };
                let words = line.split(|character| {
                    is_bracket_or_quote(character)
                        || is_separator(character)
                        || BARS.contains(&character)
                });
                words.filter(|word| !word.is_empty()).collect()
            }
            Self::Bars => {
                let is_padding = |character: char| character.is_whitespace() || character == '_';
                line.split(BARS).map(|field| field.trim_matches(is_padding)).collect()
            }
            Self::Commas => {
                let fields = line.split(',').filter_map(|field| field.rsplit('[').next());
                fields.map(|field| field.trim_matches(is_bracket_or_quote)).collect()
            }
        }
    }
}

/// The token indices of the cells in a line, and a constraint on the rest of the line.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct RowPattern {
    first_index: usize,
    cell_stride: usize,
    /// 3, or 9 if the whole board is on one line.
    cell_count: usize,
    constraint: RowConstraint,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
enum RowConstraint {
    Separator(String),
    TokenCount(usize),
}

impl RowPattern {
    fn from_tokens(
        tokenizer: Tokenizer,
        tokens: &[&str],
        first_index: usize,
        cell_stride: usize,
        cell_count: usize,
    ) -> Option<Self> {
        let constraint = match tokenizer {
            Tokenizer::Characters => {
                let separator = tokens.get(first_index + 1..first_index + cell_stride)?;
                // Some programs use these letters as vertical bars.
                let is_separator = |token: &&str| {
                    !token.contains(char::is_alphanumeric) || ["I", "l"].contains(token)
                };
                separator
                    .iter()
                    .all(is_separator)
                    .then(|| RowConstraint::Separator(separator.concat()))?
            }
            _ => RowConstraint::TokenCount(tokens.len()),
        };
        let row = Self { first_index, cell_stride, cell_count, constraint };
        row.extract_cells(tokens).is_some().then_some(row)
    }

    fn extract_cells<'a>(&self, tokens: &[&'a str]) -> Option<Vec<&'a str>> {
        let token_indices =
            (0..self.cell_count).map(|cell| self.first_index + cell * self.cell_stride);
        tokens.get(token_indices.clone().next_back()?)?;
        let satisfies_constraint = match &self.constraint {
            RowConstraint::TokenCount(count) => tokens.len() == *count,
            // Nine adjacent cells can only be located relative to the end of the line.
            RowConstraint::Separator(_) if self.cell_count == 9 && self.cell_stride == 1 => {
                tokens.len() == self.first_index + 9 + TRAILING_PADDING
            }
            // Without separators, only the line's length distinguishes a row from prose.
            RowConstraint::Separator(_) if self.cell_stride == 1 => {
                tokens.len() <= self.first_index + self.cell_count + 2 + TRAILING_PADDING
            }
            RowConstraint::Separator(separator) => {
                token_indices.clone().skip(1).all(|token_index| {
                    let actual_separator =
                        tokens[token_index + 1 - self.cell_stride..token_index].iter();
                    actual_separator.flat_map(|token| token.chars()).eq(separator.chars())
                })
            }
        };
        satisfies_constraint
            .then(|| token_indices.map(|token_index| tokens[token_index].trim()).collect())
    }

    /// Lists the row patterns that match `tokens` with at least two different cell values.
    fn list_candidates(tokenizer: Tokenizer, tokens: &[&str]) -> Vec<Self> {
        let max_stride = if tokenizer == Tokenizer::Characters { MAX_CELL_STRIDE } else { 2 };
        let mut rows = Vec::new();
        for cell_count in [3, 9] {
            for cell_stride in 1..=max_stride {
                for first_index in 0..tokens.len().saturating_sub((cell_count - 1) * cell_stride) {
                    if (1..cell_count)
                        .any(|cell| tokens[first_index + cell * cell_stride] != tokens[first_index])
                    {
                        rows.extend(Self::from_tokens(
                            tokenizer,
                            tokens,
                            first_index,
                            cell_stride,
                            cell_count,
                        ));
                    }
                }
            }
        }
        rows
    }
}

/// The text layout of a game's board.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct TextLayout {
    tokenizer: Tokenizer,
    row: RowPattern,
    /// The number of lines from one row to the next.
    line_stride: usize,
    alignment: Alignment,
}

/// The board's offset within a run of more than three matching lines, such as one that includes a
/// header, a footer or a legend.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Alignment {
    Any,
    /// The number of rows above it in the run, modulo three.
    RowsAbove(usize),
    /// The number of rows below it in the run, modulo three.
    RowsBelow(usize),
}

impl TextLayout {
    /// Lists the layouts under which `lines` contain a board with one to three marks.
    pub fn list_candidates(lines: &[String]) -> Vec<Self> {
        let (mut layouts, mut aligned_layouts) = (Vec::new(), Vec::new());
        for tokenizer in Tokenizer::ALL {
            let token_lines: Vec<Vec<&str>> =
                lines.iter().map(|line| tokenizer.tokenize(line)).collect();
            for (line_index, tokens) in token_lines.iter().enumerate() {
                for row in RowPattern::list_candidates(tokenizer, tokens) {
                    let max_stride = if row.cell_count == 9 { 1 } else { MAX_LINE_STRIDE };
                    for line_stride in 1..=max_stride {
                        let layout = Self {
                            tokenizer,
                            row: row.clone(),
                            line_stride,
                            alignment: Alignment::Any,
                        };
                        let top_indices = (0..9 / row.cell_count).filter_map(|row_offset| {
                            line_index.checked_sub(row_offset * line_stride)
                        });
                        for top_index in top_indices {
                            if !layout
                                .extract_board_at(&token_lines, top_index)
                                .is_some_and(|cells| is_early_position(&cells))
                            {
                                continue;
                            }
                            if !layouts.contains(&layout) {
                                layouts.push(layout.clone());
                            }
                            for aligned in layout.list_aligned_layouts(&token_lines, top_index) {
                                if !aligned_layouts.contains(&aligned) {
                                    aligned_layouts.push(aligned);
                                }
                            }
                        }
                    }
                }
            }
        }
        [layouts, aligned_layouts].concat()
    }

    /// Lists the variants of this layout that distinguish the board at line `top_index` from
    /// overlapping ones.
    fn list_aligned_layouts(&self, token_lines: &[Vec<&str>], top_index: usize) -> Vec<Self> {
        let (above, below) = self.count_adjacent_rows(token_lines, top_index);
        if above + below == 0 || self.row.cell_count == 9 || self.line_stride > 2 {
            return Vec::new();
        }
        [Alignment::RowsAbove(above % 3), Alignment::RowsBelow(below % 3)]
            .map(|alignment| Self { alignment, ..self.clone() })
            .into()
    }

    /// Counts the matching rows directly above and below the board at line `top_index`.
    fn count_adjacent_rows(&self, token_lines: &[Vec<&str>], top_index: usize) -> (usize, usize) {
        let is_row = |tokens: &&Vec<&str>| self.row.extract_cells(tokens).is_some();
        let above = token_lines[..=top_index]
            .iter()
            .rev()
            .step_by(self.line_stride)
            .skip(1)
            .take_while(is_row);
        let below =
            token_lines[top_index..].iter().step_by(self.line_stride).skip(3).take_while(is_row);
        (above.count(), below.count())
    }

    /// Extracts every board in `lines`, in order, except those that share a row with a legend.
    pub fn extract_boards(&self, lines: &[String]) -> Vec<BoardFeatures> {
        let token_lines: Vec<Vec<&str>> =
            lines.iter().map(|line| self.tokenizer.tokenize(line)).collect();
        let overlaps_legend = |top_index: usize| {
            let offsets = (1..9 / self.row.cell_count).map(|rows| rows * self.line_stride);
            (offsets
                .flat_map(|offset| [top_index.checked_sub(offset), Some(top_index + offset)])
                .flatten())
            .any(|other_index| {
                self.extract_board_at(&token_lines, other_index)
                    .is_some_and(|cells| is_legend(&cells))
            })
        };
        let is_aligned = |top_index: usize| match self.alignment {
            Alignment::Any => !overlaps_legend(top_index),
            Alignment::RowsAbove(count) => {
                self.count_adjacent_rows(&token_lines, top_index).0 % 3 == count
            }
            Alignment::RowsBelow(count) => {
                self.count_adjacent_rows(&token_lines, top_index).1 % 3 == count
            }
        };
        let boards = (0..token_lines.len()).filter_map(|top_index| {
            self.extract_board_at(&token_lines, top_index).filter(|_| is_aligned(top_index))
        });
        let to_features =
            |token: &str| if token.is_empty() { Vec::new() } else { vec![token.into()] };
        boards
            .map(|cells| BoardFeatures(std::array::from_fn(|cell| to_features(cells[cell]))))
            .collect()
    }

    fn extract_board_at<'a>(
        &self,
        token_lines: &[Vec<&'a str>],
        top_index: usize,
    ) -> Option<Vec<&'a str>> {
        let mut cells = Vec::new();
        for row in 0..9 / self.row.cell_count {
            cells.extend(
                self.row.extract_cells(token_lines.get(top_index + row * self.line_stride)?)?,
            );
        }
        Some(cells)
    }
}

/// Whether `cells` are nine consecutive digits or letters, in any order.
fn is_legend(cells: &[&str]) -> bool {
    let mut labels = cells.to_vec();
    labels.sort_unstable();
    ["012345678", "123456789", "abcdefghi", "ABCDEFGHI"]
        .iter()
        .any(|expected| labels.iter().copied().eq(expected.split_inclusive(|_| true)))
}

/// Whether all but one to three `cells` are empty, where empty cells are either identical or
/// individually labelled.
fn is_early_position(cells: &[&str]) -> bool {
    let count_occurrences =
        |token: &&str| cells.iter().filter(|&other_index| other_index == token).count();
    let max_frequency = cells.iter().map(count_occurrences).max().unwrap_or_default();
    let labels =
        cells.iter().filter(|token| count_occurrences(token) == 1 && token.chars().count() <= 5);
    (6..9).contains(&max_frequency) || labels.count() >= 7
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::gameplay::board::terminal::render_lines;

    #[test]
    fn extracts_boards_in_all_sample_formats() {
        let boards = [
            (" X |   |\n---+---+---\n   | O |\n---+---+---\n   |   |\nMove: ", "X", "O"),
            (
                "   |   |\n X | 2 | 3\n___|___|___\n   |   |\n 4 | O | 6\n___|___|___\n   |   |\n 7 | 8 | 9",
                "X",
                "O",
            ),
            ("_X_|___|___\n___|_O_|___\n   |   |   ", "X", "O"),
            ("  a b c\n1 x . .\n2 . o .\n3 . . .", "x", "o"),
            ("[[ 1.  0.  0.]\n [ 0. -1.  0.]\n [ 0.  0.  0.]]", "1.", "-1."),
            ("['X', '', '']\n['', 'O', '']\n['', '', '']", "X", "O"),
            ("Board: [['X', None, None], [None, 'O', None], [None, None, None]]", "X", "O"),
            ("x___o____\ncell 0-8: ", "x", "o"),
            ("❌⬜⬜\n⬜⭕⬜\n⬜⬜⬜", "❌", "⭕"),
            ("X| |    1|2|3\n |O|    4|5|6\n | |    7|8|9", "X", "O"),
            ("│ X │ 0,1 │ 0,2 │\n│ 1,0 │ O │ 1,2 │\n│ 2,0 │ 2,1 │ 2,2 │", "X", "O"),
        ];
        for (text, corner_mark, centre_mark) in boards {
            let lines = render_lines(text);
            let mut extracted_boards = TextLayout::list_candidates(&lines)
                .into_iter()
                .flat_map(|layout| layout.extract_boards(&lines));
            let has_expected_marks = |features: BoardFeatures| {
                features.find_cells_with(corner_mark) == [0]
                    && features.find_cells_with(centre_mark) == [4]
            };
            assert!(extracted_boards.any(has_expected_marks), "{text}");
        }
    }
}
