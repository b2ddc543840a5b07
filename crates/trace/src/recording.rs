//! A complete search, stored as one record per visited node, from which any step can be
//! reconstructed.
//!
//! The first step of a node is its entry. A leaf or a transposition table hit then has one more
//! step. Any other node has the steps of each child, each followed by an undo, then an optional
//! cutoff, and a return.

use super::arithmetic::{Term, format_equation};
use super::comparison::{MinimaxContrast, compare_with_minimax};
use super::expectiminimax::StochasticGame;
use super::number::Bound;
use super::problem::SearchProblem;
use super::search::{
    MAX_RECORDED_NODE_COUNT, NodeLimitExceeded, Summary, is_better, run_search, summarise_search,
};
use noughts_engine::textbook::{Event, Game, Player};

#[derive(Clone, Copy, Default)]
pub(super) struct Visit {
    pub move_id: u32,
    /// The steps at which the search enters the node and returns from it.
    pub entry_step: u32,
    pub return_step: u32,
    /// The index of the first visit after this node's subtree.
    subtree_end: u32,
    /// α and β on entry.
    pub window: [f64; 2],
    pub value: f64,
    /// The parent's window after this move is undone.
    pub parent_window: [f64; 2],
    pub bound: Bound,
    /// The probability of the move, if the parent is a chance node.
    pub probability: Option<f64>,
    pub is_table_hit: bool,
    /// The number of moves that a cutoff at this node skips.
    pub skipped_move_count: u16,
}

impl Visit {
    pub fn contains_step(&self, step: u32) -> bool {
        (self.entry_step..=self.return_step).contains(&step)
    }

    pub fn get_cutoff_step(&self) -> Option<u32> {
        (self.skipped_move_count > 0).then(|| self.return_step - 1)
    }
}

pub struct Recording {
    pub problem: SearchProblem,
    pub summary: Summary,
    /// For expectimax, the result of minimax on the same problem.
    pub minimax_contrast: Option<MinimaxContrast>,
    /// In pre-order.
    pub(super) visits: Vec<Visit>,
    /// The indices of the visits with a cutoff, in step order.
    pub(super) cutoff_visits: Vec<u32>,
}

impl Recording {
    /// Runs and records the search. Fails if it visits more than `MAX_RECORDED_NODE_COUNT` nodes.
    pub fn new(mut problem: SearchProblem) -> Result<Self, NodeLimitExceeded> {
        // Counting first avoids allocating for a search that exceeds the limit.
        let summary = summarise_search(&mut problem, MAX_RECORDED_NODE_COUNT)?;
        let mut recorder = Recorder {
            replica: problem.clone_with_options(problem.options),
            visits: Vec::with_capacity(summary.node_count as usize),
            cutoff_visits: Vec::new(),
            frames: Vec::new(),
            step: 0,
        };
        run_search(&mut problem, MAX_RECORDED_NODE_COUNT, &mut |event| {
            recorder.handle_event(event)
        })?;
        Ok(Self {
            minimax_contrast: compare_with_minimax(&problem, &summary),
            problem,
            summary,
            visits: recorder.visits,
            cutoff_visits: recorder.cutoff_visits,
        })
    }

    pub fn get_last_step(&self) -> u32 {
        self.visits[0].return_step
    }

    /// Iterates over the child visits of `visit`, in search order.
    pub(super) fn iter_children(&self, visit: usize) -> impl Iterator<Item = usize> {
        let is_in_subtree = move |&child: &usize| child < self.visits[visit].subtree_end as usize;
        std::iter::successors(Some(visit + 1).filter(is_in_subtree), move |&child| {
            Some(self.visits[child].subtree_end as usize).filter(is_in_subtree)
        })
    }

    pub(super) fn find_child(&self, visit: usize, move_id: u32) -> Option<usize> {
        self.iter_children(visit).find(|&child| self.visits[child].move_id == move_id)
    }

    /// Iterates over the children of `visit` that returned before `step`.
    pub(super) fn iter_finished_children(
        &self,
        visit: usize,
        step: u32,
    ) -> impl Iterator<Item = usize> {
        self.iter_children(visit).take_while(move |&child| self.visits[child].return_step < step)
    }

    /// Returns the first child with the best value for `player`, among those finished before
    /// `step`.
    pub(super) fn find_best_child(&self, visit: usize, player: Player, step: u32) -> Option<usize> {
        self.iter_finished_children(visit, step).reduce(|best, child| {
            let improves = is_better(player, self.visits[child].value, self.visits[best].value);
            if improves { child } else { best }
        })
    }

    pub(super) fn get_window_at(&self, visit: usize, step: u32) -> [f64; 2] {
        let last_child = self.iter_finished_children(visit, step).last();
        last_child.map_or(self.visits[visit].window, |child| self.visits[child].parent_window)
    }

    /// Returns the outcomes of the current node, with the values that `visit` has received before
    /// `step`. There are none unless it is a chance node.
    pub(super) fn list_terms(&self, visit: Option<usize>, step: u32) -> Vec<Term> {
        let outcomes = self.problem.list_outcomes().unwrap_or_default().into_iter();
        let terms = outcomes.map(|(move_id, probability)| {
            let child = visit.and_then(|visit| self.find_child(visit, move_id));
            let finished_child = child.filter(|&child| self.visits[child].return_step < step);
            Term { probability, value: finished_child.map(|child| self.visits[child].value) }
        });
        terms.collect()
    }

