//! Builds a book from the steps of a proof, which the verifier reports in post-order.
//!
//! The book retains the moves that are most expensive to search again. A move's *weight* estimates
//! that cost: it is the number of the loser's unforced replies in its subtree.

use super::format;
use crate::bits::BitSet;
use crate::game::{CellSet, Rules};
use crate::solver::Encoder;
use std::collections::HashMap;
use std::io;

/// A reference to a finished step. A step of weight 0 has only forcing moves, and is not stored.
#[derive(Clone, Copy, Default)]
struct StepRef {
    weight: u32,
    /// The index into `BookBuilder::moves` or `BookBuilder::replies`, depending on the side to move.
    index: u32,
    /// The symmetry that maps the stored cells to this step's cells.
    symmetry: u8,
}

struct Move {
    cell: u16,
    replies: u32,
}

/// A set of replies with the same winning response.
struct Branch {
    replies: CellSet,
    response: StepRef,
}

/// Accumulates the steps of a proof that the first player wins from the empty board.
pub struct BookBuilder {
    rules: Rules,
    symmetries: Vec<Vec<u16>>,
    moves: Vec<Move>,
    replies: Vec<Box<[Branch]>>,
    /// The finished steps whose parent step is not finished.
    pending_branches: Vec<Branch>,
    /// The steps of nonzero weight that a reference can name, sorted by step number.
    lemmas: Vec<(usize, StepRef)>,
    step_count: usize,
    root_move: Option<usize>,
}

impl BookBuilder {
    /// Creates a builder for `rules` with no steps.
    pub fn new(rules: Rules) -> Self {
        let (moves, replies, pending_branches, lemmas) = Default::default();
        let symmetries = rules.compute_symmetries();
        Self {
            rules,
            symmetries,
            moves,
            replies,
            pending_branches,
            lemmas,
            step_count: 0,
            root_move: None,
        }
    }

    /// Adds a reference to the step that finished `steps_back` steps before the last, mapped by
    /// `symmetry`.
    pub fn add_reference(&mut self, steps_back: usize, symmetry: usize) {
        let search_result =
            self.lemmas.binary_search_by_key(&(self.step_count - 1 - steps_back), |lemma| lemma.0);
        let step = search_result.map_or(StepRef::default(), |index| {
            let original = self.lemmas[index].1;
            StepRef {
                symmetry: self.compose_symmetries(symmetry, original.symmetry.into()),
                ..original
            }
        });
        self.pending_branches.push(Branch { replies: CellSet::EMPTY, response: step });
    }

    /// Adds the winner's move at `cell`. Its child step must precede it, unless `completes_line`.
    pub fn add_winner_move(&mut self, cell: usize, completes_line: bool) {
        let child = if completes_line { StepRef::default() } else { self.pop_last_step() };
        let index = self.moves.len() as u32;
        if child.weight > 0 {
            let images = &self.symmetries[usize::from(child.symmetry)];
            let stored_cell = images.iter().position(|&image| usize::from(image) == cell);
            let cell = stored_cell.expect("a symmetry is a permutation of the cells") as u16;
            self.moves.push(Move { cell, replies: child.index });
        }
        self.finish_step(StepRef { index, ..child });
        self.root_move = Some(cell);
    }

    /// Adds a pass by the winner. A pass is not a legal move, so the book omits its subtree.
    pub fn add_winner_pass(&mut self) {
        self.pop_last_step();
        self.finish_step(StepRef::default());
        self.root_move = None;
    }

    /// Records that the last step refutes the loser's moves in the bit set `replies`.
    pub fn set_refuted_replies(&mut self, replies: [u64; 7]) {
        if let Some(last_branch) = self.pending_branches.last_mut() {
            last_branch.replies = BitSet(replies);
        }
    }

    /// Adds a node of the loser whose children are the last `branch_count` steps. A move outside
    /// `refuted_moves` is equivalent to a pass. If the winner has a threat, a move outside `blocks`
    /// loses immediately.
    pub fn add_loser_node(
        &mut self,
        branch_count: usize,
        refuted_moves: [u64; 7],
        blocks: Option<[u64; 7]>,
    ) {
        let mut branches =
            self.pending_branches.split_off(self.pending_branches.len() - branch_count);
        let unforced_reply_count = if blocks.is_some() { 0 } else { branches.len() as u32 };
        let weights = branches.iter().map(|branch| branch.response.weight);
        let weight = weights.fold(unforced_reply_count, u32::saturating_add);
        // Assign each reply to the lowest-weight branch that refutes it. Every branch refutes a
        // pass.
        branches.sort_by_key(|branch| branch.response.weight);
        let all_cells: CellSet = (0..self.rules.cell_count()).collect();
        let mut remaining_replies = blocks.map_or(all_cells, BitSet);
        for branch in &mut branches {
            branch.replies =
                (branch.replies | (all_cells - BitSet(refuted_moves))) & remaining_replies;
            remaining_replies -= branch.replies;
        }
        branches.retain(|branch| branch.response.weight > 0 && !branch.replies.is_empty());
        let index = self.replies.len() as u32;
        if weight > 0 {
            self.replies.push(branches.into());
        }
        self.finish_step(StepRef { weight, index, symmetry: 0 });
    }

