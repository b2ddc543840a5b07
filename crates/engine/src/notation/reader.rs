use super::normalize::normalize;
use super::options::ParseOptions;
use super::record::Record;
use super::{board, canonical, names, psq, sgf};
use crate::game::{Error, Position, Rules, Side};
use std::str::FromStr;

/// A parser for positions: `x../.o./...` with any usual separators and blanks; drawn
/// grids with or without labels; Python, JavaScript or JSON lists; move strings such as `h8i9j7`; and
/// Piskvork or SGF records. Ambiguous text is rejected.
///
/// ```
/// use noughts_engine::{Error, Notation};
///
/// let listed = Notation::new().read("[['X', 'O', None], [None, 'X', None], [None, None, 'O']]")?;
/// assert_eq!(listed.to_string(), "xo./.x./..o");
///
/// let numbers = "[[1, 2, 0], [0, 1, 0], [0, 0, 2]]";
/// assert_eq!(Notation::new().read(numbers), Err(Error::AmbiguousNumericMarks));
/// assert_eq!(Notation::new().marks("1", "2").read(numbers)?, listed);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Notation {
    options: ParseOptions,
}

impl Notation {
    /// The maximum length of a board's text, in bytes.
    pub const MAX_BYTES: usize = 32 * 1024;
    /// The maximum length of a Piskvork or SGF record, in bytes.
    pub const MAX_RECORD_BYTES: usize = 1024 * 1024;

    /// Creates a parser that infers the size from the text, with `k` as the minimum of columns,
    /// rows and 5.
    pub fn new() -> Self {
        Self::default()
    }

    /// Accepts only positions of `rules`. A record's own rule variant is then ignored.
    #[must_use]
    pub fn rules(mut self, rules: Rules) -> Self {
        self.options.rules = Some(rules);
        self
    }

    /// Sets the winning line length `k`, for a size that is inferred from the text.
    #[must_use]
    pub fn k(mut self, k: usize) -> Self {
        self.options.k = Some(k);
        self
    }

    /// Sets the side to move, `turn`, for boards with equal mark counts. A turn in the text, as in
    /// `x../.o./... o`, takes precedence.
    #[must_use]
    pub fn turn_when_level(mut self, turn: Side) -> Self {
        self.options.turn_when_level = Some(turn);
        self
    }

    /// Sets the side that moved `first`: the side of a record's first move, or the side to move on
    /// a board that does not determine it.
    #[must_use]
    pub fn first(mut self, first: Side) -> Self {
        self.options.first = Some(first);
        self
    }

    /// Sets the spellings `x` and `o` of the marks, which take precedence over the default blanks.
    /// This disambiguates a numeric board: a third number is the blank.
    #[must_use]
    pub fn marks(mut self, x: &str, o: &str) -> Self {
        self.options.alphabet.set_marks(x, o);
        self
    }

    /// Accepts `blank` for an empty cell, in addition to the default spellings.
    #[must_use]
    pub fn blank(mut self, blank: &str) -> Self {
        self.options.alphabet.set_blank(blank);
        self
    }

    /// Whether `text` is a valid single cell: a mark, a blank or a number.
    pub fn is_cell(&self, text: &str) -> bool {
        let alphabet = &self.options.alphabet;
        alphabet.is_cell(alphabet.normalize_input(text).trim())
    }

    /// Whether `text` starts with a Piskvork or SGF header.
    pub fn is_record(text: &str) -> bool {
        psq::is_psq(trim_leading_space(text)) || sgf::is_sgf(trim_leading_space(text))
    }

    /// Parses `text` as a board, or as a record whose final position is returned.
    ///
    /// # Errors
    ///
    /// If `text` is malformed, ambiguous, or longer than [`Notation::MAX_BYTES`]
    /// ([`Notation::MAX_RECORD_BYTES`] for a record); conflicts with the configured rules; or has
    /// an unreachable board or an illegal move.
    pub fn read(&self, text: &str) -> Result<Position, Error> {
        Ok(self.read_record(text)?.position().clone())
    }

    /// Parses `text` like [`Notation::read`], but keeps the moves.
    ///
    /// # Errors
    ///
    /// The same conditions as [`Notation::read`], as a structured error.
    pub fn read_record(&self, text: &str) -> Result<Record, Error> {
        let limit = if Self::is_record(text) { Self::MAX_RECORD_BYTES } else { Self::MAX_BYTES };
        if text.len() > limit {
            return Err(Error::InputTooLong { byte_count: text.len(), max_byte_count: limit });
        }
        if psq::is_psq(trim_leading_space(text)) {
            return psq::parse_record(text, &self.options);
        }
        if sgf::is_sgf(trim_leading_space(text)) {
            return sgf::parse_record(text, &self.options);
        }
        match canonical::split_rules_prefix(text) {
            Some((rules_text, remainder)) => parse_complete_position(
                remainder,
                &self.options.with_parsed_rules(Rules::read(rules_text)?)?,
            ),
            None => parse_board_or_moves(text, &self.options),
        }
    }

    /// Parses a board from `cells`, one string per cell in row-major order, as in a row of a CSV
    /// file.
    ///
    /// # Errors
    ///
    /// If a cell is invalid or ambiguous, the cell count does not fit the game, or the board is
    /// unreachable.
    pub fn read_cells(&self, cells: &[&str]) -> Result<Position, Error> {
        board::parse_cells(cells, &self.options)
    }
}

fn trim_leading_space(text: &str) -> &str {
    text.trim_start_matches(|c: char| c.is_whitespace() || c == '\u{feff}')
}

/// Parses the board and turn that follow a rules prefix. The rules are known, so the last word is
/// the turn even if the board is one short row.
fn parse_complete_position(text: &str, options: &ParseOptions) -> Result<Record, Error> {
    if let [board, turn @ ("x" | "o")] = text.split_whitespace().collect::<Vec<_>>()[..]
        && let Ok(position) = board::parse_board(board, options)
    {
        let marks: Vec<_> = position.rules().cells().map(|cell| position.mark(cell)).collect();
        return Position::from_marks(position.rules(), &marks, Some(Side::read(turn)?))
            .map(Record::new);
    }
    parse_board_or_moves(text, options)
}

fn parse_board_or_moves(text: &str, options: &ParseOptions) -> Result<Record, Error> {
    if !text.contains(char::is_numeric) {
        return board::parse_board(text, options).map(Record::new);
    }
    let moves = names::strip_result(text);
    let (leading_move_count, token_count) = names::count_moves(&normalize(moves));
    if leading_move_count > 0 && leading_move_count == token_count {
        return parse_moves(moves, options);
    }
    // If `text` starts with several moves, the move list's error is more specific than the board's.
    let board = board::parse_board(text, options).map(Record::new);
    board.or_else(
        |error| if leading_move_count > 1 { parse_moves(moves, options) } else { Err(error) },
    )
}

fn parse_moves(text: &str, options: &ParseOptions) -> Result<Record, Error> {
    let rules = match options.rules {
        Some(rules) => rules,
        None => match Rules::TIC_TAC_TOE.parse_cells(text) {
            Err(Error::CellOffBoard { .. }) => return Err(Error::MissingBoardSize),
            _ => options.resolve_rules((3, 3))?,
        },
    };
    let first = options.infer_first_side(rules.parse_cells(text)?.len()).unwrap_or(Side::X);
    let mut record = Record::new(Position::new(rules, first));
    record.play(text)?;
    Ok(record)
}

/// Parses a position in any form that [`Notation`] accepts.
impl FromStr for Position {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        Notation::new().read(text)
    }
}
