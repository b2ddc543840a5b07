use super::cell::Cell;
use super::error::Error;
use super::rules::Rules;
use super::side::{Outcome, Side};
use crate::bits::BitSet;

/// A set of cells by index, wide enough for the largest board.
pub(crate) type CellSet = BitSet<7>;

/// A board and the side to move. The constructors accept only reachable boards.
///
/// ```
/// use noughts_engine::{Outcome, Position, Side};
///
/// let mut position: Position = "xx./oo./...".parse()?;
/// position.play("c3".parse()?)?;
/// assert_eq!(position.outcome(), Some(Outcome::Win(Side::X)));
/// assert_eq!(position.to_string(), "xxx/oo./...");
/// # Ok::<(), noughts_engine::Error>(())
/// ```
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Position {
    rules: Rules,
    stones: [CellSet; 2],
    turn: Side,
    outcome: Option<Outcome>,
}

impl Position {
    /// The empty board, with `first` to move.
    pub fn new(rules: Rules, first: Side) -> Self {
        Self { rules, stones: [CellSet::EMPTY; 2], turn: first, outcome: None }
    }

    /// Builds a position of `rules` from `marks`, one per cell in row-major order from the top
    /// left.
    ///
    /// The side with fewer marks moves. With equal counts, `turn` is the side to move; if it is
    /// `None`, X moves, unless X has just won.
    ///
    /// # Errors
    ///
    /// An error of kind `ImpossiblePosition` if `marks` has the wrong length, is not reachable by legal play, or
    /// contradicts `turn`.
    pub fn from_marks(
        rules: Rules,
        marks: &[Option<Side>],
        turn: Option<Side>,
    ) -> Result<Self, Error> {
        let count_marks = |side| marks.iter().filter(|&&mark| mark == Some(side)).count();
        let (x, o) = (count_marks(Side::X), count_marks(Side::O));
        if x.abs_diff(o) > 1 {
            return Err(Error::UnbalancedMarkCounts { x_count: x, o_count: o });
        }
        let mut position = Self::from_setup(rules, marks, Side::X)?;
        let winner = position.outcome.and_then(Outcome::winner);
        let minority_side = (x != o).then_some(if x < o { Side::X } else { Side::O });
        if let (Some(minority_side), Some(side)) = (minority_side, turn)
            && minority_side != side
        {
            return Err(Error::WrongTurn { side });
        }
        position.turn = minority_side.or(turn).or(winner.map(Side::other)).unwrap_or(Side::X);
        if winner == Some(position.turn) {
            return Err(Error::MoveAfterWin { winner: position.turn });
        }
        Ok(position)
    }

    /// Builds a position with `mover` to move, without validating the mark counts or the turn. The
    /// searches require only that neither side has a line.
    pub(crate) fn from_setup(
        rules: Rules,
        marks: &[Option<Side>],
        mover: Side,
    ) -> Result<Self, Error> {
        if marks.len() != rules.cell_count() {
            return Err(Error::CellCountMismatch {
                actual: marks.len(),
                expected: rules.cell_count(),
            });
        }
        let collect_cells =
            |side| (0..marks.len()).filter(|&index| marks[index] == Some(side)).collect();
        let mut position = Self {
            rules,
            stones: [Side::X, Side::O].map(collect_cells),
            turn: mover,
            outcome: None,
        };
        position.outcome = position.compute_outcome(position.find_winner()?);
        Ok(position)
    }

    /// The game being played.
    pub fn rules(&self) -> Rules {
        self.rules
    }

    /// The side to move; once the game is over, the side that did not move last.
    pub fn turn(&self) -> Side {
        self.turn
    }

    /// The outcome, or `None` if the game is in progress.
    pub fn outcome(&self) -> Option<Outcome> {
        self.outcome
    }

    /// Returns the mark on `cell`, or `None` if `cell` is empty or off the board.
    pub fn mark(&self, cell: Cell) -> Option<Side> {
        self.get_mark_at(self.rules.get_index(cell)?)
    }

    /// Iterates over the empty cells in row-major order. Yields nothing once the game is over.
    pub fn legal_moves(&self) -> impl Iterator<Item = Cell> + use<> {
        let rules = self.rules;
        let legal_cells =
            if self.outcome.is_none() { self.get_empty_cells() } else { CellSet::EMPTY };
        legal_cells.into_iter().map(move |index| rules.get_cell_at(index))
    }

    /// Plays `cell` for the side to move.
    ///
    /// # Errors
    ///
    /// An error of kind `IllegalMove` if `cell` is off the board or occupied, or the game is over. The
    /// position is then unchanged.
    pub fn play(&mut self, cell: Cell) -> Result<(), Error> {
        let index = self.rules.try_get_index(cell)?;
        if self.outcome.is_some() {
            return Err(Error::GameOver { cell });
        }
        if self.get_mark_at(index).is_some() {
            return Err(Error::CellOccupied { cell });
        }
        self.play_unchecked(index);
        Ok(())
    }