    /// Returns the largest book of at most `max_bytes` bytes, and its move count. Returns `None`
    /// if the first move does not fit, or if the proof does not start with a move.
    pub fn build_book(&self, max_bytes: usize) -> Option<(Vec<u8>, usize)> {
        let (mut rejected_weight, mut min_weight) = (0, u32::MAX);
        while min_weight - rejected_weight > 1 {
            let middle = rejected_weight.midpoint(min_weight);
            match self.serialize(middle, max_bytes) {
                Some(_) => min_weight = middle,
                None => rejected_weight = middle,
            }
        }
        self.serialize(min_weight, max_bytes)
    }

    fn serialize(&self, min_weight: u32, max_bytes: usize) -> Option<(Vec<u8>, usize)> {
        let bytes = format::format_header(self.rules).into_bytes();
        let mut writer = BookWriter {
            builder: self,
            min_weight,
            max_bytes,
            bytes,
            entry_offsets: HashMap::new(),
        };
        let (first_move, root_step) = (self.root_move?, self.pending_branches.last()?.response);
        // The first step cannot be a reference, so its symmetry is the identity.
        let branches = match root_step.weight {
            0 => &[][..],
            _ => &self.replies[self.moves[root_step.index as usize].replies as usize],
        };
        writer.write_entry(first_move, branches).ok()?;
        Some((writer.bytes, writer.entry_offsets.len() + 1))
    }

    fn pop_last_step(&mut self) -> StepRef {
        self.pending_branches.pop().map_or(StepRef::default(), |last_branch| last_branch.response)
    }

    fn finish_step(&mut self, step: StepRef) {
        if step.weight > 0 {
            self.lemmas.push((self.step_count, step));
        }
        self.step_count += 1;
        self.pending_branches.push(Branch { replies: CellSet::EMPTY, response: step });
    }

    /// Returns the index of the symmetry that applies `first_symmetry` and then `second_symmetry`.
    fn compose_symmetries(&self, second_symmetry: usize, first_symmetry: usize) -> u8 {
        let composition = self.symmetries[first_symmetry]
            .iter()
            .map(|&cell| self.symmetries[second_symmetry][usize::from(cell)]);
        let search_result = self
            .symmetries
            .iter()
            .position(|symmetry| symmetry.iter().copied().eq(composition.clone()));
        search_result.expect("the symmetries are a group") as u8
    }
}

/// Serializes the moves whose weight is at least `min_weight`.
struct BookWriter<'a> {
    builder: &'a BookBuilder,
    min_weight: u32,
    max_bytes: usize,
    bytes: Vec<u8>,
    /// The byte offset of each written entry, by move index.
    entry_offsets: HashMap<u32, usize>,
}

impl BookWriter<'_> {
    fn write_entry(&mut self, cell: usize, branches: &[Branch]) -> io::Result<()> {
        let (builder, area, min_weight) =
            (self.builder, self.builder.rules.cell_count(), self.min_weight);
        let retained_branches =
            branches.iter().filter(|branch| branch.response.weight >= min_weight);
        Encoder(&mut self.bytes).write_number(cell)?;
        Encoder(&mut self.bytes).write_number(retained_branches.clone().count())?;
        for &Branch { replies, response } in retained_branches {
            let (offset, encoder) =
                (self.entry_offsets.get(&response.index), &mut Encoder(&mut self.bytes));
            format::write_replies(encoder, area, replies)?;
            format::write_target(encoder, area, offset.copied(), response.symmetry.into())?;
            if offset.is_none() {
                self.entry_offsets.insert(response.index, self.bytes.len());
                let Move { cell, replies } = builder.moves[response.index as usize];
                self.write_entry(cell.into(), &builder.replies[replies as usize])?;
            }
        }
        if self.bytes.len() > self.max_bytes {
            return Err(io::ErrorKind::FileTooLarge.into());
        }
        Ok(())
    }
}
