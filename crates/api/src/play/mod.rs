//! Operations of the game screen.

mod assessment;
mod evaluator;
mod explanation;
mod review;
mod tactics;

use super::game::{GameRequest, ReplayedGame};
use super::operation::{Registry, RequestContext};
use crate::values::{self, AnalysisJson, EstimateJson, ResultName, SideName, format_cells};
use crate::{analysis, book};
use explanation::Explanation;
use noughts_engine::{Analysis, Basis, Estimate, Level, Limits, Opponent, Position, Solver};
use noughts_messages::Message;
use review::Review;
use serde::{Deserialize, Serialize};
use std::time::Duration;
use ts_rs::TS;

const MOVE_TIME_LIMIT: Duration = Duration::from_secs(1);
const ANALYSIS_TIME_LIMIT: Duration = Duration::from_secs(8);
/// The number of estimated moves that an analysis lists.
const CANDIDATE_COUNT: usize = 3;
/// The solver's node budget for the tree view's comparison chart.
const CHART_NODE_BUDGET: u64 = 100_000;
const CHART_TABLE_BYTES: usize = 32 << 20;

pub fn register_operations(registry: &mut impl Registry) {
    registry.add_operation("game", describe_game);
    registry.add_operation("move", choose_move);
    registry.add_operation("hint", suggest_move);
    registry.add_operation("analyse", analyse_position);
    registry.add_operation("explain", explain_last_move);
    registry.add_operation("review", review_game);
    registry.add_operation("solver-nodes", count_solver_nodes);
}

#[derive(Deserialize, TS)]
struct GameOnlyRequest {
    game: GameRequest,
}

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
struct GameState {
    rules: values::RulesJson,
    /// The position before the first move, or `null` for the empty board.
    start: Option<String>,
    first: SideName,
    moves: Vec<String>,
    position: String,
    /// The name of every cell, in row-major order.
    cells: Vec<String>,
    turn: SideName,
    result: Option<ResultName>,
    lines: Vec<Vec<String>>,
    /// Whether the record ended with an illegal move, which `moves` omits.
    is_forfeited: bool,
}

fn describe_game(
    request: GameOnlyRequest,
    _: RequestContext<GameState>,
) -> Result<GameState, Message> {
    let ReplayedGame { start_position, moves, current_position, is_forfeited } =
        request.game.replay_game()?;
    let rules = start_position.rules();
    let is_empty_start = start_position == Position::new(rules, start_position.turn());
    Ok(GameState {
        rules: rules.into(),
        start: (!is_empty_start).then(|| start_position.to_string()),
        first: start_position.turn().into(),
        moves: format_cells(&moves),
        position: current_position.to_string(),
        cells: format_cells(&rules.cells().collect::<Vec<_>>()),
        turn: current_position.turn().into(),
        result: current_position.outcome().map(ResultName::from),
        lines: current_position.winning_lines().iter().map(|line| format_cells(line)).collect(),
        is_forfeited,
    })
}

#[derive(Deserialize, TS)]
struct MoveRequest {
    game: GameRequest,
    level: String,
    seed: String,
}

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
struct MoveReply {
    cell: String,
    proven_result: Option<ResultName>,
    estimate: Option<EstimateJson>,
}

fn choose_move(
    request: MoveRequest,
    context: RequestContext<MoveReply>,
) -> Result<MoveReply, Message> {
    choose_move_with_timeout(request, Some(book::PROOF_TIMEOUT), context)
}

/// Chooses a move. `proof_timeout` limits the search for a proven win past the book; `None`
/// disables that search.
fn choose_move_with_timeout(
    request: MoveRequest,
    proof_timeout: Option<Duration>,
    context: RequestContext<MoveReply>,
) -> Result<MoveReply, Message> {
    let ReplayedGame { moves, current_position, .. } = request.game.replay_game()?;
    let seed = noughts_trace::seed::hash_seed(&request.seed).wrapping_add(moves.len() as u64);
    let mut opponent = Opponent::new(request.level.parse()?, seed);
    if let Some(book) = book::get_book() {
        opponent = opponent.with_book(book, proof_timeout);
    }
    let limits = Limits::none().time(MOVE_TIME_LIMIT).stop(context.stop.clone());
    let choice = opponent.choose(&current_position, &limits);
    let choice = choice.ok_or_else(|| Message::new("error.game-over"))?;
    let (proved, estimate) = match &choice.basis {
        Basis::Proved { outcome, .. } => (Some((*outcome).into()), None),
        Basis::Estimated(estimate) => (None, Some(EstimateJson::from(estimate))),
        _ => (None, None),
    };
    Ok(MoveReply { cell: choice.cell.to_string(), proven_result: proved, estimate })
}

