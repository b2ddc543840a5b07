//! The Swap2 opening. One player places two black stones and a white one. The other chooses a
//! colour, or adds a stone of each and lets the first player choose. White moves next in both
//! cases.

use super::board::{Board, ENGINE_SIDE, OPPONENT_SIDE, Point};

/// The number of random openings from which the most balanced is chosen.
const CANDIDATE_COUNT: usize = 12;
/// The side of the square that contains the stones, so that they interact.
const REGION_SIZE: usize = 5;

/// Places `stones` alternately for Black and White, with the engine as White.
pub fn build_opening_board(empty_board: &Board, stones: &[Point]) -> Result<Board, String> {
    let mut board = empty_board.clone();
    for (&point, side) in stones.iter().zip([OPPONENT_SIDE, ENGINE_SIDE].into_iter().cycle()) {
        board.put_stone(point, side)?;
    }
    Ok(board)
}

/// Returns the three stones of the most balanced candidate. `evaluate` scores a board for White,
/// using the given fraction of the remaining time.
pub fn choose_opening(
    empty_board: &Board,
    mut evaluate: impl FnMut(&Board, f64) -> Result<f64, String>,
) -> Result<Vec<Point>, String> {
    let mut rng = fastrand::Rng::with_seed(noughts_api::generate_seed());
    let (mut min_imbalance, mut best_stones) = (f64::INFINITY, Vec::new());
    for remaining_count in (1..=CANDIDATE_COUNT).rev() {
        let stones = generate_edge_opening(empty_board, &mut rng);
        let imbalance =
            evaluate(&build_opening_board(empty_board, &stones)?, 1.0 / remaining_count as f64)?
                .abs();
        if imbalance < min_imbalance {
            (min_imbalance, best_stones) = (imbalance, stones);
        }
    }
    Ok(best_stones)
}

/// Returns three random points near the top edge. In the centre, Black's extra stone usually wins.
fn generate_edge_opening(board: &Board, rng: &mut fastrand::Rng) -> Vec<Point> {
    let (width, height) = (board.rules.cols(), board.rules.rows());
    let min_x = rng.usize(..=width.saturating_sub(REGION_SIZE));
    let mut points = Vec::new();
    for x in min_x..width.min(min_x + REGION_SIZE) {
        points.extend((0..height.min(REGION_SIZE)).map(|y| Point { x, y }));
    }
    rng.shuffle(&mut points);
    points.truncate(3);
    points
}
