//! Property test: a position in a random format either round-trips or is rejected.

use fastrand::Rng;
use noughts_engine::{Notation, Position, Rules, Side};

const GAMES: [&str; 8] = ["3,3,3", "3,3,3", "3,3,3", "4,4,4", "4,3,3", "3,5,3", "6,6,5", "11,11,5"];
const MARKS: [[&str; 2]; 4] = [["x", "o"], ["X", "O"], ["❌", "⭕"], ["X", "O"]];
const CUSTOM_MARKS: [[&str; 2]; 4] = [["1", "2"], ["b", "w"], ["#", "@"], ["B", "W"]];
const BLANKS: [&str; 8] = [".", "-", "-", "_", " ", " ", "+", "·"];

fn choose_random<T: Copy>(rng: &mut Rng, choices: &[T]) -> T {
    choices[rng.usize(..choices.len())]
}

fn generate_position(rng: &mut Rng) -> Position {
    let rules: Rules = choose_random(rng, &GAMES).parse().unwrap();
    let mut position = Position::new(rules, Side::X);
    for _ in 0..rng.usize(..=rules.cells().len().min(14)) {
        if let Some(cell) = rng.choice(position.legal_moves().collect::<Vec<_>>()) {
            position.play(cell).unwrap();
        }
    }
    position
}

fn format_rows<'a>(position: &Position, [x, o]: [&'a str; 2], blank: &'a str) -> Vec<Vec<&'a str>> {
    let format_cell =
        |cell| position.mark(cell).map_or(blank, |side| if side == Side::X { x } else { o });
    let cells: Vec<&str> = position.rules().cells().map(format_cell).collect();
    cells.chunks(position.rules().cols()).map(<[_]>::to_vec).collect()
}

fn format_single_line(rng: &mut Rng, rows: &[Vec<&str>]) -> String {
    let (cell_separator, row_separator) =
        choose_random(rng, &[("", "/"), ("", "|"), ("", ","), ("", ";"), (",", ";"), ("|", "/")]);
    rows.iter().map(|row| row.join(cell_separator)).collect::<Vec<_>>().join(row_separator)
}

fn format_list(rng: &mut Rng, rows: &[Vec<&str>]) -> String {
    match rng.usize(..3) {
        0 => format!("{rows:?}"),
        1 => format!("board = {rows:#?};").replace('"', "'"),
        _ => format!("{:?}", rows.iter().map(|row| row.concat()).collect::<Vec<_>>()),
    }
}

fn format_drawing(rng: &mut Rng, rows: &[Vec<&str>]) -> String {
    let cell_separator = choose_random(rng, &["", " ", " ", "|", " | ", " | ", " │ ", "\t"]);
    let padding = if cell_separator.starts_with(' ') { " " } else { "" };
    let has_border = cell_separator != "\t" && rng.usize(..3) == 0;
    let add_border = |row: String| match has_border {
        true => format!("|{padding}{row}{padding}|"),
        false if cell_separator.len() > 1 => format!(" {row} "),
        false => row,
    };
    let mut lines: Vec<String> =
        rows.iter().map(|row| add_border(row.join(cell_separator))).collect();
    let line_symbol = choose_random(rng, &["-", "-", "=", "─", "_"]);
    let junction_symbol = choose_random(rng, &[line_symbol, "+", "|"]);
    let get_separator_symbol = |c| if "|│".contains(c) { junction_symbol } else { line_symbol };
    let separator_line: String = lines[0].chars().map(get_separator_symbol).collect();
    let has_bars = cell_separator.contains(['|', '│']);
    let is_labelled = cell_separator == " " && !has_border && rows.len() < 10 && rng.bool();
    if is_labelled {
        let letters: Vec<String> = ('a'..).take(rows[0].len()).map(String::from).collect();
        lines = (1..).zip(lines).map(|(number, line)| format!("{number} {line}")).collect();
        lines.insert(0, format!("  {}", letters.join(" ")));
    }
    let row_separator =
        if has_bars && rng.bool() { format!("\n{separator_line}\n") } else { "\n".into() };
    let board = lines.join(&row_separator);
    let board = if has_border && rng.bool() {
        format!("{separator_line}\n{board}\n{separator_line}")
    } else {
        board
    };
    board.replace('\n', choose_random(rng, &["\n", "\r\n"])) + choose_random(rng, &["", "\n"])
}

#[test]
fn formatted_position_round_trips_or_is_rejected() {
    const TRIAL_COUNT: usize = 20_000;
    let mut rng = Rng::with_seed(25);
    let (mut mismatches, mut rejections) = (Vec::new(), Vec::new());
    for _ in 0..TRIAL_COUNT {
        let position = generate_position(&mut rng);
        let mut notation = Notation::new();
        let mut marks = choose_random(&mut rng, &MARKS);
        if rng.usize(..4) == 0 {
            marks = choose_random(&mut rng, &CUSTOM_MARKS);
            notation = notation.marks(marks[0], marks[1]);
        }
        if rng.usize(..4) == 0 {
            notation = notation.rules(position.rules());
        }
        let rows = format_rows(&position, marks, choose_random(&mut rng, &BLANKS));
        let format_board = choose_random(
            &mut rng,
            &[format_single_line, format_list, format_drawing, format_drawing, format_drawing],
        );
        let text = format_board(&mut rng, &rows);
        match notation.read(&text) {
            // Text of only whitespace does not determine a board size.
            _ if text.trim().is_empty() => {}
            Ok(actual) if actual == position => {}
            Ok(actual) => mismatches.push(format!("{text:?} is {position:?}, not {actual:?}")),
            Err(error) => rejections.push(format!("{text:?}: {error}")),
        }
    }
    for failures in [&mut mismatches, &mut rejections] {
        failures.sort_by_key(String::len);
    }
    let format_shortest = |failures: &[String]| failures[..failures.len().min(40)].join("\n");
    assert!(
        mismatches.is_empty(),
        "{} misread:\n{}",
        mismatches.len(),
        format_shortest(&mismatches)
    );
    assert!(
        rejections.len() < TRIAL_COUNT / 100,
        "{} refused:\n{}",
        rejections.len(),
        format_shortest(&rejections)
    );
}
