//! The Maker-Breaker rules of format version 2. A *family* is a list of nonempty sets of empty
//! cells. A *defence* proves that the attacker, moving first, cannot take every cell of any one
//! set.

use crate::board::Board;
use crate::cell_set::CellSet;
use crate::error::{Error, ensure};
use crate::family::{Family, compute_union};
use crate::reader::NumberReader;

// The kinds of defence.
const SAME: usize = 0;
const PAIRS: usize = 1;
const MIRROR: usize = 2;

/// The kind of branch that answers one attack.
const EXCHANGE: usize = 0;

/// Exceeds the number of lines on any board.
const MAX_SET_COUNT: usize = 2_048;

pub struct DefenceVerifier<'a, 'input, const W: usize> {
    board: &'a Board<W>,
    reader: &'a mut NumberReader<'input>,
    /// The sets of each family that an `answers` defence has proved, concatenated.
    lemmas: Vec<CellSet<W>>,
    lemma_offsets: Vec<usize>,
    /// Families that are not in use, kept for their allocations.
    spare_families: Vec<Family<W>>,
    /// Scratch space for a pairing. A pair or a single cell is a triple with a repeated cell.
    triples: Vec<[usize; 3]>,
    /// The memory in use elsewhere, which counts towards the limit.
    reserved_bytes: usize,
    step_count: &'a mut u64,
}

impl<'a, 'input, const W: usize> DefenceVerifier<'a, 'input, W> {
    /// Creates a verifier that increments `step_count` for each defence that it reads.
    pub fn new(
        board: &'a Board<W>,
        reader: &'a mut NumberReader<'input>,
        reserved_bytes: usize,
        step_count: &'a mut u64,
    ) -> Self {
        Self {
            board,
            reader,
            lemmas: Vec::new(),
            lemma_offsets: Vec::new(),
            spare_families: Vec::new(),
            triples: Vec::new(),
            reserved_bytes,
            step_count,
        }
    }

    /// Verifies one defence of `family`, and returns the cells that it relies on.
    pub fn verify_family(&mut self, family: Vec<CellSet<W>>) -> Result<CellSet<W>, Error> {
        self.lemmas.clear();
        self.lemma_offsets.clear();
        let cells = compute_union(&family);
        self.verify_defence(&mut Family::from_sets(family)?)?;
        Ok(cells)
    }

    /// Verifies `tile_count` disjoint families, each with a defence, and returns their cells. The
    /// defender always replies in the tile of the attacker's move.
    pub fn verify_tiles(
        &mut self,
        tile_count: usize,
        mut family: Vec<CellSet<W>>,
        empty_cells: CellSet<W>,
    ) -> Result<CellSet<W>, Error> {
        let mut used_cells = CellSet::EMPTY;
        for _ in 0..tile_count {
            let set_count = self.reader.read_number()?;
            ensure(
                (1..=MAX_SET_COUNT).contains(&set_count),
                "a tile has no sets, or more than 2048",
            )?;
            let tile = (0..set_count)
                .map(|_| self.read_set())
                .collect::<Result<Vec<CellSet<W>>, Error>>()?;
            ensure(
                (empty_cells - used_cells).is_superset(compute_union(&tile)),
                "a tile's cell is taken, or in two tiles",
            )?;
            family.retain(|line| !tile.iter().any(|&set| line.is_superset(set)));
            used_cells = used_cells | self.verify_family(tile)?;
        }
        ensure(family.is_empty(), "a line holds no set of any tile")?;
        Ok(used_cells)
    }

    fn verify_defence(&mut self, family: &mut Family<W>) -> Result<(), Error> {
        while !family.get_sets().is_empty() {
            *self.step_count += 1;
            let code = self.reader.read_number()?;
            match (code % 4, code / 4) {
                (SAME, steps_back) => return self.verify_reference(family, steps_back),
                (PAIRS, pair_count) => self.apply_pairs(family, pair_count)?,
                (MIRROR, symmetry) => {
                    let has_symmetry = self.board.geometry.has_symmetry(symmetry);
                    ensure(has_symmetry, "the board has no such symmetry")?;
                    family.permute_cells(|set| self.board.apply_symmetry(symmetry, set));
                }
                (_, operand) => {
                    ensure(operand == 0, "no such defence exists")?;
                    return self.verify_answers(family);
                }
            }
        }
        Ok(())
    }

    fn verify_reference(&self, family: &Family<W>, steps_back: usize) -> Result<(), Error> {
        ensure(steps_back < self.lemma_offsets.len(), "a reference leads nowhere")?;
        let index = self.lemma_offsets.len() - 1 - steps_back;
        let end = self.lemma_offsets.get(index + 1).copied().unwrap_or(self.lemmas.len());
        let lemma = &self.lemmas[self.lemma_offsets[index]..end];
        ensure(family.has_sets(lemma), "a reference leads to a different family")
    }

