//! Games that take their settings from the command line, as in `python game.py cpu human`.
//!
//! The argument lists become the game's first menu, so sides and difficulty levels are explored as
//! for any other menu.

use noughts_checker::gameplay::protocol::{Game, Screen, State, Step};
use std::time::Duration;

const MAX_LIST_COUNT: usize = 24;
const MAX_LITERAL_BYTES: usize = 16;
const COMPARISON_TOKENS: [&str; 6] = ["==", "!=", " in ", "equals", "strcmp", "case "];
const INTEGER_CONVERSION_TOKENS: [&str; 4] = ["int(", "Int(", "atoi", "stoi"];

/// The argument lists that a program's source suggests.
#[derive(Debug, PartialEq)]
pub struct Arguments {
    /// The first list is empty.
    pub lists: Vec<Vec<String>>,
    /// Whether an omitted list, such as one with another number, may select a stronger level.
    pub is_partial: bool,
}

impl Arguments {
    /// Returns up to `MAX_LIST_COUNT` lists, or `None` if `source` reads no recognised argument.
    pub fn infer_from_source(source: &str) -> Option<Self> {
        let (mut lists, has_number) = if source.contains("add_argument(") {
            infer_argparse_options(source)
        } else {
            infer_positional_arguments(source)
        };
        lists.insert(0, Vec::new());
        let is_partial = has_number || lists.len() > MAX_LIST_COUNT;
        lists.truncate(MAX_LIST_COUNT);
        (lists.len() > 1).then_some(Self { lists, is_partial })
    }
}

/// Returns the distinct string literals of `text` that are short and contain no spaces.
fn extract_string_literals(text: &str) -> Vec<String> {
    let is_candidate = |literal: &&str| {
        (1..=MAX_LITERAL_BYTES).contains(&literal.len())
            && literal
                .chars()
                .all(|character| character.is_alphanumeric() || "-_".contains(character))
            && !literal.starts_with('_')
    };
    let mut literals = Vec::new();
    for literal in text.lines().flat_map(|line| line.split(['"', '\'']).skip(1).step_by(2)) {
        if is_candidate(&literal) && !literals.iter().any(|existing| existing == literal) {
            literals.push(literal.to_owned());
        }
    }
    literals
}

/// For a program that indexes `argv`, returns the literals that it compares, alone and in pairs,
/// and whether it also reads an integer.
fn infer_positional_arguments(source: &str) -> (Vec<Vec<String>>, bool) {
    let has_args = source.contains("argv") || source.contains("void main(String");
    let reads_argument = |text: &str, index: usize| {
        index > 0 && text.contains(&format!("argv[{index}"))
            || has_args && text.contains(&format!("args[{index}]"))
    };
    let argument_count = (0..4).filter(|&index| reads_argument(source, index)).count();
    if argument_count == 0 {
        return (Vec::new(), false);
    }
    let contains_any =
        |line: &str, tokens: &[&str]| tokens.iter().any(|token| line.contains(token));
    let extract_compared_literals = |lines: &[&str]| {
        let lines: Vec<&str> =
            lines.iter().copied().filter(|line| contains_any(line, &COMPARISON_TOKENS)).collect();
        extract_string_literals(&lines.join("\n"))
    };
    let all_lines: Vec<&str> = source.lines().collect();
    let argument_lines: Vec<&str> = all_lines
        .iter()
        .copied()
        .filter(|line| (0..4).any(|index| reads_argument(line, index)))
        .collect();
    let mut literals = extract_compared_literals(&argument_lines);
    if literals.is_empty() {
        literals = extract_compared_literals(&all_lines);
    }
    let conversion_line =
        argument_lines.iter().find(|line| contains_any(line, &INTEGER_CONVERSION_TOKENS));
    if let Some(line) = conversion_line {
        literals.insert(0, if line.to_lowercase().contains("depth") { "9" } else { "3" }.into());
    }
    // A single literal implies a two-way choice, whose other branch accepts any other value.
    if literals.len() == 1 {
        literals.push("human".into());
    }
    let mut lists: Vec<Vec<String>> =
        literals.iter().map(|literal| vec![literal.clone()]).collect();
    for first in literals.iter().filter(|_| argument_count > 1) {
        let other_literals = literals.iter().filter(|&second| second != first);
        lists.extend(other_literals.map(|second| vec![first.clone(), second.clone()]));
    }
    (lists, conversion_line.is_some())
}

