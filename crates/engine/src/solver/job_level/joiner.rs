//! Joins proofs of the positions after each move into a proof of the parent position.

use super::coordinator::JobCoordinator;
use super::job::{Job, NodePath, RelativeNode, Report, SearchMethod};
use super::job_context::{JobContext, WorkerResources};
use super::validation::can_win_in_one;
use crate::game::{CellSet, Outcome, Position, Side};
use crate::limits::{Limits, SearchMonitor, Stop};
use crate::solver::dfpn::expand::PruningOptions;
use crate::solver::dfpn::node::UNLIMITED;
use crate::solver::portfolio::context::SolverContext;
use crate::solver::portfolio::dispatch::Prover;
use crate::solver::portfolio::query::create_query;
use crate::solver::portfolio::value_search::ValueSearch;
use crate::solver::proof::error::ProofError;
use crate::solver::proof::replies::{Refutation, UnrefutedMoves, WideGeometry, WideNode};
use std::fmt;
use std::io::{Cursor, Write};

/// The memory limit for solving a position that is decided within one move.
const TRIVIAL_MEMORY_BYTES: usize = 1 << 20;

/// A proof of whether one side can force a win from a non-terminal position. A win's proof needs
/// one lemma, and a draw's proof needs two. [`Solver::lemma`](crate::Solver::lemma) creates one for
/// a [`Joiner`].
#[derive(Clone)]
pub struct Lemma {
    position: Position,
    report: Report,
}

impl Lemma {
    /// Returns the side whose win the lemma proves or disproves.
    pub fn attacker(&self) -> Side {
        self.report.path.attacker
    }

    /// Returns whether the attacker can force a win.
    pub fn attacker_wins(&self) -> bool {
        self.report.results[0].attacker_wins
    }

    pub(crate) fn prove_query(
        context: SolverContext,
        proof_memory_bytes: usize,
        position: &Position,
        attacker: Side,
    ) -> Option<Self> {
        let path = NodePath { attacker, moves: Vec::new() };
        let (known_moves, method) = (CellSet::EMPTY.0, SearchMethod::Evaluation);
        let job = Job { path, position: position.clone(), known_moves, method };
        let query_result = context.solve_query(&job.to_query(), u64::MAX, &mut || ())?;
        let (geometry, stop) = (&WideGeometry::new(position.rules()), &Stop::new());
        let mut job_context = JobContext::new(
            WorkerResources { prover: context.prover, geometry, proof_memory_bytes, stop },
            &job,
        );
        job_context.prove_result(RelativeNode::Current, query_result).ok()?;
        Some(Self { position: position.clone(), report: job_context.into_report() })
    }
}

impl fmt::Debug for Lemma {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Lemma")
            .field("position", &self.position)
            .field("attacker", &self.attacker())
            .field("attacker_wins", &self.attacker_wins())
            .finish_non_exhaustive()
    }
}

/// Builds the proof of a position from [`Lemma`]s for the positions one move later. Any solver may
/// prove each lemma, in any order.
///
/// ```
/// use noughts_engine::{Joiner, Limits, Outcome, Position, Solver};
///
/// let position: Position = "x../.o./...".parse()?;
/// let mut joiner = Joiner::new(&position);
/// while let Some((next, attacker)) = joiner.wanted().pop() {
///     joiner.add(Solver::new().lemma(&next, attacker, &Limits::none()).unwrap());
/// }
/// let mut proof = Vec::new();
/// assert_eq!(joiner.write_proof(&mut proof)?, Outcome::Draw);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Joiner {
    coordinator: JobCoordinator,
    /// The moves that no lemma has refuted yet, indexed by attacker.
    unrefuted: [UnrefutedMoves; 2],
    steps: Vec<u8>,
}

impl Joiner {
    /// Creates a joiner for `position`. A position that is terminal, or is decided within one move,
    /// needs no lemma.
    pub fn new(position: &Position) -> Self {
        let coordinator = JobCoordinator::new(position.clone());
        let unrefuted = [Side::X, Side::O].map(|attacker| {
            let node =
                WideNode::new(&coordinator.geometry, create_query(position, attacker, UNLIMITED));
            UnrefutedMoves::new(&coordinator.geometry, &node)
        });
        let mut joiner = Self { coordinator, unrefuted, steps: Vec::new() };
        let is_decided = can_win_in_one(position)
            || position.get_empty_cells().len() == 1
            || unrefuted[0].cells.is_empty();
        if is_decided && position.outcome().is_none() {
            let prover = Prover::new(position.rules(), TRIVIAL_MEMORY_BYTES, PruningOptions::ALL);
            let monitor = SearchMonitor::start(&Limits::none());
            let context = SolverContext { prover: &prover, monitor: &monitor, thread_count: 1 };
            let prove_lemma =
                |attacker| Lemma::prove_query(context, TRIVIAL_MEMORY_BYTES, position, attacker);
            for lemma in [Side::X, Side::O].into_iter().filter_map(prove_lemma) {
                joiner.add(lemma);
            }
        }
        joiner
    }

    /// Returns the position and attacker of each lemma that could still contribute to the proof.
    /// One lemma often makes many others unnecessary. When the list is empty, the proof can be
    /// written.
    pub fn wanted(&self) -> Vec<(Position, Side)> {
        let position = self.coordinator.position();
        let mut value_search = ValueSearch::new(position.clone());
        self.coordinator.copy_results_to(&mut value_search);
        let mut queries = Vec::new();
        for attacker in [Side::X, Side::O]
            .into_iter()
            .filter(|&side| value_search.get_win_status(side).is_none())
        {
            for cell in
                self.unrefuted[attacker as usize].find_canonical_moves(&self.coordinator.geometry)
            {
                let mut next_position = position.clone();
                next_position.play_unchecked(cell);
                queries.push((next_position, attacker));
            }
        }
        queries
    }

    /// Adds a lemma, and returns `true`. Returns `false` and ignores the lemma unless it is for
    /// this joiner's position or for a position one move later.
    pub fn add(&mut self, Lemma { position: lemma_position, mut report }: Lemma) -> bool {
        let (position, attacker) = (self.coordinator.position(), report.path.attacker);
        if lemma_position != *position {
            let Some(cell) = find_move_between(position, &lemma_position) else { return false };
            let result = &mut report.results[0];
            result.node = RelativeNode::AfterMove(cell as u16);
            let refutation = Refutation { cell: Some(cell), zone: result.to_zone() };
            self.unrefuted[attacker as usize]
                .apply_refutation(&self.coordinator.geometry, refutation);
        }
        self.coordinator.accept_report(&report, self.steps.len() as u64);
        self.steps.extend(report.steps);
        true
    }

    /// Writes the proof to `output`, and returns the outcome that it proves.
    ///
    /// # Errors
    ///
    /// [`ProofError::Unfinished`] if [`Joiner::wanted`] is not empty, and [`ProofError::Io`] if
    /// writing fails.
    pub fn write_proof(&self, output: impl Write) -> Result<Outcome, ProofError> {
        self.coordinator.write_proof(Cursor::new(&self.steps), output)
    }
}

impl fmt::Debug for Joiner {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Joiner")
            .field("position", self.coordinator.position())
            .finish_non_exhaustive()
    }
}

/// Returns the cell of the one move that leads from `parent` to `child`, if there is one.
fn find_move_between(parent: &Position, child: &Position) -> Option<usize> {
    let cell = (parent.get_empty_cells() - child.get_empty_cells()).first()?;
    let next_position = parent.after(parent.rules().get_cell_at(cell)).ok()?;
    (next_position == *child).then_some(cell)
}
