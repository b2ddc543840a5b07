//! The short string literals in a program's source, which include the answers that it expects.

const MAX_LITERAL_LENGTH: usize = 14;
const MAX_COMMAND_WORD_COUNT: usize = 9;
const MAX_VARIANT_WORD_COUNT: usize = 40;
/// An answer is assumed to be compared within this many lines of its prompt.
const COMPARISON_LINE_COUNT: usize = 8;

#[derive(Default)]
pub struct SourceLiterals {
    source: String,
    /// The distinct literals, in order of first occurrence.
    pub values: Vec<String>,
}

impl SourceLiterals {
    pub fn from_source(source: String) -> Self {
        Self { values: extract_literals(&source), source }
    }

    /// Finds the literal that equals `displayed_word`, preferring an exact match to a
    /// case-insensitive one.
    pub fn find_spelling<'a>(&'a self, displayed_word: &'a str) -> Option<&'a str> {
        let exact_match = self.values.iter().find(|word| *word == displayed_word);
        let lowercase_word = displayed_word.to_lowercase();
        exact_match
            .or_else(|| self.values.iter().find(|word| word.to_lowercase() == lowercase_word))
            .map(String::as_str)
    }

    /// Generates three-word commands such as `start user hard`, if the source contains `split`.
    pub fn generate_commands(&self) -> Vec<String> {
        let words: Vec<&String> = self
            .values
            .iter()
            .filter(|word| is_lowercase_word(word))
            .take(MAX_COMMAND_WORD_COUNT)
            .collect();
        let mut commands = Vec::new();
        // Some programs accept any first word, but the reproduction steps should use the intended
        // one.
        let is_intended_verb =
            |verb: &&&String| **verb == "start" || words.iter().all(|word| *word != "start");
        for verb in words.iter().filter(is_intended_verb).filter(|_| self.source.contains("split"))
        {
            for first_argument in words.iter().filter(|&word| word != verb) {
                let other_words =
                    words.iter().filter(|&word| word != verb && word != first_argument);
                commands.extend(
                    other_words.map(|second_argument| {
                        format!("{verb} {first_argument} {second_argument}")
                    }),
                );
            }
        }
        commands
    }

    /// Generates the commands that differ from one of `commands` in one argument.
    pub fn generate_variants(&self, commands: &[String]) -> Vec<String> {
        let mut variants = Vec::new();
        for command in commands {
            for word_index in 1..3 {
                for word in self
                    .values
                    .iter()
                    .filter(|word| is_lowercase_word(word))
                    .take(MAX_VARIANT_WORD_COUNT)
                {
                    let mut words: Vec<&str> = command.split(' ').collect();
                    words[word_index] = word;
                    let variant = words.join(" ");
                    if words[1] != words[2]
                        && !commands.contains(&variant)
                        && !variants.contains(&variant)
                    {
                        variants.push(variant);
                    }
                }
            }
        }
        variants
    }

    /// Finds the literals with which the source compares the answer to `prompt`.
    pub fn find_expected_answers(&self, prompt: &str) -> Vec<String> {
        let Some(prompt_offset) = self.source.find(prompt).filter(|_| prompt.len() > 4) else {
            return Vec::new();
        };
        let line_start = self.source[..prompt_offset].rfind('\n').map_or(0, |end| end + 1);
        let is_next_prompt =
            |(line_offset, line): &(usize, &str)| *line_offset > 0 && line.contains("input(");
        let nearby_lines =
            self.source[line_start..].lines().take(COMPARISON_LINE_COUNT).enumerate();
        let nearby_lines =
            nearby_lines.take_while(|line| !is_next_prompt(line)).map(|(_, line)| line);
        let has_comparison = |line: &&str| {
            ["==", "!=", " in ", "equals", "case ", "with("]
                .iter()
                .any(|operator| line.contains(operator))
        };
        let assignment_target =
            self.source[line_start..prompt_offset].split_once('=').map(|(target, _)| target);
        let variable = assignment_target
            .and_then(|target| target.split_whitespace().last())
            .unwrap_or_default();
        let comparisons: Vec<&str> =
            nearby_lines.filter(|line| line.contains(variable)).filter(has_comparison).collect();
        extract_literals(&comparisons.join("\n"))
    }
}

fn is_lowercase_word(word: &str) -> bool {
    word.len() > 2 && word.chars().all(char::is_lowercase)
}

fn extract_literals(source: &str) -> Vec<String> {
    let mut literals: Vec<String> = Vec::new();
    for line in source.lines() {
        let mut remainder = line;
        while let Some(quote_offset) = remainder.find(['"', '\'', '`']) {
            let (quote, after_quote) = remainder[quote_offset..].split_at(1);
            let Some((text, after_literal)) = after_quote.split_once(quote) else { break };
            let is_word = text.starts_with(char::is_alphanumeric)
                && text.chars().count() <= MAX_LITERAL_LENGTH
                && text
                    .chars()
                    .all(|character| character.is_alphanumeric() || "-_ ".contains(character));
            if is_word
                && literals.len() < 2_000
                && !literals.iter().any(|existing| existing == text)
            {
                literals.push(text.into());
            }
            remainder = after_literal;
        }
    }
    literals
}
