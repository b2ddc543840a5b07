//! Solves a batch of positions on several threads.

use crate::interrupt::{self, THREAD_STACK_BYTES};
use crate::position::{Position, to_index};
use noughts_engine::{self as engine, Analysis, Outcome, Side, Solver, Stop};
use pyo3::prelude::*;
use std::sync::Mutex;
use std::time::Duration;
use std::{io, thread};

/// The sentinel for a missing value.
pub const NO_VALUE: i8 = i8::MIN;
/// The table size retained between positions. A larger table costs more in cache misses than it
/// saves.
const MAX_RETAINED_TABLE_BYTES: usize = 16 << 20;

/// The score for X, the best cell's index, the distance in plies, and the score after a move to
/// each cell.
type Label = (i8, i16, i16, Vec<i8>);

struct BatchQuery {
    timeout: Option<Duration>,
    needs_plies: bool,
    needs_move_values: bool,
}

/// Returns a label for each of `positions`. `timeout_seconds` applies to each position, and
/// `thread_count` and `memory_bytes` to the whole batch.
#[pyfunction]
pub fn solve_batch(
    py: Python,
    positions: Vec<Py<Position>>,
    timeout_seconds: Option<f64>,
    needs_plies: bool,
    needs_move_values: bool,
    thread_count: usize,
    memory_bytes: usize,
) -> PyResult<Vec<Label>> {
    let query = BatchQuery {
        timeout: timeout_seconds.map(Duration::from_secs_f64),
        needs_plies,
        needs_move_values,
    };
    let mut labels = vec![Label::default(); positions.len()];
    let worker_count = thread_count.min(positions.len());
    let queue = Mutex::new(positions.iter().zip(&mut labels));
    let take_next_position = || queue.lock().expect("taking a position cannot panic").next();
    interrupt::run_interruptibly(py, |stop| {
        let run_worker = || {
            let mut solver = Solver::new()
                .threads(thread_count / worker_count)
                .memory(memory_bytes / worker_count);
            while let Some((position, label)) = take_next_position().filter(|_| !stop.is_stopped())
            {
                *label = query.compute_label(&mut solver, &position.get().0, stop);
                solver.trim(MAX_RETAINED_TABLE_BYTES);
            }
        };
        thread::scope(|scope| -> io::Result<()> {
            for _ in 0..worker_count {
                thread::Builder::new()
                    .stack_size(THREAD_STACK_BYTES)
                    .spawn_scoped(scope, run_worker)?;
            }
            Ok(())
        })
    })??;
    Ok(labels)
}

impl BatchQuery {
    fn compute_label(
        &self,
        solver: &mut Solver,
        position: &engine::Position,
        stop: &Stop,
    ) -> Label {
        let rules = position.rules();
        let limits = interrupt::create_limits(self.timeout, None, stop);
        let mut move_values = Vec::new();
        let solution = if self.needs_move_values {
            let analysis = self.analyse_moves(solver, position, stop);
            move_values.resize(rules.cells().len(), NO_VALUE);
            for value in analysis.moves {
                move_values[to_index(rules, value.cell)] = to_score(value.outcome);
            }
            analysis.solution
        } else if self.needs_plies {
            solver.solve_with_distance(position, &limits)
        } else {
            solver.solve(position, &limits)
        };
        let best_index = solution.best.map_or(NO_VALUE.into(), |cell| to_index(rules, cell) as i16);
        let plies = solution.plies.map_or(NO_VALUE.into(), |plies| plies as i16);
        (to_score(solution.outcome), best_index, plies, move_values)
    }

    /// Stops as soon as the requested values are known, because the distance of every move can take
    /// much longer.
    fn analyse_moves(
        &self,
        solver: &mut Solver,
        position: &engine::Position,
        stop: &Stop,
    ) -> Analysis {
        let analysis_stop = Stop::new();
        solver.analyse_watched(
            position,
            &interrupt::create_limits(self.timeout, None, &analysis_stop),
            |partial_analysis| {
                let has_plies = partial_analysis.solution.plies.is_some()
                    || partial_analysis.solution.outcome == Some(Outcome::Draw);
                let has_values = partial_analysis.solution.outcome.is_some()
                    && partial_analysis.moves.iter().all(|value| value.outcome.is_some());
                if stop.is_stopped() || has_values && (has_plies || !self.needs_plies) {
                    analysis_stop.stop();
                }
            },
        )
    }
}

fn to_score(outcome: Option<Outcome>) -> i8 {
    outcome.map_or(NO_VALUE, |outcome| outcome.score_for(Side::X) as i8)
}
