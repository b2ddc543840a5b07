//! Pairing as bipartite matching. Overlapping collinear lines form a *group*, and one pair from
//! their common cells, the *core*, blocks them all. Augmenting paths find a maximum matching of two
//! core cells per group, so a failure yields the *deficiency* (the number of missing cells) and the
//! contested cells. Only the grouping is heuristic; `regrouping` optimizes it.
//!
//! ```text
//! a row, k = 5    a b c d e f g h
//! one group             d e          the core of all four lines
//! two groups        b c d e          the core of the first two
//!                       d e f g      and of the last two
//! ```

use crate::bits::BitSet;
use std::ops::Range;

#[derive(Clone, Copy)]
pub struct Group<const C: usize> {
    /// The union and the intersection of the free cells of the group's lines.
    pub span: BitSet<C>,
    pub core: BitSet<C>,
    /// The core cells matched to this group: at most two, disjoint from those of other groups.
    pub matched_cells: BitSet<C>,
    /// The index range of the group's lines, in insertion order.
    start: u16,
    end: u16,
    /// Whether `extract_kernel` kept the group in the kernel.
    pub is_in_kernel: bool,
}

impl<const C: usize> Group<C> {
    #[inline(always)]
    pub fn line_range(&self) -> Range<usize> {
        self.start.into()..self.end.into()
    }
}

/// A node of the augmenting-path search: a group, and the cell that it would release to its parent.
#[derive(Clone, Copy)]
struct PathNode {
    group: u16,
    cell: u16,
    parent_index: u16,
}

pub struct Matching<const C: usize> {
    pub groups: Vec<Group<C>>,
    /// The total number of cells that the groups are missing. If 0, the matching is a pairing.
    pub deficiency: usize,
    /// The cells reachable by alternating paths from the deficient groups.
    pub contested: BitSet<C>,
    /// The free cells of each line, and their union.
    gaps: Vec<BitSet<C>>,
    cells: BitSet<C>,
    /// The unmatched cells, and the group index of each matched cell.
    unmatched_cells: BitSet<C>,
    owners: [[u16; 64]; C],
    queue: Vec<PathNode>,
    /// A copy of `groups`, restored if `try_split` rejects a change.
    saved_groups: Vec<Group<C>>,
}

impl<const C: usize> Matching<C> {
    pub fn new() -> Self {
        Self {
            groups: Vec::new(),
            deficiency: 0,
            contested: BitSet::EMPTY,
            gaps: Vec::new(),
            cells: BitSet::EMPTY,
            unmatched_cells: BitSet::EMPTY,
            owners: [[0; 64]; C],
            queue: Vec::new(),
            saved_groups: Vec::new(),
        }
    }

    /// Groups and matches `lines`, each given as its free cells (at least two) and whether it must
    /// start a group. Any other line joins the previous group if the core keeps two cells.
    #[inline(always)]
    pub fn match_lines(&mut self, lines: impl Iterator<Item = (BitSet<C>, bool)>) {
        self.groups.clear();
        self.gaps.clear();
        for (gaps, starts_group) in lines {
            debug_assert!(gaps.len() >= 2, "every line has room for a pair");
            let start = self.gaps.len() as u16;
            self.gaps.push(gaps);
            match self.groups.last_mut() {
                Some(last_group) if ((last_group.core & gaps).len() >= 2) & !starts_group => {
                    (last_group.span, last_group.core, last_group.end) =
                        (last_group.span | gaps, last_group.core & gaps, start + 1);
                }
                _ => self.groups.push(Group {
                    span: gaps,
                    core: gaps,
                    matched_cells: BitSet::EMPTY,
                    start,
                    end: start + 1,
                    is_in_kernel: false,
                }),
            }
        }
        // Initially match each group to cells that lie in no other core.
        let (mut cells, mut covered_once, mut covered_twice) =
            (BitSet::EMPTY, BitSet::EMPTY, BitSet::EMPTY);
        for group in &self.groups {
            cells |= group.span;
            covered_twice |= covered_once & group.core;
            covered_once |= group.core;
        }
        self.cells = cells;
        for group in &mut self.groups {
            group.matched_cells = (group.core - covered_twice).take_first_two();
        }
        self.maximize_matching();
    }

