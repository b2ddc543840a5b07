//! A family of cell sets, which is always reduced to its minimal sets.
//!
//! The format reduces a family only in `same` and `answers`. Reducing it at once is equivalent: a
//! pair or a block that removes a set also removes its supersets.

use crate::cell_set::CellSet;
use crate::error::{Error, ensure};

/// Nonempty sets, of which none includes another.
#[derive(Default)]
pub struct Family<const W: usize> {
    sets: Vec<CellSet<W>>,
    /// For each chunk of 64 sets and each cell, a mask of the sets that contain the cell.
    sets_by_cell: Vec<[[u64; 64]; W]>,
    /// Scratch space for the indices of the sets that may be subsets of others.
    subset_indices: Vec<usize>,
}

impl<const W: usize> Family<W> {
    /// Fails if one of `sets` is empty.
    pub fn from_sets(sets: Vec<CellSet<W>>) -> Result<Self, Error> {
        let mut family =
            Self { subset_indices: (0..sets.len()).collect(), sets, sets_by_cell: Vec::new() };
        family.remove_supersets()?;
        Ok(family)
    }

    pub fn get_sets(&self) -> &[CellSet<W>] {
        &self.sets
    }

    /// Replaces the sets with those of `other`.
    pub fn assign(&mut self, other: &Self) {
        self.sets.clone_from(&other.sets);
    }

    /// Removes the sets that contain all of `cells`.
    pub fn block(&mut self, cells: CellSet<W>) {
        retain_sets(&mut self.sets, |set| !set.is_superset(cells));
    }

    /// Removes `cells` from each set. Fails if a set becomes empty.
    pub fn remove_cells(&mut self, cells: CellSet<W>) -> Result<(), Error> {
        // An unchanged set was not a subset of another, and the others only shrink.
        self.subset_indices.resize(self.sets.len(), 0);
        let mut changed_count = 0;
        for (index, set) in self.sets.iter_mut().enumerate() {
            self.subset_indices[changed_count] = index;
            changed_count += usize::from(set.intersects(cells));
            *set = *set - cells;
        }
        self.subset_indices.truncate(changed_count);
        self.remove_supersets()
    }

    /// Replaces each set by its image under `map_set`, which must permute the cells.
    pub fn permute_cells(&mut self, map_set: impl Fn(CellSet<W>) -> CellSet<W>) {
        for set in &mut self.sets {
            *set = map_set(*set);
        }
    }

    /// Removes each superset of a set in `subset_indices`. Of equal sets, one is kept.
    fn remove_supersets(&mut self) -> Result<(), Error> {
        let has_empty_set = self.subset_indices.iter().any(|&index| self.sets[index].is_empty());
        ensure(!has_empty_set, "the attacker fills a set")?;
        // From here, an empty set marks one that has been removed.
        for &index in &self.subset_indices {
            let subset = self.sets[index];
            if !subset.is_empty() {
                for set in &mut self.sets {
                    *set = if set.is_superset(subset) { CellSet::EMPTY } else { *set };
                }
                self.sets[index] = subset;
            }
        }
        retain_sets(&mut self.sets, |set| !set.is_empty());
        Ok(())
    }

    /// Returns whether `sets`, which must be distinct, are the sets of this family in any order.
    pub fn has_sets(&self, sets: &[CellSet<W>]) -> bool {
        let contains_set = |(index, set)| self.sets[index] == set || self.sets.contains(&set);
        self.sets.len() == sets.len() && sets.iter().copied().enumerate().all(contains_set)
    }

    /// Returns whether each set contains all three cells of one of `triples`. The family must not
    /// have changed since [`Family::index_cells`].
    pub fn is_covered_by(&self, triples: &[[usize; 3]]) -> bool {
        self.sets.chunks(64).zip(&self.sets_by_cell).all(|(sets, sets_by_cell)| {
            let get_sets = |cell: usize| sets_by_cell.as_flattened()[cell];
            let covered_sets = triples.iter().fold(0, |covered_sets, &[first, second, third]| {
                covered_sets | get_sets(first) & get_sets(second) & get_sets(third)
            });
            covered_sets == u64::MAX >> (64 - sets.len())
        })
    }

    /// Records which sets contain each cell. Returns the undominated cells: those for which no other
    /// cell lies in every set that contains them.
    pub fn index_cells(&mut self) -> CellSet<W> {
        let cells = compute_union(&self.sets);
        let mut intersections = [[cells; 64]; W];
        let intersections = intersections.as_flattened_mut();
        self.sets_by_cell.clear();
        for sets in self.sets.chunks(64) {
            let sets_by_cell = self.sets_by_cell.push_mut([[0; 64]; W]).as_flattened_mut();
            for (index, &set) in sets.iter().enumerate() {
                for cell in set.iter() {
                    intersections[cell] = intersections[cell] & set;
                    sets_by_cell[cell] |= 1 << index;
                }
            }
        }
        let mut undominated_cells = CellSet::EMPTY;
        for cell in cells.iter() {
            let only_cell = CellSet::from_cell(cell);
            let is_undominated = only_cell.is_superset(intersections[cell]);
            undominated_cells =
                undominated_cells | if is_undominated { only_cell } else { CellSet::EMPTY };
        }
        undominated_cells
    }
}

pub fn compute_union<const W: usize>(sets: &[CellSet<W>]) -> CellSet<W> {
    sets.iter().fold(CellSet::EMPTY, |cells, &set| cells | set)
}

/// Like [`Vec::retain`], but with no branch on `predicate`, whose results are unpredictable.
pub fn retain_sets<const W: usize>(
    sets: &mut Vec<CellSet<W>>,
    predicate: impl Fn(CellSet<W>) -> bool,
) {
    let (slice, mut kept_count) = (&mut sets[..], 0);
    for index in 0..slice.len() {
        let set = slice[index];
        slice[kept_count] = set;
        kept_count += usize::from(predicate(set));
    }
    sets.truncate(kept_count);
}
