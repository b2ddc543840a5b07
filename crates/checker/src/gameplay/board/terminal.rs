//! Converts terminal output to the lines that are displayed.

/// Only this many lines at the end of the output are parsed.
const MAX_LINE_COUNT: usize = 120;
const MAX_COLUMN_COUNT: usize = 400;

/// Returns the last `MAX_LINE_COUNT` lines of `text`, without ANSI escape sequences.
pub fn render_lines(text: &str) -> Vec<String> {
    let mut plain_text = String::with_capacity(text.len());
    let mut characters = text.chars().peekable();
    while let Some(character) = characters.next() {
        match character {
            '\u{1b}' => match characters.next() {
                Some('[') => {
                    let command =
                        characters.find(|next_character| ('@'..='~').contains(next_character));
                    // Treat "erase display" and "cursor position" as a line break.
                    plain_text.extend(matches!(command, Some('H' | 'J' | 'f')).then_some('\n'));
                }
                Some(']') => drop(characters.find(|&next_character| next_character == '\u{7}')),
                Some('(') => drop(characters.next()),
                _ => plain_text.push('\n'),
            },
            '\r' if characters.peek() == Some(&'\n') => {}
            '\r' | '\u{c}' => plain_text.push('\n'),
            // Drop bells, backspaces, combining marks and emoji variation selectors.
            '\u{7}' | '\u{8}' | '\u{332}' | '\u{20e3}' | '\u{fe0e}' | '\u{fe0f}' => {}
            _ => plain_text.push(character),
        }
    }
    let all_lines: Vec<&str> = plain_text.split('\n').collect();
    let last_lines = &all_lines[all_lines.len().saturating_sub(MAX_LINE_COUNT)..];
    last_lines.iter().map(|line| line.chars().take(MAX_COLUMN_COUNT).collect()).collect()
}

/// Returns the non-blank lines of `text`, trimmed.
pub fn render_nonblank_lines(text: &str) -> Vec<String> {
    let trimmed = render_lines(text).into_iter().map(|line| line.trim().to_owned());
    trimmed.filter(|line| !line.is_empty()).collect()
}

/// Returns the last non-blank line of `text`.
pub fn extract_prompt(text: &str) -> String {
    render_nonblank_lines(text).pop().unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn strips_colours_and_treats_clear_as_newline() {
        let text = "old\u{1b}[2J\u{1b}[1;31mX\u{1b}[0m|⭕\u{fe0f}\r\nMove: ";
        assert_eq!(render_lines(text), ["old", "X|⭕", "Move: "]);
        assert_eq!(extract_prompt(text), "Move:");
    }
}
