//! Piskvork `.psq` records: a header `Piskvorky 20x20, …`, then `x,y,ms` for each move, counted from
//! 1 at the top left, then a trailer with the players' names and perhaps `result,tournament`.

use super::normalize::truncate_input;
use super::options::ParseOptions;
use super::record::Record;
use super::variant;
use crate::game::{Error, Position, Side, Variant};

pub(super) fn is_psq(text: &str) -> bool {
    text.get(..9).is_some_and(|word| word.eq_ignore_ascii_case("piskvorky"))
}

struct Line<'a> {
    number: usize,
    text: &'a str,
}

pub(super) fn parse_record(text: &str, options: &ParseOptions) -> Result<Record, Error> {
    let text = text.replace("\r\n", "\n");
    let lines: Vec<Line> = (1..)
        .zip(text.split(['\n', '\r']))
        .map(|(number, line)| Line { number, text: line.trim_start_matches('\u{feff}').trim() })
        .filter(|line| !line.text.is_empty())
        .collect();
    let (header, body_lines) = lines.split_first().ok_or(Error::EmptyInput)?;
    let rules = parse_size(header.text)
        .and_then(|size| options.resolve_record_rules(size))
        .map_err(|error| error.at_line(header.number))?;
    let moves: Vec<(i64, i64)> =
        body_lines.iter().map_while(|line| parse_coordinates(line.text)).collect();
    validate_trailer(&body_lines[moves.len()..], options)?;

    let replay_moves = |first: Side| {
        let mut record = Record::new(Position::new(rules, first));
        for (index, &(x, y)) in moves.iter().enumerate() {
            let is_over = record.position().outcome().is_some();
            match push_move(&mut record, x, y, options) {
                Ok(()) => {}
                Err(_) if index + 1 == moves.len() && !is_over => record.is_forfeited = true,
                Err(error) => return Err(error.at_line(body_lines[index].number)),
            }
        }
        Ok(record)
    };
    // The first side can depend on the move count, which depends on whether the last move is legal.
    let record = replay_moves(Side::X)?;
    match options.infer_first_side(record.moves().len()) {
        Some(Side::O) => replay_moves(Side::O),
        _ => Ok(record),
    }
}

fn push_move(record: &mut Record, x: i64, y: i64, options: &ParseOptions) -> Result<(), Error> {
    let rules = record.position().rules();
    if !options.overrides_rule()
        && let Some(variant) = variant::detect_from_continued_play(record.position())
    {
        return Err(Error::UnsupportedVariant { variant });
    }
    let to_zero_based = |number: i64| usize::try_from(number).ok()?.checked_sub(1);
    match to_zero_based(y).zip(to_zero_based(x)).and_then(|(row, col)| rules.cell(row, col)) {
        Some(cell) => record.push(cell),
        None => Err(Error::RecordMoveOffBoard { text: format!("{x},{y}"), size: rules.size() }),
    }
}

fn parse_size(header: &str) -> Result<(usize, usize), Error> {
    let before_comma = header.split(',').next().unwrap_or_default();
    match extract_numbers(before_comma)[..] {
        [cols, rows] => Ok((cols, rows)),
        _ => Err(Error::InvalidPsqHeader),
    }
}

fn parse_coordinates(line: &str) -> Option<(i64, i64)> {
    let fields: Option<Vec<i64>> = line.split(',').map(|field| field.trim().parse().ok()).collect();
    match fields?[..] {
        [x, y] | [x, y, _] => Some((x, y)),
        _ => None,
    }
}

/// Validates `trailer`, so that a malformed move is not mistaken for its start, which would
/// truncate the game.
fn validate_trailer(trailer: &[Line], options: &ParseOptions) -> Result<(), Error> {
    let Some(first) = trailer.first() else { return Ok(()) };
    if trailer.iter().any(|line| is_psq(line.text)) {
        return Err(Error::MultipleGames);
    }
    let is_numeric = |line: &Line| {
        line.text.contains(',')
            && line.text.chars().all(|c| c.is_ascii_digit() || ",- \t".contains(c))
    };
    if is_numeric(first)
        || trailer.iter().any(|line| is_numeric(line) && extract_numbers(line.text).len() == 3)
    {
        return Err(
            Error::InvalidPsqMove { text: truncate_input(first.text) }.at_line(first.number)
        );
    }
    match trailer.iter().find_map(|line| Some((line.number, parse_tournament_rule(line.text)?))) {
        Some((line, variant)) if !options.overrides_rule() => {
            Err(Error::UnsupportedVariant { variant }.at_line(line))
        }
        _ => Ok(()),
    }
}

/// Detects a rule variant in a `result,tournament` line. Other lines are ignored: a player named
/// `pbrain-renju` may play freestyle.
fn parse_tournament_rule(line: &str) -> Option<Variant> {
    let (result, tournament) = line.split_once(',')?;
    result.trim().parse::<i8>().ok()?;
    variant::detect_from_name(tournament.trim())
}

fn extract_numbers(text: &str) -> Vec<usize> {
    text.split(|c: char| !c.is_ascii_digit()).filter_map(|digits| digits.parse().ok()).collect()
}
