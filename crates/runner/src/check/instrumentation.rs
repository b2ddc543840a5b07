//! Inserts call recording into Java, C and C++ source code.
//!
//! The runtimes are `adapters/java/noughts/CallTree.java` and `adapters/native/call_tree.h`. The
//! code is scanned, not parsed, so the result may not compile. It is never used for a verdict.

/// The names before a parenthesis and a block that are not a function's.
const NON_FUNCTION_NAMES: [&str; 12] = [
    "if",
    "switch",
    "catch",
    "try",
    "synchronized",
    "return",
    "else",
    "constexpr",
    "decltype",
    "noexcept",
    "alignas",
    "__attribute__",
];
/// The words before a name that are not a return type.
const NON_TYPE_WORDS: [&str; 8] =
    ["new", "else", "case", "return", "record", "public", "private", "protected"];
/// The tokens that can follow a function's parameters, before its body.
const QUALIFIER_STARTS: [&str; 6] = ["const", "noexcept", "override", "final", "throws", "-"];

/// A function that a constant expression calls must not modify a global variable.
const NATIVE_PRELUDE: &str = r#"#ifndef NOUGHTS_COUNT_ITERATION
#ifdef __cplusplus
#define NOUGHTS_COUNT_ITERATION if (!__builtin_is_constant_evaluated()) noughts_operation_count++;
extern "C" {
#else
#define NOUGHTS_COUNT_ITERATION noughts_operation_count++;
#endif
extern unsigned long long noughts_operation_count;
int noughts_enter_call(int);
void noughts_leave_call(int *);
#ifdef __cplusplus
}
#endif
#endif
"#;

#[derive(Clone, Copy, PartialEq)]
pub enum Syntax {
    Java,
    Native,
}

#[derive(Clone, Copy, PartialEq)]
enum BlockKind {
    Function,
    Loop,
    Other,
}

/// Returns `text` with each function's calls and each loop's iterations recorded. Function IDs start
/// at `first_function_id`, and are less than that plus the length of `text`.
pub fn instrument_source(text: &str, syntax: Syntax, first_function_id: usize) -> String {
    let tokens = tokenize_source(text, syntax);
    let words: Vec<&str> = tokens.iter().map(|&(_, word)| word).collect();
    let mut output = String::from(if syntax == Syntax::Native { NATIVE_PRELUDE } else { "" });
    let (mut open_blocks, mut copied_length) = (Vec::new(), 0);
    for (index, &(offset, word)) in tokens.iter().enumerate() {
        let function_id = first_function_id + offset;
        let (insertion_offset, code) = if word == "{" {
            let kind = classify_block(&words, index, syntax, open_blocks.is_empty());
            open_blocks.push(kind);
            let code = match (kind, syntax) {
                (BlockKind::Other, _) => continue,
                (BlockKind::Loop, Syntax::Java) => "noughts.CallTree.operationCount++;".into(),
                (BlockKind::Loop, Syntax::Native) => " NOUGHTS_COUNT_ITERATION ".into(),
                (BlockKind::Function, Syntax::Java) => {
                    format!("noughts.CallTree.enterCall({function_id}); try {{")
                }
                (BlockKind::Function, Syntax::Native) => format!(
                    "int noughts_call __attribute__((cleanup(noughts_leave_call))) = \
                     noughts_enter_call({function_id});"
                ),
            };
            (offset + 1, code)
        } else if word == "}"
            && open_blocks.pop() == Some(BlockKind::Function)
            && syntax == Syntax::Java
        {
            (offset, "} finally { noughts.CallTree.leaveCall(); }".into())
        } else {
            continue;
        };
        output.extend([&text[copied_length..insertion_offset], &code]);
        copied_length = insertion_offset;
    }
    output + &text[copied_length..]
}

fn is_word(token: &str) -> bool {
    token.starts_with(is_word_character)
}

fn is_word_character(character: char) -> bool {
    character.is_alphanumeric() || matches!(character, '_' | '$')
}