    /// Returns the position after the side to move plays `cell`.
    ///
    /// # Errors
    ///
    /// The same as [`Position::play`].
    pub fn after(&self, cell: Cell) -> Result<Self, Error> {
        let mut next_position = self.clone();
        next_position.play(cell).map(|()| next_position)
    }

    /// The completed lines, each from end to end. One move can complete several.
    pub fn winning_lines(&self) -> Vec<Vec<Cell>> {
        let Some(Outcome::Win(winner)) = self.outcome else { return Vec::new() };
        let stones = self.stones(winner);
        let mut lines = Vec::new();
        for start in stones {
            for direction in Rules::DIRECTIONS {
                let run: Vec<usize> = self.iter_run(stones, start, direction, 1).collect();
                if run.len() >= self.rules.k()
                    && self.iter_run(stones, start, direction, -1).count() == 1
                {
                    lines
                        .push(run.into_iter().map(|index| self.rules.get_cell_at(index)).collect());
                }
            }
        }
        lines.dedup();
        lines
    }

    pub(crate) fn stones(&self, side: Side) -> CellSet {
        self.stones[side as usize]
    }

    pub(crate) fn is_empty_board(&self) -> bool {
        (self.stones[0] | self.stones[1]).is_empty()
    }

    pub(crate) fn get_empty_cells(&self) -> CellSet {
        (0..self.rules.cell_count()).collect::<CellSet>() - self.stones[0] - self.stones[1]
    }

    pub(crate) fn get_mark_at(&self, index: usize) -> Option<Side> {
        [Side::X, Side::O].into_iter().find(|&side| self.stones[side as usize].contains(index))
    }

    /// Plays cell `index` without validation. The cell must be empty and the game unfinished.
    pub(crate) fn play_unchecked(&mut self, index: usize) {
        let side = self.turn;
        self.stones[side as usize] = self.stones(side).with(index);
        self.turn = side.other();
        self.outcome = self.compute_outcome(self.completes_line(side, index).then_some(side));
    }

    /// Undoes the move on `cell`. Does nothing if `cell` cannot have been the last move.
    pub(crate) fn undo_move(&mut self, cell: Cell) {
        let mover = self.turn.other();
        let Some(index) = self.rules.get_index(cell) else { return };
        let remaining_stones = self.stones(mover).without(index);
        let is_still_won =
            self.outcome == Some(Outcome::Win(mover)) && self.has_line(remaining_stones);
        if self.stones(mover).contains(index) && !is_still_won {
            self.stones[mover as usize] = remaining_stones;
            (self.turn, self.outcome) = (mover, None);
        }
    }

    /// Whether a mark of `side` at `index` would lie in a full line.
    pub(crate) fn completes_line(&self, side: Side, index: usize) -> bool {
        self.is_in_line(self.stones(side).with(index), index)
    }

    fn has_line(&self, stones: CellSet) -> bool {
        stones.len() >= self.rules.k()
            && stones.into_iter().any(|index| self.is_in_line(stones, index))
    }

    fn is_in_line(&self, stones: CellSet, index: usize) -> bool {
        Rules::DIRECTIONS.into_iter().any(|direction| {
            let measure_run = |sign| self.iter_run(stones, index, direction, sign).count();
            measure_run(1) + measure_run(-1) > self.rules.k()
        })
    }

    /// Iterates over the consecutive `stones` from `start`, along `direction` times `sign` (±1).
    fn iter_run(
        &self,
        stones: CellSet,
        start: usize,
        direction: (isize, isize),
        sign: isize,
    ) -> impl Iterator<Item = usize> {
        (0..)
            .map_while(move |step_count| {
                self.rules.offset_index(start, direction, step_count * sign)
            })
            .take_while(move |&index| stones.contains(index))
    }

    fn compute_outcome(&self, winner: Option<Side>) -> Option<Outcome> {
        let is_full = (self.stones[0] | self.stones[1]).len() == self.rules.cell_count();
        winner.map(Outcome::Win).or(is_full.then_some(Outcome::Draw))
    }

    fn find_winner(&self) -> Result<Option<Side>, Error> {
        let has_line = |stones| self.has_line(stones);
        let winner = match self.stones.map(has_line) {
            [false, false] => return Ok(None),
            [true, true] => return Err(Error::TwoWinners),
            [true, false] => Side::X,
            [false, true] => Side::O,
        };
        let stones = self.stones(winner);
        let can_be_last_move =
            |index| self.is_in_line(stones, index) && !has_line(stones.without(index));
        if stones.into_iter().any(can_be_last_move) {
            return Ok(Some(winner));
        }
        Err(Error::SeparateLines { winner })
    }
}