    /// Reads `pair_count` pairs. The defender replies to a stone on a pair with its other cell,
    /// which blocks each set that contains a pair. The paired cells are removed from the other
    /// sets.
    fn apply_pairs(&mut self, family: &mut Family<W>, pair_count: usize) -> Result<(), Error> {
        let mut paired_cells = CellSet::EMPTY;
        for _ in 0..pair_count {
            family.block(self.read_pair(&mut paired_cells)?.1);
        }
        family.remove_cells(paired_cells)
    }

    /// Verifies branches until every undominated attack has been answered.
    fn verify_answers(&mut self, family: &mut Family<W>) -> Result<(), Error> {
        let mut unanswered_attacks = family.index_cells();
        let mut child = self.spare_families.pop().unwrap_or_default();
        while !unanswered_attacks.is_empty() {
            let code = self.reader.read_number()?;
            let cell = self.validate_cell(code / 2)?;
            if code % 2 == EXCHANGE {
                // Each level removes a cell from the family, which bounds the recursion depth.
                ensure(unanswered_attacks.contains(cell), "an attack needs no answer")?;
                let block = self.read_cell()?;
                child.assign(family);
                // The attacker has taken `cell`, so a block on it has no effect.
                if block != cell {
                    child.block(CellSet::from_cell(block));
                }
                child.remove_cells(CellSet::from_cell(cell))?;
                self.verify_defence(&mut child)?;
                unanswered_attacks = unanswered_attacks - CellSet::from_cell(cell);
            } else {
                unanswered_attacks =
                    unanswered_attacks & self.verify_robust_pairing(family, cell)?;
            }
        }
        self.spare_families.push(child);
        self.store_lemma(family.get_sets())
    }

    /// Verifies a stone on `block` with a pairing that remains valid after the attacker takes any
    /// one cell, except the cells returned. A pair with a substitute replaces its lost cell by the
    /// substitute, whose own pair, if any, is repaired in the same way.
    #[inline(never)]
    fn verify_robust_pairing(
        &mut self,
        family: &Family<W>,
        block: usize,
    ) -> Result<CellSet<W>, Error> {
        *self.step_count += 1;
        let [mut paired_cells, mut substitutes] = [CellSet::EMPTY; 2];
        let mut critical_cells = CellSet::from_cell(block);
        self.triples.clear();
        self.triples.push([block; 3]);
        for has_substitute in [true, false] {
            for _ in 0..self.reader.read_number()? {
                let ([first, second], pair) = self.read_pair(&mut paired_cells)?;
                let third = if has_substitute { self.read_cell()? } else { first };
                match has_substitute {
                    true => substitutes = substitutes | CellSet::from_cell(third),
                    false => critical_cells = critical_cells | pair,
                }
                ensure(
                    !pair.intersects(substitutes),
                    "a stand-in is in its own pair or a later one",
                )?;
                self.triples.push([first, second, third]);
            }
        }
        ensure(family.is_covered_by(&self.triples), "a set holds no pair")?;
        Ok(critical_cells)
    }

    fn store_lemma(&mut self, sets: &[CellSet<W>]) -> Result<(), Error> {
        let lemma_bytes = size_of_val(&self.lemmas[..]) + size_of_val(&self.lemma_offsets[..]);
        let has_capacity = self.reserved_bytes + lemma_bytes < self.reader.get_max_memory_bytes()
            && self.lemmas.try_reserve(sets.len()).is_ok()
            && self.lemma_offsets.try_reserve(1).is_ok();
        if !has_capacity {
            return Err(Error::OutOfMemory);
        }
        self.lemma_offsets.push(self.lemmas.len());
        self.lemmas.extend_from_slice(sets);
        Ok(())
    }

    /// Reads two distinct cells that are not in `paired_cells`, and adds them to it. Returns them
    /// as indices and as a set.
    #[inline(always)]
    fn read_pair(
        &mut self,
        paired_cells: &mut CellSet<W>,
    ) -> Result<([usize; 2], CellSet<W>), Error> {
        let [first, second] = [self.read_cell()?, self.read_cell()?];
        let pair = CellSet::from_cell(first) | CellSet::from_cell(second);
        ensure(first != second && !pair.intersects(*paired_cells), "a cell is in two pairs")?;
        *paired_cells = *paired_cells | pair;
        Ok(([first, second], pair))
    }

    fn read_set(&mut self) -> Result<CellSet<W>, Error> {
        (0..self.reader.read_number()?).map(|_| self.read_cell()).collect()
    }

    #[inline(always)]
    fn read_cell(&mut self) -> Result<usize, Error> {
        let cell = self.reader.read_number()?;
        self.validate_cell(cell)
    }

    fn validate_cell(&self, cell: usize) -> Result<usize, Error> {
        ensure(cell < self.board.geometry.area(), "a cell is off the board").map(|()| cell)
    }
}
