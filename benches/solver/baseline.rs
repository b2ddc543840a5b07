//! The baseline: the `minimax` crate on a bitboard implementation of m,n,k games.

use minimax::{Evaluation, Evaluator, Game, IterativeOptions, IterativeSearch, Strategy, Winner};
use std::sync::OnceLock;

struct Geometry {
    board_mask: u64,
    lines: Vec<u64>,
    lines_by_cell: Vec<Vec<u64>>,
    move_order: Vec<u8>,
}

static GEOMETRY: OnceLock<Geometry> = OnceLock::new();

fn get_geometry() -> &'static Geometry {
    GEOMETRY.get().expect("set in solve")
}

impl Geometry {
    fn new(cols: i32, rows: i32, k: i32) -> Self {
        let cell_count = cols * rows;
        let mut lines = Vec::new();
        for (x, y) in (0..cell_count).map(|cell| (cell % cols, cell / cols)) {
            for (dx, dy) in [(1, 0), (0, 1), (1, 1), (1, -1)] {
                if x + dx * (k - 1) < cols && (0..rows).contains(&(y + dy * (k - 1))) {
                    lines.push((0..k).map(|i| 1 << ((y + dy * i) * cols + x + dx * i)).sum());
                }
            }
        }
        let lines_by_cell: Vec<Vec<u64>> = (0..cell_count)
            .map(|cell| lines.iter().copied().filter(|line| line >> cell & 1 == 1).collect())
            .collect();
        let mut move_order: Vec<u8> = (0..cell_count as u8).collect();
        move_order.sort_by_key(|&cell| std::cmp::Reverse(lines_by_cell[cell as usize].len()));
        Self { board_mask: u64::MAX >> (64 - cell_count), lines, lines_by_cell, move_order }
    }
}

#[derive(Clone, Default)]
struct State {
    mover_stones: u64,
    opponent_stones: u64,
    is_won: bool,
}

struct MnkGame;

impl Game for MnkGame {
    type S = State;
    type M = u8;

    /// Generates only a winning move or a forced block if there is one, and skips cells on no open
    /// line.
    fn generate_moves(state: &State, moves: &mut Vec<u8>) -> Option<Winner> {
        if let Some(winner) = Self::get_winner(state) {
            return Some(winner);
        }
        let (mut blocking_cells, mut live_cells) = (0, 0);
        for &line in &get_geometry().lines {
            if line & state.opponent_stones == 0 {
                live_cells |= line;
                let missing_cells = line & !state.mover_stones;
                if missing_cells & (missing_cells - 1) == 0 {
                    moves.push(missing_cells.trailing_zeros() as u8);
                    return None;
                }
            }
            if line & state.mover_stones == 0 {
                live_cells |= line;
                let missing_cells = line & !state.opponent_stones;
                if missing_cells & (missing_cells - 1) == 0 {
                    blocking_cells |= missing_cells;
                }
            }
        }
        if blocking_cells != 0 {
            moves.push(blocking_cells.trailing_zeros() as u8);
            return None;
        }
        let candidate_cells = live_cells & !(state.mover_stones | state.opponent_stones);
        moves.extend(
            get_geometry().move_order.iter().filter(|&&cell| candidate_cells >> cell & 1 == 1),
        );
        (candidate_cells == 0).then_some(Winner::Draw)
    }

    fn apply(state: &mut State, cell: u8) -> Option<State> {
        let stones = state.mover_stones | 1 << cell;
        let is_won =
            get_geometry().lines_by_cell[cell as usize].iter().any(|&line| line & !stones == 0);
        Some(State { mover_stones: state.opponent_stones, opponent_stones: stones, is_won })
    }

    fn get_winner(state: &State) -> Option<Winner> {
        if state.is_won {
            return Some(Winner::PlayerJustMoved);
        }
        (state.mover_stones | state.opponent_stones == get_geometry().board_mask)
            .then_some(Winner::Draw)
    }

    fn zobrist_hash(state: &State) -> u64 {
        mix_bits(
            mix_bits(state.mover_stones.wrapping_add(0x9e37_79b9_7f4a_7c15))
                ^ state.opponent_stones,
        )
    }

    fn table_index(cell: u8) -> u16 {
        cell.into()
    }

    fn max_table_index() -> u16 {
        63
    }
}

fn mix_bits(mut z: u64) -> u64 {
    z = (z ^ z >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    z = (z ^ z >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    z ^ z >> 31
}

struct ZeroEvaluator;

impl Evaluator for ZeroEvaluator {
    type G = MnkGame;

    fn evaluate(&self, _: &State) -> Evaluation {
        0
    }
}

/// Solves an empty board of at most 64 cells. Call it only once per process: `GEOMETRY` is global.
pub fn solve(cols: i32, rows: i32, k: i32) -> &'static str {
    GEOMETRY.get_or_init(|| Geometry::new(cols, rows, k));
    let table_mib = match cols * rows {
        ..=9 => 1,
        10..=20 => 16,
        _ => 512,
    };
    let options = IterativeOptions::new().with_table_byte_size(table_mib << 20);
    let mut search = IterativeSearch::new(ZeroEvaluator, options);
    search.set_max_depth((cols * rows) as u8);
    search.choose_move(&std::hint::black_box(State::default()));
    ["o", "draw", "x"][(search.root_value().signum() + 1) as usize]
}
