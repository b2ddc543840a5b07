//! Analyses a position with the solver, and adds heuristic estimates while it is unsolved.

use noughts_engine::{Analysis, Estimate, Level, Limits, Opponent, Position, Solver, Stop};
use std::time::Duration;

const MAX_ESTIMATE_TIME: Duration = Duration::from_secs(1);

/// Creates an opponent that is used only for estimates. Its small solver only searches for
/// refutations of the chosen move.
pub(crate) fn create_estimator() -> Opponent {
    Opponent::new(Level::Perfect, 0).solver(Solver::new().memory(1 << 20))
}

/// Analyses `position` until `time_limit` expires or `stop` is set, and calls `on_progress` with
/// intermediate results. If a short initial search does not solve the position, an estimate is
/// computed before the solver continues. The estimate is discarded once the outcome is proven.
#[inline]
pub fn analyse_position(
    solver: &mut Solver,
    position: &Position,
    time_limit: Duration,
    stop: &Stop,
    on_progress: &mut dyn FnMut(&Analysis, Option<&Estimate>),
) -> (Analysis, Option<Estimate>) {
    let report_best_estimate =
        &mut |analysis: &Analysis, estimates: &[Estimate]| on_progress(analysis, estimates.first());
    let (analysis, mut estimates) =
        analyse_moves(solver, position, 1, time_limit, stop, report_best_estimate);
    (analysis, estimates.pop())
}

/// Like [`analyse_position`], with estimates of the best `candidate_count` moves at most.
#[inline]
pub(crate) fn analyse_moves(
    solver: &mut Solver,
    position: &Position,
    candidate_count: usize,
    time_limit: Duration,
    stop: &Stop,
    on_progress: &mut dyn FnMut(&Analysis, &[Estimate]),
) -> (Analysis, Vec<Estimate>) {
    let create_limits = |time_limit: Duration| Limits::none().time(time_limit).stop(stop.clone());
    let initial_time_limit = (time_limit / 8).min(MAX_ESTIMATE_TIME / 4);
    let initial_analysis =
        solver.analyse_watched(position, &create_limits(initial_time_limit), |analysis| {
            on_progress(analysis, &[])
        });
    if initial_analysis.solution.elapsed < initial_time_limit || stop.is_stopped() {
        return (initial_analysis, Vec::new());
    }

    let start_time = web_time::Instant::now();
    let limits = create_limits((time_limit / 4).min(MAX_ESTIMATE_TIME));
    let estimates = match (initial_analysis.solution.outcome, candidate_count) {
        (Some(_), _) => Vec::new(),
        // `estimate` checks its move with the solver, which matters when no alternatives are shown.
        (None, 1) => Vec::from_iter(create_estimator().estimate(position, &limits)),
        (None, _) => create_estimator().estimate_moves(position, candidate_count, &limits),
    };
    let elapsed = initial_analysis.solution.elapsed + start_time.elapsed();
    let get_estimates_if_unsolved = |analysis: &Analysis| match analysis.solution.outcome {
        Some(_) => &[],
        None => &estimates[..],
    };
    on_progress(&initial_analysis, get_estimates_if_unsolved(&initial_analysis));

    let add_initial_statistics = |mut analysis: Analysis| {
        analysis.solution.nodes += initial_analysis.solution.nodes;
        analysis.solution.elapsed += elapsed;
        analysis
    };
    let final_analysis = solver.analyse_watched(
        position,
        &create_limits(time_limit.saturating_sub(elapsed)),
        |analysis| {
            on_progress(
                &add_initial_statistics(analysis.clone()),
                get_estimates_if_unsolved(analysis),
            );
        },
    );
    let estimates = get_estimates_if_unsolved(&final_analysis).to_vec();
    (add_initial_statistics(final_analysis), estimates)
}