    /// Returns the cells common to the lines in `line_range`.
    #[inline(always)]
    pub fn compute_core(&self, line_range: Range<usize>) -> BitSet<C> {
        self.gaps[line_range].iter().fold(self.cells, |core, &gaps| core & gaps)
    }

    #[inline(always)]
    pub fn is_contested(&self, group: &Group<C>) -> bool {
        (group.core - self.contested).is_empty()
    }

    /// Returns the cells in the cores of at least one, two, three and four contested groups.
    #[inline(always)]
    pub fn compute_contention(&self) -> [BitSet<C>; 4] {
        let [mut at_least_one, mut at_least_two, mut at_least_three, mut at_least_four] =
            [BitSet::EMPTY; 4];
        for group in &self.groups {
            let core = if self.is_contested(group) { group.core } else { BitSet::EMPTY };
            at_least_four |= at_least_three & core;
            at_least_three |= at_least_two & core;
            at_least_two |= at_least_one & core;
            at_least_one |= core;
        }
        [at_least_one, at_least_two, at_least_three, at_least_four]
    }

    /// Returns the cells that are unmatched, or that an alternating path can release.
    #[inline(always)]
    pub fn find_reachable_cells(&self) -> BitSet<C> {
        let mut cells = self.unmatched_cells;
        loop {
            let previous_cells = cells;
            for group in &self.groups {
                cells |= if (group.core & cells).is_empty() {
                    BitSet::EMPTY
                } else {
                    group.matched_cells
                };
            }
            if cells == previous_cells {
                return cells;
            }
        }
    }

    /// Regroups the lines of one or two adjacent `groups` into two groups split at `split_index`,
    /// or into one if that is `None`. Keeps the change, and returns `true`, only if the deficiency
    /// is below `deficiency_limit`. Each new core must have at least two cells.
    #[inline(always)]
    pub fn try_split(
        &mut self,
        groups: Range<usize>,
        split_index: Option<usize>,
        deficiency_limit: usize,
    ) -> bool {
        let previous_state = (self.deficiency, self.unmatched_cells, self.contested, self.owners);
        self.saved_groups.clone_from(&self.groups);
        let (first_group, last_group) = (self.groups[groups.start], self.groups[groups.end - 1]);
        let (start, end) = (first_group.line_range().start, last_group.line_range().end);
        let head = self.create_group(start..split_index.unwrap_or(end), first_group.matched_cells);
        self.groups[groups.start] = head;
        match split_index.map(|split_index| {
            self.create_group(split_index..end, last_group.matched_cells - head.matched_cells)
        }) {
            Some(tail) if groups.len() == 1 => self.groups.insert(groups.end, tail),
            Some(tail) => self.groups[groups.start + 1] = tail,
            None => drop(self.groups.remove(groups.start + 1)),
        }
        self.maximize_matching();
        if self.deficiency < deficiency_limit {
            return true;
        }
        std::mem::swap(&mut self.groups, &mut self.saved_groups);
        (self.deficiency, self.unmatched_cells, self.contested, self.owners) = previous_state;
        false
    }

    /// Marks as kernel groups the deficient groups, and transitively each group that cannot be
    /// matched outside the kernel's lines. Returns the cells of those lines. The matched cells of
    /// kernel groups are invalid afterwards.
    #[inline(always)]
    pub fn extract_kernel(&mut self) -> BitSet<C> {
        let mut cells = BitSet::EMPTY;
        let mut is_growing = true;
        while std::mem::take(&mut is_growing) {
            for index in 0..self.groups.len() {
                let group = &self.groups[index];
                if group.is_in_kernel
                    || (group.matched_cells - cells).len() == 2
                    || self.try_rematch_outside(index, cells)
                {
                    continue;
                }
                self.groups[index].is_in_kernel = true;
                cells |= self.groups[index].span;
                is_growing = true;
            }
        }
        cells
    }

    /// Tries to match group `index` to two cells outside `excluded_cells`, and returns whether it
    /// succeeded.
    #[inline(always)]
    fn try_rematch_outside(&mut self, index: usize, excluded_cells: BitSet<C>) -> bool {
        let group = &mut self.groups[index];
        if (group.core - excluded_cells - self.contested).len() < 2 {
            return false;
        }
        group.matched_cells -= excluded_cells;
        self.unmatched_cells -= excluded_cells;
        for _ in group.matched_cells.len()..2 {
            if self.augment_matching(index, excluded_cells | self.contested).is_err() {
                return false;
            }
        }
        true
    }