/// For Python's `argparse`, returns each listed choice and each flag, alone and in pairs, and
/// whether some option takes an unrestricted value.
fn infer_argparse_options(source: &str) -> (Vec<Vec<String>>, bool) {
    let mut settings: Vec<Vec<Vec<String>>> = Vec::new();
    let mut has_free_value = false;
    for call in source.split("add_argument(").skip(1) {
        let call = call.split("parse_").next().unwrap_or(call);
        let Some(name) = extract_string_literals(call).into_iter().next() else { continue };
        let flag = Vec::from_iter(name.starts_with('-').then(|| name.clone()));
        if let Some((_, remaining_text)) = call.split_once("choices") {
            let choices = extract_string_literals(
                remaining_text.split([']', ')', '}']).next().unwrap_or(remaining_text),
            );
            has_free_value |= choices.is_empty();
            settings.push(
                choices.into_iter().map(|literal| [&flag[..], &[literal]].concat()).collect(),
            );
        } else if !call.contains("store_") {
            has_free_value = true;
        } else if !["train", "test", "bench"].iter().any(|keyword| name.contains(keyword)) {
            settings.push(vec![flag]);
        }
    }
    let mut lists = settings.concat();
    for (index, setting) in settings.iter().enumerate() {
        for first in setting {
            let later_settings = settings[index + 1..].iter().flatten();
            lists.extend(later_settings.map(|second| [&first[..], second].concat()));
        }
    }
    (lists, has_free_value)
}

type GameFactory = Box<dyn Fn(&[String]) -> Box<dyn Game> + Send>;

/// A game whose first screen has one control for each argument list.
pub struct ArgumentMenu {
    lists: Vec<Vec<String>>,
    create_game: GameFactory,
    active_game: Option<(usize, Box<dyn Game>)>,
}

impl ArgumentMenu {
    pub fn new(lists: Vec<Vec<String>>, create_game: GameFactory) -> Self {
        Self { lists, create_game, active_game: None }
    }
}

impl Game for ArgumentMenu {
    fn run(&mut self, steps: &[Step], timeout: Duration) -> Screen {
        let [first_step, choice, remaining_steps @ ..] = steps else {
            let controls = self.lists.iter().map(|list| format!("arguments:{}", list.join(" ")));
            return Screen { controls: controls.collect(), ..Screen::from_state(State::Clicking) };
        };
        let list_index =
            choice.input.strip_prefix("control ").and_then(|list_index| list_index.parse().ok());
        let Some(list_index) =
            list_index.filter(|&list_index: &usize| list_index < self.lists.len())
        else {
            return Screen::from_state(State::Ended);
        };
        self.active_game.take_if(|(active_index, _)| *active_index != list_index);
        let (_, game) = self
            .active_game
            .get_or_insert_with(|| (list_index, (self.create_game)(&self.lists[list_index])));
        let mut screen = game.run(
            &[&[Step::new(choice.seed, &first_step.input)], remaining_steps].concat(),
            timeout,
        );
        screen.fingerprint = screen.fingerprint.map(|state| format!("{list_index} {state}"));
        screen
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn infers_arguments_from_compared_literals_and_argparse_calls() {
        for (source, expected) in [
            ("if sys.argv[1] not in ['X', 'O']: exit('Usage: game X|O')", "X, O"),
            ("a = argv[1] == 'cpu'\nb = argv[2] == 'cpu'", "cpu, human, cpu human, human cpu"),
            (
                "void main(String[] args) { play(args[0]); }\nif (m.equals(\"a\") || m.equals(\"b\"))",
                "a, b",
            ),
            (
                "p.add_argument('-l', choices=['a', 'b'], help='c')\np.add_argument('--ai', action='store_true')",
                "-l a, -l b, --ai, -l a --ai, -l b --ai",
            ),
        ] {
            let Arguments { lists, is_partial } = Arguments::infer_from_source(source).unwrap();
            let lists: Vec<String> = lists[1..].iter().map(|list| list.join(" ")).collect();
            assert_eq!((lists.join(", ").as_str(), is_partial), (expected, false));
        }
        assert!(Arguments::infer_from_source("int depth = atoi(argv[1]);").unwrap().is_partial);
        for source in ["int main(int argc, char *argv[]) { a == 'X'; }", "if args[0] == 'X':"] {
            assert_eq!(Arguments::infer_from_source(source), None);
        }
    }
}
