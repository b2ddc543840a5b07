//! Normalizes input text for comparison, and truncates it for error messages.

/// Lowercases `text`, and maps Unicode lookalikes of marks, blanks, quotes and grid lines to ASCII.
pub(super) fn normalize(text: &str) -> String {
    if text.bytes().all(|byte| byte.is_ascii_graphic() && byte != b'`') {
        return text.to_ascii_lowercase();
    }
    let normalize_character = |c: char| match c {
        '\u{feff}' | '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{fe00}'..='\u{fe0f}' => None,
        '！'..='～' => char::from_u32(c as u32 - 0xfee0),
        '×' | '✕' | '✖' | '✗' | '✘' | '❌' | '❎' | '╳' | '⨯' | '☓' | 'х' | 'Х' | 'χ' | 'Χ'
        | '●' | '⚫' => Some('x'),
        '○' | '◯' | '⭕' | '〇' | '⚪' | '◎' | '🅾' | 'о' | 'О' | 'ο' | 'Ο' => {
            Some('o')
        }
        '·' | '•' | '∙' | '⋅' | '・' | '。' | '⬜' | '⬛' | '□' | '▢' | '◻' | '◽' | '▫' | '☐'
        | '🔲' | '🔳' | '➖' => Some('.'),
        '‐'..='―' | '−' => Some('-'),
        '─' | '━' | '═' => Some('='),
        '│' | '┃' | '║' | '¦' => Some('|'),
        '┌'..='╬' | '╭'..='╰' => Some('+'),
        '‘' | '’' | '‚' | '`' | '´' => Some('\''),
        '“' | '”' | '„' => Some('"'),
        '、' => Some(','),
        '\t' | '\n' | '\r' => Some(c),
        _ if c.is_whitespace() => Some(' '),
        _ => Some(c),
    };
    text.chars().filter_map(normalize_character).flat_map(char::to_lowercase).collect()
}

/// Returns the first 16 characters of `text`, with an ellipsis if it was truncated.
pub(crate) fn truncate_input(text: &str) -> String {
    let mut prefix: String = text.chars().take(16).collect();
    if prefix.len() < text.len() {
        prefix.push('…');
    }
    prefix
}
