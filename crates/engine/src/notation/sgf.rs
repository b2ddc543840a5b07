//! SGF records, such as `(;GM[4]SZ[15];B[hh];W[ig])`. Only the main line is read. Black is X.

use super::normalize::truncate_input;
use super::options::ParseOptions;
use super::record::Record;
use super::variant;
use crate::game::{Cell, Error, Position, Rules, Side, Variant};

/// SGF's number for gomoku and renju.
const GOMOKU_GAME_ID: &str = "4";

pub(super) fn is_sgf(text: &str) -> bool {
    text.strip_prefix('(').is_some_and(|remainder| remainder.trim_start().starts_with(';'))
}

/// One value of a property: `AB[aa][bb]` is two of these.
struct Property<'a> {
    name: String,
    value: &'a str,
}

pub(super) fn parse_record(text: &str, options: &ParseOptions) -> Result<Record, Error> {
    let properties = parse_main_line(text)?;
    let rules = parse_rules(&properties, options)?;
    let record = replay_properties(&properties, rules, Side::X, options)?;
    match options.first {
        Some(first) if first != record.start().turn() => {
            replay_properties(&properties, rules, Side::O, options)
        }
        _ => Ok(record),
    }
}

/// Parses the properties of the main line, which ends at the first closing parenthesis.
fn parse_main_line(text: &str) -> Result<Vec<Property<'_>>, Error> {
    let (mut properties, mut name) = (Vec::new(), String::new());
    let (mut depth, mut is_main_line, mut is_in_name) = (0_usize, true, false);
    let mut remainder = text;
    while let Some(next) = remainder.chars().next() {
        let mut length = next.len_utf8();
        match next {
            '(' => depth += 1,
            ')' if depth == 1 => {
                let has_another_game = is_sgf(remainder[1..].trim_start());
                return if has_another_game { Err(Error::MultipleGames) } else { Ok(properties) };
            }
            ')' => (depth, is_main_line) = (depth.saturating_sub(1), false),
            ';' => name.clear(),
            '[' if !name.is_empty() => {
                length = find_value_end(remainder).ok_or(Error::UnterminatedSgf)? + 1;
                if is_main_line {
                    let value = remainder[1..length - 1].trim();
                    properties.push(Property { name: normalize_property_name(&name), value });
                }
            }
            _ if next.is_ascii_alphanumeric() => {
                if !is_in_name {
                    name.clear();
                }
                name.push(next);
            }
            _ if next.is_whitespace() || next == '\u{feff}' => {}
            _ => return Err(Error::InvalidSgf { text: truncate_input(remainder) }),
        }
        is_in_name = next.is_ascii_alphanumeric();
        remainder = &remainder[length..];
    }
    Err(Error::UnterminatedSgf)
}

/// Returns the uppercase letters of `name`: old SGF versions allow long names such as `AddBlack`
/// for `AB`.
fn normalize_property_name(name: &str) -> String {
    let capitals: String = name.chars().filter(char::is_ascii_uppercase).collect();
    if capitals.is_empty() { name.to_ascii_uppercase() } else { capitals }
}

/// Returns the byte offset of the first unescaped `]` in `text`.
fn find_value_end(text: &str) -> Option<usize> {
    let mut is_escaped = false;
    text.find(|c| {
        let is_end = c == ']' && !is_escaped;
        is_escaped = c == '\\' && !is_escaped;
        is_end
    })
}

fn parse_rules(properties: &[Property], options: &ParseOptions) -> Result<Rules, Error> {
    let get_property = |name: &str| {
        properties.iter().find(|property| property.name == name).map(|property| property.value)
    };
    if !options.overrides_rule() {
        if let Some(variant) = get_property("RU").and_then(Variant::named) {
            return Err(Error::UnsupportedVariant { variant });
        }
        if let Some(game) = get_property("GM").filter(|game| *game != GOMOKU_GAME_ID) {
            return Err(Error::UnsupportedSgfGame { text: truncate_input(game) });
        }
    }
    let Some(size) = get_property("SZ") else {
        return options.rules.ok_or(Error::MissingBoardSize);
    };
    let (cols, rows) = size.split_once(':').unwrap_or((size, size));
    match (cols.trim().parse(), rows.trim().parse()) {
        (Ok(cols), Ok(rows)) => options.resolve_record_rules((cols, rows)),
        _ => Err(Error::InvalidSgf { text: truncate_input(&format!("SZ[{size}]")) }),
    }
}

