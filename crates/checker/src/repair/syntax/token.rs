//! Splits source text into tokens, without comments.

#[derive(Clone, Copy, PartialEq)]
pub enum Dialect {
    Python,
    JavaScript,
    /// Java, C or C++.
    Compiled,
}

impl Dialect {
    pub fn from_file_name(name: &str) -> Option<Self> {
        match name.rsplit_once('.')?.1.to_ascii_lowercase().as_str() {
            "py" | "pyw" | "ipynb" => Some(Self::Python),
            "js" | "mjs" | "cjs" | "jsx" | "ts" | "mts" | "cts" | "tsx" | "html" | "htm" => {
                Some(Self::JavaScript)
            }
            "java" | "c" | "cc" | "cpp" | "cxx" | "c++" | "h" | "hh" | "hpp" => {
                Some(Self::Compiled)
            }
            _ => None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum TokenKind {
    Name,
    Keyword,
    Number,
    String,
    Symbol,
}

#[derive(Clone, Debug)]
pub struct Token {
    pub kind: TokenKind,
    /// Byte offsets into the text.
    pub start: usize,
    pub end: usize,
    /// The 0-based line on which the token starts.
    pub line: usize,
}

const KEYWORDS: &str = "if elif else for while do switch case default break continue return try \
    catch except finally def function class struct enum lambda import from as with pass global \
    nonlocal and or not in of is typeof new delete throw raise let var const static public private \
    protected final void int char bool boolean short long float double unsigned auto await async \
    yield export sizeof assert";
const LONG_SYMBOLS: [&str; 22] = [
    "===", "!==", "...", "==", "!=", "<=", ">=", "&&", "||", "++", "--", "+=", "-=", "*=", "=>",
    "->", "::", "<<", ">>", "//", "**", "?.",
];

pub fn tokenize(text: &str, dialect: Dialect) -> Vec<Token> {
    let (mut tokens, mut start, mut line) = (Vec::<Token>::new(), 0, 0);
    while start < text.len() {
        let previous = tokens.last().map_or("", |token| &text[token.start..token.end]);
        let (kind, length) = scan_token(&text[start..], previous, dialect);
        let end = start + length;
        tokens.extend(kind.map(|kind| Token { kind, start, end, line }));
        line += text[start..end].bytes().filter(|&byte| byte == b'\n').count();
        start = end;
    }
    tokens
}

/// Returns the kind and the byte length of the token that starts `rest`. The kind is `None` for
/// white space, a comment or a preprocessor directive other than `#define`.
fn scan_token(rest: &str, previous: &str, dialect: Dialect) -> (Option<TokenKind>, usize) {
    let first = rest.chars().next().unwrap_or_default();
    let is_word_part = |character: char| character.is_alphanumeric() || "_$".contains(character);
    let find_line_end = || rest.find('\n').unwrap_or(rest.len());
    let is_python = dialect == Dialect::Python;
    match first {
        _ if first.is_whitespace() || first == '\\' => (None, first.len_utf8()),
        '#' if dialect == Dialect::Compiled && rest.starts_with("#define") => {
            (Some(TokenKind::Keyword), "#define".len())
        }
        '#' if dialect != Dialect::JavaScript => (None, find_line_end()),
        '/' if !is_python && rest.starts_with("//") => (None, find_line_end()),
        '/' if !is_python && rest.starts_with("/*") => {
            (None, rest[2..].find("*/").map_or(rest.len(), |offset| offset + 4))
        }
        '/' if dialect == Dialect::JavaScript && ["(", ",", "=", ":", "!"].contains(&previous) => {
            (Some(TokenKind::String), scan_string(rest, "/"))
        }
        '"' | '\'' | '`' => {
            let is_triple = rest.starts_with("\"\"\"") || is_python && rest.starts_with("'''");
            (Some(TokenKind::String), scan_string(rest, &rest[..if is_triple { 3 } else { 1 }]))
        }
        '0'..='9' => {
            let length = rest.find(|character| !is_word_part(character) && character != '.');
            (Some(TokenKind::Number), length.unwrap_or(rest.len()))
        }
        _ if is_word_part(first) => {
            let word =
                &rest[..rest.find(|character| !is_word_part(character)).unwrap_or(rest.len())];
            let is_keyword = previous != "." && KEYWORDS.split(' ').any(|keyword| keyword == word);
            let is_conversion = is_python && ["int", "float", "bool"].contains(&word);
            let kind =
                if is_keyword && !is_conversion { TokenKind::Keyword } else { TokenKind::Name };
            (Some(kind), word.len())
        }
        _ => {
            let symbol = LONG_SYMBOLS.iter().find(|symbol| rest.starts_with(**symbol));
            (Some(TokenKind::Symbol), symbol.map_or(first.len_utf8(), |symbol| symbol.len()))
        }
    }
}

/// Returns the length of the literal that `delimiter` opens at the start of `rest`. An unterminated
/// one, such as an apostrophe in JSX, ends with its line.
fn scan_string(rest: &str, delimiter: &str) -> usize {
    let is_multiline = delimiter.len() == 3 || delimiter == "`";
    let mut characters = rest.char_indices().skip(delimiter.len());
    while let Some((offset, character)) = characters.next() {
        if character == '\\' {
            characters.next();
        } else if character == '\n' && !is_multiline {
            return offset;
        } else if rest[offset..].starts_with(delimiter) {
            return offset + delimiter.len();
        }
    }
    rest.len()
}
