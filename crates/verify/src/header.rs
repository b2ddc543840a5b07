//! The two lines of text at the start of a proof: the version and the claim.

use crate::error::{Error, ensure};
use crate::proved::Proved;
use std::io::{BufRead, Read};

/// Sufficient for the claim about a 20×20 board.
const MAX_LINE_BYTES: u64 = 512;

/// Reads the header. Returns the claim, and the cells of X's stones and of O's.
pub fn read_header(input: &mut dyn BufRead) -> Result<(Proved, [Vec<usize>; 2]), Error> {
    let version_line = read_line(input)?;
    ensure(version_line.starts_with("noughts-proof "), "this is not a noughts proof")?;
    ensure(
        !version_line.ends_with("\r\n"),
        "the line endings have been changed, as if this binary file were text",
    )?;
    let version =
        [1, 2].into_iter().find(|version| version_line == format!("noughts-proof {version}\n"));
    let version = version.ok_or(Error::Invalid(
        "this proof's format version is not 1 or 2, the only ones known here".into(),
    ))?;
    let proved = parse_claim(&read_line(input)?, version)
        .ok_or(Error::Invalid("the claim on line 2 cannot be read".into()))?;
    let text = proved.position.replace('/', "");
    let find_cells = |mark: char| text.match_indices(mark).map(|(cell, _)| cell);
    let [x_count, o_count] = ['x', 'o'].map(|mark| find_cells(mark).count());
    let (mover_count, opponent_count) =
        if proved.turn == 'x' { (x_count, o_count) } else { (o_count, x_count) };
    ensure(
        opponent_count == mover_count || opponent_count == mover_count + 1,
        "the numbers of marks do not fit the side to move",
    )?;
    Ok((proved, ['x', 'o'].map(|mark| find_cells(mark).collect())))
}

fn read_line(input: &mut dyn BufRead) -> Result<String, Error> {
    let mut bytes = Vec::new();
    input.take(MAX_LINE_BYTES).read_until(b'\n', &mut bytes)?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

fn parse_claim(line: &str, version: u8) -> Option<Proved> {
    let [game, position, turn, result] =
        line.strip_suffix('\n')?.split(' ').collect::<Vec<_>>()[..]
    else {
        return None;
    };
    let parse_dimension = |text: &str| text.parse().ok().filter(|number| (1..=20).contains(number));
    let [cols, rows, k] = game.split(',').map(parse_dimension).collect::<Option<Vec<usize>>>()?[..]
    else {
        return None;
    };
    let is_valid_row =
        |row: &str| row.len() == cols && row.chars().all(|mark| "xo.".contains(mark));
    let parse_side = |text: &str| text.parse().ok().filter(|side| ['x', 'o'].contains(side));
    let (turn, winner) =
        (parse_side(turn)?, if result == "draw" { None } else { Some(parse_side(result)?) });
    (position.split('/').count() == rows && position.split('/').all(is_valid_row)).then(|| Proved {
        cols,
        rows,
        k,
        position: position.into(),
        turn,
        winner,
        steps: 0,
        version,
        covers_smaller_boards: false,
    })
}