    #[inline(always)]
    fn create_group(&self, line_range: Range<usize>, matched_cells: BitSet<C>) -> Group<C> {
        let span =
            self.gaps[line_range.clone()].iter().fold(BitSet::EMPTY, |span, &gaps| span | gaps);
        let (start, end, core) =
            (line_range.start as u16, line_range.end as u16, self.compute_core(line_range));
        Group { span, core, matched_cells: matched_cells & core, start, end, is_in_kernel: false }
    }

    /// Extends the matching to a maximum one, and updates `deficiency` and `contested`.
    #[inline(always)]
    fn maximize_matching(&mut self) {
        let mut unmatched_cells = self.cells;
        for (index, group) in self.groups.iter().enumerate() {
            unmatched_cells -= group.matched_cells;
            if let (Some(first_cell), Some(last_cell)) =
                (group.matched_cells.first(), group.matched_cells.last())
            {
                self.owners.as_flattened_mut()[first_cell] = index as u16;
                self.owners.as_flattened_mut()[last_cell] = index as u16;
            }
        }
        (self.unmatched_cells, self.contested, self.deficiency) =
            (unmatched_cells, BitSet::EMPTY, 0);
        for index in 0..self.groups.len() {
            for _ in self.groups[index].matched_cells.len()..2 {
                if let Err(visited) = self.augment_matching(index, self.contested) {
                    self.contested = visited;
                    self.deficiency += 1;
                }
            }
        }
    }

    /// Matches one more cell to group `group_index`, by breadth-first search for an augmenting path
    /// that avoids `visited`. On failure, returns `visited` plus the newly visited cells.
    #[inline(always)]
    fn augment_matching(
        &mut self,
        group_index: usize,
        mut visited: BitSet<C>,
    ) -> Result<(), BitSet<C>> {
        if let Some(cell) = (self.groups[group_index].core & self.unmatched_cells).first() {
            self.unmatched_cells = self.unmatched_cells.without(cell);
            self.assign_cell(group_index, cell);
            return Ok(());
        }
        self.queue.clear();
        self.queue.push(PathNode { group: group_index as u16, cell: 0, parent_index: 0 });
        visited |= self.groups[group_index].matched_cells;
        let mut index = 0;
        while let Some(path_node) = self.queue.get(index) {
            let candidate_cells = self.groups[usize::from(path_node.group)].core;
            while let Some(cell) = (candidate_cells - visited).first() {
                let group = self.owners.as_flattened()[cell];
                let Group { core, matched_cells, .. } = self.groups[usize::from(group)];
                debug_assert!(matched_cells.contains(cell), "owner of cell {cell} is stale");
                visited |= matched_cells;
                self.queue.push(PathNode { group, cell: cell as u16, parent_index: index as u16 });
                if let Some(unmatched_cell) = (core & self.unmatched_cells).first() {
                    self.flip_augmenting_path(unmatched_cell);
                    return Ok(());
                }
            }
            index += 1;
        }
        Err(visited)
    }

    /// Assigns the unmatched `cell` to the last group in `queue`, and reassigns cells back to the
    /// root.
    #[inline(always)]
    fn flip_augmenting_path(&mut self, mut cell: usize) {
        self.unmatched_cells = self.unmatched_cells.without(cell);
        let mut index = self.queue.len() - 1;
        loop {
            let path_node = self.queue[index];
            let group = usize::from(path_node.group);
            self.assign_cell(group, cell);
            if index == 0 {
                return;
            }
            (cell, index) = (path_node.cell.into(), path_node.parent_index.into());
            self.groups[group].matched_cells = self.groups[group].matched_cells.without(cell);
        }
    }

    #[inline(always)]
    fn assign_cell(&mut self, group: usize, cell: usize) {
        self.groups[group].matched_cells = self.groups[group].matched_cells.with(cell);
        self.owners.as_flattened_mut()[cell] = group as u16;
    }
}
