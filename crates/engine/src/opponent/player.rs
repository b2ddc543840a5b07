//! The public interface of the computer player.

use super::book::{Book, BookEntry};
use super::choice::{Basis, Choice, Estimate};
use super::full_strength::FullStrengthPlayer;
use super::level::Level;
use super::out_of_book;
use super::weakened::WeakenedPlayer;
use crate::alpha_beta::SearchTables;
use crate::game::{Error, Outcome, Position, Rules, Side};
use crate::limits::{Limits, SearchMonitor};
use crate::solver::Solver;
use std::fmt;
use std::time::Duration;

/// The fraction of the limits for proving a win. The remainder is reserved for a heuristic search.
const PROOF_TIME_FRACTION: f64 = 0.85;

/// A computer player for any m,n,k game.
///
/// ```
/// use noughts_engine::{Level, Limits, Opponent, Position};
///
/// let position: Position = "xx./o../...".parse()?;
/// let choice = Opponent::new(Level::Perfect, 7).choose(&position, &Limits::none());
/// assert_eq!(choice.map(|choice| choice.cell), Some("c3".parse()?));
/// # Ok::<(), noughts_engine::Error>(())
/// ```
pub struct Opponent {
    level: Level,
    rng: fastrand::Rng,
    solver: Solver,
    tables: SearchTables,
    with_book: Option<&'static Book>,
    proof_timeout: Option<Duration>,
}

impl fmt::Debug for Opponent {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Opponent").field("level", &self.level).finish_non_exhaustive()
    }
}

impl Opponent {
    /// Creates a player of strength `level`. `seed` breaks ties between equal moves. Games with the
    /// same `seed` are reproducible under a node limit, but not under a time limit.
    pub fn new(level: Level, seed: u64) -> Self {
        let solver = Solver::new().memory(128 << 20);
        let (rng, tables) = (fastrand::Rng::with_seed(seed), SearchTables::default());
        Self { level, rng, solver, tables, with_book: None, proof_timeout: None }
    }

    /// Replaces the default solver (128 MiB, one thread) with `solver`. The heuristic search uses
    /// an additional 6 MiB.
    #[must_use]
    pub fn solver(self, solver: Solver) -> Self {
        Self { solver, ..self }
    }

    /// Sets the opening book of the perfect level. Past the book, proving a move may take
    /// `proof_timeout`, regardless of the time and node limits. If that is `None`, the limits
    /// apply.
    #[doc(hidden)]
    #[must_use]
    pub fn with_book(self, book: &'static Book, proof_timeout: Option<Duration>) -> Self {
        Self { with_book: Some(book), proof_timeout, ..self }
    }

    /// Chooses a move in `position` within `limits`. Returns `None` if the game is over. Without a
    /// limit, the perfect level searches until it solves the position, which is infeasible on a
    /// large board.
    pub fn choose(&mut self, position: &Position, limits: &Limits) -> Option<Choice> {
        let monitor = SearchMonitor::start(limits);
        if position.outcome().is_some() {
            return None;
        }
        if self.level == Level::Perfect {
            return Some(self.choose_at_full_strength(position, &monitor));
        }
        let mut player =
            WeakenedPlayer { level: self.level, rng: &mut self.rng, solver: &mut self.solver };
        let cell = position.rules().get_cell_at(player.choose_move(position, &monitor));
        Some(Choice { cell, basis: Basis::Casual })
    }

    /// Like [`Opponent::choose`], for a position whose stone counts need not be balanced, such as a
    /// handicap game or a puzzle. `marks` is in row-major order.
    ///
    /// # Errors
    ///
    /// If `marks` is not a valid board for `rules`.
    pub fn choose_in_setup(
        &mut self,
        rules: Rules,
        marks: &[Option<Side>],
        mover: Side,
        limits: &Limits,
    ) -> Result<Option<Choice>, Error> {
        Ok(self.choose(&Position::from_setup(rules, marks, mover)?, limits))
    }

    /// Evaluates `position` by heuristic search. Returns `None` if the game is over. Set a time or
    /// node limit in `limits`, or the search may not finish.
    pub fn estimate(&mut self, position: &Position, limits: &Limits) -> Option<Estimate> {
        let monitor = SearchMonitor::start(limits);
        if position.outcome().is_some() {
            return None;
        }
        Some(self.as_full_strength_player().estimate_with_verification(position, &monitor))
    }

    fn choose_at_full_strength(&mut self, position: &Position, monitor: &SearchMonitor) -> Choice {
        let create_winning_choice = |index: usize| Choice {
            cell: position.rules().get_cell_at(index),
            basis: Basis::Proved { outcome: Outcome::Win(position.turn()), plies: None },
        };
        let proven_move =
            match self.with_book.map_or(BookEntry::NotFound, |book| book.probe(position)) {
                BookEntry::WinningMove(index) => return create_winning_choice(index),
                BookEntry::PastLeaf => self.prove_out_of_book_win(position, monitor),
                BookEntry::NotFound => None,
            };
        // The remaining budget may suffice to find a shorter win.
        let choice = self.as_full_strength_player().choose_move(position, monitor);
        match (proven_move, &choice.basis) {
            (Some(index), Basis::Estimated(_)) => create_winning_choice(index),
            _ => choice,
        }
    }

    fn prove_out_of_book_win(
        &mut self,
        position: &Position,
        monitor: &SearchMonitor,
    ) -> Option<usize> {
        let proof_meter = SearchMonitor::start(&match self.proof_timeout {
            Some(proof_timeout) => {
                monitor.get_remaining_limits().without_time_and_nodes().time(proof_timeout)
            }
            None => monitor.get_remaining_limits().scale_by(PROOF_TIME_FRACTION),
        });
        let proven_move = out_of_book::prove_winning_move(
            &mut self.as_full_strength_player(),
            position,
            &proof_meter,
        );
        monitor.add_nodes(proof_meter.get_node_count());
        proven_move
    }

    pub(super) fn as_full_strength_player(&mut self) -> FullStrengthPlayer<'_> {
        FullStrengthPlayer {
            rng: &mut self.rng,
            solver: &mut self.solver,
            tables: &mut self.tables,
        }
    }
}