/// Classifies the block that opens at `words[brace_index]`.
fn classify_block(
    words: &[&str],
    brace_index: usize,
    syntax: Syntax,
    is_top_level: bool,
) -> BlockKind {
    let before_brace = &words[..brace_index];
    let Some(end_index) =
        before_brace.iter().rposition(|word| matches!(*word, ")" | ";" | "{" | "}" | "do"))
    else {
        return BlockKind::Other;
    };
    let is_qualifier =
        |word: &&str| QUALIFIER_STARTS.contains(word) && (*word != "-" || syntax == Syntax::Native);
    match (words[end_index], before_brace.get(end_index + 1)) {
        ("do", None) => return BlockKind::Loop,
        (")", qualifier) if qualifier.is_none_or(is_qualifier) => {}
        _ => return BlockKind::Other,
    }
    let mut depth = 0;
    let opening_index = words[..=end_index].iter().rposition(|&word| {
        depth += i32::from(word == ")") - i32::from(word == "(");
        depth == 0
    });
    let Some((&name, before_name)) = words[..opening_index.unwrap_or(0)].split_last() else {
        return BlockKind::Other;
    };
    if matches!(name, "for" | "while") {
        return BlockKind::Loop;
    }
    let has_return_type = before_name.last().is_some_and(|word| {
        is_word(word) && !NON_TYPE_WORDS.contains(word) || ["*", "&", ">", "]"].contains(word)
    });
    let mut declaration =
        before_name.iter().rev().take_while(|word| !matches!(**word, ";" | "{" | "}"));
    let is_function = is_word(name)
        && !NON_FUNCTION_NAMES.contains(&name)
        && match syntax {
            // A constructor's call of another constructor cannot be inside `try`.
            Syntax::Java => {
                has_return_type && !matches!(words[brace_index + 1..], ["this" | "super", "(", ..])
            }
            // Old C code may omit the return type.
            Syntax::Native => {
                (has_return_type || is_top_level || before_name.ends_with(&[":", ":"]))
                    && !declaration.any(|word| matches!(*word, "constexpr" | "consteval"))
            }
        };
    if is_function { BlockKind::Function } else { BlockKind::Other }
}

/// Lists the words and punctuation characters of `text` with their offsets. Comments, literals and
/// preprocessor directives are omitted.
fn tokenize_source(text: &str, syntax: Syntax) -> Vec<(usize, &str)> {
    let (mut tokens, mut offset) = (Vec::new(), 0);
    while let Some(character) = text[offset..].chars().next() {
        let remaining = &text[offset..];
        let measure_delimited = |start_length: usize, terminator: &str| {
            let body_length = remaining[start_length..].find(terminator);
            body_length.map_or(remaining.len(), |length| start_length + length + terminator.len())
        };
        let measure_escaped = |terminator: char| {
            let mut characters = remaining.char_indices().skip(1).filter(|&(_, next)| next != '\r');
            while let Some((index, next)) = characters.next() {
                if next == '\\' {
                    characters.next();
                } else if next == terminator || next == '\n' {
                    return index + 1;
                }
            }
            remaining.len()
        };
        offset += match character {
            _ if remaining.starts_with("//") => measure_delimited(2, "\n"),
            _ if remaining.starts_with("/*") => measure_delimited(2, "*/"),
            _ if syntax == Syntax::Java && remaining.starts_with("\"\"\"") => {
                measure_delimited(3, "\"\"\"")
            }
            _ if syntax == Syntax::Native && remaining.starts_with("R\"(") => {
                measure_delimited(3, ")\"")
            }
            '"' | '\'' => measure_escaped(character),
            '#' => measure_escaped('\n'),
            _ if character.is_whitespace() => character.len_utf8(),
            _ => {
                // A number may contain C++'s digit separator.
                let is_part = |next: char| {
                    is_word_character(next) || next == '\'' && character.is_ascii_digit()
                };
                let word_length = remaining.find(|next| !is_part(next)).unwrap_or(remaining.len());
                let length = word_length.max(character.len_utf8());
                tokens.push((offset, &remaining[..length]));
                length
            }
        };
    }
    tokens
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Asserts that the blocks marked `{F` are functions, `{L` loops, and no others are either.
    fn assert_blocks(marked_text: &str, syntax: Syntax) {
        let output = instrument_source(marked_text, syntax, 0).replace(NATIVE_PRELUDE, "");
        let (function_codes, loop_codes) = match syntax {
            Syntax::Java => (["try {", "try {F"], ["Count++;", "Count++;L"]),
            Syntax::Native => (["noughts_enter_call(", ");F"], ["ITERATION ", "ITERATION L"]),
        };
        for (marker, codes) in [("{F", function_codes), ("{L", loop_codes)] {
            let counts = codes.map(|code| output.matches(code).count());
            assert_eq!(counts, [marked_text.matches(marker).count(); 2], "{output}");
        }
    }

    #[test]
    fn finds_java_methods_and_loops() {
        assert_blocks(
            r#"class A { record P(int x) { } enum E { X(1) { }; } public A(int x) { this(); }
            static int[] f(List<P> list) throws a.B, C {F; for (P p : g()) {L; } do {L; } while (x);
            new Runnable() { @Override public void run() {F; } }; list.forEach((p) -> { });
            if (s.equals("int h() {")) { } else if (c == '{') { } /* void i() { */ } }"#,
            Syntax::Java,
        );
    }

    #[test]
    fn finds_native_functions_and_loops() {
        assert_blocks(
            "#define EACH(i) \\\r\n for (i = 0; i < 9; i++) {\nimplicit(int x) {F; return (Move){1, 2}; }
            int A::f() const {F; switch (x) { } EACH(i) { } while (x < 1'000) {L; } }
            auto g(int x) -> std::pair<int, int> {F; auto h = [&](int y) { return y; }; }
            constexpr int i(int x) { for (;;) {L; } } struct B { B() : x(1), y(2) { } };",
            Syntax::Native,
        );
    }
}
