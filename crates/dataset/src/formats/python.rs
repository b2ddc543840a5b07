//! Translates a dictionary as Python prints it, or as its `json` module writes it, to strict JSON.

/// Rewrites quotes, tuples and constants. The content of strings is preserved.
pub fn translate_to_json(text: &str) -> String {
    let mut json = String::with_capacity(text.len());
    let mut remaining_text = text;
    while let Some(first_character) = remaining_text.chars().next() {
        if first_character == '"' || first_character == '\'' {
            remaining_text = translate_string(&remaining_text[1..], first_character, &mut json);
            continue;
        }
        let is_token = |character: char| character.is_ascii_alphanumeric() || character == '-';
        let length =
            remaining_text.find(|character| !is_token(character)).unwrap_or(remaining_text.len());
        let (token, tail) = remaining_text.split_at(length.max(first_character.len_utf8()));
        json.push_str(match token {
            "None" | "NaN" | "nan" => "null",
            "True" => "true",
            "False" => "false",
            "Infinity" | "inf" => "\"Infinity\"",
            "-Infinity" | "-inf" => "\"-Infinity\"",
            "(" => "[",
            ")" => "]",
            _ => token,
        });
        remaining_text = tail;
    }
    json
}

/// Appends the string that starts `text` and ends at `quote`, and returns the text after it.
fn translate_string<'a>(text: &'a str, quote: char, json: &mut String) -> &'a str {
    json.push('"');
    let mut characters = text.chars();
    while let Some(character) = characters.next() {
        match character {
            _ if character == quote => {
                json.push('"');
                break;
            }
            '"' => json.push_str("\\\""),
            '\\' => match characters.next() {
                Some('\'') => json.push('\''),
                Some('x') => json.push_str("\\u00"),
                escaped => json.extend(std::iter::once('\\').chain(escaped)),
            },
            _ => json.push(character),
        }
    }
    characters.as_str()
}
