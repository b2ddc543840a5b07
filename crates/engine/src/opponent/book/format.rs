//! The bytes of a book: two lines of text, and then one entry, in LEB128 numbers.
//!
//! ```text
//! an entry   | the winner's move | count | that many branches |
//! a branch   | replies | target |
//! replies    | cell |  or  | area + count | that many runs: cells skipped, cells taken |
//! a target   | an entry |  or  | area + symmetry | an entry |  or  | area + 8 × start + symmetry |
//! ```

use crate::game::{CellSet, Rules};
use crate::solver::Encoder;
use std::io;

const MAGIC_LINE: &str = "noughts-book 1\n";

pub fn format_header(rules: Rules) -> String {
    format!("{MAGIC_LINE}{rules}\n")
}

/// The byte offset of a branch's entry, and the symmetry that maps its cells to the parent's.
#[derive(Clone, Copy)]
pub struct Target {
    pub start: usize,
    pub symmetry: usize,
}

pub struct Reader<'a> {
    pub bytes: &'a [u8],
    pub area: usize,
    pub offset: usize,
}

impl Reader<'_> {
    /// Reads the winner's move and the number of branches that follow it.
    pub fn read_entry(&mut self) -> Option<(usize, usize)> {
        Some((self.read_number().filter(|&cell| cell < self.area)?, self.read_number()?))
    }

    /// Reads a branch, and skips its subtree if that is stored inline.
    pub fn read_branch(&mut self) -> Option<(CellSet, Target)> {
        let (replies, target) = (self.read_replies()?, self.read_target()?);
        if target.start == self.offset {
            self.skip_entry()?;
        }
        Some((replies, target))
    }

    pub fn skip_entry(&mut self) -> Option<()> {
        let mut branch_count = self.read_entry()?.1;
        while branch_count > 0 {
            branch_count -= 1;
            self.read_replies()?;
            if self.read_target()?.start == self.offset {
                branch_count = branch_count.checked_add(self.read_entry()?.1)?;
            }
        }
        Some(())
    }

    fn read_replies(&mut self) -> Option<CellSet> {
        let number = self.read_number()?;
        let Some(run_count) = number.checked_sub(self.area) else {
            return Some(CellSet::from_index(number));
        };
        let (mut cells, mut end) = (CellSet::EMPTY, 0);
        for _ in 0..run_count {
            let start = end + self.read_number()?;
            end = Some(start + self.read_number()?).filter(|&end| end <= self.area)?;
            cells |= (start..end).collect();
        }
        Some(cells)
    }

    fn read_target(&mut self) -> Option<Target> {
        let initial_offset = self.offset;
        let Some(code) = self.read_number()?.checked_sub(self.area) else {
            self.offset = initial_offset;
            return Some(Target { start: initial_offset, symmetry: 0 });
        };
        let start = if code / 8 == 0 { self.offset } else { code / 8 };
        Some(Target { start, symmetry: code % 8 })
    }

    /// Reads a LEB128 number of at most 4 bytes, so that the sum of two fits in a 32-bit `usize`.
    fn read_number(&mut self) -> Option<usize> {
        let mut number = 0;
        for shift in [0, 7, 14, 21] {
            let byte = *self.bytes.get(self.offset)?;
            self.offset += 1;
            number |= usize::from(byte & 0x7f) << shift;
            if byte < 0x80 {
                return Some(number);
            }
        }
        None
    }
}

pub fn write_replies(encoder: &mut Encoder, area: usize, replies: CellSet) -> io::Result<()> {
    if let (1, Some(cell)) = (replies.len(), replies.first()) {
        return encoder.write_number(cell);
    }
    let mut runs: Vec<std::ops::Range<usize>> = Vec::new();
    for cell in replies {
        match runs.last_mut() {
            Some(run) if run.end == cell => run.end += 1,
            _ => runs.push(cell..cell + 1),
        }
    }
    encoder.write_number(area + runs.len())?;
    let mut end = 0;
    for run in runs {
        encoder.write_number(run.start - end)?;
        encoder.write_number(run.len())?;
        end = run.end;
    }
    Ok(())
}

/// Writes a branch target. If `start` is `None`, the caller must write the entry next.
pub fn write_target(
    encoder: &mut Encoder,
    area: usize,
    start: Option<usize>,
    symmetry: usize,
) -> io::Result<()> {
    match start.unwrap_or(0) * 8 + symmetry {
        0 => Ok(()),
        code => encoder.write_number(area + code),
    }
}
