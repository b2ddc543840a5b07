//! The bytes of a proof: two lines of text, and then numbers in LEB128.
//!
//! ```text
//! a step      | operand              | kind: 3 bits |
//! a reference | steps back | symmetry: 3 bits | 0 0 0 |
//! a branch    | cell                 | kind: 2 bits |
//! a defence   | operand              | kind: 2 bits |
//! an answer   | cell                 | kind: 1 bit  |
//! ```

use crate::bits::BitSet;
use crate::game::{Outcome, Position, Side};
use std::io::{Result, Write};

pub enum Step {
    Same = 0,
    Move = 1,
    Pass = 2,
    Pairing = 3,
    Potential = 4,
    Replies = 5,
    Defence = 6,
    Tiles = 7,
}

pub enum Defence {
    Same = 0,
    Pairs = 1,
    Mirror = 2,
    Answers = 3,
}

pub enum Branch {
    Threat = 0,
    Reply = 1,
    Pass = 2,
}

pub struct Encoder<'a>(pub &'a mut dyn Write);

impl Encoder<'_> {
    pub fn write_header(
        &mut self,
        position: &Position,
        outcome: Outcome,
        version: u8,
    ) -> Result<()> {
        let (rules, turn) = (position.rules(), position.turn().as_str());
        let result = outcome.winner().map_or("draw", Side::as_str);
        writeln!(self.0, "noughts-proof {version}\n{rules} {position} {turn} {result}")
    }

    pub fn write_step(&mut self, step: Step, operand: usize) -> Result<()> {
        self.write_number(operand << 3 | step as usize)
    }

    pub fn write_reference(&mut self, steps_back: usize, symmetry: usize) -> Result<()> {
        self.write_step(Step::Same, steps_back << 3 | symmetry)
    }

    pub fn write_branch(&mut self, branch: Branch, cell: usize) -> Result<()> {
        self.write_number(cell << 2 | branch as usize)
    }

    pub fn write_pairing(&mut self, pairs: &[[u16; 2]]) -> Result<()> {
        self.write_step(Step::Pairing, pairs.len())?;
        for &cell in pairs.as_flattened() {
            self.write_number(cell.into())?;
        }
        Ok(())
    }

    pub fn write_cell_set<const C: usize>(&mut self, cells: BitSet<C>) -> Result<()> {
        self.write_number(cells.len())?;
        self.write_members(cells)
    }

    pub fn write_defence(&mut self, defence: Defence, operand: usize) -> Result<()> {
        self.write_number(operand << 2 | defence as usize)
    }

    /// Writes the header of the answer to the single move `attack`.
    pub fn write_exchange(&mut self, attack: usize, block: usize) -> Result<()> {
        self.write_number(attack << 1)?;
        self.write_number(block)
    }

    /// Writes the header of an answer by `block` and a pairing, which refutes many attacks.
    pub fn write_block(&mut self, block: usize) -> Result<()> {
        self.write_number(block << 1 | 1)
    }

    pub fn write_members<const C: usize>(&mut self, cells: BitSet<C>) -> Result<()> {
        for cell in cells {
            self.write_number(cell)?;
        }
        Ok(())
    }

    /// Writes `number` in unsigned LEB128.
    pub fn write_number(&mut self, mut number: usize) -> Result<()> {
        while number >= 0x80 {
            self.0.write_all(&[number as u8 | 0x80])?;
            number >>= 7;
        }
        self.0.write_all(&[number as u8])
    }
}

/// Returns the cell of the first step in `steps` if it is a `move` step, which takes at most two
/// bytes.
pub fn parse_first_move(steps: &[u8]) -> Option<usize> {
    let code = match *steps {
        [byte @ ..0x80, ..] => usize::from(byte),
        [low, high, ..] => usize::from(low & 0x7f) | usize::from(high) << 7,
        _ => return None,
    };
    (code & 7 == Step::Move as usize).then_some(code >> 3)
}
