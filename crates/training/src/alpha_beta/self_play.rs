//! Self-play games.

use super::record::GameRecord;
use fastrand::Rng;
use noughts_engine::Limits;
use noughts_engine::internals;
use noughts_engine::internals::SearchMonitor;
use noughts_engine::internals::alpha_beta::{self, SearchTables};
use noughts_engine::internals::evaluation::board::Board;
use noughts_engine::{Position, Rules};

/// A game that reaches this many moves is adjudicated as a draw.
const MAX_GAME_LENGTH: usize = 130;
/// An opening is balanced if a search of `OPENING_NODE_BUDGET` nodes scores it within
/// ±`MAX_OPENING_SCORE`.
const OPENING_NODE_BUDGET: u64 = 1_500;
const MAX_OPENING_SCORE: i32 = 150;
/// A deviation is sampled from this many moves with the highest policy scores.
const DEVIATION_CANDIDATE_COUNT: usize = 10;

fn search_best_move(
    position: &Position,
    tables: &mut SearchTables,
    node_budget: u64,
) -> (usize, Option<i32>) {
    let monitor = SearchMonitor::start(&Limits::none().nodes(node_budget));
    let result = alpha_beta::search_position(
        position,
        internals::get_empty_cells(position),
        tables,
        &monitor,
    );
    (result.principal_variation[0], Some(result.score))
}

/// Generates a balanced opening of 3 to 7 random stones in a 7×7 square.
pub fn generate_opening(seed: u64, tables: &mut SearchTables) -> GameRecord {
    let (mut rng, cols) = (Rng::with_seed(seed), Rules::GOMOKU.cols());
    loop {
        let corner = rng.usize(..9) * cols + rng.usize(..9);
        let mut square: Vec<usize> =
            (0..49).map(|index| corner + index / 7 * cols + index % 7).collect();
        rng.shuffle(&mut square);
        let moves = square[..rng.usize(3..=7)].iter().map(|&cell| (cell, None)).collect();
        let record = GameRecord { opening_seed: seed, moves };
        if search_best_move(&record.to_position(), tables, OPENING_NODE_BUDGET)
            .1
            .is_some_and(|score| score.abs() < MAX_OPENING_SCORE)
        {
            return record;
        }
    }
}

/// Plays `record` to the end. `player_tables` holds X's tables and then O's.
pub fn play_game(
    mut record: GameRecord,
    player_tables: &mut [SearchTables; 2],
    node_budget: u64,
) -> GameRecord {
    let mut position = record.to_position();
    while position.outcome().is_none() && record.moves.len() < MAX_GAME_LENGTH {
        let (cell, score) =
            search_best_move(&position, &mut player_tables[position.turn() as usize], node_budget);
        record.moves.push((cell, score));
        internals::play_unchecked(&mut position, cell);
    }
    record
}

/// Deviates from `game` by 1 to 3 plausible moves, and scores the resulting position. A search
/// evaluates many such positions, which do not occur in well-played games.
pub fn sample_deviation(
    game: &GameRecord,
    tables: &mut SearchTables,
    node_budget: u64,
    rng: &mut Rng,
) -> Option<GameRecord> {
    let prefix = &game.moves[..rng.usize(3..game.moves.len())];
    let moves = prefix.iter().map(|&(cell, _)| (cell, None)).collect();
    let mut record = GameRecord { opening_seed: game.opening_seed, moves };
    let mut position = record.to_position();
    let mut board = Board::new(&position);
    for _ in 0..rng.usize(1..=3) {
        let mut cells = Vec::from_iter(alpha_beta::generate_moves(&board, 1));
        cells.sort_by_cached_key(|&cell| -board.get_policy_scores(cell).iter().sum::<i32>());
        let cell = *rng.choice(&cells[..cells.len().min(DEVIATION_CANDIDATE_COUNT)])?;
        record.moves.push((cell, None));
        internals::play_unchecked(&mut position, cell);
        board.make(cell);
        if position.outcome().is_some() {
            return None;
        }
    }
    record.moves.push(search_best_move(&position, tables, node_budget));
    Some(record)
}

/// Plays one short game for the tests.
#[cfg(test)]
pub fn play_sample_game() -> GameRecord {
    let mut player_tables = [SearchTables::default(), SearchTables::default()];
    play_game(generate_opening(1, &mut player_tables[0]), &mut player_tables, 500)
}