/// Replays `properties` with `black` as Black's side. Setup properties (`AB`, `AW`, `AE`) begin a
/// new starting position.
fn replay_properties(
    properties: &[Property],
    rules: Rules,
    black: Side,
    options: &ParseOptions,
) -> Result<Record, Error> {
    let parse_side =
        |letter: &str| if letter.ends_with(['B', 'b', '1']) { black } else { black.other() };
    let mut marks = vec![None; rules.cell_count()];
    let mut turn = None;
    let mut record: Option<Record> = None;
    for Property { name, value } in properties {
        match name.as_str() {
            "AB" | "AW" | "AE" => {
                record = None;
                for cell in parse_rectangle(value, rules)? {
                    marks[rules.try_get_index(cell)?] = (name != "AE").then(|| parse_side(name));
                }
            }
            "PL" => turn = Some(parse_side(value)),
            // After a pass, the next move is rejected as out of turn.
            "B" | "W" if is_pass(value, rules) => {}
            "B" | "W" => {
                let side = parse_side(name);
                let record = match &mut record {
                    Some(record) => record,
                    None => {
                        record.insert(Record::new(Position::from_marks(rules, &marks, Some(side))?))
                    }
                };
                let number = record.moves().len() + 1;
                let cell = push_move(record, side, value, options)
                    .map_err(|error| error.at_move(number))?;
                marks[rules.try_get_index(cell)?] = Some(side);
            }
            _ => {}
        }
    }
    match record {
        Some(record) => Ok(record),
        None => options.build_position(rules, &marks, turn).map(Record::new),
    }
}

fn push_move(
    record: &mut Record,
    side: Side,
    value: &str,
    options: &ParseOptions,
) -> Result<Cell, Error> {
    let position = record.position();
    if !options.overrides_rule()
        && let Some(variant) = variant::detect_from_continued_play(position)
    {
        return Err(Error::UnsupportedVariant { variant });
    }
    if side != position.turn() {
        return Err(Error::OutOfTurn { side });
    }
    let cell = parse_point(value, position.rules())?;
    record.push(cell)?;
    Ok(cell)
}

fn is_pass(value: &str, rules: Rules) -> bool {
    ["", "pass", "resign"].contains(&value) || value == "tt" && parse_point(value, rules).is_err()
}

/// Parses `value` as a column letter and a row letter, with `aa` at the top left.
fn parse_point(value: &str, rules: Rules) -> Result<Cell, Error> {
    let &[col @ b'a'..=b'z', row @ b'a'..=b'z'] = value.as_bytes() else {
        return Err(Error::InvalidSgf { text: truncate_input(&format!("[{value}]")) });
    };
    let cell = rules.cell(usize::from(row - b'a'), usize::from(col - b'a'));
    cell.ok_or_else(|| Error::RecordMoveOffBoard { text: format!("[{value}]"), size: rules.size() })
}

/// Parses `value` as one point, or as all points between two corners, as in `aa:cb`.
fn parse_rectangle(value: &str, rules: Rules) -> Result<impl Iterator<Item = Cell>, Error> {
    let (first, last) = value.split_once(':').unwrap_or((value, value));
    let (top_left, bottom_right) = (parse_point(first, rules)?, parse_point(last, rules)?);
    Ok(rules.cells().filter(move |cell| {
        (top_left.col..=bottom_right.col).contains(&cell.col)
            && (bottom_right.row_from_bottom..=top_left.row_from_bottom)
                .contains(&cell.row_from_bottom)
    }))
}