#[derive(Deserialize, TS)]
struct HintRequest {
    game: GameRequest,
    seed: String,
}

fn suggest_move(
    HintRequest { game, seed }: HintRequest,
    context: RequestContext<MoveReply>,
) -> Result<MoveReply, Message> {
    choose_move_with_timeout(
        MoveRequest { game, level: Level::Perfect.to_string(), seed },
        None,
        context,
    )
}

/// A candidate move from the heuristic search.
#[derive(Serialize, TS)]
struct Candidate {
    /// The move and its principal variation.
    line: Vec<String>,
    assessment: Message,
}

#[derive(Serialize, TS)]
struct AnalysisReply {
    #[serde(flatten)]
    analysis: AnalysisJson,
    /// Empty once the position is solved.
    candidates: Vec<Candidate>,
}

fn analyse_position(
    request: GameOnlyRequest,
    context: RequestContext<AnalysisReply>,
) -> Result<AnalysisReply, Message> {
    let position = request.game.replay_game()?.current_position;
    let create_candidate = |estimate: &Estimate| Candidate {
        line: format_cells(&estimate.line),
        assessment: assessment::describe_estimate(estimate),
    };
    let known_win = book::look_up_position(&position).known_win;
    let create_reply = |analysis: &Analysis, estimates: &[Estimate]| {
        let (mut analysis, mut estimates) = (analysis.clone(), estimates);
        if let Some(known_win) = known_win {
            known_win.add_to_analysis(&mut analysis);
            estimates = &[];
        }
        AnalysisReply {
            analysis: AnalysisJson::new(&position, &analysis, estimates.first()),
            candidates: estimates.iter().map(create_candidate).collect(),
        }
    };
    let (analysis, estimates) = analysis::analyse_moves(
        &mut Solver::new().memory(evaluator::TABLE_BYTES),
        &position,
        CANDIDATE_COUNT,
        ANALYSIS_TIME_LIMIT,
        context.stop,
        &mut |analysis, estimates| (context.send_update)(create_reply(analysis, estimates)),
    );
    Ok(create_reply(&analysis, &estimates))
}

/// Explains the game's last move.
fn explain_last_move(
    request: GameOnlyRequest,
    context: RequestContext<Explanation>,
) -> Result<Explanation, Message> {
    let ReplayedGame { start_position: mut before, moves, .. } = request.game.replay_game()?;
    let (&last_move, earlier_moves) =
        moves.split_last().ok_or_else(|| Message::new("error.request"))?;
    for &cell in earlier_moves {
        before.play(cell)?;
    }
    explanation::explain_move(&before, last_move, context)
}

fn review_game(
    request: GameOnlyRequest,
    context: RequestContext<Review>,
) -> Result<Review, Message> {
    let ReplayedGame { start_position, moves, .. } = request.game.replay_game()?;
    review::review_moves(start_position, &moves, context.stop)
}

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
struct SolverNodes {
    /// `null` if the solver exceeds its node budget.
    node_count: Option<u64>,
}

/// Counts the solver's nodes for the tree view's chart. It is a play operation, so that only one
/// WebAssembly module contains the solver.
fn count_solver_nodes(
    request: GameOnlyRequest,
    context: RequestContext<SolverNodes>,
) -> Result<SolverNodes, Message> {
    let limits = Limits::none().nodes(CHART_NODE_BUDGET).stop(context.stop.clone());
    let position = request.game.replay_game()?.current_position;
    let solution = Solver::new().memory(CHART_TABLE_BYTES).solve(&position, &limits);
    Ok(SolverNodes { node_count: solution.outcome.map(|_| solution.nodes.max(1)) })
}
