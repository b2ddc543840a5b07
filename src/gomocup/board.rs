//! The board in the protocol's terms: the engine's stones and the opponent's, at `x,y` from the top
//! left.

use noughts_engine::{Cell, Rules, Side};
use std::fmt;

/// The protocol names no colours, so the engine always plays X.
pub const ENGINE_SIDE: Side = Side::X;
pub const OPPONENT_SIDE: Side = Side::O;
const WIN_LENGTH: usize = 5;

#[derive(Clone, Copy, PartialEq)]
pub struct Point {
    pub x: usize,
    pub y: usize,
}

impl fmt::Display for Point {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{},{}", self.x, self.y)
    }
}

#[derive(Clone)]
pub struct Board {
    pub rules: Rules,
    /// In row-major order.
    pub marks: Vec<Option<Side>>,
}

impl Board {
    pub fn new(width: usize, height: usize) -> Result<Self, String> {
        let rules = Rules::new(width, height, WIN_LENGTH).map_err(|error| error.to_string())?;
        if width.max(height) < WIN_LENGTH {
            return Err("five in a row does not fit on this board".into());
        }
        Ok(Self { rules, marks: vec![None; width * height] })
    }

    pub fn into_empty(mut self) -> Self {
        self.marks.fill(None);
        self
    }

    /// Exchanges the engine's stones with the opponent's.
    pub fn into_swapped(mut self) -> Self {
        for side in self.marks.iter_mut().flatten() {
            *side = side.other();
        }
        self
    }

    pub fn count_stones(&self) -> usize {
        self.marks.iter().flatten().count()
    }

    pub fn get_point(&self, cell: Cell) -> Option<Point> {
        self.rules.row_col(cell).map(|(y, x)| Point { x, y })
    }

    pub fn put_stone(&mut self, point: Point, side: Side) -> Result<(), String> {
        let mark = self.get_mark_mut(point)?;
        if mark.is_some() {
            return Err(format!("{point} is already taken"));
        }
        *mark = Some(side);
        Ok(())
    }

    pub fn remove_stone(&mut self, point: Point) -> Result<(), String> {
        match self.get_mark_mut(point)?.take() {
            Some(_) => Ok(()),
            None => Err(format!("{point} is empty")),
        }
    }

    fn get_mark_mut(&mut self, point: Point) -> Result<&mut Option<Side>, String> {
        self.rules.cell(point.y, point.x).ok_or_else(|| format!("{point} is off the board"))?;
        Ok(&mut self.marks[point.y * self.rules.cols() + point.x])
    }
}