    /// Formats the arithmetic of the current node, which must be the chance node of `visit`.
    pub(super) fn format_arithmetic(&self, visit: usize) -> String {
        let terms = self.list_terms(Some(visit), u32::MAX);
        format_equation(&terms, self.problem.has_explicit_probabilities())
    }
}

/// The state of a node on the current search path.
struct Frame {
    visit: usize,
    searched_move_count: usize,
    /// The bounds on the node's minimax value that its searched children imply.
    lower_bound: f64,
    upper_bound: f64,
    /// At a chance node, each move and its probability.
    outcomes: Option<Vec<(u32, f64)>>,
}

struct Recorder {
    /// A copy that replays the moves, since the search borrows the original mutably.
    replica: SearchProblem,
    visits: Vec<Visit>,
    cutoff_visits: Vec<u32>,
    frames: Vec<Frame>,
    step: u32,
}

impl Recorder {
    fn handle_event(&mut self, event: Event<u32>) {
        match event {
            Event::Try(move_id) => self.replica.make(move_id),
            Event::Enter { alpha, beta } => self.record_entry([alpha, beta]),
            Event::Undo { choice: move_id, alpha, beta, .. } => {
                self.record_undo(move_id, [alpha, beta])
            }
            Event::CutOff => self.record_cutoff(),
            Event::Leaf(score) => self.record_return(score, Some((score, score))),
            Event::Recall { value, least: lower_bound, most: upper_bound } => {
                let visit = self.get_current_frame().visit;
                self.visits[visit].is_table_hit = true;
                self.record_return(value, Some((lower_bound, upper_bound)));
            }
            Event::Return(value) => {
                let is_chance_node = self.get_current_frame().outcomes.is_some();
                self.record_return(value, is_chance_node.then_some((value, value)));
            }
            _ => {}
        }
    }

    fn get_current_frame(&mut self) -> &mut Frame {
        self.frames.last_mut().expect("a search reports only on nodes that it has entered")
    }

    fn allocate_step(&mut self) -> u32 {
        self.step += 1;
        self.step - 1
    }

    fn is_maximising(&self) -> bool {
        self.replica.player() == Player::Max
    }

    fn record_entry(&mut self, window: [f64; 2]) {
        let worst_value = if self.is_maximising() { f64::NEG_INFINITY } else { f64::INFINITY };
        let move_id = self.replica.last_move().unwrap_or(0);
        let parent_outcomes = self.frames.last().and_then(|parent| parent.outcomes.as_ref());
        let outcome = parent_outcomes.into_iter().flatten().find(|(other, _)| *other == move_id);
        let probability = outcome.map(|&(_, probability)| probability);
        self.frames.push(Frame {
            visit: self.visits.len(),
            searched_move_count: 0,
            lower_bound: worst_value,
            upper_bound: worst_value,
            outcomes: self.replica.list_outcomes(),
        });
        let entry_step = self.allocate_step();
        self.visits.push(Visit { move_id, entry_step, window, probability, ..Visit::default() });
    }

    fn record_undo(&mut self, move_id: u32, window: [f64; 2]) {
        self.replica.undo(move_id);
        let Some(child) = self.frames.pop() else { return };
        self.visits[child.visit].parent_window = window;
        let select_better = if self.is_maximising() { f64::max } else { f64::min };
        let parent = self.get_current_frame();
        parent.lower_bound = select_better(parent.lower_bound, child.lower_bound);
        parent.upper_bound = select_better(parent.upper_bound, child.upper_bound);
        parent.searched_move_count += 1;
        self.allocate_step();
    }

    fn record_cutoff(&mut self) {
        let skipped_move_count =
            self.replica.list_display_moves().len() - self.get_current_frame().searched_move_count;
        // A cutoff after the last move skips nothing, so it is not a step.
        if skipped_move_count == 0 {
            return;
        }
        if self.is_maximising() {
            self.get_current_frame().upper_bound = f64::INFINITY;
        } else {
            self.get_current_frame().lower_bound = f64::NEG_INFINITY;
        }
        let visit = self.get_current_frame().visit;
        self.visits[visit].skipped_move_count = skipped_move_count as u16;
        self.cutoff_visits.push(visit as u32);
        self.allocate_step();
    }

    /// Records that the current node returns `value`. `value_bounds` is the range of its minimax
    /// value, for a leaf, a chance node or a transposition table hit.
    fn record_return(&mut self, value: f64, value_bounds: Option<(f64, f64)>) {
        let (return_step, subtree_end) = (self.allocate_step(), self.visits.len() as u32);
        let frame = self.get_current_frame();
        if let Some(range) = value_bounds {
            (frame.lower_bound, frame.upper_bound) = range;
        }
        let bound = if frame.lower_bound == value && frame.upper_bound == value {
            Bound::Exact
        } else if frame.upper_bound <= value {
            Bound::AtMost
        } else {
            Bound::AtLeast
        };
        let visit = frame.visit;
        self.visits[visit] = Visit { return_step, subtree_end, value, bound, ..self.visits[visit] };
    }
}
