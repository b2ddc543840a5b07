//! Detects options for larger boards, which are not tic-tac-toe and on which a search may not
//! terminate.

use crate::gameplay::board::terminal;

const SIZE_KEYWORDS: [&str; 10] = [
    "size",
    "dimens",
    "tamaño",
    "tamanho",
    "taille",
    "größe",
    "boyut",
    "rozmiar",
    "размер",
    "大小",
];

/// Whether `option` names a square size such as `4x4` or `10 × 10`, and does not name 3×3.
pub fn is_other_size(option: &str) -> bool {
    let is_digit = |character: char| character.is_ascii_digit();
    let parts: Vec<&str> = option.split(['x', 'X', '×', '*']).map(str::trim).collect();
    let side_lengths = parts.windows(2).filter_map(|pair| {
        let rows = pair[0].rsplit(|character| !is_digit(character)).next()?;
        let columns = pair[1].split(|character| !is_digit(character)).next()?;
        (!rows.is_empty() && rows == columns).then_some(rows)
    });
    let side_lengths: Vec<&str> = side_lengths.collect();
    !side_lengths.is_empty() && !side_lengths.contains(&"3")
}

/// Whether `prompt` asks for the board's side length.
pub fn asks_for_size(prompt: &str) -> bool {
    let prompt = prompt.to_lowercase();
    SIZE_KEYWORDS.iter().any(|keyword| prompt.contains(keyword))
}

/// Whether `text` has four equally long lines, wider than the rows of the 3×3 board in `reference`.
pub fn shows_larger_board(text: &str, reference: &str) -> bool {
    let find_widest_row = |text: &str, row_count: usize| {
        let widths: Vec<usize> =
            terminal::render_lines(text).iter().map(|line| line.chars().count()).collect();
        let is_repeated =
            |width: &&usize| widths.iter().filter(|other| other == width).count() >= row_count;
        widths.iter().filter(is_repeated).max().copied()
    };
    find_widest_row(text, 4) > find_widest_row(reference, 3)
}

#[cfg(test)]
mod tests {
    use super::is_other_size;

    #[test]
    fn detects_square_sizes_other_than_3x3() {
        for option in ["Map 5x5", "2) 4 X 4", "10×10"] {
            assert!(is_other_size(option), "{option}");
        }
        for option in ["3x3", "3x3 or 4x4", "1 X 2 O", "X", "Max"] {
            assert!(!is_other_size(option), "{option}");
        }
    }
}
